// 64-bit FNV-1a.
#ifndef CORE_HASH_H
#define CORE_HASH_H

#include "base.h"

#define HASH_START UINT64_C(0xCBF29CE484222325)

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static inline uint64_t hash_text(const char *text) {
    return hash_bytes(HASH_START, text, strlen(text));
}

#endif
