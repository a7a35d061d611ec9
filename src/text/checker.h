// --check: judging another program's output against the answers, as both stream past.
#ifndef CHECK_H
#define CHECK_H

#include "answer.h"
#include "../os/writer.h"

enum { SHOWN_DIFFERENCES = 10 };

// One line of the judged output, without trailing blanks and CRs. Only its start is kept.
typedef struct {
    char text[QUOTED_INPUT_MAX];
    size_t length;
} GotLine;

typedef struct {
    const char *file;
    uint64_t line_number, output_line;
    Quotation input;
    char expected[ANSWER_BYTES];
    GotLine got;
} Difference;

typedef struct {
    FILE *file;
    const char *name;
    int error; // errno of a failed read, or 0
    bool warned;
    uint64_t expected_lines, read_lines, right_lines;
    uint64_t got_lines; // up to the last that is not empty
    size_t shown;
    Difference differences[SHOWN_DIFFERENCES];
} Check;

static bool check_open(Check *check, const char *path) {
    const bool is_stdin = strcmp(path, "-") == 0;
    check->name = is_stdin ? "<stdin>" : path;
    check->file = is_stdin ? stdin : fopen(path, "rbe");
    if (!check->file)
        note("%s: %s", path, strerror(errno));
    return check->file != NULL;
}

// Returns false at the end of the output.
static bool read_got_line(Check *check, GotLine *got) {
    size_t count = 0;
    int c;
    got->length = 0;
    while ((c = getc_unlocked(check->file)) != EOF && c != '\n') {
        if (count < sizeof got->text)
            got->text[count] = (char)c;
        count++;
        if (c != ' ' && c != '\t' && c != '\r')
            got->length = count;
    }
    if (c == EOF && ferror(check->file) && !check->error)
        check->error = errno;
    if (c == EOF && count == 0)
        return false;
    check->read_lines++;
    if (got->length > 0)
        check->got_lines = check->read_lines;
    return true;
}

static void check_answer(Check *check, const char *file, const Line *line, Answer answer) {
    char expected[ANSWER_BYTES];
    const size_t length = (size_t)(format_answer(expected, answer) - expected);
    GotLine got;
    read_got_line(check, &got);
    check->expected_lines++;
    if (got.length == length && memcmp(got.text, expected, length) == 0) {
        check->right_lines++;
    } else if (check->shown < SHOWN_DIFFERENCES) {
        Difference *difference = &check->differences[check->shown++];
        *difference = (Difference){
            file, line->number, check->expected_lines, quote(line->text, line->length), "", got};
        memcpy(difference->expected, expected, length + 1);
    }
}

// One such line stops a scanf loop for good, and the student sees only missing output.
static void check_quirk(Check *check, const char *file, uint64_t line, Quirk quirk) {
    static const char *const names[] = {[QUIRK_COMMENT] = "a comment",
                                        [QUIRK_HEX] = "a hexadecimal number",
                                        [QUIRK_BYTE_ORDER_MARK] = "a byte-order mark",
                                        [QUIRK_WIDE_BLANK] = "a no-break or ideographic space",
                                        [QUIRK_WORD_DOT] = "the word 'dot'"};
    if (check->warned)
        return;
    check->warned = true;
    put_line(&messages,
             "clbatch: %s:%" PRIu64 ": warning: the input holds %s, which clbatch reads and a "
             "program's scanf would not",
             file, line, names[quirk]);
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void show_difference(const Check *check, const Difference *difference) {
    put_line(&output, "%s:%" PRIu64 ": %s", difference->file, difference->line_number,
             difference->input.text);
    put_line(&output, "  expected %s", difference->expected);
    if (difference->output_line > check->got_lines)
        put_line(&output, "  got      nothing");
    else if (difference->got.length == 0)
        put_line(&output, "  got      an empty line");
    else
        put_line(&output, "  got      %s",
                 quote(difference->got.text, difference->got.length).text);
}

static void show_wrong_answer(const Check *check, const GotLine *first_extra) {
    const uint64_t expected = check->expected_lines, got = check->got_lines;
    const uint64_t apart = got > expected ? got - expected : expected - got;
    put_line(&output, "wrong answer: %" PRIu64 " of %" PRIu64 " line%s wrong",
             expected - check->right_lines + (got > expected ? apart : 0), max64(expected, got),
             plural(max64(expected, got)));
    if (got < expected)
        put_line(&output, "%" PRIu64 " line%s missing: expected %" PRIu64 ", got %" PRIu64, apart,
                 plural(apart), expected, got);
    if (got > expected)
        put_line(&output,
                 "%" PRIu64 " extra line%s: expected %" PRIu64 ", got %" PRIu64
                 ", going on with %s",
                 apart, plural(apart), expected, got,
                 quote(first_extra->text, first_extra->length).text);
    for (size_t i = 0; i < check->shown; i++)
        show_difference(check, &check->differences[i]);
}

// Prints the verdict, given how answering the input went, and returns the exit status.
static Status check_finish(Check *check, Status answering) {
    GotLine got, first_extra = {.length = 0};
    while (read_got_line(check, &got))
        if (first_extra.length == 0)
            first_extra = got;
    fclose(check->file);

    if (check->error)
        note("%s: %s", check->name, strerror(check->error));
    if (check->error || answering != STATUS_OK) {
        put_line(&output, "no verdict: %s",
                 check->error ? "the output could not be read" : "some input has no answer");
        return worse(answering, STATUS_USAGE);
    }
    if (check->right_lines == check->expected_lines && check->got_lines == check->expected_lines) {
        put_line(&output, "accepted: %" PRIu64 " line%s", check->right_lines,
                 plural(check->right_lines));
        return STATUS_OK;
    }
    show_wrong_answer(check, &first_extra);
    return STATUS_REFUSED;
}

#endif
