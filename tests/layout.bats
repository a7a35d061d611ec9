#!/usr/bin/env bats
# What the layout of the source promises to those who copy from it or add to it.

load helpers

@test "utils.h stands alone, in C" {
    cp "$ROOT/utils.h" .
    cat >main.c <<'END'
#include "utils.h"
#include <stdio.h>
int main(void) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < 7; i++)
        sum += encrypt(i, 1) * encrypt(i, 2);
    printf("%u %u\n", sum, scramble(1) | 1);
}
END
    try gcc -std=c99 -Wall -Wextra -pedantic main.c
    answered /dev/null
    try ./a.out
    out_is '728 2654463879'
}

@test "utils.h stands alone, in OpenCL C" {
    needs clang
    cp "$ROOT/utils.h" .
    printf '%s\n' '#include "utils.h"' \
        'kernel void f(global uint *x) { *x = scramble(encrypt(*x, 3)); }' >kernel.cl
    try clang -cl-std=CL1.2 -D__OPENCL_VERSION__=120 -Wall -fsyntax-only kernel.cl
    answered /dev/null
}

@test "a row of the table of kinds does not compile with a gap" {
    cp -r "$ROOT"/{main.c,utils.h,*.cl,src} .
    try gcc -std=c99 -fopenmp -fsyntax-only main.c
    answered /dev/null
    sed -i '/^static const Kind kinds/a {"sum", "sum N", "a kind with nothing but words"},' src/kinds/table.h
    try gcc -std=c99 -fopenmp -fsyntax-only main.c
    status_is 1
    err_has 'missing initializer'
}
