// What the driver in trial.h and the two sorts of submission tell each other. A sort knows how to
// run a test, and the driver decides which are run, where, and what follows.
#ifndef JUDGE_EXAM_H
#define JUDGE_EXAM_H

#include "run/process.h"
#include "submission.h"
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

    // The rest is about its first failure.
    Verdict failure; // or VERDICT_NONE
    Evidence evidence;
    bool is_clearly_own; // the driver took no part in it, or its evidence shows the mistake
    bool has_used_driver, is_repeatable;
    bool is_checked;  // Oclgrind's first check covers it...
    TestCase failing; // ...or else this does, if it is small enough to be set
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
    bool is_partial; // the other cases are too slow for unoptimised code
    TestCase wrong;  // if it is one that the device has not had
} CheckRun;

// A run's own process notes these. The call that did it is named, unless that may be a secret.
static void keep_what_was_seen(Result *result, const Notebook *notebook, bool is_secret) {
    static const FindingId ids[] = {[SEEN_RELEASED] = FAULT_RELEASED,
                                    [SEEN_STRAY] = FAULT_STRAY,
                                    [SEEN_MAPPED] = FAULT_MAPPED,
                                    [SEEN_SHARED_KERNEL] = FAULT_SHARED_KERNEL,
                                    [SEEN_UNORDERED] = FAULT_UNORDERED,
                                    [SEEN_LARGE_LOCAL] = NOTE_LARGE_LOCAL,
                                    [SEEN_LARGE_CONSTANT] = NOTE_LARGE_CONSTANT};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        LineFinding finding = finding_of(ids[i]);
        if ((i == SEEN_RELEASED || i == SEEN_STRAY || i == SEEN_UNORDERED) && !is_secret)
            append(finding.name, sizeof finding.name, ", by %s",
                   quote_string(notebook->seen[i]).text);
        if (*notebook->seen[i])
            keep_finding(result, &finding);
    }
}

static inline Verdict verdict_of_ending(Ending ending) {
    return ending.reason == END_TIME                                  ? VERDICT_TLE
           : ending.reason == END_MEMORY                              ? VERDICT_MLE
           : ending.reason == END_OUTPUT || ending.reason == END_DISK ? VERDICT_OLE
                                                                      : VERDICT_RE;
}

#endif
