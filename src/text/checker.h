// Comparing another program's output with the answers, as both stream past. Nothing here prints.
#ifndef CHECKER_H
#define CHECKER_H

#include "../os/reader.h"
#include "answer.h"
#include "quote.h"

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
    int error; // errno of a failed read, or 0
    bool is_accepted;
    uint64_t expected_lines, right_lines;
    uint64_t got_lines; // up to the last that is not empty
    GotLine first_extra;
    size_t shown;
    Difference differences[SHOWN_DIFFERENCES];
} Verdict;

typedef struct {
    FILE *file;
    uint64_t read_lines;
    Verdict verdict;
} Checker;

// Returns false at the end of the output.
static bool read_got_line(Checker *checker, GotLine *got) {
    size_t count = 0;
    int c;
    got->length = 0;
    while ((c = getc_unlocked(checker->file)) != EOF && c != '\n') {
        if (count < sizeof got->text)
            got->text[count] = (char)c;
        count++;
        if (c != ' ' && c != '\t' && c != '\r')
            got->length = count;
    }
    if (c == EOF && ferror(checker->file) && !checker->verdict.error)
        checker->verdict.error = errno;
    if (c == EOF && count == 0)
        return false;
    checker->read_lines++;
    if (got->length > 0)
        checker->verdict.got_lines = checker->read_lines;
    return true;
}

static void check_answer(Checker *checker, const char *file, const Line *line, Answer answer) {
    char expected[ANSWER_BYTES];
    const size_t length = (size_t)(format_answer(expected, answer) - expected);
    GotLine got;
    read_got_line(checker, &got);
    checker->verdict.expected_lines++;
    if (got.length == length && memcmp(got.text, expected, length) == 0) {
        checker->verdict.right_lines++;
    } else if (checker->verdict.shown < SHOWN_DIFFERENCES) {
        Difference *difference = &checker->verdict.differences[checker->verdict.shown++];
        *difference = (Difference){
            file, line->number, checker->verdict.expected_lines, quote(line->text, line->length),
            "",   got};
        memcpy(difference->expected, expected, length + 1);
    }
}

static const Verdict *checker_finish(Checker *checker) {
    Verdict *verdict = &checker->verdict;
    for (GotLine got; read_got_line(checker, &got);)
        if (verdict->first_extra.length == 0)
            verdict->first_extra = got;
    verdict->is_accepted = verdict->right_lines == verdict->expected_lines &&
                           verdict->got_lines == verdict->expected_lines;
    return verdict;
}

#endif
