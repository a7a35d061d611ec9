// The eight integer types, as lines name them.
#ifndef INTEGER_TYPES_H
#define INTEGER_TYPES_H

#include "fields.h"

typedef struct {
    char names[3][9];   // the usual name, C's and the short one
    uint8_t value_bits; // the largest value is 2^value_bits - 1
    bool is_signed;
    const char *range;
} IntegerType;

static const IntegerType integer_types[] = {
    {{"int8", "int8_t", "i8"}, 7, true, "int8 holds -128 to 127"},
    {{"int16", "int16_t", "i16"}, 15, true, "int16 holds -32768 to 32767"},
    {{"int32", "int32_t", "i32"}, 31, true, "int32 holds -2147483648 to 2147483647"},
    {{"int64", "int64_t", "i64"}, 63, true, "int64 holds -2^63 to 2^63 - 1"},
    {{"uint8", "uint8_t", "u8"}, 8, false, "uint8 holds 0 to 255"},
    {{"uint16", "uint16_t", "u16"}, 16, false, "uint16 holds 0 to 65535"},
    {{"uint32", "uint32_t", "u32"}, 32, false, "uint32 holds 0 to 4294967295"},
    {{"uint64", "uint64_t", "u64"}, 64, false, "uint64 holds 0 to 2^64 - 1"},
};

static inline uint64_t largest_of(const IntegerType *type) {
    return UINT64_MAX >> (64 - type->value_bits);
}

// As a magnitude.
static inline uint64_t smallest_of(const IntegerType *type) {
    return (largest_of(type) + 1) * type->is_signed;
}

static const IntegerType *find_integer_type(Field field) {
    for (size_t spelling = 0; spelling < 3; spelling++)
        for (size_t i = 0; i < COUNT_OF(integer_types); i++)
            if (is_word(field, integer_types[i].names[spelling]))
                return &integer_types[i];
    return NULL;
}

#endif
