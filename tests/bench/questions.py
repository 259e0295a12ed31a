"""How long each question takes on a frame of 2,000 draws, as a ratio to one `dump` of the same draw."""
import sys
import tempfile
from pathlib import Path

from rounds import median_with_interval, run

PAIRS = 15
DRAWS = ["0", "1000", "1999"]
QUESTIONS = [(["state"], 2), (["mesh"], 2), (["why"], 5), (["pixel", "160", "120"], 5)]


def seconds(*command: str | Path) -> float:
    return run(*command)[1]["seconds"]


def ratios(question: list[str | Path], dump: list[str | Path]) -> list[float]:
    found = []
    for pair in range(PAIRS):
        order = 1 if pair % 2 else -1
        asked, dumped = [seconds(*command) for command in [question, dump][::order]][::order]
        found.append(asked / dumped)
    return found


def main() -> None:
    build = Path(sys.argv[1])
    glspy = build / "glspy"
    print("| Question | Slowest at draw | Median | 95% interval | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        capture = f"{scratch}/storm.glspy"
        seconds(glspy, "capture", "--frame", "3", "-o", capture, "--", build / "tests/workloads/drawstorm", "5")
        for (name, *words), target in QUESTIONS:
            (median, low, high), draw = max(
                (median_with_interval(ratios([glspy, name, capture, *words, "--draw", draw],
                                             [glspy, "dump", capture, "--draw", draw, "-o", f"{scratch}/a.png"])), draw)
                for draw in DRAWS)
            print(f"| `{name}` | {draw} | {median:.2f}× | {low:.2f}–{high:.2f} | ≤ {target}× |", flush=True)


if __name__ == "__main__":
    main()
