#!/usr/bin/env bats
# --judge on programs, as students write them.

load helpers
load judging

# bats test_tags=slow
@test "the examples are accepted, those with no kernel under --allow-no-kernel" {
    judge_plain "$EXAMPLE" "$ROOT/examples/dot.c"
    status_is 0
    err_is_empty
    verdict_is "$EXAMPLE" AC 'Oclgrind saw no race' '^    clbatch +[0-9]'
    verdict_is "$ROOT/examples/dot.c" AC 'no kernel ran'
    for kind in gemm div; do
        judge_plain --tests "$kind" --max-size 100 "$ROOT/examples/$kind.c"
        status_is 0
    done
}

@test "a program for three GPUs runs unchanged, among the clutter of a real folder" {
    folder='10090. Dot (OpenCL) [v2]'
    cp -r "$SUBMISSIONS/several-gpus" "$folder"
    cp "$ROOT/build/example-dot" "$folder/a.out"
    echo 'not C' | tee "$folder/main2.c" >"$folder/Makefile"
    cp -r "$folder" before
    judge --pretend-gpus 3 "$folder"
    verdict_is "$folder" AC 'note: .*atomic on a write-only buffer' 'share.cl:11: atomic_add' 'saw no race'
    diff -r before "$folder"
    judge "$folder"
    verdict_is "$folder" RE 'SIGABRT.*--pretend-gpus' 'Assertion'
    sed -i '/count >= GPUS/d' "$folder/main.c"
    judge --pretend-gpus 2 "$folder"
    out_has 'it uses 3 GPUs, and was given 2.*--pretend-gpus'
}

# bats test_tags=slow
@test "an unchecked call that fails is the reason, in words that lead to the fix" {
    for name in pointer name; do cp -r "$SUBMISSIONS/several-gpus" "$name"; done
    vary "$SUBMISSIONS/several-gpus/main.c" pointer/main.c 's/sizeof\(cl_uint\), NULL, NULL/sizeof(cl_uint), text, NULL/'
    vary "$SUBMISSIONS/several-gpus/main.c" name/main.c 's/"share"/"vecdot"/'
    judge --pretend-gpus 3 pointer name
    status_is 1
    out_has $'^(WA|RE)\tpointer\t.*clCreateBuffer failed with CL_INVALID_HOST_PTR.*CL_MEM_COPY_HOST_PTR'
    out_has $'^(WA|RE)\tname\t.*CL_INVALID_KERNEL_NAME.*asks for "vecdot", and the file has share'
}

@test "errors on stdout with status 0, a broken kernel and broken C each get their reason" {
    vary_example quiet main.c 's/fprintf\(stderr,/printf(/; s/EXIT_FAILURE/0/; s/sizeof job\[i\]/2/'
    vary_example kernel vecdot.cl 's/= mine;/= mien;/'
    vary_example host main.c 's/uint32_t sum = 0;/uint32_t sum = 0/'
    judge quiet kernel host
    verdict_is quiet WA 'clSetKernelArg failed with CL_INVALID_ARG_SIZE \(argument 0' 'got +clSetKernelArg failed'
    verdict_is kernel CE "vecdot.cl:$(grep -n mien kernel/vecdot.cl | cut -d: -f1):.*mien" 'clBuildProgram failed'
    verdict_is host CE "main.c:$(($(grep -n 'sum = 0' host/main.c | cut -d: -f1) + 1)):.*error"
}

# bats test_tags=slow
@test "a wrong answer is narrowed down, and one that depends on earlier lines is told apart" {
    vary_example tail main.c 's/\(job\[0\] \/ \(GROUP \* PER_ITEM\) \+ 1\)/1/'
    vary_example stale main.c 's/uint32_t sum = 0;/static &/'
    vary_example signed main.c 's/printf\("%" PRIu32/printf("%" PRId32/'
    vary_example edge vecdot.cl 's/i < end/i < end - (n == 257)/'
    judge --seed 5 tail stale signed edge
    verdict_is tail WA 'on the full test' 'smallest failing case: [0-9]{5,} '
    verdict_is stale WA 'left over from an earlier line'
    verdict_is signed WA 'printed as signed'
    verdict_is edge WA 'on the small test' 'smallest failing case: 257 ' 'expected [0-9]+$'
}

# bats test_tags=slow
@test "right answers with a race are UB" {
    vary_example race vecdot.cl 's/if \(item == 0\)/sums[1] = item; &/'
    judge race
    status_is 1
    verdict_is race UB 'data race in local memory' 'vecdot.cl:[0-9]+: sums\[1\] = item'
}

# bats test_tags=slow
@test "a program that is too slow for Oclgrind is accepted, and the report says what was not checked" {
    vary_example slow vecdot.cl 's/uint mine = 0;/& for (volatile uint i = 0; i < 3000000; i++) {}/'
    judge --count 1 slow
    verdict_is slow AC 'races were not checked: Oclgrind ran out of time'
    err_has '^clbatch: not checked to the end for races: slow: Oclgrind ran out of time; read the source'
}

@test "--tests DIR serves any problem, with lines of any length" {
    mkdir tests
    for n in 3 30000; do
        echo "$n" >"tests/$n.in"
        { printf '\xEF\xBB\xBF' && seq -s ' ' "$n" && echo; } >"tests/$n.out"
    done
    program right.c 'int n; scanf("%d", &n); for (int i = 1; i <= n; i++) printf("%d ", i);'
    vary right.c wrong.c 's/"%d ", i/& + (i == 29999)/'
    judge_plain --tests tests right.c wrong.c
    verdict_is right.c AC 'right on 2 tests'
    verdict_is wrong.c WA 'on 30000.in' 'further along the line'
}

# bats test_tags=slow
@test "the CSV file has a row a submission, and text stays text" {
    one_test
    program '=1+1,"x".c' 'puts("ok");'
    program b.c 'return 3;'
    judge_plain --tests tests --csv marks.csv '=1+1,"x".c' b.c
    sed -E 's/[0-9.]+ .?s;|,0\.[0-9]+,/ T /g' marks.csv >out
    out_is submission,verdict,seconds,share_of_best,launches,reason \
        "\"'=1+1,\"\"x\"\".c\",AC T ,0,\"right on 1 test, in  T  no kernel ran\"" \
        'b.c,RE,,,0,exited with status 3 on 1.in'
    judge --csv marks.csv --count 5 "$EXAMPLE"
    grep -Eq ',AC,[0-9.]+,[0-9.]+,10,' marks.csv
}

@test "a bad PATH or test folder is status 2, and the other PATHs are still judged" {
    one_test
    program right.c 'puts("ok");'
    judge_plain --tests tests missing.c right.c
    status_is 2
    err_has '^clbatch: missing.c: No such file'
    verdict_is right.c AC
    rm tests/1.out
    for pair in 'tests|1.in has no .out' 'tmp|no tests' 'nowhere|No such file'; do
        judge_plain --tests "${pair%|*}" right.c
        status_is 2
        out_is
        err_has "${pair#*|}"
    done
}

# bats test_tags=slow
@test "a fault of the machine is no student's verdict" {
    only_pocl
    "$CLBATCH" --template dot >right.cl
    LD_PRELOAD=$ROOT/build/shim.so SHIM_DROP=1 SHIM_SILENT=1 judge --isolate=none right.cl
    status_is 3
    out_is
    err_has 'right.cl has no verdict, because the machine failed'
    # With this seed's keys, a short dot product is 0, which is also what no launch at all leaves.
    LD_PRELOAD=$ROOT/build/shim.so SHIM_DROP=1 SHIM_SILENT=1 judge --isolate=none --seed 649274010 right.cl
    status_is 3
    out_is

    mkdir bin
    for tool in env timeout ls grep ld; do ln -s "$(command -v "$tool")" bin; done
    mkdir -p tmp
    try env PATH="$PWD/bin" "$CLBATCH" --judge --seed 1 --no-race-check --max-size 999 "$EXAMPLE" right.cl
    status_is 3
    err_has 'opencl-dot has no verdict.*gcc'
    verdict_is right.cl AC
}
