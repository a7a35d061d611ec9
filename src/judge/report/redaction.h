// Making a Result fit for a student's eyes: no path of the grader's machine stays in it, and no
// line of a file of the staff's. Compilers quote both, and a program can print whatever lies beside
// it.
#ifndef JUDGE_REPORT_REDACTION_H
#define JUDGE_REPORT_REDACTION_H

#include "../../os/files.h"
#include "../result.h"

#define WITHHELD "(a line of the staff's)"

// Lines are compared without their blanks, since tools change those. A shorter one, such as a lone
// brace, gives nothing away, and a longer one may have been cut short where it is quoted.
enum { SHORTEST_TELLING = 10, LONGEST_COMPARED = 48 };

typedef struct {
    const char *work_folder;
    Text staff, own; // the lines of each side's files, without blanks
} Redaction;

static void add_without_blanks(Text *to, const char *text, size_t length) {
    to->bytes = or_give_up(realloc(to->bytes, to->length + length + 2));
    for (size_t i = 0; i < length; i++)
        if (text[i] != ' ' && text[i] != '\t' && text[i] != '\0')
            to->bytes[to->length++] = text[i];
    to->bytes[to->length++] = '\n';
    to->bytes[to->length] = '\0';
}

// Adds the lines of a file, or of all the text files below a folder.
// NOLINTNEXTLINE(misc-no-recursion)
static void add_lines_of(Text *to, const char *path, int depth) {
    const Listing listing = depth > 0 ? list_folder(path) : (Listing){0};
    const Text text = read_file(path, MAX_SOURCE_BYTES);
    if (strlen(text.bytes) == text.length)
        add_without_blanks(to, skip_byte_order_mark(text.bytes),
                           strlen(skip_byte_order_mark(text.bytes)));
    for (size_t i = 0; i < listing.count; i++)
        add_lines_of(to, path_in(path, listing.at[i]->d_name).text, depth - 1);
    free(text.bytes);
    free_listing(&listing);
}

// A line that the student has written too is the student's.
static bool quotes_staff(const Redaction *redaction, const char *line) {
    Text bare = {0};
    add_without_blanks(&bare, line, line_length(line));
    bool is_quoted = false;
    for (const char *at = text_of(&redaction->staff); *at && !is_quoted; at = next_line(at)) {
        const size_t length = min64(line_length(at), LONGEST_COMPARED);
        is_quoted = length >= SHORTEST_TELLING && memmem(bare.bytes, bare.length, at, length) &&
                    !memmem(text_of(&redaction->own), redaction->own.length, at, length);
    }
    free(bare.bytes);
    return is_quoted;
}

// The length of the path at `at`, if it leads two folders deep into this machine; or else 0. A path
// that a student has written for another machine leads nowhere here, and stays as it is.
static size_t machine_path_length(const Redaction *redaction, const char *at) {
    const size_t known =
                     starts_with(at, redaction->work_folder) ? strlen(redaction->work_folder) : 0,
                 length = known + strcspn(at + known, " \t\r\n:;,'\"`()<>"),
                 top = 1 + strcspn(at + 1, "/");
    Path start = {""};
    if (known)
        return length;
    if (top + 1 >= length || starts_with(at, "/dev/") || starts_with(at, "/proc/"))
        return 0;
    append(start.text, sizeof start.text, "%.*s",
           (int)min64(length, top + 1 + strcspn(at + top + 1, "/")), at);
    return top > 1 && access(start.text, F_OK) == 0 ? length : 0;
}

// Of a path, only the last part stays.
static void add_redacted_line(Text *to, const Redaction *redaction, const char *line) {
    const bool is_withheld = quotes_staff(redaction, line);
    const char *end = line + line_length(line), *bar = memchr(line, '|', line_length(line));
    if (is_withheld) // what stands before the bar is only a line's number
        add_text(to, "%.*s" WITHHELD,
                 bar == line + strspn(line, " 0123456789") ? (int)(bar - line) + 2 : 0, line);
    for (const char *at = line; at < end && !is_withheld;) {
        const size_t length = *at == '/' ? machine_path_length(redaction, at) : 0;
        const char *last = length ? memrchr(at, '/', length) : at;
        const size_t kept = length ? (size_t)(at + length - last) : 1 + strcspn(at + 1, "/\r\n");
        add_text(to, "%s%.*s", length ? "..." : "", (int)kept, last);
        at = last + kept;
    }
    add_text(to, "%.*s", (int)(next_line(line) - end), end);
}

static void redact_text(const Redaction *redaction, Text *text) {
    Text redacted = {0};
    for (const char *line = text_of(text); *line; line = next_line(line))
        add_redacted_line(&redacted, redaction, line);
    free(text->bytes);
    *text = redacted;
}

static void redact_string(const Redaction *redaction, char *string, size_t room) {
    Text text = {0};
    add_text(&text, "%s", string);
    redact_text(redaction, &text);
    snprintf(string, room, "%s", text_of(&text));
    free(text.bytes);
}

// A place shows its line only if that stands in a file of the student's, if only as a string.
static void redact_place(const Redaction *redaction, const Sources *sources, Place *place) {
    const SourceFile *file = find_source(sources, place->file);
    Text bare = {0};
    add_without_blanks(&bare, place->text.text, strlen(place->text.text));
    if (file ? file->is_foreign
             : !memmem(text_of(&redaction->own), redaction->own.length, bare.bytes,
                       min64(bare.length - 1, LONGEST_COMPARED)))
        place->text = *place->text.text ? (Excerpt){"(not a line of yours)"} : place->text;
    free(bare.bytes);
}

// `staff` is what add_lines_of has gathered.
static void redact_result(Result *result, const Text *staff, const char *work_folder) {
    Redaction redaction = {work_folder, *staff, {0}};
    for (const SourceFile *file = result->sources.at;
         file < result->sources.at + result->sources.count; file++)
        if (!file->is_foreign)
            add_without_blanks(&redaction.own, text_of(&file->text), file->text.length);
    redact_text(&redaction, &result->outcome);
    redact_text(&redaction, &result->cause);
    redact_text(&redaction, &result->lead);
    redact_text(&redaction, &result->evidence);
    EACH_FINDING (finding, result) {
        redact_string(&redaction, finding->name, sizeof finding->name);
        redact_string(&redaction, finding->advice, sizeof finding->advice);
        for (size_t i = 0; i < finding->place_count; i++)
            redact_place(&redaction, &result->sources, &finding->places[i]);
    }
    for (size_t i = 0; i < result->estimate.line_count; i++)
        redact_place(&redaction, &result->sources, &result->estimate.lines[i].place);
    free(redaction.own.bytes);
}

#endif
