#!/usr/bin/env bats
# Submissions on which a CPU and a GPU differ get the verdicts of tests/verdicts/expected.tsv.

load helpers
load judging

rows_hold() {
    try "$ROOT/tests/verdicts/check" "$@"
    status_is 0 || fail "$(cat out)"
}

@test "a kernel that the driver gets wrong, a late transfer and the stand-in's maps get their marks" {
    rows_hold 'interleaved-tree|no-wait-write|transfers'
}

@test "so do a fault of the highest size, and a race under OpenCL C 2" {
    needs_counter
    rows_hold 'short-local-array|hidden-race'
}

@test "each of the stand-in's entry points is called by some submission" {
    gcc -std=c99 -w -c -x c "$ROOT/src/judge/stand_in/kernels.h" -o stand_in.o
    nm stand_in.o | awk '$2 == "T" && /cl[A-Z]/ { print $3 }' | sort >defined
    holds "$(wc -l <defined) > 70"
    grep -rhow 'cl[A-Z][A-Za-z0-9]*' "$ROOT"/tests/{verdicts,submissions} "$ROOT/examples" | sort -u >called
    comm -23 defined called >out
    out_is
}

# bats test_tags=slow
@test "right kernels are accepted, even those that the CPU's driver gets wrong" {
    rows_hold $'^kernels/.*\tAC'
}

# bats test_tags=slow
@test "kernels that are wrong on a GPU, or right by luck, are not" {
    rows_hold $'^kernels/.*\t(UB|RE|WA)|read-only-pointer'
}

# bats test_tags=slow
@test "device memory is apart from the host's" {
    rows_hold ^programs/
}

# bats test_tags=slow
@test "the stand-in serves all of OpenCL 1.2, and Oclgrind sees every launch" {
    rows_hold ^api/
}

# bats test_tags=slow
@test "faults and work that only a large launch shows are found" {
    rows_hold ^large/
}

# bats test_tags=slow
@test "OpenCL C 2, images, conversions and sources are judged as a GPU takes them" {
    rows_hold ^language/
}

# An H200 builds just those that are AC here. The parts of a row are its name, the verdict, words of
# the report, the options, and the text before and in the kernel.
# bats test_tags=slow
@test "a program that names no version has OpenCL C 2, as on a GPU, and is told only of true errors" {
    local name verdict words options before body pair='vload2(i / 2, x)[i % 2]'
    cp "$ROOT/tests/verdicts/language/frame.h" .
    while IFS='|' read -r name verdict words options before body; do
        printf '#include "frame.h"\nint main(void) { return answer_with("%s\\n%s\\n%s }", "%s"); }\n' "$before" \
            'kernel void work(global const uint *x, global uint *y) { size_t i = get_global_id(0);' \
            "$body" "$options" >"$name.c"
        judge --tests "$ROOT/tests/verdicts/language/tests" "$name.c"
        verdict_is "$name.c" "$verdict" "$words"
        holds "$(grep -c 'no matching function' out) == 0"
    done <<END
const|AC|without asking for it||const uint two = 2, ones[2] = {1, 1};|y[i] = two * $pair + ones[i % 2];
variable|AC|without asking for it||uint one = 1;|if (x[i] == 999) one = 2; y[i] = 2 * x[i] + one;
static|AC|without asking for it|||static uint one = 1; y[i] = 2 * x[i] + one;
zeros|AC|without asking for it|||y[i] = ctz(4U) * x[i] + 1;
atomic|AC|without asking for it|||atomic_store((global atomic_uint *)y + i, 2 * x[i] + 1);
asked|CE|const is not enough|-cl-std=CL1.2|const uint two = 2;|y[i] = two * x[i] + 1;
pointer|CE|only one address space|-cl-std=CL1.2||uint *to = y + i; *to = 2 * x[i] + 1;
slip|CE|compile: .*:3:.* undeclared identifier 'z'||const uint two = 2;|y[i] = two * $pair + z;
later|CE|compile: .*:3:.* undeclared identifier 'z'|-cl-std=CL2.0||y[i] = 2 * $pair + z;
END
}

# bats test_tags=slow
@test "a feature that only this driver lacks is never the student's CE" {
    local name lacking=("$ROOT"/tests/verdicts/language/{group-reduce-2,half-arithmetic,two-spaces}.c)
    dpkg-query -W pocl-opencl-icd | grep -q $'\t3' || skip "it is PoCL 3 that lacks these"
    judge --tests "$ROOT/tests/verdicts/language/tests" "${lacking[@]}"
    status_is 3
    out_is
    for name in "${lacking[@]}"; do
        grep -q "${name##*/} has no verdict, .* cannot build a kernel that a GPU can" err
    done
}

@test "nor is a format of image that only this driver lacks, though one that a GPU lacks is" {
    local language=$ROOT/tests/verdicts/language
    dpkg-query -W pocl-opencl-icd | grep -q $'\t3' || skip "it is PoCL 3 that lacks it"
    judge --tests "$language/tests" "$language/luminance.c"
    status_is 3
    out_is
    grep -q 'has no verdict, .* lacks a format of image that a GPU has' err
    cp "$language/frame.h" .
    vary "$language/luminance.c" rgb.c 's/CL_LUMINANCE/CL_RGB/'
    judge --tests "$language/tests" rgb.c
    verdict_is rgb.c RE 'clCreateImage failed'
    vary "$language/luminance.c" bytes.c 's/CL_UNORM_INT16/CL_SNORM_INT8/'
    judge --tests "$language/tests" bytes.c
    verdict_is bytes.c RE 'clCreateImage failed'
}

@test "spaces, comments and code that is never compiled change no verdict, cause or estimate" {
    python3 "$ROOT/tests/disguises.py" "$CLBATCH" 'wrong-local-fence|cas-loop|api/dead-store'
}

# bats test_tags=slow
@test "nor do they for any other kind of fault" {
    python3 "$ROOT/tests/disguises.py" "$CLBATCH" \
        'fence|exchange|multiply|uninit-sum|per-item|pow|unguarded|two-queues|wide-operand|generic-spaces'
}

# bats test_tags=slow
@test "right kernels lose their marks when they are harmed" {
    python3 "$ROOT/tests/mutants.py" "$CLBATCH" 1 24
}
