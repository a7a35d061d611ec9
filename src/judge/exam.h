// What the driver in trial.h and the two sorts of submission tell each other. A sort knows how to
// run a test, and the driver decides which are run, where, and what follows.
#ifndef JUDGE_EXAM_H
#define JUDGE_EXAM_H

#include "kernel/pattern.h"
#include "run/process.h"
#include "task.h"
#include "timing.h"

// One problem of a kernel's, or one test of a program's.
typedef struct {
    bool is_set;
    ProblemKey key;
    const Test *test;
} TestCase;

// A submission's tests on one target. Each sort has a larger struct that starts with this one.
typedef struct {
    Box *box;
    const Submission *submission;
    const Target *target;
    double time_limit;

    Result result;
    size_t passed; // problems or tests
    bool is_over;  // no further test can be run
    Turns turns;

    // These are for a sort that samples its launches as it tests them.
    Result sampled;
    Text facts;
    bool is_light; // Oclgrind could run it all

    // The rest is about its first failure.
    Verdict failure;    // or VERDICT_NONE
    Evidence evidence;  // a project that checks itself has some even if it passes
    bool shows_mistake; // in its signatures, in its own lines or in the look of its output
    bool has_used_driver, is_repeatable;
    bool is_erratic;            // its wrong answers differ from run to run
    bool needs_earlier_lines;   // the line that was wrong is right when it comes alone
    bool has_seen_secret;       // before, so that it may show what it has kept of that
    const Objection *objection; // to a kernel's problem, or NULL
    const Pattern *pattern;     // of a kernel's wrong answers, or NULL
    bool is_checked;            // Oclgrind's first check covers it...
    TestCase failing;           // ...or else this does, if it is small enough to be set
} Exam;

// A test keeps its first failure.
static inline void record_test(Exam *exam, size_t nth, Verdict verdict) {
    Verdict *kept = &exam->result.tests[nth].verdict;
    *kept = *kept > VERDICT_AC ? *kept : verdict;
    exam->failure = exam->failure || verdict == VERDICT_AC ? exam->failure : verdict;
}

// One run under Oclgrind. The sort fills in the members after the gap.
typedef struct {
    const Target *target;
    TestCase only;       // or else the sort chooses small cases
    bool takes_the_rest; // of a run that was partial
    double seconds_left; // which the run uses up

    Evidence evidence;
    bool has_launched, is_right, is_secret;
    bool has_finished_first; // of its cases; the sample makes up for others that are too slow
    bool is_partial;         // the other cases are too slow for unoptimised code
    TestCase wrong;          // if it is one that the device has not had
} CheckRun;

// How one sort of submission is tested.
typedef struct {
    Exam *(*open)(const Exam *like);
    void (*run_test)(Exam *, size_t nth);
    void (*run_case)(Exam *, const TestCase *);
    void (*run_turn)(Exam *);               // of its timing, or NULL
    void (*narrow)(Exam *);                 // its failure, if it has one
    bool (*passes)(Exam *, const Target *); // the case that this has left
    void (*explain)(Exam *);
    void (*close)(Exam *);
    void (*inspect)(Box *, const Submission *, CheckRun *);
    void (*sample)(SideTask *); // or NULL if its tests do that
    double check_seconds;
    bool is_timed_anywhere; // its host's code takes as long beside a CPU as beside a GPU
} Sort;

// The call that did it is named, unless that may be a secret.
static LineFinding finding_of_seen(Seen what, const char *call, bool is_secret) {
    static const FindingId ids[SEEN_COUNT] = {[SEEN_RELEASED] = FAULT_RELEASED,
                                              [SEEN_STRAY] = FAULT_STRAY,
                                              [SEEN_MAPPED] = FAULT_MAPPED,
                                              [SEEN_SHARED_KERNEL] = FAULT_SHARED_KERNEL,
                                              [SEEN_UNORDERED] = FAULT_UNORDERED,
                                              [SEEN_UNENDED_SOURCE] = FAULT_UNENDED_SOURCE,
                                              [SEEN_LATER_FEATURE] = NOTE_LATER_FEATURE,
                                              [SEEN_LARGE_LOCAL] = NOTE_LARGE_LOCAL,
                                              [SEEN_LARGE_CONSTANT] = NOTE_LARGE_CONSTANT};
    LineFinding finding = finding_of(ids[what]);
    if ((what == SEEN_RELEASED || what == SEEN_STRAY || what == SEEN_UNORDERED) && !is_secret)
        append(finding.name, sizeof finding.name, ", by %s", quote_string(call).text);
    return finding;
}

// What a program chose to build, or Oclgrind to say of it, could hold a secret test.
static inline void keep_secret(Result *result) {
    EACH_FINDING (finding, result) {
        for (size_t i = 0; i < finding->place_count; i++)
            if (!find_source(&result->sources, finding->places[i].file))
                finding->place_count = 0;
        if (finding->id == NOTE_UNKNOWN_MESSAGE)
            *finding->advice = '\0';
    }
}

// So could its kernels' names and shapes, and the advice that has them.
static inline void keep_launches_secret(Result *result) {
    keep_secret(result);
    clear_text(&result->launched);
    result->estimate.line_count = 0;
    while (result->finding_count &&
           kind_of(&result->findings[result->finding_count - 1]) == FINDING_COST)
        result->finding_count--;
    if (*result->estimate.excuse)
        set_excuse(&result->estimate, "its launches on a secret test could not be counted");
    snprintf(result->estimate.problem, sizeof result->estimate.problem,
             "its launches on a secret test");
}

// A run's own process notes these.
static void keep_what_was_seen(Result *result, const Notebook *notebook, bool is_secret) {
    for (Seen what = 0; what <= SEEN_LARGE_CONSTANT; what++) {
        const LineFinding finding = finding_of_seen(what, notebook->seen[what], is_secret);
        if (*notebook->seen[what])
            keep_finding(result, &finding);
    }
    for (size_t i = 0; i < COUNT_OF(notebook->if_written) && *notebook->if_written[i].call; i++) {
        const SeenIfWritten *seen = &notebook->if_written[i];
        Suspicion suspicion = {finding_of_seen(seen->what, seen->call, is_secret), ""};
        memcpy(suspicion.write, seen->write, sizeof seen->write);
        keep_suspicion(result, &suspicion);
    }
}

static inline Verdict verdict_of_ending(Ending ending) {
    return ending.reason == END_TIME                                  ? VERDICT_TLE
           : ending.reason == END_MEMORY                              ? VERDICT_MLE
           : ending.reason == END_OUTPUT || ending.reason == END_DISK ? VERDICT_OLE
                                                                      : VERDICT_RE;
}

#endif
