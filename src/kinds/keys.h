// Keys, for the kinds whose inputs are generated: reading one, and drawing one.
#ifndef KEYS_H
#define KEYS_H

#include "../text/plain.h"
#include "../text/reading.h"
#include "generator.h"

#define MOST_NEGATIVE_KEY (UINT64_C(1) << 31) // as a magnitude

static bool take_key(Reading *reading, Field field, Number number, uint32_t *key) {
    *key = (uint32_t)(number.negative ? 0 - number.magnitude : number.magnitude);
    return is_within(reading, field, number, MOST_NEGATIVE_KEY, UINT32_MAX,
                     "a key runs from -2147483648 to 4294967295");
}

static inline uint32_t plain_key(PlainLine *line, Field field) {
    const uint64_t magnitude = plain_number(line, field, MOST_NEGATIVE_KEY, UINT32_MAX);
    return (uint32_t)(*field.text == '-' ? 0 - magnitude : magnitude);
}

// The first lines of a kind go through keys that are 0 mod 32 or need all 32 bits.
static uint32_t draw_key(Generator *generator, uint64_t nth, unsigned which) {
    const uint32_t key = (uint32_t)draw(&generator->state);
    const uint32_t awkward[] = {
        key | 1U << 31, key, key & ~31U, key | 31, UINT32_MAX, 0, 1U << 31, key | 0x80000001U, 32};
    return nth < 2 * COUNT_OF(awkward) ? awkward[(nth + 4 * which) % COUNT_OF(awkward)] : key;
}

#endif
