#!/usr/bin/env bats
# --report: marks, pages and JSON, and the two recipes that rest on them.

load helpers
load judging

HISTOGRAM=$ROOT/examples/assignments/histogram

@test "points are shared among the tests, which all run, until a second TLE" {
    three_tests
    program none.c 'return 1;'
    program asleep.c 'if (getchar() != 51) pause(); puts("3");'
    program broken.c 'oops'
    judge_plain --tests tests --time-limit 0.5 --points 20 --seed 9 --report marks {all,two,none,asleep,broken}.c missing.c
    status_is 2
    [[ $(head -n 1 marks/marks.csv) == submission,verdict,score,max_score,seconds,estimate,seed,reason ]]
    marks submission verdict score max_score seed
    out_is 'all.c|AC|20|20|9' 'two.c|WA|15|20|9' 'none.c|RE|0|20|9' 'asleep.c|TLE|0|20|9' \
        'broken.c|CE|0|20|9' 'missing.c|||20|9'
    json marks/two.c/results.json '[t["score"] for t in it["tests"]] == [0, 5, 5, 5] and it["score"] == 15'
    json marks/two.c/results.json 'it["output_format"] == "text" and it["extra_data"]["verdict"] == "WA"'
    json marks/all.c/results.json 'it["leaderboard"][0]["value"] == it["extra_data"]["seconds"] > 0'
}

# bats test_tags=slow
@test "names, source and output stay text in valid UTF-8, and no student's files name another" {
    one_test
    latin=$'Ren\xE9 "=<b>'
    mkdir -p {a,b}/same "$latin"
    program "$latin/main.c" $'puts("<script>\\xff\\x01</script>"); // </pre><img src=x> \xE9\n'
    program a/same/main.c 'puts("ok"); /* ANNA */'
    program b/same/main.c 'puts("ok"); /* BORIS */'
    judge_plain --tests tests --report marks "$latin" {a,b}/same
    marks submission verdict
    out_is 'Ren\xe9 "=<b>|WA' 'a/same|AC' 'b/same|AC'
    for file in marks/*.* marks/*/*; do iconv -f UTF-8 -t UTF-8 "$file" >/dev/null; done
    json marks/Ren*/results.json '"<script>" in it["output"]'
    grep -q '&lt;img src=x&gt;' marks/Ren*/report.html
    ! grep -E '<script|<img|=<b>' marks/index.html marks/*/report.html || fail "markup got through"
    [[ $(grep -rl ANNA marks) == marks/same/report.html && $(grep -rl BORIS marks) == marks/same-2/report.html ]]
}

@test "a student's files hold no path of the grader's, and no line of the staff's" {
    mkdir -p 'my course'/{staff,tests,class/{ann,bob,cy,di},work}
    cd 'my course'
    echo go | tee tests/1.in >tests/1.out
    printf '%s\n' '#include <stdio.h>' '#define SAY(x) printf("%s", (x).HUSH_MACRO)' \
        'int helper(int HUSH_PARAMETER, char second);' >staff/course.h
    printf '%s\n' '#include "course.h"' 'int main(void) { SAY(helper(1)); fopen(); }' >class/ann/main.c
    program class/bob/main.c 'system("cat course.h >&2; pwd >&2"); return 1;'
    printf '%s\n' 'int missing(void);' 'int main(void) { return missing(); }' >class/cy/main.c
    cp "$EXAMPLE/main.c" class/di
    vary "$EXAMPLE/vecdot.cl" staff/vecdot.cl 's|if \(item == 0\)|sums[1] = item; /* HUSH_KERNEL */ &|'
    try env TMPDIR="$PWD/work" "$CLBATCH" --judge --seed 1 --tests "$PWD/tests" --include "$PWD/staff" --report marks "$PWD"/class/{ann,bob,cy}
    out_has HUSH_MACRO
    out_has "$PWD/work"
    try env TMPDIR="$PWD/work" "$CLBATCH" --judge --seed 1 --count 2 --max-size 99 --include "$PWD/staff" --report races "$PWD/class/di"
    out_has 'vecdot.cl:[0-9]+: .*HUSH_KERNEL'
    ! grep -E "HUSH|course/|$BATS_TEST_TMPDIR|/usr/|class/" {marks,races}/*/* || fail "it is shown"
    json marks/ann/results.json '"main.c:2" in it["output"] and "--tests tests --include staff ann" in it["output"]'
    json marks/bob/results.json '"(a line of the staff" in it["output"] and ".../files" in it["output"]'
    grep -q 'SAY(helper(1))' marks/ann/report.html
    json marks/cy/results.json '"undefined reference to" in it["output"]'
    grep -q 'data race in local memory' races/di/report.html
}

@test "a student's page shows the student's source, and none of the staff's" {
    one_test
    mkdir staff mine
    echo '/* HUSH */ const char *word = "ok";' >staff/course.h
    program mine/main.c 'puts(word); /* MINE */'
    sed -i '1a #include "course.h"' mine/main.c
    judge_plain --tests tests --include staff --report marks mine
    verdict_is mine AC
    [[ $(grep -oE 'HUSH|MINE' marks/mine/report.html) == MINE ]]
}

# bats test_tags=slow
@test "in a browser, the pages show the verdict, the line and the map, and fit a phone" {
    needs chromium
    vary "$SUBMISSIONS/tiled.cl" race.cl 's|barrier.*// used||'
    vary gemm swapped.cl 's/p\[row \* cols \+ col\]/p[col * rows + row]/'
    judge --max-size 40 --report marks race.cl swapped.cl
    marks verdict score
    [[ $(head -n 1 out) == 'UB|0' ]]
    cp "$ROOT/tests/phone.html" .
    try chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
        --allow-file-access-from-files --user-data-dir="$PWD/browser" --dump-dom "file://$PWD/phone.html"
    out_has 'index.html fits; badges UB WA UB WA; 2 links to pages; 0 marked; 0 cells$'
    out_has 'race.cl/report.html fits; badges UB UB UB UB UB; 0 links to pages; 2 marked; 0 cells$'
    out_has 'swapped.cl/report.html fits; badges WA WA WA WA .* [1-9][0-9]+ cells$'
}

# bats test_tags=slow
@test "the guide's recipe for several machines gives the marks of a single run" {
    needs parallel
    mkdir -p class/{ann,bob,cy}
    sed 's/1000000/999/' "$HISTOGRAM/histogram.c" >histogram.c
    cp "$HISTOGRAM/AC/slow.cl" class/ann
    cp "$HISTOGRAM"/UB/reads*.cl class/bob
    echo oops >class/cy/k.cl
    sed -n '/^    seed=/,/^$/ { s|1/host1,1/host2|2/:|; p }' "$ROOT/docs/guide.md" >recipe
    mkdir marks parallel
    PARALLEL_HOME=$PWD/parallel PATH=$ROOT:$PATH try bash recipe
    mv marks.csv marks
    marks submission verdict score seed
    mv out joined
    judge --seed "$(cut -d '|' -f 4 joined | uniq)" --assignment histogram.c --report marks class/*
    verdicts_are 'AC class/ann' 'UB class/bob' 'CE class/cy'
    marks submission verdict score seed
    out_matches joined
}

# as_gradescope COMMAND...: as root, with the folder `autograder` at the top of the file system, on a
# Linux with no Landlock.
as_gradescope() {
    local path system=()
    for path in /usr /etc /var /sys /bin /sbin /lib*; do
        if [[ -L $path ]]; then
            system+=(--symlink "$(readlink "$path")" "$path")
        else
            system+=(--ro-bind "$path" "$path")
        fi
    done
    try python3 "$ROOT/tests/peak_memory.py" bwrap "${system[@]}" --dev /dev --bind /proc /proc --perms 1777 --tmpfs /tmp \
        --bind autograder /autograder --ro-bind "$ROOT/build/older_linux.so" /older_linux.so --chdir / \
        env -u TMPDIR -u MAKEFLAGS LD_PRELOAD=/older_linux.so OLDER_LANDLOCK=0 "$@"
}

# bats test_tags=slow
@test "the Gradescope zip sets itself up, marks within 768 MB, and needs no Landlock to be safe" {
    needs bwrap bubblewrap
    needs_root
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

    chmod 755 autograder
    echo '#include "/autograder/source/course/histogram.c"' >autograder/submission/fast.cl
    as_gradescope /autograder/run_autograder
    json autograder/results/results.json 'it["score"] == 0 and "Permission denied" in it["output"]'
}
