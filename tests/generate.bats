#!/usr/bin/env bats
# --generate.

load helpers

@test "a seed gives the same lines in every release" {
    while read -r kind hash; do
        clbatch --generate "$kind" --count 200 --seed 7
        status_is 0
        [[ $(sha256sum <out) == "$hash  -" ]] || fail "$kind has changed"
    done <<'END'
dot ffc163ece74b5a45b8ac54ea4cdf557a3095488157455bfe8d646e9d654383ee
gemm 2edd6ce76fbbee2a7e6417bdaa21ff3945b5d606838e79d674417fe4bc0f5181
div d2d711bea343f79a6e1ae55b747fdf69db6cb914f7310d0b6f7fa775b117b0c0
mixed bd19cc8f6e12ce53ee407d339e70e6b60fe1bcbe531ef3f97f6aa414aa7d9a29
END
}

@test "another seed gives other lines" {
    for kind in dot gemm div; do
        clbatch --generate "$kind" --seed 1
        mv out first
        clbatch --generate "$kind" --seed 2
        holds "$(comm -12 <(sort first) <(sort out) | wc -l) < 30"
    done
}

@test "there are exactly --count lines, plain enough for scanf" {
    plain='^([1-9][0-9]*( [0-9]+){2}|gemm( [0-9]+){5} (float|uint)32|'
    plain+='(div|mod)( -?[0-9]+){2} u?int(8|16|32|64) (trunc|floor))$'
    for kind in dot gemm div mixed; do
        for count in 0 1 3000; do
            clbatch --generate "$kind" --count "$count"
            holds "$(wc -l <out) == $count && $(grep -cE "$plain" out) == $count"
        done
    done
}

@test "sizes keep to their bounds, and reach both" {
    clbatch --generate dot --min-size 1000 --max-size 5000
    cut -d' ' -f1 out | sort -n | sed -n '1p;$p' | diff - <(printf '1000\n5000\n')
    clbatch --generate gemm --min-size 100 --max-size 130
    cut -d' ' -f2-4 out | tr ' ' '\n' | sort -n | sed -n '1p;$p' | diff - <(printf '100\n130\n')
}

@test "lines stay valid when the bounds are past the limits" {
    clbatch --generate dot --count 500 --max-size 99999999999
    out_has '^4294967296 '
    awk '$1 > 2^32 { exit 1 }' out
    clbatch --generate gemm --count 500 --min-size 90000 --max-size 99999999
    awk '$2 * $3 * $4 > 2^50 || $2 > 2^19 || $3 > 2^19 || $4 > 2^19 || $4 < 90000 { exit 1 }' out
}

# exposes KIND [OPTION]...: each `fault@sed script` on stdin spoils examples/KIND.c, and 50 lines
# must show it, by a wrong answer or a crash.
exposes() {
    "$CLBATCH" --generate "$@" --count 50 >input
    "$CLBATCH" --engine formula input >expected
    try "$ROOT/build/example-$1" <input
    answered expected
    while IFS='@' read -r fault script; do
        sed "$script" "$ROOT/examples/$1.c" >faulty.c
        cc -std=c99 -O1 -w faulty.c -o faulty
        try ./faulty <input
        ! cmp -s out expected || fail "not exposed: $fault"
    done
}

@test "50 dot lines expose typical faults" {
    exposes dot --max-size 1000000 <<'END'
a dropped tail@s/i < n;/i < n \/ 256 * 256;/
N rounded up to whole groups@s/i < n;/i < (n + 255) \/ 256 * 256;/
one term too many@s/i < n;/i <= n;/
the last term skipped@s/i < n;/i + 1 < n;/
a single launch of limited size@s/i < n;/i < n \&\& i < 65536;/
a sum not reset between lines@s/uint32_t sum = 0/static uint32_t sum/
a sum in float@s/uint32_t sum = 0/float sum = 0/; s/\\n", sum/\\n", (uint32_t)(uint64_t)sum/
a signed sum@s/"%" PRIu32/"%" PRId32/
a signed key, whose remainder is negative@s/count %= 32/count = __builtin_abs((int32_t)count % 32)/
a key that saturates@s/uint32_t sum = 0/key1 = key1 >> 31 ? INT32_MAX : key1; &/
a shift for a rotation@s/ | x >> (32 - count)//
a rotation by 0 that loses the value@s/count == 0 ? x/count == 0 ? 0/
a rotation to the right@s/x << count | x >> (32 - count)/x >> count | x << (32 - count)/
END
}

# bats test_tags=slow
@test "50 gemm lines expose typical faults" {
    exposes gemm --max-size 130 <<'END'
a transposed B@s/k \* cols + j/j * depth + k/
a transposed A@s/i \* depth + k/k * rows + i/
C for K as the width of A@s/i \* depth + k/i * cols + k/
a dropped tail of K@s/k < depth;/k < depth \/ 16 * 16;/
K rounded up to whole tiles@s/k < depth;/k < (depth + 15) \/ 16 * 16;/
a dropped tail of rows@s/i < rows;/i < rows \/ 16 * 16;/
a dropped tail of columns@s/j < cols;/j < cols \/ 16 * 16;/
a sum not reset between lines@s/uint32_t signature = 0/static uint32_t signature/
a sum not reset between entries@s/uint32_t p = 0/static uint32_t p/
uint32 through float@s/\* p;/* (uint32_t)(uint64_t)(float)p;/
the type ignored@s/type == 'f' ? x % 5 + 1 : x/x % 5 + 1/
swapped keys@s/&key1, &key2/\&key2, \&key1/
a signed remainder@s/x % 5 + 1/(int32_t)x % 5 + 1/
swapped weights@s/scramble(2 \* i)/scramble(2 * i + 1)/; s/scramble(2 \* j + 1)/scramble(2 * j)/
END
}

@test "50 div lines expose typical faults" {
    exposes div <<'END'
division through float@s/: a \/ b - round_down/: (int64_t)((float)a \/ b) - round_down/
division through double@s/: a \/ b - round_down/: (int64_t)((double)a \/ b) - round_down/
unsigned division through double@s/: a \/ b);/: (uint64_t)((double)a \/ b));/
floor for trunc@s/rounding\[0\] == 'f'/1/
trunc for floor@s/rounding\[0\] == 'f'/0/
floor of an exact quotient@s/ && a % b != 0//
floor by the sign of a alone@s/(a < 0) != (b < 0)/a < 0/
a remainder that ignores floor@s/(round_down ? b : 0)/0/
no test for zero@s/if (b == 0) {/if (0) {/
no test for overflow@s/b == -1 &&/0 \&\&/
overflow only in 64 bits@s/(64 - strtol(type + 3, NULL, 10))/0/
overflow for mod@s/is_mod ? "0" : "overflow"/"overflow"/
uint64 read as signed@s/type\[0\] == 'u'/0/
everything in 32 bits@s/const int64_t a/const int32_t a/
END
}
