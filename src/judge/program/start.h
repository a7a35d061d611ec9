// The folder that a program is run in: that of its Makefile, or else that of its main function.
#ifndef JUDGE_PROGRAM_START_H
#define JUDGE_PROGRAM_START_H

#include "../submission.h"

// The outermost folder above the program that has a Makefile. If make is to be run, any will do.
static Path find_makefiles_folder(const Submission *submission, bool is_needed) {
    Path best = folder_of(submission->program->name);
    size_t least = SIZE_MAX;
    for (const char *line = text_of(&submission->names); *line; line = next_line(line)) {
        const Path name = name_at(line);
        const size_t length = (size_t)(last_name(name.text) - name.text);
        const bool is_above = strncmp(name.text, submission->program->name, length) == 0;
        const size_t rank = length + (is_above ? 0 : PATH_MAX);
        if (is_makefile(last_name(name.text)) && (is_above || is_needed) && rank < least) {
            least = rank;
            best = folder_of(name.text);
        }
    }
    return best;
}

// How many of the names that the program has in quotes are those of its files, from that folder.
static size_t count_files_found(const Box *box, const SourceFile *program, const char *folder) {
    size_t found = 0, tried = 0;
    char *code = blank_uncompiled(source_text(program));
    for (const char *at = code; (at = strchr(at, '"')) && tried++ < 1000; at = end_of_literal(at)) {
        Path name = {""}, real;
        append(name.text, sizeof name.text, "%.*s", (int)strcspn(at + 1, "\"\n"), at + 1);
        found += !is_header_file(name.text) &&
                 realpath(path_in(folder, name.text).text, real.text) &&
                 lies_in(real.text, box->top.text) && is_file(real.text);
    }
    free(code);
    return found;
}

// With no make, nothing says where its author ran it. So a folder on the way to its main function
// is taken instead, if the files that it opens are found better from there.
static Path find_start(const Box *box, const Submission *submission) {
    const SourceFile *program = submission->program;
    const bool uses_make = box->judge->rules.make_target;
    Path best = box->files, other = path_in(box->files.text, program->name);
    if (!realpath(path_in(box->files.text, find_makefiles_folder(submission, uses_make).text).text,
                  best.text))
        return box->files;
    while (!uses_make && strlen(other.text) > strlen(box->files.text)) {
        *strrchr(other.text, '/') = '\0';
        if (count_files_found(box, program, other.text) >
            count_files_found(box, program, best.text))
            best = other;
    }
    return best;
}

#endif
