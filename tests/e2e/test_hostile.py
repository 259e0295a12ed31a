"""Files that are damaged, or that have valid checksums and lie. CI always runs these under AddressSanitizer."""
import copy
import os
import random
import resource
from pathlib import Path

import pytest
import zstandard

import fileformat
from fileformat import END, FACTS, FRAMES, ZSTD, Record, read_chunks, read_streams, write_chunks, write_streams
from profiling import program, record
from support import SANITIZER, ask, built, capture, glspy, verify

pytestmark = pytest.mark.hostile

ROUNDS = int(os.environ.get("HOSTILE_ROUNDS", 4))
ODD_NUMBERS = [0, 1, -1, 3, 255, 4096, 65537, 2**24, 2**31 - 1, -2**31, 2**32, 2**40, 2**63 - 1]
QUESTIONS = [["why"], ["lint"], ["resources"], ["mesh", "--draw", 1], ["state", "--draw", 1], ["why", "--draw", 0],
             ["pixel", 9, 9], ["dump", "-o", "f.png"], ["export", "--format", "c", "-o", "source"], ["calls"]]


def cap_memory():
    """A sanitizer reserves terabytes of addresses."""
    if not SANITIZER:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def refusal(*words):
    return glspy(*words, status=2, timeout=20, preexec_fn=cap_memory).stderr


def first(streams, name, stream=FRAMES):
    return next(each for each in streams[stream] if each.name == name)


@pytest.fixture(scope="module")
def client_arrays(headless, tmp_path_factory):
    return read_streams(capture(3, built("scenes", "client_arrays"),
                                path=tmp_path_factory.mktemp("arrays") / "f.glspy"))


def test_the_format_is_as_its_page_says():
    path = capture("all", built("workloads", "streaming"), 3)
    data = path.read_bytes()
    assert {data[start + 2] for start, _ in fileformat.chunk_spans(data)} == {0, 1, 2, 3}
    assert verify(write_streams("again.glspy", read_streams(path)))["checked"] == 3


def test_no_flipped_byte_changes_an_answer(staircase):
    record(program("split"), 20)
    for path, commands in ((staircase, [["draws"], ["info"], ["state", "--draw", 3]]), ("run.glspy", [["report"]])):
        whole = Path(path).read_bytes()
        Path("f.glspy").write_bytes(whole)
        answers = [glspy(*command, "f.glspy", "--json").stdout for command in commands]
        for start, end in fileformat.chunk_spans(whole):
            place = random.Random(start).randrange(start, end)
            Path("f.glspy").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1:])
            for command, answer in zip(commands, answers):
                done = glspy(*command, "f.glspy", "--json", status=None)
                assert (done.returncode, done.stdout) == (0, answer) or (done.returncode == 2 and
                                                                         "damaged" in done.stderr)


def test_a_newer_version_is_refused_and_an_unknown_chunk_is_skipped(staircase):
    chunks = read_chunks(staircase)
    assert "use a newer glspy" in refusal("info", write_chunks("f.glspy", chunks, version=2))
    verify(write_chunks("f.glspy", [(999, b"later"), *chunks]))


def test_chunks_that_claim_too_much_are_refused_at_once(staircase):
    chunks = read_chunks(staircase)[:-1]
    zeros = zstandard.compress(bytes(16 << 20))
    for more, words in (([(FRAMES, zeros, ZSTD, 1 << 30)], "may hold 16 MiB at most"),
                        ([(FRAMES, zeros, ZSTD, 16 << 20)] * 4100, "all chunks of type 3"),
                        ([(FRAMES, zeros, ZSTD, 1 << 20)], "does not decompress"),
                        ([(FRAMES, b"12345678", 0, 1 << 20)], "two sizes")):
        assert words in refusal("info", write_chunks("f.glspy", [*chunks, *more, (END, b"")]))


@pytest.mark.parametrize("call, words", [
    (Record("glDrawArrays", "uiiv", [4, 0, 2**31 - 1, b""]), "vertices"),
    (Record("glDrawArraysInstanced", "uiiiv", [4, 0, 2**16, 2**16, b""]), "vertices"),
    (Record("glDispatchCompute", "uuuv", [65535, 65535, 65535, b""]), "work groups"),
    (Record("glBufferData", "uipuv", [0x8892, 2**40, 0, 0x88e4, b""]), "bytes"),
    (Record("glTexStorage3D", "uiuiiiv", [0x8c1a, 1, 0x8058, 16384, 16384, 2048, b""]), "pixels"),
    (Record("glReadPixels", "iiiiuupv", [0, 0, 2**20, 1000, 0x1908, 0x1401, 1, b""]), "pixels a side"),
], ids=lambda value: getattr(value, "name", ""))
def test_a_call_over_a_limit_is_refused(staircase, call, words):
    streams = read_streams(staircase)
    streams[FRAMES].insert(0, call)
    path = write_streams("f.glspy", streams)
    for command in ["replay", path], ["pixel", path, 4, 4]:
        assert f"{words}, and the limit is" in refusal(*command)


def test_counts_and_nesting_have_limits(staircase):
    streams = read_streams(staircase)
    streams[FRAMES][:0] = [first(streams, "glPushDebugGroup")] * 20000
    assert ask("outline", write_streams("f.glspy", streams))["frames"][0]["draws"] == 7
    first(streams, "glspyContext", FACTS).values[6] = b"\0"
    streams[FACTS] += [first(streams, "glspyContext", FACTS)] * 20000
    assert "limit of 16384 contexts" in refusal("info", write_streams("f.glspy", streams))


@pytest.mark.unsanitized("needs a cap on memory")
def test_running_out_of_memory_is_a_message(staircase):
    streams = read_streams(staircase)
    streams[FRAMES].insert(0, Record("glReadPixels", "iiiiuupv", [0, 0, 30000, 30000, 0x1908, 0x1401, 1, b""]))
    assert "out of memory" in refusal("replay", write_streams("f.glspy", streams))


def shorten(streams):
    array = first(streams, "glspyClientArray")
    array.values[7:9] = [4, array.values[8][:4]]


def shift(streams):
    first(streams, "glspyClientArray").values[6] = 2**40


def forget(streams):
    streams[FRAMES] = [each for each in streams[FRAMES] if each.name != "glspyClientArray"]


def overrun(streams):
    first(streams, "glDrawArrays").values[1] = 2**28


@pytest.mark.parametrize("lie", [shorten, shift, forget, overrun])
def test_a_draw_never_reads_beyond_the_vertices_that_the_file_holds(client_arrays, lie):
    streams = copy.deepcopy(client_arrays)
    lie(streams)
    path = write_streams("f.glspy", streams)
    assert any("lacks vertices" in warning for warning in ask("replay", path)["warnings"])
    for command in "mesh", "why":
        assert glspy(command, path, "--draw", 0, status=None).returncode in (0, 2)


def test_a_read_back_is_not_taken_from_a_mapping_that_has_gone():
    streams = read_streams(capture(3, built("scenes", "map_ranges")))
    calls = streams[FRAMES]
    check = calls.index(first(streams, "glspyReadBack"))
    unmap = next(each for each in calls[check:] if each.name == "glUnmapBuffer")
    calls[check:check] = [unmap, Record("glBufferData", "uipuv", [unmap.values[0], 1, 0, 0x88e4, b""])]
    assert ask("replay", "--verify", write_streams("f.glspy", streams), status=1)["mismatched"] > 0


def test_an_indirect_draw_from_an_empty_index_buffer_is_left_out():
    streams = read_streams(capture(3, built("scenes", "indirect_draws")))
    place = streams[FRAMES].index(first(streams, "glDrawElementsIndirect"))
    streams[FRAMES].insert(place, Record("glBufferData", "uipuv", [0x8893, 0, 0, 0x88e4, b""]))
    assert "index buffer is empty" in ask("replay", write_streams("f.glspy", streams))["warnings"][0]


def tamper(streams, chance):
    kind = chance.choice([kind for kind, records in streams.items() if records] + [FRAMES] * 2)
    records = streams[kind]
    # By name first, so that the rare calls get their turn.
    name = chance.choice(sorted({each.name for each in records}))
    place = chance.choice([place for place, each in enumerate(records) if each.name == name])
    target = records[place]
    slot = chance.randrange(len(target.values))
    letter, value = target.signature[slot], target.values[slot]
    if letter in "fdv":
        records.insert(chance.randrange(len(records)), records.pop(place))
    elif isinstance(value, bytes):
        target.values[slot] = chance.choice([value[:len(value) // 2],
                                             bytes(chance.choices([0, 0, 1, 255], k=len(value))), 0, 4096, b""])
    else:
        target.values[slot] = chance.choice([*ODD_NUMBERS, value + 1, value - 1, value * 2, value + 2**32])


@pytest.mark.parametrize("scene", ["client_arrays", "client_instanced", "es2_multi_draw", "map_ranges", "pixel_store",
                                   "compressed_etc2", "depth_stencil_targets", "egl_image", "indirect_draws",
                                   "texture_targets", "transform_feedback", "pipelines"])
def test_odd_arguments_end_in_an_answer_or_a_message(scene):
    original = read_streams(capture(3, built("scenes", scene)))
    for seed in range(ROUNDS):
        streams, chance = copy.deepcopy(original), random.Random(f"{scene}{seed}")
        for _ in range(3):
            tamper(streams, chance)
        path = write_streams(f"{seed}.glspy", streams)
        for command, *options in ["replay", "--verify"], chance.choice(QUESTIONS):
            done = glspy(command, path, *options, status=None)
            assert done.returncode in (0, 1, 2), f"{done.args}\n{done.stderr}"
