// What the judge needs of a kind: the kernel that a student writes for it, the problems that the
// kernel is given, and what its usual mistakes look like.
#ifndef KINDS_ASSIGNMENT_H
#define KINDS_ASSIGNMENT_H

#include "../core/job.h"
#include "../core/random.h"
#include "../os/writer.h"

enum { MAX_SIDES = 3, MAX_NUMBERS = 3, MAX_ARRAYS = 3 };

// The sizes of a problem: n, or rows, cols and depth. Those that a kind does not use are 0.
typedef struct {
    uint32_t of[MAX_SIDES];
} Sides;

// One launch of a student's kernel, which takes some numbers and then some arrays. The last array
// is its output.
typedef struct {
    Sides sides;
    uint64_t seed;
    // Assignment.measure sets these.
    uint32_t numbers[MAX_NUMBERS];
    size_t entries[MAX_ARRAYS];
    uint32_t outputs[2]; // how many there are to take, in each dimension of the launch
    // Assignment.fill sets what these two point at.
    void *sent[MAX_ARRAYS], *expected;
    // The judge sets the rest.
    void *got[MAX_ARRAYS];
    uint64_t covered[2]; // `outputs`, rounded up to whole work-groups
} Problem;

typedef struct {
    const char *words; // or NULL
    bool is_certain;   // it explains every wrong entry exactly
} Cause;

typedef struct {
    char text[160];
} ProblemText;

typedef struct {
    const char *kernel_name, *parameters; // as a student types them
    const char *template_text;

    size_t side_count, dimensions, number_count, array_count, entry_bytes;
    const char *array_types[MAX_ARRAYS], *array_names[MAX_ARRAYS]; // every number is a uint

    // The first tests have these sizes, and the others random ones up to `usual_side`.
    const Sides *first_sides;
    size_t first_count;
    uint32_t usual_side, largest_side;
    Sides timed_on_cpu, timed_on_gpu;
    // The nth size that Oclgrind gets, for a kernel whose groups each cover `span` outputs. Returns
    // false if there are no more.
    bool (*race_sides)(size_t nth, const uint64_t span[2], Sides *sides);

    void (*measure)(Problem *problem);
    void (*fill)(Problem *problem);
    size_t (*count_wrong)(const Problem *problem); // entries of the output
    ProblemText (*describe)(const Problem *problem);
    void (*show_wrong)(Writer *to, const Problem *problem);
    Cause (*diagnose)(const Problem *problem);
    // The same work as clbatch's own jobs. Returns false if there is no nth.
    bool (*as_job)(const Problem *problem, size_t nth, Job *job);

    // For programs: how many lines a test has, and the default --max-size of the full test, of the
    // small one and of Oclgrind's.
    uint64_t program_lines, full_size, small_size, race_size;
} Assignment;

// ---- for kinds whose kernels have one dimension -------------------------------------------------

static const Sides first_lengths[] = {{{1}},  {{2}},   {{3}},    {{19}},   {{63}},   {{64}},
                                      {{65}}, {{257}}, {{4096}}, {{4099}}, {{65536}}};

// A part of a group, and then two groups and a part.
static inline bool race_lengths(size_t nth, const uint64_t span[2], Sides *sides) {
    *sides = (Sides){{nth == 0 ? 3 : (uint32_t)min64(2 * span[0] + 3, 1 << 20)}};
    return nth < 2;
}

#endif
