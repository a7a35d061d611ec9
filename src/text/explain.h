// Why a line was refused, in words.
#ifndef EXPLAIN_H
#define EXPLAIN_H

#include "quote.h"
#include "reading.h"

enum { EXPLANATION_BYTES = 1024 };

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
static void explain(char out[EXPLANATION_BYTES], const Reading *reading) {
    const char *text = reading->culprit.text;
    const size_t length = (size_t)(reading->culprit.end - text);
    const bool one_field = !memchr(text, ' ', length) && !memchr(text, '\t', length);
    snprintf(out, EXPLANATION_BYTES, "'%s' %s%s; %s", quote(text, length).text, reading->problem,
             reading->outcome == OUTCOME_SYNTAX && one_field ? likely_cause(text, length) : "",
             reading->allowed);
}

#endif
