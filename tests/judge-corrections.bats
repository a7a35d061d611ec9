#!/usr/bin/env bats
# The instructor has the last word, and a student has one row. `make soak` plays longer.

load helpers
load judging

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    three_tests
}

mark() {
    judge_plain --tests tests --report marks "$@"
}

# plays SITE SEED STEPS
plays() {
    mkdir "$1" && cd "$1" || return
    try python3 "$ROOT/tests/gradebook_model.py" "$CLBATCH" "$@"
    status_is 0 || fail "$(tail -n 3 out err)"
    cd ..
}

@test "a Canvas course's folder agrees with the model, whatever the instructor does" {
    plays canvas 1 25
}

# bats test_tags=slow
@test "so do those of Moodle, of its teams, of a plain class and of namesakes" {
    for site in moodle teams plain namesakes; do plays $site 2 20; done
}

@test "a correction that is saved during a run stays, and so does a wrong one until it is mended" {
    cp two.c '=a, "b".c'
    mark '=a, "b".c'
    program waits.c "creat(\"$PWD/started\", 0600); while (access(\"$PWD/saved\", F_OK)) usleep(9999); putchar(getchar());"
    for typed in 555:2 82.5:0; do
        rm -f started saved
        { eventually test -e started && sed -i "s/,WA,75,/,WA,${typed%:*},/" marks/marks.csv && touch saved; } 3>&- &
        mark --isolate=none --time-limit 200 waits.c
        status_is "${typed#*:}"
        grep -q ",WA,${typed%:*}," marks/marks.csv
        ((status == 0)) || err_has "row 2 of its marks.csv, for =a, .b..c, has the score '555'"
        sed -i 's/,555,/,75,/' marks/marks.csv
    done
    marks submission score
    out_is "'=a, \"b\".c|82.5" 'waits.c|100'
}

@test "a marks.csv that cannot be taken in is refused with its cause, and nothing changes" {
    mark all.c two.c
    cp -a marks good
    while IFS='|' read -r command words; do
        eval "$command" <good/marks.csv >marks/marks.csv
        rm -rf before && cp -a marks before
        judge --report marks </dev/null
        status_is 2
        err_has "$words"
        diff -r before marks
    done <<'END'
sed s/,75,/,82,5,/|row 3 .* for two.c, has the max_score '5'.* decimal comma
sed 's/,75,/,80%,/'|for two.c, has the score '80%'
sed 3p|row 4 .* is that student's second
sed s/^two/too/|for too.c, has a name that the folder does not know
sed '3s/,WA/,"WA/'|row 3 .* has a quote that is never closed
head -c -40|row 3 .* is cut short
sed 1s/,score,/,mark,/|lacks the heading submission or score
iconv -t UTF-16|saved as UTF-16
END
}

@test "a rounded score is no correction, a remark stays, and a row goes only with its folder" {
    rm tests/3.*
    mark all.c two.c
    sed -i 's/,66.6667,\(.*\),1 of.*/,66.67,\1,seen in class/; /^all/d' marks/marks.csv
    judge --report marks
    err_has 'no row for all.c, so it gets it back'
    marks submission score
    out_is 'two.c|66.6667' 'all.c|100'
    cp all.c two.c && sed -i /^all/d marks/marks.csv && rm -r marks/all.c
    mark two.c
    err_is_empty
    marks submission score reason
    out_is 'two.c|100|seen in class'
}

@test "with no submission, a folder that holds no marks is refused and not made" {
    judge --report marks
    status_is 2
    err_has 'it holds no marks'
    [[ ! -e marks ]]
}

@test "a class in which nobody has AC gets a warning" {
    mkdir class && cp two.c class/ann.c && touch class/bob.c
    judge_plain --tests tests --class class
    err_has '^clbatch: nobody has AC'
    mark --class class
    err_has '^clbatch: nobody has AC'
    grep -q 'nobody has AC' marks/index.html
    mark all.c
    err_is_empty
}
