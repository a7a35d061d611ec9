// What is said about one submission. Nothing is printed until it is complete.
#ifndef JUDGE_REPORT_H
#define JUDGE_REPORT_H

#include "../os/writer.h"
#include "source.h"

typedef enum { MARK_AC, MARK_UB, MARK_WA, MARK_CE, MARK_RE, MARK_TLE, MARK_MLE, MARK_OLE } Mark;

static const char *const mark_names[] = {"AC", "UB", "WA", "CE", "RE", "TLE", "MLE", "OLE"};

// Text from a submission must be escaped before it goes in here.
typedef struct {
    Mark mark;
    char summary[1024];
    Writer details; // it has no file, and holds the lines

    double seconds, share_of_best; // or 0 if they were not measured
    uint64_t launches;
} Report;

static void start_report(Report *report) {
    *report = (Report){.details.fd = -1};
}

PRINTF_LIKE(3) static void set_mark(Report *report, Mark mark, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report->mark = mark;
    vsnprintf(report->summary, sizeof report->summary, format, arguments);
    va_end(arguments);
}

static inline bool has_right_answers(const Report *report) {
    return report->mark <= MARK_UB;
}

typedef struct {
    char text[32];
} Duration;

static Duration duration(double seconds) {
    Duration words;
    const double scale = seconds < 1e-3 ? 1e6 : seconds < 0.9995 ? 1e3 : 1;
    snprintf(words.text, sizeof words.text,
             seconds < 999 && seconds * scale < 999 ? "%.3g %s" : "%.0f %s", seconds * scale,
             scale > 1e3 ? "us"
             : scale > 1 ? "ms"
                         : "s");
    return words;
}

// A time beside the submission's own, unless it is unknown.
static void show_other_time(Report *report, const char *whose, double seconds) {
    const bool is_faster = seconds < report->seconds;
    const double ratio = is_faster ? report->seconds / seconds : seconds / report->seconds;
    if (seconds > 0 && ratio < 1.15)
        put_line(&report->details, "  %-9s %-9s about the same", whose, duration(seconds).text);
    else if (seconds > 0)
        put_line(&report->details, "  %-9s %-9s %.*f times %s", whose, duration(seconds).text,
                 ratio < 10 ? 1 : 0, ratio, is_faster ? "as fast as yours" : "as slow as yours");
}

// Either of the other times may be 0.
static void show_times(Report *report, const char *work, double template_seconds,
                       double own_seconds) {
    const double best = template_seconds > 0 && (own_seconds <= 0 || template_seconds < own_seconds)
                            ? template_seconds
                            : own_seconds;
    report->share_of_best = best / report->seconds;
    put_line(&report->details, "time for %s:", work);
    put_line(&report->details, "  %-9s %s", "yours", duration(report->seconds).text);
    show_other_time(report, "template", template_seconds);
    show_other_time(report, "clbatch", own_seconds);
    if (report->mark == MARK_AC)
        append(report->summary, sizeof report->summary, ", in %s", duration(report->seconds).text);
    if (report->mark == MARK_AC && best > 0)
        append(report->summary, sizeof report->summary, ": %.*f%% of the best speed",
               report->share_of_best < 0.1 ? 2 : 0, 100 * report->share_of_best);
}

#endif
