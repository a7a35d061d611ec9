#!/usr/bin/env bats
# A report folder is one job's marks, and no run loses a mark or a file.

load helpers
load judging

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    three_tests
}

mark() {
    judge_plain --tests tests --report marks "$@"
}

# refused PATTERN OPTION...: and the folder stays as it was.
refused() {
    rm -rf before && cp -a marks before
    judge "${@:2}" all.c
    status_is 2
    out_is
    err_has "$1"
    diff -r before marks
}

@test "a later run takes the folder's seed, replaces its own students, and keeps the rest" {
    mark --seed 7 all.c two.c
    cp -a marks before
    cp two.c late.c && cp all.c two.c
    judge_unseeded --allow-no-kernel --tests tests --report marks late.c "$PWD/two.c"
    marks submission verdict score seed
    out_is 'all.c|AC|100|7' 'two.c|AC|100|7' 'late.c|WA|75|7'
    diff -r {before,marks}/all.c
    json marks/two.c/results.json 'it["score"] == 100'
    holds "$(grep -c 'href="[a-z]*.c/report.html' marks/index.html) == 3"
    [[ $(grep '<th>' marks/index.html | sed 's/<[^>]*>/ /g' | xargs) == 'submission verdict score time estimate reason' ]]

    rm all.c
    mark --seed 8 all.c late.c
    marks submission verdict score seed
    out_is 'all.c|AC|100|7' 'two.c|AC|100|7' 'late.c|WA|75|8'
}

# bats test_tags=slow
@test "namesakes keep their own rows and pages, even if they are typed alike" {
    mkdir -p ann bob cy marks/hist.c-3
    cp all.c ann/hist.c && cp two.c bob/hist.c && touch cy/hist.c
    echo mine >marks/hist.c-3/report.html
    (cd ann && judge_plain --tests ../tests --report ../marks hist.c)
    (cd bob && judge_plain --tests ../tests --report ../marks hist.c)
    mark cy/hist.c bob/hist.c
    marks submission score
    out_is 'hist.c|100' 'hist.c (2)|75' 'cy/hist.c|0'
    for pair in 'hist.c|100' 'hist.c (2)|75' 'hist.c-2|0'; do
        json "marks/${pair%|*}/results.json" "it['score'] == ${pair#*|}"
    done
    [[ $(<marks/hist.c-3/report.html) == mine ]]
}

# bats test_tags=slow
@test "a student of a download is known again in a later one, and after the course has moved" {
    mkdir -p course/class late
    cp two.c course/class/doe_11_501_main.c && cp all.c course/class/roe_12_502_main.c
    cp all.c late/doe_LATE_11_777_main.c && cp -r tests all.c course
    (cd course && mark --class class all.c)
    mv course moved && cd moved
    mark --class ../late all.c
    marks submission score
    out_is 'all.c|100' 'doe_11|100' 'roe_12|100'
}

@test "a run for another job or other points is refused" {
    mark --points 20 two.c
    same=(--allow-no-kernel --points 20 --report marks)
    refused 'another job, which was judged with --tests tests;' "${same[@]}"
    refused 'judged without --tolerance' "${same[@]}" --tests tests --tolerance 1
    refused 'judged with --allow-no-kernel' --points 20 --report marks --tests tests
    refused 'out of 20 points' --allow-no-kernel --report marks --tests tests
    cp -r tests moved
    echo 4 >tests/3.out
    refused 'with --tests tests, which has changed since' "${same[@]}" --tests tests
    judge "${same[@]}" --tests moved --time-limit 20 all.c
    status_is 0
}

@test "forgetting --assignment is refused, and a new comment in it is not" {
    cp "$ROOT/examples/assignments/histogram/histogram.c" .
    touch empty.cl
    judge --count 1 --max-size 9 --assignment histogram.c --report marks empty.cl
    refused 'judged with --assignment histogram.c;' --report marks
    echo '// Due on Friday.' >>histogram.c
    judge --count 1 --max-size 9 --assignment histogram.c --report marks empty.cl
    verdict_is empty.cl CE
    sed -i 's/\]\]++/]] += 2/' histogram.c
    refused 'which has changed since' --assignment histogram.c --report marks
}

@test "files that are not clbatch's are never replaced" {
    mkdir marks
    for name in marks.csv index.html ledger.txt; do
        echo 'name,grade' >"marks/$name"
        refused "$name that is not clbatch's" --report marks
        mv "marks/$name" marks/grades.csv
    done
    refused 'something that --csv did not write' --csv marks/grades.csv
    refused 'a file of --report' --csv marks/marks.csv --report marks
}

@test "a folder in use is refused, and an interrupted run keeps the marks and shows who was not judged" {
    mark two.c
    program asleep.c 'pause();'
    env --default-signal "$CLBATCH" --judge --seed 1 --allow-no-kernel --tests tests --time-limit 999 --report marks \
        {all,asleep,two}.c >first 2>&1 3>&- &
    eventually grep -q ^AC first
    refused 'in use by another run' --allow-no-kernel --tests tests --report marks
    kill -INT $!
    wait $! || true
    marks submission verdict score
    out_is 'two.c|WA|75' 'all.c|AC|100' 'asleep.c||'
    grep -q 'asleep.c.*not judged' marks/index.html
    [[ $(ls marks) == $'all.c\nindex.html\nledger.txt\nmarks.csv\ntwo.c' ]]
}

# bats test_tags=slow
@test "a change that a crash of the machine has cut short is finished by the next run" {
    mark two.c
    cp -a marks crashed
    mark all.c
    mkdir crashed/{.ready,.draft}
    mv marks/{index.html,marks.csv,ledger.txt} crashed/.ready && mv marks/all.c crashed
    echo half >crashed/.draft/marks.csv
    rm -r marks && mv crashed marks
    touch empty.c
    mark empty.c
    marks submission score
    out_is 'two.c|75' 'all.c|100' 'empty.c|0'
    [[ ! -e marks/.ready && ! -e marks/.draft ]]
}

@test "a folder of version 1, which has no ledger, opens whole and is added to" {
    cp -r "$ROOT/tests/reports/version-1" marks
    mv tests "the staff's tests"
    same=(--allow-no-kernel --tests "the staff's tests" --points 20 --report marks)
    refused "judged with --tests the staff's tests;" --points 20 --report marks
    refused 'out of 20 points' "${same[@]}" --points 10
    mkdir bob cy
    cp all.c bob/hist.c && cp two.c cy/hist.c
    judge_unseeded "${same[@]}" bob/hist.c cy/hist.c
    diff <(sed '3d;$d' marks/marks.csv) <(sed 3d "$ROOT/tests/reports/version-1/marks.csv")
    diff -r {"$ROOT/tests/reports/version-1",marks}/hist.c
    json marks/hist.c-2/results.json 'it["score"] == 20'
    json marks/hist.c-3/results.json 'it["score"] == 15'
    marks submission score seed
    out_is 'ann/hist.c|20|9' 'bob/hist.c|20|9' "'=Ren\\xe9, x.c|0|9" 'missing.c||9' 'cy/hist.c|15|9'
    grep -q 'href="%3DRen_%2C%20x.c/report.html' marks/index.html
}

@test "a folder with no ledger keeps its corrections, in whatever order its rows were saved" {
    cp -r "$ROOT/tests/reports/version-1" marks
    mv tests "the staff's tests"
    sed -i '2{h;d}; 3{s/,WA,10,/,WA,12.5,/;G}' marks/marks.csv
    mkdir ann bob && cp two.c ann/hist.c && cp all.c bob/hist.c
    judge --allow-no-kernel --tests "the staff's tests" --points 20 --report marks {ann,bob}/hist.c
    err_has '^clbatch: bob/hist.c has been judged since the score was corrected.* your 12.5 stays'
    err_lacks ann/hist.c
    marks submission verdict score
    out_is 'bob/hist.c|AC|12.5' 'ann/hist.c|WA|15' "'=Ren\\xe9, x.c|CE|0" 'missing.c||'
    json marks/hist.c-2/results.json '(it["score"], it["extra_data"]["judged_score"]) == (12.5, 20)'
}

@test "a folder with a ledger of version 1 opens whole, also if it was copied without that" {
    mkdir class && cp all.c class/doe_11_801_main.c && cp all.c class/poe_LATE_14_804_main.c
    for files in . '*'; do
        rm -rf marks && mkdir marks
        # shellcheck disable=SC2086  # the star is to be expanded
        cp -r "$ROOT/tests/reports/ledger-1/"$files marks
        judge --report marks
        status_is 0
        diff {"$ROOT/tests/reports/ledger-1",marks}/marks.csv
        [[ $(cut -d , -f 2,4 marks/upload.csv | xargs) == 'ID,tests 11,82.5 12,100 14,75' ]]
        grep -q '<b>82.5 of 100 points, as corrected by the instructor; the judge gave 75.</b>' marks/doe_11/report.html
        [[ ! -e marks/.ledger.csv ]]
        refused 'judged with --tests tests;' --report marks
        mark --class class
        [[ $(cut -d , -f 2,4 marks/upload.csv | xargs) == 'ID,tests 11,82.5 12,100 14,100' ]]
    done
}

@test "rows of one student that disagree are kept out of upload.csv, until the student is judged again" {
    cp -r "$ROOT/tests/reports/ledger-1" marks
    echo 'roe_12_777_k.cl,CE,0,100,,,7,a lone kernel' >>marks/marks.csv
    judge --report marks
    err_has 'roe_12 is left out of upload.csv: rows with one id have different scores'
    [[ $(cut -d , -f 2 marks/upload.csv | xargs) == 'ID 11 14' ]]
    cp two.c roe_12_778_main.c
    mark roe_12_778_main.c
    marks score
    out_is 82.5 75 75
}

@test "a ledger that is cut short is refused, and the folder is made again without it" {
    mark all.c two.c
    sed -i 's/,WA,75,/,WA,80,/' marks/marks.csv
    judge --report marks
    sed -i '$d' marks/ledger.txt
    refused 'ledger.txt is damaged; delete it' --allow-no-kernel --tests tests --report marks
    rm marks/ledger.txt
    sed -i 's/,WA,80,/,WA,,/' marks/marks.csv
    judge --report marks
    marks submission score
    out_is 'all.c|100' 'two.c|75'
    json marks/two.c/results.json 'it["score"] == 75 and "judged_score" not in it["extra_data"]'
}

@test "a report folder that has moved alone takes no other student for the first" {
    mkdir ann bob && cp all.c ann/k.c && cp two.c bob/k.c
    (cd ann && judge_plain --tests ../tests --report marks k.c)
    mv ann/marks bob
    (cd bob && judge_plain --tests ../tests --report marks k.c)
    mv bob/marks . && mv bob handed-in
    mark ann/k.c handed-in/k.c
    marks submission score
    out_is 'k.c|100' 'k.c (2)|75'
}
