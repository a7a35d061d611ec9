// Entries for any_floats.c, which take the place of the job's 1 to 5. The host and the kernels
// share this text. Each function gives the bits of a float.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(any_floats_source)
static inline uint32_t bits_of_fraction(uint32_t word) {
    const float value = (float)(int32_t)word * 0x1p-29F;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
#else
#define bits_of_fraction(word)                                                                     \
    VECTOR(as_uint)(VECTOR(convert_float)(VECTOR(as_int)(word)) * 0x1p-29F)
#endif

static inline WORDS random_word(WORDS nth, uint32_t key) {
    return scramble(scramble(nth) + key);
}

// The sum of four uniform numbers, which is nearly normal.
static inline WORDS bell_bits(WORDS nth, uint32_t key) {
    WORDS sum = nth * 0U + 0x80000000U;
    for (uint32_t i = 0; i < 4; i++)
        sum += random_word(nth, key * (i + 1)) >> 2;
    return bits_of_fraction(sum);
}

// From 1 to 2. With one sign, errors that all go one way add up.
static inline WORDS positive_bits(WORDS nth, uint32_t key) {
    return random_word(nth, key) >> 9 | 127U << 23;
}

// Of either sign, and from 2^-50 to 2^50 in size.
static inline WORDS mixed_bits(WORDS nth, uint32_t key) {
    return (random_word(nth, key) & 0x807FFFFFU) | (random_word(nth, ~key) % 100U + 77U) << 23;
}

// Every entry is the key.
static inline WORDS constant_bits(WORDS nth, uint32_t key) {
    return nth * 0U + key;
}

#ifdef __OPENCL_VERSION__
#define nth_element(nth, key) VECTOR(as_float)(ENTRY_BITS(nth, key))
#endif
