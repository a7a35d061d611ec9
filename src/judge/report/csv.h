// Writing the cells of a CSV file so that text stays text, and reading them back.
#ifndef JUDGE_REPORT_CSV_H
#define JUDGE_REPORT_CSV_H

#include "../../os/words.h"
#include "words.h"

static const char *escape_for_csv(char c) {
    return c == '"' ? "\"\"" : NULL;
}

// A spreadsheet takes such a cell for a formula, unless a quote comes first.
static inline bool looks_like_formula(const char *text) {
    const char first = text[strspn(text, " ")];
    return first && strchr("=+-@", first);
}

static void add_cell(Text *to, const char *text, char after) {
    const char *quotes = strpbrk(text, ",\";") ? "\"" : "";
    add_text(to, "%s%s", quotes, looks_like_formula(text) ? "'" : "");
    add_printable(to, text, strlen(text), escape_for_csv);
    add_text(to, "%s%c", quotes, after);
}

// The byte that add_printable has written as \xNN at `at`, or 0.
static char escaped_byte(const char *at) {
    if (!starts_with(at, "\\x") || !isxdigit((unsigned char)at[2]) ||
        !isxdigit((unsigned char)at[3]))
        return 0;
    const long byte = strtol((const char[]){at[2], at[3], '\0'}, NULL, 16);
    return (char)(byte < ' ' || byte > '~' ? byte : 0);
}

// Undoes add_cell for the row at `*at`, and moves on to the next. The cells are to be freed.
static Words read_row(const char **at) {
    Words cells = {0};
    const char *next = *at;
    do {
        char *cell = or_give_up(malloc(strlen(next) + 1)), *end = cell;
        for (bool is_quoted = false; *next && (is_quoted || !strchr(",\r\n", *next)); next++) {
            if (*next == '"' && !(is_quoted && next[1] == '"')) {
                is_quoted = !is_quoted;
                continue;
            }
            const char byte = escaped_byte(next);
            *end++ = (char)(byte ? byte : *next);
            next += byte ? 3 : *next == '"';
        }
        *end = '\0';
        ADD(&cells, cell + (*cell == '\'' && looks_like_formula(cell + 1)));
        free(cell);
    } while (*next == ',' && next++);
    *at = next + strspn(next, "\r\n");
    return cells;
}

#endif
