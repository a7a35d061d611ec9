// Running a kernel under Oclgrind, on problems that are small enough to finish and large enough to
// show a race: more than one work-group, and more than one turn of each loop.
#ifndef JUDGE_KERNEL_LADDER_H
#define JUDGE_KERNEL_LADDER_H

#include "../exam.h"
#include "session.h"

// How much a launch's work-groups do. The largest of the launches counts.
typedef struct {
    uint64_t groups; // of all the launches together
    uint64_t span;   // outputs of a group
    uint64_t row;    // work-items that a loop may step by: a group's in a line, or else 0
    bool is_flat;    // every launch has one dimension
} Weight;

static Weight weigh(const LaunchPlan *plan, Sides sides) {
    Weight weight = {.is_flat = true};
    for (size_t nth = 0; nth < plan->assignment.launch_count; nth++) {
        const Geometry g = geometry_of(plan, nth, &sides, &(Objection){0});
        const uint64_t items = g.group[0] * g.group[1] * g.group[2];
        weight.groups += g.groups[0] * g.groups[1] * g.groups[2];
        weight.span = max64(weight.span, g.span[0] * g.span[1] * g.span[2]);
        weight.is_flat &= g.dimensions == 1;
        if (items == g.group[0] || items == g.group[1])
            weight.row =
                max64(weight.row, g.dimensions == 1 ? min64(items * g.groups[0], 4096) : items);
    }
    return weight;
}

static Sides with_side(const LaunchPlan *plan, const Rules *rules, Sides sides, size_t nth,
                       uint64_t value) {
    sides.of[nth] = (uint32_t)value;
    return fit_sides(&plan->assignment, rules, sides);
}

// Raises one size to so far past the last at which the launches have no more groups. It stays if
// they never get more.
static Sides fill_groups(const LaunchPlan *plan, const Rules *rules, Sides sides, size_t nth,
                         uint32_t past) {
    const uint64_t groups = weigh(plan, sides).groups;
    uint32_t same = sides.of[nth], more = 1 << 20;
    if (more <= same || weigh(plan, with_side(plan, rules, sides, nth, more)).groups <= groups)
        return sides;
    while (more - same > 1) {
        const uint32_t middle = same + (more - same) / 2;
        *(weigh(plan, with_side(plan, rules, sides, nth, middle)).groups > groups ? &more : &same) =
            middle;
    }
    return with_side(plan, rules, sides, nth, same + past);
}

static Sides add_groups(const LaunchPlan *plan, const Rules *rules, Sides sides, size_t nth) {
    return fill_groups(plan, rules, sides, nth, 3);
}

typedef struct {
    size_t count;
    Sides rungs[MAX_SIZES + 3];
    bool is_heavy; // only the first rung can be run unoptimised in time
} Ladder;

// A part of one group; then each size that only loops see, made deep; then several groups, or
// just two heavy ones. Last comes one full group, whose halo has no entries beyond it.
static Ladder build_ladder(const LaunchPlan *plan, const Rules *rules) {
    const Sides tiny = fit_sides(&plan->assignment, rules, sides_like(3, 5, 2));
    const Weight weight = weigh(plan, tiny);
    Ladder ladder = {1, {tiny}, weight.span > (weight.is_flat ? 16384 : 1024)};
    const bool is_light = !weight.is_flat && weight.span <= 64;
    Sides wide = tiny;
    for (size_t i = 0; i < plan->assignment.size_count; i++) {
        const uint64_t depth = max64(ladder.is_heavy ? 35 : 67, weight.row + 3);
        if (add_groups(plan, rules, tiny, i).of[i] > tiny.of[i])
            wide = add_groups(plan, rules, ladder.is_heavy ? tiny : wide, i);
        else if (is_light)
            wide = with_side(plan, rules, wide, i, depth);
        else
            ladder.rungs[ladder.count++] = with_side(plan, rules, tiny, i, depth);
    }
    // A scan's third group is the first to need the sum of two others.
    if (weight.is_flat && weight.span <= 1024 &&
        weigh(plan, wide).groups <= weight.groups + plan->assignment.launch_count)
        wide = add_groups(plan, rules, wide, 0);
    ladder.rungs[ladder.count++] = wide;
    Sides full = tiny;
    for (size_t i = 0; i < plan->assignment.size_count; i++)
        full = fill_groups(plan, rules, full, i, 0);
    if (weight.span <= 512)
        ladder.rungs[ladder.count++] = full;
    return ladder;
}

// The first rung leaves time for another try. The others only add to what the sample sees, so they
// get less, and are left to optimised code if the first was slow.
#define FIRST_RUNG_SECONDS 15.0
#define SLOW_RUNG_SECONDS 1.0
#define OTHER_RUNGS_SECONDS 5.0

// Returns the seconds that it took, of at most that many.
static double climb(Session *session, CheckRun *run, ProblemKey key, double most) {
    const double given = session->seconds_left =
        most < run->seconds_left ? most : run->seconds_left;
    Attempt attempt = attempt_problem(session, key);
    run->is_right &=
        !is_wrong(&attempt) && (attempt.has_run || (session->is_late && run->has_finished_first));
    run->has_finished_first |= attempt.has_run;
    if (is_wrong(&attempt) && !run->wrong.is_set)
        run->wrong = (TestCase){true, attempt.problem.key, NULL};
    free_attempt(&attempt);
    run->seconds_left -= given - session->seconds_left;
    return given - session->seconds_left;
}

static void inspect_kernel(Box *box, const Submission *submission, CheckRun *run) {
    const Rules *rules = &box->judge->rules;
    LaunchPlan *plan = NEW(LaunchPlan);
    Result refusal = {0};
    Session *session = start_session(box, run->target, submission, plan);
    run->is_right = run->has_launched = await_plan(session, submission, &refusal);
    const Ladder ladder = run->is_right && !run->only.is_set ? build_ladder(plan, rules)
                                                             : (Ladder){.count = run->is_right};
    run->has_finished_first = run->takes_the_rest;
    double for_others = OTHER_RUNGS_SECONDS;
    for (size_t nth = run->takes_the_rest;
         nth < ladder.count && !session->is_broken && !run->is_partial; nth++) {
        const ProblemKey rung = {ladder.rungs[nth], rules->seed + nth, FILL_RANDOM, false};
        const double seconds = climb(session, run, run->only.is_set ? run->only.key : rung,
                                     nth ? for_others : FIRST_RUNG_SECONDS);
        for_others -= nth ? seconds : 0;
        run->is_partial =
            nth == 0 && ladder.count > 1 && (ladder.is_heavy || seconds > SLOW_RUNG_SECONDS);
    }
    run->evidence = end_session(session);
    free_result(&refusal);
    free(plan);
}

#endif
