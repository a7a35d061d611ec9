// A process that did not end well: RE, TLE, MLE and OLE.
#ifndef JUDGE_ENDINGS_H
#define JUDGE_ENDINGS_H

#include "process.h"
#include "report.h"

static const char *explain_signal(int number) {
    switch (number) {
    case SIGSEGV:
        return "SIGSEGV: a bad pointer, an index out of range or too large an array on the stack";
    case SIGABRT:
        return "SIGABRT: a failed assert, or memory that was overwritten";
    case SIGFPE:
        return "SIGFPE: an integer division by zero";
    case SIGILL:
        return "SIGILL: an illegal instruction, often from undefined behaviour";
    case SIGKILL:
        return "SIGKILL";
    default:
        return strsignal(number);
    }
}

// Returns whether the file has any text.
static bool show_end_of(Report *report, int fd, const char *name) {
    enum { SHOWN_LINES = 5 };
    char text[2048];
    const uint64_t size = size_of_file(fd);
    read_text(fd, size - min64(size, sizeof text - 1), text, sizeof text);
    size_t lines = 0;
    for (const char *line = text; *line; line = next_line(line))
        lines++;
    if (lines > 0)
        put_line(&report->details, "the end of its %s:", name);
    for (const char *line = text; *line; line = next_line(line))
        if (lines-- <= SHOWN_LINES)
            put_line(&report->details, "  | %s", excerpt(line).text);
    return size > 0;
}

// `test` completes "on ...".
static void report_ending(Report *report, const Rules *rules, const Process *process,
                          const char *test) {
    const Ending ending = process->ending;
    if (ending.reason == END_TIME) {
        set_mark(report, MARK_TLE, "took over %g s on %s", rules->time_limit, test);
        put_line(&report->details,
                 "the time limit is %g s; look for a loop that never ends, or else make it faster",
                 rules->time_limit);
    } else if (ending.reason == END_MEMORY) {
        set_mark(report, MARK_MLE, "used over %" PRIu64 " MiB on %s", rules->memory_limit >> 20,
                 test);
        put_line(&report->details,
                 "the memory limit is %" PRIu64 " MiB, and the OpenCL driver's share counts",
                 rules->memory_limit >> 20);
    } else if (ending.reason == END_OUTPUT) {
        set_mark(report, MARK_OLE, "printed too much on %s", test);
        put_line(&report->details,
                 "the output limit is %" PRIu64 " MiB on stdout, and %" PRIu64
                 " MiB on stderr or in any file",
                 process->stdout_limit >> 20, (process->stdout_limit + MAX_FILE_BYTES) >> 20);
    } else {
        if (ending.reason == END_SIGNAL) {
            const char *words = explain_signal(ending.number);
            set_mark(report, MARK_RE, "crashed with %.*s on %s", (int)strcspn(words, ":"), words,
                     test);
            put_line(&report->details, "signal %d, %s", ending.number, words);
        } else {
            set_mark(report, MARK_RE, "exited with status %d on %s", ending.number, test);
        }
        if (!show_end_of(report, process->errors, "stderr"))
            show_end_of(report, process->output, "stdout");
    }
}

// Returns whether building was stopped by a limit, and then gives CE.
static bool report_stopped_build(Report *report, const Process *process, const char *what) {
    const EndReason reason = process->ending.reason;
    if (reason == END_TIME)
        set_mark(report, MARK_CE, "%s took over %.0f s to compile", what, BUILD_SECONDS);
    else if (reason == END_MEMORY || reason == END_OUTPUT)
        set_mark(report, MARK_CE, "%s took too much %s to compile", what,
                 reason == END_MEMORY ? "memory" : "space");
    return reason == END_TIME || reason == END_MEMORY || reason == END_OUTPUT;
}

#endif
