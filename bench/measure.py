"""Running one program on one input, checking its answers and reading its clock."""
import filecmp
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

ROOT = Path(__file__).resolve().parent.parent
SCRATCH = ROOT / "build" / "bench"
CLBATCH = ROOT / "clbatch"


@dataclass
class Work:
    """An input, its answers, and how much it holds, if it is to be shown as a rate."""

    input: Path
    answers: Optional[Path]
    amount: float = 1
    unit: str = ""


@dataclass
class Sample:
    process: float  # seconds from start to exit
    work: float  # the same without start-up, by the program's own clock
    startup: float
    memory: float  # peak resident MiB
    note: str


@dataclass
class Runner:
    """A command that is None stands for a peer that this machine lacks."""

    name: str
    command: Optional[list]
    work: Work
    clock: str = "work"  # the member of Sample that counts
    cold: bool = False  # whether the driver's own kernel cache starts empty
    fresh: bool = False  # whether the judge's own cache does too
    status: int = 0  # that it must exit with
    samples: list = field(default_factory=list)

    def run(self):
        with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
            out, err = Path(folder, "out"), Path(folder, "err")
            caches = {"POCL_CACHE_DIR": folder, "CUDA_CACHE_PATH": folder} if self.cold else {}
            caches |= {"XDG_CACHE_HOME": folder} if self.fresh else {}
            forget_peak_memory()
            with self.work.input.open() as stdin, out.open("w") as stdout, err.open("w") as stderr:
                started = time.perf_counter()
                child = subprocess.Popen(
                    self.command, stdin=stdin, stdout=stdout, stderr=stderr, env=os.environ | caches
                )
                _, status, usage = os.wait4(child.pid, 0)
                seconds = time.perf_counter() - started
            messages = err.read_text()
            if os.waitstatus_to_exitcode(status) != self.status:
                sys.exit(f"{self.name} failed on {self.work.input.name}:\n{messages}")
            if self.work.answers and not filecmp.cmp(out, self.work.answers, shallow=False):
                sys.exit(f"{self.name} gave a wrong answer on {self.work.input.name}")

        startup = max(map(float, re.findall(r"start-up (\S+) s", messages)), default=0)
        own_clock = re.search(r"^(?:seconds|total:) (\S+)", messages, re.MULTILINE)
        note = re.search(r"^note (.*)", messages, re.MULTILINE)
        work = float(own_clock[1]) - startup if own_clock else seconds
        return Sample(seconds, work, startup, usage.ru_maxrss / 1024, note[1] if note else "")


def forget_peak_memory():
    """Linux starts a child's peak at its parent's, and making the inputs raises that."""
    Path("/proc/self/clear_refs").write_text("5")


def fill_driver_cache(device):
    """Or else a GPU would run short jobs on the kernel that builds soonest."""
    if device == "gpu":
        command = [CLBATCH, "--device", device, "--test-device"]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def build_peer(source, *flags):
    """The command for a C program, or None if it needs a library that is absent."""
    program = SCRATCH / re.sub(r"\W+", "-", "".join([Path(source).stem, *flags]))
    command = ["gcc", "-std=c99", "-O2", "-fopenmp", ROOT / source, *flags, "-o", program]
    return [program] if subprocess.run(command, capture_output=True).returncode == 0 else None


def cupy_peer():
    found = subprocess.run([sys.executable, "-c", "import cupy"], capture_output=True)
    return [sys.executable, ROOT / "bench" / "cupy_gemm.py"] if found.returncode == 0 else None
