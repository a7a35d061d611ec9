// intdiv, as a student's kernel.
#ifndef DIV_ASSIGNMENT_H
#define DIV_ASSIGNMENT_H

#include "../assignment.h"
#include "job.h"

static const char intdiv_lines[] =
    "#pragma clbatch size n 1..65536 timed 4194319\n"
    "#pragma clbatch in long a[n] -9223372036854775808..9223372036854775807\n"
    "#pragma clbatch in long b[n] -9223372036854775808..9223372036854775807\n"
    "#pragma clbatch out long q[n]\n"
    "#pragma clbatch launch intdiv(n, a, b, q) over n\n";

static const char intdiv_template[] =
    "// Write a[i] / b[i], rounded toward zero, to q[i] for every i below n. b[i] is never 0, and\n"
    "// never -1 when a[i] is the smallest long.\n"
    "// Try this file with: clbatch --judge mine.cl\n"
    "//\n"
    "// There are n work-items, rounded up to whole work-groups of 64. For another group size, "
    "put\n"
    "// __attribute__((reqd_work_group_size(256, 1, 1))) after the word kernel. To have a "
    "work-item\n"
    "// take 4 entries, so that there are n / 4 of them, write 4 in the next line.\n"
    "// per-item 1\n"
    "\n"
    "kernel void intdiv(uint n, global const long *a, global const long *b, global long *q) {\n"
    "    const uint i = get_global_id(0);\n"
    "    if (i < n)\n"
    "        q[i] = a[i] / b[i];\n"
    "}\n";

static inline uint64_t magnitude_of(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

// A problem's arrays, by name.
typedef struct {
    size_t n;
    int64_t *a, *b, *garbage, *expected, *got;
} Divisions;

static inline Divisions divisions_of(const Problem *problem) {
    const Values *values = problem->values;
    return (Divisions){uint_at(problem, 0), values[1].sent,     values[2].sent,
                       values[3].sent,      values[3].expected, values[3].got};
}

// Every bit length and both signs are equally likely. One in four is within 1 of where some type
// ends, or of 0, but none is 0.
static int64_t draw_long(uint64_t *state) {
    static const unsigned ends[] = {0, 7, 8, 15, 16, 24, 31, 32, 53, 63};
    const uint64_t choice = draw(state);
    if ((choice >> 32) % 4 == 0) {
        const uint64_t near = (UINT64_C(1) << ends[choice % COUNT_OF(ends)]) + draw(state) % 3 - 1;
        return (int64_t)(choice >> 63 ? 0 - max64(near, 1) : max64(near, 1));
    }
    const int64_t value = (int64_t)((draw(state) | UINT64_C(1) << 63) >> (choice % 63 + 1));
    return choice >> 63 ? -value : value;
}

// A problem starts with the simplest pair that shows each usual mistake, so that a smaller n leads
// to a plainer report.
static void solve_divs(Problem *problem) {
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
                                             {INT64_MAX, INT64_MIN},
                                             {INT64_MIN, 3},
                                             {INT64_MIN, -2},
                                             {INT32_MIN, -1},
                                             {INT16_MIN, -1},
                                             {INT8_MIN, -1},
                                             {INT32_MIN, 3},
                                             {UINT32_MAX, 2}};
    const Divisions d = divisions_of(problem);
    uint64_t state = problem->key.seed;
    for (size_t i = 0; i < d.n; i++) {
        d.a[i] = i < COUNT_OF(first_pairs) ? first_pairs[i][0] : draw_long(&state);
        d.b[i] = i < COUNT_OF(first_pairs) ? first_pairs[i][1] : draw_long(&state);
        d.b[i] -= d.a[i] == INT64_MIN && d.b[i] == -1;
        d.expected[i] = d.a[i] / d.b[i];
        d.garbage[i] = (int64_t)(draw(&state) >> 2 | UINT64_C(1) << 61);
    }
}

static void show_division(Text *to, const Problem *problem, size_t entry) {
    const Divisions d = divisions_of(problem);
    add_text(to, " = %" PRId64 " / %" PRId64, d.a[entry], d.b[entry]);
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
    const Divisions d = divisions_of(problem);
    unsigned ruled_out = 0;
    for (size_t i = 0; i < d.n; i++) {
        const int64_t a = d.a[i], b = d.b[i], got = d.got[i];
        const bool fits[COUNT_OF(causes)] = {
            got == d.garbage[i],
            (uint64_t)got - (uint64_t)d.garbage[i] == (uint64_t)(a / b),
            (a < 0) != (b < 0) && (uint64_t)got + 1 == (uint64_t)(a / b),
            fits_rounding(a, b, got, 53),
            fits_rounding(a, b, got, 24),
            (uint64_t)got == (uint64_t)a / (uint64_t)b,
            got == (int32_t)got &&
                (a != (int32_t)a || b != (int32_t)b || a / b != (int32_t)(a / b))};
        for (size_t cause = 0; cause < COUNT_OF(causes) && got != a / b; cause++)
            ruled_out |= (unsigned)!fits[cause] << cause;
    }
    const size_t cause = (size_t)__builtin_ctz(~ruled_out);
    return (Cause){cause < COUNT_OF(causes) ? causes[cause] : NULL, cause > 0};
}

static bool div_as_job(const Problem *problem, size_t nth, Job *job) {
    const Divisions d = divisions_of(problem);
    if (nth >= d.n)
        return false;
    const int64_t a = d.a[nth], b = d.b[nth];
    set_div(job, (Div){magnitude_of(a), magnitude_of(b), a < 0, b < 0, .value_bits = 63});
    return true;
}

static const BuiltIn div_assignment = {.lines = intdiv_lines,
                                       .template_text = intdiv_template,
                                       .first_sides = first_lengths,
                                       .first_count = COUNT_OF(first_lengths),
                                       .timed_on_cpu = {{1048583}},
                                       .largest_side = 1 << 23,
                                       .solve = solve_divs,
                                       .diagnose = diagnose_divs,
                                       .show_operands = show_division,
                                       .as_job = div_as_job,
                                       .program_lines = 1000,
                                       .full_size = 1,
                                       .small_size = 1,
                                       .race_size = 1};

#endif
