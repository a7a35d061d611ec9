#!/usr/bin/env bats
# --judge names the true cause, or none, and blames neither the driver nor the machine on a student.

load helpers
load judging

VERDICTS=$ROOT/tests/verdicts

@test "saved evidence gets the right words, and a result the right verdict and score" {
    try "$ROOT/build/explain_test"
    answered /dev/null
}

# bats test_tags=slow
@test "a per-item comment counts however it is typed" {
    vary dot base.cl '/per-item/d; s/if \(i < n\)/for (uint i = 4 * get_global_id(0); i < min(n, 4 * (uint)get_global_id(0) + 4); i++)/'
    vary base.cl block.cl '1i /* per-item 4 */'
    vary base.cl after.cl 's|^kernel .*|& // per_item 4|'
    vary gemm times.cl 's/per-item 1 1/Per-Item: 2X3/'
    vary dot prose.cl 's|// per-item 1|// Per item 2 terms would be faster.|'
    judge --count 3 --max-size 300 {block,after,times,prose}.cl
    verdict_is block.cl AC 'per-item 4$'
    verdict_is after.cl AC 'per-item 4$'
    verdict_is times.cl WA 'per-item 2 x 3$'
    verdict_is prose.cl AC 'per-item 1$'
}

# bats test_tags=slow
@test "a character from a slide is named, and so is a comment that swallows a line" {
    one_test
    vary dot dash.cl 's/i < n/i <= n – 1/'
    program quote.c 'puts(“ok”);'
    program space.c $'puts\xC2\xA0("ok");'
    program big5.c $'// \xB3\x5C\n puts("ok");\n'
    judge dash.cl
    verdict_is dash.cl CE 'an en dash \(U\+2013\)'
    judge_plain --tests tests {quote,space,big5}.c
    verdict_is quote.c CE 'a curly quote'
    verdict_is space.c CE 'a no-break space'
    verdict_is big5.c WA 'big5.c:8 ends in the byte of a backslash'
}

# bats test_tags=slow
@test "a kernel object that threads share is the cause, and so is a buffer that was never created" {
    cp -r "$SUBMISSIONS/several-gpus" shared
    cp -r shared missing
    vary missing/main.c shared/main.c 's/(Arg\(|queues\[gpu\], )kernels\[gpu\]/\1kernels[0]/'
    vary shared/main.c missing/main.c 's/kernels\[0\]/kernels[gpu]/; /sums\[gpu\] = /d'
    judge --pretend-gpus 3 --count 20 --max-size 9999 shared missing
    out_has $'^UB\tshared\t.*one cl_kernel shared between threads'
    out_has $'^(WA|RE)\tmissing\t.*never created'
    ! grep -E 'not cleared|guard the edges' out || fail "a false cause"
}

# bats test_tags=slow
@test "a wrong kernel that looks like the driver's victim is still wrong" {
    vary "$VERDICTS/kernels/interleaved-tree.cl" late.cl 's/i < n \?/i < n \&\& i != 70000 ?/'
    vary "$VERDICTS/kernels/interleaved-tree.cl" short.cl 's/s < get_local_size\(0\)/& \/ 2/'
    judge --seed 1 late.cl short.cl # some keys make whole runs of terms 0
    verdict_is late.cl WA 'smallest failing case: n = 70001,'
    verdict_is short.cl WA 'smallest failing case: n = 129,'
    ! grep 'likely cause.*guard' out || fail "a false cause"
}

@test "a race on global memory is UB, though every answer is right" {
    vary dot peek.cl 's/if \(i < n\)/if (*(volatile global uint *)sum + i == 0xABCDEF01 \&\& n == 0) return; &/'
    judge --max-size 999 peek.cl
    verdict_is peek.cl UB 'data race in global memory' 'peek.cl:[0-9]+: if'
}

# bats test_tags=slow
@test "a value that Oclgrind only takes for uninitialised costs no verdict" {
    vary dot lanes.cl 's/if \(i < n\)/uint4 a; a.x = n; if (i < max(a, a).x)/'
    vary dot whole.cl 's/if \(i < n\)/float w, f = fract(1.0f, \&w); if (i < n * (uint)(w + f))/'
    cp "$VERDICTS/api/base.h" .
    cat >fill.c <<'END'
#include "base.h"
int main(void) {
    open_all();
    build(good);
    EACH { args(n); clEnqueueFillBuffer(q, buf, "", 1, 0, 4, 0, 0, 0); go(0); show(); }
}
END
    judge --count 2 --max-size 99 lanes.cl whole.cl
    verdicts_are 'AC lanes.cl' 'AC whole.cl'
    holds "$(grep -c 'Oclgrind saw no race' out) == 2"
    judge --tests "$VERDICTS/api/tests" fill.c
    verdict_is fill.c AC 'Oclgrind saw no race'
}

# ---- the machine ---------------------------------------------------------------------------------

# A right program that computes for half a second, however long it has to wait for a core.
half_a_second() {
    one_test
    program busy.c 'while (clock() < CLOCKS_PER_SEC / 2) {} puts("ok");'
    sed -i '1a #include <time.h>' busy.c
}

# bats test_tags=slow
@test "time that is spent waiting for a core is not counted" {
    half_a_second
    core=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
    for _ in 1 2 3; do
        taskset -c "$core" timeout "$PATIENCE" bash -c 'while [[ ! -e enough ]]; do :; done' 3>&- &
    done
    try taskset -c "$core" "$CLBATCH" --judge --seed 1 --allow-no-kernel --tests tests --time-limit 1 busy.c
    touch enough
    verdict_is busy.c AC
}

# bats test_tags=slow
@test "Ctrl-Z and fg change no verdict" {
    "$CLBATCH" --template dot >right.cl
    "$CLBATCH" --judge --seed 1 --time-limit 1 --max-size 999999 --count 300 right.cl >out 2>err 3>&- &
    for _ in 1 2; do
        sleep 1 && kill -STOP $! && sleep 2.5 && kill -CONT $!
    done
    wait
    verdict_is right.cl AC
}

# bats test_tags=slow
@test "a disk that fills during a test is status 3" {
    needs bwrap bubblewrap
    one_test
    mkdir small
    program filler.c 'static char x[1 << 16]; FILE *f = fopen("x", "w"); while (fwrite(x, 1, sizeof x, f)) {} puts("ok");'
    try bwrap --dev-bind / / --size $((20 << 20)) --tmpfs "$PWD/small" \
        env TMPDIR="$PWD/small" "$CLBATCH" --judge --seed 1 --allow-no-kernel --tests tests filler.c
    status_is 3
    out_is
    err_has 'the disk is full'
}
