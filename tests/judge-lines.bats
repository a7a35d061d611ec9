#!/usr/bin/env bats
# What real courses promise and ask of a kernel: sizes on a grid, macros, speeds, loose signatures.

load helpers
load judging

# twice.c, with these lines for its size, and a right kernel for it.
assign() {
    printf '#pragma clbatch %s\n' "$@" 'in int a[n] -100..100' 'out int b[n]' 'launch twice(n, a, b) over n' >twice.c
    echo 'void reference(uint n, const int *a, int *b) { for (uint i = 0; i < n; i++) b[i] = 2 * a[i]; }' >>twice.c
    cat >right.cl <<'END'
kernel void twice(uint n, global const int *a, global int *b) {
    uint i = get_global_id(0);
    if (i < n) b[i] = 2 * a[i];
}
END
}

@test "step and doubling give only their sizes, also when a failure is shrunk" {
    assign 'size n 24..5000 step 16'
    vary right.cl grid.cl 's/2 \* a/(n % 16 == 8 \&\& n >= 24) * &/'
    vary right.cl large.cl 's/2 \* a/(n < 100) * &/'
    judge --assignment twice.c --min-size 25 grid.cl large.cl
    verdict_is grid.cl AC
    verdict_is large.cl WA 'smallest failing case: n = 104\b'
    assign 'size n 3..5000 doubling timed 6144'
    vary right.cl grid.cl 's/2 \* a/(n % 3 == 0 \&\& popcount(n \/ 3) == 1) * &/'
    judge --assignment twice.c grid.cl large.cl
    verdict_is grid.cl AC 'for n = 6144'
    verdict_is large.cl WA 'smallest failing case: n = 192\b'
}

@test "a mistake in a step, define or speed line is named, with its line" {
    while IFS='|' read -r size other words; do
        assign "size n $size" "${other:-define A 1}"
        try "$CLBATCH" --template twice.c
        status_is 2
        err_has "$words"
    done <<'END'
1..9 step 0||twice.c:1: the step 0 is below 1
0..8 doubling||twice.c:1: the bound 0 is below 1
16..64 step 16 timed 100||twice.c:1: the timed value 100 is none of the values of n; 96 is one
1..9|define A -I/etc|twice.c:2: expected a number
1..9|define A 1 -w|twice.c:2: expected the end of the line
1..9|define n 1|twice.c:2: 'n' is declared twice
1..9|speed 2|twice.c:2: expected a time in us, ms or s
1..9|speed 2ms 0us|twice.c:2: expected a time in us, ms or s
END
}

# bats test_tags=slow
@test "a macro reaches the build and the launch, and a student's own changes no problem" {
    assign 'define TILE 16' 'define TWO 2.0f' 'size n TILE..999 step TILE'
    sed -i 's/over n$/& group TILE/' twice.c
    vary right.cl tiled.cl 's/2 \* a/(get_local_size(0) == TILE \&\& n % 16 == 0) * (int)TWO * a/'
    vary tiled.cl own.cl '1i #pragma clbatch define TILE 7'
    vary tiled.cl easier.cl 's/n % 16/n % 32/; 1i #pragma clbatch define TILE 32'
    vary tiled.cl option.cl '1i #pragma clbatch define TILE -w'
    vary tiled.cl speed.cl '1i #pragma clbatch speed 1s'
    "$CLBATCH" --template twice.c >template.cl
    judge --assignment twice.c {tiled,own,easier,option,speed,template}.cl
    verdict_is tiled.cl AC 'groups of 16'
    verdict_is own.cl AC 'groups of 7'
    verdict_is easier.cl WA 'case: n = 16\b'
    verdict_is option.cl CE 'option.cl:1: expected a number'
    verdict_is speed.cl CE "only the assignment may have 'speed' lines"
    verdict_is template.cl WA
    grep -q 'per-item' template.cl
}

@test "each speed is a test, and a right kernel with no estimate gets no score" {
    only_pocl # on a GPU, the page would show times too
    assign 'size n 1..999 timed 1000000' 'speed 1s 1ms' 'speed 1us'
    vary right.cl serial.cl 's/if \(i < n\)/if (i == 0) for (; i < n; i++)/'
    vary right.cl wrong.cl 's/2 \*/(n > 1) * &/'
    vary right.cl shirks.cl 's/i < n/& \&\& i < 5000/'
    judge --assignment twice.c --max-size 99 --report marks --points 70 {right,serial,shirks,wrong}.cl
    verdict_is right.cl AC 'meets 2 of 3 speeds' 'for n = 1000000' 'speed 1 ms: met' 'speed 1 us: missed'
    json marks/serial.cl/results.json '[t["score"] for t in it["tests"]] == [10] * 5 + [0] * 2'
    holds "$(grep -o '<rect' marks/index.html | wc -l) == 2"
    grep -q 'how many take each time" width="100%" height="44"' marks/index.html
    [[ $(grep '<th>' marks/index.html | sed 's/<[^>]*>/ /g' | xargs) == 'submission verdict score estimate reason' ]]
    judge --assignment twice.c --no-race-check --report marks --points 70 --max-size 99 serial.cl
    status_is 0
    json marks/serial.cl/results.json 'it["score"] is None'
    grep -A 2 'Needs a look' marks/index.html | grep -q 'serial.cl.*no estimate'
    judge --assignment twice.c --report marks --points 70 --max-size 1 wrong.cl
    marks submission verdict score
    out_is 'right.cl|AC|60' 'serial.cl|AC|' 'shirks.cl|WA|30' 'wrong.cl|WA|0'
}

# bats test_tags=slow
@test "a kernel may have another name or sign, or take vectors, but no other type or const output" {
    assign 'size n 4..999 step 4'
    vary right.cl signed.cl 's/ int \*/ uint */g; s/uint n/int n/'
    vary right.cl vectors.cl 's/ int \*/ int4 */g; s/i < n/i < n \/ 4/'
    vary right.cl NAMED.CL 's/twice/doubled/; 1i kernel void other(int n) {}'
    vary right.cl fixed.cl 's/int \*b/int *const b/'
    vary right.cl real.cl 's/const int/const float/'
    vary right.cl swapped.cl 's/(global const int \*a), (global int \*b)/\2, \1/'
    sed -i '1i #pragma clbatch launch twice(n, a, b) over n' swapped.cl
    sed s/twice/one/ right.cl >two.cl && sed s/twice/two/ right.cl >>two.cl
    judge --assignment twice.c {signed,vectors,fixed,real,swapped,two}.cl NAMED.CL
    verdicts_are 'AC '{signed,vectors,fixed}.cl 'CE '{real,swapped,two}.cl 'AC NAMED.CL'
    verdict_is NAMED.CL AC 'doubled is right'
    verdict_is real.cl CE 'parameter 2 is float\* instead of global int\*'
    verdict_is swapped.cl CE 'the output b goes to parameter 3 of twice, which is const'
    verdict_is two.cl CE 'the file has one, two$'
}

@test "--solution is judged first, and unless it gets all the points nobody is marked" {
    one_test
    program right.c 'puts("ok");'
    program wrong.c 'puts("no");'
    judge_plain --tests tests --solution right.c
    verdicts_are 'AC right.c'
    judge_plain --tests tests --solution right.c wrong.c
    status_is 1
    verdicts_are 'WA wrong.c'
    judge_plain --tests tests --solution wrong.c --report marks right.c
    status_is 2
    err_has 'got      no'
    err_has 'nobody is marked'
    [[ ! -s out && -z $(ls -A marks) ]]
}

# bats test_tags=slow
@test "a solution that misses a speed stops the run, and no student gets a copy of one" {
    assign 'size n 1..999' 'speed 0.001us'
    judge --assignment twice.c --solution right.cl
    status_is 2
    err_has 'meets 0 of 1 speed'
    one_test
    mkdir staff && program staff/right.c 'puts("ok");'
    mkdir class && cp -r staff class/ann && mv staff class/ann/staff
    program class/ann/right.c 'puts(access("staff/right.c", F_OK) ? "ok" : "seen");'
    judge_plain --tests tests --solution class/ann/staff class/ann
    verdicts_are 'AC class/ann'
}

# bats test_tags=slow
@test "arrays that come back from a kernel count against no limit on output" {
    assign 'size n 4000000..4000000'
    judge --assignment twice.c --no-race-check --count 12 right.cl # 32 MB each
    verdict_is right.cl AC
}

# bats test_tags=slow
@test "a kernel is timed on a device that says it is a GPU" {
    assign 'size n 1..99 timed 4000000'
    cp "$ROOT/build/shim.so" .
    LD_PRELOAD=$PWD/shim.so SHIM_TYPE=4 judge --assignment twice.c --no-race-check --csv times.csv right.cl
    verdict_is right.cl AC
    awk -F, 'END { exit !($3 > 0.000005) }' times.csv # no memory moves 32 MB sooner
}

@test "a scratch array may start as zeros, and a kernel's own group comes before the line's" {
    assign 'size n 1..999'
    cat >sums.cl <<'END'
#pragma clbatch scratch int s[n] = 0
#pragma clbatch launch twice(n, a, s, b) over n group 64
kernel __attribute__((reqd_work_group_size(32, 1, 1))) void twice(uint n, global const int *a, global int *s, global int *b) {
    uint i = get_global_id(0);
    if (i < n) b[i] = s[i] += 2 * a[i];
}
END
    vary sums.cl garbage.cl 's/ = 0$//'
    judge --assignment twice.c sums.cl garbage.cl
    verdict_is sums.cl AC 'in groups of 32' 'saw no race' estimate:
    verdict_is garbage.cl WA
}

@test "a share of the entries may miss the tolerance, but none may be NaN or unwritten" {
    printf '#pragma clbatch %s\n' 'size n 150..150' 'in float a[n] 1..9' 'out float b[n]' \
        'tolerance 0.1 0 share 0.02' 'launch k(n, a, b) over n' >copy.c
    echo 'void reference(uint n, const float *a, float *b) { for (uint i = 0; i < n; i++) b[i] = a[i]; }' >>copy.c
    echo 'kernel void k(uint n, global const float *a, global float *b) {
        uint i = get_global_id(0); if (i < n) b[i] = a[i] + (i < 3); }' >three.cl
    vary three.cl four.cl 's/i < 3/i < 4/'
    vary three.cl nan.cl 's/i < 3/i ? 0 : NAN/'
    vary three.cl unwritten.cl 's/i < n/& \&\& i/'
    judge --count 4 --assignment copy.c {three,four,nan,unwritten}.cl
    verdicts_are 'AC three.cl' 'WA four.cl' 'WA nan.cl' 'WA unwritten.cl'
}

@test "a kernel may include from a folder above, and lie among other kernels" {
    assign 'size n 1..999'
    mkdir -p work/cl
    echo '#define FACTOR 2' >work/factor.h
    vary right.cl 'work/cl/-D twice.cl' 's/2 \* a/FACTOR * a/; 1i #include "../factor.h"'
    echo 'kernel void other(global int *b) { b[0] = 1; }' >work/other.cl
    judge --assignment twice.c work
    verdict_is work AC 'saw no race'
}

@test "fused multiply-adds cost no marks, and an unstated group is named and left to a person" {
    printf '#pragma clbatch %s\n' 'size n 256..1024 step 256' 'in float a[n] 0.0..1.0' 'out float b[n]' \
        'launch k(n, a, b) over n' >job.c
    echo 'void reference(uint n, const float *a, float *b) {
        for (uint i = 0; i < n; i++) b[i] = a[i] * a[i] - 0.3f; }' >>job.c
    cat >fused.cl <<'END'
kernel void k(uint n, global const float *a, global float *b) {
    uint i = get_global_id(0);
    b[i] = a[i] * a[i] - 0.3f;
}
END
    vary fused.cl wrong.cl 's/0.3f/0.31f/'
    vary fused.cl group.cl 's/get_global_id\(0\)/get_group_id(0) * 128 + get_local_id(0)/; 1i #pragma OPENCL FP_CONTRACT OFF'
    judge --assignment job.c --report marks {fused,wrong,group}.cl
    verdict_is fused.cl AC 'are not fused' 'saw no race'
    verdict_is group.cl WA 'right in groups of 128; .*reqd_work_group_size\(128, 1, 1\)' 'needs a look'
    ! grep 'Oclgrind saw' report || fail "what Oclgrind saw came of the group"
    marks verdict score
    out_is 'AC|100' 'WA|0' 'WA|'
    grep -q 'right only in another size of work-group, so it needs a mark' marks/index.html
}
