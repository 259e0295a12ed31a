"""How long RenderDoc takes to open a capture and to read a draw's picture. As seeking.c."""
import sys
import time

import renderdoc  # type: ignore[import]

VISITS = 50


def main() -> None:
    start = time.monotonic()
    renderdoc.InitialiseReplay(renderdoc.GlobalEnvironment(), [])
    file = renderdoc.OpenCaptureFile()
    file.OpenFile(sys.argv[1], "", None)
    _, controller = file.OpenCapture(renderdoc.ReplayOptions(), None)
    draws = [action for action in controller.GetRootActions() if action.flags & renderdoc.ActionFlags.Drawcall]

    def visit(draw: int) -> None:
        controller.SetFrameEvent(draws[draw].eventId, False)
        assert controller.GetTextureData(draws[draw].outputs[0], renderdoc.Subresource())

    visit(len(draws) - 1)
    print("open_ms", 1000 * (time.monotonic() - start))
    for name, first, stride in ("next_ms", len(draws) // 2, 1), ("any_ms", 0, 7919):
        start = time.monotonic()
        for step in range(VISITS):
            visit((first + step * stride) % len(draws))
        print(name, 1000 * (time.monotonic() - start) / VISITS)
    controller.Shutdown()
    file.Shutdown()
    renderdoc.ShutdownReplay()


if __name__ == "__main__":
    main()
