// Testing a program on one target: its tests, its timing, and narrowing down how it fails.
#ifndef JUDGE_PROGRAM_EXAM_H
#define JUDGE_PROGRAM_EXAM_H

#include "../estimate/launches.h"
#include "run.h"

// The exam's own box keeps the program as it was built. It runs only in copies, unless that box is
// fixed.
typedef struct {
    Exam exam;
    Box box;          // for the tests
    const Test *test; // the first that failed, or NULL
    TestRun run;      // of that one, but for its evidence
    const char *hint; // or NULL: what the look of its output says
    Test line;        // of a generated test: the smallest that was wrong, or the first that crashes
} ProgramExam;

static void plan_program_tests(Result *result, const Suite *suite) {
    for (size_t i = 0; i < suite->count; i++)
        plan_test(result, suite->tests[i].name);
}

static Exam *open_program_exam(const Exam *like) {
    ProgramExam *own = NEW(ProgramExam);
    own->exam = *like;
    own->box = copy_box(like->box);
    plan_program_tests(&own->exam.result, like->submission->suite);
    return &own->exam;
}

static void close_program_exam(Exam *exam) {
    ProgramExam *own = (ProgramExam *)exam;
    close_box(&own->box, exam->box);
    free_result(&exam->result);
    free_result(&exam->sampled);
    free(exam->facts.bytes);
    free_evidence(&exam->evidence);
    free_test_run(&own->run);
    free_test(&own->line);
    free(own);
}

// ---- trying -------------------------------------------------------------------------------------

// `found` gets what its launches show, and the witness's facts go to `facts` unless that is NULL.
// A program may put what it has read into its launches, so nothing of those on a secret test is
// shown.
static TestRun run_and_sample(Box *box, const Test *test, const Target *target, double seconds,
                              Result *found, Text *facts) {
    const Rules *rules = &box->judge->rules;
    const char *obstacle = rules->checks_races ? lend_plugin(box) : excuse_words[EXCUSE_LEFT_OUT];
    if (obstacle) {
        set_excuse(&found->estimate, obstacle);
        found->check_excuse = rules->checks_races ? EXCUSE_NO_PLUGIN : EXCUSE_LEFT_OUT;
        return test->checks_itself ? run_test(box, test, target, seconds) : (TestRun){0};
    }
    Watch *watch = NEW(Watch);
    *watch = (Watch){.box = box, found, facts};
    TestRun run = run_watched_test(box, test, target, seconds, watch);
    if (watch->replays->counts.launch_count > 0)
        run.first_steps = total_of(watch->replays->counts.launches, LANES);
    sum_up_watch(watch, &run.evidence.notebook->recording, test->checks_itself ? "" : test->name);
    free_watch(watch);
    if (run.verdict != VERDICT_AC) {
        found->estimate.seconds = 0;
        set_excuse(&found->estimate, "it failed when its launches were recorded");
    }
    if (test->is_secret)
        keep_launches_secret(found);
    return run;
}

static void sample_program(SideTask *task) {
    TestRun run = run_and_sample(&task->box, longest_test(task->submission->suite), &on_device,
                                 task->box.judge->rules.time_limit, &task->result, NULL);
    free_test_run(&run);
}

// The run counts for the nth test. Adds the time of its process to seconds[0], and that of its
// kernels to seconds[1].
static void count_run(ProgramExam *own, const Box *box, const Test *test, size_t nth, TestRun run,
                      double seconds[2]) {
    Exam *exam = &own->exam;
    exam->has_seen_secret |= test->is_secret && !own->test;
    const Notebook *notebook = run.evidence.notebook;
    const double whole = run.evidence.ending.seconds,
                 in_kernels = 1e-9 * (double)notebook->kernel_nanoseconds;
    seconds[0] += whole;
    seconds[1] += in_kernels < whole ? in_kernels : whole;
    if (exam->result.tests[nth].verdict == VERDICT_NONE)
        exam->result.launches += notebook->launches;
    exam->has_used_driver |= notebook->calls > 0;
    exam->passed += !exam->failure && run.verdict == VERDICT_AC;
    exam->is_over = *box->fault != '\0';
    keep_what_was_seen(&exam->result, notebook, test->is_secret || exam->has_seen_secret);
    record_test(exam, nth,
                run.verdict != VERDICT_AC && is_build_failure(notebook->status) ? VERDICT_CE
                                                                                : run.verdict);
    if (!own->test && (run.verdict != VERDICT_AC || test->checks_itself)) {
        free_evidence(&exam->evidence);
        exam->evidence = run.evidence;
        run.evidence = (Evidence){0};
    }
    if (run.verdict == VERDICT_AC || own->test) {
        free_test_run(&run);
        return;
    }
    own->test = test;
    own->run = run;
}

static void try_test(ProgramExam *own, Box *box, const Test *test, size_t nth, double seconds[2]) {
    count_run(own, box, test, nth, run_test(box, test, own->exam.target, own->exam.time_limit),
              seconds);
}

// Oclgrind can run all of so many work-items, in a program that takes so few seconds. It would not
// get to the end of a first launch with more steps.
#define FEW_WORK_ITEMS 300000
#define FEW_STEPS 1e8
#define FEW_SECONDS 8.0

// It may take minutes, so its one run is its test, its sample and its timing.
static void run_own_check(Exam *exam, size_t nth) {
    ProgramExam *own = (ProgramExam *)exam;
    const Test *test = exam->submission->suite->tests;
    double seconds[2] = {0};
    exam->sampled.sources = exam->result.sources;
    TestRun run = run_and_sample(&own->box, test, exam->target, exam->time_limit, &exam->sampled,
                                 &exam->facts);
    const Notebook *notebook = run.evidence.notebook;
    const Recording *recording = &notebook->recording;
    if (notebook->launches == 0 && is_build_failure(notebook->status))
        run.verdict = VERDICT_CE; // many a host prints the log, and then ends with status 0
    const double waited = 1e-9 * (double)recording->nanoseconds;
    exam->is_light = recording->work_items <= FEW_WORK_ITEMS && run.first_steps <= FEW_STEPS &&
                     run.seconds - waited < FEW_SECONDS;
    count_run(own, &own->box, test, nth, run, seconds);
    add_turn(&exam->turns, larger(seconds[0] - waited, seconds[1]));
    exam->result.times.kernel_seconds = seconds[1];
}

static void run_program_test(Exam *exam, size_t nth) {
    ProgramExam *own = (ProgramExam *)exam;
    try_test(own, &own->box, &exam->submission->suite->tests[nth], nth, (double[2]){0});
}

static void run_program_case(Exam *exam, const TestCase *small) {
    ProgramExam *own = (ProgramExam *)exam;
    try_test(own, &own->box, small->test, 0, (double[2]){0});
}

// A turn starts from the files as they were built, so that it cannot remember an earlier one's
// answers. It gets only the driver's caches from the tests.
static void run_program_turn(Exam *exam) {
    ProgramExam *own = (ProgramExam *)exam;
    const Suite *suite = exam->submission->suite;
    Box box = copy_box(exam->box);
    double seconds[2] = {0};
    for (size_t i = 0; i < COUNT_OF(cache_folders) && !box.is_fixed; i++) {
        const Path cache = path_in(own->box.top.text, cache_folders[i]);
        // The program may have left a link to the tests in its place.
        if (!is_link(cache.text) &&
            !copy_tree(cache.text, path_in(box.top.text, cache_folders[i]).text, MAX_FOLDER_DEPTH))
            files_failed(&box);
    }
    for (size_t nth = suite->first_timed; nth < suite->count; nth++)
        if (!exam->failure && !*box.fault)
            try_test(own, &box, &suite->tests[nth], nth, seconds);
    add_turn(&exam->turns, seconds[0]);
    if (seconds[0] <= exam->turns.seconds[0])
        exam->result.times.kernel_seconds = seconds[1];
    close_box(&box, exam->box);
}

static void inspect_program(Box *box, const Submission *submission, CheckRun *inspection) {
    const Test *test =
        inspection->only.is_set ? inspection->only.test : test_for_oclgrind(submission->suite);
    TestRun run = run_test(box, test, inspection->target, inspection->seconds_left);
    inspection->seconds_left -= run.seconds;
    inspection->has_launched = run.evidence.notebook->launches > 0;
    inspection->is_right = run.verdict == VERDICT_AC;
    inspection->is_secret =
        test->is_secret || (box->is_fixed && inspection->only.is_set &&
                            submission->suite->tests[submission->suite->count - 1].is_secret);
    inspection->wrong = (TestCase){run.verdict == VERDICT_WA && has_jobs(test), .test = test};
    inspection->evidence = run.evidence;
    run.evidence = (Evidence){0};
    free_test_run(&run);
}

// ---- a failure ----------------------------------------------------------------------------------

// The line is kept for the report either way.
static bool fails_alone(ProgramExam *own, const char *text) {
    free_test(&own->line);
    own->line = test_of_line(text);
    return !passes(&own->box, &own->line, own->exam.target);
}

// A crash loses the output, so the first lines are tried one at a time.
static bool find_crashing_line(ProgramExam *own) {
    const char *line = text_of(&own->test->input);
    for (size_t tried = 0; *line && tried < 12; tried++, line = next_line(line))
        if (fails_alone(own, excerpt(line).text))
            return true;
    free_test(&own->line);
    own->line = (Test){.name = ""};
    return false;
}

static bool find_smallest_line(ProgramExam *own) {
    const Comparison *comparison = &own->run.comparison;
    TestLine smallest = parse_test_line(comparison->differences[0].input.text);
    for (size_t i = 1; i < comparison->shown; i++) {
        const TestLine line = parse_test_line(comparison->differences[i].input.text);
        smallest = line.size < smallest.size ? line : smallest;
    }
    const bool fails = fails_alone(own, smallest.text);
    own->exam.needs_earlier_lines = !fails && !own->hint &&
                                    !has_failed_call(own->exam.evidence.notebook) &&
                                    comparison->got_lines == comparison->expected_lines;
    return fails;
}

static bool program_passes(Exam *exam, const Target *target) {
    return passes(&((ProgramExam *)exam)->box, exam->failing.test, target);
}

static void narrow_failed_test(ProgramExam *own) {
    Exam *exam = &own->exam;
    const Suite *suite = exam->submission->suite;
    const Notebook *notebook = exam->evidence.notebook;
    const Comparison *comparison = &own->run.comparison;
    const Difference *first = comparison->differences;
    const bool has_wrong_lines = comparison->shown && !comparison->shift;
    own->hint = has_wrong_lines ? find_hint(&first->expected, &first->got) : NULL;
    exam->shows_mistake = own->hint || comparison->shift;
    const bool has_line =
        has_jobs(own->test) &&
        (has_wrong_lines ? find_smallest_line(own)
                         : exam->failure == VERDICT_RE && !ended_well(exam->evidence.ending) &&
                               find_crashing_line(own));
    const Test *test = has_line ? &own->line : own->test;
    const bool is_explained = test->checks_itself && first_fault(&exam->result);
    exam->is_repeatable = exam->failure == VERDICT_TLE ||
                          (!is_explained && (notebook->calls > 0 || notebook->applied) &&
                           !has_failed_call(notebook) &&
                           (exam->failure == VERDICT_WA || exam->failure == VERDICT_RE) &&
                           !passes(&own->box, test, exam->target));
    exam->is_checked = test == test_for_oclgrind(suite);
    exam->failing.test = test;
    exam->failing.is_set = has_line
                               ? parse_test_line(excerpt(test->input.bytes).text).size >> 24 == 0
                               : !has_jobs(test) || test == suite->tests;
}

static void narrow_program(Exam *exam) {
    ProgramExam *own = (ProgramExam *)exam;
    if (own->test)
        narrow_failed_test(own);
}

#endif
