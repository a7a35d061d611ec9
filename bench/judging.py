"""The judge's races. Each function gives our runner, and then its rivals with their targets."""
import io
import os
import shutil
import subprocess
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from measure import CLBATCH, ROOT, SCRATCH, Runner, Work

ASSIGNMENTS = ROOT / "examples" / "assignments"
NO_INPUT = Work(Path(os.devnull), None)


def judge(device, *arguments, name="clbatch", **how):
    """Its status says whether it went well. A device is named only if it is not the default."""
    default = subprocess.check_output([CLBATCH, "--list-devices"], text=True).split()[1]
    named = [] if device == default else ["--device", device]
    unchecked = [] if shutil.which("oclgrind") else ["--no-race-check"]
    command = [CLBATCH, "--judge", *named, *unchecked, *arguments]
    return Runner(name, command, NO_INPUT, **{"clock": "process", "cold": True, **how})


def template_file(kind):
    kernel = SCRATCH / f"{kind}-template.cl"
    kernel.write_bytes(subprocess.check_output([CLBATCH, "--template", kind]))
    return kernel


def template(device, kind, cold):
    """A submission's own kernel is compiled afresh in every run, just as after an edit."""
    return [judge(device, template_file(kind), cold=cold)]


def isolating(device, *submission):
    """A student's second run: the judge's own parts are built, and the submission is not."""
    bare = judge(device, "--isolate=none", *submission, name="--isolate=none", cold=False)
    return judge(device, *submission, cold=False), (bare, 1.05)


def isolating_kernel(device):
    return isolating(device, template_file("gemm"))


def isolating_program(device):
    return isolating(device, ROOT / "examples" / "opencl-dot")


def estimating(device, name):
    """The rival finds no g++ that works, so it has no counter."""
    kernel, stub = next(ROOT.glob(f"bench/kernels/{name}-*.cl")), SCRATCH / "no-counter" / "g++"
    stub.parent.mkdir(exist_ok=True)
    stub.write_text("#!/bin/sh\nexit 1\n")
    stub.chmod(0o755)
    without = judge(device, kernel, name="with no estimate")
    settings = [f"PATH={stub.parent}:{os.environ['PATH']}", f"XDG_CACHE_HOME={stub.parent}"]
    return judge(device, kernel), (
        replace(without, command=["env", *settings, *without.command]),
        None,
    )


def example(device, name, **how):
    folder = ASSIGNMENTS / name
    return [judge(device, "--assignment", folder / f"{name}.c", folder / "AC" / "fast.cl", **how)]


def program(device):
    return [judge(device, "--pretend-gpus", "3", ROOT / "tests" / "submissions" / "several-gpus")]


def canvas_download(count):
    """Histograms that are right, undefined, wrong or cut short; every other one is zipped."""
    texts = [path.read_text() for path in sorted(ASSIGNMENTS.glob("histogram/*/*.cl"))]
    texts.append(texts[0][: len(texts[0]) // 2])
    path = SCRATCH / f"class-{count}.zip"
    with zipfile.ZipFile(path, "w") as download:
        for i in range(count):
            name, text = f"student{i}_{1000 + i}_{5000 + i}_", f"// {i}\n{texts[i % len(texts)]}"
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w") as hand_in:
                hand_in.writestr("homework/src/mine.cl", text)
            download.writestr(
                *((name + "homework.zip", packed.getvalue()) if i % 2 else (name + "mine.cl", text))
            )
    return path


@cache
def whole_class(device, count):
    shutil.rmtree(SCRATCH / f"marks-{count}", ignore_errors=True)
    options = ["--assignment", ASSIGNMENTS / "histogram" / "histogram.c"]
    options += ["--class", canvas_download(count), "--report", SCRATCH / f"marks-{count}"]
    return judge(device, *options, status=1)


def class_time(device):
    return [whole_class(device, 500)]


def class_memory(device):
    few = replace(whole_class(device, 50), name="50 hand-ins", clock="memory")
    return replace(whole_class(device, 500), clock="memory"), (few, 1.05)


def empty_class(device, count):
    """Empty files get CE at once, so the time is that of keeping the report folder."""
    folder, marks = SCRATCH / f"empty-{count}", SCRATCH / f"empty-marks-{count}"
    shutil.rmtree(marks, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    for i in range(count):
        (folder / f"student{i}_{1000 + i}_{5000 + i}_mine.cl").touch()
    options = ["--tests", "dot", "--class", folder, "--report", marks]
    return judge(device, *options, name=f"{count} empty hand-ins", status=1)


def class_growth(device):
    return replace(empty_class(device, 1500), name="clbatch"), (empty_class(device, 150), 15)


def project(device, rounds):
    """The example's sort of 2^24 numbers, judged and plain. Both are built beforehand."""
    folder = SCRATCH / "sort"
    shutil.copytree(ROOT / "examples" / "projects" / "sort", folder, dirs_exist_ok=True)
    subprocess.run("gcc -w -O2 src/main.c -lOpenCL -o sort", shell=True, cwd=folder, check=True)
    command = f"./sort 24 {rounds}"
    plain = ["env", "-C", folder, *command.split()]
    return judge(device, "--run", command, folder), (
        Runner("its plain run", plain, NO_INPUT, "process", cold=True),
        1.5,
    )
