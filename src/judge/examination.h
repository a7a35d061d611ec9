// Testing a kernel on many problems, timing it, and narrowing down how it fails.
#ifndef JUDGE_EXAMINATION_H
#define JUDGE_EXAMINATION_H

#include "session.h"

enum { USUAL_PROBLEMS = 32, PICTURE_OUTPUTS = 20 };

// How a family of problems has fared.
typedef struct {
    size_t passed, failed;
} Score;

// It starts as all zeros, and is freed with free_examination.
typedef struct {
    uint64_t launches;
    ProblemText latest; // the problem that was tried last
    double seconds;     // on the timed problem

    bool has_failed, has_trespassed;
    bool is_erratic;  // the same problem has given different results
    Attempt smallest; // that failed
    Attempt picture;  // the first with wrong entries, among enough to show a pattern
    Cause cause;
    Score all, squares, rounds; // the last two have equal sides, and sides that are whole tiles
} Examination;

static void free_examination(Examination *exam) {
    free_attempt(&exam->smallest);
    free_attempt(&exam->picture);
}

// ---- sizes --------------------------------------------------------------------------------------

static uint32_t least_side(const Rules *rules, const Assignment *assignment) {
    return (uint32_t)min64(max64(rules->min_size, 1), assignment->largest_side);
}

static Sides within_rules(const Rules *rules, const Assignment *assignment, Sides sides) {
    for (size_t i = 0; i < assignment->side_count; i++)
        sides.of[i] =
            max32((uint32_t)min64(sides.of[i], rules->max_size ? rules->max_size : UINT32_MAX),
                  least_side(rules, assignment));
    return sides;
}

// Every bit length is about as likely as any other, and most sides are odd.
static Sides nth_sides(const Rules *rules, const Assignment *assignment, uint64_t nth,
                       uint64_t *state) {
    if (nth < assignment->first_count)
        return within_rules(rules, assignment, assignment->first_sides[nth]);
    const uint64_t low = least_side(rules, assignment);
    const uint64_t high =
        min64(rules->max_size ? rules->max_size : max64(assignment->usual_side, low),
              assignment->largest_side);
    Sides sides = {{0}};
    for (size_t i = 0; i < assignment->side_count; i++) {
        const uint64_t choice = draw(state), bits = 64 - (uint64_t)__builtin_clzll(high);
        const uint64_t range = (high - low) >> (choice >> 8) % bits / 2;
        sides.of[i] = (uint32_t)min64((low + draw(state) % (range + 1)) | (choice % 4 != 0), high);
    }
    return sides;
}

static Sides timed_sides(const Judge *judge, const Assignment *assignment) {
    const bool is_cpu = judged_on(judge)->type & CL_DEVICE_TYPE_CPU;
    return within_rules(&judge->rules, assignment,
                        is_cpu ? assignment->timed_on_cpu : assignment->timed_on_gpu);
}

static uint64_t volume_of(Sides sides) {
    return (uint64_t)sides.of[0] * max32(sides.of[1], 1) * max32(sides.of[2], 1);
}

// ---- trying -------------------------------------------------------------------------------------

static void score_families(Examination *exam, const Assignment *assignment, Sides sides,
                           bool has_failed) {
    bool is_square = assignment->side_count > 1, is_round = true;
    for (size_t i = 0; i < assignment->side_count; i++) {
        is_square &= sides.of[i] == sides.of[0];
        is_round &= sides.of[i] % 128 == 0;
    }
    *(has_failed ? &exam->all.failed : &exam->all.passed) += 1;
    *(has_failed ? &exam->squares.failed : &exam->squares.passed) += is_square;
    *(has_failed ? &exam->rounds.failed : &exam->rounds.passed) += is_round;
}

// A larger problem rules out more causes, so what it shows replaces what a smaller one did.
static void record_failure(Examination *exam, const Assignment *assignment, Attempt *attempt,
                           bool is_shrinking) {
    const Problem *problem = &attempt->problem;
    if (attempt->wrong && !is_shrinking && volume_of(problem->sides) <= 1 << 24) {
        const Cause cause = assignment->diagnose(problem);
        if (cause.words && (cause.is_certain || !exam->cause.is_certain))
            exam->cause = cause;
    }
    exam->has_trespassed |= attempt->trespass.has_happened;
    const bool is_picture = assignment->dimensions == 2 && attempt->wrong && !is_shrinking &&
                            !exam->picture.has_run &&
                            (uint64_t)problem->outputs[0] * problem->outputs[1] >= PICTURE_OUTPUTS;
    if (!exam->has_failed || volume_of(problem->sides) < volume_of(exam->smallest.problem.sides)) {
        const Attempt larger = exam->smallest;
        exam->smallest = *attempt;
        *attempt = larger;
    } else if (is_picture) {
        exam->picture = *attempt;
        *attempt = (Attempt){0};
    }
    exam->has_failed = true;
}

// Returns whether it failed. `*seconds` gets the launch's time.
static bool try_problem(Session *session, Examination *exam, Sides sides, uint64_t seed,
                        bool is_shrinking, double *seconds) {
    const Assignment *assignment = assignment_of(session);
    Attempt attempt = attempt_problem(session, sides, seed);
    const bool has_failed = is_wrong(&attempt);
    *seconds = attempt.seconds;
    exam->latest = assignment->describe(&attempt.problem);
    exam->launches += attempt.has_run;
    if (attempt.has_run && !is_shrinking)
        score_families(exam, assignment, sides, has_failed);
    if (has_failed)
        record_failure(exam, assignment, &attempt, is_shrinking);
    free_attempt(&attempt);
    return has_failed;
}

// Shortens one side at a time, for as long as the problem still fails.
static void shrink_failure(Session *session, Examination *exam) {
    const Assignment *assignment = assignment_of(session);
    const uint32_t least = least_side(&session->judge->rules, assignment);
    const double deadline = seconds_now() + 2;
    double seconds;
    session->seconds_left = 2;
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (size_t i = 0; i < assignment->side_count; i++) {
            for (uint32_t step = exam->smallest.problem.sides.of[i] - least; step > 0; step /= 2) {
                Sides sides = exam->smallest.problem.sides;
                if (sides.of[i] - least < step || session->is_broken || seconds_now() > deadline)
                    continue;
                sides.of[i] -= step;
                has_shrunk |=
                    try_problem(session, exam, sides, exam->smallest.problem.seed, true, &seconds);
            }
        }
    }
}

static void repeat_failure(Session *session, Examination *exam) {
    const Problem *first = &exam->smallest.problem;
    const Assignment *assignment = assignment_of(session);
    const size_t output = assignment->array_count - 1;
    for (int turn = 0; turn < 2 && !session->is_broken; turn++) {
        Attempt again = attempt_problem(session, first->sides, first->seed);
        exam->is_erratic |=
            again.has_run && memcmp(again.problem.got[output], first->got[output],
                                    first->entries[output] * assignment->entry_bytes) != 0;
        free_attempt(&again);
    }
}

// The best of a few launches, each with new inputs and each checked.
static void time_kernel(Session *session, Examination *exam, double time_limit) {
    const Sides sides = timed_sides(session->judge, assignment_of(session));
    uint64_t state = ~session->judge->rules.seed;
    const double started = seconds_now();
    for (int turn = 0; turn < 5 && !exam->has_failed && !session->is_broken; turn++) {
        double seconds;
        session->seconds_left = time_limit;
        try_problem(session, exam, sides, draw(&state), false, &seconds);
        exam->seconds = turn == 0 || seconds < exam->seconds ? seconds : exam->seconds;
        if (seconds > 2 || (turn > 0 && seconds_now() - started > 0.5))
            break;
    }
}

// It goes on after a failure, because which problems pass says much about the cause.
static void examine_kernel(Session *session, Examination *exam) {
    const Rules *rules = &session->judge->rules;
    const Assignment *assignment = assignment_of(session);
    const uint64_t count = rules->count ? rules->count : USUAL_PROBLEMS;
    uint64_t state = rules->seed;
    // PoCL finishes compiling during the first launches.
    session->seconds_left =
        rules->time_limit + (judged_on(session->judge)->type & CL_DEVICE_TYPE_CPU ? 3 : 0);
    show_step(session->judge, "testing");
    for (uint64_t nth = 0; nth < count && !session->is_broken; nth++) {
        if (exam->has_failed && nth >= USUAL_PROBLEMS)
            break;
        double seconds;
        const Sides sides = nth_sides(rules, assignment, nth, &state);
        try_problem(session, exam, sides, draw(&state), false, &seconds);
    }
    show_step(session->judge, "timing");
    time_kernel(session, exam, rules->time_limit);
    if (!exam->has_failed)
        return;
    shrink_failure(session, exam);
    repeat_failure(session, exam);
}

#endif
