#!/usr/bin/env bats
# No mark is unearned: the job is the one that was set, every test is used, and races are looked for.

load helpers
load judging

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    "$CLBATCH" --template dot >dot.cl
    program echo.c 'for (int c; (c = getchar()) != EOF;) putchar(c == 57 ? 48 : c);' # wrong on a 9
}

# pair INPUT ANSWER DIGIT
pair() {
    mkdir -p "$(dirname "$1")"
    echo "$3" | tee "$1" >"$2"
}

# bats test_tags=slow
@test "a kernel that does another job than the one named is CE" {
    one_test
    for options in '--tests tests|lone kernel' '--make dot|lone kernel' '--tests gemm|no kernel named matmul; the file has vecdot'; do
        read -ra words <<<"${options%|*}"
        rm -rf marks
        judge "${words[@]}" --report marks dot.cl
        verdict_is dot.cl CE "${options#*|}"
        marks score
        out_is 0
    done
    "$CLBATCH" --template div | cat dot.cl - >both.cl
    judge --tests div --count 2 --max-size 99 both.cl
    verdict_is both.cl AC 'intdiv is right'
}

@test "a kernel that lacks a brace gets CE under each built-in job" {
    for kind in dot gemm div; do
        vary $kind broken.cl '$ d'
        judge --tests $kind broken.cl
        status_is 1
        verdict_is broken.cl CE "expected '}'"
    done
}

# bats test_tags=slow
@test "under --class a kernel gets no verdict until the job is named" {
    mkdir class && cp dot.cl class && touch class/empty.c
    judge --class class --report marks
    status_is 2
    verdicts_are 'CE empty.c'
    err_has '^clbatch: dot.cl has no verdict: .*--assignment FILE or --tests KIND'
    marks submission verdict score
    out_is 'dot.cl||' 'empty.c|CE|0'
    judge --class class --report marks --tests dot --count 2 --max-size 99
    marks submission verdict score
    out_is 'dot.cl|AC|100' 'empty.c|CE|0'
}

@test "a program that launches no kernel passes no test" {
    three_tests
    judge --tests tests --report marks all.c two.c
    verdict_is all.c WA 'the answers are right, but it launched no kernel' '--allow-no-kernel'
    verdict_is two.c WA 'on 1.in; it launched no kernel, so no test counts'
    marks score seconds
    out_is '0|' '0|'
    json marks/all.c/results.json '[t["output"] for t in it["tests"][:3]] == ["WA"] * 3'
}

@test "a test counts in any folder and in any letter case" {
    for test in 'hidden/2.in hidden/2.out' '2.IN 2.OUT' 'Big.in big.Ans' '.old/2.in .old/2.out' 'data/more/2.in data/more/2.ans'; do
        rm -rf tests
        pair tests/1.in tests/1.out 1
        pair "tests/${test% *}" "tests/${test#* }" 9
        judge_plain --tests tests echo.c
        verdict_is echo.c WA "wrong on ${test% *}\$"
    done
}

@test "what is no test is left alone, and two tests may differ only in letter case" {
    pair tests/a.in tests/a.out 1
    pair tests/A.in tests/A.out 2
    mkdir -p tests/{more,.git,data/invalid_input}
    cp tests/a.out tests/a.ans
    cp "$CLBATCH" tests/more/a.out
    touch tests/{README.txt,._a.in,a.in~,.git/x.in,data/invalid_input/x.in}
    judge_plain --tests tests echo.c
    verdict_is echo.c AC 'right on 2 tests'
}

@test "a file that looks like a test and cannot be used is refused by name" {
    while IFS='|' read -r command message; do
        rm -rf tests
        pair tests/1.in tests/1.out 1
        (cd tests && eval "$command")
        judge_plain --tests tests echo.c </dev/null
        status_is 2
        out_is
        err_has "^clbatch: --tests tests: $message"
    done <<'END'
touch 2.out|2.out has no .in
touch 2.args|2.args has no .out
touch 2.in.txt 2.out.txt|2.in.txt looks like a test
touch input2.txt output2.txt|input2.txt looks like a test
touch '2.in '|2.in  looks like a test
echo 2 >1.ans|1.in has two answers that differ
ln -s nowhere more|more is a link that leads nowhere
ln -s . loop|loop/.* lies too deep
iconv -t UTF-16 <<<1 >1.in|1.in is saved as UTF-16
iconv -t UTF-16BE <<<1 >1.out|1.out is saved as UTF-16
END
}

@test "a byte order mark in a test changes nothing" {
    mkdir tests
    for ending in in out; do printf '\xEF\xBB\xBF12\n' >"tests/1.$ending"; done
    program number.c 'int n = 0; scanf("%d", &n); printf("%d\n", n);'
    judge_plain --tests tests number.c
    verdict_is number.c AC
}

@test "a test below secret stays secret, whichever folder is named" {
    pair data/Secret/group/1.in data/Secret/group/1.ans HUSH9
    ln -s data/Secret/group shortcut
    for folder in . data data/Secret data/Secret/group shortcut; do
        judge_plain --tests "$folder" echo.c
        verdict_is echo.c WA 'the test is secret'
        ! grep HUSH out || fail "a secret is shown"
    done
}

@test "without Oclgrind nobody is judged, unless each verdict says so" {
    mkdir bin
    ln -s "$(command -v ld)" bin
    try env PATH="$PWD/bin" "$CLBATCH" --judge --seed 1 --report marks dot.cl
    status_is 3
    out_is
    err_has 'nothing was judged.*make setup judge.*--no-race-check'
    [[ -z $(ls -A marks) ]]

    echo oops >broken.cl
    try env PATH="$PWD/bin" "$CLBATCH" --judge --seed 1 --no-race-check --count 2 --max-size 99 dot.cl broken.cl
    verdicts_are 'AC dot.cl' 'CE broken.cl'
    holds "$(grep -c $'\t.*; races were not checked$' out) == 2"
    verdict_is dot.cl AC '^  no estimate: Oclgrind was left out, by --no-race-check$'
    err_has 'not checked to the end for races: dot.cl, broken.cl: .*--no-race-check'
}

# bats test_tags=slow
@test "an Oclgrind that runs nothing gives no verdict" {
    mkdir bin
    # shellcheck disable=SC2016  # it is the script's own argument
    printf '%s\n' '#!/bin/sh' '[ "$1" = --version ]' >bin/oclgrind
    chmod +x bin/oclgrind
    PATH=$PWD/bin:$PATH judge --count 2 --max-size 99 dot.cl
    status_is 3
    out_is
    err_has 'dot.cl has no verdict.*even the template kernel fails on Oclgrind'
}

# bats test_tags=slow
@test "the last words and the class's page say who was not checked to the end, and what would help" {
    mkdir tests
    for length in 1 20; do
        echo "$length 1 2" | tee "tests/$length.in" | "$ROOT/build/example-dot" >"tests/$length.out"
    done
    vary_example shy main.c 's/^int main\(void\) \{/& if (ungetc(getchar(), stdin) == 49) return puts("'"$(<tests/1.out)"'") < 0;/'
    judge --tests tests shy
    verdict_is shy AC 'saw no race' 'launched dot_product 1 time' # on the longest test
    printf '%99s' '' >>tests/1.in # now its launch is on neither that nor the shortest
    cp tests/1.out tests/0.out
    echo 1 1 2 >tests/0.in
    judge --tests tests --report marks shy "$EXAMPLE"
    status_is 0
    err_lines_are 1
    err_has '^clbatch: not checked to the end for races: shy: no kernel ran on the small input.*one small test'
    grep -q 'Not checked to the end' marks/index.html
    grep -q '<b>shy</b><p>no kernel ran.*one small test' marks/index.html
}

# bats test_tags=slow
@test "an untested driver must pass --test-device before it is believed against a student" {
    only_pocl
    vary dot large.cl 's/i < n/& \&\& n < 300000/' # Oclgrind cannot confirm that it is wrong
    untested=(env LD_PRELOAD="$ROOT/build/shim.so" SHIM_DISGUISE=1 "$CLBATCH" --judge --seed 1 --isolate=none large.cl)
    try "${untested[@]}"
    verdict_is large.cl WA
    SHIM_FROM='round < rounds' SHIM_TO='round < min(rounds, 65535u)' try "${untested[@]}"
    status_is 3
    out_is
    err_has 'large.cl has no verdict.*fails --test-device'
}
