// Entries of a float32 product, as they come back from a device.
#ifndef GEMM_FLOATS_H
#define GEMM_FLOATS_H

#include "../../core/base.h"

// Turns the bits of float entries into the integers that they stand for. No product has an entry
// that is not a whole number below 2^24, and such a one becomes UINT32_MAX.
static void floats_to_integers(uint32_t *entries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, &entries[i], sizeof value);
        const bool whole = value >= 0 && value < 0x1p32F && (float)(uint32_t)value >= value;
        entries[i] = whole ? (uint32_t)value : UINT32_MAX;
    }
}

#endif
