// Answers, quotations and refusals as text.
#ifndef TEXT_H
#define TEXT_H

#include "../kinds/parser.h"

#include <endian.h>

enum {
    ANSWER_BYTES = 32,     // room that format_answer needs
    QUOTED_INPUT_MAX = 72, // enough for any job in its plain form
    EXPLANATION_BYTES = 768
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

// The eight digits of a value below 10^8, one a byte with the first lowest.
// x * 10486 >> 20 is x / 100 for x < 10^4, and x * 103 >> 10 is x / 10 for x < 100.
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

// printf would take as long as all the rest of a div line.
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

typedef struct {
    char text[4 * QUOTED_INPUT_MAX + 8];
} Quotation;

// Users' text made safe to show: shortened, with all but printable ASCII escaped.
static Quotation quote(const char *text, size_t length) {
    Quotation quotation;
    char *out = quotation.text;
    for (size_t i = 0; i < min64(length, QUOTED_INPUT_MAX); i++) {
        const unsigned char c = (unsigned char)text[i];
        if (c == '\t' || c == '\r' || c == '\\') {
            out = stpcpy(out, c == '\t' ? "\\t" : c == '\r' ? "\\r" : "\\\\");
        } else if (c < ' ' || c > '~') {
            out = stpcpy(out, "\\x");
            *out++ = "0123456789abcdef"[c / 16];
            *out++ = "0123456789abcdef"[c % 16];
        } else {
            *out++ = (char)c;
        }
    }
    stpcpy(out, length > QUOTED_INPUT_MAX ? "..." : "");
    return quotation;
}

// Why a field is neither a number nor a word, as a remark in brackets. Empty if nothing stands out.
static const char *likely_cause(const char *text, size_t length) {
    if (memchr(text, '\0', length) || !memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2))
        return " (this looks like UTF-16 or binary data: save the file as UTF-8)";
    if (memmem(text, length, "\xEF\xBB\xBF", 3))
        return " (a byte-order mark inside a line: end each joined file with a line end)";
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)text[i];
        if (c < ' ' || c == 0x7F)
            return " (it holds a control byte)";
        if (c > 0x7F)
            return " (it holds a character that is not ASCII: type digits and signs plainly)";
    }
    if (memchr(text, ',', length))
        return " (a comma: split fields with blanks, and use no thousands separators)";
    if (memchr(text, ';', length))
        return " (a semicolon: split fields with blanks)";
    if (memchr(text, '"', length) || memchr(text, '\'', length))
        return " (a quotation mark: write fields bare)";
    const size_t digits = strspn(text, "+-0123456789");
    if (digits < length && text[digits] == '.')
        return " (a decimal point: only whole numbers are read)";
    if (digits > 0 && digits < length && (text[digits] | 0x20) == 'e')
        return " (an exponent: write all the digits out)";
    return "";
}

// What was wrong with a refused line, and what is allowed.
static void explain(char out[EXPLANATION_BYTES], const Verdict *verdict) {
    const char *text = verdict->culprit.text;
    const size_t length = (size_t)(verdict->culprit.end - text);
    const bool one_field = !memchr(text, ' ', length) && !memchr(text, '\t', length);
    snprintf(out, EXPLANATION_BYTES, "'%s' %s%s; %s", quote(text, length).text, verdict->problem,
             verdict->outcome == OUTCOME_SYNTAX && one_field ? likely_cause(text, length) : "",
             verdict->allowed);
}

#endif
