#!/usr/bin/env bats
# Each way of building and shipping gives a clbatch that works outside the checkout.

load helpers

answers_samples() {
    cat "$SAMPLES"/*.out >expected
    try "$1" --engine opencl "$SAMPLES"/*.in
    answered expected
}

# A make that knows nothing of the one that runs the tests.
fresh_make() {
    try env -u MAKEFLAGS -u MAKELEVEL make "$@"
}

# bats test_tags=slow
@test "the one-line build is silent, from a folder that has kernel files of its own" {
    for file in vecdot.cl matmul.cl intdiv.cl utils.h; do echo 'not ours' >"$file"; done
    try gcc -std=c99 -O2 "$ROOT/main.c" -lOpenCL -fopenmp
    answered /dev/null
    answers_samples ./a.out
}

# bats test_tags=slow
@test "the one-line build works with clang" {
    needs clang
    try clang -std=c99 -O2 "$ROOT/main.c" -lOpenCL -fopenmp
    answered /dev/null
    answers_samples ./a.out
}

@test "install and uninstall honour PREFIX and DESTDIR" {
    fresh_make -C "$ROOT" install DESTDIR="$PWD/my stage" PREFIX=/opt/judge
    status_is 0
    answers_samples "my stage/opt/judge/bin/clbatch"
    [[ -f "my stage/opt/judge/share/man/man1/clbatch.1" ]]
    fresh_make -C "$ROOT" uninstall DESTDIR="$PWD/my stage" PREFIX=/opt/judge
    [[ -z $(find "my stage" -type f) ]]
}

# bats test_tags=slow
@test "the tarball builds" {
    fresh_make -C "$ROOT" dist
    tar -xf "$ROOT/build/clbatch-$("$CLBATCH" --version | cut -d' ' -f2).tar.gz"
    fresh_make -C clbatch-* CFLAGS=-O0
    status_is 0
    mv clbatch-*/clbatch built
    rm -r clbatch-*
    answers_samples ./built
}

# bats test_tags=slow
@test "the package depends on an OpenCL runtime, and holds the program and its man page" {
    needs dpkg-deb dpkg
    fresh_make -C "$ROOT" deb
    status_is 0
    package=("$ROOT/build/clbatch_$("$CLBATCH" --version | cut -d' ' -f2)"_*.deb)
    dpkg-deb --field "${package[0]}" Depends | grep -q 'pocl-opencl-icd | opencl-icd'
    dpkg-deb --field "${package[0]}" Depends | grep -q '| libopencl-1.2-1,'
    dpkg-deb --extract "${package[0]}" unpacked
    [[ -f unpacked/usr/share/man/man1/clbatch.1.gz ]]
    answers_samples unpacked/usr/bin/clbatch

    dpkg-deb --field "${package[0]}" Recommends | grep -q 'gcc.*oclgrind'
    unpacked/usr/bin/clbatch --template dot >vecdot.cl
    cp -r "$ROOT/examples/opencl-dot" .
    try unpacked/usr/bin/clbatch --judge --seed 1 --max-size 999 vecdot.cl opencl-dot
    status_is 0
}

# bats test_tags=slow
@test "a clone builds, and make run answers a sample" {
    needs git
    [[ -e $ROOT/.git ]] || skip "this is not a git checkout"
    git clone --quiet "$ROOT" clone
    fresh_make -C clone run CFLAGS=-O0
    out_has '^2885681152$'
    mv clone/clbatch built
    rm -rf clone
    answers_samples ./built
}

@test "without setup, a missing package is named" {
    fresh_make -C "$ROOT" --always-make CC='gcc -nostdinc'
    status_is 2
    err_has "package opencl-headers.*make setup"
}

@test "with no apt, setup lists what to install" {
    mkdir bin
    for tool in dirname tr sort sed; do ln -s "$(command -v $tool)" bin; done
    try env PATH="$PWD/bin" "$ROOT/tools/packages" install judge
    status_is 1
    err_has 'no apt'
    err_has '^    oclgrind$'
    err_lacks 'not found'
}
