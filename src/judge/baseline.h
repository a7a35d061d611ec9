// The judge's own runs: the times that a kernel is shown beside, and a check on the machine.
#ifndef JUDGE_BASELINE_H
#define JUDGE_BASELINE_H

#include "examination.h"

// The session must be ended and its process closed.
static void start_template(Session *session, const Kind *kind) {
    Judge *judge = session->judge;
    char file[NAME_MAX] = "";
    append(file, sizeof file, "%s.cl", kind->assignment->kernel_name);
    if (!supply_file(judge->own_box.files.text, file, kind->assignment->template_text) ||
        !supply_file(judge->own_box.files.text, "utils.h", utils_source))
        files_failed(judge);
    session->seconds_left = BUILD_SECONDS;
    start_session(session, &judge->own_box, file, BUILD_MEMORY);
}

static bool await_template(Session *session) {
    return await_build(session, seconds_now() + BUILD_SECONDS) &&
           session->greeting.kind < KIND_COUNT;
}

// Ends the session. A template that is not right is the machine's fault.
static void end_template(Session *session, bool is_right) {
    end_session(session);
    const Notebook *notebook = &session->process.notebook;
    char errors[512], words[512] = "";
    read_text(session->process.errors, 0, errors, sizeof errors);
    if (*notebook->build_log)
        snprintf(errors, sizeof errors, "%.500s", notebook->build_log);
    if (notebook->status != CL_SUCCESS)
        append(words, sizeof words, " (%s failed with %s)", notebook->call,
               cl_status_name(notebook->status));
    if (!is_right)
        machine_failed(session->judge, "even the template kernel fails on %s%s%s%s%s",
                       judged_on(session->judge)->name,
                       session->judge->rules.isolates ? ", under --isolate" : "", words,
                       *errors ? ": " : "", excerpt(errors).text);
    close_process(&session->process);
}

// Before a submission is blamed, a right kernel must work where it did not.
static void check_machine(Judge *judge) {
    Session session = {.judge = judge};
    Attempt attempt = {0};
    show_step(judge, "checking the device");
    start_template(&session, kinds);
    if (await_template(&session))
        attempt = attempt_problem(&session, (Sides){{1001}}, judge->rules.seed);
    end_template(&session, attempt.has_run && !is_wrong(&attempt));
    free_attempt(&attempt);
}

// The time that the opencl engine takes over the problem's jobs, or 0 if it fails.
static double time_jobs(Judge *judge, const Kind *kind, const Problem *problem, Job *jobs,
                        Answer *answers) {
    double seconds = 0;
    for (size_t first = 0, count = MAX_BATCH_JOBS; count == MAX_BATCH_JOBS; first += count) {
        for (count = 0; count < MAX_BATCH_JOBS &&
                        kind->assignment->as_job(problem, first + count, &jobs[count]);
             count++) {
            jobs[count].kind = kind;
            answers[count] = (Answer){0, OUTCOME_PENDING};
        }
        const double started = seconds_now();
        engine_begin(&judge->engine, jobs, answers, 0, count);
        for (News news; engine_next(&judge->engine, &news);)
            continue;
        engine_end(&judge->engine);
        seconds += seconds_now() - started;
        if (count > 0 && outcome_status(answers[0].outcome) != STATUS_OK)
            return 0;
    }
    return seconds;
}

// The best of some turns. The first of all builds the kernel.
static double time_own_kernel(Judge *judge, const Kind *kind, int turns) {
    const Assignment *assignment = kind->assignment;
    Attempt work = {
        .problem = {.sides = timed_sides(judge, assignment), .seed = judge->rules.seed}};
    Job *jobs = malloc(MAX_BATCH_JOBS * sizeof *jobs);
    Answer *answers = malloc(MAX_BATCH_JOBS * sizeof *answers);
    double best = 0;
    assignment->measure(&work.problem);
    if (jobs && answers && allocate_arrays(&work.problem, assignment) &&
        start_opencl_engine(&judge->engine, judge->fleet, kernel_route)) {
        assignment->fill(&work.problem);
        for (int turn = 0; turn < turns; turn++) {
            const double seconds = time_jobs(judge, kind, &work.problem, jobs, answers);
            best = turn == 0 || seconds < best ? seconds : best;
        }
    }
    engine_stop(&judge->engine);
    free_attempt(&work);
    free(jobs);
    free(answers);
    return best;
}

// The two kernels are built at the same time, and then timed one after the other.
static void measure_baseline(Judge *judge, const Kind *kind, Baseline *baseline) {
    Session session = {.judge = judge};
    Examination exam = {0};
    start_template(&session, kind);
    fleet_use(judge->fleet, UINT64_C(1) << judge->device);
    time_own_kernel(judge, kind, 1);
    if (await_template(&session))
        time_kernel(&session, &exam, 10 * BUILD_SECONDS);
    end_template(&session, exam.launches > 0 && !exam.has_failed && !session.is_broken);
    baseline->template_seconds = exam.seconds;
    baseline->own_seconds = time_own_kernel(judge, kind, 10);
    fleet_close(judge->fleet);
    free_examination(&exam);
}

// It is measured once for all the submissions.
static const Baseline *baseline_of(Judge *judge, const Kind *kind) {
    Baseline *baseline = &judge->baselines[kind - kinds];
    if (!baseline->is_measured) {
        show_step(judge, "timing the template and clbatch's own kernel");
        measure_baseline(judge, kind, baseline);
        baseline->is_measured = !*judge->fault;
    }
    return baseline;
}

#endif
