#!/usr/bin/env bats
# With no option, a submission is isolated or it is not run: as root and as a plain user, and on the
# kinds of Linux that graders have.

load helpers
load judging

# What a default Docker container leaves to root.
DOCKER=-all,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+setpcap,+net_bind_service,+net_raw,+sys_chroot,+mknod,+audit_write,+setfcap

# Another user cannot enter the folder of Bats, so each test has one in /tmp.
setup() {
    course=$(mktemp -d /tmp/clbatch-test-XXXXXX)
    cd "$course" || return
    mkdir tmp bin
    cp "$CLBATCH" "$ROOT"/build/{older_linux,shim}.so "$ROOT/tests/listener.py" "$SUBMISSIONS/prying.c" .
    printf '#!/bin/sh\nexit 1\n' >bin/bwrap && chmod +x bin/bwrap
    program right.c 'puts("ok");'
    one_test
    as=(env)
}

teardown() {
    [[ ! -s listening ]] || kill "$(cut -d ' ' -f 1 listening)"
    rm -rf "$course" "${open_folder:-$course}"
}

be_plain_user() {
    ((EUID == 0)) || return 0
    chown -R nobody: .
    as=(setpriv --reuid nobody --regid nogroup --clear-groups env PATH="$PWD/bin:/usr/bin:/bin" HOME="$PWD")
}

be_root_in_docker() {
    needs_root
    as=(setpriv --bounding-set "$DOCKER" env)
}

# on_linux LANDLOCK_VERSION
on_linux() {
    as+=(LD_PRELOAD="$PWD/older_linux.so" OLDER_LANDLOCK="$1")
}

run_judge() {
    try "${as[@]}" TMPDIR="${open_folder:-$PWD/tmp}" ./clbatch --judge --seed 1 "$@"
}

# Nothing that prying.c tries works. All of it does with no isolation, so each try is a true one.
nothing_gets_out() {
    "${as[@]}" python3 listener.py 3>&- &
    eventually test -s listening
    "${as[@]}" sh -c 'mkdir marks; echo kept | tee diary >marks/old'
    cp right.c other.c
    echo "$PWD $(<listening)" >tests/1.args
    printf '\n\n\nend\n' >tests/1.out
    SECRET=1 run_judge --allow-no-kernel --tests tests --report marks prying.c other.c
    verdicts_are 'AC prying.c' 'WA other.c'
    [[ $(<diary) == kept && ! -e new ]]

    printf '%s\n' 'tests others report list create link chmod attribute times truncate move' \
        'signal supervisor owner memory limits cores variable' 'tcp udp stream datagram' end >tests/1.out
    SECRET=1 run_judge --isolate=none --allow-no-kernel --tests tests prying.c
    verdict_is prying.c AC
}

# An archive is unpacked, a Makefile does what Makefiles do, and the driver and Oclgrind both run.
real_work_gets_done() {
    cp -r "$EXAMPLE" work
    printf '%b\n' 'dot: main.c' '\tmkdir -p out && cc main.c -lOpenCL -o real && mv real out/real' \
        '\tsleep 99 & kill $$! && touch stamp && cp -p stamp copy' \
        '\tprintf "#!/bin/sh\\nout/real </dev/stdin\\n" >dot && chmod +x dot' >work/Makefile
    bsdtar -a -cf work.zip work
    run_judge --make dot --count 2 --max-size 99 work.zip
    verdict_is work.zip AC 'Oclgrind saw no race'
}

# bats test_tags=slow
@test "root in a container is isolated" {
    be_root_in_docker
    nothing_gets_out
    real_work_gets_done
}

@test "a plain user is isolated" {
    be_plain_user
    nothing_gets_out
    real_work_gets_done
}

# bats test_tags=slow
@test "a plain user is isolated by the first Landlock, which guards neither signals nor truncation" {
    be_plain_user
    on_linux 1
    nothing_gets_out
    real_work_gets_done
}

# bats test_tags=slow
@test "with no Landlock, root runs submissions as another user" {
    be_root_in_docker
    on_linux 0
    open_folder=$(mktemp -d /tmp/clbatch-test-XXXXXX) && chmod 755 "$open_folder"
    nothing_gets_out
    real_work_gets_done

    litter=/tmp/clbatch-litter-$BASHPID
    rm tests/1.args && echo ok >tests/1.out
    program litter.c "umask(0); puts(creat(\"$litter\", 0666) < 0 ? \"none\" : \"ok\"); sleep(1);"
    program next.c "int is_seen = 0; for (int i = 0; i < 99; i++, usleep(9999)) is_seen |= !access(\"$litter\", F_OK); puts(is_seen ? \"seen\" : \"ok\");"
    run_judge --jobs 2 --allow-no-kernel --tests tests litter.c next.c
    verdicts_are 'AC litter.c' 'AC next.c'
    [[ ! -e $litter ]]
}

@test "what a submission may read, it cannot change, although its user could" {
    mkdir -p env/lib && echo kept >env/lib/note
    program changes.c "printf(\"%d %d %d\", open(\"$PWD/env/lib/note\", O_RDONLY) >= 0,
        open(\"$PWD/env/lib/note\", O_WRONLY) >= 0, creat(\"$PWD/env/lib/new\", 0600) >= 0);"
    echo '1 0 0' >tests/1.out
    be_plain_user
    LD_LIBRARY_PATH=$PWD/env/lib run_judge --allow-no-kernel --tests tests changes.c
    verdict_is changes.c AC
}

# nothing_was_run PATTERN
nothing_was_run() {
    run_judge --allow-no-kernel --tests tests right.c
    status_is 3
    out_is
    err_has "nothing was run.*$1.*--isolate=none"
}

@test "with no Landlock, root judges nobody while that user could read the tests" {
    be_root_in_docker
    on_linux 0
    nothing_was_run 'cannot reach .*Set TMPDIR'
    chmod 755 .
    nothing_was_run "could read $PWD/tests.*chmod o-rwx"
    chmod o-rwx tests
    run_judge --allow-no-kernel --tests tests right.c
    verdict_is right.c AC
}

# bats test_tags=slow
@test "where nothing works, nothing is run, unless the user says so" {
    be_plain_user
    on_linux 99
    OLDER_NO_SECCOMP=1 nothing_was_run 'no process can be isolated'
    OLDER_LISTENER=1 nothing_was_run 'WSL 2 .* mirrored networking.*networkingMode=NAT'
    on_linux 0
    nothing_was_run 'no Landlock'
    run_judge --isolate=none --allow-no-kernel --tests tests right.c
    verdict_is right.c AC 'to repeat this: .* --isolate=none'
}

# bats test_tags=slow
@test "a driver in a closed folder of the user's works, and the tests beside it stay hidden" {
    only_pocl
    mkdir -p env/lib
    gcc -shared -x c /dev/null -Wl,--no-as-needed "-l:$(basename "$(cat vendors/pocl.icd)")" -o env/lib/driver.so
    echo "$PWD/env/lib/driver.so" >vendors/pocl.icd
    ./clbatch --template dot >right.cl
    run_judge --count 2 --max-size 99 right.cl
    verdict_is right.cl AC

    mv tests env/lib
    echo ok >env/diary
    for path in lib/tests/1.out diary lib/driver.so; do
        program "${path##*/}.c" "puts(open(\"$PWD/env/$path\", O_RDONLY) < 0 ? \"ok\" : \"seen\");"
    done
    run_judge --allow-no-kernel --tests env/lib/tests {1.out,diary,driver.so}.c
    verdicts_are 'AC 1.out.c' 'AC diary.c' 'WA driver.so.c'
}

@test "on a GPU a program's child can read its own map of memory, as NVIDIA's driver must" {
    program child.c 'if (!fork()) { char s[9]; FILE *f = fopen("/proc/self/maps", "r"); puts(f && fgets(s, 9, f) && !fopen("/proc/1/cmdline", "r") ? "ok" : "no"); exit(0); } wait(0);'
    sed -i '1a #include <sys/wait.h>' child.c
    LD_PRELOAD=$PWD/shim.so SHIM_TYPE=4 run_judge --allow-no-kernel --tests tests child.c
    verdict_is child.c AC
}

# bats test_tags=slow
@test "the judge itself carries no test into a submission's folder" {
    mkdir -p mine staff
    echo two | tee tests/2.in >tests/2.out
    program mine/main.c "rmdir(\"../pocl\"); symlink(\"$PWD/mine/tests\", \"../pocl\"); puts(getchar() == 103 ? \"ok\" : \"two\"); fflush(stdout); return !system(\"find .. -name '*.out' | grep .\");"
    mv tests mine
    run_judge --allow-no-kernel --tests mine/tests mine
    verdict_is mine AC 'right on 2 tests'
    mv mine/tests staff
    run_judge --allow-no-kernel --tests staff/tests --include staff mine
    verdict_is mine AC 'right on 2 tests'
}
