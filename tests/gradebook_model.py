"""Plays an instructor's weeks at random, and checks the report folder by a model after each run.

    gradebook_model.py CLBATCH SITE SEED STEPS

SITE is canvas, moodle, teams, plain or namesakes. It works in the current folder.
"""
import csv
import html
import io
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

CLBATCH, SITE = os.path.abspath(sys.argv[1]), sys.argv[2]
dice = random.Random(int(sys.argv[3]))
COLUMNS = "submission verdict score max_score seconds estimate seed reason".split()
# How many of the three tests a program gets wrong, and its score. The first two wrong ones fail
# first on the same test, so their rows differ only in the score.
SCORES = {0: 100.0, 1: 75.0, 2: 50.0, None: 0.0}


# ---- the model -----------------------------------------------------------------------------------


@dataclass
class Student:
    key: str
    number: int
    work: tuple = None  # that was handed in last: how many tests it gets wrong, and its version
    judged: tuple = None  # the work that was judged last
    correction: float = None
    corrected: tuple = None  # the work that the correction was made for
    is_in_doubt: bool = False  # its row may have looked the same for later work
    note: str = ""
    row: str = None  # its name in marks.csv, once it has one

    def judges_score(self):
        return SCORES[self.judged[0]] if self.judged else None

    def score(self):
        return self.judges_score() if self.correction is None else self.correction

    def has_other_work(self):
        """Whether the instructor must be told so, or None if that cannot be known."""
        if self.correction is None or self.corrected == self.judged:
            return False
        if not self.corrected or (self.is_in_doubt and self.corrected[0] == self.judged[0]):
            return None
        return True

    def ids(self):
        return [self.number * 10 + 1, self.number * 10 + 2] if SITE == "teams" else [self.number]


STUDENTS = [Student(key, 11 + i) for i, key in enumerate(["ann", "bob", "cy", "zoë", "eve"])]


# ---- the course's files --------------------------------------------------------------------------

course, report = Path("course-0").absolute(), "marks"
serial = 1000


def fresh():
    global serial
    serial += 1
    return serial


def write_work(student, folder, is_late):
    """Returns its PATHs. Each hand-in is a program and the header that it names."""
    wrong, version = student.work
    main = '#include "rule.h"\nint main(void) { int c = getchar(); putchar(c < RULE ? 48 : c); }\n'
    rule = f"#define RULE {'oops' if wrong is None else 49 + wrong} /* {student.key} {version} */\n"
    if SITE == "canvas":
        start = f"{student.key}{'_LATE' * is_late}_{student.number}"
        again = "-1" * is_late
        files = [f"{start}_{fresh()}_main{again}.c", f"{start}_{fresh()}_rule{again}.h"]
    else:
        name = student.key
        name += "" if SITE == "plain" else f" R&D_{student.number}_assignsubmission_file"
        files = [f"{name.replace('&', 'amp;')}/{file}" for file in ("main.c", "rule.h")]
    paths = [folder / file for file in files]
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    paths[0].write_text("#include <stdio.h>\n" + main)
    paths[1].write_text(rule)
    return paths


def hand_in(student):
    if not student.work or dice.random() < 0.5:
        student.work = (dice.choice([0, 1, 1, 2, 2, None]), fresh())


def set_up():
    (course / "tests").mkdir(parents=True)
    for test in "123":
        for ending in ("in", "out"):
            (course / "tests" / f"{test}.{ending}").write_text(test + "\n")
    rows = [f"Participant {i},{s.key} R&D" for s in STUDENTS for i in s.ids()]
    (course / "worksheet.csv").write_text("\n".join(["\ufeffIdentifier,Group", *rows]) + "\n")


# ---- the spreadsheet -----------------------------------------------------------------------------


def read_csv(name):
    with open(course / report / name, encoding="utf-8", errors="replace", newline="") as file:
        return list(csv.DictReader(file, strict=True))


class Spreadsheet:
    """It holds marks.csv as it was when it was opened, however many runs have come since."""

    def __init__(self):
        self.rows = read_csv("marks.csv")
        self.shown = {s.row: (s.judges_score(), s.judged) for s in STUDENTS if s.row}

    def type_in(self, is_during_run=False):
        row = dice.choice(self.rows)
        student = next(s for s in STUDENTS if s.row == row["submission"])
        if dice.random() < 0.3:
            student.note = row["notes"] = dice.choice(['said "hi"; twice,\nreally', "=A1", "ok"])
        if student.correction is not None and dice.random() < 0.4:
            student.correction, row["score"] = None, ""
            return
        typed = dice.choice([0.0, 50.0, 75.0, 100.0, 82.5, 33.25])
        judged, work = self.shown[student.row]
        if typed not in (judged, student.correction):  # or else nobody could tell
            student.correction, student.corrected, row["score"] = typed, work, f"{typed:g}"
            student.is_in_doubt = is_during_run or work != student.judged

    def save(self):
        separator, has_notes = dice.choice(",;\t"), any("notes" in row for row in self.rows)
        columns = COLUMNS + ["notes"] * has_notes
        if dice.random() < 0.3:
            columns = dice.sample(columns, len(columns))
        text = io.StringIO()
        quoting = dice.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        ending = dice.choice(["\r\n", "\n"])
        out = csv.DictWriter(
            text, columns, delimiter=separator, quoting=quoting, lineterminator=ending
        )
        out.writeheader()
        point = dice.choice(".,")
        for row in dice.sample(self.rows, len(self.rows)):
            out.writerow(row | {name: row[name].replace(".", point) for name in COLUMNS[2:5]})
        data = text.getvalue().encode(dice.choice(["utf-8", "utf-8-sig", "cp1252"]))
        path = course / report / "marks.csv"
        if dice.random() < 0.5:
            path.write_bytes(data)
        else:
            (course / "saving").write_bytes(data)
            (course / "saving").rename(path)


# ---- running and comparing -----------------------------------------------------------------------

sheet = None  # that is open


def start(arguments, folder=None):
    command = [CLBATCH, "--judge", "--report", course / report, *arguments]
    if arguments:
        command += ["--seed", "1", "--allow-no-kernel", "--tests", course / "tests"]
    if SITE == "teams" and not any(s.row for s in STUDENTS):
        command += ["--worksheet", course / "worksheet.csv"]
    return subprocess.Popen(
        command,
        cwd=folder or course,
        env=os.environ | {"TMPDIR": os.getcwd()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def folder_of(student):
    page = (course / report / "index.html").read_text()
    links = re.findall(r'href="([^"]*)/report.html">(.*?)</a>', page)
    return course / report / {html.unescape(name): unquote(to) for to, name in links}[student.row]


def learn_names(newcomers):
    """A newcomer's row may have any name. It must be a new one, and stay."""
    known = [s.row for s in STUDENTS]
    new = [row["submission"] for row in read_csv("marks.csv") if row["submission"] not in known]
    newcomers = [s for s in newcomers if not s.row]
    assert len(new) == len(newcomers), (new, newcomers)
    for student in newcomers:
        student.row = new[0] if len(new) == 1 else next(n for n in new if student.key in n)


def number(cell):
    return float(cell) if cell else None


def compare():
    students = [s for s in STUDENTS if s.row]
    rows = read_csv("marks.csv")
    assert list(rows[0])[:8] == COLUMNS
    got = sorted((r["submission"], number(r["score"]), r.get("notes", "")) for r in rows)
    assert got == sorted((s.row, s.score(), s.note) for s in students), (got, students)
    wanted = sorted((i, s.score()) for s in students if s.score() is not None for i in s.ids())
    if SITE == "canvas":
        got = [(int(row["ID"]), float(row["tests"])) for row in read_csv("upload.csv")]
    elif SITE != "plain":
        got = [(int(r["Identifier"].split()[1]), float(r["Grade"])) for r in read_csv("upload.csv")]
    assert SITE == "plain" or sorted(got) == wanted, (got, wanted)

    needs_look = (course / report / "index.html").read_text().partition("<h2>Needs a look")[2]
    for student in (s for s in students if s.judged):
        results = json.loads((folder_of(student) / "results.json").read_text())
        page = (folder_of(student) / "report.html").read_text()
        is_corrected = student.correction is not None
        assert f"{student.key} {student.judged[1]} " in page
        assert results["score"] == student.score()
        assert f"<b>{student.score():g} of 100 points" in page
        judges = student.judges_score() if is_corrected else None
        assert results["extra_data"].get("judged_score") == judges
        assert (f"the judge gave {student.judges_score():g}." in page) == is_corrected
        is_named = f">{html.escape(student.row)}</a><td>has handed in other" in needs_look
        assert student.has_other_work() in (is_named, None), student


def finish(judge, students, is_quiet=True):
    errors = judge.communicate()[1]
    for student in students:
        student.judged = student.work
    is_right = all(s.work[0] == 0 for s in students)
    assert judge.returncode == (0 if is_right else 1), (judge.returncode, errors)
    learn_names(students)
    for student in students * is_quiet:
        is_named = f"{student.row} has handed in other work" in errors
        assert student.has_other_work() in (is_named, None), errors
    compare()


# ---- the steps -----------------------------------------------------------------------------------


def download():
    students = [s for s in STUDENTS if s.row or dice.random() < 0.5] or STUDENTS[:2]
    students += [s for s in STUDENTS if s not in students][: 2 - min(len(students), 2)]
    folder = course / f"download-{fresh()}"
    for student in students:
        hand_in(student)
        write_work(student, folder, False)
    if dice.random() < 0.5:
        folder = shutil.make_archive(folder, "zip", folder)
    return start(["--class", folder]), students


def mark():
    finish(*download())


def mark_late():
    student = dice.choice(STUDENTS)
    hand_in(student)
    folder = course / ("late" if SITE == "plain" else f"late-{fresh()}")
    paths = write_work(student, folder, True)
    if SITE == "plain" or (SITE != "canvas" and dice.random() < 0.5):
        paths = [paths[0].parent]
    else:
        paths = dice.sample(paths, dice.choice([1, 2])) if SITE == "canvas" else paths
    finish(start([os.path.relpath(path, course) for path in paths]), [student])


def mark_namesake():
    """Each of these students is typed as main.c, from a folder of the student's own."""
    student = dice.choice(STUDENTS)
    hand_in(student)
    finish(start(["main.c"], write_work(student, course / "home", False)[0].parent), [student])


def correct():
    global sheet
    sheet = sheet or Spreadsheet()
    sheet.type_in()
    sheet.save()
    sheet = dice.choice([sheet, None])
    if dice.random() < 0.5:
        update()
    else:
        MARKING()


def correct_during_run():
    global sheet
    sheet = sheet or Spreadsheet()
    sheet.type_in(is_during_run=True)
    judge, students = download()
    time.sleep(dice.uniform(0, 0.5))
    sheet.save()
    sheet = dice.choice([sheet, None])
    judge.wait()
    start([]).communicate()  # the save may have come after the run
    finish(judge, students, is_quiet=False)


def mistype():
    path = course / report / "marks.csv"
    before, wrong = path.read_bytes(), Spreadsheet()
    row = dice.choice(wrong.rows)
    row["score"] = dice.choice(["555", "nan", "inf", "-1", "100.5", "good", "0x10"])
    wrong.save()
    files = {file: file.read_bytes() for file in (course / report).rglob("*") if file.is_file()}
    judge = start([])
    errors = judge.communicate()[1]
    assert judge.returncode == 2 and "no number from 0 to 100" in errors, errors
    assert row["submission"].partition("ë")[0] in errors, errors
    assert all(file.read_bytes() == text for file, text in files.items())
    path.write_bytes(before)


def update():
    finish(start([]), [])


def move_folder():
    global report
    old, report = course / report, dice.choice(["", "archive/", "a/b/"]) + f"marks-{fresh()}"
    (course / report).parent.mkdir(parents=True, exist_ok=True)
    if dice.random() < 0.5:
        old.rename(course / report)
    else:
        (course / report).mkdir()
        subprocess.run(["cp", "-r", *old.glob("[!.]*"), course / report], check=True)
    update()


def move_course():
    global course
    old, course = course, Path(f"course-{fresh()}").absolute()
    (shutil.copytree if dice.random() < 0.5 else shutil.move)(old, course)
    MARKING()


def kill():
    """Whoever was printed is marked. Each of the others is marked wholly, or not at all."""
    judge, students = download()
    printed = judge.stdout.readline()
    time.sleep(dice.uniform(0, 0.1))
    os.killpg(judge.pid, dice.choice([signal.SIGKILL, signal.SIGTERM]))
    printed += judge.stdout.read()
    judge.communicate()
    start([]).communicate()
    learn_names(students)
    verdicts = {row["submission"]: row["verdict"] for row in read_csv("marks.csv")}
    for student in (s for s in students if verdicts[s.row]):
        is_new = f" {student.work[1]} " in (folder_of(student) / "report.html").read_text()
        student.judged = student.work if is_new else student.judged
    for student in students:
        assert student.judged == student.work or f"\t{student.key}" not in printed, student
    compare()


if SITE == "namesakes":
    SITE, MARKING = "plain", mark_namesake
    STEPS = [mark_namesake] * 3
else:
    MARKING = mark
    STEPS = [mark, mark_late, mark_late, correct_during_run, kill]
STEPS += [correct, correct, correct, mistype, move_folder, move_course]
set_up()
MARKING()
for _ in range(int(sys.argv[4])):
    step = dice.choice(STEPS)
    print(step.__name__, flush=True)
    step()
print("the folder agrees with the model")
