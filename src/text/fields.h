// A line to its fields, and a field to a number or a word.
#ifndef FIELDS_H
#define FIELDS_H

#include "../os/reader.h"

#include <ctype.h>

enum { MAX_FIELDS = 8 }; // one more than any job has

typedef struct {
    const char *text, *end;
} Field;

// The length of the blank at `at`: a space, a tab, U+00A0 or U+3000. 0 if there is none.
static inline size_t blank_length(const char *at) {
    if (*at == ' ' || *at == '\t')
        return 1;
    return memcmp(at, "\xC2\xA0", 2) == 0 ? 2 : memcmp(at, "\xE3\x80\x80", 3) == 0 ? 3 : 0;
}

// Returns how many fields there are. If it meets something that scanf would not read, it sets
// `*quirk` to that thing's name.
static size_t split_line(const Line *line, Field fields[MAX_FIELDS], const char **quirk) {
    const char *at = line->text, *comment = memchr(at, '#', line->length);
    const char *end = comment ? comment : at + line->length;
    size_t count = 0;
    for (; memcmp(at, "\xEF\xBB\xBF", 3) == 0; at += 3)
        *quirk = "a byte-order mark";

    while (at < end && count < MAX_FIELDS) {
        const char *text = at;
        while (at < end && !blank_length(at))
            at++;
        if (at > text)
            fields[count++] = (Field){text, at};
        if (blank_length(at) > 1)
            *quirk = "a no-break or ideographic space";
        at += blank_length(at);
    }
    if (comment)
        *quirk = "a comment";
    return count;
}

static inline bool is_word(Field field, const char *word) {
    const size_t length = (size_t)(field.end - field.text);
    return length == strlen(word) && strncasecmp(field.text, word, length) == 0;
}

static bool starts_with_letter(Field field) {
    return isalpha((unsigned char)*field.text);
}

typedef struct {
    uint64_t magnitude;
    bool valid;
    bool negative; // never set for zero
    bool huge;     // the magnitude needs more than 64 bits
    bool hex;
} Number;

// 16 or more if `c` is no digit in any base.
static inline unsigned digit_value(unsigned char c) {
    if (c >= '0' && c <= '9')
        return c - (unsigned)'0';
    return isxdigit(c) ? (unsigned)tolower(c) - 'a' + 10 : 16;
}

static Number read_number(Field field) {
    const bool minus = *field.text == '-';
    const char *at = field.text + (minus || *field.text == '+');
    Number number = {.valid = at < field.end};
    number.hex = field.end - at > 2 && at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    const unsigned base = number.hex ? 16 : 10;
    for (at += number.hex ? 2 : 0; at < field.end; at++) {
        const unsigned digit = digit_value((unsigned char)*at);
        number.valid &= digit < base;
        number.huge |= __builtin_mul_overflow(number.magnitude, base, &number.magnitude);
        number.huge |= __builtin_add_overflow(number.magnitude, digit, &number.magnitude);
    }
    number.negative = minus && number.magnitude != 0;
    return number;
}

#endif
