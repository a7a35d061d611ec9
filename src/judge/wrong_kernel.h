// WA for a kernel: its smallest failing problem, and the likely cause.
#ifndef JUDGE_WRONG_KERNEL_H
#define JUDGE_WRONG_KERNEL_H

#include "examination.h"
#include "oclgrind.h"

static void describe_wrong(char *text, size_t room, const Assignment *assignment,
                           const Attempt *attempt) {
    const size_t entries = attempt->problem.entries[assignment->array_count - 1];
    const Trespass *trespass = &attempt->trespass;
    if (trespass->has_happened)
        append(text, room, "wrote outside %s", assignment->array_names[trespass->array]);
    else if (attempt->changed_input)
        append(text, room, "changed its input %s", attempt->changed_input);
    else if (entries == 1)
        append(text, room, "the answer is wrong");
    else
        append(text, room, "%zu of %zu entries %s wrong", attempt->wrong, entries,
               attempt->wrong == 1 ? "is" : "are");
    append(text, room, " for %s", assignment->describe(&attempt->problem).text);
}

static void show_attempt(Writer *to, const Assignment *assignment, const Attempt *attempt,
                         const char *title) {
    const Trespass *trespass = &attempt->trespass;
    put_line(to, "%s: %s", title, assignment->describe(&attempt->problem).text);
    if (trespass->has_happened) {
        const char *name = assignment->array_names[trespass->array];
        const int64_t size = (int64_t)assignment->entry_bytes,
                      offset = trespass->offset % (INT64_C(1) << 48);
        put_line(to, "it wrote to %s[%" PRId64 "], but %s ends at %s[%zu]", name,
                 (offset - (offset < 0) * (size - 1)) / size, name, name,
                 attempt->problem.entries[trespass->array] - 1);
    }
    if (attempt->changed_input)
        put_line(to, "it wrote to %s, which it may only read", attempt->changed_input);
    if (attempt->wrong)
        assignment->show_wrong(to, &attempt->problem);
}

// The evidence, strongest first: a divergent barrier, a mistake that explains every entry, squares
// that all pass, a write past the end, any other fault that Oclgrind saw, and then mere hints. The
// text stays empty if there is none.
static void find_cause(char *text, size_t room, const Examination *exam, const RaceCheck *races) {
    const Sighting *fault = first_fault(races);
    const bool has_diverged = fault && fault->symptom == &symptoms[DIVERGENT_BARRIER];
    const bool needs_squares =
        exam->squares.passed >= 4 && exam->squares.failed == 0 && exam->all.failed >= 4;
    if (has_diverged ||
        (fault && !exam->cause.is_certain && !needs_squares && !exam->has_trespassed))
        append_fault(text, room, fault);
    else if (exam->cause.is_certain ||
             (exam->cause.words && !needs_squares && !exam->has_trespassed && !exam->is_erratic))
        append(text, room, "%s", exam->cause.words);
    else if (needs_squares)
        append(text, room,
               "it is right only for square matrices; check where it uses rows, cols and depth");
    else if (exam->has_trespassed)
        append(text, room,
               "an edge guard is missing; the launch is rounded up to whole groups, so work-items "
               "past the end must write nothing");
    else if (exam->is_erratic)
        append(text, room,
               "the same problem gives different results, as in a data race; a barrier or an "
               "atomic function may be missing");
    else if (exam->rounds.passed > 0 && exam->rounds.failed == 0 && exam->all.failed >= 4 &&
             !exam->smallest.changed_input)
        append(text, room,
               "it is right for multiples of 128, so look at the last, partial tile or group");
}

static void report_wrong_kernel(Report *report, const Assignment *assignment,
                                const Examination *exam, const RaceCheck *races) {
    char cause[512] = "";
    find_cause(cause, sizeof cause, exam, races);
    set_mark(report, MARK_WA, "%s", "");
    describe_wrong(report->summary, sizeof report->summary, assignment, &exam->smallest);
    append(report->summary, sizeof report->summary, "%s%s", *cause ? "; likely cause: " : "",
           cause);

    const Problem *smallest = &exam->smallest.problem;
    show_attempt(&report->details, assignment, &exam->smallest, "smallest failing case");
    if (exam->picture.has_run &&
        (!exam->smallest.wrong ||
         (uint64_t)smallest->outputs[0] * smallest->outputs[1] < PICTURE_OUTPUTS))
        show_attempt(&report->details, assignment, &exam->picture, "a larger one");
    if (*cause)
        put_line(&report->details, "likely cause: %s", cause);
}

#endif
