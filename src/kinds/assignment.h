// What the judge needs of a kind: the assignment that a student's kernel is set, in the same lines
// that a course would write, and what is known of its usual mistakes.
#ifndef KINDS_ASSIGNMENT_H
#define KINDS_ASSIGNMENT_H

#include "../core/job.h"
#include "../core/random.h"
#include "../os/heap.h"

enum { MAX_SIZES = 8, MAX_VARIABLES = 32, MAX_RANK = 4 };

// The values of an assignment's sizes, in the order of their lines. The rest are 0.
typedef struct {
    uint32_t of[MAX_SIZES];
} Sides;

typedef enum { FILL_RANDOM, FILL_LOW, FILL_HIGH } Fill;

// All that it takes to make a problem again.
typedef struct {
    Sides sides;
    uint64_t seed;
    Fill fill;
    bool has_nans; // real outputs start as NaNs, and not as finite garbage
} ProblemKey;

// A size or a number has one entry. Only outputs have `expected`.
typedef struct {
    size_t entries, lengths[MAX_RANK];
    void *sent, *expected, *got;
} Values;

typedef struct {
    ProblemKey key;
    Values values[MAX_VARIABLES]; // in the order of the assignment's lines
    uint64_t covered[2];          // the extents of its own launch, rounded up to whole groups

    int memory; // the file that holds what is sent and expected...
    char *base; // ...and where it is mapped, or NULL
    size_t size;
    bool is_borrowed; // that memory is another problem's
} Problem;

static inline uint32_t uint_at(const Problem *problem, size_t variable) {
    return *(const uint32_t *)problem->values[variable].sent;
}

typedef struct {
    const char *words; // or NULL
    bool is_certain;   // it explains every wrong entry exactly
} Cause;

typedef struct {
    const char *lines, *template_text;

    // The edge cases, in place of those that the judge would choose.
    const Sides *first_sides;
    size_t first_count;
    Sides timed_on_cpu;
    uint32_t largest_side; // that --max-size can ask for

    // In place of `prepare` and `reference`: fills the arrays, and sets what is expected.
    void (*solve)(Problem *problem);
    Cause (*diagnose)(const Problem *problem);
    void (*show_operands)(Text *to, const Problem *problem, size_t entry); // or NULL
    const char *if_only_squares_pass;                                      // or NULL
    // The same work as clbatch's own jobs. Returns false if there is no nth.
    bool (*as_job)(const Problem *problem, size_t nth, Job *job);

    // For programs: how many lines a test has, and the default --max-size of the full test, of the
    // small one and of Oclgrind's.
    uint64_t program_lines, full_size, small_size, race_size;
} BuiltIn;

// For kinds whose kernels have one dimension.
static const Sides first_lengths[] = {{{1}},  {{2}},   {{3}},    {{19}},   {{63}},   {{64}},
                                      {{65}}, {{257}}, {{4096}}, {{4099}}, {{65536}}};

#endif
