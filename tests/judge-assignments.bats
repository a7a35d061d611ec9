#!/usr/bin/env bats
# --assignment: a course's own problems, the instructor's mistakes, and a student's launch lines.

load helpers
load judging

ASSIGNMENTS=$ROOT/examples/assignments
HISTOGRAM=$ASSIGNMENTS/histogram/histogram.c

# Each solution must get the verdict that its folder is named for.
judge_example() {
    local solution expected=()
    cp -r "$ASSIGNMENTS/$1/." .
    for solution in */*.cl; do expected+=("${solution%/*} $solution"); done
    judge --assignment "$1.c" ./*/*.cl
    sed -i 's,\t\./,\t,' out
    verdicts_are "${expected[@]}"
    verdict_is AC/fast.cl AC 'Oclgrind saw no race' '^  estimate: '
    verdict_is AC/slow.cl AC 'Oclgrind saw no race' '^  estimate: '
}

# bats test_tags=slow
@test "the histogram's solutions get their folders' verdicts, and no cause is made up" {
    judge_example histogram
    verdict_is UB/reads-past-the-end.cl UB 'a read out of range' 'reads-past-the-end.cl:[0-9]+: '
    verdict_is WA/one-bin-an-item.cl WA 'smallest failing case: n = '
    ! grep 'likely cause' report || fail "a cause without evidence"
}

# bats test_tags=slow
@test "the convolution's solutions get their folders' verdicts" {
    judge_example convolution
    verdict_is WA/wraps-around.cl WA '^  map of '
}

# bats test_tags=slow
@test "the transpose's solutions get their folders' verdicts" {
    judge_example transpose
    verdict_is WA/square-only.cl WA 'only when the sizes are equal'
}

# bats test_tags=slow
@test "the scan's solutions get their folders' verdicts, in three launches" {
    judge_example scan
    verdict_is AC/fast.cl AC
    holds "$(grep -c '^  launched ' report) == 3"
}

# bats test_tags=slow
@test "the softmax's solutions get their folders' verdicts, within a tolerance" {
    judge_example softmax
    verdict_is WA/overflows.cl WA 'NaN or infinite'
}

# bats test_tags=slow
@test "a template has the signature and the launch, nothing of the reference, and is WA as it is" {
    clbatch --template "$HISTOGRAM"
    status_is 0
    out_has '^kernel void histogram\(uint n, uint bins, global const uint \*x, global uint \*h\) \{$'
    out_has '^#pragma clbatch launch histogram\(n, bins, x, h\) over n$'
    ! grep 'x\[i\]' out || fail "the reference is given away"
    mv out empty.cl
    judge --assignment "$HISTOGRAM" empty.cl
    verdict_is empty.cl WA 'h.0.: expected 1, got 0'
}

@test "spacing, comments, CRLF and a byte order mark change nothing" {
    "$CLBATCH" --template "$HISTOGRAM" | tr -d ' ' >clean
    { printf '\xEF\xBB\xBF' && grep -v '^//' "$HISTOGRAM" |
        sed -E '/^#/ { s/^#/ #\t/; s/(\.\.|[],(])/ \1 /g; s, clbatch,& /* out */,; s,$, // in, }; s/$/\r/'; } >typed.c
    clbatch --template typed.c
    tr -d ' ' <out | cmp - clean
    sed -i 's,32000000,999,' typed.c
    judge --count 3 --max-size 99 --assignment typed.c "$ASSIGNMENTS/histogram/AC/slow.cl"
    status_is 0
}

@test "a mistake in an assignment is status 2 with its line, and nobody is judged" {
    grep -v '^//\|speed' "$HISTOGRAM" | grep . >sound.c
    while IFS='|' read -r line change message; do
        vary sound.c faulty.c "$change"
        judge --assignment faulty.c "$ASSIGNMENTS/histogram/AC/slow.cl" </dev/null
        status_is 2
        out_is
        err_has "^clbatch: faulty.c:$line: .*$message"
    done <<'END'
2|2s/size/sise/|unknown word 'sise'
3|3s/clbatch/clbtach/|must be spelt '#pragma clbatch'
3|3s/uint/unit/|unknown type 'unit'
3|3s/x\[n\]/x[m]/|unknown name 'm'
3|3s/x\[n\]/x[n + 0 \/ (bins - 7)]/|division by zero
3|3s/uint x/char x/|overflows char
3|3s/x\[n\]/x[n * n]/|memory limit
4|4s/ = 0//|needs '= 0'
5|5s/, h\)/)/|no launch is given the output h
6|6s/uint n, uint bins/uint bins, uint n/|other parameters
6|6s/uint \*h/float *h/|other parameters
6|6s/\{/{ if (n == 37) *(volatile int *)0 = 1;/|reference crashes.*n = 37
8|8s/i = 0/j = 0/|does not compile
END
}

@test "numbers, inout, prepare, scratch, local and constant arrays all reach the kernels" {
    cat >rank.c <<'END'
#pragma clbatch size n 1..300
#pragma clbatch in short bias -5..5
#pragma clbatch in int keys[n] -1000..1000
#pragma clbatch inout long rank[n] -1000..1000
#pragma clbatch launch search(n, bias, keys, rank) over n
static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
void prepare(uint n, short bias, int *keys, long *rank) { qsort(keys, n, sizeof *keys, order); }
void reference(uint n, short bias, const int *keys, long *rank) {
    for (uint i = 0; i < n; i++) {
        long below = bias;
        for (uint k = 0; k < n; k++) below += keys[k] < rank[i];
        rank[i] = below;
    }
}
END
    cat >two.cl <<'END'
#pragma clbatch scratch uint found[n]
#pragma clbatch local uint room[32]
#pragma clbatch launch search(n, keys, rank, found, room) over n group 32
#pragma clbatch launch store(n - 1, bias, found, rank) over n
kernel void search(int count, constant int *keys, global long *x, global uint *found, local uint *at) {
    const int i = get_global_id(0);
    at += get_local_id(0);
    for (*at = 0; i < count && *at < count && keys[*at] < x[i];) ++*at;
    if (i < count) found[i] = *at;
}
kernel void store(uint last, short bias, global const uint *found, global long *rank) {
    if (get_global_id(0) <= last) rank[get_global_id(0)] = (long)found[get_global_id(0)] + bias;
}
END
    vary two.cl before.cl 's/^    if \(i < count\) found.*/& if (count == 37) x[-1] = 0;/'
    judge --assignment rank.c two.cl before.cl
    verdict_is two.cl AC 'launched search with 320 work-items in groups of 32'
    verdict_is before.cl WA 'it wrote to rank\[-1\], but rank starts at rank\[0\]'
}

# bats test_tags=slow
@test "a mistake in a student's lines is CE, with the line" {
    "$CLBATCH" --template dot >dot.cl
    while IFS='|' read -r name line; do
        { echo "#pragma clbatch $line" && cat dot.cl; } >"$name.cl"
    done <<'END'
name|launch vecdot(n, key1, key2, total) over n
zero|launch vecdot(n, key1, key2, sum) over n / (n - n)
huge|scratch uint room[n * 1000000]
lenient|tolerance 1e9 1e9
own|launch vecdot(n, key2, key1, sum) over n + 100 group 32
END
    judge --max-size 9999 {name,zero,huge,lenient,own}.cl
    verdict_is name.cl CE "name.cl:1: unknown name 'total'"
    verdict_is zero.cl CE 'zero.cl:1: .*division by zero'
    verdict_is huge.cl CE 'huge.cl:1: .*memory limit'
    verdict_is lenient.cl CE 'only the assignment may'
    verdict_is own.cl AC 'groups of 32'
}

# bats test_tags=slow
@test "damaged launch lines are taken or refused, and upset no sanitizer" {
    try "$ROOT/build/lines_fuzz"
    status_is 0
    out_has '^[0-9]{3,} taken, [0-9]{3,} refused$'
}
