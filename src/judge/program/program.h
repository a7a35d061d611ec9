// Judging a program. Oclgrind checks it while its first test runs, and then it is timed alone.
#ifndef JUDGE_PROGRAM_PROGRAM_H
#define JUDGE_PROGRAM_PROGRAM_H

#include "../kernel/baseline.h"
#include "../run/check.h"
#include "failure.h"
#include "profile.h"

typedef struct {
    Box *built; // the program never runs here, but only in copies
    const Submission *submission;
    const Suite *suite;
    Check check, recheck; // the latter is of the test that the device failed on
    SideTask profile;
} ProgramTrial;

// ---- under Oclgrind -----------------------------------------------------------------------------

static const char no_launch[] = "no kernel ran on the small input that Oclgrind can manage";

// What a program chose to build, or Oclgrind to say of it, could hold a secret test.
static void keep_secret(Result *result, const Sources *sources) {
    for (LineFinding *finding = result->findings;
         finding < result->findings + result->finding_count; finding++) {
        for (size_t i = 0; i < finding->place_count; i++)
            finding->place_count =
                find_source(sources, finding->places[i].file) ? finding->place_count : 0;
        if (starts_with(finding->name, UNKNOWN_MESSAGE))
            *finding->advice = '\0';
    }
}

// The CheckRun of a program, whose context is a Test.
static const char *run_under_oclgrind(Check *check, const Target *target) {
    const Test *test = check->task.context;
    Result *result = &check->task.result;
    TestRun run = run_test(&check->task.box, test, target, 0, check->seconds_left);
    const char *excuse = explain_oclgrind(result, &check->task.submission->sources, &run.evidence);
    explain_what_was_seen(result, run.evidence.notebook, test->is_secret);
    if (test->is_secret)
        keep_secret(result, &check->task.submission->sources);
    result->launches = run.evidence.notebook->launches;
    check->seconds_left -= run.seconds;
    free_test_run(&run);
    return excuse                      ? excuse
           : run.verdict != VERDICT_AC ? wrong_under_oclgrind
           : result->launches          ? NULL
                                       : no_launch;
}

static void check_program(SideTask *task) {
    run_all_checks((Check *)task, run_under_oclgrind);
}

static void start_program_check(const ProgramTrial *trial, Check *check, const Test *test,
                                double seconds) {
    start_check(check, trial->built, trial->submission, check_program, test, seconds);
}

// ---- on the device ------------------------------------------------------------------------------

typedef struct {
    const Target *target;
    Result result;
    Failure failure;
    Turns turns;
    uint64_t calls;
} ProgramRuns;

// Adds the time of the process to `*seconds`, and that of its kernels to seconds[1].
static void take_test(const ProgramTrial *trial, Box *box, ProgramRuns *runs, size_t nth,
                      double seconds[2]) {
    const Test *test = &trial->suite->tests[nth];
    TestOutcome *outcome = &runs->result.tests[nth];
    show_step(box->site, test->name);
    TestRun run = run_test(box, test, runs->target, 0,
                           box->site->rules.time_limit * (runs->target->how ? 4 : 1));
    const Notebook *notebook = run.evidence.notebook;
    const double kernel_seconds = 1e-9 * (double)notebook->kernel_nanoseconds;
    runs->result.launches += outcome->verdict == VERDICT_NONE ? notebook->launches : 0;
    runs->calls += notebook->calls;
    seconds[0] += run.evidence.ending.seconds;
    seconds[1] +=
        kernel_seconds < run.evidence.ending.seconds ? kernel_seconds : run.evidence.ending.seconds;
    outcome->verdict =
        run.verdict != VERDICT_AC && is_build_failure(notebook->status) ? VERDICT_CE : run.verdict;
    explain_what_was_seen(&runs->result, notebook, test->is_secret);
    if (run.verdict != VERDICT_AC && !runs->failure.test) {
        runs->failure.test = test;
        explain_failure(box, runs->target, &run, &runs->failure, &runs->result);
    }
    free_test_run(&run);
}

static bool goes_on(const ProgramRuns *runs, const Box *box) {
    return !*box->fault && !runs->result.is_refused &&
           (!runs->failure.test ||
            (box->site->rules.runs_every_test && count_tests(&runs->result, VERDICT_TLE) < 2));
}

static inline bool lacks_launch(const ProgramRuns *runs, const Box *box) {
    return box->site->rules.needs_launch && runs->result.launches == 0;
}

// A turn starts from the files as they were built, so that it cannot remember an earlier one's
// answers. It gets only the driver's caches from `warm`.
static void run_turn(const ProgramTrial *trial, const Box *warm, ProgramRuns *runs) {
    Box box = copy_box(trial->built);
    double seconds[2] = {0};
    for (size_t i = 0; i < COUNT_OF(cache_folders); i++) {
        const Path cache = path_in(warm->top.text, cache_folders[i]);
        // The program may have left a link to the tests in its place.
        if (!is_link(cache.text) &&
            !copy_tree(cache.text, path_in(box.top.text, cache_folders[i]).text, MAX_FOLDER_DEPTH))
            files_failed(&box);
    }
    for (size_t nth = trial->suite->first_timed; nth < trial->suite->count && goes_on(runs, &box);
         nth++)
        if (!runs->failure.test || runs->result.tests[nth].verdict == VERDICT_NONE)
            take_test(trial, &box, runs, nth, seconds);
    add_turn(&runs->turns, seconds[0]);
    if (seconds[0] <= runs->turns.seconds[0])
        runs->result.times.kernel_seconds = seconds[1];
    close_box(&box, trial->built);
}

static ProgramRuns run_tests(ProgramTrial *trial, const Target *target) {
    ProgramRuns runs = {.target = target, .result.sources = trial->submission->sources};
    for (size_t i = 0; i < trial->suite->count; i++)
        plan_test(&runs.result, trial->suite->tests[i].name);
    Box warm = copy_box(trial->built);
    take_test(trial, &warm, &runs, 0, (double[2]){0});
    if (!runs.failure.test) {
        show_step(warm.site, "looking for races");
        await_task(&trial->check.task);
        await_task(&trial->profile);
    }
    while (goes_on(&runs, &warm) && !*trial->built->fault && wants_another_turn(&runs.turns) &&
           !((runs.failure.test || lacks_launch(&runs, &warm)) && runs.turns.count > 0))
        run_turn(trial, &warm, &runs);
    close_box(&warm, trial->built);
    return runs;
}

static void free_runs(ProgramRuns *runs) {
    free_result(&runs->result);
    free_failure(&runs->failure);
}

// As for a kernel, the driver is suspect if Oclgrind passes what it fails, and sees no fault.
static bool is_driver_to_blame(ProgramTrial *trial, const ProgramRuns *runs) {
    const Failure *failure = &runs->failure;
    if (!failure->test || runs->result.is_refused || failure->is_explained ||
        failure->evidence.notebook->calls == 0 || first_finding(&runs->result, FINDING_FAULT))
        return false;
    const Test *test = *failure->line.name ? &failure->line : failure->test;
    const bool is_small =
        !has_jobs(test) ||
        (test == &failure->line ? parse_test_line(excerpt(test->input.bytes).text).size >> 24 == 0
                                : test == trial->suite->tests);
    const bool is_checked = test == test_for_oclgrind(trial->suite);
    end_task(&trial->recheck.task, trial->built);
    trial->recheck = (Check){.seconds_left = 0};
    await_task(&trial->check.task);
    if (first_finding(&trial->check.task.result, FINDING_FAULT) || !is_small ||
        (failure->verdict != VERDICT_TLE && !failure->is_repeatable))
        return false;
    if (!is_checked)
        start_program_check(trial, &trial->recheck, test, RECHECK_SECONDS);
    return is_clean(is_checked ? &trial->check : &trial->recheck) && is_on_cpu(trial->built->site);
}

static ProgramRuns run_fairly(ProgramTrial *trial) {
    const Site *site = trial->built->site;
    ProgramRuns first = run_tests(trial, &on_device);
    if (!is_driver_to_blame(trial, &first))
        return first;
    for (size_t nth = 0; second_opinion(site, nth); nth++) {
        ProgramRuns other = run_tests(trial, second_opinion(site, nth));
        if (!other.failure.test ||
            (other.failure.test > first.failure.test && !is_driver_to_blame(trial, &other))) {
            note_second_opinion(&other.result, site, other.target);
            free_runs(&first);
            return other;
        }
        free_runs(&other);
    }
    note_disagreement(trial->built, &first.result, &first.failure.evidence);
    return first;
}

// ---- the result ---------------------------------------------------------------------------------

// As a whole process, like the program. The first run fills the driver's cache.
static Timing time_clbatch(Box *user, const Test *test, Baseline *baseline) {
    if (is_fresh(baseline))
        return baseline->clbatch;
    char device[24];
    snprintf(device, sizeof device, "%zu", user->site->device_index);
    show_step(user->site, "timing clbatch itself");
    Box box = open_box(user->site);
    box.is_trusted = true;
    Turns turns = {0};
    for (bool is_warm = false; !is_warm || wants_another_turn(&turns); is_warm = true) {
        Evidence evidence = run_command(
            &box,
            (Invocation){.arguments = LIST(user->site->executable.text, "--device", device),
                         .input = copy_of(&box, NULL, &test->input),
                         .expected_bytes = test->expected.length},
            10 * BUILD_SECONDS);
        if (is_warm)
            add_turn(&turns, ended_well(evidence.ending) ? evidence.ending.seconds : 0);
        free_evidence(&evidence);
    }
    close_box(&box, user);
    *baseline = (Baseline){seconds_now(), .clbatch = timing_of(&turns)};
    return baseline->clbatch;
}

static void explain_runs(ProgramTrial *trial, ProgramRuns *runs, Baselines *baselines) {
    Result *result = &runs->result;
    const Suite *suite = trial->suite;
    const Failure *failure = &runs->failure;
    if (result->launches > 0) {
        adopt_check(result, &trial->check);
        if (trial->recheck.task.work)
            adopt_check(result, &trial->recheck);
    } else {
        add_finding(result, FINDING_NOTE,
                    failure->test ? "no kernel ran, so Oclgrind had nothing to check"
                                  : "no kernel ran, so the host did all the work",
                    "");
    }
    if (!has_jobs(suite->tests) &&
        (result->check_excuse == out_of_time || result->check_excuse == no_launch))
        result->check_help = "one small test, on which a kernel is launched, would help";
    const LineFinding *fault = first_finding(result, FINDING_FAULT);
    if (failure->test && fault && !has_failed_call(failure->evidence.notebook) &&
        failure->verdict != VERDICT_TLE)
        show_fault(&result->cause, fault);
    else if (failure->needs_earlier_lines && failure->is_repeatable)
        add_text(&result->cause, "something is left over from an earlier line, such as a sum or a "
                                 "buffer that is not cleared");
    result->lacks_launch = lacks_launch(runs, trial->built) && count_tests(result, VERDICT_AC) > 0;
    if (result->lacks_launch) {
        add_text(failure->test ? &result->lead : &result->outcome,
                 failure->test ? "; it launched no kernel, so no test counts"
                               : "the answers are right, but it launched no kernel");
        add_text(&result->evidence, "where the job needs no kernel, give --allow-no-kernel\n");
    }
    if (failure->test || result->lacks_launch)
        return;
    add_text(&result->outcome, "right on %zu test%s", suite->count, plural(suite->count));
    add_text(&result->lead, "%s", result->launches ? "" : "; no kernel ran");
    add_text(&result->times.work, has_jobs(suite->tests) ? "the full test, as a whole process"
                                                         : "all the tests, as whole processes");
    result->times.own = timing_of(&runs->turns);
    if (has_jobs(suite->tests))
        result->times.clbatch =
            time_clbatch(trial->built, &suite->tests[suite->first_timed], &baselines->of_programs);
    adopt_estimate(result, &trial->profile.result);
}

static void judge_program(Box *box, const Submission *submission, const Suite *suite,
                          Baselines *baselines, Result *result) {
    ProgramTrial trial = {
        box, submission, suite,
        .profile = {.work = profile_program, submission, test_for_oclgrind(suite)}};
    for (size_t i = 0; i < suite->count; i++)
        plan_test(result, suite->tests[i].name);
    if (!compile_program(box, submission, result))
        return;
    start_program_check(&trial, &trial.check, test_for_oclgrind(suite), PROGRAM_CHECK_SECONDS);
    if (box->site->rules.checks_races && !test_for_oclgrind(suite)->is_secret)
        start_task(&trial.profile, box);

    ProgramRuns runs = run_fairly(&trial);
    if (!runs.result.is_refused)
        explain_runs(&trial, &runs, baselines);
    end_task(&trial.check.task, box);
    end_task(&trial.recheck.task, box);
    end_task(&trial.profile, NULL); // no verdict depends on it
    if (runs.failure.test && runs.calls > 0 && !is_confirmed_wrong(&runs.result))
        check_machine(box, baselines, &runs.result);
    free_result(result);
    *result = runs.result;
    free_failure(&runs.failure);
}

#endif
