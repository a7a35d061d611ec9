"""Judges submissions of verdicts/expected.tsv plain and in disguise, and compares the reports.

    python3 tests/disguises.py CLBATCH PATTERN    the rows that match

A disguise has other spacing, comments, and code that is never compiled. All of those speak of what
the judge looks for, so a judge that searches the text is misled.
"""
import difflib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

VERDICTS = Path(__file__).resolve().parent / "verdicts"
BAIT = "atomic_xchg(p, 1); atomic_cmpxchg(p, 0, 1); barrier(0); sincos(mul24(a, b), &c); "
STORES = "in[0] = s[0] = x[0] = 0; *sum += 1; "
DEAD_CODE = ["#ifdef DEBUG", BAIT + STORES, "#endif", "#if 0", "kernel void old() {}", "#endif"]


def disguise_line(line, is_kernel):
    """A program has its kernels in strings, whose lines end with a backslash and an n."""
    if re.match(r"\s*(#|//)", line) or line.endswith("\\"):
        return line
    code, slashes, comment = line.partition("//")
    code = code.replace("(", " ( ").replace(")", " ) ").replace("[", " [ ")
    if is_kernel:
        dead = DEAD_CODE if code.rstrip().endswith("{") else []
        return "\n".join([f"{code} /* {BAIT}*/ {slashes}{comment}", *dead])
    dead = "".join(f"{text}\\n" for text in [f" /* {BAIT}*/", *DEAD_CODE])
    return re.sub(r"(?<=[;{])\\n", lambda _: dead, code) + slashes + comment


def judge(clbatch, options, path):
    """Gives the verdict, the causes, the estimate and the advice, with no line's number or time."""
    command = [clbatch, "--judge", "--seed", "1", *options, path]
    run = subprocess.run(command, cwd=VERDICTS, capture_output=True, text=True)
    if run.returncode > 1:
        sys.exit(run.stderr)
    kept = re.findall(
        r"(?m)^(?:\w|  (?:estimate|no est|Oclgrind|there|likely|note)|    [A-Z]).*", run.stdout
    )
    report = re.sub(r", in [\d.]+ .*", "", "\n".join(kept).replace(str(path), "PATH"))
    return re.sub(r"(?<=line )\d+|(?<=lines )\d+ and \d+", "N", report).splitlines()


def main():
    clbatch, pattern = sys.argv[1:]
    rows = [line.split("\t") for line in (VERDICTS / "expected.tsv").read_text().splitlines()[1:]]
    rows = [row for row in rows if re.search(pattern, row[0])]
    differences = []
    for name, options, verdict, *_ in rows:
        path, options = VERDICTS / name, options.removesuffix("-").split()
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(path.parent, Path(folder, "copy")) / path.name
            lines = path.read_text().splitlines()
            copy.write_text("".join(disguise_line(it, ".cl" in name) + "\n" for it in lines))
            plain, disguised = (judge(clbatch, options, it) for it in (path, copy))
        assert plain[0].startswith(verdict), plain
        differences += difflib.unified_diff(plain, disguised, name, "in disguise", lineterm="")
    sys.exit("\n".join(differences) or not rows)


if __name__ == "__main__":
    main()
