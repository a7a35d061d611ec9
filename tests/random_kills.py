"""Kills the judge at random moments while it marks a class again, and checks the report folder.

    random_kills.py CLBATCH KILLS

The hand-ins are refused at once, so the judge spends most of its time in saving. Each run has a
seed of its own, which shows what run a row or a page comes from.
"""
import csv
import fcntl
import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

STUDENTS = [f"s{number:02}.cl" for number in range(20)]
MARKS = Path("marks")


def start(seed):
    command = [sys.argv[1], "--judge", "--seed", str(seed), "--report", MARKS, *STUDENTS]
    settings = os.environ | {"TMPDIR": os.getcwd()}
    return subprocess.Popen(command, stdout=subprocess.PIPE, env=settings, start_new_session=True)


def seeds_of_whole_folder():
    """The lock is what a next run would wait for."""
    lock = os.open(MARKS, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    rows = list(csv.DictReader((MARKS / "marks.csv").open(), strict=True))
    index = (MARKS / "index.html").read_text()
    assert [(row["submission"], row["verdict"]) for row in rows] == [(s, "CE") for s in STUDENTS]
    table = index.partition("<h2>The class")[2]
    assert index.endswith("</html>\n") and re.findall(r'href="(s.*?)/', table) == STUDENTS
    for row in rows:
        folder = MARKS / row["submission"]
        page = (folder / "report.html").read_text()
        results = json.loads((folder / "results.json").read_text())
        assert results["extra_data"]["seed"] == row["seed"]
        assert f"--seed {row['seed']} " in page and page.endswith("</html>\n")
        assert len(os.listdir(folder)) == 2
    assert sorted(os.listdir(MARKS)) == [".ledger.csv", "index.html", "marks.csv", *STUDENTS]
    os.close(lock)
    return [int(row["seed"]) for row in rows]


for student in STUDENTS:
    Path(student).touch()
start(0).communicate()
kills, midway = int(sys.argv[2]), 0
for seed in range(1, kills + 1):
    judge = start(seed)
    printed = random.randrange(1, len(STUDENTS) // 2)
    for _ in range(2 * printed):  # a verdict, and how to repeat it
        judge.stdout.readline()
    time.sleep(random.uniform(0, 0.01))
    os.killpg(judge.pid, random.choice([signal.SIGKILL] * 3 + [signal.SIGTERM]))
    judge.communicate()
    marked = seeds_of_whole_folder().count(seed)
    assert marked >= printed
    midway += marked < len(STUDENTS)
print(f"{kills} kills, {midway} of them part of the way through")
