// The host's side of arithmetic.cl: the list of exercises, and running one.
#ifndef AUDIT_ARITHMETIC_H
#define AUDIT_ARITHMETIC_H

#include "../os/progress.h"
#include "finding.h"

#include "arithmetic.cl"

enum { KERNEL_MAKE_CASES, KERNEL_TALLY, KERNEL_LONG_LOOP, KERNEL_FIRST_OPERATE };

enum {
    EXERCISES_A_TYPE = 8,
    INTEGER_EXERCISES = 8 * EXERCISES_A_TYPE,
    EXERCISES = INTEGER_EXERCISES + 4
};

// Even a CPU gets many work-items a group, each with little to do.
static bool find_audit_shape(const DeviceInfo *info, size_t rung, Shape *shape) {
    *shape = (Shape){
        .style = STYLE_GPU, .group = rung == 0 && info->max_group >= 64 ? 64 : 1, .lanes = 1};
    return rung < 2;
}

static const Recipe arithmetic_recipe = {
    .sources = {arithmetic_source},
    .options = "",
    .kernel_names = {"make_cases", "tally", "long_loop", "operate_char", "operate_uchar",
                     "operate_short", "operate_ushort", "operate_int", "operate_uint",
                     "operate_long", "operate_ulong", "operate_float"},
    .find_shape = find_audit_shape};

static Exercise nth_exercise(uint32_t nth, bool is_full) {
    if (nth >= INTEGER_EXERCISES)
        return (Exercise){.count = is_full ? 1 << 28 : 1 << 17,
                          .operation = FLOAT_PRODUCT + nth / 2 % 2,
                          .bits = 64,
                          .is_signed = true,
                          .on_vectors = nth % 2};
    Exercise exercise = {.operation = nth % 2,
                         .bits = 8U << nth / 16,
                         .is_signed = nth / 8 % 2 == 0,
                         .on_vectors = nth / 2 % 2,
                         .by_constant = nth / 4 % 2};
    exercise.takes_every_pair = exercise.bits <= (is_full ? 16 : 8);
    if (exercise.takes_every_pair) {
        const uint64_t values = UINT64_C(1) << exercise.bits;
        exercise.count =
            exercise.by_constant ? values * CONSTANTS : values * (values - 1) - exercise.is_signed;
    } else if (is_full) {
        exercise.count = UINT64_C(1) << 32;
    } else { // the pairs of edge values come first, and int64 has 2^18 of them
        exercise.count = exercise.bits == 64 && !exercise.by_constant ? 1 << 19 : 1 << 17;
    }
    return exercise;
}

static const char *operator_of(const Exercise *exercise) {
    static const char *const operators[] = {"/", "%", "*", "+"};
    return operators[exercise->operation];
}

static void name_exercise(Finding *finding, const Exercise *exercise) {
    char type[16] = "float32";
    if (exercise->operation < FLOAT_PRODUCT)
        snprintf(type, sizeof type, "%sint%" PRIu32, exercise->is_signed ? "" : "u",
                 exercise->bits);
    snprintf(finding->test, sizeof finding->test, "%s %s %s%s", type, operator_of(exercise),
             exercise->on_vectors ? "vector" : "scalar",
             exercise->by_constant ? ", by constant" : "");
}

static void describe_case(Finding *finding, const Exercise *exercise, const Case *wrong) {
    const uint64_t values[] = {wrong->a, wrong->b, wrong->expected, wrong->got};
    char texts[4][24];
    for (size_t i = 0; i < 4; i++)
        snprintf(texts[i], sizeof texts[i], "%s%" PRIu64,
                 exercise->is_signed && values[i] >> 63 ? "-" : "", size_of(exercise, values[i]));
    snprintf(finding->smallest, sizeof finding->smallest, "%s %s %s: expected %s, got %s", texts[0],
             operator_of(exercise), texts[1], texts[2], texts[3]);
}

// How many cases a launch takes: as many as the buffers hold, but a CPU's should stay in its cache.
static uint32_t cases_a_launch(const Device *device, uint64_t count) {
    uint64_t cases = device->info->type & CL_DEVICE_TYPE_CPU ? 1 << 19 : 1 << 25;
    while (cases > CASE_BLOCK &&
           (cases / 2 >= count || cases * sizeof(uint64_t) > buffer_limit(device, BUFFER_A)))
        cases /= 2;
    return (uint32_t)cases;
}

static void add_up_tallies(Finding *finding, const Exercise *exercise, const Tally *tallies,
                           size_t count) {
    const Case *smallest = NULL;
    finding->wrong = finding->cases;
    for (size_t i = 0; i < count; i++) {
        finding->wrong -= min64(tallies[i].right, finding->wrong);
        if (tallies[i].wrong > 0 &&
            (!smallest || is_smaller(exercise, &tallies[i].smallest, smallest)))
            smallest = &tallies[i].smallest;
    }
    if (smallest)
        describe_case(finding, exercise, smallest);
    finding->wrong = max64(finding->wrong, smallest != NULL);
    if (finding->wrong > 0 && !smallest)
        snprintf(finding->smallest, sizeof finding->smallest, "the device left these cases out");
}

// `nth` is the exercise's place in the list.
static Finding run_exercise(Device *device, const Program *program, uint32_t nth, bool is_full,
                            Progress *progress) {
    Exercise exercise = nth_exercise(nth, is_full);
    Finding finding = {.cases = exercise.count};
    name_exercise(&finding, &exercise);
    const uint32_t cases = cases_a_launch(device, exercise.count),
                   groups = cases / program->shape.group;
    const uint32_t cases_an_item =
        (exercise.on_vectors ? 4U : 1U) * (exercise.by_constant ? CONSTANTS : 1U);
    const size_t tally_count = cases / TALLY_RUN, size = sizeof exercise;
    reserve_buffer(device, BUFFER_A, cases * sizeof(uint64_t));
    reserve_buffer(device, BUFFER_B, cases * sizeof(uint64_t));
    reserve_buffer(device, BUFFER_P, cases * sizeof(uint64_t));
    reserve_buffer(device, BUFFER_TABLE, tally_count * sizeof(Tally));

    for (; exercise.first < exercise.count && device_ok(device); exercise.first += cases) {
        launch(device, program,
               (Launch){KERNEL_MAKE_CASES, {BUFFER_A, BUFFER_B}, 2, &exercise, size, groups});
        launch(device, program,
               (Launch){KERNEL_FIRST_OPERATE + nth / EXERCISES_A_TYPE,
                        {BUFFER_A, BUFFER_B, BUFFER_P},
                        3,
                        &exercise,
                        size,
                        groups / cases_an_item});
        launch(device, program,
               (Launch){KERNEL_TALLY,
                        {BUFFER_A, BUFFER_B, BUFFER_P, BUFFER_TABLE},
                        4,
                        &exercise,
                        size,
                        groups / TALLY_RUN});
        finish_commands(device);
        progress_show(progress, "testing row", nth + 1,
                      (nth + (double)exercise.first / (double)exercise.count) / EXERCISES);
    }
    Tally *tallies = calloc(tally_count, sizeof *tallies);
    if (!tallies) {
        record_status(device, "calloc", CL_OUT_OF_HOST_MEMORY);
        return finding;
    }
    download_at(device, BUFFER_TABLE, 0, tallies, tally_count * sizeof *tallies);
    add_up_tallies(&finding, &exercise, tallies, tally_count);
    free(tallies);
    return finding;
}

static Finding run_long_loops(Device *device, const Program *program) {
    static const uint32_t lengths[] = {1000, 65535, 65536, 65537, 1 << 20};
    Finding finding = {.test = "a long loop", .cases = COUNT_OF(lengths)};
    reserve_buffer(device, BUFFER_RESULTS, sizeof(uint32_t));
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        uint32_t expected = 1, got = 0;
        for (uint32_t round = 0; round < lengths[i]; round++)
            expected = loop_round(expected, round);
        launch(device, program,
               (Launch){KERNEL_LONG_LOOP, {BUFFER_RESULTS}, 1, &lengths[i], sizeof *lengths, 1});
        download_at(device, BUFFER_RESULTS, 0, &got, sizeof got);
        if (got != expected && finding.wrong++ == 0)
            snprintf(finding.smallest, sizeof finding.smallest,
                     "%" PRIu32 " rounds: expected %" PRIu32 ", got %" PRIu32, lengths[i], expected,
                     got);
    }
    return finding;
}

#endif
