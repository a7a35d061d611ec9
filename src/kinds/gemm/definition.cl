// What the matrices of a gemm hold, and how P is signed. The host and the kernels share this text.
#ifndef GEMM_DEFINITION_CL
#define GEMM_DEFINITION_CL

#ifndef __OPENCL_VERSION__
#include "../../core/base.h"

#include "../../../utils.h"

EMBED_THIS_FILE(gemm_definition_source)
#endif

// Entry [row][col] of a generated uint32 matrix that is `width` entries wide.
static inline WORDS matrix_entry(WORDS row, WORDS col, uint32_t width, uint32_t key) {
    return scramble(encrypt(row * width + col, key));
}

// A float32 matrix holds 1 to 5 instead. Sums of 2^19 products then stay below 2^24, where
// float32 is exact in any order.
static inline WORDS small_entry(WORDS entry) {
    return entry % 5U + 1U;
}

// The signature of P is the sum of row_weight(i) * col_weight(j) * P[i][j].
static inline WORDS row_weight(WORDS row) {
    return scramble(2U * row) | 1U;
}

static inline WORDS col_weight(WORDS col) {
    return scramble(2U * col + 1U) | 1U;
}

#endif
