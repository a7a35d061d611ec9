#!/usr/bin/env bats
# Programs as real courses test them: data files, an answer in a file, a checker, Kattis's settings.

load helpers
load judging

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    one_test
}

@test "NAME.files is beside the program for that test alone, and needs no NAME.in" {
    mkdir -p tests/{2,3}.files/deep
    echo two >shared.dat && ln -s ../../../shared.dat tests/2.files/deep/a.dat
    echo three >tests/3.files/deep/b.dat
    echo deep/a.dat >tests/2.args
    echo two >tests/2.out && echo three >tests/3.out && echo ok >tests/4.out && : >tests/4.args
    program reads.c 'FILE *f = fopen("deep/a.dat", "r"); char s[9] = "ok";
        if (f || (f = fopen("deep/b.dat", "r"))) fscanf(f, "%8s", s); puts(s);'
    vary reads.c wrong.c 's/b\.dat/c.dat/'
    judge_plain --tests tests reads.c wrong.c
    verdict_is reads.c AC 'right on 4 tests'
    verdict_is wrong.c WA 'on 3.files' 'expected three'
}

@test "--output takes the file that this test's run wrote, and no other" {
    cp tests/1.in tests/2.in && cp tests/1.out tests/2.out && echo stop >tests/2.in
    program writes.c 'fputs("ok\n", fopen("state.dat", "w")); puts("chatter");'
    program prints.c 'puts("ok");'
    program once.c 'if (getchar() == 103) fputs("ok\n", fopen("state.dat", "w"));'
    program link.c "symlink(\"$PWD/tests/1.out\", \"state.dat\");"
    mkdir brings && cp prints.c brings && echo ok >brings/state.dat
    judge_plain --tests tests --output state.dat {writes,prints,once,link}.c brings
    verdicts_are 'AC writes.c' 'WA prints.c' 'WA once.c' 'WA link.c' 'WA brings'
    verdict_is once.c WA 'it wrote no file state.dat on 2.in'
    judge_plain --tests tests --output ../1.out prints.c
    status_is 2
}

@test "--checker decides by 42 and 43, and any other status gives no verdict" {
    cat >checker <<'END'
#!/bin/sh
read -r got
[ "$(cat "$1") $(cat "$2")" = "go ok" ] || exit 1
case $got in
fine) exit 42 ;;
odd) exit 0 ;;
esac
echo "$got will not do" >"$3teammessage.txt"
exit 43
END
    chmod +x checker
    for word in fine ok odd; do program $word.c "puts(\"$word\");"; done
    judge_plain --tests tests --checker checker --report marks {fine,ok,odd}.c
    status_is 2
    verdict_is ok.c WA 'ok will not do'
    err_has 'odd.c has no verdict: the checker exits with status 0 on 1.in'
    marks submission verdict score
    out_is 'fine.c|AC|100' 'ok.c|WA|0' 'odd.c||'
    judge_plain --tests tests --report marks ok.c
    status_is 2
    err_has 'with --checker checker'
}

# bats test_tags=slow
@test "a checker that hangs or floods is stopped" {
    program right.c 'puts("ok");'
    for pair in 'while :; do :; done|runs out of time' 'exec yes|passes its limit'; do
        printf '#!/bin/sh\n%s\n' "${pair%|*}" >checker && chmod +x checker
        judge_plain --tests tests --checker checker right.c
        status_is 2
        err_has "${pair#*|}"
    done
}

# package LINE...: one test, with those lines in problem.yaml.
package() {
    mkdir -p package/data/sample
    echo go >package/data/sample/1.in
    echo 'Mean 1000' >package/data/sample/1.ans
    printf '%s\r\n' '# A package' 'name: "Means: a task"' 'limits:' '  time_multiplier: 5' "$@" >package/problem.yaml
}

@test "a package is compared as Kattis's default validator does it" {
    program case.c 'puts("mean 1000");'
    program blanks.c 'puts("Mean\n1000");'
    program near.c 'puts("Mean 1.0005e3");'
    package
    judge_plain --tests package {case,blanks,near}.c
    verdicts_are 'AC case.c' 'AC blanks.c' 'WA near.c'
    package 'validator_flags: case_sensitive space_change_sensitive float_relative_tolerance 1e-3'
    judge_plain --tests package {case,blanks,near}.c
    verdicts_are 'WA case.c' 'WA blanks.c' 'AC near.c'
    package
    echo 'output_validator_flags: float_absolute_tolerance 0.6' >package/data/testdata.yaml
    judge_plain --tests package near.c
    verdicts_are 'AC near.c'
}

@test "a sample's .out is only shown, and its .ans is the answer" {
    package
    echo 'Mean 999' >package/data/sample/1.out
    program answer.c 'puts("Mean 1000");'
    program shown.c 'puts("Mean 999");'
    judge_plain --tests package answer.c shown.c
    verdicts_are 'AC answer.c' 'WA shown.c'
}

@test "the validator gets each argument as the package has it" {
    program right.c 'puts("Mean 1000");'
    # shellcheck disable=SC2016  # they are the script's own
    printf '%s\n' '#!/bin/sh' 'out=$3teammessage.txt; shift 3; printf "<%s>" "$@" >"$out"; exit 43' >checker
    chmod +x checker
    while IFS='|' read -r yaml arguments; do
        package
        printf 'output_validator_args:%b\n' "$yaml" >package/data/sample/test_group.yaml
        judge_plain --tests package --checker checker right.c </dev/null
        [[ $(sed -n 's/^    | </</p' out) == "$arguments" ]] || fail "$yaml:" "$(cat out)"
    done <<'END'
 [--sep, "a, b", 'it''s', two words, -1] # five|<--sep><a, b><it's><two words><-1>
\n  - 1,2\n  - "x \\"y"\n  - a b|<1,2><x "y><a b>
 --range 1,5 -v|<--range><1,5><-v>
END
}

@test "a package's limits on output and on code are kept exactly" {
    package '  output: 6' '  code: 1'
    for more in 0 1; do
        program "out$more.c" "printf(\"%-*s\", 5 << 20, \"Mean 1000\"); fprintf(stderr, \"%*s\", (1 << 20) + $more, \"\");"
        cp out0.c "code$more.c"
        printf '%*s' $((1024 + more - $(wc -c <out0.c))) '' >>"code$more.c"
    done
    judge_plain --tests package {out,code}{0,1}.c
    verdicts_are 'AC out0.c' 'OLE out1.c' 'AC code0.c' 'CE code1.c'
    verdict_is out1.c OLE 'allows 6 MiB of output'
    verdict_is code1.c CE '1025 bytes, and the problem allows 1 KiB'
}

@test "a package's setting that could change a verdict, and is not understood, is refused" {
    program right.c 'puts("Mean 1000");'
    while IFS='|' read -r line words; do
        package "$line"
        judge_plain --tests package right.c
        status_is 2
        err_has "$words"
    done <<'END'
validation: custom|give --checker
validation: custom interactive|validation could change a verdict
type: scoring|type could change a verdict
validator_flags: float_tolerance|float_tolerance is no flag
validator_flags: *alias|*alias is no flag
{type: pass-fail}|{type could change a verdict
just words|is no line of the form key: value
END
}

@test "a program runs in the folder of its Makefile or its main, with the files above it" {
    mkdir -p nested/hw/C old/src made/C
    touch nested/hw/data.txt old/k.cl made/k.cl
    program nested/hw/C/MAIN.C 'int *new = malloc(4); puts(access("../data.txt", F_OK) ? "no" : "ok");'
    program old/src/main.c 'puts(access("k.cl", F_OK) ? "no" : "ok");'
    program made/C/main.c 'puts(access("../k.cl", F_OK) ? "no" : "ok");'
    printf 'life: main.c\n\tcc main.c -o life\n' >made/C/Makefile
    judge_plain --tests tests nested old made
    verdicts_are 'AC nested' 'AC old' 'AC made'
    judge_plain --tests tests --make life made
    verdicts_are 'AC made'
}

@test "with --include, a hand-in that has no program is told so" {
    mkdir staff essay part
    echo 'int helper(void) { return 1; }' | tee staff/course.c >part/mine.c
    touch essay/report.pdf
    judge_plain --tests tests --include staff essay part
    verdict_is essay CE 'holds no submission'
    verdict_is part CE 'the hand-in has no program'
    ! grep course.c out || fail "the staff's file is blamed"
}

@test "what a program keeps of a secret test is not shown when it fails later" {
    mkdir tests/secret && echo HUSH >tests/secret/2.in && echo ok >tests/secret/2.out
    program keeps.c 'char s[9], path[999]; scanf("%8s", s);
        sprintf(path, "mkdir -p %s; cd %s; cat kept 2>/dev/null || echo ok; [ %s = go ] || echo %s >kept",
                getenv("POCL_CACHE_DIR"), getenv("POCL_CACHE_DIR"), s, s); return system(path);'
    judge_plain --tests tests --report marks keeps.c
    verdict_is keeps.c WA 'only after it had seen a secret test'
    ! grep -r HUSH out err marks || fail "a secret is shown"
}
