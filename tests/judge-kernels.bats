#!/usr/bin/env bats
# --judge on kernels: right ones, and the usual mistakes.

load helpers
load judging

# bats test_tags=slow
@test "each template is right, race-free and timed, and is left as it was" {
    for kind in dot gemm div; do "$CLBATCH" --template "$kind" >"$kind.cl"; done
    cp gemm.cl before
    judge --device cpu dot.cl gemm.cl div.cl
    status_is 0
    err_is_empty
    for kind in dot gemm div; do
        verdict_is "$kind.cl" AC 'Oclgrind saw no race' '^    yours +[0-9.]+ .?s' '^    template +[0-9]' '^    clbatch +[0-9]'
    done
    cmp before gemm.cl
}

# bats test_tags=slow
@test "a right kernel never fails, over many problems and seeds" {
    for seed in 1 2 3; do
        judge --seed "$seed" --count 400 --max-size $((seed * 40)) "$SUBMISSIONS/tiled.cl"
        status_is 0
        out_has 'is right on 401 problems'
    done
}

# bats test_tags=slow
@test "the per-item line and reqd_work_group_size set the launch" {
    vary gemm wide.cl 's/per-item 1 1/per-item 3 1/; s/const uint col = .*//; s/^    if \(row >= rows.*/for (uint col = 3 * get_global_id(0); col < min(cols, 3 * (uint)get_global_id(0) + 3) \&\& row < rows; col++) {/; /return;/d; s/\] = sum;/& }/'
    vary gemm few.cl 's/per-item 1 1/per-item 3 1/'
    vary gemm bad.cl 's/per-item 1 1/per-item 0 4/'
    vary dot group.cl 's/^kernel /&__attribute__((reqd_work_group_size(32, 1, 1))) /; s/i < n/& \&\& get_local_size(0) == 32/'
    judge --max-size 100 wide.cl few.cl bad.cl group.cl
    verdict_is wide.cl AC
    verdict_is few.cl WA 'never written' '^    \.+\?+$'
    verdict_is bad.cl CE 'per-item line'
    verdict_is group.cl AC
}

@test "a missing edge guard is named, for each kind" {
    vary gemm gemm.cl '/if \(row >=/,+1d'
    vary dot dot.cl '/if \(i < n/d'
    vary div div.cl '/if \(i < n/d'
    judge --seed 1 gemm.cl dot.cl div.cl
    status_is 1
    verdict_is gemm.cl WA 'wrote outside p for rows = 1, cols = 1, depth = 1; .*edge guard'
    verdict_is dot.cl WA 'smallest failing case: n = [1-9],' 'edge guard'
    verdict_is div.cl WA 'it wrote to q\[1\]' 'edge guard'
}

# bats test_tags=slow
@test "swapped indices, square matrices and += each get their own cause" {
    vary gemm p.cl 's/p\[row \* cols \+ col\]/p[col * rows + row]/'
    vary gemm b.cl 's/b\[k \* cols \+ col\]/b[col * depth + k]/'
    vary gemm ids.cl 's/id\(0\)/id(X)/; s/id\(1\)/id(0)/; s/id\(X\)/id(1)/'
    vary gemm square.cl 's/a\[row \* depth/a[row * cols/'
    vary gemm plus.cl 's/\] = sum/] += sum/'
    vary "$SUBMISSIONS/tiled.cl" tail.cl 's/first < depth; first/first + TILE <= depth; first/'
    judge p.cl b.cl ids.cl square.cl plus.cl tail.cl
    verdict_is p.cl WA 'p is transposed' 'case: rows = 2, cols = 2, depth = 1$' '^    \.X$' '^    X\.$'
    verdict_is b.cl WA 'indices of b are swapped' 'expected -?[0-9]+, got -?[0-9]+$'
    verdict_is ids.cl WA 'dimensions are swapped' 'never written' '^    \.*\?$'
    verdict_is square.cl WA 'right only for square matrices'
    verdict_is plus.cl WA 'starts as garbage, so \+='
    verdict_is tail.cl WA 'last terms of each sum are left out'
}

# bats test_tags=slow
@test "division through a float or a double is shown on its simplest case" {
    vary div float.cl 's|= a\[i\] /|= (float)a[i] /|'
    vary div double.cl 's|= a\[i\] /|= (double)a[i] /|'
    judge float.cl double.cl
    verdict_is float.cl WA 'through a float' '16777217 / 1: expected 16777217, got 16777216'
    verdict_is double.cl WA 'through a double' '9007199254740993 / 1: expected 9007199254740993, got 9007199254740992'
}

# bats test_tags=slow
@test "a race or a read out of range is never accepted, and is told once with its line" {
    vary "$SUBMISSIONS/tiled.cl" race.cl 's|barrier.*// used||'
    vary "$SUBMISSIONS/tiled.cl" read.cl 's/row < rows && first/first/'
    vary "$SUBMISSIONS/tiled.cl" early.cl 's/float sum = 0;/& if (col >= cols) return;/'
    judge --device cpu --max-size 100 race.cl read.cl early.cl
    status_is 1
    verdict_is race.cl UB 'data race in local memory.*barrier is missing' "race.cl:$(grep -n 'sum += ' race.cl | cut -d: -f1): sum"
    holds "$(grep -c 'Oclgrind saw' report) == 1"
    verdict_is read.cl UB 'a read out of range' "read.cl:$(grep -n 'a_tile.y..x' read.cl | cut -d: -f1): a_tile"
    verdict_is early.cl UB 'a barrier that only some work-items reach'
}

# bats test_tags=slow
@test "zeros, changed inputs, bf16 and an answer that is wrong only when timed are all caught" {
    vary gemm zero.cl 's/\] = sum/] = 0/'
    vary gemm input.cl 's/\] = sum;/& if (rows * cols == 1) *(global float *)a = 0.5f;/'
    vary gemm bf16.cl 's/a\[row \* depth \+ k\]/as_float(as_uint(&) \& 0xFFFF0000)/'
    vary dot large.cl 's/i < n/& \&\& n < 10000000/'
    judge --seed 1 zero.cl input.cl bf16.cl large.cl
    verdict_is zero.cl WA
    verdict_is input.cl WA 'changed its input a'
    verdict_is bf16.cl WA 'half or bf16'
    verdict_is large.cl WA 'smallest failing case: n = 10[0-9]{6},'
}

@test "a kernel that does not compile, or has another name or signature, gets CE" {
    vary dot typo.cl 's/key2\)\);/kye2));/'
    vary dot name.cl 's/void vecdot/void dot_product/'
    vary dot type.cl 's/\(uint n,/(ulong n,/'
    vary dot count.cl 's/\(uint n,/& uint more,/'
    judge typo.cl name.cl type.cl count.cl
    verdict_is typo.cl CE "typo.cl:$(grep -n kye2 typo.cl | cut -d: -f1):.*kye2" 'to repeat this'
    verdict_is name.cl CE 'the file has dot_product' 'kernel void vecdot\(uint n,'
    verdict_is type.cl CE 'parameter 1 is ulong instead of uint'
    verdict_is count.cl CE '5 parameters instead of 4'
}

# bats test_tags=slow
@test "a kernel that hangs or crashes does not spoil the next" {
    vary dot hang.cl 's/if \(i < n\)/while (*(volatile global uint *)sum != 7) {}/'
    vary dot crash.cl 's/atomic_add\(sum/& + (1L << 40)/'
    vary dot group.cl 's/^kernel /&__attribute__((reqd_work_group_size(8192, 1, 1))) /'
    "$CLBATCH" --template dot >right.cl
    judge --time-limit 1 --max-size 100000 hang.cl crash.cl group.cl right.cl
    verdict_is hang.cl TLE 'over 1 s on n = 1,'
    verdict_is crash.cl RE
    verdict_is group.cl RE 1024
    verdict_is right.cl AC
}

# bats test_tags=slow
@test "the seed is fresh and shared, and the command in the report repeats the run" {
    mkdir "it's (mine)"
    vary dot "it's (mine)/k.cl" 's/i < n/i <= n/'
    judge_unseeded --max-size 99 "it's (mine)" "it's (mine)/k.cl"
    holds "$(grep -o -- '--seed [0-9]*' out | uniq | wc -l) == 1"
    sed '/to repeat/q' out >first
    PATH=$ROOT:$PATH try bash -c "$(sed -n 's/  to repeat this: //p' first)"
    out_matches first
    judge_unseeded "it's (mine)"
    holds "$(cat first out | grep -o -- '--seed [0-9]*' | uniq | wc -l) == 2"
}
