// Counting a kernel's work on its timed problem, for an estimate of its time on a GPU.
#ifndef JUDGE_ESTIMATE_ESTIMATE_H
#define JUDGE_ESTIMATE_ESTIMATE_H

#include "sample.h"
#include "speed.h"

// ---- the problems that are sampled --------------------------------------------------------------

// A speed is set for the whole timed problem, so no option may shrink that.
static Sides counted_sides(const Assignment *assignment, const Rules *rules) {
    return timed_sides(assignment, assignment->speeds.count ? &(Rules){0} : rules, false);
}

static Sides highest_sides(const Assignment *assignment, const Rules *rules) {
    return choose_sides(assignment, rules, SIZES_OF_EDGE,
                        sides_like(UINT32_MAX, UINT32_MAX, UINT32_MAX), NULL, &(Objection){0});
}

// The counter can run all of this one.
static Sides modest_sides(const Assignment *assignment, const Rules *rules) {
    return fit_sides(assignment, rules, sides_like(37, 35, 33));
}

// ---- whether a sample stands for its launches ---------------------------------------------------

// The share of an array that the launches read, if it is an input, or else write. It may pass 1.
static double share_moved(const Sample *sample, const Variable *array) {
    const Assignment *assignment = &sample->plan.assignment;
    double bytes = 0;
    for (size_t nth = 0; nth < min64(sample->launch_count, sample->counts.launch_count); nth++) {
        const LaunchLine *launch = &assignment->launches[sample->launches[nth]];
        for (size_t i = 0; i < launch->argument_count; i++)
            if (strcmp(launch->arguments[i].text, array->name) == 0)
                bytes += sample->counts.launches[nth].moved[i][array->role != ROLE_IN];
    }
    const size_t all = bytes_of(array, &sample->sizes.values[index_of(assignment, array)]);
    return all ? bytes / (double)all : 1;
}

// A sample that moves less than half of an array has missed work, if the same kernel moves all of
// it on a problem that is counted in full. Its estimate would then be too low, so it gets an
// excuse.
static void test_sample(Sample *sample) {
    Sample *modest = NULL;
    char *excuse = sample->counts.excuse;
    EACH_VARIABLE (array, &sample->plan.assignment) {
        if (*excuse || array->rank == 0 || is_room(array) || share_moved(sample, array) >= 0.5)
            continue;
        modest = modest ? modest : take_sample(sample->task, modest_sides, COUNT_ALL);
        const double share = share_moved(
            modest, &modest->plan.assignment.variables[index_of(&sample->plan.assignment, array)]);
        if (*modest->counts.excuse || (share >= 0.9 && share < 1e20))
            append(excuse, sizeof sample->counts.excuse,
                   "the sampled work-groups %s too little of `%s` to stand for the launch",
                   array->role == ROLE_IN ? "read" : "write", array->name);
    }
    if (modest)
        free_sample(modest);
}

// ---- a kernel -----------------------------------------------------------------------------------

// Returns whether the first and the last groups of each launch have been checked.
static bool is_sample_checked(SideTask *task, Sides (*choose)(const Assignment *, const Rules *),
                              CountingMode mode) {
    Sample *sample = take_sample(task, choose, mode);
    const bool is_whole = is_whole_sample(sample);
    free_sample(sample);
    return is_whole || first_fault(&task->result);
}

// The counted problem is checked as it is counted. If that falls short, or if a test has a size
// that is higher, the highest test is checked too, in the end as unoptimised code.
static CheckExcuse check_largest(SideTask *task, const Sample *counted) {
    const Sides highest = highest_sides(&counted->plan.assignment, &task->box.judge->rules);
    bool is_covered = is_whole_sample(counted);
    for (size_t i = 0; i < MAX_SIZES; i++)
        is_covered &= counted->sizes.key.sides.of[i] >= highest.of[i];
    return is_covered || first_fault(&task->result) ||
                   is_sample_checked(task, highest_sides, COUNT_SAMPLE) ||
                   is_sample_checked(task, highest_sides, COUNT_UNOPTIMISED_SAMPLE)
               ? EXCUSE_NONE
               : EXCUSE_NO_SAMPLE;
}

// Gives the task's result its faults, its excuse for the check, its estimate and its costly lines.
static void sample_kernel(SideTask *task) {
    Result *result = &task->result;
    const char *const obstacle = lend_plugin(&task->box);
    if (obstacle) {
        set_excuse(&result->estimate, obstacle);
        result->check_excuse = EXCUSE_NO_PLUGIN;
        return;
    }
    Sample *sample = take_sample(task, counted_sides, COUNT_SAMPLE);
    const Assignment *assignment = &sample->plan.assignment;
    // The built-in ones have numbers that change no cost, such as keys.
    snprintf(result->estimate.problem, sizeof result->estimate.problem, "%s",
             assignment->kind ? describe_sides(assignment, sample->sizes.key.sides).text
                              : text_of(&sample->description));
    result->check_excuse = check_largest(task, sample);
    test_sample(sample);
    if (*sample->counts.excuse)
        set_excuse(&result->estimate, sample->counts.excuse);
    else
        explain_speed(result, &sample->counts,
                      (Origins){&task->submission->sources, sample->evidence.notebook->sources});
    free_sample(sample);
}

#endif
