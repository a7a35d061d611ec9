#!/usr/bin/env bats
# --report: marks, pages and JSON, and the two recipes that rest on them.

load helpers
load judging

HISTOGRAM=$ROOT/examples/assignments/histogram

# marks COLUMN...: those columns of marks/marks.csv, as a strict reader of UTF-8 and CSV finds them.
marks() {
    python3 -c 'import csv, sys
for row in csv.DictReader(open("marks/marks.csv", encoding="utf-8"), strict=True):
    print(*(row[name] for name in sys.argv[1:]), sep="|")' "$@" >out
}

# json FILE EXPRESSION: Python, in which `it` is the file.
json() {
    python3 -c 'import json, sys
it = json.load(open(sys.argv[1], encoding="utf-8"))
sys.exit(not eval(sys.argv[2]))' "$@" || fail "false of $1: $2" "$(cat "$1")"
}

three_tests() {
    mkdir tests
    for n in 1 2 3; do echo "$n" | tee "tests/$n.in" >"tests/$n.out"; done
    program all.c 'putchar(getchar());'
    program two.c 'int c = getchar(); putchar(c == 49 ? 48 : c);'
}

@test "points are shared among the tests, which all run, until a second TLE" {
    three_tests
    program none.c 'return 1;'
    program asleep.c 'if (getchar() != 51) pause(); puts("3");'
    program broken.c 'oops'
    judge --tests tests --time-limit 0.5 --points 20 --seed 9 --report marks {all,two,none,asleep,broken}.c missing.c
    status_is 2
    [[ $(head -n 1 marks/marks.csv) == submission,verdict,score,max_score,seconds,estimate,seed,reason ]]
    marks submission verdict score max_score seed
    out_is 'all.c|AC|20|20|9' 'two.c|WA|15|20|9' 'none.c|RE|0|20|9' 'asleep.c|TLE|0|20|9' \
        'broken.c|CE|0|20|9' 'missing.c|||20|9'
    json marks/two.c/results.json '[t["score"] for t in it["tests"]] == [0, 5, 5, 5] and it["score"] == 15'
    json marks/two.c/results.json 'it["output_format"] == "text" and it["extra_data"]["verdict"] == "WA"'
    json marks/all.c/results.json 'it["leaderboard"][0]["value"] == it["extra_data"]["seconds"] > 0'
}

@test "names, source and output stay text in valid UTF-8, and no student's files name another" {
    one_test
    latin=$'Ren\xE9 "=<b>'
    mkdir -p {a,b}/same "$latin"
    program "$latin/main.c" $'puts("<script>\\xff\\x01</script>"); // </pre><img src=x> \xE9\n'
    program a/same/main.c 'puts("ok"); /* ANNA */'
    program b/same/main.c 'puts("ok"); /* BORIS */'
    judge --tests tests --report marks "$latin" {a,b}/same
    marks submission verdict
    out_is 'Ren\xe9 "=<b>|WA' 'a/same|AC' 'b/same|AC'
    for file in marks/*.* marks/*/*; do iconv -f UTF-8 -t UTF-8 "$file" >/dev/null; done
    json marks/Ren*/results.json '"<script>" in it["output"]'
    grep -q '&lt;img src=x&gt;' marks/Ren*/report.html
    ! grep -E '<script|<img|=<b>' marks/index.html marks/*/report.html || fail "markup got through"
    [[ $(grep -rl ANNA marks) == marks/same/report.html && $(grep -rl BORIS marks) == marks/same-2/report.html ]]
}

@test "a run that judges nobody leaves the old files, and an interrupted one shows who was not judged" {
    three_tests
    program asleep.c 'pause();'
    mkdir marks
    echo old | tee old.csv >marks/marks.csv
    judge --tests tests --csv old.csv --report marks mistyped
    [[ $(cat old.csv marks/*) == $'old\nold' ]]

    env --default-signal "$CLBATCH" --judge --tests tests --time-limit 999 --report marks {all,asleep,two}.c >out 2>err 3>&- &
    eventually grep -q ^AC out
    kill -INT $!
    wait $! || true
    marks submission verdict score
    out_is 'all.c|AC|100' 'asleep.c||' 'two.c||'
    grep -q 'asleep.c.*not judged' marks/index.html
    [[ $(ls -A marks) == $'all.c\nindex.html\nmarks.csv' ]]
}

@test "in a browser, the pages show the verdict, the line and the map, and fit a phone" {
    needs chromium
    needs oclgrind
    vary "$SUBMISSIONS/tiled.cl" race.cl 's|barrier.*// used||'
    vary gemm swapped.cl 's/p\[row \* cols \+ col\]/p[col * rows + row]/'
    judge --max-size 40 --report marks race.cl swapped.cl
    marks verdict score
    [[ $(head -n 1 out) == 'UB|75' ]]
    cp "$ROOT/tests/phone.html" .
    try chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
        --allow-file-access-from-files --user-data-dir="$PWD/browser" --dump-dom "file://$PWD/phone.html"
    out_has 'index.html fits; badges UB WA UB WA; 2 links to pages; 0 marked; 0 cells$'
    out_has 'race.cl/report.html fits; badges UB AC AC AC UB; 0 links to pages; 2 marked; 0 cells$'
    out_has 'swapped.cl/report.html fits; badges WA WA WA WA .* [1-9][0-9]+ cells$'
}

@test "the guide's recipe for several machines gives the marks of a single run" {
    needs parallel
    mkdir -p class/{ann,bob,cy}
    sed 's/1000000/999/' "$HISTOGRAM/histogram.c" >histogram.c
    cp "$HISTOGRAM/AC/slow.cl" class/ann
    cp "$HISTOGRAM"/UB/*.cl class/bob
    echo oops >class/cy/k.cl
    sed -n '/^    seed=/,/^$/ { s|1/host1,1/host2|2/:|; p }' "$ROOT/docs/guide.md" >recipe
    mkdir marks parallel
    PARALLEL_HOME=$PWD/parallel PATH=$ROOT:$PATH try bash recipe
    mv marks.csv marks
    marks submission verdict score seed
    mv out joined
    judge --isolate --seed "$(cut -d '|' -f 4 joined | uniq)" --assignment histogram.c --report marks class/*
    verdicts_are 'AC class/ann' 'UB class/bob' 'CE class/cy'
    marks submission verdict score seed
    out_matches joined
}

# as_gradescope COMMAND...: with the folder `autograder` at the root of the file system.
as_gradescope() {
    local path system=()
    for path in /usr /etc /var /sys /bin /sbin /lib*; do
        if [[ -L $path ]]; then
            system+=(--symlink "$(readlink "$path")" "$path")
        else
            system+=(--ro-bind "$path" "$path")
        fi
    done
    try python3 "$ROOT/tests/peak_memory.py" bwrap "${system[@]}" --dev /dev --bind /proc /proc --tmpfs /tmp \
        --bind autograder /autograder --chdir / env -u TMPDIR -u MAKEFLAGS "$@"
}

@test "the Gradescope zip sets itself up, and marks a submission within 768 MB" {
    needs bwrap bubblewrap
    try env -u MAKEFLAGS make -C "$ROOT" gradescope ASSIGNMENT="$HISTOGRAM/histogram.c" OPTIONS='--points 20'
    status_is 0
    mkdir -p autograder/{source,submission,results}
    bsdtar -xf "$ROOT/build/autograder.zip" -C autograder/source
    cp autograder/source/run_autograder autograder
    cp "$HISTOGRAM/AC/fast.cl" autograder/submission
    as_gradescope bash /autograder/source/setup.sh
    status_is 0
    as_gradescope /autograder/run_autograder
    status_is 0
    json autograder/results/results.json 'it["score"] == 20 and it["extra_data"]["races_checked"]'
    holds "$(tail -n 1 out) < 768000000"
}
