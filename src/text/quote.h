// Users' text made safe to show.
#ifndef QUOTE_H
#define QUOTE_H

#include "../core/base.h"

enum { QUOTED_INPUT_MAX = 72 }; // enough for any job in its plain form

// Copies at most `most` bytes, and escapes all but printable ASCII. `out` has room for 4 * most
// + 4.
static void escape(char *out, const char *text, size_t length, size_t most) {
    for (size_t i = 0; i < min64(length, most); i++) {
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
    stpcpy(out, length > most ? "..." : "");
}

typedef struct {
    char text[4 * QUOTED_INPUT_MAX + 4];
} Quotation;

static inline Quotation quote(const char *text, size_t length) {
    Quotation quotation;
    escape(quotation.text, text, length, QUOTED_INPUT_MAX);
    return quotation;
}

static inline Quotation quote_string(const char *text) {
    return quote(text, strlen(text));
}

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
