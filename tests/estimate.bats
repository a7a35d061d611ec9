#!/usr/bin/env bats
# The estimate: the counter, the model, the findings, and the lines of the report.

load helpers
load judging

KERNELS=$ROOT/bench/kernels
PATTERNS=$ROOT/tests/estimate/patterns.cl

# The judge builds the counter once, into a cache that only this file's tests use.
setup_file() {
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache
    cd "$BATS_FILE_TMPDIR" || return
    gcc -std=c99 "$ROOT/tests/estimate/forecast.c" -o forecast
    "$CLBATCH" --judge --seed 1 --count 1 --max-size 100 "$KERNELS"/vecdot-01-*.cl >/dev/null
}

# count FILE KERNEL ITEMS GROUP ARGUMENT...: leaves the counter's lines in `counts`.
count() {
    needs_counter
    rm -f counts
    printf '%s\n' "$@" >launch.sim
    try env CLBATCH_COUNTS=counts oclgrind-kernel --quick --build-options "-O2 -I$ROOT" \
        --plugins "$XDG_CACHE_HOME"/clbatch/*-plugin.so launch.sim
}

# count_pattern KERNEL GROUPS GROUP N
count_pattern() {
    count "$PATTERNS" "$1" "$(($2 * $3)) 1 1" "$3 1 1" "<size=4> $4" "<size=$((1 << 20)) fill=0>"
}

# count_of COMMENT COUNTER: its sum over the line of patterns.cl that ends with that comment.
count_of() {
    awk -v line="$(grep -n "// $1\$" "$PATTERNS" | cut -d: -f1)" -v name="$2" '
        $1 == "location" && $2 == line {
            for (i = 5; i <= NF; i++) if (index($i, name "=") == 1) sum += substr($i, length(name) + 2)
        }
        END { printf "%.0f", sum }' counts
}

# line_counts COMMENT COUNTER=COUNT...
line_counts() {
    local pair got
    for pair in "${@:2}"; do
        got=$(count_of "$1" "${pair%=*}")
        [[ $got == "${pair#*=}" ]] || fail "'$1' has $got instead of $pair" || return
    done
}

# is_near GOT WANTED PERCENT
is_near() {
    holds "100 * $1 >= (100 - $3) * $2 && 100 * $1 <= (100 + $3) * $2"
}

# forecast LINE...: the file `out` gets the microseconds, the limit and the findings.
forecast() {
    printf '%s\n' "$@" | "$BATS_FILE_TMPDIR/forecast" >out
}

# ---- the counter ---------------------------------------------------------------------------------

@test "global memory is counted in sectors and lines" {
    count_pattern global_memory 1 32 0
    line_counts 'side by side' STORES=1 SECTORS=4 SECTORS_NEEDED=4 LINES=1 GLOBAL_TURNS=1 LOADS=0
    line_counts 'shifted' SECTORS=5 SECTORS_NEEDED=4 LINES=2 STORED_SECTORS=5 STORED_LINES=2
    line_counts 'a line apart' SECTORS=32 SECTORS_NEEDED=4 LINES=32 GLOBAL_TURNS=32
    line_counts 'one word' LOADS=1 SECTORS=1 FRESH_SECTORS=1 STORED_SECTORS=0
    line_counts 'partly again' SECTORS=4 FRESH_SECTORS=3
    line_counts 'vload4' LOADS=4 SECTORS=64 FRESH_SECTORS=16
    line_counts 'aligned' LOADS=1 SECTORS=16
    line_counts 'uint4' LOADS=1 SECTORS=16 GLOBAL_TURNS=4
}

@test "local memory is counted in turns of its banks" {
    count_pattern local_memory 1 32 0
    line_counts 'every other word' LOCAL_REQUESTS=1 LOCAL_TURNS=2 FEWEST_TURNS=1
    line_counts 'one bank' LOCAL_TURNS=32 FEWEST_TURNS=1
    line_counts 'padded' LOCAL_TURNS=1
    line_counts 'broadcast' LOCAL_TURNS=1
    line_counts 'four words' LOCAL_ATOMICS=1 LOCAL_ATOMIC_TURNS=8
    line_counts 'private' PRIVATE_LINES=8 PRIVATE_SECTORS=32 STORED_LINES=8 STORED_SECTORS=32
    line_counts 'in the same array' PRIVATE_LINES=1 STORED_SECTORS=0
    line_counts 'a register' PRIVATE_LINES=0 INSTRUCTIONS=0
    grep -q "^launch local_memory 1 32 $((33 * 32 * 4)) " counts
}

@test "the components of a vector go in one request, but a lone one wastes its sectors" {
    count_pattern components 1 32 0
    # The compiler gives a load the line where its component is used.
    holds "$(count_of 'taken apart' LOADS) + $(count_of 'put together' LOADS) == 1"
    line_counts 'put together' STORES=1 STORED_SECTORS=16 STRIDED=0
    line_counts 'alone' STORES=1 SECTORS=16 SECTORS_NEEDED=4 STRIDED=1
}

@test "a load that its block has made already is dropped, unless a store came between" {
    count_pattern repeats 1 64 0
    line_counts 'first load' LOADS=2
    line_counts 'the same again' LOADS=0
    line_counts 'after a store' LOADS=2
}

@test "lines are cold only at addresses from the data, and only the first time" {
    count_pattern scattered 4 32 0
    line_counts 'from the data' COLD_LINES=32 STORES=4
    line_counts 'computed' COLD_LINES=0 STORES=4
}

@test "data is followed through copies and local memory, so blank arrays cannot stand for it" {
    count_pattern staged 1 32 0
    line_counts 'by way of local memory' STORES=1 STEERED=1
    line_counts 'from a table without data' STORES=1 STEERED=0
    CLBATCH_BLANK=1 count_pattern copied_record 1 32 0
    [[ $(<counts) == 'excuse '*'depend'* ]]
    CLBATCH_BLANK=1 count_pattern staged 1 32 0
    [[ $(<counts) == 'excuse '*'depend'* ]]
}

@test "nor can they for a long division, whose price depends on its operands" {
    count_pattern wide_remainder 1 32 7
    grep -q '^launch' counts
    CLBATCH_BLANK=1 count_pattern wide_remainder 1 32 7
    [[ $(<counts) == 'excuse '*'depend'* ]]
}

@test "each instruction is counted for its unit, once a warp" {
    count_pattern arithmetic 1 64 3
    line_counts 'integer' INTEGERS=2 INSTRUCTIONS=4 LANES=128 GROUP_STEPS=2 # with the store
    line_counts 'multiply' MULTIPLIES=2 INTEGERS=0
    line_counts 'float' FLOATS=2
    line_counts 'double' DOUBLES=2 FLOATS=0
    line_counts 'special' SPECIALS=2
    line_counts 'function' FUNCTIONS=2
    line_counts 'logarithm' FUNCTIONS=6
    line_counts 'power' FUNCTIONS=18
    line_counts 'division' DIVISIONS=2
    line_counts 'by an argument' DIVISIONS=0 INTEGERS=10
    line_counts 'long division' LONG_DIVISIONS=2 DIVISIONS=0
    line_counts 'short operands' LONG_DIVISIONS=0 DIVISIONS=2
    line_counts 'rotation' INTEGERS=2
}

@test "lanes that part at a branch take turns, and meet again" {
    count_pattern branches 1 64 40
    line_counts 'one at a time' STORES=40 SECTORS=40
    line_counts 'every eighth' STORES=2 SECTORS=8
    line_counts 'together again' STORES=2 SECTORS=8
    line_counts 'barrier' BARRIERS=2 MEETINGS=1
    line_counts 'two in a row' NEAR_WAITS=2 FAR_WAITS=2
}

@test "steps wait for the results that they need, and the loads of unrolled rounds wait together" {
    count_pattern waiting 1 64 16
    line_counts 'chain' CHAINED_STEPS=3
    line_counts 'long chain' CHAINED_STEPS=25 # a division, an exponential and the store
    line_counts 'unrolled' LOADS=32 NEAR_WAITS=4
    line_counts 'short loop' LOADS=32 NEAR_WAITS=1
    line_counts 'between atomics' LOADS=32 NEAR_WAITS=16
}

@test "atomics are hot only where several groups meet" {
    count_pattern atomics 1000 32 0
    line_counts 'combined' ATOMICS=1000 ATOMIC_TURNS=1000 HOT_TURNS=1000
    line_counts 'two words' ATOMICS=1000 HOT_TURNS=16000
    line_counts 'its own' ATOMIC_TURNS=16000 HOT_TURNS=0
}

@test "long loops are counted without being run, also triangles and loops with a guard" {
    count_pattern triangle 1 32 64000
    is_near "$(count_of nested STORES)" $((64000 * 64001 / 2)) 1
    line_counts 'first quarter' STORES=$((250 * 64000 / 32))
}

@test "a sample of the groups finds work that is spread unevenly" {
    count_pattern uneven 100000 32 0
    is_near "$(count_of 'by group' STORES)" $((100000 * 99999 / 2)) 10
    count_pattern first_few 100000 32 5000
    line_counts 'few groups' STORES=$((64 * 5000))
    count "$PATTERNS" first_few "$((5000 * 32)) 300 1" '32 1 1' '<size=4> 5000' '<size=4> 0'
    line_counts 'few groups' STORES=$((64 * 300 * 5000))
}

@test "data that is loaded again is counted by how much came between" {
    count_pattern two_passes 1 32 8192 # 32 KiB, which are 1024 sectors
    line_counts 'first pass' FRESH_SECTORS=1024 AFTER_4K=0
    line_counts 'second pass' FRESH_SECTORS=0 AFTER_4K=1024 AFTER_16K=1024 AFTER_64K=0
    count_pattern two_passes 1 32 131072 # 512 KiB
    line_counts 'second pass' AFTER_64K=16384 AFTER_256K=16384
    line_counts 'stored again' AFTER_256K=16384 FRESH_SECTORS=0
}

@test "what cannot be foreseen gets an excuse, and no counts" {
    count_pattern swaps 100 32 0
    [[ $(<counts) == 'excuse '*compare-and-swap* ]]
    count_pattern unforeseen 1 32 1000
    [[ $(<counts) == 'excuse '*'run too long'* ]]
    count_pattern two_passes 1 32 1000000
    [[ $(<counts) == $'excuse it reaches outside an array\nchecked' ]]
    grep -q '^In the sample: Read out of range$' err
}

# ---- the model -----------------------------------------------------------------------------------

# Each case strains one part of 132 units at 1.98 GHz. A launch adds 5 us, and the judge 53 us.
@test "the model gives the time of the part that is strained" {
    forecast 'launch k 1320 256 0 0 1' 'location 1 - 0 INSTRUCTIONS=1045440000 GROUP_STEPS=130680000 in k.cl'
    is_near "$(head -n 1 out)" 1058 2 # 4 instructions a cycle
    out_has '^arithmetic$'
    forecast 'launch k 1320 256 0 0 1' 'location 1 t 0 LOCAL_TURNS=522720000 FEWEST_TURNS=522720000 in k.cl'
    is_near "$(head -n 1 out)" 2058 2 # a turn a cycle
    out_has '^local memory$'
    forecast 'launch k 1320 256 0 0 1' 'location 1 x 3e9 FRESH_SECTORS=93750000 in k.cl'
    is_near "$(head -n 1 out)" 1058 10 # about 3 TB/s
    out_has '^memory bandwidth$'
    forecast 'launch k 1 256 0 0 1' 'location 1 t 0 LOCAL_TURNS=1980000 FEWEST_TURNS=1980000 in k.cl'
    is_near "$(head -n 1 out)" 1058 2 # one group has only one unit
}

@test "the model adds launches up, and takes any text for counts" {
    local launch=('launch k 132 256 0 0 1' 'location 1 t 0 LOCAL_TURNS=261360000 FEWEST_TURNS=261360000 in k.cl')
    forecast "${launch[@]}" "${launch[@]}" "${launch[@]}"
    is_near "$(head -n 1 out)" 3069 2
    forecast 'location 1' 'launch' 'location -5 x nan LOADS=inf NONSENSE=1 SECTORS=-1 in' 'launch k 1e99 0 nan'
    out_has '^[0-9]+$'
}

@test "addresses from the data miss the cache by their array's size, and a store moves twice as much" {
    local cold='COLD_LINES=1e8 in k.cl'
    forecast 'launch k 1320 256 0 0 1' "location 1 x 2e7 LOADS=1 $cold"
    holds "$(head -n 1 out) < 100"
    forecast 'launch k 1320 256 0 0 1' "location 1 x 52428800 LOADS=1 $cold"
    is_near "$(head -n 1 out)" 1547 2 # half of them miss
    forecast 'launch k 1320 256 0 0 1' "location 1 x 52428800 STORES=1 $cold"
    is_near "$(head -n 1 out)" 3036 2
}

@test "chunks of their own send lanes to memory, once their lines are more than the cache holds" {
    local full='launch k 1320 256 0 0 1'
    local chunks='LOADS=1056000 STRIDED=1056000 LINES=33792000 SECTORS=33792000 SECTORS_NEEDED=4224000'
    forecast "$full" "location 1 x 4e8 $chunks FRESH_SECTORS=4224000 in k.cl" # 256 KiB on each unit
    holds "$(head -n 1 out) < 200"
    forecast "$full" "location 1 "{x,y}" 4e8 $chunks FRESH_SECTORS=4224000 in k.cl"
    is_near "$(head -n 1 out)" 1465 2 # three visits in four
    forecast "$full" "location 1 "{x,y}" 4e8 $chunks FRESH_SECTORS=42240 in k.cl" # warps share lines
    holds "$(head -n 1 out) < 200"
}

@test "private arrays that fit no cache go to memory" {
    local location='location 1 mine 0 PRIVATE_SECTORS=1e9 in k.cl'
    forecast 'launch k 1320 256 0 0 1 16' "$location"
    holds "$(head -n 1 out) < 100"
    forecast 'launch k 1320 256 0 0 1 65536' "$location"
    is_near "$(head -n 1 out)" 10700 10 # 32 GB at about 3 TB/s
}

# saved NAME PERCENT: the counts in tests/estimate give about the time that the H100 took.
saved() {
    forecast "$(<"$ROOT/tests/estimate/$1.counts")"
    is_near "$(head -n 1 out)" "$(awk -F , "/$1/"' { printf "%.0f", $3 * 1e6 }' "$KERNELS/h100.csv")" "$2"
}

@test "saved counts give the times that were measured" {
    saved matmul-04 10
    saved matmul-10 25
    saved vecdot-01 10
}

# ---- the findings --------------------------------------------------------------------------------

# first_finding NUMBER ACROSS DOWN GROUP [TOPIC TEXT]: for that kernel of the ladder, in so many
# groups. The finding is on the line that holds the text.
first_finding() {
    local across down
    read -r across down <<<"$4"
    if [[ $1 == matmul* ]]; then
        count "$KERNELS/$1"-*.cl matmul "$(($2 * across)) $(($3 * down)) 1" "$4 1" '<size=4> '{2039,2029,2027} \
            "<size="{$((2039 * 2027 * 4)),$((2027 * 2029 * 4)),$((2039 * 2029 * 4))}" noinit>"
    else
        count "$KERNELS/$1"-*.cl vecdot "$(($2 * across)) 1 1" "$4 1" '<size=4> '{1073741827,5,7,0}
    fi
    grep -q '^location' counts
    forecast "$(<counts)"
    [[ $(sed -n 3p out) == "${5:+$5: line $(grep -nF "$6" "$KERNELS/$1"-*.cl | cut -d: -f1)}" ]] ||
        fail "$1:" "$(cat out)"
}

@test "each matmul of the ladder is told what holds it back, and the best are told nothing" {
    first_finding matmul-01 127 128 '16 16' 'uncoalesced access' 's += a'
    first_finding matmul-02 127 128 '16 16' 'too little work for each load' 's += a'
    first_finding matmul-03 127 128 '16 16' 'too little work for each load' 's += ta'
    first_finding matmul-04 64 255 '32 8' 'bank conflicts' 's += ta'
    first_finding matmul-05 64 255 '32 8' 'too little work for each load' 's += ta'
    first_finding matmul-06 64 64 '32 8' 'too little work for each load' '+= ta'
    first_finding matmul-07 32 32 '16 16'
    first_finding matmul-09 16 16 '16 16'
    first_finding matmul-10 1 32 '1 64' 'too few groups' '+='
}

@test "and so is each vecdot" {
    first_finding vecdot-01 4194305 1 '256 1' 'contended atomics' 'atomic_add'
    first_finding vecdot-02 4194305 1 '256 1' 'too little work for each work-item' '+= t'
    [[ $(<out) != *'idle lanes'* ]]
    first_finding vecdot-03 4194305 1 '256 1' 'bank conflicts' '+= t'
    first_finding vecdot-04 4194305 1 '256 1' 'too little work for each work-item' 'atomic_add'
    first_finding vecdot-05 16385 1 '256 1'
    first_finding vecdot-06 4194305 1 '256 1' 'too little work for each work-item' 'atomic_add(sum'
}

@test "the plainest transpose is also told of its strided write, which its many groups hide" {
    local kernel=("$KERNELS"/transpose-1-*.cl)
    count "${kernel[0]}" transpose '6400 6000 1' '8 8 1' '<size=4> '{6000,6400} '<size=153600000 noinit>'{,}
    forecast "$(<counts)"
    sed -i 1,2d out
    out_is 'too little work for each work-item: line 4' 'uncoalesced access: line 6'
}

# ---- the report ----------------------------------------------------------------------------------

# bats test_tags=slow
@test "on a CPU the estimate leads, and neither the seed nor isolation changes it" {
    needs_counter
    cp "$KERNELS"/vecdot-03-*.cl mine.cl
    judge --count 1 --seed 1 --profile mine.cl
    sed -n 2,4p out >first
    grep -Eq '^  estimate: [4-8][.0-9]* ms on an NVIDIA H100, for n = 1073741827; limited by' first
    grep -q '^    mine.cl:14: t\[at\] += t\[at + s\];$' first
    out_has '^    mine.cl:18 .* 1.0 +0 +0 +0 +4.194e\+06 +0  atomic_add' # one for each group
    judge --count 1 --seed 2 --isolate=none mine.cl
    sed -n 2,4p out | cmp - first
    [[ $(<out) != *'profile by'* ]]
}

# bats test_tags=slow
@test "where the cost depends on the data, the arrays are filled" {
    needs_counter
    local folder=$ROOT/examples/assignments/histogram
    grep -v speed "$folder/histogram.c" >histogram.c
    judge --count 1 --max-size 6400 --profile --assignment histogram.c "$folder/AC/slow.cl"
    verdict_is "$folder/AC/slow.cl" AC 'estimate: .* for n = 6400, bins = 256;' 'slow.cl:5 .* 800 +800 +0 +200 +0 '
}

# bats test_tags=slow
@test "with no estimate, one line says why, and the verdict stands" {
    needs_counter
    vary dot swap.cl 's/atomic_add\(sum, (.*)\);/for (uint old = 0, seen; (seen = atomic_cmpxchg(sum, old, old + \1)) != old;) old = seen;/'
    judge --count 1 --max-size 1000 swap.cl
    verdict_is swap.cl AC '^  no estimate: .*compare-and-swap'
    mkdir bin
    printf '%s\n' '#!/bin/sh' 'echo "error: oclgrind/Plugin.h: No such file" >&2; exit 1' >bin/g++
    chmod +x bin/g++
    PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/cache judge --count 1 --max-size 1000 swap.cl
    verdict_is swap.cl AC '^  no estimate: .*liboclgrind-dev'
}

# bats test_tags=slow
@test "advice names a missing per-item line, pow and double constants, and spares a gather" {
    needs_counter
    printf '#pragma clbatch %s\n' 'size n 1..999 timed 16000000' 'in uint at[n] 0..n-1' 'in float x[n] 0.0..1.0' \
        'out float y[n]' 'tolerance 1e-4 1e-4' 'launch k(n, at, x, y) over n group 256' >job.c
    echo 'void reference(uint n, const uint *at, const float *x, float *y) {
        for (uint i = 0; i < n; i++) y[i] = x[at[i]]; }' >>job.c
    cat >gather.cl <<'END'
kernel void k(uint n, global const uint *at, global const float *x, global float *y) {
    uint i = get_global_id(0);
    if (i >= n) return;
    float v = x[at[i]], s = 1;
    y[i] = s > 9 ? 0 : v;
}
END
    vary gather.cl pow.cl 's/s = 1;/&\nfor (int j = 0; j < 500; j++) s = pow(s * v, 2);/'
    vary gather.cl double.cl 's/s = 1;/&\nfor (int j = 0; j < 500; j++) s = s * 0.1 + v;/'
    judge --count 1 --assignment job.c --report marks {gather,pow,double}.cl
    verdict_is pow.cl AC '^    A call of pow'
    verdict_is double.cl AC 'Write .0.1f'
    grep -q 'Write <code>0.1f</code>' marks/double.cl/report.html
    verdict_is gather.cl AC estimate:
    ! grep '^    ' report || fail "a gather cannot take that advice"
    cp "$SUBMISSIONS/no-per-item.cl" .
    judge --count 1 --assignment "$ROOT/examples/assignments/histogram/histogram.c" no-per-item.cl
    verdict_is no-per-item.cl AC '15 of 16 work-items have no input' '// per-item 16'
    ! grep -i 'contended' report || fail "it combines its results already"
}

# bats test_tags=slow
@test "a private array is said to lie in memory only if an index is not known" {
    needs_counter
    cp "$KERNELS"/median-3-*.cl insertion.cl
    cp "$KERNELS"/median-1-*.cl bubble.cl
    judge --count 1 --assignment "$KERNELS/median.c" insertion.cl bubble.cl
    verdict_is insertion.cl AC 'A private array in memory.* into .window.'
    verdict_is bubble.cl AC estimate:
    ! grep 'private array' report || fail "its loops have fixed lengths"
}

# bats test_tags=slow
@test "neither a reduction nor a count in place is told to form more results from its loads" {
    needs_counter
    cp "$SUBMISSIONS/all-read.cl" "$KERNELS"/collatz-2-*.cl .
    judge --count 1 --assignment "$KERNELS/maximum.c" all-read.cl
    verdict_is all-read.cl AC 'limited by local memory' 'Too little work for each work-item'
    ! grep 'for each load' report || fail "a group has only one result" || return
    judge --count 1 --assignment "$KERNELS/collatz.c" collatz-2-*.cl
    verdict_is collatz-2-*.cl AC 'Repeated stores'
    ! grep 'for each load' report || fail "it loads only its own result"
}

@test "a program whose tests are tiny still gets findings and the table" {
    needs_counter
    vary_example slow vecdot.cl 's/mine \+= (.*);/atomic_add(sum, \1);/'
    judge --count 24 --max-size 1000 --profile slow
    verdict_is slow AC '^    vecdot.cl:15: atomic_add' 'all groups queue' '^    vecdot.cl:15 +[0-9]'
    out_has '^  estimate: .* for its 24 launches on the full test; limited by the launch itself$'
}
