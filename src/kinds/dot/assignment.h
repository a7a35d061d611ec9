// vecdot, as a student's kernel.
#ifndef DOT_ASSIGNMENT_H
#define DOT_ASSIGNMENT_H

#include "../assignment.h"
#include "formula.h"

#define VECDOT_PARAMETERS "uint n, uint key1, uint key2, global uint *sum"

static const char vecdot_template[] =
    "// Add encrypt(i, key1) * encrypt(i, key2), for every i below n, to *sum. It starts at 0.\n"
    "// Try this file with: clbatch --judge vecdot.cl\n"
    "//\n"
    "// There are n work-items, rounded up to whole work-groups of 64. For another group size, "
    "put\n"
    "// __attribute__((reqd_work_group_size(256, 1, 1))) after the word kernel. To have a "
    "work-item\n"
    "// take 16 terms, so that there are n / 16 of them, write 16 in the next line.\n"
    "// per-item 1\n"
    "//\n"
    "// This kernel is slow because every work-item waits its turn at the same atomic addition.\n"
    "#include \"utils.h\"\n"
    "\n"
    "kernel void vecdot(" VECDOT_PARAMETERS ") {\n"
    "    const uint i = get_global_id(0);\n"
    "    if (i < n)\n"
    "        atomic_add(sum, encrypt(i, key1) * encrypt(i, key2));\n"
    "}\n";

static void measure_dot(Problem *problem) {
    uint64_t state = problem->seed;
    problem->outputs[0] = problem->numbers[0] = problem->sides.of[0];
    problem->numbers[1] = (uint32_t)draw(&state);
    problem->numbers[2] = (uint32_t)draw(&state);
    problem->entries[0] = 1;
}

static bool dot_as_job(const Problem *problem, size_t nth, Job *job) {
    set_dot(job, (Dot){problem->numbers[0], problem->numbers[1], problem->numbers[2]});
    return nth == 0;
}

static uint32_t sum_of_first(const Problem *problem, uint64_t count) {
    Job job;
    set_dot(&job, (Dot){min64(count, MAX_DOT_LENGTH), problem->numbers[1], problem->numbers[2]});
    return (uint32_t)answer_at_once(&dot_formula, &job).magnitude;
}

static void fill_dot(Problem *problem) {
    *(uint32_t *)problem->sent[0] = 0;
    *(uint32_t *)problem->expected = sum_of_first(problem, problem->numbers[0]);
}

static size_t count_wrong_sums(const Problem *problem) {
    return *(const uint32_t *)problem->got[0] != *(const uint32_t *)problem->expected;
}

static ProblemText describe_dot(const Problem *problem) {
    ProblemText words;
    snprintf(words.text, sizeof words.text, "n = %" PRIu32 ", key1 = %" PRIu32 ", key2 = %" PRIu32,
             problem->numbers[0], problem->numbers[1], problem->numbers[2]);
    return words;
}

static void show_wrong_sum(Writer *to, const Problem *problem) {
    put_line(to, "*sum: expected %" PRIu32 ", got %" PRIu32, *(const uint32_t *)problem->expected,
             *(const uint32_t *)problem->got[0]);
}

static Cause diagnose_dot(const Problem *problem) {
    const uint32_t got = *(const uint32_t *)problem->got[0], n = problem->numbers[0];
    if (got == 0)
        return (Cause){"nothing was added to *sum", false};
    if (got == sum_of_first(problem, problem->covered[0]))
        return (Cause){
            "there is no edge guard: work-items past the end add their terms too, so test i < n",
            true};
    if (got == sum_of_first(problem, n + UINT64_C(1)))
        return (Cause){"there is one term too many: test i < n, and not i <= n", true};
    for (uint32_t step = 1; step > 0 && step <= n; step *= 2)
        if (got == sum_of_first(problem, (n - 1) / step * step))
            return (Cause){"the last terms are left out: n need not be a multiple of anything",
                           true};
    for (uint32_t i = 0; i < min32(n, 256); i++)
        if (got == sum_of_first(problem, i + 1) - sum_of_first(problem, i))
            return (Cause){"*sum holds a single term: add to it with atomic_add, and do not assign",
                           true};
    return (Cause){0};
}

static const Assignment dot_assignment = {.kernel_name = "vecdot",
                                          .parameters = VECDOT_PARAMETERS,
                                          .template_text = vecdot_template,
                                          .side_count = 1,
                                          .dimensions = 1,
                                          .number_count = 3,
                                          .array_count = 1,
                                          .entry_bytes = sizeof(uint32_t),
                                          .array_types = {"uint"},
                                          .array_names = {"sum"},
                                          .first_sides = first_lengths,
                                          .first_count = COUNT_OF(first_lengths),
                                          .usual_side = 1 << 20,
                                          .largest_side = 1U << 31,
                                          .timed_on_cpu = {{16777259}},
                                          .timed_on_gpu = {{1073741827}},
                                          .race_sides = race_lengths,
                                          .measure = measure_dot,
                                          .fill = fill_dot,
                                          .count_wrong = count_wrong_sums,
                                          .describe = describe_dot,
                                          .show_wrong = show_wrong_sum,
                                          .diagnose = diagnose_dot,
                                          .as_job = dot_as_job,
                                          .program_lines = 40,
                                          .full_size = 1 << 24,
                                          .small_size = 1100,
                                          .race_size = 1025};

#endif
