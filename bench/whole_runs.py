"""Short runs as a grader makes them: a new process each time, with no options but --device.

The first table has whole processes, with the driver's cache empty and filled. The second has runs
of one shape beside a BLAS, with start-up left out and the default check left in.
"""
import argparse
import os
import random
import subprocess
import sys
import tempfile
from functools import partial
from statistics import geometric_mean, median

import inputs
from measure import CLBATCH, SCRATCH, Runner
from run import print_table
from sweep import time_peer

SECONDS, MOST_LINES = 0.1, 50_000  # a run of one shape ends at whichever comes first

WORKS = {
    "one dot": partial(inputs.solved, "one-dot", ["16777216 1 2\n"]),
    "one div": partial(inputs.solved, "one-div", ["div -7 2 int32\n"]),
    "gemm 100": partial(inputs.products, 100, 100, 100, 1),
    "2000 mixed lines": lambda: inputs.solved("mixed-2000", inputs.generated("mixed", 2000)),
    "200,000 random shapes to 200": partial(inputs.different_shapes, 200_000, 200),
}
GPU_WORKS = {
    "gemm 8192": partial(inputs.products, 8192, 8192, 8192, 1),
    "gemm 8192 uint32": partial(inputs.products, 8192, 8192, 8192, 1, "uint32"),
    "gemm 32768": partial(inputs.case, "gemm-large", 10, 11),
}

# These are the weakest that are known. The others are drawn at random.
WEAK_SHAPES = [(100, 100, 100), (128, 128, 128), (64, 64, 512), (32768, 64, 64)] + [
    (rows, 4096, 4096) for rows in (16, 32, 48)
]
VOLUMES = {"gpu": (10**6, 2**40), "cpu": (32**3, 2**33)}
GUESSED_RATES = {"gpu": 3e13, "cpu": 5e10}  # multiply-adds a second


def shapes(device, count, seed):
    draw, (least, most) = random.Random(seed), VOLUMES[device]
    found = list(WEAK_SHAPES)
    while len(found) < len(WEAK_SHAPES) + count:
        rows, cols, depth = (round(2 ** draw.uniform(4, 13)) for _ in range(3))
        if least <= rows * cols * depth <= most:
            found.append((rows, cols, depth))
    return found


def fill_caches(programs, device, folder):
    """For each program, a command whose caches are in the folder and hold every kernel."""
    commands = [
        ["env", f"POCL_CACHE_DIR={folder}/{n}", f"CUDA_CACHE_PATH={folder}/{n}", program]
        + ["--device", device]
        for n, program in enumerate(programs)
    ]
    fills = [subprocess.Popen(c + ["--test-device"], stdout=subprocess.DEVNULL) for c in commands]
    if any([fill.wait() for fill in fills]):
        sys.exit("--test-device failed")
    return [command + ["--stats"] for command in commands]


def medians(runners, rounds):
    for _ in range(rounds):
        for runner in runners:
            runner.samples.append(runner.run())
    return [median(getattr(s, runner.clock) for s in runner.samples) for runner in runners]


def time_processes(programs, warm, options):
    rows = []
    for name, make_work in (WORKS | (GPU_WORKS if options.device == "gpu" else {})).items():
        work, row = make_work(), [name]
        cold = [[program, "--device", options.device] for program in programs]
        for commands, is_cold in ((cold, True), (warm, False)):
            runners = [Runner(name, command, work, "process", is_cold) for command in commands]
            ours, *others = medians(runners, options.rounds)
            row += [f"{ours:.3f} s"] + [f"{other:.3f} s ({ours / other:.2f})" for other in others]
        rows.append(row)
    header = [
        f"{state}{who}" for state in ("cold", "warm") for who in ("", ", beside")[: len(warm)]
    ]
    print_table(["whole process", *header], rows)


def time_shapes(warm, options):
    commands = {}
    for name, command in zip(("clbatch", "beside"), warm):
        commands |= {name: command, f"{name}, --verify=none": command + ["--verify=none"]}
    ratios = {name: [] for name in commands}
    for size in shapes(options.device, options.shapes, options.seed):
        guess = size[0] * size[1] * size[2] / GUESSED_RATES[options.device]
        peer = time_peer(options.device, *size, guess)
        lines = max(1, min(MOST_LINES, round(2 * SECONDS / peer)))  # we take about half its time
        work = inputs.products(*size, lines)
        runners = [Runner(name, command, work) for name, command in commands.items()]
        speedups = [peer * lines / seconds for seconds in medians(runners, options.rounds)]
        print(*size, lines, *(f"{speedup:.2f}" for speedup in speedups), file=sys.stderr)
        for name, speedup in zip(commands, speedups):
            ratios[name].append((speedup, "{} x {} x {}".format(*size)))
    rows = [
        [name, f"{geometric_mean(ratio for ratio, _ in found):.2f}"]
        + ["{:.2f} ({})".format(*extreme(found)) for extreme in (min, max)]
        for name, found in ratios.items()
    ]
    print_table(["speed-up over the BLAS", "geometric mean", "worst (R x C x K)", "best"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=VOLUMES, required=True)
    parser.add_argument("--rounds", type=int, default=3, help="runs to take a median of")
    parser.add_argument("--shapes", type=int, default=25, help="how many are drawn at random")
    parser.add_argument("--seed", type=int, default=1, help="for those shapes")
    parser.add_argument("--only", choices=["processes", "shapes"], help="one of the two tables")
    parser.add_argument("--beside", type=os.path.abspath, help="another clbatch to compare with")
    options = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    programs = [CLBATCH] + [options.beside] * bool(options.beside)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        warm = fill_caches(programs, options.device, folder)
        if options.only != "shapes":
            time_processes(programs, warm, options)
        if options.only != "processes":
            time_shapes(warm, options)


if __name__ == "__main__":
    main()
