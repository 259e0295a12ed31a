"""time, on probes/graded_costs.c. Only orders of cost are judged, where the work differs several times over."""
import pytest

from support import DRIVERS, THREADS, ask, built, capture, glspy, without

VERTEX_WORK = 0


@pytest.fixture(scope="module")
def graded(headless, tmp_path_factory):
    return capture(1, built("probes", "graded_costs"), path=tmp_path_factory.mktemp("captures") / "graded.glspy")


def costs(answer, key="gpu_ms"):
    return [draw[key] for draw in answer["draws"]]


@pytest.mark.parametrize("env", [THREADS, DRIVERS["zink"], without("EXT_disjoint_timer_query")],
                         ids=["llvmpipe", "zink", "no-timers"])
def test_draws_are_ranked_by_their_work_vertex_work_included(graded, env):
    answer = ask("time", graded, "--runs", 4, env=env)
    ms = costs(answer)
    assert ms[1] > ms[2] > ms[3] > ms[4] and ms[VERTEX_WORK] > ms[3]
    assert answer["warnings"] == [] and (answer["method"] == "finish" or env == DRIVERS["zink"])


def test_groups_add_up_their_draws(graded):
    answer = ask("time", graded, "--runs", 2)
    ms = costs(answer)
    for groups in "passes", "programs", "targets", "states":
        by_draws = {group["draws"]: group["gpu_ms"] for group in answer[groups]}
        assert by_draws == pytest.approx({1: ms[VERTEX_WORK], 4: sum(ms[1:])}, abs=0.001)
    assert {state["name"] for state in answer["states"]} == {"opaque", "blended"}
    assert answer["total"]["gpu_ms"] == pytest.approx(sum(ms), abs=0.001)
    assert all(draw["min_ms"] <= draw["gpu_ms"] <= draw["max_ms"] for draw in answer["draws"])
    assert (answer["runs"], answer["steady"]) == (2, False)


def test_an_edit_is_timed_beside_the_original(graded):
    answer = ask("time", graded, "--runs", 4, "--uniform", "steps=1@1", "--skip", VERTEX_WORK)
    now, before = costs(answer), costs(answer, "before_ms")
    assert answer["draws"][VERTEX_WORK]["skipped"] and now[VERTEX_WORK] == 0 < before[VERTEX_WORK]
    assert now[1] < now[2] and before[1] > before[2]


def test_one_run_proves_nothing(graded):
    text = glspy("time", graded, "--draw", 1, "--runs", 1, "--uniform", "steps=1").stdout
    assert "inconclusive" in text and "Not steady" in text and "draw 2" not in text


@pytest.mark.parametrize("options, cause", [(["--runs", 0], "measure nothing"), (["--call", 0], "no work"),
                                            (["--draw", 5], "no draw 5"), (["--runs", 2, "--seconds", 1], "give one")])
def test_bad_options_are_named(graded, options, cause):
    assert cause in glspy("time", graded, *options, status=2).stderr
