// A short cut past the parser, for div and dot lines as programs print them: in lower case and
// decimal, with single spaces.
//
// Such lines come by the million, and reading them byte by byte costs more than answering them,
// since the end of each field is a mispredicted branch. Here all the spaces are found at once, and
// sixteen digits are converted at once. A line that is not plainly a job is left to the parser.
#ifndef PLAIN_LINE_H
#define PLAIN_LINE_H

#include "../kinds/parser.h"

#ifdef __SSE2__

#include <emmintrin.h>

static inline __m128i load_sixteen(const void *bytes) {
    return _mm_loadu_si128(bytes);
}

// The first `count` bytes at `text`, 1 to 8, as one integer.
static inline uint64_t load_word(const char *text, size_t count) {
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes & UINT64_MAX >> (64 - 8 * count) % 64;
}

// Bit i is set if a field ends before byte i of the line, which must be shorter than 64.
static inline uint64_t find_field_ends(const Line *line) {
    uint64_t spaces = 0;
#pragma GCC unroll 4
    for (unsigned at = 0; at < 64; at += 16) {
        const __m128i marks = _mm_cmpeq_epi8(load_sixteen(line->text + at), _mm_set1_epi8(' '));
        spaces |= (uint64_t)_mm_movemask_epi8(marks) << at;
    }
    return spaces | UINT64_MAX << line->length;
}

// Takes the field that starts at `text`. Past the line's last field, they are empty.
static inline Field next_field(const Line *line, const char *text, uint64_t *ends) {
    const Field field = {text, line->text + __builtin_ctzll(*ends | UINT64_C(1) << 63)};
    *ends &= *ends - 1;
    return field;
}

// The `count` digits before `end`, at most 16. Clears `*plain` if one is no digit.
static inline uint64_t sixteen_digits(const char *end, size_t count, bool *plain) {
    static const uint64_t masks[4] = {0, 0, UINT64_MAX, UINT64_MAX};
    const __m128i digits = _mm_and_si128(_mm_sub_epi8(load_sixteen(end - 16), _mm_set1_epi8('0')),
                                         load_sixteen((const char *)masks + count));
    *plain &= !_mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x80 - 10)));
    // Neighbours are joined into pairs, fours and eights.
    const __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
    const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    uint32_t eights[4];
    _mm_storeu_si128((void *)eights, _mm_madd_epi16(_mm_packs_epi32(fours, fours),
                                                    _mm_set1_epi32(1 << 16 | 10000)));
    return eights[0] * UINT64_C(100000000) + eights[1];
}

// The magnitude of a number in -below..above. Clears `*plain` for anything else.
static inline __attribute__((always_inline)) uint64_t plain_number(Field field, uint64_t below,
                                                                   uint64_t above, bool *plain) {
    const bool minus = *field.text == '-';
    const size_t count = (size_t)(field.end - field.text - minus);
    uint64_t magnitude = sixteen_digits(field.end, min64(count, 16), plain);
    if (count - 1 >= 16) {
        uint64_t head = sixteen_digits(field.end - 16, min64(count - 16, 16), plain);
        *plain &= count - 1 < 32 && !__builtin_mul_overflow(head, 10000000000000000U, &head) &&
                  !__builtin_add_overflow(magnitude, head, &magnitude);
    }
    // For "-0" the difference wraps, and the parser gets the line.
    *plain &= (minus & (magnitude - 1 < below)) | (!minus & (magnitude <= above));
    return magnitude;
}

// A type's first and last characters tell which it can be.
static inline const IntegerType *plain_type(Field field, bool *plain) {
    static const uint8_t by_last_digit[4] = {0, 2, 3, 1}; // 8, 32, 64 and 16
    const IntegerType *type =
        &integer_types[(*field.text == 'u') * 4 + by_last_digit[field.end[-1] >> 1 & 3]];
    const size_t length = (size_t)(field.end - field.text);
    const char *name = type->names[length <= 3 ? 2 : 0];
    *plain &= (length - 1 < 8) & (field.end[-1] != '\0') &
              (load_word(field.text, length) == load_word(name, 8));
    return type;
}

static inline bool read_plain_div(const Line *line, uint64_t ends, Div *div) {
    ends &= ends - 1; // the end of "div" or "mod"
    const Field a = next_field(line, line->text + 4, &ends);
    const Field b = next_field(line, a.end + 1, &ends);
    const Field name = next_field(line, b.end + 1, &ends);
    const size_t rest = (size_t)(line->text + line->length - name.end);
    const uint64_t rounding = load_word(name.end, 6);
    div->floor = (rest == 6) & (rounding == load_word(" floor\0", 6));
    bool plain = (rest == 0) | div->floor | ((rest == 6) & (rounding == load_word(" trunc\0", 6)));

    const IntegerType *type = plain_type(name, &plain);
    div->a = plain_number(a, smallest_of(type), largest_of(type), &plain);
    div->b = plain_number(b, smallest_of(type), largest_of(type), &plain);
    div->a_negative = *a.text == '-';
    div->b_negative = *b.text == '-';
    div->remainder = *line->text == 'm';
    div->value_bits = type->value_bits;
    return plain;
}

static inline uint32_t plain_key(Field field, bool *plain) {
    const uint64_t magnitude = plain_number(field, MOST_NEGATIVE_KEY, UINT32_MAX, plain);
    return (uint32_t)(*field.text == '-' ? 0 - magnitude : magnitude);
}

static inline bool read_plain_dot(const Line *line, uint64_t ends, Dot *dot) {
    const Field length = next_field(line, line->text, &ends);
    const Field key1 = next_field(line, length.end + 1, &ends);
    const Field key2 = next_field(line, key1.end + 1, &ends);
    bool plain = key2.end == line->text + line->length;
    dot->length = plain_number(length, 0, MAX_DOT_LENGTH, &plain);
    dot->key1 = plain_key(key1, &plain);
    dot->key2 = plain_key(key2, &plain);
    return plain;
}

// Returns whether `job` has been set, to what the parser would give.
static inline bool read_plain_line(const Line *line, Job *job) {
    if (line->length >= 64)
        return false;
    const uint64_t ends = find_field_ends(line), start = load_word(line->text, 4);
    const bool is_div =
        (start == load_word("div \0\0\0", 4)) != (start == load_word("mod \0\0\0", 4));
    job->kind = is_div ? KIND_DIV : KIND_DOT;
    return is_div ? read_plain_div(line, ends, &job->as.div)
                  : read_plain_dot(line, ends, &job->as.dot);
}

#else

static inline bool read_plain_line(const Line *line, Job *job) {
    (void)line, (void)job;
    return false;
}

#endif

#endif
