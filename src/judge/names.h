// A submission's PATH, as it is shown in the report, in a command and in a spreadsheet.
#ifndef JUDGE_NAMES_H
#define JUDGE_NAMES_H

#include "../os/folders.h"

typedef struct {
    char text[8 * PIPE_BUF];
} NameText;

// The length of the control character or line separator at `at`, or 0.
static size_t control_length(const char *at) {
    const unsigned char *bytes = (const unsigned char *)at;
    if (bytes[0] < ' ' || bytes[0] == 0x7F)
        return 1;
    if (bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0)
        return 2;
    return strncmp(at, "\xE2\x80\xA8", 3) == 0 || strncmp(at, "\xE2\x80\xA9", 3) == 0 ? 3 : 0;
}

// Control characters become \xNN, and each byte of `escaped` gets a backslash. Names in any script
// stay readable.
static NameText escape_name(const char *name, const char *escaped) {
    NameText result = {""};
    for (size_t in_control = 0; *name; name++, in_control -= in_control > 0) {
        in_control = in_control ? in_control : control_length(name);
        if (in_control)
            append(result.text, sizeof result.text, "\\x%02x", (unsigned char)*name);
        else
            append(result.text, sizeof result.text, "%s%c", strchr(escaped, *name) ? "\\" : "",
                   *name);
    }
    return result;
}

// Adds a blank and then `word`, quoted so that a shell reads it back as it is.
static void append_shell_word(char *text, size_t room, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/";
    if (*word && word[strspn(word, plain)] == '\0') {
        append(text, room, " %s", word);
    } else if (strcmp(escape_name(word, "").text, word) != 0) {
        append(text, room, " $'%s'", escape_name(word, "\\'").text);
    } else {
        append(text, room, " '");
        for (; *word; word++)
            append(text, room, *word == '\'' ? "'\\'%c" : "%c", *word);
        append(text, room, "'");
    }
}

// A spreadsheet takes a cell that starts with one of these for a formula, unless a quote comes
// first.
static void write_csv_text(FILE *file, const char *text) {
    const char first = text[strspn(text, " ")];
    const bool is_quoted = strpbrk(text, ",\";") != NULL;
    fprintf(file, "%s%s", is_quoted ? "\"" : "", first && strchr("=+-@", first) ? "'" : "");
    for (; *text; text++)
        fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    fputs(is_quoted ? "\"" : "", file);
}

#endif
