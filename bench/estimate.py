"""Compares the judge's estimates with the times that it measures on a GPU.

    python3 bench/estimate.py                           a row a kernel, and the errors
    python3 bench/estimate.py --plot docs/estimate.svg  and draws them
    python3 bench/estimate.py --time CARD [NAME...]     on that card: renews bench/kernels/CARD.csv

The kernels are those of bench/kernels and the right solutions of examples/assignments. The column
`use` of the saved times says whether a kernel's time was known while the model was made. Each time
is set against the estimate for its own card.
"""
import argparse
import csv
import itertools
import math
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from chart import text
from measure import CLBATCH, ROOT, SCRATCH

ASSIGNMENTS = ROOT / "examples" / "assignments"
KERNELS = ROOT / "bench" / "kernels"
CARDS = ("h100", "h200")  # in the order of cards.h
COLOURS = {"fitted": "#9db8d2", "held-out": "#c2410c"}
MARGIN, PER_DECADE, DECADES = 64, 100, 5  # the axes start at 30 us


@dataclass
class Row:
    card: str
    kernel: str
    use: str
    seconds: float
    estimate: float = 0

    @property
    def job(self):
        return self.kernel.split("-")[0]

    @property
    def error(self):
        return max(self.estimate / self.seconds, self.seconds / self.estimate)


def find_kernels():
    found = {path.stem: path for path in KERNELS.glob("*.cl")}
    for path in ASSIGNMENTS.glob("*/AC/*.cl"):
        found[f"{path.parent.parent.name}-{path.stem}"] = path
    return found


def read_times(card):
    _, *rows = csv.reader((KERNELS / f"{card}.csv").read_text().splitlines())
    return [Row(card, name, use, float(seconds)) for name, use, seconds in rows]


def build_for(card):
    """Gives a clbatch that estimates for that card."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    program, row = SCRATCH / f"clbatch-{card}", f"-DCARD_ROW={CARDS.index(card)}"
    command = ["gcc", "-std=c99", "-O2", row, "main.c", "-lOpenCL", "-fopenmp", "-o", program]
    subprocess.run(command, cwd=ROOT, check=True)
    return program


def judge(program, row, path, *options):
    """Gives the kernel's row of marks.csv."""
    for folder in ASSIGNMENTS / row.job, KERNELS:
        assignment = folder / f"{row.job}.c"
        options += ("--assignment", assignment) if assignment.exists() else ()
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "--judge", "--count", "1", "--report", folder, *options, path]
        report = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        if report.returncode != 0:
            sys.exit(report.stdout or report.returncode)
        return next(csv.DictReader(Path(folder, "marks.csv").read_text().splitlines()))


def summarise(title, rows):
    """A pair is two kernels for one job and card, whose times differ by over 1.5 times."""
    rated = [row for row in rows if row.estimate]
    if not rated:
        return
    pairs = [
        slow.estimate > fast.estimate
        for slow, fast in itertools.permutations(rated, 2)
        if (slow.job, slow.card) == (fast.job, fast.card) and slow.seconds > 1.5 * fast.seconds
    ]
    errors = sorted(row.error for row in rated)
    print(
        f"{title}: {sum(error <= 2 for error in errors)} of {len(rows)} within 2x,",
        f"median {errors[len(errors) // 2]:.2f}x, worst {errors[-1]:.2f}x,",
        f"{sum(pairs)} of {len(pairs)} pairs in order, {len(rows) - len(rated)} with no estimate",
    )


def draw(rows):
    """Gives the lines of a plot of estimate against time."""
    side = PER_DECADE * DECADES
    end = MARGIN + side

    def x_of(seconds):
        return MARGIN + PER_DECADE * math.log10(seconds / 30e-6)

    def y_of(seconds):
        return round(end - x_of(seconds) + 16)

    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {end + 16} {end}" width="{end}"'
    yield ' font-family="sans-serif" font-size="12">'
    yield '<rect width="100%" height="100%" fill="white"/>'
    for power, label in enumerate(["100 us", "1 ms", "10 ms", "100 ms", "1 s"], -4):
        x, y = x_of(10**power), y_of(10**power)
        yield f'<path d="M{x:.0f} 16v{side}M{MARGIN} {y}h{side}" stroke="#ddd"/>'
        yield text(x, side + 32, label, 'text-anchor="middle"')
        yield text(MARGIN - 4, y + 4, label, 'text-anchor="end"')
    for factor in 0.5, 1, 2:
        ends = " ".join(f"{x_of(at):.0f} {y_of(at * factor)}" for at in (60e-6, 1.5))
        yield f'<path d="M{ends}" stroke="#555" stroke-dasharray="{0 if factor == 1 else 4}"/>'
    yield text(MARGIN + side / 2, end - 8, "time on the GPU", 'text-anchor="middle"')
    yield text(-side / 2, 14, "estimate", 'transform="rotate(-90)" text-anchor="middle"')
    yield text(MARGIN + 12, 76, "dashed: off by 2x")
    for nth, (use, colour) in enumerate(COLOURS.items()):
        yield text(MARGIN + 12, 40 + 18 * nth, f"{use} kernels", f'fill="{colour}"')
        for row in rows:
            if row.use == use and row.estimate:
                place = f'cx="{x_of(row.seconds):.0f}" cy="{y_of(row.estimate)}" r="3.5"'
                yield f'<circle {place} fill="{colour}"><title>{row.kernel}</title></circle>'
    yield "</svg>"


def renew_times(card, kernels, names):
    saved = {row.kernel: row for row in read_times(card)}
    for name in sorted(name for name in kernels if name.startswith(names)):
        row = saved.setdefault(name, Row(card, name, "held-out", 0))
        marks = judge(CLBATCH, row, kernels[name], "--device", "gpu", "--no-race-check")
        row.seconds = float(marks["seconds"])
    lines = sorted(f"{row.kernel},{row.use},{row.seconds:.6f}\n" for row in saved.values())
    (KERNELS / f"{card}.csv").write_text("kernel,use,seconds\n" + "".join(lines))


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--time", choices=CARDS)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    kernels, names = find_kernels(), tuple(options.names or [""])
    if options.time:
        renew_times(options.time, kernels, names)
        return
    rows = [row for card in CARDS for row in read_times(card) if row.kernel.startswith(names)]
    programs = {card: build_for(card) for card in CARDS}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        all_marks = pool.map(lambda row: judge(programs[row.card], row, kernels[row.kernel]), rows)
        for row, marks in zip(rows, all_marks):
            row.estimate = float(marks["estimate"] or 0)
            print(f"{row.kernel:32} {row.card} {row.use:9} {row.seconds * 1e3:9.3f} ms", end="")
            unchecked = "; unchecked" * ("races were not checked" in marks["reason"])
            print(f"  estimate {row.estimate / row.seconds:.2f} times that{unchecked}", flush=True)
    for use, card, is_ours in itertools.product(COLOURS, CARDS, (True, False)):
        summarise(
            f"{use}, {card}, {'matmul and vecdot' if is_ours else 'other jobs'}",
            [
                row
                for row in rows
                if (row.use, row.card, row.job in ("matmul", "vecdot")) == (use, card, is_ours)
            ],
        )
    if options.plot:
        options.plot.write_text("\n".join(draw(rows)) + "\n")


if __name__ == "__main__":
    main()
