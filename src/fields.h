// A line to its fields: numbers, words, and text that is neither.
//
// A batch of div lines spends most of its time here, so digits and letters are taken eight bytes at
// a time. The bytes are one little-endian integer, with the first byte lowest.
#ifndef FIELDS_H
#define FIELDS_H

#include "reader.h"

#include <endian.h>

enum { MAX_FIELDS = 8 }; // one more than any job has

typedef enum { FIELD_NUMBER, FIELD_WORD, FIELD_MALFORMED } FieldType;

typedef struct {
    const char *text, *end;
    uint64_t value; // a number's magnitude, or a word's eight bytes in lower case
    FieldType type;
    bool negative; // never set for zero
    bool huge;     // the magnitude needs more than 64 bits
} Field;

// Things that clbatch reads and scanf does not.
typedef enum {
    QUIRK_NONE,
    QUIRK_COMMENT,
    QUIRK_HEX,
    QUIRK_BYTE_ORDER_MARK,
    QUIRK_WIDE_BLANK,
    QUIRK_WORD_DOT
} Quirk;

typedef struct {
    Field at[MAX_FIELDS];
    size_t count;
    Quirk quirk;
} Fields;

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

static inline uint64_t load_eight(const char *text) {
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return le64toh(bytes);
}

// Sets the top bit of each byte that lies in low..high, an ASCII range. With the top bits cleared
// first, neither sum can carry into the next byte.
static inline uint64_t bytes_between(uint64_t bytes, unsigned low, unsigned high) {
    const uint64_t ascii = bytes & EACH_BYTE(0x7F);
    return (ascii + EACH_BYTE(0x80 - low)) & ~(ascii + EACH_BYTE(0x7F - high)) & ~bytes &
           EACH_BYTE(0x80);
}

// How many bytes in a row, from the first, have their top bit set.
static inline unsigned leading_marked(uint64_t marks) {
    const uint64_t unmarked = ~marks & EACH_BYTE(0x80);
    return unmarked ? (unsigned)__builtin_ctzll(unmarked) / 8 : 8;
}

// The value of the first `count` bytes, 1 to 8 digits: pairs are joined, then fours, then all.
static inline uint64_t digits_value(uint64_t bytes, unsigned count) {
    uint64_t value = (bytes & EACH_BYTE(0x0F)) << (64 - 8 * count);
    value = (value * 10 + (value >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    value = (value * 100 + (value >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    return (value * 10000 + (value >> 32)) & UINT32_MAX;
}

static inline void append_digits(Field *field, uint64_t scale, uint64_t digits) {
    field->huge |= __builtin_mul_overflow(field->value, scale, &field->value);
    field->huge |= __builtin_add_overflow(field->value, digits, &field->value);
}

static inline const char *scan_decimal(const char *at, Field *field) {
    static const uint32_t powers[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    unsigned count = 8;
    while (count == 8) {
        const uint64_t bytes = load_eight(at);
        count = leading_marked(bytes_between(bytes, '0', '9'));
        if (count > 0)
            append_digits(field, powers[count], digits_value(bytes, count));
        at += count;
    }
    return at;
}

static inline int hex_digit(char c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

static inline const char *scan_number(const char *at, Field *field, Quirk *quirk) {
    const bool minus = *at == '-';
    at += minus | (*at == '+');
    const char *digits = at;
    if (((at[1] | 0x20) == 'x') & (at[0] == '0')) {
        *quirk = QUIRK_HEX;
        for (at = digits += 2; hex_digit(*at) >= 0; at++)
            append_digits(field, 16, (uint64_t)hex_digit(*at));
    } else {
        at = scan_decimal(at, field);
    }
    field->type = at > digits ? FIELD_NUMBER : FIELD_MALFORMED;
    field->negative = minus & (field->value != 0);
    return at;
}

// Every keyword fits in eight bytes, so a word is compared as one integer.
static inline const char *scan_word(const char *at, Field *field) {
    uint64_t bytes = load_eight(at);
    bytes |= bytes_between(bytes, 'A', 'Z') >> 2; // 0x80 >> 2 is the lower-case bit
    const unsigned count = leading_marked(bytes_between(bytes, '0', 'z'));
    field->type = FIELD_WORD;
    field->value = bytes & (UINT64_MAX >> (64 - 8 * count));
    return at + count;
}

// The length of the blank at `at`: a space, a tab, U+00A0 or U+3000. 0 if there is none.
static inline size_t blank_length(const char *at) {
    if (*at == ' ' || *at == '\t')
        return 1;
    if ((unsigned char)*at < 0x80)
        return 0;
    return memcmp(at, "\xC2\xA0", 2) == 0 ? 2 : memcmp(at, "\xE3\x80\x80", 3) == 0 ? 3 : 0;
}

static inline bool ends_fields(char c) {
    return c == '\n' || c == '\r' || c == '#';
}

static inline const char *scan_field(const char *at, Field *field, Quirk *quirk) {
    *field = (Field){.text = at};
    const bool letter = (*at | 0x20) >= 'a' && (*at | 0x20) <= 'z';
    at = letter ? scan_word(at, field) : scan_number(at, field, quirk);
    for (; !blank_length(at) && !ends_fields(*at); at++)
        field->type = FIELD_MALFORMED;
    return field->end = at;
}

static inline void split_fields(const Line *line, Fields *fields) {
    const char *at = line->text;
    Quirk quirk = QUIRK_NONE;
    size_t count = 0;
    for (; memcmp(at, "\xEF\xBB\xBF", 3) == 0; at += 3)
        quirk = QUIRK_BYTE_ORDER_MARK;

    while (count < MAX_FIELDS) {
        for (size_t blank; (blank = blank_length(at)) > 0; at += blank)
            quirk = blank > 1 ? QUIRK_WIDE_BLANK : quirk;
        if (ends_fields(*at))
            break;
        at = scan_field(at, &fields->at[count++], &quirk);
    }
    fields->count = count;
    fields->quirk = *at == '#' ? QUIRK_COMMENT : quirk;
}

#endif
