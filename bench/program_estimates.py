"""Compares the judge's estimates for the programs of bench/programs with their kernels' times.

    python3 bench/program_estimates.py           a row a program, and the errors
    python3 bench/program_estimates.py --time    on an H100: renews bench/programs/h100.csv
"""
import argparse
import csv
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from measure import CLBATCH, ROOT, SCRATCH, build_peer

TIMES = ROOT / "bench" / "programs" / "h100.csv"


def time_program(program, arguments):
    command = [program, "gpu", *arguments.split()]
    return float(subprocess.check_output(command))


def estimate(program, arguments):
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as report:
        shutil.copy(program, Path(project, "programs"))
        command = [CLBATCH, "--judge", "--run", f"./programs gpu {arguments}", "--report", report]
        subprocess.run([*command, project], stdout=subprocess.DEVNULL, check=True)
        marks = next(csv.DictReader(Path(report, "marks.csv").read_text().splitlines()))
        return float(marks["estimate"])


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--time", action="store_true")
    options = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (program,) = build_peer("bench/programs/programs.c", "-lOpenCL")
    header, *rows = csv.reader(TIMES.read_text().splitlines())
    if options.time:
        lines = [f"{arguments},{time_program(program, arguments):.6f}\n" for arguments, _ in rows]
        TIMES.write_text(",".join(header) + "\n" + "".join(lines))
        return
    errors = {"buffers": [], "images": []}
    for arguments, seconds in rows:
        ratio = estimate(program, arguments) / float(seconds)
        print(f"{arguments:40} {float(seconds) * 1e3:8.3f} ms  estimate {ratio:.2f} times that")
        errors["buffers" if "buffer" in arguments else "images"].append(max(ratio, 1 / ratio))
    for name, found in errors.items():
        print(
            f"{name}: {sum(error <= 2 for error in found)} of {len(found)} within 2x,",
            f"median {median(found):.2f}x, worst {max(found):.2f}x",
        )


if __name__ == "__main__":
    main()
