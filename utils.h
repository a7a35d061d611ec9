// The generators that define every input, written once for the host and the kernels.
// All arithmetic is unsigned and wraps mod 2^32.
#ifndef UTILS_H
#define UTILS_H

#ifdef __OPENCL_VERSION__

// In a kernel, `words` is a vector of LANES values (see prelude.cl).
static inline words rotate_left(words x, uint32_t count) {
    return rotate(x, (words)(count % 32));
}

#else

#include "src/core/embed.h"
#include <stdint.h>
#include <unistd.h>

EMBED_THIS_FILE(utils_source)

// Some systems' unistd.h declares an encrypt of its own.
#define encrypt clbatch_encrypt

typedef uint32_t words;

// The second `% 32` keeps a rotation by 0 from shifting by 32, which C leaves undefined.
static inline words rotate_left(words x, uint32_t count) {
    return x << (count % 32) | x >> ((32 - count % 32) % 32);
}

#endif

static inline words encrypt(words m, uint32_t key) {
    return (rotate_left(m, key) + key) ^ key;
}

static inline words scramble(words x) {
    const words y = (x ^ (x >> 16)) * 2654435761U;
    return y ^ (y >> 16);
}

// Entry [row][col] of a generated uint32 matrix that is `width` entries wide.
static inline words matrix_entry(words row, words col, uint32_t width, uint32_t key) {
    return scramble(encrypt(row * width + col, key));
}

// A float32 matrix holds 1 to 5 instead. Sums of 2^19 products then stay below 2^24, where
// float32 is exact in any order.
static inline words small_entry(words entry) {
    return entry % 5U + 1U;
}

// The signature of P is the sum of row_weight(i) * col_weight(j) * P[i][j].
static inline words row_weight(words row) {
    return scramble(2U * row) | 1U;
}

static inline words col_weight(words col) {
    return scramble(2U * col + 1U) | 1U;
}

#endif
