// What a kind tells the opencl engine about one of its programs, and the trial that it must pass.
#ifndef OPENCL_ROUTE_H
#define OPENCL_ROUTE_H

#include "commands.h"
#include "program.h"

enum { MAX_TRIALS = 8, MAX_SUBSTITUTES = 4 };

// Small jobs whose answers are known without the device.
typedef struct {
    size_t count;
    Job jobs[MAX_TRIALS];
    Answer expected[MAX_TRIALS];
    char texts[MAX_TRIALS][JOB_TEXT_BYTES];
} Trials;

// The route of the jobs that one program runs.
typedef struct KernelRoute KernelRoute;
struct KernelRoute {
    Route route;      // first, so that a piece's route leads back to this struct
    const char *name; // of the program, for messages
    Recipe recipe;
    // Launches the kernels for a piece, and collects its answers and blocks.
    void (*run)(Device *device, const Program *program, Piece *piece);
    void (*list_trials)(Trials *trials); // the smallest first
    const KernelRoute *fallback; // or NULL: the route that takes over where this one cannot run
    // For choice.h: about how long NVIDIA's driver takes to build it, and kernels that take less.
    double build_seconds;
    const KernelRoute *substitutes[MAX_SUBSTITUTES];
};

static inline void add_trial(Trials *trials, const Job *job, Answer expected,
                             void (*write_job)(const Job *job, char *text)) {
    trials->jobs[trials->count] = *job;
    trials->expected[trials->count] = expected;
    write_job(job, trials->texts[trials->count++]);
}

typedef struct {
    size_t count, wrong;
    char text[JOB_TEXT_BYTES]; // the first wrong job
    Answer expected, got;
} TrialScore;

// The score means nothing if a call has failed.
static TrialScore run_trials(Device *device, const Program *program, const KernelRoute *route) {
    Trials trials = {0};
    route->list_trials(&trials);
    Part parts[MAX_TRIALS];
    Answer answers[MAX_TRIALS] = {{0}};
    for (size_t i = 0; i < trials.count; i++) {
        parts[i] = whole_part(&route->route, &trials.jobs[i]);
        parts[i].job = (uint32_t)i;
    }
    route->run(device, program,
               &(Piece){.route = &route->route,
                        .jobs = trials.jobs,
                        .count = trials.count,
                        .parts = parts,
                        .answers = answers});

    TrialScore score = {.count = trials.count};
    for (size_t i = 0; i < trials.count; i++) {
        if (!same_answer(answers[i], trials.expected[i]) && score.wrong++ == 0) {
            memcpy(score.text, trials.texts[i], sizeof score.text);
            score.expected = trials.expected[i];
            score.got = answers[i];
        }
    }
    return score;
}

#endif
