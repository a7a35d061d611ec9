// CSV: writing cells so that text stays text, and reading tables as spreadsheets save them.
#ifndef JUDGE_REPORT_CSV_H
#define JUDGE_REPORT_CSV_H

#include "../../os/reader.h"
#include "../../text/fields.h"
#include "../lists/words.h"
#include "summary.h"

// ---- writing ------------------------------------------------------------------------------------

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

// Adds a cell that the instructor has typed, byte for byte.
static void add_typed_cell(Text *to, const char *text) {
    const char *quotes = strpbrk(text, ",\";\r\n") ? "\"" : "";
    add_text(to, "%s", quotes);
    for (const char *mark; (mark = strchr(text, '"')); text = mark + 1)
        add_text(to, "%.*s\"\"", (int)(mark - text), text);
    add_text(to, "%s%s", text, quotes);
}

// ---- reading ------------------------------------------------------------------------------------

// The byte that add_printable has written as \xNN at `at`, or 0.
static char escaped_byte(const char *at) {
    if (!starts_with(at, "\\x") || !isxdigit((unsigned char)at[2]) ||
        !isxdigit((unsigned char)at[3]))
        return 0;
    const long byte = strtol((const char[]){at[2], at[3], '\0'}, NULL, 16);
    return (char)(byte < ' ' || byte > '~' ? byte : 0);
}

// Undoes add_cell's escapes, in place. Returns the cell.
static char *unescape_cell(char *cell) {
    char *end = cell;
    for (const char *at = cell + (*cell == '\'' && looks_like_formula(cell + 1)); *at; at++) {
        const char byte = escaped_byte(at);
        *end++ = (char)(byte ? byte : *at);
        at += byte ? 3 : 0;
    }
    *end = '\0';
    return cell;
}

// Reads the cell at `*at`, and stops at what ends it. Returns false if its quote is never closed.
static bool read_cell(Words *cells, const char **at, char separator) {
    Text cell = {0};
    const char *next = *at + strspn(*at, " ");
    bool is_open = *next == '"';
    for (next = is_open ? next + 1 : *at; is_open && strchr(next, '"');) {
        const char *mark = strchr(next, '"');
        is_open = mark[1] == '"';
        add_text(&cell, "%.*s", (int)(mark - next) + is_open, next);
        next = mark + 1 + is_open;
    }
    const size_t rest = strcspn(next, (const char[]){separator, '\r', '\n', '\0'});
    add_word(cells, "%s%.*s", text_of(&cell), (int)rest, next);
    *at = next + rest;
    free(cell.bytes);
    return !is_open;
}

// It is freed with free_table.
typedef struct {
    Words *rows;
    size_t count;
    size_t open_row;   // the first whose quote is never closed, counted from 1; or 0
    bool is_cut_short; // its last row has too few cells, and no line end
} Table;

static void free_table(const Table *table) {
    for (size_t i = 0; i < table->count; i++)
        free_words(&table->rows[i]);
    free(table->rows);
}

static Table read_table(const char *text, char separator) {
    Table table = {0};
    for (const char *at = text; *at && *at != CTRL_Z; at = next_line(at)) {
        Words *cells = PUSH(table.rows, table.count);
        do {
            if (!read_cell(cells, &at, separator) && !table.open_row)
                table.open_row = table.count;
        } while (*at == separator && at++);
        table.is_cut_short = !*at && cells->count < table.rows->count;
    }
    return table;
}

// The cell without the blanks around it. A row may end before that column.
static Path trimmed_cell(const Words *row, size_t column) {
    Path whole = {""}, cell = {""};
    append(whole.text, sizeof whole.text - 4, "%s", column < row->count ? row->at[column] : "");
    const char *start = whole.text, *end = whole.text;
    while (blank_length(start))
        end = start += blank_length(start);
    for (const char *at = start; *at; at += max64(blank_length(at), 1))
        end = blank_length(at) || *at == CTRL_Z ? end : at + 1;
    memcpy(cell.text, start, (size_t)(end - start));
    return cell;
}

// The first column with that heading, in any letter case; or SIZE_MAX.
static size_t find_column(const Table *table, const char *heading) {
    for (size_t i = 0; table->count > 0 && i < table->rows->count; i++)
        if (strcasecmp(trimmed_cell(table->rows, i).text, heading) == 0)
            return i;
    return SIZE_MAX;
}

// Reads a file that a spreadsheet may have saved. Its separator is the one that sets `heading`
// apart in the first row. If none does, the table has no rows.
static Table read_sheet(const char *text, const char *heading) {
    text = skip_byte_order_mark(text);
    text += strspn(text, "\r\n");
    text = matches("?(\")sep=*", excerpt(text).text) ? next_line(text) : text;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        const Table table = read_table(text, *separator);
        if (find_column(&table, heading) != SIZE_MAX)
            return table;
        free_table(&table);
    }
    return (Table){0};
}

// Takes a decimal point or a decimal comma. Returns false unless it is a number of 0 or more.
static bool read_figure(const char *cell, double *value) {
    Excerpt number = excerpt(cell);
    char *end = strchr(number.text, ',');
    if (end)
        *end = '.';
    *value = strtod(number.text, &end);
    return *cell != '-' && !cell[strspn(cell, "0123456789.,eE+-")] && end > number.text && !*end;
}

#endif
