// Users' text made safe to show.
#ifndef QUOTE_H
#define QUOTE_H

#include "../core/base.h"

enum { QUOTED_INPUT_MAX = 72 }; // enough for any job in its plain form

typedef struct {
    char text[4 * QUOTED_INPUT_MAX + 8];
} Quotation;

// Shortens the text, and escapes all but printable ASCII.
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

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
