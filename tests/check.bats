#!/usr/bin/env bats
# --check.

load helpers

# judge FORMAT: judges the bytes that printf makes of it, as the output for three lines.
judge() {
    printf '7 1 2\n\ngemm 2 2\ndiv -7 2 i8\n' >input
    # shellcheck disable=SC2059
    printf -- "$1" >got
    clbatch --engine formula --check got input
}

@test "right output is accepted, whatever its trailing blanks, CRs and last empty lines" {
    for output in '728\n136890408\n-3\n' '728 \t\r\n136890408\r\n-3' '728\n136890408\n-3\n\n \r\n'; do
        judge "$output"
        answered <(echo 'accepted: 3 lines')
    done
}

@test "an output is read as input is: marks, any line end, wide blanks and a final Ctrl-Z" {
    for output in '\xEF\xBB\xBF728\n136890408\n-3\n' '728\r136890408\r-3\r' \
        '728\xC2\xA0\n136890408\xE3\x80\x80\n-3\r\n\x1A' '728\n136890408\n-3\x1A'; do
        judge "$output"
        answered <(echo 'accepted: 3 lines')
    done
    judge '728\n\x1A136890408\n-3\n'
    status_is 1
}

@test "a difference that is hard to see is named" {
    while IFS='|' read -r output words; do
        judge "$output"
        status_is 1
        out_has "$words"
    done <<'END'
\xFF\xFE7\x002\x008\x00\r\x00\n\x00|^wrong answer: the output is UTF-16$
 728\n136890408\n-3|note +the line starts with a blank
728\n136890408\n4294967293|note +.*printed as unsigned
728\n4431857704\n-3|note +the low 32 bits are right
0728\n136890408\n-3|note +the value is right
728.000000\n136890408\n-3|note +.*floating-point
sum = 728\n136890408\n-3|note +the answer is there
728\n-3|^wrong answer: 1 missing line shifts the rest
END
    clbatch --engine formula --check - "$SAMPLES/judge.in" <<<$'-1409286144\n2147483648'
    out_has 'note +these are the right bits printed as signed'
}

@test "stray lines before right answers are not reported as wrong answers" {
    head -n 200 "$CASES/div.in" >input
    head -n 200 "$CASES/div.out" >expected
    clbatch --engine formula --check - input < <(sed '1i debug' expected)
    status_is 1
    out_has '^wrong answer: 1 stray line shifts the rest, which are right$'
    out_has '^line 1 of the output is stray: debug$'
    clbatch --engine formula --check - input < <(sed '90i a\nb\nc' expected)
    out_has '^wrong answer: 3 stray lines'
    out_has '^line 90 '
    clbatch --engine formula --check - input < <(sed -e '1i debug' -e '199s/$/0/' expected)
    out_has '^wrong answer: [0-9]+ of 201 lines wrong'
}

# bats test_tags=slow
@test "an output that never ends gets its verdict" {
    echo 'div 7 2 i8' >input
    for writer in 'yes 1' 'yes 3' 'cat /dev/zero' "echo 3; yes ''" 'while echo 3; do sleep 0.1; done'; do
        clbatch --engine formula --check - input < <(sh -c "$writer" 2>/dev/null 3>&-)
        status_is 1
        out_has '^wrong answer: the output is far too long, or never ends'
    done
}

@test "a difference is shown with its input line and number, expected and got" {
    judge '728\n136890408\n-4\n'
    status_is 1
    out_is 'wrong answer: 1 of 3 lines wrong' 'input:4: div -7 2 i8' '  expected -3' '  got      -4'
}

@test "a number is compared as text" {
    for first in ' 728' 0728 +728 728.0 72 '728 1'; do
        judge "$first\\n136890408\\n-3\\n"
        status_is 1
    done
}

@test "missing and extra lines are reported first" {
    judge '1\n'
    status_is 1
    [[ $(sed -n 2p out) == '2 lines missing: expected 3, got 1' ]]
    out_has 'got +nothing'
    judge '728\n136890408\n-3\ndone\n'
    status_is 1
    [[ $(sed -n 2p out) == '1 extra line: expected 3, got 4, going on with done' ]]
}

@test "only the first ten differences are shown, and all are counted" {
    repeat 100000 '7 1 2' >input
    clbatch --engine formula --check - input < <(repeat 100000 1)
    status_is 1
    out_has '^wrong answer: 100000 of 100000 '
    holds "$(grep -c '^  expected' out) == 10"
}

@test "stray bytes are shown escaped" {
    judge '728\x00\n\033[2J%%s\n-3\n'
    out_has 'got +728\\x00$'
    out_has 'got +\\x1b\[2J%s$'
}

@test "input that scanf would not read gets one warning" {
    printf '728\n728\n' >got
    for pair in '7 1 2 # x|comment' '0x7 1 2|hexadecimal' '\xEF\xBB\xBF7 1 2|byte-order mark' \
        "dot 7 1 2|word 'dot'"; do
        printf '%b\n' "${pair%|*}" "${pair%|*}" >input
        clbatch --engine formula --check got input
        status_is 0
        err_lines_are 1
        err_has "input:1: warning: .*${pair#*|}"
    done
}

@test "a refused input line or an unreadable output is status 2, with no verdict" {
    echo nonsense >input
    clbatch --engine formula --check - input <<<'error: syntax'
    status_is 2
    out_has '^no verdict'
    for output in missing .; do
        clbatch --engine formula --check "$output" "$SAMPLES/judge.in"
        status_is 2
        err_has "^clbatch: $output: "
    done
}

@test "it streams: an endless line of output takes no memory" {
    echo '7 1 2' >input
    try "${IN_64_MIB[@]}" --engine formula --check - input < <(head -c 200M /dev/zero)
    status_is 1
    out_has '^wrong answer'
}

@test "the opencl engine can judge too" {
    clbatch --engine opencl --check "$SAMPLES/gemm.out" "$SAMPLES/gemm.in"
    answered <(echo 'accepted: 7 lines')
}
