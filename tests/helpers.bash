# What every test file loads. A test runs in an empty folder of its own.
# shellcheck disable=SC2034  # the variables are for the test files

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
CLBATCH=$ROOT/clbatch
SAMPLES=$ROOT/samples
CASES=$ROOT/tests/cases
ENGINES=(opencl openmp formula)
IN_64_MIB=(env OMP_NUM_THREADS=1 prlimit --as=$((64 << 20)) "$CLBATCH")
PATIENCE=300 # seconds; only a hang takes this long

export LSAN_OPTIONS=suppressions=$ROOT/tests/driver-leaks.txt:print_suppressions=0
# The shim is loaded before the sanitizer, and NVIDIA's driver maps memory into the shadow gap.
export ASAN_OPTIONS=verify_asan_link_order=0:protect_shadow_gap=0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# ---- running -------------------------------------------------------------------------------------

# try COMMAND...: leaves its output in the files `out` and `err`, and its exit status in $status.
try() {
    tried=$*
    status=0
    timeout --foreground "$PATIENCE" "$@" >out 2>err 3>&- || status=$?
}

clbatch() {
    try "$CLBATCH" "$@"
}

# shimmed [SETTING=VALUE]... ARGUMENT...: clbatch behind tests/shim.c. `counted` reads its report.
shimmed() {
    local settings=()
    while [[ ${1:-} == [A-Z]*=* ]]; do
        settings+=("$1")
        shift
    done
    try env LD_PRELOAD="$ROOT/build/shim.so" SHIM_REPORT=report "${settings[@]}" "$CLBATCH" "$@"
}

counted() {
    sed -n "s/^$1 //p" report
}

# These two hide the machine's other OpenCL platforms for the rest of the test.
no_platform() {
    mkdir -p vendors
    export OCL_ICD_VENDORS=$PWD/vendors/ # the Khronos loader needs the slash
    unset OCL_ICD_FILENAMES
}

only_pocl() {
    no_platform
    cp /etc/OpenCL/vendors/pocl.icd vendors
}

# For the rest of the test PoCL does not optimise, and so compiles three times as fast. It suits
# small jobs, on a kernel that another test runs optimised.
quick_builds() {
    export POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable
}

# needs COMMAND PACKAGE
needs() {
    command -v "$1" >/dev/null || skip "needs the package ${2:-$1}"
}

needs_root() {
    ((EUID == 0)) || skip "needs root"
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
    local deadline=$((SECONDS + PATIENCE))
    until "$@"; do
        ((SECONDS < deadline)) || fail "never true: $*" || return
        sleep 0.05
    done
}

# ---- expected answers ----------------------------------------------------------------------------

# reference FILE: the answers to lines in --generate's form, by the sequential programs of examples/.
reference() {
    local numbered=$BATS_TEST_TMPDIR/numbered kind
    for kind in 'dot ^[0-9]' 'gemm ^g' 'div ^[dm]'; do
        grep -n "${kind#* }" "$1" >"$numbered" || continue
        cut -d: -f2 "$numbered" | "$ROOT/build/example-${kind% *}" |
            paste -d: <(cut -d: -f1 "$numbered") -
    done | sort -n | cut -d: -f2
}

# join_cases NAME...: those pairs of tests/cases, as the files `input` and `expected`.
join_cases() {
    local name
    for name; do
        cat "$CASES/$name.in" >>input
        cat "$CASES/$name.out" >>expected
    done
}

# repeat COUNT LINE
repeat() {
    yes -- "$2" 2>/dev/null | head -n "$1"
}

# ---- asserting -----------------------------------------------------------------------------------

fail() {
    printf '%s\n' "$*" "after: ${tried:-}" "stderr: $(head -c 2000 err 2>/dev/null)" >&2
    return 1
}

status_is() {
    ((status == $1)) || fail "status $status instead of $1"
}

out_matches() {
    cmp -s "$1" out || fail "stdout differs from $1:" "$(diff "$1" out | head -20)"
}

# out_is [LINE]...
out_is() {
    if (($#)); then printf '%s\n' "$@"; fi >wanted
    out_matches wanted
}

# out_has, err_has, err_lacks PATTERN: an extended regular expression, for one line.
out_has() {
    grep -Eq -- "$1" out || fail "stdout lacks /$1/:" "$(head -20 out)"
}

err_has() {
    grep -Eq -- "$1" err || fail "stderr lacks /$1/"
}

err_lacks() {
    ! grep -Eq -- "$1" err || fail "stderr has /$1/"
}

err_lines_are() {
    (($(wc -l <err) == $1)) || fail "stderr does not have $1 lines"
}

err_is_empty() {
    [[ ! -s err ]] || fail "stderr is not empty"
}

# answered FILE: a clean run that printed just that.
answered() {
    status_is 0 && out_matches "$1" && err_is_empty
}

# right_or_error FILE: each of its lines was printed, or else an error of the machine.
right_or_error() {
    paste "$1" out | awk -F '\t' '$1 "" != $2 && $2 !~ /^error: (device|out of memory)$/ { exit 1 }' ||
        fail "a wrong or missing line:" "$(cat out)"
}

# holds EXPRESSION: shell arithmetic.
holds() {
    (($1)) || fail "false: $1"
}
