// What the matrices of a gemm hold, and how P is signed. The host and the kernels share this text.
#ifndef GEMM_DEFINITION_CL
#define GEMM_DEFINITION_CL

#ifndef __OPENCL_VERSION__
#include "../../core/base.h"

#include "../../../utils.h"

EMBED_THIS_FILE(gemm_definition_source)
#endif

// The nth entry of a generated uint32 matrix, counting row by row.
static inline WORDS nth_entry(WORDS nth, uint32_t key) {
    return scramble(encrypt(nth, key));
}

// Entry [row][col] of one that is `width` entries wide.
static inline WORDS matrix_entry(WORDS row, WORDS col, uint32_t width, uint32_t key) {
    return nth_entry(row * width + col, key);
}

// A float32 matrix holds 1 to 5 instead. Sums of 2^19 products then stay below 2^24, where
// float32 is exact in any order.
static inline WORDS small_entry(WORDS entry) {
    return entry % 5U + 1U;
}

// The signature of P is the sum of row_weight(i) * col_weight(j) * P[i][j].
static inline WORDS weight(WORDS index, uint32_t of_col) {
    return scramble(2U * index + of_col) | 1U;
}

static inline WORDS row_weight(WORDS row) {
    return weight(row, 0);
}

static inline WORDS col_weight(WORDS col) {
    return weight(col, 1);
}

#ifdef __OPENCL_VERSION__

// The type of the entries, from the build option IS_FLOAT. A vector of them is `elements`.
#if IS_FLOAT
typedef float element;
typedef VECTOR(float) elements;
#define TO_ELEMENTS(entries) small_floats(entries)
#define TO_WORDS(sums) VECTOR(as_uint)(VECTOR(convert_int)(sums))
#else
typedef uint element;
typedef words elements;
#define TO_ELEMENTS(entries) (entries)
#define TO_WORDS(sums) (sums)
#endif

// small_entry as a float, with no division. 2^16 leaves 1 when it is divided by 5, so an entry's
// two halves add up to a small number with the same remainder. That number goes into the low bits
// of a float n, at a size where floats are 4 apart, so that -n has the remainder of entry + 1. The
// inner fma rounds to the whole number q for which 5q - n is from 1 to 5, and the outer one is
// exact. A CPU with narrow vectors may have no instruction for fma, so it takes the plain way.
static inline VECTOR(float) small_floats(words entries) {
#if STYLE == STYLE_CPU && LANES == 4
    return VECTOR(convert_float)(VECTOR(as_int)(small_entry(entries)));
#else
    const VECTOR(float) n =
        VECTOR(as_float)((entries >> 16) + (entries & 0xFFFFU) + as_uint(0x3p24F) + 4U);
    return fma(fma(n, 0.2F, 0.45F), 5.0F, -n);
#endif
}

// nth_entry as an element. The key's xor comes after the first shift of scramble, where it joins
// that function's own xor in a single instruction.
static inline elements nth_element(words nth, uint key) {
    const words x = rotate_left(nth, key) + key;
    const words y = (x ^ (x >> 16) ^ (key ^ (key >> 16))) * 2654435761U;
    return TO_ELEMENTS(y ^ (y >> 16));
}

#endif

#endif
