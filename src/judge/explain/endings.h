// A process that did not end well: RE, TLE, MLE and OLE.
#ifndef JUDGE_EXPLAIN_ENDINGS_H
#define JUDGE_EXPLAIN_ENDINGS_H

#include "../evidence.h"
#include "../result.h"
#include "../rules.h"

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

// Returns whether there is any text.
static bool show_end_of(Result *result, const Text *text, const char *name) {
    enum { SHOWN_LINES = 5 };
    size_t lines = 0;
    for (const char *line = text_of(text); *line; line = next_line(line))
        lines++;
    if (lines > 0)
        add_text(&result->evidence, "the end of its %s:\n", name);
    for (const char *line = text_of(text); *line; line = next_line(line))
        if (lines-- <= SHOWN_LINES)
            add_text(&result->evidence, "  | %s\n", excerpt(line).text);
    return text->length > 0;
}

static void show_what_it_printed(Result *result, const Evidence *evidence) {
    if (!show_end_of(result, &evidence->errors, "stderr"))
        show_end_of(result, &evidence->output, "stdout");
}

// `test` completes "on ...".
static void explain_ending(Result *result, const Rules *rules, const Evidence *evidence,
                           const char *test) {
    const Ending ending = evidence->ending;
    Text *outcome = &result->outcome, *details = &result->evidence;
    if (ending.reason == END_TIME) {
        add_text(outcome, "took over %g s on %s", rules->time_limit, test);
        add_text(
            details,
            "the time limit is %g s; look for a loop that never ends, or else make it faster\n",
            rules->time_limit);
    } else if (ending.reason == END_MEMORY) {
        add_text(outcome, "used over %" PRIu64 " MiB on %s", rules->memory_limit >> 20, test);
        add_text(details,
                 "the memory limit is %" PRIu64 " MiB, and the OpenCL driver's share counts\n",
                 rules->memory_limit >> 20);
    } else if (ending.reason == END_OUTPUT && evidence->limits.printed_bytes) {
        add_text(outcome, "printed too much on %s", test);
        add_text(details, "the problem allows %g MiB of output in all, with stderr\n",
                 (double)evidence->limits.printed_bytes / (1 << 20));
    } else if (ending.reason == END_OUTPUT) {
        add_text(outcome, "printed too much on %s", test);
        add_text(details,
                 "the output limit is %" PRIu64 " MiB on stdout, and %" PRIu64
                 " MiB on stderr or in any file\n",
                 evidence->limits.stdout_bytes >> 20, evidence->limits.file_bytes >> 20);
    } else if (ending.reason == END_DISK) {
        add_text(outcome, "wrote too much to files on %s", test);
        add_text(details,
                 "a run may write %" PRIu64
                 " MiB in all, and its folder may hold as much, in %" PRIu64 " files\n",
                 evidence->limits.written_bytes >> 20, evidence->limits.files);
    } else if (ending.reason == END_PROCESSES) {
        add_text(outcome, "started too many processes or threads on %s", test);
        add_text(details, "a run may have %d processes and %d threads at once\n", MAX_PROCESSES,
                 MAX_THREADS);
    } else {
        if (ending.reason == END_SIGNAL) {
            const char *words = explain_signal(ending.number);
            add_text(outcome, "crashed with %.*s on %s", (int)strcspn(words, ":"), words, test);
            add_text(details, "signal %d, %s\n", ending.number, words);
        } else {
            add_text(outcome, "exited with status %d on %s", ending.number, test);
        }
        show_what_it_printed(result, evidence);
    }
}

// Returns whether building was stopped by a limit.
static bool explain_stopped_build(Result *result, Ending ending, const char *what, double seconds) {
    if (ending.reason == END_TIME)
        add_text(&result->outcome, "%s took over %.0f s to compile", what, seconds);
    else if (ending.reason == END_PROCESSES)
        add_text(&result->outcome, "%s took over %d processes to compile", what, MAX_PROCESSES);
    else if (ending.reason == END_MEMORY || ending.reason == END_OUTPUT ||
             ending.reason == END_DISK)
        add_text(&result->outcome, "%s took too much %s to compile", what,
                 ending.reason == END_MEMORY ? "memory" : "space");
    return result->outcome.length > 0;
}

#endif
