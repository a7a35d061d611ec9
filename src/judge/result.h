// All that is known about one submission. It is data: the reports read it, and nothing here prints.
//
// Its text is raw. It may hold any bytes of the submission's, so each report escapes it.
#ifndef JUDGE_RESULT_H
#define JUDGE_RESULT_H

#include "source.h"

typedef enum {
    VERDICT_NONE, // not judged, or a test that was not run
    VERDICT_AC,
    VERDICT_UB,
    VERDICT_WA,
    VERDICT_CE,
    VERDICT_RE,
    VERDICT_TLE,
    VERDICT_MLE,
    VERDICT_OLE
} Verdict;

static const char *const verdict_names[] = {"", "AC", "UB", "WA", "CE", "RE", "TLE", "MLE", "OLE"};

typedef struct {
    char name[320];
    Verdict verdict;
} TestOutcome;

typedef enum {
    FINDING_FAULT, // undefined behaviour
    FINDING_NOTE,  // it changes no verdict
    FINDING_COST   // it makes the kernel slow on a GPU
} FindingKind;

typedef struct {
    FindingKind kind;
    const char *witness; // who saw it, or NULL
    char name[256];      // such as "a data race in local memory"; a cost's is its topic
    char advice[512];
    const char *hint;   // or NULL: a few words of advice for the verdict's line
    size_t place_count; // a race has two
    Place places[2];
} LineFinding;

// A part of a matrix, around its first wrong entry.
enum { MAP_ROWS = 24, MAP_COLS = 72 };
typedef struct {
    char array[32];
    uint64_t top, left;
    uint32_t height, width;             // 0 if there is no map
    char cells[MAP_ROWS][MAP_COLS + 1]; // . right, X wrong, ? unwritten
} Map;

// A problem on which a kernel is wrong.
typedef struct {
    const char *title; // or NULL if there is none
    Text problem, mistakes;
    Map map;
} WrongCase;

// What one source line costs on a GPU, summed over the whole launch.
typedef struct {
    Place place;
    double instructions;   // of warps
    double active_lanes;   // of 32, on average
    double sectors_moved;  // of 32 bytes, in global memory
    double sectors_needed; // if the same bytes lay side by side
    double bank_conflicts; // turns of local memory beyond the fewest possible
    double atomics, barriers;
} LineCounts;

typedef struct {
    double seconds; // or 0 if there is none
    char card[64], problem[256];
    char limit[64];   // it completes "limited by"
    char excuse[256]; // why there is none, or empty if none was sought
    LineCounts *lines;
    size_t line_count;
} Estimate;

// The best of some turns, and how far above it their median is, as a share of it.
typedef struct {
    double seconds, spread; // 0 if it was not measured
    size_t turns;
} Timing;

typedef struct {
    Text work;
    bool is_on_cpu;
    Timing own, template_kernel, clbatch;
    double kernel_seconds; // the part of a program's time that its kernels ran, or 0
} Times;

// It starts as all zeros, which is unjudged.
typedef struct {
    bool is_refused;   // it could not be built, so no test counts
    bool lacks_launch; // it is a program that had to launch a kernel, and launched none
    TestOutcome *tests;
    size_t test_count;

    Text outcome;      // what the first failure was, or else what is right
    Text cause;        // the likely one, if there is evidence for it
    Text lead;         // any other words that belong on the verdict's line
    Text evidence;     // lines that show the first failure
    Text launched;     // a line for each of a kernel's launches, which says how it was made
    Place error_place; // of the first error of a build
    WrongCase smallest, larger;

    LineFinding *findings;
    size_t finding_count;
    bool was_checked;         // every launch ended under Oclgrind, with the right answers
    const char *check_excuse; // why not, or NULL if there was nothing to check
    const char *check_help;   // or NULL: what would let the check end
    bool has_check_ended;     // even if with wrong answers
    bool misleads_oclgrind;   // it does what makes Oclgrind take set values for uninitialised ones

    Times times;
    Estimate estimate;
    uint64_t launches;
    Sources sources; // they belong to the submission
} Result;

static const char without_oclgrind[] = "Oclgrind was left out, by --no-race-check";

// ---- filling it in ------------------------------------------------------------------------------

static inline TestOutcome *plan_test(Result *result, const char *name) {
    TestOutcome *test = PUSH(result->tests, result->test_count);
    append(test->name, sizeof test->name, "%s", name);
    return test;
}

// Gives CE. Returns false, for the caller to pass on.
PRINTF_LIKE(2) static inline bool refuse_submission(Result *result, const char *format, ...) {
    char words[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    result->is_refused = true;
    add_text(&result->outcome, "%s", words);
    return false;
}

static inline LineFinding *add_finding(Result *result, FindingKind kind, const char *name,
                                       const char *advice) {
    LineFinding *finding = PUSH(result->findings, result->finding_count);
    finding->kind = kind;
    append(finding->name, sizeof finding->name, "%s", name);
    append(finding->advice, sizeof finding->advice, "%s", advice);
    return finding;
}

static inline void free_result(Result *result) {
    void *const blocks[] = {result->tests,
                            result->outcome.bytes,
                            result->cause.bytes,
                            result->lead.bytes,
                            result->evidence.bytes,
                            result->launched.bytes,
                            result->smallest.problem.bytes,
                            result->smallest.mistakes.bytes,
                            result->larger.problem.bytes,
                            result->larger.mistakes.bytes,
                            result->findings,
                            result->times.work.bytes,
                            result->estimate.lines};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    *result = (Result){0};
}

// Says why there is no estimate.
static inline void add_excuse(Estimate *estimate, const char *excuse) {
    append(estimate->excuse, sizeof estimate->excuse, "%s", excuse);
}

// Takes over the estimate and the findings of cost that another thread has made.
static inline void adopt_estimate(Result *result, Result *other) {
    for (size_t i = 0; i < other->finding_count; i++)
        if (other->findings[i].kind == FINDING_COST)
            *PUSH(result->findings, result->finding_count) = other->findings[i];
    result->estimate = other->estimate;
    other->estimate = (Estimate){0};
}

// ---- reading it ---------------------------------------------------------------------------------

// Or NULL.
static inline const LineFinding *first_finding(const Result *result, FindingKind kind) {
    for (size_t i = 0; i < result->finding_count; i++)
        if (result->findings[i].kind == kind)
            return &result->findings[i];
    return NULL;
}

static inline size_t count_tests(const Result *result, Verdict verdict) {
    size_t count = 0;
    for (size_t i = 0; i < result->test_count; i++)
        count += result->tests[i].verdict == verdict;
    return count;
}

// Such as "a read out of range at line 7".
static inline void show_fault(Text *to, const LineFinding *fault) {
    const Place *first = &fault->places[0], *second = &fault->places[1];
    add_text(to, "%s", fault->name);
    if (fault->place_count == 2 && strcmp(first->file, second->file) == 0)
        add_text(to, " between lines %" PRIu32 " and %" PRIu32, first->line, second->line);
    else if (fault->place_count > 0)
        add_text(to, " at line %" PRIu32, first->line);
    if (fault->place_count > 0 && first->is_included)
        add_text(to, " of %s", first->file);
    if (fault->hint)
        add_text(to, ", %s", fault->hint);
}

// The first test that failed decides. AC and UB need every test to have been passed.
static inline Verdict verdict_of(const Result *result) {
    if (result->is_refused)
        return VERDICT_CE;
    for (size_t i = 0; i < result->test_count; i++)
        if (result->tests[i].verdict > VERDICT_AC)
            return result->tests[i].verdict;
    if (result->lacks_launch)
        return VERDICT_WA;
    if (result->test_count == 0 || count_tests(result, VERDICT_NONE) > 0)
        return VERDICT_NONE;
    return first_finding(result, FINDING_FAULT) ? VERDICT_UB : VERDICT_AC;
}

static inline bool has_right_answers(const Result *result) {
    return verdict_of(result) == VERDICT_AC || verdict_of(result) == VERDICT_UB;
}

// Right answers pass no test if they came from no kernel.
static inline Verdict verdict_of_test(const Result *result, const TestOutcome *test) {
    return test->verdict == VERDICT_AC && result->lacks_launch ? VERDICT_WA : test->verdict;
}

static inline bool has_passed(const Result *result, const TestOutcome *test) {
    return verdict_of_test(result, test) == VERDICT_AC && !result->is_refused;
}

static inline size_t count_passed(const Result *result) {
    return result->is_refused || result->lacks_launch ? 0 : count_tests(result, VERDICT_AC);
}

// This counts as one more test.
static inline bool is_well_defined(const Result *result) {
    return count_passed(result) > 0 && !first_finding(result, FINDING_FAULT);
}

// From 0 to 1.
static inline double share_passed(const Result *result) {
    return (double)(count_passed(result) + is_well_defined(result)) /
           (double)(result->test_count + 1);
}

// The shorter of the template's and clbatch's times over the submission's, or 0.
static inline double share_of_best(const Times *times) {
    const double first = times->template_kernel.seconds, second = times->clbatch.seconds;
    const double best = first > 0 && (second <= 0 || first < second) ? first : second;
    return times->own.seconds > 0 ? best / times->own.seconds : 0;
}

#endif
