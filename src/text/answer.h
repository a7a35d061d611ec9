// An answer as it is printed.
#ifndef ANSWER_H
#define ANSWER_H

#include "../core/job.h"

enum { ANSWER_BYTES = 48 }; // room that format_answer needs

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

// printf would take as long as all the rest of a div line.
static inline char *format_decimal(char *out, uint64_t value) {
    enum { MOST_DIGITS = 20 };
    char digits[2 * MOST_DIGITS];
    char *const end = digits + MOST_DIGITS, *first = end;
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    memcpy(out, first, MOST_DIGITS); // a fixed size needs no call, and the surplus does no harm
    return out + (end - first);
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

#endif
