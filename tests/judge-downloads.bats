#!/usr/bin/env bats
# From a course site's download to its gradebook. Nobody may be merged, split or invented.

load helpers
load judging

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    one_test
    program right.c 'puts("ok");'
    program wrong.c 'puts("no");'
}

# class NAME...: the folder `class`, with an empty file for each name. They get CE at once.
class() {
    rm -rf class
    for name; do mkdir -p "class/$(dirname "$name")" && : >"class/$name"; done
}

# imported SITE: the students and scores that the site's importer would find in marks/upload.csv.
imported() {
    python3 - "$1" >out <<'END'
import csv, datetime, re, sys
rows = list(csv.reader(open("marks/upload.csv", encoding="utf-8", newline=""), strict=True))
if sys.argv[1] == "canvas":
    assert rows[0][:3] == ["Student", "ID", "Section"] and len(rows[0]) == 4 and rows[0][3]
    for name, user, section, score in rows[1:]:
        print(int(user), float(score))
else:
    for row in (dict(zip(rows[0], cells, strict=True)) for cells in rows[1:]):
        datetime.datetime.strptime(row["Last modified (grade)"], "%Y-%m-%d %H:%M:%S UTC")
        print(re.fullmatch(r"Participant (\d+)", row["Identifier"])[1], float(row["Grade"]))
END
}

@test "Canvas: renamed files, groups, typed entries and late flags, then upload.csv and a late student" {
    class roe_13_text.html group_3_14_9004_a.c group_3_14_9005_b.h README.txt
    printf '#include "word.h"\n#include <stdio.h>\nint main(void) { puts(WORD); }\n' >class/doe_LATE_11_9001_main-2.c
    echo '#define WORD "ok"' >class/doe_LATE_11_9002_word-1.h
    sed s/word.h/word-1.h/ class/doe_LATE_11_9001_main-2.c >class/poe_12_9006_main.c
    cp class/doe_LATE_11_9002_word-1.h class/poe_12_9007_word-1.h
    tar -czf class/zoe_15_9003_hw.tar-1.gz right.c
    judge_plain --tests tests --class class --report marks
    verdicts_are 'AC doe_11' 'CE group_3_14' 'AC poe_12' 'CE roe_13' 'AC zoe_15'
    err_has 'README.txt is left out'
    imported canvas
    out_is '11 100.0' '14 0.0' '12 100.0' '13 0.0' '15 100.0'
    grep -A 3 'Needs a look' marks/index.html | grep -q roe_13

    cp right.c roemarried_LATE_13_9100_main.c
    judge_plain --tests tests --report marks roemarried_LATE_13_9100_main.c
    imported canvas
    out_is '11 100.0' '14 0.0' '12 100.0' '13 100.0' '15 100.0'
    [[ $(grep -A 1 '<h2>Late' marks/index.html | sed 's/<[^>]*>//g') == $'Late\ndoe_11, roe_13. No points were taken off.' ]]
}

@test "Moodle's upload.csv has each participant with a score, and a foreign one is never replaced" {
    class 'Al, Bo_12_assignsubmission_onlinetext/onlinetext.html' 'Zoë_7_assignsubmission_file/k.cl'
    mkdir 'class/Al, Bo_12_assignsubmission_file' marks && cp right.c class/Al*_file
    echo 'my own' >marks/upload.csv
    judge_plain --tests tests --class class --report marks --points 7.5
    status_is 2
    [[ $(<marks/upload.csv) == 'my own' ]]
    rm marks/upload.csv
    judge_plain --tests tests --class class --report marks --points 7.5
    imported moodle
    out_is '12 7.5' '7 0.0'
}

@test "a student with no score is named, and left out of upload.csv until one is typed" {
    class ann_11_9001_a.c
    cp right.c class/bob_12_9002_a.c
    printf '#!/bin/sh\nexit 1\n' >checker && chmod +x checker
    judge_plain --tests tests --checker checker --class class --report marks
    err_has '^clbatch: bob_12 is left out of upload.csv: there is no score'
    imported canvas
    out_is '11 0.0'
    sed -i 's/^bob_12,,,/bob_12,,40,/' marks/marks.csv
    judge --report marks
    err_is_empty
    imported canvas
    out_is '11 0.0' '12 40.0'
}

@test "Moodle's teams are uploaded as their members, and a run without the worksheet says so" {
    class {'Team A_7','Default group','Gone_8','Twin 1_9','Old-Eve Fox_36'}_assignsubmission_file/k.c
    cp right.c class/Team*/k.c
    judge_plain --tests tests --class class --report marks
    err_has 'if this Moodle assignment is for teams.* --worksheet FILE'
    printf '%s\r\n' $'\xEF\xBB\xBFIdentifier,"Full name",Status,Group,Grade' \
        'Participant '{'31,Al,,Team_A','32,"Bo, B",,Team_A','33,Cy,,"Default group"','34,Di,,Twin_1'}, \
        'Participant '{'35,Ed,,Twin 1','36,Eve Fox,,Old','7,Gus,,Other','8,Hal,,Other'}, >sheet.csv
    for worksheet in --worksheet=sheet.csv --points=100; do
        judge --report marks "$worksheet"
        err_has 'Gone_8_assignsubmission_file is left out of upload.csv: the worksheet has no such'
        err_has 'Twin 1_9_assignsubmission_file is left out'
        err_lines_are 2
        imported moodle
        out_is '33 0.0' '36 0.0' '32 100.0' '31 100.0'
    done
    judge --report marks --worksheet marks/marks.csv
    status_is 2
    err_has 'no grading worksheet'
}

@test "a lone file takes only what it names, and from a download only the same student's" {
    mkdir class plain
    program class/doe_11_501_main-1.c 'return system("cat *.cl >&2") + 1; /* It opens "k.cl". */'
    echo '// OWN' >class/doe_11_502_k-1.cl
    echo '// OLDER' >class/doe_11_402_k.cl
    echo '// OTHER' | tee class/roe_12_503_k.cl class/k.cl plain/{roe_12_503_k,other,ak}.cl >plain/comment.cl
    program plain/main.c 'fopen("k.cl", "r"); /* Not "comment.cl". */ return system("cat *.cl deep.h >&2") + 1;'
    echo '#include "deep.h"' >plain/k.cl
    echo '// OWN' >plain/deep.h
    judge_plain --tests tests --report marks class/doe_11_501_main-1.c plain/main.c
    verdict_is class/doe_11_501_main-1.c RE '// OWN' '^  taken from beside it: k-1.cl$'
    verdict_is plain/main.c RE '// OWN' '^  taken from beside it: k.cl, deep.h$'
    ! grep -rE 'OTHER|OLDER' out marks || fail "another's file is shown"
}

@test "PATHs with one id are one hand-in, and names that only look like Canvas's are not" {
    while IFS='|' read -r files rows; do
        read -ra names <<<"$files"
        class "${names[@]}" && rm -rf marks
        judge_plain --tests tests --report marks "${names[@]/#/class/}"
        [[ $(cut -f 1 out | grep -c ^CE) == "$rows" ]] || fail "$files:" "$(cat out)"
    done <<'END'
doe_11_501_main.c doe_11_502_k.cl|1
doe_11_501_a.cl doe_11_502_b.cl roe_12_503_a.cl|2
lab_3_2026_alice.cl lab_3_2026_bob.cl|2
lab_3_1_alice.cl lab_3_2_bob.cl|2
hw_2026_101_k.cl hw_2026_102_k.cl hw_2026_103_k.cl|3
Al_7_assignsubmission_file/main.c Al_7_assignsubmission_file/k.cl|1
doe_11_501_k.cl doe_LATE_11_777_k.cl|0
END
    err_has 'are two hand-ins of one student'
}

@test "nobody is merged, split or invented" {
    while IFS='|' read -r files students; do
        read -ra names <<<"$files"
        class "${names[@]}"
        judge_plain --tests tests --class class
        [[ $(grep -v '^  ' out | cut -f 2 | xargs) == "$students" ]] || fail "$files:" "$(cat out err)"
    done <<'END'
lab_3_2026_alice.cl lab_3_2026_bob.cl|lab_3_2026_alice.cl lab_3_2026_bob.cl
alice/k.cl alice/notes.txt|alice
alice/src/main.c alice/kernels/k.cl README.md|alice
alice.cl bob.cl README.txt grades.xlsx|alice.cl bob.cl
anon_a1B2c_501_k.cl LATE_anon_Zz9y8_502_k.cl LATE_anon_Zz9y8_503_k.h|anon_Zz9y8 anon_a1B2c
team_3_71_9001_k.cl team_4_72_9002_k.cl ann_73_9003_2_k.cl|ann_73 team_3_71 team_4_72
wrapper/ann_11_501_k.cl wrapper/bob_12_502_k.cl|ann_11 bob_12
END
}

@test "a layout that can be read in two ways is refused, with the cause" {
    while IFS='|' read -r files words; do
        read -ra names <<<"$files"
        class "${names[@]}"
        judge_plain --tests tests --class class
        status_is 2
        err_has "$words"
    done <<'END'
main.c kernel.cl|look like one student's files
alice/a.cl alice/b.cl|may be the class or one student
ann/k.cl ann.zip|one student twice
lab_3_1_alice.cl lab_3_2_bob.cl|or two students'
END
}

@test "every archive that bsdtar reads is a submission, in any letter case" {
    mkdir -p hw/src && cp right.c hw/src/Main.C
    bsdtar -acf a.7z hw && bsdtar -acf b.tar.xz hw && bsdtar -acf c.tar.bz2 hw && bsdtar -acf d.tar.zst hw
    cp a.7z E.7Z && bsdtar --format zip -cf f hw
    python3 - <<'END'
import struct, zipfile, zlib
text = open("right.c", "rb").read()
with zipfile.ZipFile("windows.zip", "w") as out:
    entry = zipfile.ZipInfo("hXw\\main.c")
    entry.create_system = 0
    out.writestr(entry, text)
packed = open("windows.zip", "rb").read().replace(b"hXw", b"h\x81w")  # a name in code page 437
open("windows.zip", "wb").write(packed)

def block(body):
    return struct.pack("<H", zlib.crc32(body) & 0xFFFF) + body

name = b"main.c"
head = struct.pack("<BHHIIBIIBBHI", 0x74, 0x8000, 32 + len(name), len(text), len(text), 2,
                   zlib.crc32(text), 0x5A210000, 20, 0x30, len(name), 0x20)
open("g.rar", "wb").write(b"Rar!\x1a\x07\0" + block(struct.pack("<BHH6x", 0x73, 0, 13))
                          + block(head + name) + text + block(struct.pack("<BHH", 0x7B, 0x4000, 7)))
END
    judge_plain --tests tests a.7z b.tar.xz c.tar.bz2 d.tar.zst E.7Z f g.rar windows.zip
    verdicts_are 'AC '{a.7z,b.tar.xz,c.tar.bz2,d.tar.zst,E.7Z,f,g.rar,windows.zip}
    mkdir class && cp right.c class/ann_11_501_a.c && cp wrong.c class/bob_12_502_a.c
    bsdtar -acf class.7z class
    judge_plain --tests tests --class class.7z
    verdicts_are 'AC ann_11' 'WA bob_12'
}
