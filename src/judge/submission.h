// One submission, once it has been taken into its box.
#ifndef JUDGE_SUBMISSION_H
#define JUDGE_SUBMISSION_H

#include "assignment/assignment.h"
#include "program/tests.h"
#include "result.h"

// Nothing here changes while it is judged, so threads can share it.
typedef struct {
    const Assignment *assignment; // the course's, or NULL for the built-in three
    const Suite *suite;           // a program's tests
    Sources sources;
    const SourceFile *kernel;  // if it is a kernel
    const SourceFile *program; // or else the file with main; --run needs none
    Text names;                // a line for each of its files
    bool has_makefile;

    // These are set only in a copy, to give a kernel that has failed a second reading.
    bool is_unfused;
    size_t group_dimensions; // a launch that has as many, and no group, gets this one
    uint32_t group[3];
} Submission;

static inline bool is_cpp_file(const char *name) {
    return matches("*.@(cpp|cc|cxx)", name);
}

static inline bool is_program_file(const char *name) {
    return matches("*.c", name) || is_cpp_file(name);
}

static inline bool is_kernel_file(const char *name) {
    return matches("*.cl", name);
}

static inline bool is_header_file(const char *name) {
    return matches("*.@(h|hpp|hh|clh)", name);
}

static inline bool is_code_file(const char *name) {
    return is_program_file(name) || is_kernel_file(name);
}

static inline bool is_source_file(const char *name) {
    return is_code_file(name) || is_header_file(name);
}

// A project's host may be in another language, and may hold its kernels in strings.
static inline bool is_script_file(const char *name) {
    return matches("*.@(py|rs|go|java|jl|js|cs|hs|f90)", name);
}

static inline bool is_makefile(const char *name) {
    return matches("?(GNU)makefile", name);
}

static inline bool has_main(const SourceFile *file) {
    char *code = blank_uncompiled(source_text(file));
    const bool is_there = find_definition(code, "main") != NULL;
    free(code);
    return is_there;
}

// Whether another source file names it in quotes, as #include does.
static inline bool is_included(const Sources *sources, const SourceFile *file) {
    char quoted[NAME_MAX + 4] = "";
    append(quoted, sizeof quoted, "%s\"", last_name(file->name));
    bool is_there = false;
    for (const SourceFile *other = sources->at; other < sources->at + sources->count; other++) {
        if (other == file || !strstr(source_text(other), quoted))
            continue;
        char *code = blank_uncompiled(source_text(other));
        for (const char *line = code; *line; line = next_line(line))
            is_there |= line_has(line, "include") && line_has(line, quoted) &&
                        line[strspn(line, " \t")] == '#' && strchr("\"/", strstr(line, quoted)[-1]);
        free(code);
    }
    return is_there;
}

// Whether the compiled part of a file has one of those, which end with NULL.
static inline bool has_any_in_code(const SourceFile *file, const char *const *words) {
    char *code = blank_uncompiled(source_text(file));
    while (*words && !strstr(code, *words))
        words++;
    free(code);
    return *words != NULL;
}

#endif
