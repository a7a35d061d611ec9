// intdiv, as a student's kernel.
#ifndef DIV_ASSIGNMENT_H
#define DIV_ASSIGNMENT_H

#include "../assignment.h"
#include "job.h"

#define INTDIV_PARAMETERS "uint n, global const long *a, global const long *b, global long *q"

static const char intdiv_template[] =
    "// Write a[i] / b[i], rounded toward zero, to q[i] for every i below n. b[i] is never 0, and\n"
    "// never -1 when a[i] is the smallest long.\n"
    "// Try this file with: clbatch --judge intdiv.cl\n"
    "//\n"
    "// There are n work-items, rounded up to whole work-groups of 64. For another group size, "
    "put\n"
    "// __attribute__((reqd_work_group_size(256, 1, 1))) after the word kernel. To have a "
    "work-item\n"
    "// take 4 entries, so that there are n / 4 of them, write 4 in the next line.\n"
    "// per-item 1\n"
    "\n"
    "kernel void intdiv(" INTDIV_PARAMETERS ") {\n"
    "    const uint i = get_global_id(0);\n"
    "    if (i < n)\n"
    "        q[i] = a[i] / b[i];\n"
    "}\n";

static inline uint64_t magnitude_of(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

static void measure_divs(Problem *problem) {
    problem->outputs[0] = problem->numbers[0] = problem->sides.of[0];
    problem->entries[0] = problem->entries[1] = problem->entries[2] = problem->sides.of[0];
}

// Every bit length and both signs are equally likely.
static int64_t draw_long(uint64_t *state) {
    const uint64_t choice = draw(state);
    const int64_t value = (int64_t)((draw(state) | UINT64_C(1) << 63) >> (choice % 63 + 1));
    return choice >> 63 ? -value : value;
}

// A problem starts with the simplest pair that shows each usual mistake, so that a smaller n leads
// to a plainer report.
static void fill_divs(Problem *problem) {
    static const int64_t first_pairs[][2] = {{7, 2},
                                             {-7, 2},
                                             {7, -2},
                                             {-7, -2},
                                             {0, 5},
                                             {(1 << 24) + 1, 1},
                                             {INT64_C(1) << 32, 3},
                                             {(INT64_C(1) << 53) + 1, 1},
                                             {INT64_MAX, -1},
                                             {INT64_MIN, 1},
                                             {INT64_MIN, INT64_MIN},
                                             {INT64_MAX - 1, INT64_MAX},
                                             {INT64_MAX, INT64_MIN}};
    int64_t *a = problem->sent[0], *b = problem->sent[1], *q = problem->sent[2],
            *expected = problem->expected;
    uint64_t state = problem->seed;
    for (size_t i = 0; i < problem->entries[0]; i++) {
        a[i] = i < COUNT_OF(first_pairs) ? first_pairs[i][0] : draw_long(&state);
        b[i] = i < COUNT_OF(first_pairs) ? first_pairs[i][1] : draw_long(&state);
        expected[i] = a[i] / b[i];
        q[i] = (int64_t)(draw(&state) >> 2 | UINT64_C(1) << 61);
    }
}

static size_t count_wrong_quotients(const Problem *problem) {
    const int64_t *got = problem->got[2], *expected = problem->expected;
    size_t wrong = 0;
    for (size_t i = 0; i < problem->entries[2]; i++)
        wrong += got[i] != expected[i];
    return wrong;
}

static ProblemText describe_divs(const Problem *problem) {
    ProblemText words;
    snprintf(words.text, sizeof words.text, "n = %" PRIu32, problem->numbers[0]);
    return words;
}

static void show_wrong_quotients(Writer *to, const Problem *problem) {
    const int64_t *a = problem->sent[0], *b = problem->sent[1], *garbage = problem->sent[2];
    const int64_t *got = problem->got[2], *expected = problem->expected;
    for (size_t i = 0, shown = 0; i < problem->entries[2] && shown < 3; i++) {
        if (got[i] == expected[i])
            continue;
        put_line(to, "q[%zu] = %" PRId64 " / %" PRId64 ": expected %" PRId64 ", got %" PRId64 "%s",
                 i, a[i], b[i], expected[i], got[i],
                 got[i] == garbage[i] ? " (never written)" : "");
        shown++;
    }
}

// Whether a format with this many significant bits would err by so much, and on such operands.
static bool fits_rounding(int64_t a, int64_t b, int64_t got, unsigned bits) {
    const uint64_t size = magnitude_of(a / b);
    const uint64_t error = magnitude_of((int64_t)((uint64_t)got - (uint64_t)(a / b)));
    return max64(magnitude_of(a), magnitude_of(b)) >> (bits - 2) &&
           error <= (size >> (bits - 4)) + 1;
}

static Cause diagnose_divs(const Problem *problem) {
    static const char *const causes[] = {
        "some entries of q are never written",
        "q starts as garbage, so assign to it with =, and do not add with +=",
        "the quotient is rounded down, and it must be rounded toward zero",
        "the division goes through a double, which holds only 53 bits; divide the longs themselves",
        "the division goes through a float, which holds only 24 bits; divide the longs themselves",
        "the operands are divided as unsigned numbers",
        "the operands or the quotient are cut to 32 bits; use long, and not int"};
    const int64_t *as = problem->sent[0], *bs = problem->sent[1], *garbage = problem->sent[2],
                  *gots = problem->got[2];
    unsigned ruled_out = 0;
    for (size_t i = 0; i < problem->entries[2]; i++) {
        const int64_t a = as[i], b = bs[i], got = gots[i];
        const bool fits[COUNT_OF(causes)] = {
            got == garbage[i],
            (uint64_t)got - (uint64_t)garbage[i] == (uint64_t)(a / b),
            (a < 0) != (b < 0) && (uint64_t)got + 1 == (uint64_t)(a / b),
            fits_rounding(a, b, got, 53),
            fits_rounding(a, b, got, 24),
            (uint64_t)got == (uint64_t)a / (uint64_t)b,
            got == (int32_t)got && (a != (int32_t)a || b != (int32_t)b)};
        for (size_t cause = 0; cause < COUNT_OF(causes) && got != a / b; cause++)
            ruled_out |= (unsigned)!fits[cause] << cause;
    }
    const size_t cause = (size_t)__builtin_ctz(~ruled_out);
    return (Cause){cause < COUNT_OF(causes) ? causes[cause] : NULL, cause > 0};
}

static bool div_as_job(const Problem *problem, size_t nth, Job *job) {
    if (nth >= problem->entries[0])
        return false;
    const int64_t a = ((const int64_t *)problem->sent[0])[nth],
                  b = ((const int64_t *)problem->sent[1])[nth];
    set_div(job, (Div){magnitude_of(a), magnitude_of(b), a < 0, b < 0, .value_bits = 63});
    return true;
}

static const Assignment div_assignment = {.kernel_name = "intdiv",
                                          .parameters = INTDIV_PARAMETERS,
                                          .template_text = intdiv_template,
                                          .side_count = 1,
                                          .dimensions = 1,
                                          .number_count = 1,
                                          .array_count = 3,
                                          .entry_bytes = sizeof(int64_t),
                                          .array_types = {"long", "long", "long"},
                                          .array_names = {"a", "b", "q"},
                                          .first_sides = first_lengths,
                                          .first_count = COUNT_OF(first_lengths),
                                          .usual_side = 1 << 16,
                                          .largest_side = 1 << 23,
                                          .timed_on_cpu = {{1048583}},
                                          .timed_on_gpu = {{4194319}},
                                          .race_sides = race_lengths,
                                          .measure = measure_divs,
                                          .fill = fill_divs,
                                          .count_wrong = count_wrong_quotients,
                                          .describe = describe_divs,
                                          .show_wrong = show_wrong_quotients,
                                          .diagnose = diagnose_divs,
                                          .as_job = div_as_job,
                                          .program_lines = 1000,
                                          .full_size = 1,
                                          .small_size = 1,
                                          .race_size = 1};

#endif
