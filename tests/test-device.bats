#!/usr/bin/env bats
# --test-device, on a sound device and on devices with planted faults.

# shellcheck disable=SC2030,SC2031  # a test and its teardown share one subshell

load helpers

# plant FROM TO: tests PoCL with that change in the kernels' text.
plant() {
    only_pocl
    shimmed SHIM_FROM="$1" SHIM_TO="$2" --test-device
    status_is 1
    holds "$(grep -cE ' (ok|FAIL) ' out) == 73"
    sed -n 's/ *FAIL .*//p' out >failed
}

# failed_rows_are ROW...
failed_rows_are() {
    printf '%s\n' "$@" | diff - failed
}

@test "a sound device passes every row" {
    clbatch --test-device
    status_is 0
    err_is_empty
    holds "$(grep -cE ' ok +[1-9][0-9]* +0$' out) >= 73" # a GPU has two more kernels
    out_has '^int8 / scalar +ok +65279 ' # all pairs but those by 0, and the minimum by -1
    out_has '^uint8 % vector +ok +65280 '
    for row in 'uint64 % vector, by constant' 'float32 \* scalar' 'a long loop' vecdot.cl intdiv.cl; do
        out_has "^$row +ok"
    done
}

@test "a divide through float fails from 2^24 + 1" {
    plant 'APPLY(DIVIDE, T, i, LOAD(T, bs, i));' \
        'results[i] = (T)convert_long_sat((float)(T)as[i] / (float)(T)bs[i]);'
    failed_rows_are {int32,uint32,int64,uint64}' / scalar'
    holds "$(grep -c '  16777216 / 16777217: expected 0, got 1$' out) == 4"
}

@test "a divide through double fails from 2^53 + 1" {
    plant 'APPLY4(DIVIDE, T, i, LOAD4(T, bs, i));' \
        'for (uint j = 4 * i; j < 4 * i + 4; j++) results[j] = (T)convert_long_sat((double)(T)as[j] / (T)bs[j]);'
    failed_rows_are {int64,uint64}' / vector'
    out_has '^int64 .*  9007199254740992 / 9007199254740993: expected 0, got 1$'
}

@test "a wrong multiplier for one constant divisor fails only its row" {
    # 74899 / 2^19 is 1/7 rounded up, and too coarse for large dividends.
    plant 'APPLY(DIVIDE, T, AT(nth, 1), (T)(value));' \
        'APPLY(DIVIDE, T, AT(nth, 1), (T)(value)); if (value == 7 && sizeof(T) == 4 && (T)-1 > 0) results[AT(nth, 1)] = as[AT(nth, 1)] * 74899 >> 19;'
    failed_rows_are 'uint32 / scalar, by constant'
    read -r a expected got < <(sed -n 's|.*  \([0-9]*\) / 7: expected \(.*\), got \(.*\)|\1 \2 \3|p' out)
    holds "$expected == $a / 7 && $got == $a * 74899 >> 19 && $a >= 104859 && $a < 110000"
}

@test "a bf16 multiply fails on operands of more than 8 bits" {
    plant '#define MULTIPLY(T, a, b) ((a) * (b))' '
        #define bits_float(x) as_uint(x)
        #define bits_float4(x) as_uint4(x)
        #define MULTIPLY(T, a, b) (as_##T(bits_##T(a) >> 16 << 16) * as_##T(bits_##T(b) >> 16 << 16))'
    failed_rows_are 'float32 * '{scalar,vector}
    read -r b got < <(sed -n 's|.*  -\?1 \* -\?\([0-9]*\): expected .*, got \(.*\)|\1 \2|p' out)
    holds "$b > 256 && $b < 512 && $got == $b - 1"
}

@test "a loop that is cut short fails, and so does a wrong kernel of clbatch's" {
    plant 'round < rounds;' 'round < min(rounds, 65535U);'
    failed_rows_are 'a long loop'
    out_has '  65536 rounds: '
    plant 'request.a / request.b' '(float)request.a / request.b'
    failed_rows_are intdiv.cl
    out_has '  div 16777217 1 int32 trunc: expected 16777217, got 16777216$'
}

@test "a device that runs nothing does not pass, and one that fails has no verdict" {
    only_pocl
    shimmed SHIM_DROP=1 SHIM_SILENT=1 --test-device
    status_is 1
    holds "$(grep -c ' ok ' out) == 0"
    shimmed SHIM_DROP=1 --test-device
    status_is 3
    err_has 'could not be tested'
    no_platform
    rm vendors/*
    clbatch --test-device
    status_is 3
}

@test "the full test shows progress on a terminal" {
    needs script bsdutils
    script -qfc "exec '$CLBATCH' --test-device=full --device cpu" screen >/dev/null </dev/null 3>&- &
    pid=$!
    eventually grep -Eqs 'testing row 17: [0-9]+%, [0-9]+:[0-9]{2} left' screen
}

teardown() {
    [[ -z ${pid:-} ]] || { kill -KILL "$pid" && wait "$pid"; } 2>/dev/null || true
}
