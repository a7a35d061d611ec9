"""The inputs. Their answers come from tests/cases, or from an engine that is not being timed."""
import random
import shutil
import subprocess

from measure import CLBATCH, ROOT, SCRATCH, Work


def save(name, lines):
    path = SCRATCH / name
    with path.open("w") as file:
        file.writelines(lines)
    return path


def solved(name, lines, amount=1, unit=""):
    work = Work(save(f"{name}.in", lines), SCRATCH / f"{name}.out", amount, unit)
    with work.answers.open("w") as answers:
        subprocess.run([CLBATCH, "--engine=formula", work.input], stdout=answers, check=True)
    return work


def sample(name):
    return Work(ROOT / "samples" / f"{name}.in", ROOT / "samples" / f"{name}.out")


def case(name, first=0, end=None):
    """Some lines of a pair in tests/cases."""
    paths = []
    for ending in ("in", "out"):
        lines = (ROOT / "tests" / "cases" / f"{name}.{ending}").read_text().splitlines(True)
        paths.append(save(f"{name}-{first}-{end}.{ending}", lines[first:end]))
    return Work(*paths)


def dots(name, count=None):
    work = case(name, 0, count)
    elements = sum(int(line.split()[0]) for line in work.input.read_text().splitlines())
    return Work(work.input, work.answers, elements, "elements/s")


def products(rows, cols, depth, repeats, dtype=""):
    line = f"gemm {rows} {cols} {depth} {dtype}".strip()
    operations = 2 * rows * cols * depth * repeats
    name = f"{line} x{repeats}".replace(" ", "-")
    once = solved(name, [line + "\n"])
    answers = save(once.answers.name, [once.answers.read_text()] * repeats)
    lines = save(once.input.name, [line + "\n"] * repeats)
    return Work(lines, answers, operations, "op/s" if dtype else "FLOP/s")


def generated(kind, count, *options):
    command = [CLBATCH, "--generate", kind, "--count", str(count), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as generator:
        yield from generator.stdout


def divisions(count):
    return solved(f"div-{count}", generated("div", count), count, "lines/s")


def different_shapes(count, longest):
    lines = generated("gemm", count, "--max-size", str(longest))
    return solved(f"shapes-{count}-{longest}", lines, count, "lines/s")


def repeated(work, times):
    paths = [path.with_name(f"{times}x-{path.name}") for path in (work.input, work.answers)]
    for source, target in zip((work.input, work.answers), paths):
        with target.open("wb") as whole:
            for _ in range(times):
                with source.open("rb") as part:
                    shutil.copyfileobj(part, whole)
    return Work(*paths, work.amount * times, work.unit)


def tiny_jobs(count):
    """The same lines twice: shuffled, and sorted by kind."""
    lines = list(generated("mixed", count, "--max-size", "16"))
    random.Random(1).shuffle(lines)
    by_kind = sorted(lines, key=lambda line: (line[0].isdigit(), line[0] == "g"))
    return solved("shuffled", lines), solved("sorted", by_kind)
