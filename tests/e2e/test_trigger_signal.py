"""The trigger's signal beside the program's own handlers."""
from pathlib import Path

from support import SHIM, built, preload, run


def test_the_trigger_survives_handlers_that_are_set_late():
    program = built("probes", "late_handler")
    run(program)
    run(program, env=preload(SHIM) | {"GLSPY_TRIGGER": "SIGUSR1", "GLSPY_OUT": "f.glspy"})
    assert {path.name for path in Path().iterdir()} == {f"f.{frame}.glspy" for frame in (2, 5, 8, 11)}
