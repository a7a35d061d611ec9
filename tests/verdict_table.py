"""Every verdict, under every way of naming a job and of handing in.

    verdict_table.py CLBATCH TURN [JOB]...

One turn has each verdict under each job, and gives the ways of handing in out in rotation, so that
each way meets each job and each verdict. Turns 0 to 7 together have every combination. It works in
the current folder, and prints each row that does not hold.
"""
import csv
import gzip
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

CLBATCH, TURN = os.path.abspath(sys.argv[1]), int(sys.argv[2])
EXAMPLES = Path(__file__).absolute().parent.parent / "examples"

# The options, and what is handed in: a kernel from that template, or else the example program.
JOBS = {
    "unnamed": ([], "dot"),
    "dot": (["--tests", "dot"], "dot"),
    "gemm": (["--tests", "gemm"], "gemm"),
    "div": (["--tests", "div"], "div"),
    "assignment": (["--assignment", "histogram.c"], "histogram.c"),
    "program": (["--tests", "dot"], None),
    "folder": (["--tests", "tests"], None),
    "make": (["--make", "dot"], None),
}

# What is put at the start of the kernel's body, and of main's. No kernel can take memory.
RACE = "local volatile uint cell; cell = get_local_id(0);"
FAULTS = {
    "AC": ("", ""),
    "UB": (RACE, RACE),
    "WA": ("return;", 'puts("1");'),
    "CE": ("{", "{"),
    "RE": ("*(global volatile uint *)8 = 1;", "abort();"),
    "TLE": ("for (volatile int on = 1; on;) {}", "for (volatile int on = 1; on;) {}"),
    "MLE": (None, "for (volatile char *more; (more = malloc(4000));) *more = 1;"),
    "OLE": (f'for (int i = 0; i < 100; i++) printf("{"x" * 900}\\n");', 'for (;;) puts("more");'),
}


def insert(text, function, statement):
    return re.sub(function + r"[^{]*\{", lambda start: start[0] + statement, text, count=1)


def files_for(job, verdict):
    """The first of them is the one that a student would name."""
    template, (in_kernel, in_main) = JOBS[job][1], FAULTS[verdict]
    if template == "histogram.c":
        text = (EXAMPLES / "assignments/histogram/AC/slow.cl").read_text()
    elif template:
        text = subprocess.check_output([CLBATCH, "--template", template], text=True)
    if template:
        return {"mine.cl": insert(text, "kernel void", in_kernel)}
    main, kernel = (
        (EXAMPLES / "opencl-dot" / name).read_text() for name in ("main.c", "vecdot.cl")
    )
    if in_main == RACE:
        kernel = insert(kernel, "kernel void", RACE)
    else:
        main = insert(main, "int main", in_main)
    files = {"main.c": main, "vecdot.cl": kernel}
    return files | ({"Makefile": "dot:\n\tcc main.c -lOpenCL -o dot\n"} if job == "make" else {})


# ---- the ways of handing in. Each returns what follows the options. ------------------------------


def write(folder, files, name="{name}"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = [Path(folder, name.format(name=file, n=9001 + n)) for n, file in enumerate(files)]
    for path, text in zip(paths, files.values()):
        path.write_text(text)
    return paths


def lone_file(files):
    paths = write("in", files)
    write("in", {"classmate.cl": "not mine"})
    return ["in"] if "Makefile" in files else paths[:1]


def nested_folder(files):
    write("in/hw 1/src", files)
    return ["in"]


def zip_file(files):
    return [shutil.make_archive("in/work", "zip", write("in/hw", files)[0].parent)]


def compressed(files):
    write("in/hw", files)
    if len(files) > 1:
        return [shutil.make_archive("in/work", "xztar", "in", "hw")]
    Path("in/mine.cl.gz").write_bytes(gzip.compress(files["mine.cl"].encode()))
    return ["in/mine.cl.gz"]


def canvas_paths(files):
    return write("in", files, "doe_LATE_11_{n}_{name}")


def canvas_file(files):
    write("in", {"vecdot.cl": "not mine"}, "roe_12_8001_{name}")
    return write("in", files, "doe_11_{n}_{name}")[:1]


def canvas_download(files):
    write("in/all", files, "doe_11_{n}_{name}")
    return ["--class", shutil.make_archive("in/submissions", "zip", "in/all")]


def moodle_download(files):
    write("in/Jane Doe_11_assignsubmission_file", files)
    return ["--class", "in"]


WAYS = [lone_file, nested_folder, zip_file, compressed]
WAYS += [canvas_paths, canvas_file, canvas_download, moodle_download]


def holds(job, verdict, way):
    for folder in ("in", "marks"):
        shutil.rmtree(folder, ignore_errors=True)
    hand_in = way(files_for(job, verdict))
    options = ["--seed", "1", "--count", "2", "--max-size", "99", "--report", "marks"]
    options += {"TLE": ["--time-limit", "0.5"], "MLE": ["--memory-limit", "400M"]}.get(verdict, [])
    command = [CLBATCH, "--judge", *options, *JOBS[job][0], *hand_in]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace")
    printed = [line.split("\t")[0] for line in run.stdout.splitlines() if line[:2] != "  "]
    marks = Path("marks/marks.csv")
    rows = list(csv.DictReader(marks.open())) if marks.exists() else []
    got = run.returncode, printed, [(row["verdict"], row["score"] == "100") for row in rows]
    wanted = int(verdict != "AC"), [verdict], [(verdict, verdict == "AC")]
    if job == "unnamed" and "--class" in hand_in:  # nobody has said what a class's kernels must do
        wanted = 2, [], []
    if got != wanted:
        print(f"{verdict}, {job}, {way.__name__}: {got}\n{run.stdout[:300]}{run.stderr}")
    return got == wanted


histogram = (EXAMPLES / "assignments/histogram/histogram.c").read_text()
Path("histogram.c").write_text(re.sub("#pragma clbatch speed.*", "", histogram))
write("tests", {"1.in": "7 1 2\n", "1.out": "728\n"})
results = [
    holds(job, verdict, WAYS[(across + down + TURN) % len(WAYS)])
    for across, job in enumerate(JOBS)
    for down, verdict in enumerate(FAULTS)
    if job in (sys.argv[3:] or JOBS) and (verdict != "MLE" or not JOBS[job][1])
]
print(f"{sum(results)} of {len(results)} rows hold")
sys.exit(not all(results))
