// The parts of a short cut past the parser, for lines as programs print them: in lower case and
// decimal, with single spaces.
//
// Such lines come by the million, and reading them byte by byte costs more than answering them,
// since the end of each field is a mispredicted branch. Here all the spaces are found at once, and
// sixteen digits are converted at once. Doubt is sticky: a kind takes all its fields, and looks at
// `is_plain` once. A line that is not plainly a job is left to the parser.
#ifndef PLAIN_H
#define PLAIN_H

#include "fields.h"

#include <endian.h>

enum { MAX_PLAIN_BYTES = 63 };

#ifdef __SSE2__

// The `count` digits before `end`, at most 16. Clears `*is_plain` if one is no digit.
static inline uint64_t sixteen_digits(const char *end, size_t count, bool *is_plain) {
    static const uint64_t masks[4] = {0, 0, UINT64_MAX, UINT64_MAX};
    const __m128i digits = _mm_and_si128(_mm_sub_epi8(load_sixteen(end - 16), _mm_set1_epi8('0')),
                                         load_sixteen((const char *)masks + count));
    *is_plain &= !_mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x80 - 10)));
    // Neighbours are joined into pairs, fours and eights.
    const __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
    const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    uint32_t eights[4];
    _mm_storeu_si128((void *)eights, _mm_madd_epi16(_mm_packs_epi32(fours, fours),
                                                    _mm_set1_epi32(1 << 16 | 10000)));
    return eights[0] * UINT64_C(100000000) + eights[1];
}

#else // The same, for other processors.

static inline uint64_t sixteen_digits(const char *end, size_t count, bool *is_plain) {
    uint64_t value = 0;
    for (const char *at = end - count; at < end; at++) {
        *is_plain &= *at >= '0' && *at <= '9';
        value = 10 * value + (uint64_t)(*at - '0');
    }
    return value;
}

#endif

// A line of at most MAX_PLAIN_BYTES, as it is taken field by field.
typedef struct {
    const char *text, *next; // where the line and its next field start
    uint64_t ends;           // bit i is set if a field that is still to come ends before byte i
    bool is_plain;
} PlainLine;

static inline PlainLine plain_start(const Line *line) {
    const uint64_t ends = UINT64_MAX << line->length | find_either(line->text, ' ', ' ');
    return (PlainLine){line->text, line->text, ends, true};
}

// Past the line's last field, the fields are empty.
static inline Field plain_field(PlainLine *line) {
    const Field field = {line->next, line->text + __builtin_ctzll(line->ends | UINT64_C(1) << 63)};
    line->ends &= line->ends - 1;
    line->next = field.end + 1;
    return field;
}

// The first `count` bytes at `text`, 1 to 8, as one integer. All eight must be readable.
static inline uint64_t load_word(const char *text, size_t count) {
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return le64toh(bytes) & UINT64_MAX >> (64 - 8 * count) % 64;
}

// Whether the text starts with `word`, a literal of at most 8 bytes. It takes no branch.
#define STARTS_WITH(text, word)                                                                    \
    (load_word(text, sizeof(word) - 1) == load_word((const char[9]){word}, 8))

// The magnitude of a number in -below..above. Anything else is not plain.
static inline __attribute__((always_inline)) uint64_t plain_number(PlainLine *line, Field field,
                                                                   uint64_t below, uint64_t above) {
    const bool minus = *field.text == '-';
    const size_t count = (size_t)(field.end - field.text - minus);
    uint64_t magnitude = sixteen_digits(field.end, min64(count, 16), &line->is_plain);
    if (count == 0 || count > 16) {
        uint64_t head = sixteen_digits(field.end - 16, min64(count - 16, 16), &line->is_plain);
        line->is_plain &= count > 0 && count <= 32 &&
                          !__builtin_mul_overflow(head, 10000000000000000U, &head) &&
                          !__builtin_add_overflow(magnitude, head, &magnitude);
    }
    // For "-0" the difference wraps, and the parser gets the line.
    line->is_plain &= (minus & (magnitude - 1 < below)) | (!minus & (magnitude <= above));
    return magnitude;
}

#endif
