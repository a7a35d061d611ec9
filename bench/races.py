"""What is timed against what, and the targets."""
import os
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Callable, Optional

import inputs
import judging
from measure import CLBATCH, SCRATCH, Runner, build_peer, cupy_peer

GEMM_32768 = partial(inputs.case, "gemm-large", 10, 11)
NATIVE = ("-O3", "-march=native")
build_peer, cupy_peer = cache(build_peer), cache(cupy_peer)


@dataclass
class Race:
    """`enter` gives our runner, then a (runner, target ratio or None) pair for each rival.

    The ratio is how many times faster we are; for a cost, how many times more we take.
    """

    name: str
    enter: Callable
    is_cost: bool = False
    goal: Optional[float] = None  # for our own figure: the least rate, or the most seconds
    rounds: Optional[int] = None  # for a slow race


def ours(device, work, *options, name="clbatch", **how):
    return Runner(name, [CLBATCH, "--stats", "--device", device, *options], work, **how)


def host_engine(engine, work, **how):
    return Runner(engine, [CLBATCH, "--stats", "--engine", engine], work, **how)


def cl_peer(name, source, device, work, *flags, **how):
    command = build_peer(f"bench/{source}.c", *flags, "-lOpenCL")
    return Runner(name, command and command + [device], work, **how)


def clblast(device, work):
    return cl_peer("CLBlast", "clblast_gemm", device, work, "-lclblast")


def plain_loop(work, *flags):
    name = "plain loop, " + " ".join(flags or ["-O2"])
    return Runner(name, build_peer("bench/plain_dot.c", *flags), work)


# ---- on either kind of device --------------------------------------------------------------------


def div(device):
    work = inputs.divisions(2_000_000)
    scanf = Runner("scanf/printf loop", build_peer("examples/div.c"), work)
    clock, target = ("work", 8) if device == "gpu" else ("process", 4.5)
    return ours(device, work, clock=clock), (scanf, target)


def different_shapes(device):
    return [ours(device, inputs.different_shapes(200_000, 200))]


def shuffled(device):
    mixed, by_kind = inputs.tiny_jobs(100_000)
    return ours(device, mixed), (ours(device, by_kind, name="sorted by kind"), 1.5)


def course_sample(device, cold):
    work, how = inputs.sample("judge"), {"clock": "process", "cold": cold}
    empty = cl_peer("empty kernel", "empty_kernel", device, replace(work, answers=None), **how)
    return ours(device, work, **how), (empty, (1.15 if device == "gpu" else 1.25) if cold else 1.2)


def memory(device):
    few = inputs.divisions(2_000_000)
    many = ours(device, inputs.repeated(few, 10), clock="memory")
    return many, (ours(device, few, name="2 million lines", clock="memory"), 1.05)


def kernel_cache(device):
    runner = partial(ours, device, inputs.sample("mixed"), clock="process", cold=True)
    target = 5 if device == "cpu" else None
    return runner("--kernel-cache", SCRATCH / "kernels"), (runner(name="no cache"), target)


def checking(device, make_work):
    runner = partial(ours, device, make_work(), clock="process")
    return runner(), (runner("--verify=none", name="--verify=none"), 1.03)


def checking_races(device, works):
    works["div, 100 million lines"] = lambda: inputs.repeated(inputs.divisions(2_000_000), 50)
    return [
        Race(f"the default check, {name}", partial(checking, device, make_work), True)
        for name, make_work in works.items()
    ]


def test_device(device, option):
    command = [CLBATCH, option, "--device", device]
    return [Runner("clbatch", command, judging.NO_INPUT, "process", cold=True)]


def common_races(device):
    return [
        Race("div, 2 million lines", partial(div, device)),
        Race("gemm, 200,000 random shapes to 200", partial(different_shapes, device)),
        Race("mixed sample, --kernel-cache, cold driver", partial(kernel_cache, device)),
        Race(
            "--judge, the gemm template", partial(judging.template, device, "gemm", True), goal=10
        ),
        Race("--judge, a program for three GPUs", partial(judging.program, device), goal=20),
        Race("--test-device", partial(test_device, device, "--test-device"), goal=10, rounds=1),
        Race("100,000 tiny lines, shuffled", partial(shuffled, device), True),
        Race("course sample, warm", partial(course_sample, device, False), True),
        Race("course sample, cold", partial(course_sample, device, True), True),
        Race("peak memory, 20 million lines", partial(memory, device), True, rounds=1),
        Race("isolation, the gemm template", partial(judging.isolating_kernel, device), True),
        Race("isolation, a dot program", partial(judging.isolating_program, device), True),
    ]


# ---- on a GPU ------------------------------------------------------------------------------------


def gpu_dot(name, textbook_lines):
    textbook = cl_peer("textbook kernel", "textbook_dot", "gpu", inputs.dots(name, textbook_lines))
    return ours("gpu", inputs.dots(name)), (textbook, None)


def gpu_gemm(target, *size):
    work = inputs.products(*size)
    cublas = Runner("cuBLAS", cupy_peer(), work)
    return ours("gpu", work), (cublas, target), (clblast("gpu", work), 1)


def gpu_uint_gemm():
    work = inputs.products(8192, 8192, 8192, 20, "uint32")
    return ours("gpu", work), (Runner("CuPy", cupy_peer(), work), 4)


def formula_dot():
    work = inputs.case("judge-large")
    opencl = ours("gpu", work, name="opencl engine", clock="process")
    return host_engine("formula", work, clock="process"), (opencl, 25)


def verifying(make_work, target):
    runner = partial(ours, "gpu", make_work(), clock="process")
    return runner("--verify"), (runner("--verify=none", name="unverified"), target)


def gpu_with_cpu():
    work = inputs.products(65536, 65536, 65536, 1)
    return ours("all", work), (ours("gpu", work, name="GPU alone"), 1.1)


def whole_large_gemm():
    return [ours("gpu", GEMM_32768(), clock="process")]


GPU_RACES = [
    Race("dot, course-large", partial(gpu_dot, "judge-large", 50), goal=5.5e12),
    Race("dot, course-medium", partial(gpu_dot, "judge-medium", 500), goal=5.5e12),
    Race("dot, course-small", partial(gpu_dot, "judge-small", 2000), goal=4.5e12),
    Race("gemm 8192", partial(gpu_gemm, 2.3, 8192, 8192, 8192, 20)),
    Race("gemm 16384", partial(gpu_gemm, 2.3, 16384, 16384, 16384, 3)),
    Race("gemm 1024", partial(gpu_gemm, 0.9, 1024, 1024, 1024, 3000)),
    Race("gemm 4095", partial(gpu_gemm, 0.9, 4095, 4095, 4095, 100)),
    Race("gemm 400 400 524288", partial(gpu_gemm, 0.9, 400, 400, 524288, 20)),
    Race("gemm 8192 uint32", gpu_uint_gemm, goal=150e12),
    Race("gemm 32768, whole process", whole_large_gemm, goal=0.95),
    Race("formula, course-large", formula_dot),
    *common_races("gpu"),
    Race(
        "--test-device=full", partial(test_device, "gpu", "--test-device=full"), goal=30, rounds=1
    ),
    Race(
        "--verify, course-large", partial(verifying, partial(inputs.case, "judge-large"), 1.1), True
    ),
    Race("--verify, gemm 32768", partial(verifying, GEMM_32768, 1.25), True),
    *checking_races(
        "gpu",
        {
            "course-small": partial(inputs.case, "judge-small"),
            "course-large": partial(inputs.case, "judge-large"),
            "gemm 2048": partial(inputs.products, 2048, 2048, 2048, 10000),
            "gemm 32768": GEMM_32768,
            "16 million random shapes": lambda: inputs.repeated(
                inputs.different_shapes(200_000, 200), 80
            ),
        },
    ),
    Race("GPU and CPU, gemm 65536", gpu_with_cpu, True, rounds=1),
]

# ---- on a CPU ------------------------------------------------------------------------------------

CPU_DOT_LINES = 10 * os.cpu_count()


def cpu_dot():
    work = inputs.dots("judge-large", CPU_DOT_LINES)
    textbook = cl_peer("textbook kernel", "textbook_dot", "cpu", inputs.dots("judge-small", 20))
    return ours("cpu", work), (plain_loop(work, *NATIVE), 2), (textbook, None)


def openmp_dot():
    work = inputs.dots("judge-large", CPU_DOT_LINES // 4)
    return host_engine("openmp", work), (plain_loop(work), 2)


def openblas_command():
    command = build_peer("bench/openblas_gemm.c", "-lopenblas")
    # On a CPU that is newer than itself, OpenBLAS would fall back to slower kernels.
    if command and "avx512vl" in Path("/proc/cpuinfo").read_text():
        command = ["env", "OPENBLAS_CORETYPE=SkylakeX", *command]
    return command


def cpu_gemm():
    work = inputs.products(4096, 4096, 4096, 3)
    openblas = Runner("OpenBLAS", openblas_command(), work)
    once = inputs.products(4096, 4096, 4096, 1)
    return ours("cpu", work), (openblas, 1), (clblast("cpu", once), 10)


def thin_gemm(rows, cols):
    work = replace(inputs.products(rows, cols, 100_000, 2), unit="")
    command = build_peer("bench/generate_only.c", *NATIVE)
    return ours("cpu", work), (Runner("generating only", command, replace(work, answers=None)), 3)


def three_at_once():
    work = replace(inputs.products(2, 2, 524288, 200), unit="", answers=None)
    script = 'for i in $(seq "$0"); do "$@" & done; wait'

    def runner(copies, name):
        command = ["sh", "-c", script, str(copies), CLBATCH, "--engine=openmp", work.input]
        return Runner(name, command, work, clock="process")

    return runner(3, "clbatch"), (runner(1, "one alone"), 3.5)


def formula_gemm():
    work = replace(inputs.products(16384, 16384, 16384, 1), unit="")
    opencl = ours("cpu", work, name="opencl engine", clock="process")
    return host_engine("formula", work, clock="process"), (opencl, 100)


CPU_RACES = [
    Race("dot", cpu_dot),
    Race("openmp dot", openmp_dot),
    Race("gemm 4096", cpu_gemm),
    *common_races("cpu"),
    Race("gemm 1 10000 100000", partial(thin_gemm, 1, 10_000), True),
    Race("gemm 10000 1 100000", partial(thin_gemm, 10_000, 1), True),
    *checking_races(
        "cpu",
        {
            "dot": partial(inputs.dots, "judge-small", 7500),
            "gemm 256": partial(inputs.products, 256, 256, 256, 20_000),
            "gemm 4096": partial(inputs.products, 4096, 4096, 4096, 5),
            "div, 2 million lines": partial(inputs.divisions, 2_000_000),
        },
    ),
    Race("openmp, three runs at once", three_at_once, True),
    Race("formula, gemm 16384", formula_gemm, rounds=1),
    *(
        Race(f"--judge again, the {kind} template", partial(judging.template, "cpu", kind, False))
        for kind in ("dot", "gemm", "div")
    ),
    *(
        Race(f"--judge, the {name} example", partial(judging.example, "cpu", name), goal=10)
        for name in ("convolution", "histogram", "scan", "softmax", "transpose")
    ),
    Race(
        "--judge, the histogram example, building the plugin too",
        partial(judging.example, "cpu", "histogram", fresh=True),
    ),
    Race("--judge, matmul in tiles", partial(judging.estimating, "cpu", "matmul-03"), True),
    Race("--judge, matmul in 8 x 8 blocks", partial(judging.estimating, "cpu", "matmul-08"), True),
    Race("--judge, a project's sort", partial(judging.project, "cpu", 1), True, rounds=1),
    Race("--judge, ten such sorts", partial(judging.project, "cpu", 10), True, rounds=1),
    Race("--class, 1500 empty hand-ins", partial(judging.class_growth, "cpu"), True, rounds=1),
    Race("--class, 500 hand-ins", partial(judging.class_time, "cpu"), goal=600, rounds=1),
    Race(
        "--class, peak memory, 500 hand-ins", partial(judging.class_memory, "cpu"), True, rounds=1
    ),
]

RACES = {"gpu": GPU_RACES, "cpu": CPU_RACES}
