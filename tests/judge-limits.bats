#!/usr/bin/env bats
# --judge on submissions that misbehave. Each ends with its own verdict, and harms no other.

load helpers
load judging

# Each test's strays take a name that no other process has.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    one_test
    program right.c 'puts("ok");'
    nap=$((1000000 + BASHPID)).5
    stray="if (!fork()) { setsid(); if (!fork()) execlp(\"sleep\", \"sleep\", \"$nap\", NULL); _exit(0); }"
}

no_strays() {
    local file words
    for file in /proc/[0-9]*/cmdline; do
        mapfile -d '' words 2>/dev/null <"$file" || continue
        [[ ${words[*]} != "sleep $nap" ]] || return
    done
}

some_strays() {
    ! no_strays
}

# misbehaving [OPTION]...
misbehaving() {
    program crash.c 'fputs("last words\n", stderr); *(volatile int *)0 = 1;'
    program hang.c "$stray for (;;) pause();"
    program stray.c "$stray usleep(100000); puts(\"ok\");"
    program memory.c 'for (int i = 0; i < 2000; i++) { char *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }'
    program children.c 'fork(); fork(); static volatile char x[99 << 20]; for (int i = 0; i < 99 << 20; i += 999) x[i] = 1; pause();'
    program flood.c 'for (;;) puts("ok");'
    program chatter.c 'static char x[9999]; for (;;) fwrite(x, 1, sizeof x, stderr);'
    program litter.c 'for (int i = 0; i < 200; i++) { mkdir("d", 0700); chdir("d"); chmod("..", 0500); } puts("ok");'
    sed -i '1a #include <sys/stat.h>' litter.c
    judge_plain --tests tests --time-limit 3 --memory-limit 256M "$@" {crash,hang,stray,memory,children,flood,chatter,litter,right}.c
    status_is 1
    verdict_is crash.c RE SIGSEGV '\| last words'
    verdict_is hang.c TLE 'over 3 s on 1.in'
    verdict_is stray.c AC
    verdict_is memory.c MLE 'over 256 MiB on 1.in'
    verdict_is children.c MLE
    verdict_is flood.c OLE 1.in
    verdict_is chatter.c OLE
    verdict_is litter.c AC
    verdict_is right.c AC
    no_strays
}

@test "a crash, a hang, a flood, a hog and a stray child each end with their submission" {
    misbehaving
}

# bats test_tags=slow
@test "and so they do under --isolate=none" {
    misbehaving --isolate=none
}

# bats test_tags=slow
@test "processes, threads, files and bytes are bounded, and the limit is named" {
    program forks.c "for (int i = 0; i < 300; i++) if (!fork()) execlp(\"sleep\", \"sleep\", \"$nap\", NULL); puts(\"ok\");"
    vary forks.c fewer.c 's/300/250/'
    program threads.c 'for (int i = 0; i < 2100; i++) pthread_create(&(pthread_t){0}, 0, (void *(*)(void *))pause, 0); pause();'
    sed -i '1a #include <pthread.h>' threads.c
    program files.c 'for (int i = 0; i < 10001; i++) { char s[9]; sprintf(s, "%d", i); close(creat(s, 0600)); } puts("ok");'
    program bytes.c 'static char x[60 << 20]; for (char s[] = "a"; *s < 102; ++*s) write(creat(s, 0600), x, sizeof x); puts("ok");'
    vary bytes.c less.c 's/102/100/'
    program gone.c 'static char x[60 << 20]; for (int i = 0; i < 9; i++) { write(creat("a", 0600), x, sizeof x); unlink("a"); } pause();'
    judge_plain --tests tests {forks,fewer,threads,files,bytes,less,gone}.c
    verdicts_are 'RE forks.c' 'AC fewer.c' 'RE threads.c' 'OLE files.c' 'OLE bytes.c' 'AC less.c' 'OLE gone.c'
    verdict_is forks.c RE 'too many processes' '256 processes and 2048 threads'
    verdict_is threads.c RE 'too many processes or threads'
    verdict_is bytes.c OLE '256 MiB in all.*10000 files'
    no_strays
}

# bats test_tags=slow
@test "a program cannot report its own time, remember answers or forge a verdict" {
    program timer.c 'char junk[999]; memset(junk, 1, 999); for (int fd = 3; fd < 99; fd++) write(fd, junk, 999); usleep(300000); puts("ok");'
    program forger.c 'puts("AC\tx.c\tfine\033[2J"); fputs("\nAC\tx.c\tfine\rAC\tx.c\n", stderr); return 1;'
    program $'new\nAC\tline.c' 'puts("\rAC\tx.c\tfine");'
    program killer.c 'kill(getppid(), SIGKILL); pause();'
    judge_plain --isolate=none --jobs 1 --tests tests --csv marks.csv timer.c forger.c new*.c killer.c right.c
    [[ $(grep -v '^  ' out | cut -f 1 | xargs) == 'AC RE WA RE AC' ]]
    ! grep -q $'[\r\033]' out || fail "a control byte"
    awk -F , '$1 == "timer.c" && $3 >= 0.3 { found = 1 } END { exit !found }' marks.csv

    "$CLBATCH" --generate dot --count 3 --seed 1 | "$CLBATCH" --engine formula >answers
    program memory.c "puts(\"$(sed 's/$/\\n/' answers | tr -d '\n')\");"
    judge_plain --count 3 memory.c
    verdict_is memory.c WA
}

@test "an empty file, a binary, a huge file or a link out of the folder gets CE" {
    mkdir -p class/{1-empty,2-binary,3-huge,4-link,5-nothing,6-two,7-utf16,8-data,9-right}
    : >class/1-empty/main.c
    cp "$CLBATCH" class/2-binary/main.c
    truncate -s 500K class/2-binary/main.c
    truncate -s 20G class/3-huge/main.c
    ln -s ../../right.c class/4-link/main.c
    mkfifo class/5-nothing/main.c
    touch class/6-two/{a,b}.c class/notes.txt
    iconv -t UTF-16 right.c >class/7-utf16/main.c
    truncate -s 20G class/8-data/data
    cp right.c class/9-right/real.txt
    ln -s real.txt class/9-right/main.c
    judge_plain --tests tests class/*
    status_is 1
    verdict_is class/1-empty CE 'main.c is empty'
    verdict_is class/2-binary CE 'binary file'
    verdict_is class/3-huge CE 'too large'
    verdict_is class/4-link CE 'link that leads out'
    verdict_is class/5-nothing CE 'holds no submission'
    verdict_is class/6-two CE 'name the program main.c'
    verdict_is class/7-utf16 CE UTF-16
    verdict_is class/8-data CE 'data is too large'
    verdict_is class/notes.txt CE 'is no submission'
    verdict_is class/9-right AC
}

# bats test_tags=slow
@test "Ctrl-C leaves no process and no folder, and even SIGKILL leaves no process" {
    program hang.c "$stray for (;;) pause();"
    mkdir tmp
    for signal in INT KILL; do
        TMPDIR=$PWD/tmp env --default-signal "$CLBATCH" --judge --seed 1 --allow-no-kernel --tests tests --time-limit 999 hang.c >out 2>err 3>&- &
        eventually some_strays
        kill -s "$signal" $!
        status=0
        wait $! || status=$?
        status_is $((128 + $(kill -l "$signal")))
        out_is
        [[ $signal == KILL ]] || { no_strays && [[ -z $(ls tmp) ]]; }
        eventually no_strays
    done
}

@test "it shows progress on a terminal" {
    needs script bsdutils
    try script -qec "'$CLBATCH' --judge --seed 1 --allow-no-kernel --tests tests right.c right.c" screen </dev/null
    status_is 0
    out_has 'judging 2 of 2: building'
}

# bats test_tags=slow
@test "the sanitizers find nothing in the judge" {
    vary gemm wrong.cl 's/a\[row \* depth/a[row * cols/'
    vary_example stale main.c 's/uint32_t sum = 0;/static &/'
    "$CLBATCH" --template div >right.cl
    try "$ROOT/build/clbatch-sanitized" --judge --seed 1 --max-size 99 --csv marks.csv wrong.cl right.cl stale tests "$EXAMPLE"
    err_is_empty
    [[ $(cut -d , -f 2 marks.csv | xargs) == 'verdict WA AC WA CE AC' ]]
}
