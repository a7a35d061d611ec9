// The times that a submission's own is shown beside: the template's, and clbatch's.
#ifndef JUDGE_BASELINE_H
#define JUDGE_BASELINE_H

#include "../opencl/fleet.h"
#include "diagnose/proofs.h"

// A machine's speed drifts, so times that are older than this are measured again.
#define BASELINE_LIFE_SECONDS 15.0

typedef struct {
    double measured_at; // or 0
    Timing template_kernel, clbatch;
} Baseline;

// It starts as all zeros, but for the fleet.
typedef struct {
    Fleet *fleet;
    pthread_mutex_t lock;
    Engine engine;
    Baseline of_kernels[KIND_COUNT], of_programs;
} Baselines;

// The time that the opencl engine takes over the problem's jobs, or 0 if it fails.
static double time_jobs(Engine *engine, const Kind *kind, const Problem *problem) {
    Job *jobs = or_give_up(malloc(MAX_BATCH_JOBS * sizeof *jobs));
    Answer *answers = or_give_up(malloc(MAX_BATCH_JOBS * sizeof *answers));
    double seconds = 0;
    bool has_failed = false;
    for (size_t first = 0, count = MAX_BATCH_JOBS; count == MAX_BATCH_JOBS; first += count) {
        for (count = 0; count < MAX_BATCH_JOBS &&
                        kind->assignment->as_job(problem, first + count, &jobs[count]);
             count++) {
            jobs[count].kind = kind;
            answers[count] = (Answer){0, OUTCOME_PENDING};
        }
        const double started = seconds_now();
        engine_begin(engine, jobs, answers, 0, count);
        for (News news; engine_next(engine, &news);)
            continue;
        engine_end(engine);
        seconds += seconds_now() - started;
        has_failed |= count > 0 && outcome_status(answers[0].outcome) != STATUS_OK;
    }
    free(jobs);
    free(answers);
    return has_failed ? 0 : seconds;
}

static void measure_kernels(Box *box, Baselines *baselines, const Kind *kind, Baseline *baseline) {
    const Judge *judge = box->judge;
    Template template;
    Turns turns = {0};
    const bool has_started = start_template(&template, box, kind, &on_device);
    Exam *exam = &template.own->exam;
    while (has_started && !exam->failure && wants_another_turn(&exam->turns))
        run_kernel_turn(exam);
    Problem problem = {.key = template.own->last_key};
    take_turn_on(judge, &on_device);
    fleet_use(baselines->fleet, UINT64_C(1) << judge->device_index);
    // A student's floats cannot reach the tensor cores, so neither do those that stand beside them.
    const uint32_t style = min32(best_style(baselines->fleet), STYLE_TENSOR);
    const bool is_ready =
        has_started &&
        make_problem(box, &template.own->plan.assignment, &problem, 0, &(Objection){0}) &&
        start_opencl_engine(&baselines->engine, baselines->fleet, kernel_choosers[style]) &&
        time_jobs(&baselines->engine, kind, &problem) > 0;
    while (is_ready && wants_another_turn(&turns))
        add_turn(&turns, time_jobs(&baselines->engine, kind, &problem));
    engine_stop(&baselines->engine);
    fleet_close(baselines->fleet);
    end_turn_on(judge, &on_device);
    *baseline = (Baseline){0, timing_of(&exam->turns), timing_of(&turns)};
    end_template(&template);
    free_problem(&problem);
}

// As a whole process, like the program. The first run fills the driver's cache.
static Timing measure_process(Box *box, const Test *test) {
    Turns turns = {0};
    for (bool is_warm = false; !is_warm || wants_another_turn(&turns); is_warm = true) {
        Evidence evidence = run_clbatch(box, NULL,
                                        (Invocation){.input = copy_of(box, NULL, &test->input),
                                                     .expected_bytes = test->expected.length});
        if (is_warm)
            add_turn(&turns, ended_well(evidence.ending) ? evidence.ending.seconds : 0);
        free_evidence(&evidence);
    }
    return timing_of(&turns);
}

// Only built-in kernels have rivals, and programs whose tests are generated.
static void time_rivals(Exam *exam, Baselines *baselines) {
    const Suite *suite = exam->submission->kernel ? NULL : exam->submission->suite;
    const Kind *kind = suite ? NULL : ((KernelExam *)exam)->plan.assignment.kind;
    if (suite ? !has_jobs(suite->tests) : !kind)
        return;
    Baseline *baseline = kind ? &baselines->of_kernels[kind - kinds] : &baselines->of_programs;
    pthread_mutex_lock(&baselines->lock);
    if (baseline->measured_at == 0 ||
        seconds_now() > baseline->measured_at + BASELINE_LIFE_SECONDS) {
        Box box = open_trusted_box(exam->box->judge);
        show_step(box.judge, "timing clbatch itself");
        if (kind)
            measure_kernels(&box, baselines, kind, baseline);
        else
            baseline->clbatch = measure_process(&box, &suite->tests[suite->first_timed]);
        baseline->measured_at = *box.fault ? 0 : seconds_now();
        close_box(&box, exam->box);
    }
    exam->result.times.template_kernel = baseline->template_kernel;
    exam->result.times.clbatch = baseline->clbatch;
    pthread_mutex_unlock(&baselines->lock);
}

#endif
