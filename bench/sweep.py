"""gemm over a grid of shapes, beside cuBLAS on a GPU and OpenBLAS on a CPU.

It prints the sweep's table of docs/performance.md, and draws its heat map with --map FILE.
"""
import argparse
import fcntl
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from statistics import geometric_mean, median

import heat_map
import inputs
from measure import CLBATCH, SCRATCH, Runner, fill_driver_cache
from races import openblas_command

SIDES = (2, 9, 32, 100, 257, 1024, 4099, 32768)
SHORT_DEPTH = 8
OFF_GRID = [(side,) * 3 for side in (128, 256, 512)] + [(64, 165, 977), (64, 64, 512)]
PIPE_BYTES = 1 << 20
SECONDS = 0.02  # that a batch of one shape should last


@dataclass
class Limits:
    entries: int  # in one of the peer's matrices
    volume: int
    compared: int  # smaller products are not compared with the peer in the mean
    apart: int  # but from this size on they are, in a row of their own


LIMITS = {
    "gpu": Limits(2**30, 2**43, 2**23, 10**6),
    "cpu": Limits(2**26, 2**35, 32**3, 32**3),
}


@dataclass
class Result:
    """Seconds a line."""

    depth_name: str
    rows: int
    cols: int
    depth: int
    float32: float
    uint32: float
    peer: float

    @property
    def volume(self):
        return self.rows * self.cols * self.depth

    @property
    def shape(self):
        return f"{self.rows} x {self.cols} x {self.depth}"


def shapes(limits):
    for depth_name in ("short", "equal", "long"):
        for rows in SIDES:
            for cols in SIDES:
                room = min(
                    limits.entries // 2 // max(rows, cols), limits.volume // 8 // rows // cols
                )
                depth = {"short": SHORT_DEPTH, "equal": cols, "long": min(500000, room)}[depth_name]
                entries = max(rows * cols, rows * depth, depth * cols)
                if entries <= limits.entries and 0 < rows * cols * depth <= limits.volume:
                    yield depth_name, rows, cols, depth
    if limits.apart < limits.compared:
        yield from ((None, *size) for size in OFF_GRID)


class Server:
    """One clbatch process that is fed through a pipe, so that it starts only once."""

    def __init__(self, *command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for pipe in (self.process.stdin, self.process.stdout):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)

    def answer(self, line):
        self.process.stdin.write(line)
        self.process.stdin.flush()
        return self.process.stdout.readline()

    def time_batch(self, line, expected, count):
        lines, started = line * count, time.perf_counter()
        self.process.stdin.write(lines)
        self.process.stdin.flush()
        answers = self.process.stdout.read(len(expected) * count)
        seconds = time.perf_counter() - started
        if answers != expected * count:
            sys.exit(f"a wrong answer to {line}")
        return seconds / count

    def time_line(self, line, expected, rounds):
        count, most = 1, PIPE_BYTES // len(line) - 1
        self.time_batch(line, expected, count)  # it may need a new kernel
        while count < most:
            # The first batch of a new size may wait for larger buffers.
            each = self.time_batch(line, expected, count)
            if each * count >= SECONDS / 2:
                each = self.time_batch(line, expected, count)
            if each * count >= SECONDS / 2:
                break
            count = min(most, max(2 * count, int(SECONDS / each)))
        return median(self.time_batch(line, expected, count) for _ in range(rounds))


def time_openblas(rows, cols, depth, ours):
    repeats = max(1, min(200000, int(3 * SECONDS / ours)))
    work = inputs.products(rows, cols, depth, repeats)
    return Runner("OpenBLAS", openblas_command(), work).run().work / repeats


def time_peer(device, rows, cols, depth, ours):
    if device == "cpu":
        return time_openblas(rows, cols, depth, ours)
    import cupy_gemm  # only a machine with a GPU has CuPy

    return cupy_gemm.fastest_seconds(rows, cols, depth)


def run_sweep(device, rounds, pattern):
    # whole_runs.py has the default check, and all else that a new process pays for.
    ours = Server(CLBATCH, "--device", device, "--verify=none")
    formula = Server(CLBATCH, "--engine", "formula")
    for depth_name, *size in shapes(LIMITS[device]):
        if not re.search(pattern, "{} {} {}".format(*size)):
            continue
        lines = [
            "gemm {} {} {} {}\n".format(*size, dtype).encode() for dtype in ("float32", "uint32")
        ]
        times = [ours.time_line(line, formula.answer(line), rounds) for line in lines]
        is_compared = size[0] * size[1] * size[2] >= LIMITS[device].apart
        peer = time_peer(device, *size, times[0]) if is_compared else 0
        print(*size, *(f"{1e6 * t:.2f}" for t in [*times, peer]), "us", file=sys.stderr)
        yield Result(depth_name, *size, *times, peer)


def print_row(name, results, ratio):
    if results:
        worst, best = min(results, key=ratio), max(results, key=ratio)
        cells = [name, str(len(results)), f"{geometric_mean(map(ratio, results)):.2f}"]
        cells += [f"{ratio(result):.2f} ({result.shape})" for result in (worst, best)]
        print("| " + " | ".join(cells) + " |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=LIMITS, required=True)
    parser.add_argument("--rounds", type=int, default=3, help="batches to take a median of")
    parser.add_argument("--only", default="", help="a regular expression for 'R C K'")
    parser.add_argument("--map", type=argparse.FileType("w"), help="an SVG file to write")
    options = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    fill_driver_cache(options.device)
    results = list(run_sweep(options.device, options.rounds, options.only))

    peer = "cuBLAS" if options.device == "gpu" else "OpenBLAS"
    least = LIMITS[options.device].compared
    compared = [result for result in results if result.depth_name and result.volume >= least]
    smaller = [result for result in results if result.depth_name and result.volume < least]
    apart = [result for result in results if result.peer and result not in compared]
    print("| figure | shapes | geometric mean | worst (R x C x K) | best |")
    print("| --- | --- | --- | --- | --- |")
    print_row(f"float32, speed-up over {peer}", compared, lambda r: r.peer / r.float32)
    print_row("the same, from 10^6 or off the grid", apart, lambda r: r.peer / r.float32)
    print_row("smaller products, million lines a second", smaller, lambda r: 1e-6 / r.float32)
    print_row("uint32, speed-up over our float32", results, lambda r: r.float32 / r.uint32)
    if options.map:
        heat_map.draw(options.map, f"float32 gemm: clbatch's speed over {peer}'s", SIDES, compared)


if __name__ == "__main__":
    main()
