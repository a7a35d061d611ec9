// A student's source file as text: reading it, and showing a line of it or of a log.
#ifndef JUDGE_SOURCE_H
#define JUDGE_SOURCE_H

#include "../text/quote.h"

enum { MAX_SOURCE_BYTES = 1 << 20, EXCERPT_BYTES = 160 };

// At most MAX_SOURCE_BYTES of the file, then two zeros, to be freed. NULL if it cannot be read.
static char *read_source(const char *path) {
    FILE *file = fopen(path, "rbe");
    char *text = file ? calloc(MAX_SOURCE_BYTES + 2, 1) : NULL;
    if (text && fread(text, 1, MAX_SOURCE_BYTES, file) == 0)
        *text = '\0';
    if (file)
        fclose(file);
    return text;
}

static inline const char *skip_byte_order_mark(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

// The start of the line after the one at `text`, or the end of the text.
static inline const char *next_line(const char *text) {
    text += strcspn(text, "\r\n");
    return text + (*text != '\0') + (text[0] == '\r' && text[1] == '\n');
}

static inline bool line_has(const char *text, const char *words) {
    return memmem(text, strcspn(text, "\r\n"), words, strlen(words)) != NULL;
}

typedef struct {
    char text[4 * EXCERPT_BYTES + 4];
} Excerpt;

// The line at `text`, shortened and escaped.
static inline Excerpt excerpt(const char *text) {
    const size_t length = strcspn(text, "\r\n");
    char line[EXCERPT_BYTES];
    for (size_t i = 0; i < min64(length, sizeof line); i++)
        line[i] = (char)(text[i] == '\t' ? ' ' : text[i]);
    Excerpt result;
    escape(result.text, line, length, sizeof line);
    return result;
}

#endif
