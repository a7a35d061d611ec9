// Seeded random numbers, the same on every machine.
#ifndef RANDOM_H
#define RANDOM_H

#include "base.h"

// SplitMix64. Any value will do as the first state.
static inline uint64_t draw(uint64_t *state) {
    uint64_t x = *state += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ x >> 27) * UINT64_C(0x94D049BB133111EB);
    return x ^ x >> 31;
}

#endif
