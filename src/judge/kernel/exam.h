// Testing a kernel on one target: many problems, and its timing.
#ifndef JUDGE_KERNEL_EXAM_H
#define JUDGE_KERNEL_EXAM_H

#include "../exam.h"
#include "session.h"

enum { TEST_EDGES, TEST_RANDOM, TEST_TIMED, PICTURE_ENTRIES = 20 };

// Its evidence is that of the first host that broke down, or else of the last.
typedef struct {
    Exam exam;
    LaunchPlan plan;
    Session *session; // or NULL between two
    Result refusal;   // if the kernels cannot be launched
    Objection objection;
    uint64_t next, state; // of the problems that the seed gives

    bool is_built, has_broken_down;
    ProblemKey last_key; // of the first breakdown, or else of the latest problem
    Text last_problem;

    Attempt smallest; // that was wrong
    Attempt picture;  // the first wrong matrix that is large enough to show a pattern
    Pattern pattern;
} KernelExam;

static inline const Rules *rules_of(const KernelExam *own) {
    return &own->exam.box->judge->rules;
}

// ---- hosts --------------------------------------------------------------------------------------

// Returns how it ended.
static Ending stop_host(KernelExam *own) {
    if (!own->session)
        return (Ending){0};
    const bool was_broken = own->session->is_broken;
    Evidence evidence = end_session(own->session), *kept = &own->exam.evidence;
    const Ending ending = evidence.ending;
    own->session = NULL;
    keep_what_was_seen(&own->exam.result, evidence.notebook, false);
    free_evidence(own->has_broken_down ? &evidence : kept);
    *kept = own->has_broken_down ? *kept : evidence;
    own->has_broken_down |= was_broken;
    return ending;
}

// Returns whether problems can be put to it, and fails the test otherwise. The built-in problems
// share the time limit, and PoCL finishes compiling during the first launches.
static bool start_host(KernelExam *own, size_t test) {
    Exam *exam = &own->exam;
    if (own->session)
        return true;
    own->session = start_session(exam->box, exam->target, exam->submission, &own->plan);
    own->session->seconds_left =
        exam->time_limit + (exam->target->how ? BUILD_SECONDS : 3 * is_on_cpu(exam->box->judge));
    exam->is_over = !await_plan(own->session, exam->submission, &own->refusal);
    own->is_built |= !exam->is_over;
    if (exam->is_over)
        record_test(exam, test, stop_host(own).reason == END_MEMORY ? VERDICT_MLE : VERDICT_CE);
    return !exam->is_over;
}

static Exam *open_kernel_exam(const Exam *like) {
    KernelExam *own = NEW(KernelExam);
    own->exam = *like;
    own->state = rules_of(own)->seed;
    plan_test(&own->exam.result, "edge cases");
    plan_test(&own->exam.result, "random sizes");
    plan_test(&own->exam.result, "timed problem");
    return &own->exam;
}

static void close_kernel_exam(Exam *exam) {
    KernelExam *own = (KernelExam *)exam;
    stop_host(own);
    free_result(&exam->result);
    free_evidence(&exam->evidence);
    free_result(&own->refusal);
    free_attempt(&own->smallest);
    free_attempt(&own->picture);
    free(own->last_problem.bytes);
    free(own);
}

// ---- trying -------------------------------------------------------------------------------------

static void add_to_pattern(KernelExam *own, const Attempt *attempt) {
    const Assignment *assignment = &own->plan.assignment;
    const Sides sides = attempt->problem.key.sides;
    Pattern *pattern = &own->pattern;
    bool is_square = assignment->size_count > 1, is_round = true;
    for (size_t i = 0; i < assignment->size_count; i++) {
        is_square &= sides.of[i] == sides.of[0];
        is_round &= sides.of[i] % 128 == 0;
    }
    Score *const scores[] = {&pattern->all, &pattern->squares, &pattern->rounds};
    const bool belongs[] = {true, is_square, is_round};
    for (size_t i = 0; i < COUNT_OF(belongs); i++)
        *(is_wrong(attempt) ? &scores[i]->failed : &scores[i]->passed) += belongs[i];
    const bool has_overrun = attempt->stray.has_happened && attempt->stray.offset >= 0;
    pattern->has_overrun |= has_overrun;
    pattern->overruns_exact_launch |= has_overrun && attempt->is_exact;
    pattern->if_only_squares_pass =
        assignment->kind ? built_in_of(assignment)->if_only_squares_pass : NULL;
    pattern->changes_input |= attempt->changed_input != NULL;

    if (attempt->wrong && !attempt->problem.key.has_nans && volume_of(sides) <= 1 << 24)
        vote_for(pattern, assignment->kind ? built_in_of(assignment)->diagnose(&attempt->problem)
                                           : diagnose_output(assignment, attempt));
}

static bool is_picture(const Assignment *assignment, const Attempt *attempt) {
    return attempt->wrong && attempt->output->rank > 1 &&
           values_of(assignment, attempt, attempt->output)->entries >= PICTURE_ENTRIES;
}

// Keeps the attempt if it is wrong and of interest, and frees it otherwise.
static void keep_or_free(KernelExam *own, Attempt *attempt) {
    if (is_wrong(attempt) &&
        (!own->smallest.has_run ||
         volume_of(attempt->problem.key.sides) < volume_of(own->smallest.problem.key.sides))) {
        const Attempt larger = own->smallest;
        own->smallest = *attempt;
        *attempt = larger;
    }
    if (!own->picture.has_run && is_picture(&own->plan.assignment, attempt))
        own->picture = *attempt;
    else
        free_attempt(attempt);
}

// Returns the time of its launches.
static double try_problem(KernelExam *own, size_t test, ProblemKey key) {
    Exam *exam = &own->exam;
    Attempt attempt = attempt_problem(own->session, key);
    if (!own->has_broken_down) {
        free(own->last_problem.bytes);
        own->last_key = key;
        own->last_problem = describe_problem(&own->plan.assignment, &attempt.problem);
    }
    if (attempt.has_run) {
        add_to_pattern(own, &attempt);
        exam->result.launches += own->plan.assignment.launch_count;
        exam->result.has_strayed |= attempt.stray.has_happened || attempt.changed_input;
        exam->passed += !is_wrong(&attempt);
        record_test(exam, test, is_wrong(&attempt) ? VERDICT_WA : VERDICT_AC);
    } else {
        own->objection = own->session->objection;
        record_test(exam, test, verdict_of_ending(stop_host(own)));
        exam->is_over = *own->objection.words != '\0';
        exam->failure = exam->is_over ? VERDICT_CE : exam->failure;
    }
    const double seconds = attempt.seconds;
    keep_or_free(own, &attempt);
    return seconds;
}

// Goes on up to problem `end`, also past wrong answers, since which problems pass says much about
// the cause. A course's problems may be large, so each has the whole time limit.
static void try_problems(KernelExam *own, size_t test, uint64_t end) {
    const Assignment *assignment = &own->plan.assignment;
    const Exam *exam = &own->exam;
    for (; own->next < end; own->next++) {
        const ProblemKey key =
            nth_problem(assignment, rules_of(own), own->next, &own->state, &(Objection){0});
        if (!own->session || (own->next >= USUAL_PROBLEMS && test == TEST_RANDOM &&
                              exam->result.tests[test].verdict > VERDICT_AC))
            continue;
        if (!assignment->kind && own->session->seconds_left < exam->time_limit)
            own->session->seconds_left = exam->time_limit;
        try_problem(own, test, key);
    }
}

static double try_timed_problem(KernelExam *own) {
    own->session->seconds_left = own->exam.time_limit;
    return try_problem(own, TEST_TIMED,
                       timed_problem(&own->plan.assignment, own->exam.box->judge, &own->state));
}

// It is sized for a GPU, so only a wrong answer or a bad address counts, and not a lack of time or
// memory.
static void try_whole_problem(KernelExam *own) {
    const Problem *whole = own->plan.assignment.whole;
    if (!whole || own->exam.failure)
        return;
    stop_host(own); // two would need twice the memory
    const Verdict verdict = try_apart(&own->exam, own->exam.target, whole->key);
    if ((verdict != VERDICT_WA && verdict != VERDICT_RE) || !start_host(own, TEST_TIMED))
        return;
    own->session->seconds_left = 2 * own->exam.time_limit;
    try_problem(own, TEST_TIMED, whole->key);
}

static void run_kernel_test(Exam *exam, size_t nth) {
    KernelExam *own = (KernelExam *)exam;
    const uint64_t count = count_problems(rules_of(own));
    if (!start_host(own, nth))
        return;
    if (nth == TEST_TIMED) {
        try_timed_problem(own);
        try_whole_problem(own);
    } else if (own->next == count) { // a small --count leaves only edge cases
        record_test(exam, nth, exam->result.tests[TEST_EDGES].verdict);
    } else {
        try_problems(own, nth,
                     nth == TEST_EDGES ? min64(count_edge_cases(&own->plan.assignment), count)
                                       : count);
    }
}

static void run_kernel_case(Exam *exam, const TestCase *problem) {
    if (start_host((KernelExam *)exam, TEST_EDGES))
        try_problem((KernelExam *)exam, TEST_EDGES, problem->key);
}

static void run_kernel_turn(Exam *exam) {
    if (start_host((KernelExam *)exam, TEST_TIMED))
        add_turn(&exam->turns, try_timed_problem((KernelExam *)exam));
}

#endif
