"""The main job works on the plainest of programs, and `doctor` says so only if it does."""
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from support import BUILD, SHIM, ask, built, preload, run

MINIMAL = BUILD / "glspy-minimal"


def findings(answer):
    return {finding["topic"]: finding for finding in answer["findings"]}


def test_all_is_well_on_the_driver_that_was_asked_for():
    answer = ask("doctor")
    assert answer["ok"] and findings(answer)["shim"]["status"] == "ok" and "GPU time" in findings(answer)
    assert int(re.search(r"Mesa (\d+)", findings(answer)["driver"]["text"])[1]) >= int(os.getenv("EXPECTED_MESA", 22))


@pytest.mark.unsanitized("its runtime loads libm")
@pytest.mark.parametrize("settings", [{}, {"GLSPY_HUD": "1"}, {"GLSPY_CAPTURE": "1"},
                                      {"GLSPY_OVERRIDE": "null-fs,tex2x2"}])
def test_a_program_without_libm_runs_under_the_shim(settings):
    assert "libm" not in run("objdump", "-p", MINIMAL).stdout
    assert "drew 3 frames" in run(MINIMAL, env=preload(SHIM) | settings).stderr


@pytest.mark.parametrize("settings", [{}, {"GLSPY_HUD": "1"}, {"GLSPY_CAPTURE": "1"}])
def test_the_shim_runs_on_the_null_driver(settings):
    env = preload(SHIM) | settings | {"GALLIUM_NOOP": "1"}
    assert "drew 3 frames" in run(built("workloads", "drawstorm"), 3, 10, env=env).stderr


@pytest.mark.unsanitized("it copies the plain build")
@pytest.mark.parametrize("script, words", [("kill -SEGV $$", "Segmentation fault"), ("true", "saw no frame")])
def test_a_minimal_program_that_fails_is_reported(script, words):
    for name in "glspy", "libglspy.so":
        shutil.copy(BUILD / name, name)
    Path("glspy-minimal").write_text(f"#!/bin/sh\n{script}\n")
    Path("glspy-minimal").chmod(0o755)
    answer = json.loads(run("./glspy", "doctor", "--json", status=2).stdout)
    assert not answer["ok"] and words in findings(answer)["shim"]["text"]
