// Test lines for gemm. generator.h says what must never change.
#ifndef GEMM_GENERATE_H
#define GEMM_GENERATE_H

#include "text.h"

enum { MAX_CUBE_SIDE = 104031 }; // the largest whose cube is within MAX_GEMM_VOLUME

// The usual size takes three plain loops about a second.
static const Sizes gemm_sizes = {1024, MAX_GEMM_SIDE, MAX_CUBE_SIDE,
                                 "R * C * K may be at most 2^50"};

static void generate_gemm(Generator *generator, uint64_t nth, char text[JOB_TEXT_BYTES]) {
    static const int edges[][3] = {
        {1, 1, 1},
        {2, 3, 4},
        {15, 17, 33},
        {17, 15, 31},
        {16, 16, 16},
        {33, 31, 17},
        {63, 65, 15},
        {65, 63, 129},
        {LARGEST, LARGEST, LARGEST},
        {LARGEST_BUT_ONE, LARGEST_BUT_ONE, LARGEST_BUT_ONE},
        {1, LARGEST, 7},
        {LARGEST, 1, 9},
        {7, 9, LARGEST},
        {127, 129, 1},
        {129, 127, 65},
        {255, 257, 63},
    };
    uint64_t sides[3];
    for (size_t i = 0; i < 3; i++)
        sides[i] = draw_size(generator, nth < COUNT_OF(edges) ? edges[nth][i] : ANY);
    // Bring the volume within its limit, K first. MAX_CUBE_SIDE makes sure that this succeeds.
    for (size_t i = 3; i-- > 0;) {
        const uint64_t room = MAX_GEMM_VOLUME / sides[(i + 1) % 3] / sides[(i + 2) % 3];
        sides[i] = max64(min64(sides[i], room), generator->low);
    }
    const uint32_t key1 = draw_key(generator, nth, 0);
    const uint32_t key2 = draw_key(generator, nth, 1);
    Job job;
    set_gemm(&job, (Gemm){(uint32_t)sides[0], (uint32_t)sides[1], (uint32_t)sides[2], key1, key2,
                          nth % 2 == 0});
    write_gemm(&job, text);
}

#endif
