// A submission's source text, and finding the student's own line for one that a tool names.
#ifndef JUDGE_SOURCE_H
#define JUDGE_SOURCE_H

#include "../os/folders.h"
#include "../os/heap.h"
#include "../text/quote.h"

#include <ctype.h>
#include <fnmatch.h>

enum { MAX_SOURCE_BYTES = 64 << 20, EXCERPT_BYTES = 160 };

// ---- lines --------------------------------------------------------------------------------------

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// The pattern is a shell's, with its extended forms, and letter case does not count.
static inline bool matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static inline const char *skip_byte_order_mark(const char *text) {
    return starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text;
}

static inline size_t line_length(const char *line) {
    return strcspn(line, "\r\n");
}

// The start of the line after the one at `text`, or the end of the text.
static inline const char *next_line(const char *text) {
    text += line_length(text);
    return text + (*text != '\0') + (text[0] == '\r' && text[1] == '\n');
}

// They count from 1.
static inline const char *nth_line(const char *text, uint64_t number) {
    for (; number > 1 && *text; number--)
        text = next_line(text);
    return text;
}

static inline bool line_has(const char *line, const char *words) {
    return memmem(line, line_length(line), words, strlen(words)) != NULL;
}

// The line of a list of files.
static inline Path name_at(const char *line) {
    Path name = {""};
    append(name.text, sizeof name.text, "%.*s", (int)line_length(line), line);
    return name;
}

typedef struct {
    char text[EXCERPT_BYTES + 4];
} Excerpt;

// The line at `text`, shortened, with blanks for tabs.
static inline Excerpt excerpt(const char *text) {
    Excerpt result = {""};
    size_t length = min64(line_length(text), EXCERPT_BYTES);
    while (length > EXCERPT_BYTES - 4 && (text[length] & 0xC0) == 0x80)
        length--; // so that no character is cut in two
    for (size_t i = 0; i < length; i++)
        result.text[i] = (char)(text[i] == '\t' ? ' ' : text[i]);
    append(result.text, sizeof result.text, "%s", length < line_length(text) ? "..." : "");
    return result;
}

// Such as "16 x 8", after those words.
static inline void show_extents(Text *to, const char *before, const uint64_t *extents,
                                size_t count) {
    for (size_t i = 0; i < count; i++)
        add_text(to, "%s%" PRIu64, i ? " x " : before, extents[i]);
}

// ---- files --------------------------------------------------------------------------------------

typedef struct {
    char name[NAME_MAX + 1]; // from the top of the submission
    Text text;
    bool is_foreign; // it is the staff's, so no page shows it
} SourceFile;

// As they were handed in: what has run in a box may have changed the files there.
typedef struct {
    SourceFile *at;
    size_t count;
} Sources;

static inline void free_sources(const Sources *sources) {
    for (size_t i = 0; i < sources->count; i++)
        free(sources->at[i].text.bytes);
    free(sources->at);
}

static inline const char *source_text(const SourceFile *file) {
    return skip_byte_order_mark(text_of(&file->text));
}

// Why a file's bytes cannot be compiled, or NULL. A compiler's own words for these would not help.
static inline const char *why_not_source(const Text *file) {
    const char *text = text_of(file), *start = skip_byte_order_mark(text);
    if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF"))
        return "is saved as UTF-16; save it as UTF-8";
    if (strlen(text) < file->length)
        return "is a binary file, and not source text";
    if (file->length > MAX_SOURCE_BYTES)
        return "is too large: a file may hold 64 MiB";
    return start[strspn(start, " \t\r\n")] == '\0' ? "is empty" : NULL;
}

// The file whose name ends `path`, or NULL.
static inline const SourceFile *find_source(const Sources *sources, const char *path) {
    const SourceFile *found = NULL;
    for (const SourceFile *file = sources->at; file < sources->at + sources->count; file++) {
        if (strcmp(path, file->name) == 0 ||
            (ends_with(path, file->name) && path[strlen(path) - strlen(file->name) - 1] == '/' &&
             (!found || strlen(found->name) < strlen(file->name))))
            found = file;
    }
    return found;
}

// A tool that runs in a sub-folder gives only the end of a name. NULL unless just one file has it.
static inline const SourceFile *find_named_source(const Sources *sources, const char *path) {
    const SourceFile *found = find_source(sources, path);
    if (found)
        return found;
    path += strspn(path, "./");
    for (const SourceFile *file = sources->at; file < sources->at + sources->count; file++) {
        if (!ends_with(file->name, path_in("", path).text))
            continue;
        if (found)
            return NULL;
        found = file;
    }
    return found;
}

// The first file whose text is exactly that, or NULL.
static inline const SourceFile *find_source_with(const Sources *sources, const char *text) {
    for (const SourceFile *file = sources->at; file < sources->at + sources->count; file++)
        if (strcmp(source_text(file), text) == 0)
            return file;
    return NULL;
}

// ---- places -------------------------------------------------------------------------------------

typedef struct {
    char file[NAME_MAX + 1];
    uint32_t line; // 0 if it is not known
    Excerpt text;
    bool is_included; // it is not in the text that was given to the driver
} Place;

static inline Place place_in(const char *name, const char *text, uint32_t line) {
    const char *start = nth_line(text, line);
    Place place = {.line = line, .text = excerpt(start + strspn(start, " \t"))};
    append(place.file, sizeof place.file, "%s", name);
    return place;
}

static inline bool are_same_lines(const char *first, const char *second) {
    return line_length(first) == line_length(second) &&
           memcmp(first, second, line_length(first)) == 0;
}

#define NO_FILE "kernel" // stands for the name of a text that the host has made

// A host may put other text before its kernel file, so line `number` of the text that was `built`
// is looked for in the files. Where it is found more than once, the lines that follow decide.
static inline Place place_of_built_line(const Sources *sources, const char *built,
                                        uint32_t number) {
    const SourceFile *same = find_source_with(sources, built);
    if (same)
        return place_in(same->name, built, number);
    const char *wanted = nth_line(built, number);
    Place best = place_in(NO_FILE, built, number);
    size_t best_run = 0;
    for (const SourceFile *file = sources->at; file < sources->at + sources->count; file++) {
        uint32_t line = 1;
        for (const char *at = source_text(file); *at && *wanted; at = next_line(at), line++) {
            size_t run = 0;
            for (const char *a = at, *b = wanted; *a && *b && run < 200 && are_same_lines(a, b);
                 a = next_line(a), b = next_line(b))
                run++;
            if (run > best_run) {
                best_run = run;
                best = place_in(file->name, at, 1);
                best.line = line;
            }
        }
    }
    return best;
}

// Whether it is a name that a driver has made up for the text that it was given.
static inline bool is_made_up_name(const char *name) {
    return strstr(name, "/tempfile") || strcmp(name, "<kernel>") == 0 ||
           strcmp(name, "<source>") == 0 || strcmp(last_name(name), "input.cl") == 0;
}

// The place that a driver or Oclgrind means by a file's name and a line, in a build of `built`.
static inline Place find_place(const Sources *sources, const char *built, const char *name,
                               uint32_t line) {
    if (is_made_up_name(name))
        return place_of_built_line(sources, built, line);
    const SourceFile *file = find_named_source(sources, name);
    Place place =
        place_in(file ? file->name : last_name(name), file ? source_text(file) : "", line);
    place.is_included = true;
    return place;
}

#endif
