// The judge's own runs: the times that a kernel is shown beside, and a check on the machine.
#ifndef JUDGE_KERNEL_BASELINE_H
#define JUDGE_KERNEL_BASELINE_H

#include "../../opencl/fleet.h"
#include "examination.h"

#define OCLGRIND_CURE                                                                              \
    "Install the package oclgrind, or run 'make setup judge' in clbatch's source, which finds "    \
    "one for Debian 13 too; or else give --no-race-check"

// A machine's speed drifts, so times that are older than this are measured again.
#define BASELINE_LIFE_SECONDS 15.0

typedef struct {
    double measured_at; // or 0
    Timing template_kernel, clbatch;
} Baseline;

static inline bool is_fresh(const Baseline *baseline) {
    return baseline->measured_at > 0 &&
           seconds_now() < baseline->measured_at + BASELINE_LIFE_SECONDS;
}

// What lasts from one submission to the next. It starts as all zeros, but for the fleet.
typedef struct {
    Fleet *fleet;
    Engine engine;
    Baseline of_kernels[KIND_COUNT], of_programs;
    Box proving_box; // like a submission's, but it keeps its caches; it has no site until it is
                     // used
    bool does_oclgrind_work, does_driver_work; // as far as they have been tried
} Baselines;

// A template, as a submission.
typedef struct {
    SourceFile file;
    Submission submission;
    Examination *exam;
} Template;

static void start_template(Template *template, Box *box, const Kind *kind, const Target *target) {
    *template = (Template){.submission.kernel = &template->file};
    append(template->file.name, sizeof template->file.name, "%s.cl", kind->name);
    add_text(&template->file.text, "%s", kind->assignment->template_text);
    if (!supply_file(box->files.text, template->file.name, kind->assignment->template_text) ||
        !supply_file(box->files.text, "utils.h", utils_source))
        files_failed(box);
    template->exam = start_examination(box, &template->submission, target, 10 * BUILD_SECONDS);
}

// A template that is not right is the machine's fault.
static void end_template(Template *template) {
    Examination *exam = template->exam;
    stop_host(exam);
    const Notebook *notebook = exam->evidence.notebook;
    const char *errors =
        *notebook->build_log ? notebook->build_log : text_of(&exam->evidence.errors);
    char words[512] = "";
    if (notebook->status != CL_SUCCESS)
        append(words, sizeof words, " (%s failed with %s)", notebook->call,
               cl_status_name(notebook->status));
    const char *unreachable = exam->box->site->isolation.unreachable.text;
    if (is_isolated(exam->box))
        append(words, sizeof words, *unreachable ? ", as a user who cannot reach %s" : ", isolated",
               unreachable);
    const bool is_oclgrind = exam->target->is_oclgrind;
    if (first_failure(exam) != VERDICT_AC && check_disk(exam->box))
        machine_failed(exam->box, "even the template kernel fails on %s%s%s%s%s",
                       is_oclgrind ? "Oclgrind" : exam->box->site->device->name, words,
                       *errors ? ": " : "", excerpt(errors).text,
                       is_oclgrind ? ". " OCLGRIND_CURE : "");
    free_examination(exam);
    free(template->file.text.bytes);
}

static void try_template(Box *user, Baselines *baselines, const Target *target) {
    Box *box = &baselines->proving_box;
    Template template;
    if (*user->fault || !check_disk(user))
        return;
    show_step(user->site, "checking the device");
    *box = box->site ? *box : open_box(user->site);
    start_template(&template, box, kinds, target);
    if (await_host(template.exam)) {
        template.exam->session->seconds_left = BUILD_SECONDS;
        try_problem(template.exam, TEST_EDGES,
                    (ProblemKey){{{1001}}, user->site->rules.seed, FILL_RANDOM});
    }
    end_template(&template);
    if (*box->fault) {
        close_box(box, user);
        *box = (Box){0};
    }
}

static void test_driver(Box *user) {
    char device[24];
    snprintf(device, sizeof device, "%zu", user->site->device_index);
    Box box = open_box(user->site);
    box.is_trusted = true;
    Evidence evidence =
        run_command(&box,
                    (Invocation){.arguments = LIST(user->site->executable.text, "--test-device",
                                                   "--device", device)},
                    20 * BUILD_SECONDS);
    if (!ended_well(evidence.ending))
        machine_failed(
            &box, "%s fails --test-device, so the fault may be its own; judge on another --device",
            user->site->device->name);
    free_evidence(&evidence);
    close_box(&box, user);
}

// Before a submission is blamed, a right kernel must work where it did not. If it has run on a
// driver that clbatch has not been tested on, that driver must also pass --test-device.
static void check_machine(Box *user, Baselines *baselines, const Result *result) {
    try_template(user, baselines, &on_device);
    if (*user->fault || result->is_refused || baselines->does_driver_work ||
        is_tested_driver(user->site->device))
        return;
    test_driver(user);
    baselines->does_driver_work = !*user->fault;
}

// Before a submission goes unchecked, Oclgrind must be able to check something.
static void check_oclgrind(Box *user, Baselines *baselines) {
    if (!baselines->does_oclgrind_work)
        try_template(user, baselines, checks);
    baselines->does_oclgrind_work |= !*user->fault;
}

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

// The two kernels are built at the same time, and then timed one after the other.
static void measure_baseline(Box *box, Baselines *baselines, const Kind *kind, Baseline *baseline) {
    const Site *site = box->site;
    Assignment *assignment = NEW(Assignment);
    Template template;
    Turns turns = {0};
    start_template(&template, box, kind, &on_device);
    load_built_in(assignment, kind);
    Problem problem = {.key = {timed_sides(assignment, &site->rules, is_on_cpu(site)),
                               site->rules.seed, FILL_RANDOM}};
    fleet_use(baselines->fleet, UINT64_C(1) << site->device_index);
    // A student's floats cannot reach the tensor cores, so neither do those that stand beside them.
    const uint32_t style = min32(best_style(baselines->fleet), STYLE_TENSOR);
    const bool is_ready =
        make_problem(box, assignment, &problem, 0, &(Objection){0}) &&
        start_opencl_engine(&baselines->engine, baselines->fleet, kernel_choosers[style]) &&
        time_jobs(&baselines->engine, kind, &problem) > 0;
    if (await_host(template.exam))
        time_kernel(template.exam);
    while (is_ready && wants_another_turn(&turns))
        add_turn(&turns, time_jobs(&baselines->engine, kind, &problem));
    *baseline = (Baseline){seconds_now(), timing_of(&template.exam->turns), timing_of(&turns)};
    end_template(&template);
    engine_stop(&baselines->engine);
    fleet_close(baselines->fleet);
    free_problem(&problem);
    free(assignment);
}

static const Baseline *baseline_of(Box *user, Baselines *baselines, const Kind *kind) {
    Baseline *baseline = &baselines->of_kernels[kind - kinds];
    if (!is_fresh(baseline)) {
        show_step(user->site, "timing the template and clbatch's own kernel");
        Box box = open_box(user->site);
        box.is_trusted = true;
        measure_baseline(&box, baselines, kind, baseline);
        baseline->measured_at *= !*box.fault;
        close_box(&box, user);
    }
    return baseline;
}

#endif
