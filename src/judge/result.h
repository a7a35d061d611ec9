// All that is known about one submission. It is data: the reports read it, and nothing here prints.
//
// Its text is raw. It may hold any bytes of the submission's, so each report escapes it.
#ifndef JUDGE_RESULT_H
#define JUDGE_RESULT_H

#include "faults.h"
#include "source.h"
#include "speeds.h"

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

enum { ADVICE_BYTES = 512 };

typedef struct {
    FindingId id;
    bool is_oclgrinds;
    char name[256], advice[ADVICE_BYTES]; // they start as those of its row
    size_t place_count;                   // a race has two
    Place places[2];
} LineFinding;

// It is a finding only if Oclgrind sees that write, which is named as in the notebook.
typedef struct {
    LineFinding finding;
    char write[96];
} Suspicion;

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
    bool is_refused;        // it could not be built, so no test counts
    bool lacks_launch;      // it is a program that had to launch a kernel, and launched none
    bool has_strayed;       // it is a kernel that wrote where it must not
    bool has_crashed;       // by a bad address, in its first failure
    bool needs_other_group; // it is a kernel that is right in one that it does not ask for
    TestOutcome *tests;
    size_t test_count;

    Text outcome;             // what the first failure was, or else what is right
    Text cause;               // the likely one, if there is evidence for it
    const char *common_cause; // that in words which all who have it share, or NULL
    Text lead;                // any other words that belong on the verdict's line
    Text evidence;            // lines that show the first failure
    Text launched;            // a line for each of a kernel's launches, or of a program's kernels
    Place error_place;        // of the first error of a build
    WrongCase smallest, larger;
    bool blames_fault; // the cause is its first fault

    LineFinding *findings; // in the order of their ids
    size_t finding_count;
    Suspicion *suspicions;
    size_t suspicion_count;
    bool was_checked;         // every launch ended under Oclgrind, with the right answers
    CheckExcuse check_excuse; // why not, if there was anything to check
    bool lacks_small_test;    // which would let the check end

    Times times;
    Estimate estimate;
    Speeds speeds; // of its assignment, or of --speed
    uint64_t launches;
    Sources sources; // they belong to the submission
} Result;

#define EACH_FINDING(finding, result)                                                              \
    for (LineFinding *finding = (result)->findings; /* NOLINT(*-macro-parentheses) */              \
         (finding) < (result)->findings + (result)->finding_count; (finding)++)

static inline FindingKind kind_of(const LineFinding *finding) {
    return finding_table[finding->id].kind;
}

// These two may return NULL.
static inline LineFinding *find_finding(const Result *result, FindingId id) {
    EACH_FINDING (finding, result)
        if (finding->id == id)
            return finding;
    return NULL;
}

static inline const LineFinding *first_fault(const Result *result) {
    return result->finding_count && kind_of(result->findings) == FINDING_FAULT ? result->findings
                                                                               : NULL;
}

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

// `words` last for the whole run.
static inline void name_cause(Result *result, const char *words) {
    result->common_cause = words;
    add_text(&result->cause, "%s", words);
}

static inline LineFinding finding_of(FindingId id) {
    LineFinding finding = {.id = id};
    append(finding.name, sizeof finding.name, "%s", finding_table[id].name);
    append(finding.advice, sizeof finding.advice, "%s", finding_table[id].cure);
    return finding;
}

static inline LineFinding *add_finding(Result *result, FindingId id) {
    LineFinding *place = PUSH(result->findings, result->finding_count);
    for (; place > result->findings && place[-1].id > id; place--)
        *place = place[-1];
    *place = finding_of(id);
    return place;
}

// Whether both are faults that lie on one and the same line.
static inline bool are_on_one_line(const LineFinding *a, const LineFinding *b) {
    return kind_of(a) == FINDING_FAULT && kind_of(b) == FINDING_FAULT && a->place_count == 1 &&
           b->place_count == 1 && a->places[0].line == b->places[0].line;
}

// Each fault and note is told once. One mistake is often seen as two symptoms on one line, and then
// the one that would lead the report stands for both. So it leads however the lines are broken.
static inline void keep_finding(Result *result, const LineFinding *finding) {
    EACH_FINDING (old, result)
        if (kind_of(finding) != FINDING_COST &&
            (old->id == finding->id || (old->id < finding->id && are_on_one_line(old, finding))))
            return;
    size_t kept = 0;
    EACH_FINDING (old, result)
        if (!are_on_one_line(old, finding))
            result->findings[kept++] = *old;
    result->finding_count = kept;
    *add_finding(result, finding->id) = *finding;
}

static inline void keep_suspicion(Result *result, const Suspicion *suspicion) {
    for (size_t i = 0; i < result->suspicion_count; i++)
        if (result->suspicions[i].finding.id == suspicion->finding.id &&
            strcmp(result->suspicions[i].write, suspicion->write) == 0)
            return;
    *PUSH(result->suspicions, result->suspicion_count) = *suspicion;
}

static inline void keep_findings(Result *result, const Result *other) {
    EACH_FINDING (finding, other)
        keep_finding(result, finding);
    for (size_t i = 0; i < other->suspicion_count; i++)
        keep_suspicion(result, &other->suspicions[i]);
}

static inline void keep_faults(Result *result, const Result *other) {
    EACH_FINDING (finding, other)
        if (kind_of(finding) == FINDING_FAULT)
            keep_finding(result, finding);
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
                            result->suspicions,
                            result->times.work.bytes,
                            result->estimate.lines};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    *result = (Result){0};
}

// Says why there is no estimate.
static inline void set_excuse(Estimate *estimate, const char *excuse) {
    snprintf(estimate->excuse, sizeof estimate->excuse, "%s", excuse);
}

// Takes over the estimate and the findings of cost that another thread has made.
static inline void adopt_estimate(Result *result, Result *other) {
    keep_findings(result, other);
    result->estimate = other->estimate;
    other->estimate = (Estimate){0};
}

// ---- reading it ---------------------------------------------------------------------------------

static inline bool is_left_to_luck(const Result *result) {
    const LineFinding *fault = first_fault(result);
    return fault && finding_table[fault->id].leaves_to_luck;
}

static inline size_t count_tests(const Result *result, Verdict verdict) {
    size_t count = 0;
    for (size_t i = 0; i < result->test_count; i++)
        count += result->tests[i].verdict == verdict;
    return count;
}

// A fault that leaves the answers to luck decides, or else the first test that failed. A stray
// write is wrong whatever the luck, but a barrier that diverges can make a CPU's driver cause one.
static inline Verdict verdict_of(const Result *result) {
    if (result->is_refused)
        return VERDICT_CE;
    if (is_left_to_luck(result))
        return result->has_strayed && result->findings->id != FAULT_DIVERGENT_BARRIER ? VERDICT_WA
                                                                                      : VERDICT_UB;
    for (size_t i = 0; i < result->test_count; i++)
        if (result->tests[i].verdict > VERDICT_AC)
            return result->tests[i].verdict;
    if (result->lacks_launch)
        return VERDICT_WA;
    if (result->test_count == 0 || count_tests(result, VERDICT_NONE) > 0)
        return VERDICT_NONE;
    return first_fault(result) ? VERDICT_UB : VERDICT_AC;
}

static inline bool has_right_answers(const Result *result) {
    return verdict_of(result) == VERDICT_AC ||
           (verdict_of(result) == VERDICT_UB && !is_left_to_luck(result));
}

// Right answers pass no test if they came by luck, or from no kernel.
static inline Verdict verdict_of_test(const Result *result, const TestOutcome *test) {
    return is_left_to_luck(result)                               ? verdict_of(result)
           : test->verdict == VERDICT_AC && result->lacks_launch ? VERDICT_WA
                                                                 : test->verdict;
}

static inline bool has_passed(const Result *result, const TestOutcome *test) {
    return verdict_of_test(result, test) == VERDICT_AC && !result->is_refused;
}

static inline size_t count_passed(const Result *result) {
    size_t count = 0;
    for (size_t i = 0; i < result->test_count; i++)
        count += has_passed(result, &result->tests[i]);
    return count;
}

// Whether a fault could have changed the verdict, had Oclgrind seen it all.
static inline bool is_unchecked(const Result *result) {
    return result->check_excuse && !first_fault(result);
}

// Whether its verdict's line must say so. Wrong answers under Oclgrind still show that it looked.
static inline bool was_cut_short(const Result *result) {
    return result->check_excuse == EXCUSE_LEFT_OUT ||
           (is_unchecked(result) &&
            (verdict_of(result) == VERDICT_AC || result->check_excuse != EXCUSE_WRONG));
}

// This counts as one more test.
static inline bool is_well_defined(const Result *result) {
    return count_passed(result) > 0 && !first_fault(result);
}

// Each speed counts as one more test too.
static inline bool meets_speed(const Result *result, size_t nth) {
    return verdict_of(result) == VERDICT_AC && result->estimate.seconds > 0 &&
           result->estimate.seconds <= result->speeds.seconds[nth];
}

static inline size_t count_speeds_met(const Result *result) {
    size_t count = 0;
    for (size_t i = 0; i < result->speeds.count; i++)
        count += meets_speed(result, i);
    return count;
}

// Without an estimate, nobody knows which speeds a right kernel meets. Nor is it for the judge
// to say what an unstated group costs.
static inline bool has_score(const Result *result) {
    return !result->needs_other_group &&
           (verdict_of(result) != VERDICT_AC || result->speeds.count == 0 ||
            result->estimate.seconds > 0);
}

static inline double share_of_one_test(const Result *result) {
    return 1 / (double)(result->test_count + 1 + result->speeds.count);
}

// From 0 to 1.
static inline double share_passed(const Result *result) {
    return (double)(count_passed(result) + is_well_defined(result) + count_speeds_met(result)) /
           (double)(result->test_count + 1 + result->speeds.count);
}

// The shorter of the template's and clbatch's times over the submission's, or 0.
static inline double share_of_best(const Times *times) {
    const double first = times->template_kernel.seconds, second = times->clbatch.seconds;
    const double best = first > 0 && (second <= 0 || first < second) ? first : second;
    return times->own.seconds > 0 ? best / times->own.seconds : 0;
}

#endif
