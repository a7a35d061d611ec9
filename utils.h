// The generators that define every input. All arithmetic is unsigned and wraps mod 2^32.
//
// This file stands alone: copy it beside your own code, and include it from C or from OpenCL C.
#ifndef UTILS_H
#define UTILS_H

#ifndef __OPENCL_VERSION__
#include <stdint.h>
#elif !defined(uint32_t)
typedef uint uint32_t;
#endif

// Where unistd.h declares an encrypt of its own, that one comes first and ours gets another name.
#if !defined(__OPENCL_VERSION__) && !defined(__GLIBC__) && (defined(__unix__) || defined(__APPLE__))
#include <unistd.h>
#define encrypt encrypt_word
#endif

// A kernel may define WORDS as a vector type such as uint8, to generate several values at once.
#ifndef WORDS
#define WORDS uint32_t
#endif

static inline WORDS rotate_left(WORDS x, uint32_t count) {
#ifdef __OPENCL_VERSION__
    return rotate(x, (WORDS)(count % 32));
#else
    // The second `% 32` keeps a rotation by 0 from shifting by 32, which C leaves undefined.
    return x << (count % 32) | x >> ((32 - count % 32) % 32);
#endif
}

static inline WORDS encrypt(WORDS m, uint32_t key) {
    return (rotate_left(m, key) + key) ^ key;
}

static inline WORDS scramble(WORDS x) {
    const WORDS y = (x ^ (x >> 16)) * 2654435761U;
    return y ^ (y >> 16);
}

// clbatch keeps this text for its kernels. Any other program skips these lines.
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(utils_source)
#endif

#endif
