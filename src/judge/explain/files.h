// Mistakes in how a submission was saved, which make it fail here and not on its author's machine.
// They are told only in a failing report.
#ifndef JUDGE_EXPLAIN_FILES_H
#define JUDGE_EXPLAIN_FILES_H

#include "../code.h"
#include "../result.h"

// In GBK, Big5 and Shift JIS, the second byte of a character can be that of a backslash.
static void explain_swallowed_line(Result *result, const SourceFile *file) {
    uint32_t number = 1;
    for (const char *line = source_text(file); *line; line = next_line(line), number++) {
        const char *end = line + line_length(line);
        while (end > line && end[-1] == ' ')
            end--;
        if (end - line < 4 || end[-1] != '\\' || (unsigned char)end[-2] < 0x81 ||
            !line_has(line, "//"))
            continue;
        LineFinding *note = add_finding(result, NOTE_SWALLOWED_LINE);
        note->places[note->place_count++] = place_in(file->name, source_text(file), number);
        add_text(&result->lead,
                 "; the comment at %s:%" PRIu32
                 " ends in the byte of a backslash, and swallows the next line",
                 file->name, number);
        return;
    }
}

// `names` has a line for each of the submission's files.
static void explain_letter_case(Result *result, const SourceFile *file, const char *code,
                                const char *names) {
    for (const char *at = code; *at; at++) {
        if (*at != '"' || end_of_literal(at) == at + 1)
            continue;
        const char *start = at + 1 + 2 * starts_with(at + 1, "./"), *other = NULL;
        at = end_of_literal(at) - 1;
        const size_t length = (size_t)(at - start);
        bool is_there = false;
        for (const char *name = names; *name; name = next_line(name)) {
            if (line_length(name) == length && strncasecmp(name, start, length) == 0)
                other = name;
            is_there |= other == name && strncmp(name, start, length) == 0;
        }
        if (other && !is_there && memchr(start, '.', length)) {
            add_text(
                &result->lead,
                "; %s asks for \"%.*s\", but the file is named %.*s, and letter case matters here",
                file->name, (int)length, start, (int)length, other);
            return;
        }
    }
}

static void explain_files(Result *result, const char *names, bool ignores_makefile) {
    for (size_t i = 0; i < min64(result->sources.count, 100); i++) {
        explain_swallowed_line(result, &result->sources.at[i]);
        char *code = blank_uncompiled(source_text(&result->sources.at[i]));
        explain_letter_case(result, &result->sources.at[i], code, names);
        free(code);
    }
    if (ignores_makefile)
        add_finding(result, NOTE_UNUSED_MAKEFILE);
}

#endif
