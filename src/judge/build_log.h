// A compiler's first errors, with the student's own file names and line numbers.
#ifndef JUDGE_BUILD_LOG_H
#define JUDGE_BUILD_LOG_H

#include "submission.h"

enum { SHOWN_ERRORS = 3, SHOWN_LOG_LINES = 12 };

static bool is_error_line(const char *line) {
    return line_has(line, "error:") || line_has(line, "undefined reference") ||
           line_has(line, "multiple definition");
}

// The length of the name that a driver has made up for the kernel's text, if one starts at `at`.
static size_t made_up_name(const char *at) {
    const size_t length = strcspn(at, ": \r\n");
    const bool is_made_up = (*at == '/' && memmem(at, length, "/tempfile", 9)) ||
                            !strncmp(at, "<kernel>", 8) || !strncmp(at, "<source>", 8) ||
                            !strncmp(at, "input.cl", 8);
    return is_made_up && at[length] == ':' ? length : 0;
}

// Returns the line's text, and sets `*number` to the kernel's line that it names first, or to 0.
static Excerpt tidy_log_line(const Submission *submission, const char *line,
                             unsigned long *number) {
    char tidy[EXCERPT_BYTES + 2] = "";
    *number = 0;
    line += strncmp(line, "./", 2) == 0 ? 2 : 0;
    for (const char *end = line + strcspn(line, "\r\n");
         line < end && strlen(tidy) <= EXCERPT_BYTES;) {
        const size_t length = made_up_name(line);
        if (length && !*number)
            *number = strtoul(line + length + 1, NULL, 10);
        if (length)
            append(tidy, sizeof tidy, "%s",
                   submission->kernel_files == 1 ? submission->kernel_file : "kernel");
        else
            append(tidy, sizeof tidy, "%c", *line);
        line += max64(length, 1);
    }
    return excerpt(tidy);
}

// The submission has run in its box, and may have put anything in place of its file there.
static void show_kernel_line(const Submission *submission, unsigned long number) {
    char *source = submission->kernel_files == 1 && number
                       ? read_source(path_in(submission->home.text, submission->kernel_file).text)
                       : NULL;
    const char *line = source ? source : "";
    for (unsigned long i = 1; i < number && *line; i++)
        line = next_line(line);
    if (*line)
        put_line(&submission->report->details, "%5lu | %s", number, excerpt(line).text);
    free(source);
}

// Gives CE. `what` did not compile.
static void report_build_log(const Submission *submission, const char *what, const char *log) {
    const char *first = log;
    while (*first && !is_error_line(first))
        first = next_line(first);
    first = *first ? first : log;

    unsigned long number;
    set_mark(submission->report, MARK_CE, "%s does not compile: %s", what,
             *log ? tidy_log_line(submission, first, &number).text : "the compiler gave no reason");
    size_t errors = 0, lines = 0;
    for (const char *line = first; *line && lines++ < SHOWN_LOG_LINES; line = next_line(line)) {
        errors += is_error_line(line);
        if (errors > SHOWN_ERRORS || line_has(line, "failed to build the program") ||
            line_has(line, "collect2:"))
            break;
        put_line(&submission->report->details, "%s", tidy_log_line(submission, line, &number).text);
        if (!line_has(next_line(next_line(line)),
                      "^")) // or else the compiler shows the line itself
            show_kernel_line(submission, number);
    }
}

#endif
