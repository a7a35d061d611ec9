// An answer as it is printed.
#ifndef ANSWER_H
#define ANSWER_H

#include "../core/job.h"
#include "../os/writer.h"

#include <endian.h>

enum {
    ANSWER_BYTES = 48,  // room that format_answer needs
    LONGEST_ANSWER = 21 // that it leaves there
};

static const char *const outcome_words[OUTCOME_COUNT] = {
    [OUTCOME_DIVISION_BY_ZERO] = "division-by-zero",
    [OUTCOME_OVERFLOW] = "overflow",
    [OUTCOME_SYNTAX] = "error: syntax",
    [OUTCOME_OUT_OF_RANGE] = "error: out of range",
    [OUTCOME_TOO_LONG] = "error: line too long",
    [OUTCOME_OUT_OF_MEMORY] = "error: out of memory",
    [OUTCOME_DEVICE] = "error: device",
    [OUTCOME_WRONG] = "error: wrong answer",
};

// The eight digits of a value below 10^8, one a byte with the first lowest. It is split into
// halves, quarters and eighths, which share one integer. x * 10486 >> 20 is x / 100 for x < 10^4,
// and x * 103 >> 10 is x / 10 for x < 100.
static inline uint64_t spread_digits(uint64_t value) {
    const uint64_t fours = value / 10000 | value % 10000 << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007F0000007F);
    const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (pairs * 103 >> 10) & UINT64_C(0x000F000F000F000F);
    return tens | (pairs - 10 * tens) << 8;
}

static inline char *put_digits(char *out, uint64_t digits, unsigned count) {
    const uint64_t bytes = htole64(digits | UINT64_C(0x3030303030303030));
    memcpy(out, &bytes, sizeof bytes);
    return out + count;
}

// printf would take as long as all the rest of a div line. A loop over the digits makes such lines
// 8% slower on some processors, since its end is a mispredicted branch.
static inline char *format_decimal(char *out, uint64_t value) {
    uint64_t groups[2];
    size_t count = 0;
    for (; value >= 100000000; value /= 100000000)
        groups[count++] = value % 100000000;

    const uint64_t head = spread_digits(value);
    const unsigned zeros = (unsigned)__builtin_ctzll(head | UINT64_C(1) << 56) / 8;
    out = put_digits(out, head >> 8 * zeros, 8 - zeros);
    while (count > 0)
        out = put_digits(out, spread_digits(groups[--count]), 8);
    return out;
}

// Writes the answer as it is printed, then a NUL, and returns the address of that NUL.
static inline char *format_answer(char out[ANSWER_BYTES], Answer answer) {
    if (answer.outcome > OUTCOME_NEGATIVE)
        return stpcpy(out, outcome_words[answer.outcome]);
    *out = '-';
    out = format_decimal(out + (answer.outcome == OUTCOME_NEGATIVE), answer.magnitude);
    *out = '\0';
    return out;
}

static inline void put_answer(Writer *out, Answer answer) {
    char *line_end = format_answer(writer_room(out, ANSWER_BYTES), answer);
    *line_end = '\n';
    writer_keep(out, line_end + 1);
}

#endif
