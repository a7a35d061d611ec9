// matmul, as a student's kernel.
#ifndef GEMM_ASSIGNMENT_H
#define GEMM_ASSIGNMENT_H

#include "job.h"
#include "mistakes.h"

#define MATMUL_SIZES "uint rows, uint cols, uint depth"
#define MATMUL_ARRAYS "global const float *a, global const float *b, global float *p"

static const char matmul_template[] =
    "// Write P = A B. A is rows x depth, B is depth x cols, and all three are stored row by row.\n"
    "// p starts as garbage. Try this file with: clbatch --judge matmul.cl\n"
    "//\n"
    "// There are cols x rows work-items, rounded up to whole work-groups of 8 x 8. For another "
    "group\n"
    "// size, put __attribute__((reqd_work_group_size(16, 16, 1))) after the word kernel. To have "
    "a\n"
    "// work-item take 4 columns of 2 rows, write 4 2 in the next line.\n"
    "// per-item 1 1\n"
    "//\n"
    "// This kernel is slow because it loads two values for every multiplication. Let a work-item\n"
    "// form several entries from the same loads, or let a group share tiles in local memory.\n"
    "\n"
    "kernel void matmul(" MATMUL_SIZES ",\n"
    "                   " MATMUL_ARRAYS ") {\n"
    "    const uint col = get_global_id(0);\n"
    "    const uint row = get_global_id(1);\n"
    "    if (row >= rows || col >= cols)\n"
    "        return;\n"
    "    float sum = 0;\n"
    "    for (uint k = 0; k < depth; k++)\n"
    "        sum += a[row * depth + k] * b[k * cols + col];\n"
    "    p[row * cols + col] = sum;\n"
    "}\n";

// Squares and whole tiles are here so that a kernel that needs them can be told so.
static const Sides first_products[] = {
    {{1, 1, 1}},      {{2, 2, 2}},     {{2, 3, 4}},   {{4, 3, 2}},    {{5, 5, 5}},
    {{11, 13, 7}},    {{5, 37, 3}},    {{37, 5, 3}},  {{19, 19, 19}}, {{13, 21, 35}},
    {{1, 131, 9}},    {{131, 1, 9}},   {{3, 5, 301}}, {{67, 67, 67}}, {{128, 128, 128}},
    {{259, 133, 71}}, {{135, 261, 69}}};

// A part of a tile, then two groups across with several steps in depth, then two groups down.
static bool race_products(size_t nth, const uint64_t span[2], Sides *sides) {
    const uint32_t across = (uint32_t)min64(span[0], 1024) + 3,
                   down = (uint32_t)min64(span[1], 1024) + 3;
    const Sides ladder[] = {
        {{3, 5, 2}}, {{11, across, span[0] * span[1] <= 1024 ? 67 : 35}}, {{down, 3, 3}}};
    *sides = ladder[nth % COUNT_OF(ladder)];
    return nth < COUNT_OF(ladder);
}

static void measure_product(Problem *problem) {
    const uint32_t rows = problem->sides.of[0], cols = problem->sides.of[1],
                   depth = problem->sides.of[2];
    memcpy(problem->numbers, problem->sides.of, sizeof problem->numbers);
    problem->entries[0] = (size_t)rows * depth;
    problem->entries[1] = (size_t)depth * cols;
    problem->entries[2] = (size_t)rows * cols;
    problem->outputs[0] = cols;
    problem->outputs[1] = rows;
}

// p += a times b, for one row of P.
VECTORISED static void add_row_of_product(float *restrict p, const float *a, const float *b,
                                          uint32_t depth, uint32_t cols) {
    for (uint32_t k = 0; k < depth; k++) {
#pragma omp simd
        for (uint32_t j = 0; j < cols; j++)
            p[j] += a[k] * b[(size_t)k * cols + j];
    }
}

// Entries are as large as they can be while every partial sum stays below 2^24, and so is exact.
static void fill_product(Problem *problem) {
    const Product p = product_of(problem);
    uint64_t state = problem->seed, largest = 4095;
    while (largest * largest * p.depth >= 1 << 24)
        largest--;
    for (size_t matrix = 0; matrix < 2; matrix++)
        for (size_t at = 0; at < problem->entries[matrix]; at++)
            ((float *)problem->sent[matrix])[at] =
                (float)(draw(&state) % (2 * largest + 1)) - (float)largest;

    float *garbage = problem->sent[2], *expected = problem->expected;
    for (size_t at = 0; at < problem->entries[2]; at++) {
        garbage[at] = (float)((1 << 25) + draw(&state) % (1 << 24));
        expected[at] = 0;
    }
    // A slab of B at a time, so that it stays in the cache.
    for (uint32_t k = 0; k < p.depth; k += 32)
        for (size_t i = 0; i < p.rows; i++)
            add_row_of_product(expected + i * p.cols, p.a + i * p.depth + k,
                               p.b + (size_t)k * p.cols, min32(32, p.depth - k), p.cols);
}

static ProblemText describe_product(const Problem *problem) {
    ProblemText words;
    snprintf(words.text, sizeof words.text,
             "rows = %" PRIu32 ", cols = %" PRIu32 ", depth = %" PRIu32, problem->numbers[0],
             problem->numbers[1], problem->numbers[2]);
    return words;
}

static bool product_as_job(const Problem *problem, size_t nth, Job *job) {
    set_gemm(job,
             (Gemm){problem->numbers[0], problem->numbers[1], problem->numbers[2], 1, 2, true});
    return nth == 0;
}

static const Assignment gemm_assignment = {.kernel_name = "matmul",
                                           .parameters = MATMUL_SIZES ", " MATMUL_ARRAYS,
                                           .template_text = matmul_template,
                                           .side_count = 3,
                                           .dimensions = 2,
                                           .number_count = 3,
                                           .array_count = 3,
                                           .entry_bytes = sizeof(float),
                                           .array_types = {"float", "float", "float"},
                                           .array_names = {"a", "b", "p"},
                                           .first_sides = first_products,
                                           .first_count = COUNT_OF(first_products),
                                           .usual_side = 200,
                                           .largest_side = 4096,
                                           .timed_on_cpu = {{509, 503, 499}},
                                           .timed_on_gpu = {{2039, 2029, 2027}},
                                           .race_sides = race_products,
                                           .measure = measure_product,
                                           .fill = fill_product,
                                           .count_wrong = count_wrong_entries,
                                           .describe = describe_product,
                                           .show_wrong = show_wrong_product,
                                           .diagnose = diagnose_product,
                                           .as_job = product_as_job,
                                           .program_lines = 24,
                                           .full_size = 500,
                                           .small_size = 70,
                                           .race_size = 18};

#endif
