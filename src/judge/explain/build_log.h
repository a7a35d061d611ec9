// A compiler's first errors, with the student's own file names and line numbers.
#ifndef JUDGE_EXPLAIN_BUILD_LOG_H
#define JUDGE_EXPLAIN_BUILD_LOG_H

#include "../code.h"
#include "../notebook.h"
#include "../result.h"

enum { SHOWN_ERRORS = 3, SHOWN_LOG_LINES = 12 };

static bool is_error_line(const char *line) {
    return line_has(line, "error:") || line_has(line, "undefined reference") ||
           line_has(line, "multiple definition") || line_has(line, "No rule to make") ||
           line_has(line, "ld: cannot find") || line_has(line, "Cannot find symbol") ||
           starts_with(line, "CMake Error") || line_has(line, ": ERROR: ") ||
           starts_with(line, "error[E");
}

// Returns the log's end if it has none.
static const char *first_error_line(const char *log) {
    while (*log && !is_error_line(log))
        log = next_line(log);
    return log;
}

// A line of a log, with the student's own place for each FILE:LINE in it.
typedef struct {
    Excerpt text;
    Place place; // the first
} LogLine;

// PoCL and the judge rename built-in functions, and a compiler's temporary file has a long path.
static Path plain_word(const char *word) {
    Path plain = {""};
    if (starts_with(word, "'_cl_"))
        append(plain.text, sizeof plain.text, "'%s", word + strlen("'_cl_"));
    else if (matches("'@(mul|mad)24_'", word))
        append(plain.text, sizeof plain.text, "%.6s'", word);
    else
        append(plain.text, sizeof plain.text, "%s",
               matches("/*/tmp/cc*.o", word) ? last_name(word) : word);
    return plain;
}

// `built` is the text that the driver was given, or empty.
static LogLine tidy_log_line(const Sources *sources, const char *built, const char *line) {
    char tidy[2 * EXCERPT_BYTES] = "";
    LogLine result = {.place.line = 0};
    for (const char *at = line, *end = line + line_length(line);
         at < end && strlen(tidy) <= EXCERPT_BYTES;) {
        if (starts_with(at, " <Spelling=")) { // which is in a macro of the driver's or the judge's
            at += strcspn(at, ">\r\n");
            at += *at == '>';
            continue;
        }
        const size_t length = strcspn(at, ":= \r\n");
        char name[PATH_MAX] = "", *after = NULL;
        append(name, sizeof name, "%.*s", (int)length, at);
        if (at[length] != ':' || !isdigit((unsigned char)at[length + 1]) ||
            !(is_made_up_name(name) || find_named_source(sources, name))) {
            append(tidy, sizeof tidy, "%s", length ? plain_word(name).text : (char[]){*at, '\0'});
            at += max64(length, 1);
            continue;
        }
        const Place place =
            find_place(sources, built, name, (uint32_t)strtoul(at + length + 1, &after, 10));
        append(tidy, sizeof tidy, "%s:%" PRIu32, place.file, place.line);
        result.place = result.place.line ? result.place : place;
        at = after;
    }
    result.text = excerpt(tidy);
    return result;
}

// Returns whether there is such a character outside the comments and the strings, at or before the
// first error. A compiler shows only its bytes.
static bool explain_lookalike(Result *result, const Place *error) {
    const SourceFile *file = find_source(&result->sources, error->file);
    if (!file)
        return false;
    const char *text = source_text(file), *end = nth_line(text, error->line + 1);
    char *code = blank_uncompiled(text);
    const char *at = text;
    while (at < end && (code[at - text] != *at || !*name_lookalike(at).text))
        at = code[at - text] == '"' ? end_of_literal(at) : at + 1;
    free(code);
    uint32_t line = 1;
    for (const char *start = text; at < end && next_line(start) <= at; start = next_line(start))
        line++;
    if (at >= end)
        return false;
    add_text(&result->cause, "line %" PRIu32 " has %s", line, name_lookalike(at).text);
    result->common_cause = "a character that only looks like one of C's";
    return true;
}

// Names that a compiler may not know, and why. The first row is for kernels, and the second for C.
static const struct {
    const char *names, *cause;
} undeclared_names[] = {
    {"@(work_group_*|sub_group_*|atomic_fetch_*|get_enqueued_*|*_linear_id)",
     "that function belongs to OpenCL C 2, and a kernel is compiled as OpenCL C 1.2"},
    {"@(M_@(PI|E|LN2|LN10|LOG2E|LOG10E|SQRT2|SQRT1_2|PI_[24]|[12]_PI|2_SQRTPI)|MAXFLOAT|"
     "u?(_)@(int|short|long)|u_char|CLOCK_*|clockid_t|timespec|PATH_MAX)",
     "a program is compiled with -std=c99, which hides that name; put #define _GNU_SOURCE "
     "above all the includes, and include its header"}};

// The first name in quotes on the line, without a "struct" before it.
static Excerpt quoted_name(const char *line) {
    const char *start = memchr(line, '\'', line_length(line));
    Excerpt name = excerpt(!start ? "" : starts_with(start, "'struct ") ? start + 8 : start + 1);
    name.text[strcspn(name.text, "'")] = '\0';
    return name;
}

// `is_kernel` says whether a driver has written the line, and not gcc.
static void explain_first_error(Result *result, const char *line, const Place *place,
                                bool is_kernel) {
    const bool is_undeclared = line_has(line, "undeclared") ||
                               line_has(line, "implicit declaration") ||
                               line_has(line, "unknown type name");
    const size_t row = is_kernel ? 0 : 1;
    result->error_place = *place;
    if (explain_lookalike(result, place))
        return;
    if (is_undeclared && matches(undeclared_names[row].names, quoted_name(line).text))
        name_cause(result, undeclared_names[row].cause);
    else if (line_has(line, OTHER_SPACE_SIGN))
        name_cause(result, "a pointer can point to only one address space; in OpenCL C 1.2 it is "
                           "private, unless its declaration says global, local or constant");
    else if (line_has(line, PROGRAM_SCOPE_SIGN))
        name_cause(result, "in OpenCL C 1.2, a variable outside any function must be declared "
                           "constant; const is not enough");
    else if (line_has(line, "access qualifier can only be used for"))
        name_cause(
            result,
            "read_only and write_only are for images, though some old compilers let them pass on a "
            "pointer; remove them, and write const for a buffer that is only read");
}

// C takes a function that it does not know to return an int, which cuts a pointer in half. gcc then
// warns twice of the same line. `log` is that of a build that worked.
static void explain_undeclared(Result *result, const char *log) {
    const char *sign = "warning: implicit declaration of function '";
    for (const char *line = log; *line && !result->cause.length; line = next_line(line)) {
        if (!line_has(line, sign))
            continue;
        const char *name = strstr(line, sign) + strlen(sign);
        const Place place = tidy_log_line(&result->sources, "", line).place;
        for (const char *other = log; *other && !result->cause.length; other = next_line(other)) {
            if (!line_has(other, "pointer from integer"))
                continue;
            const Place cut = tidy_log_line(&result->sources, "", other).place;
            if (!place.line || cut.line != place.line || strcmp(cut.file, place.file) != 0)
                continue;
            result->common_cause = "a function that returns a pointer is not declared";
            add_text(&result->cause,
                     "%s is not declared at %s:%" PRIu32
                     ", so its pointer is cut to an int; include its header, and for a "
                     "function of POSIX put #define _GNU_SOURCE above all the includes",
                     quote(name, strcspn(name, "'\n")).text, place.file, place.line);
        }
    }
}

// Some compilers show the line of code themselves: after its number, or with a mark below it.
static bool shows_code(const char *line) {
    const char *end_of_number = line + strspn(line, " 0123456789");
    return (*line == ' ' && *end_of_number == '|') || line_has(next_line(line), "^");
}

// `what` did not compile.
static void explain_build_log(Result *result, const char *what, const char *log,
                              const char *built) {
    const char *error = first_error_line(log), *first = *error ? error : log;
    const LogLine headline = tidy_log_line(&result->sources, built, first);
    add_text(&result->outcome, "%s does not compile: %s", what,
             *log ? headline.text.text : "the compiler gave no reason");
    explain_first_error(result, first, &headline.place, *built != '\0');
    size_t errors = 0, lines = 0;
    for (const char *line = first; *line && lines++ < SHOWN_LOG_LINES; line = next_line(line)) {
        errors += is_error_line(line);
        if (errors > SHOWN_ERRORS || line_has(line, "failed to build the program") ||
            line_has(line, "collect2:"))
            break;
        if (line_length(line) == 0)
            continue;
        const LogLine tidy = tidy_log_line(&result->sources, built, line);
        add_text(&result->evidence, "%s\n", tidy.text.text);
        if (*tidy.place.text.text && !shows_code(next_line(line)))
            add_text(&result->evidence, "%5" PRIu32 " | %s\n", tidy.place.line,
                     tidy.place.text.text);
    }
}

#endif
