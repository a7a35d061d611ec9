#!/usr/bin/env bats
# What is read as a job, what is refused, and what the messages say.

load helpers

# feed FORMAT: answers the bytes that printf makes of it.
feed() {
    # shellcheck disable=SC2059
    printf -- "$1" >input
    clbatch --engine formula <input
}

@test "a line ends at LF, CRLF, a lone CR or the end of the file" {
    feed '7 1 2\n7 1 2\r\n7 1 2\r7 1 2'
    status_is 0
    out_is 728 728 728 728
}

@test "a Ctrl-Z is skipped as the last byte of a file, and nowhere else" {
    for ending in '\x1A' '\r\n\x1A'; do
        feed "7 1 2$ending"
        answered <(echo 728)
    done
    feed '7 1 2\x1A\n'
    out_is 'error: syntax'
}

@test "a file's last line is not joined to the next file's first" {
    printf '7 1 2' >first
    clbatch --engine formula first - first <<<'gemm 2 2'
    status_is 0
    out_is 728 136890408 728
}

@test "blanks, letter case, signs, leading zeros, hex and byte-order marks change nothing" {
    feed ' \t7\xC2\xA01\xE3\x80\x802 \nDoT +7 01 0X2\n\xEF\xBB\xBF0x7 1 2#\n007 1 +0x02\n'
    status_is 0
    out_is 728 728 728 728
    feed 'div 010 1 I8 Floor\nDIV -0x10 3 Int16_T\nGEMM 2 2 2 1 2 F32\n'
    out_is 10 -5 136890408
}

@test "comments hold any bytes, and lines with no fields print nothing" {
    feed '# \x00\xFF%%s\n\n  \t\n7 1 2 # \x01\n'
    status_is 0
    out_is 728
    err_is_empty
}

@test "a negative key is taken mod 2^32" {
    echo '1000 4294967295 2147483648' >plain
    feed '1000 -1 -2147483648\n'
    out_is "$(reference plain)"
}

@test "files as people type them" {
    clbatch --engine opencl "$CASES/as-typed.in"
    answered "$CASES/as-typed.out"
}

@test "a refused line prints its error, gets one message and loses no other line" {
    clbatch --engine opencl "$CASES/refused.in"
    status_is 1
    out_matches "$CASES/refused.out"
    err_lines_are "$(grep -c ^error: out)"
    holds "$(grep -cvE "^clbatch: .*/refused.in:[0-9]+: '.*' .+; .+" err) == 0"
}

@test "a message gives the line's number, counting CRLF once and empty lines too" {
    feed '# one\r\n\r\n7 1 2\rdiv 300 1 u8\n'
    out_is 728 'error: out of range'
    err_has "^clbatch: <stdin>:4: '300' is out of range; uint8 holds 0 to 255$"
}

@test "a syntax error wins over a number out of range" {
    feed '99999999999 1 x\ndiv 300 1 u8 round\ngemm 999999 2 double\n'
    out_is 'error: syntax' 'error: syntax' 'error: syntax'
}

@test "each limit is allowed, and one past it is refused" {
    feed '4294967297 1 2\n-1 1 2\n1 4294967296 2\n1 1 -2147483649\ngemm 524289 1 1\n'
    out_matches <(repeat 5 'error: out of range')
    feed 'gemm 524288 524288 4097\ndiv 18446744073709551616 1 u64\ndiv 1 -1 u8\ndiv 128 1 i8\n'
    out_matches <(repeat 4 'error: out of range')
    feed '4294967296 4294967295 -2147483648\ngemm 524288 1 1\ngemm 524288 524288 4096 uint32\n'
    status_is 0
}

@test "nothing is guessed, and the message names the cause" {
    while IFS='|' read -r line cause; do
        feed "$line"
        status_is 1
        out_is 'error: syntax'
        err_has "$cause"
    done <<'END'
1,000,000 1 2|comma
7,1,2|comma
7;1;2|semicolon
"7" 1 2|quotation mark
1e6 1 2|exponent
2.0 1 2|decimal point
7\x0B1 2|control byte
\xFF\xFE7\x00 \x001\x00 \x002\x00|UTF-16
div \xE2\x88\x927 2 i8|not ASCII
7 1|number of fields
200|count of cases
div 7 2 float|not an integer type
hello|does not start a job
END
}

@test "quoted input is shortened and escaped, and is never a format" {
    feed "%%n%%s\\033[2J$(printf 'x%.0s' {1..3000})\n"
    err_has "'%n%s\\\\x1b\\[2Jx+\\.\\.\\.'"
    holds "$(wc -c <err) < 400"
}

@test "a line holds 4096 bytes, even if blank or a comment" {
    printf '%4096s\r\n%4097s\n%4097s\n#%4096s\n7 1 2\n' '7 1 2' '7 1 2' '' '' >input
    clbatch --engine formula input
    status_is 1
    out_is 728 'error: line too long' 'error: line too long' 'error: line too long' 728
}

@test "a CRLF that is split between two reads is one line end" {
    clbatch --engine formula < <(
        printf '7 1 2\r'
        eventually test -s out
        printf '\nx\n'
    )
    err_has '<stdin>:2:'
}

# bats test_tags=slow
@test "a 1 GiB line and 100 MB of random bytes are refused in 64 MiB" {
    try "${IN_64_MIB[@]}" --engine formula < <(head -c 1G /dev/zero && printf '\n7 1 2\n')
    status_is 1
    out_is 'error: line too long' 728

    head -c 100M /dev/urandom | "${IN_64_MIB[@]}" --engine formula 2>/dev/null | sort -u >out
    holds "${PIPESTATUS[1]} == 1"
    out_has '^error: syntax$'
}

@test "an unreadable file is reported, and the others still run" {
    mkdir folder
    clbatch --engine formula missing folder "$SAMPLES/judge.in"
    status_is 2
    out_matches "$SAMPLES/judge.out"
    err_has '^clbatch: missing: No such file'
    err_has '^clbatch: folder: Is a directory'
}

@test "empty input prints nothing" {
    clbatch --engine opencl </dev/null
    answered /dev/null
}

@test "the reader and the parser agree with a second grammar on seeded, damaged lines" {
    try "$ROOT/build/parser-property"
    status_is 0
    out_is '100000 lines'
}
