// What a kind tells the opencl engine about one of its programs, and the self-test that it must
// pass.
#ifndef OPENCL_ROUTE_H
#define OPENCL_ROUTE_H

#include "commands.h"
#include "program.h"

enum { MAX_SELF_TESTS = 8, MAX_SUBSTITUTES = 5 };

// Small jobs whose answers are known without the device.
typedef struct {
    size_t count;
    Job jobs[MAX_SELF_TESTS];
    Answer expected[MAX_SELF_TESTS];
    char texts[MAX_SELF_TESTS][JOB_TEXT_BYTES];
} SelfTests;

// The route of the jobs that one program runs.
typedef struct KernelRoute KernelRoute;
struct KernelRoute {
    Route route;      // first, so that a piece's route leads back to this struct
    const char *name; // of the program, for messages
    Recipe recipe;
    // Launches the kernels for a piece, and collects its answers and blocks.
    void (*run)(Device *device, const Program *program, Piece *piece);
    void (*list_self_tests)(SelfTests *self_tests); // the smallest first
    const KernelRoute *fallback; // or NULL: the route that takes over where this one cannot run
    // For choice.h: about how long NVIDIA's driver takes to build it, and kernels that take less.
    double build_seconds;
    const KernelRoute *substitutes[MAX_SUBSTITUTES];
};

static inline void add_self_test(SelfTests *self_tests, const Job *job, Answer expected,
                                 void (*write_job)(const Job *job, char *text)) {
    self_tests->jobs[self_tests->count] = *job;
    self_tests->expected[self_tests->count] = expected;
    write_job(job, self_tests->texts[self_tests->count++]);
}

typedef struct {
    size_t count, wrong;
    char text[JOB_TEXT_BYTES]; // the first wrong job
    Answer expected, got;
} SelfTestScore;

// The score means nothing if a call has failed.
static SelfTestScore run_self_tests(Device *device, const Program *program,
                                    const KernelRoute *route) {
    SelfTests self_tests = {0};
    route->list_self_tests(&self_tests);
    Part parts[MAX_SELF_TESTS];
    Answer answers[MAX_SELF_TESTS] = {{0}};
    for (size_t i = 0; i < self_tests.count; i++) {
        parts[i] = whole_part(&route->route, &self_tests.jobs[i]);
        parts[i].job = (uint32_t)i;
    }
    route->run(device, program,
               &(Piece){.route = &route->route,
                        .jobs = self_tests.jobs,
                        .count = self_tests.count,
                        .parts = parts,
                        .answers = answers});

    SelfTestScore score = {.count = self_tests.count};
    for (size_t i = 0; i < self_tests.count; i++) {
        if (!same_answer(answers[i], self_tests.expected[i]) && score.wrong++ == 0) {
            memcpy(score.text, self_tests.texts[i], sizeof score.text);
            score.expected = self_tests.expected[i];
            score.got = answers[i];
        }
    }
    return score;
}

#endif
