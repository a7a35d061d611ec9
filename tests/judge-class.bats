#!/usr/bin/env bats
# A class on all the cores, and marks that depend on nothing but the work, the options and the seed.

load helpers
load judging

HISTOGRAM=$ROOT/examples/assignments/histogram

# meeting NAME OTHER: a program that leaves the file NAME, and waits for the file OTHER.
meeting() {
    program "$1.c" "creat(\"$PWD/$1\", 0600); while (access(\"$PWD/$2\", F_OK)) usleep(9999); puts(\"ok\");"
}

@test "--jobs judges that many at once, and reports them in order" {
    one_test
    meeting ann cy
    program bob.c 'puts("no");'
    meeting cy ann
    judge_plain --isolate=none --tests tests --jobs 2 --time-limit 200 ann.c bob.c cy.c
    verdicts_are 'AC ann.c' 'WA bob.c' 'AC cy.c'
    rm ann cy
    judge_plain --isolate=none --tests tests --jobs 1 --time-limit 0.5 ann.c cy.c
    verdicts_are 'TLE ann.c' 'AC cy.c'
    judge --jobs 0 ann.c
    status_is 2
}

@test "a class that is larger than the room for waiting results loses and swaps nobody" {
    one_test
    program 00.c 'sleep(1); return 1;'
    expected=('RE 00.c')
    for n in {10..49}; do
        : >"$n.c"
        expected+=("CE $n.c")
    done
    judge_plain --tests tests --jobs 2 ./*.c
    sed -i 's,\t\./,\t,' out
    verdicts_are "${expected[@]}"
    verdict_is 49.c CE '49.c is empty'
}

@test "a race gets UB and no points, whether its answers were right or wrong" {
    sed 's/1000000/9999/; s/32000000/9999/' "$HISTOGRAM/histogram.c" >histogram.c
    cp "$HISTOGRAM/UB/no-atomic.cl" lucky.cl
    vary lucky.cl unlucky.cl 's/\]\]\+\+/]] += 2/'
    cp "$HISTOGRAM/UB/reads-past-the-end.cl" reads.cl
    judge --assignment histogram.c --report marks {lucky,unlucky,reads}.cl
    verdict_is unlucky.cl UB 'this time, .* wrong' 'smallest failing case'
    holds "$(grep -c 'Oclgrind saw' report) == 1"
    marks submission verdict score reason
    race='UB|0|it can be right only by luck: there is a data race in global memory at line 5'
    out_is "lucky.cl|$race" "unlucky.cl|$race" \
        'reads.cl|UB|50|the answers are right, but there is a read out of range at line 4'
    json marks/lucky.cl/results.json '[t["status"] for t in it["tests"]] == ["failed"] * 6'
}

@test "a kernel with undefined behaviour earns no points for speed, however fast it is" {
    needs_counter
    sed 's/1000000/9999/; s/32000000/9999/' "$HISTOGRAM/histogram.c" >histogram.c
    vary "$HISTOGRAM/AC/slow.cl" reads.cl 's/^kernel.*\{/& if (n == 3) { volatile uint past = x[n]; }/'
    judge --assignment histogram.c --report marks reads.cl
    verdict_is reads.cl UB '^  estimate: [0-9.]+ us' 'only AC can meet it'
    json marks/reads.cl/results.json '[t["score"] for t in it["tests"][3:]] == [0] * 3 and it["score"] == 50'
}

# bats test_tags=slow
@test "a kernel that is wrong only near the highest size has one score, whatever the seed" {
    sed 's/1000000/9999/; /speed/d' "$HISTOGRAM/histogram.c" >histogram.c
    vary "$HISTOGRAM/AC/slow.cl" short.cl 's/^kernel.*\{/& n = min(n, 9900u);/'
    for seed in 1 2 3; do
        judge --seed $seed --assignment histogram.c --report marks short.cl
        marks verdict score
        out_is 'WA|0'
    done
}

@test "a kernel is timed on a CPU only if that is named, and is otherwise reported the same each time" {
    "$CLBATCH" --template dot >dot.cl
    judge --seed 7 --max-size 9999 --report marks dot.cl
    verdict_is dot.cl AC 'is right on 33 problems$' '^  estimate: '
    mv out first
    marks seconds
    out_is ''
    json marks/dot.cl/results.json '[row["name"] for row in it["leaderboard"]] == ["estimate"]'
    judge --seed 7 --max-size 9999 --jobs 2 dot.cl dot.cl
    out_matches <(cat first first)

    judge --max-size 9999 --device cpu --report timed dot.cl
    verdict_is dot.cl AC 'of the best speed' '^    yours +[0-9.]+ .?s' '^    template +[0-9]' '^    clbatch +[0-9]'
    IFS=, read -r _ _ _ _ seconds estimate _ < <(tail -n 1 timed/marks.csv)
    json timed/dot.cl/results.json "abs(it['extra_data']['seconds'] - $seconds) < 1e-6"
    json timed/dot.cl/results.json "abs(it['extra_data']['estimate'] - $estimate) < 1e-9"
}

# bats test_tags=slow
@test "Ctrl-C in the middle of a class gives nobody a false verdict, and leaves nothing behind" {
    one_test
    mkdir tmp class
    for n in {1..40}; do program "class/$n.c" 'puts("ok");'; done
    for lines in 1 9 17 25; do
        : >out # or the lines of the round before could be counted
        TMPDIR=$PWD/tmp env --default-signal "$CLBATCH" --judge --seed 1 --allow-no-kernel --tests tests --jobs 6 class/* >out 2>err 3>&- &
        eventually awk "END { exit NR < $lines }" out
        kill -INT $!
        wait $! || true
        [[ $(grep -v '^  ' out | cut -f 1 | sort -u) == AC && -z $(ls tmp) ]] || fail "$(ls -R tmp; cat out)"
        err_is_empty
    done
}
