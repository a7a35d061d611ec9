// Differences between two lines that are hard to see, or that have a usual cause.
#ifndef TEXT_HINTS_H
#define TEXT_HINTS_H

#include "output.h"

static bool looks_like_utf16(const OutputLine *line) {
    const char *text = line->text;
    return !memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2) ||
           (line->length >= 4 && text[0] && !text[1] && text[2] && !text[3]) ||
           (line->length >= 4 && !text[0] && text[1] && !text[2] && text[3]);
}

static Number number_in(const OutputLine *line) {
    const Number none = {0};
    if (line->length == 0 || line->length > QUOTED_INPUT_MAX)
        return none;
    const Number number = read_number((Field){line->text, line->text + line->length});
    return number.huge ? none : number;
}

static const char *number_hint(Number expected, Number got) {
    const uint64_t sum = expected.magnitude + got.magnitude;
    if (expected.negative == got.negative && expected.magnitude == got.magnitude)
        return "the value is right, but print it in plain decimal, with no + and no leading zeros";
    if (expected.negative != got.negative && (sum == UINT64_C(1) << 32 || sum == 0))
        return got.negative
                   ? "these are the right bits printed as signed: use %u, or %llu for 64 bits"
                   : "these are the right bits printed as unsigned: use %d, or %lld for 64 bits";
    if (!expected.negative &&
        expected.magnitude == (uint32_t)(got.negative ? 0 - got.magnitude : got.magnitude))
        return "the low 32 bits are right: keep the result in a uint32_t, so that it wraps";
    return NULL;
}

// Or NULL.
static const char *find_hint(const OutputLine *expected, const OutputLine *got) {
    const Number expected_number = number_in(expected), got_number = number_in(got);
    const char *start = got->text;
    while (blank_length(start) && start < got->text + QUOTED_INPUT_MAX - 4)
        start += blank_length(start);
    if (got->length == 0 || expected->length == 0)
        return NULL;
    if (start > got->text && !blank_length(expected->text))
        return "the line starts with a blank";
    if (expected_number.valid && got_number.valid)
        return number_hint(expected_number, got_number);
    if (got->length > QUOTED_INPUT_MAX && strcmp(got->text, expected->text) == 0)
        return "the difference is further along the line";
    if (got->length == expected->length && strcasecmp(got->text, expected->text) == 0)
        return "only the letter case differs";

    char *end = NULL;
    strtod(got->text, &end);
    if (expected_number.valid && end == got->text + got->length)
        return "this is printed as a floating-point number, and the answer is an integer";
    if (got->length > expected->length && strstr(got->text, expected->text))
        return "the answer is there, with other text: print each answer alone on its line";
    if (expected_number.valid && end == got->text)
        return "this is not a number: only answers go to stdout, so print messages on stderr";
    return NULL;
}

#endif
