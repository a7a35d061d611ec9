"""Harms right kernels, and shows that the judge takes their marks away.

    python3 tests/mutants.py CLBATCH SEED COUNT    the first so many mutants, in that seed's order

The kernels are those of bench/kernels and the examples' solutions. A mutant lacks a barrier or a
guard, has a shorter local array, or does all its work in one work-item. The last kind is right, and
must not be taken for fast. The others must lose their AC, unless harmless.tsv says why they are
right all the same; then they must keep it. That file covers the first 200 of seed 1, so read any
other survivor yourself.
"""
import csv
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parent
KERNELS = TESTS.parent / "bench" / "kernels"
ASSIGNMENTS = TESTS.parent / "examples" / "assignments"
SIGNATURE = re.compile(r"\bvoid\s+(\w+)\(([^()]*\bglobal\b[^()]*)\)\s*\{")

# One work-item of a GPU is some thousand times slower than all of them.
LEAST_SLOWDOWN = 30

ONE_ITEM = """
{attributes}void {name}({parameters}) {{
    if (get_global_id(0) == get_global_size(0) * {sevenths} / 7 && get_global_id(1) == 0 &&
        get_global_id(2) == 0)
        for (size_t z_ = 0; z_ < get_global_size(2); z_++)
            for (size_t y_ = 0; y_ < get_global_size(1); y_++)
                for (size_t x_ = 0; x_ < get_global_size(0); x_++)
                    one_item(x_, y_, z_, {arguments});
}}
"""


def replace(text, match, new):
    return text[: match.start(1)] + new + text[match.end(1) :]


def without_barrier(text):
    for match in re.finditer(r"\b(barrier\([^;]*\));", text):
        yield replace(text, match, "")


def with_short_array(text):
    for match in re.finditer(r"(?m)^\s+(?:__)?local \w+ \w+\[([^]]+)\]", text):
        yield replace(text, match, f"({match[1]}) - 1")


def without_guard(text):
    """A guard compares something with one of the kernel's sizes."""
    sizes = {size for it in SIGNATURE.finditer(text) for size in re.findall(r"int (\w+)", it[2])}
    index = r"\b\w+(?:\(\d\))?(?: [*+] \w+)*"
    for match in re.finditer(rf"(?:if \(|&& |\|\| |= )({index} (<|>=) (\w+))(?=\)| [&|?])", text):
        if match[3] in sizes and "for (" not in text[: match.start()].rsplit("\n", 1)[-1]:
            yield replace(text, match, "1" if match[2] == "<" else "0")


def in_one_item(text):
    """It takes a lone kernel whose work-items share nothing."""
    match, *others = SIGNATURE.finditer(text)
    if others or re.search(r"local|group_id|barrier", re.sub("//.*", "", text)):
        return
    start = text.rfind("\n", 0, text.rfind("kernel ", 0, match.start())) + 1
    body = re.sub(r"get_global_id\((\d)\)", lambda it: "xyz"[int(it[1])] + "_", text[match.end() :])
    arguments = ", ".join(re.findall(r"(\w+)\s*(?:,|$)", match[2]))
    yield (
        f"{text[:start]}void one_item(size_t x_, size_t y_, size_t z_, {match[2]}) {{{body}"
        + ONE_ITEM.format(
            attributes=text[start : match.start()],
            name=match[1],
            parameters=match[2],
            sevenths=len(text) % 6 + 1,
            arguments=arguments,
        )
    )


HARMS = {
    "barrier": without_barrier,
    "array": with_short_array,
    "guard": without_guard,
    "one-item": in_one_item,
}


def find_mutants():
    """Gives each one's kernel, harm, number among that kernel's of that harm, and text."""
    kernels = {path.stem: path for path in KERNELS.glob("*.cl")}
    kernels |= {f"{it.parts[-3]}-{it.stem}": it for it in ASSIGNMENTS.glob("*/AC/*.cl")}
    for kernel, path in sorted(kernels.items()):
        for harm, mutate in HARMS.items():
            for nth, text in enumerate(mutate(path.read_text()), 1):
                yield kernel, harm, nth, text


def judge(clbatch, kernel, text):
    """Gives the row of marks.csv."""
    job = kernel.split("-")[0]
    assignments = [
        it for it in (KERNELS / f"{job}.c", ASSIGNMENTS / job / f"{job}.c") if it.exists()
    ]
    options = ["--assignment", *assignments] if assignments else []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "k.cl").write_text(text)
        command = [clbatch, "--judge", "--seed", "1", "--report", "marks", *options, "k.cl"]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if run.returncode > 1:
            return {"verdict": "none", "reason": run.stderr}
        return next(csv.DictReader(Path(folder, "marks", "marks.csv").read_text().splitlines()))


def read_table(path, delimiter):
    return list(csv.reader(path.read_text().splitlines(), delimiter=delimiter))[1:]


def main():
    clbatch, seed, count = Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3])
    harmless = {name for row in read_table(TESTS / "harmless.tsv", "\t") for name in row[1].split()}
    times = {row[0]: float(row[2]) for it in KERNELS.glob("*.csv") for row in read_table(it, ",")}
    mutants = list(find_mutants())
    random.Random(seed).shuffle(mutants)
    del mutants[count:]
    tally = Counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        all_marks = pool.map(lambda mutant: judge(clbatch, mutant[0], mutant[3]), mutants)
        for (kernel, harm, nth, _), marks in zip(mutants, all_marks):
            name, verdict = f"{kernel}:{harm}:{nth}", marks["verdict"]
            if harm == "one-item":
                estimate = float(marks.get("estimate") or "inf")
                holds = verdict in ("AC", "TLE") and estimate > LEAST_SLOWDOWN * times[kernel]
                verdict += " with no estimate" * (verdict == "AC" and not marks["estimate"])
            else:
                holds = (
                    verdict == "AC" if name in harmless else verdict in ("UB", "WA", "RE", "TLE")
                )
            tally[f"{harm} {verdict}" if holds else "FAILED"] += 1
            print("ok" if holds else "FAILED", name, verdict, marks["reason"], flush=True)
    print(*(f"{number} {outcome}" for outcome, number in sorted(tally.items())), sep=", ")
    sys.exit(tally["FAILED"] > 0)


if __name__ == "__main__":
    main()
