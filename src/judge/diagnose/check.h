// The search for undefined behaviour under Oclgrind. It goes on beside the tests.
#ifndef JUDGE_DIAGNOSE_CHECK_H
#define JUDGE_DIAGNOSE_CHECK_H

#include "../exam.h"
#include "../task.h"
#include "oclgrind.h"

// Its task's result gets the findings and the excuse. What Oclgrind has seen when it runs out of
// time still counts.
typedef struct {
    SideTask task;
    void (*inspect)(Box *box, const Submission *submission, CheckRun *run);
    CheckRun run;      // the latest
    TestCase wrong;    // the first that Oclgrind answered wrongly
    bool is_misled;    // a partial transfer makes Oclgrind take set values for uninitialised ones
    bool has_exchange; // and so does atomic_xchg, but not in the run with garbage
    bool has_barrier, has_odd_fence; // the latter may leave local memory out
} Check;

// What a program chose to build, or Oclgrind to say of it, could hold a secret test.
static void keep_secret(Result *result) {
    EACH_FINDING (finding, result) {
        for (size_t i = 0; i < finding->place_count; i++)
            if (!find_source(&result->sources, finding->places[i].file))
                finding->place_count = 0;
        if (finding->id == NOTE_UNKNOWN_MESSAGE)
            *finding->advice = '\0';
    }
}

static CheckExcuse run_check(Check *check, const Target *target, Result *result) {
    CheckRun *run = &check->run;
    *run = (CheckRun){.target = target, run->only, run->takes_the_rest, run->seconds_left};
    check->inspect(&check->task.box, check->task.submission, run);
    const CheckExcuse excuse = explain_oclgrind(result, &run->evidence);
    keep_what_was_seen(result, run->evidence.notebook, run->is_secret);
    if (run->is_secret)
        keep_secret(result);
    const Notebook *notebook = run->evidence.notebook;
    check->is_misled |= *notebook->seen[SEEN_PARTIAL_STORE] != '\0';
    check->has_exchange |= was_built_with(notebook, "_xchg");
    check->has_barrier |= was_built_with(notebook, "barrier");
    check->has_odd_fence |=
        was_built_with(notebook, "GLOBAL_MEM_FENCE") || was_built_with(notebook, "barrier(0");
    check->wrong = check->wrong.is_set ? check->wrong : run->wrong;
    free_evidence(&run->evidence);
    return result->check_excuse = excuse              ? excuse
                                  : !run->is_right    ? EXCUSE_WRONG
                                  : run->has_launched ? EXCUSE_NONE
                                                      : EXCUSE_NO_LAUNCH;
}

// Goes on to the next target only if this one gave up with nothing to show.
static void run_checks(Check *check, const Target *first) {
    Result *result = &check->task.result;
    for (const Target *target = first; target < checks + COUNT_OF(checks); target++) {
        const CheckExcuse excuse = run_check(check, target, result);
        if (!excuse || excuse == EXCUSE_TIME || excuse == EXCUSE_WRONG || first_fault(result))
            return;
    }
}

// Takes a finding out of the result. Returns whether it had one.
static bool take_finding(Result *result, FindingId id, LineFinding *claim) {
    LineFinding *found = find_finding(result, id);
    if (found) {
        *claim = *found;
        const LineFinding *end = result->findings + --result->finding_count;
        memmove(found, found + 1, (size_t)(end - found) * sizeof *found);
    }
    return found != NULL;
}

// For a submission that is right when its uninitialised values are zeros. Returns whether garbage
// in their place does harm. Local memory cannot be given any, so `*is_repeated` says whether the
// claim came again. Garbage can make a loop endless, so the run gets at most `seconds`.
static bool suffers_from_garbage(Check *check, double seconds, bool *is_repeated) {
    double *left = &check->run.seconds_left;
    const double held_back = *left > seconds ? *left - seconds : 0;
    Result result = {.sources = check->task.result.sources};
    *left -= held_back;
    const CheckExcuse excuse = run_check(check, &garbage_check, &result);
    *left += held_back;
    *is_repeated = take_finding(&result, FAULT_UNINITIALISED, &(LineFinding){0});
    const bool suffers = excuse == EXCUSE_WRONG || first_fault(&result);
    free_result(&result);
    return suffers;
}

// Oclgrind can take a value that is set for an uninitialised one, so no verdict rests on that claim
// alone. Where a submission is known to mislead it, only harm counts, and no line is named.
static void weigh_claim(Check *check, double seconds_so_far) {
    Result *result = &check->task.result;
    LineFinding claim;
    if (!take_finding(result, FAULT_UNINITIALISED, &claim) ||
        find_finding(result, FAULT_LOCAL_RACE))
        return;
    if (!first_fault(result))
        run_checks(check, checks + 1);
    bool stands = result->check_excuse || first_fault(result), is_repeated = false;
    const bool is_proven =
                   !stands && suffers_from_garbage(check, 4 * seconds_so_far + 2, &is_repeated),
               is_misled = check->is_misled || (check->has_exchange && !is_repeated);
    stands |= is_repeated;
    LineFinding kept = finding_of(is_proven || stands ? claim.id : NOTE_MAYBE_UNINITIALISED);
    kept.is_oclgrinds = true;
    kept.place_count = is_misled ? 0 : claim.place_count;
    kept.places[0] = claim.places[0];
    if (is_proven || !is_misled)
        keep_finding(result, &kept);
}

// Optimised code may read ahead, so of what it shows only races are believed without a second look.
static void check_the_rest(Check *check) {
    Result *result = &check->task.result, quick = {.sources = result->sources};
    check->run.takes_the_rest = true;
    const CheckExcuse excuse = result->check_excuse = run_check(check, &quick_check, &quick);
    const LineFinding *fault = first_fault(&quick);
    if (fault ? fault->id != FAULT_LOCAL_RACE && fault->id != FAULT_GLOBAL_RACE
              : excuse && excuse != EXCUSE_TIME)
        run_checks(check, checks + 2);
    else
        keep_findings(result, &quick);
    free_result(&quick);
}

// A race that goes away once every barrier has both fences lacks only a fence.
static void try_full_fences(Check *check) {
    static const FindingId races[] = {FAULT_LOCAL_RACE, FAULT_GLOBAL_RACE},
                           fences[] = {FAULT_LOCAL_FENCE, FAULT_GLOBAL_FENCE};
    Result *result = &check->task.result, fenced = {.sources = result->sources};
    if (!check->has_barrier || !(find_finding(result, FAULT_GLOBAL_RACE) ||
                                 (check->has_odd_fence && find_finding(result, FAULT_LOCAL_RACE))))
        return;
    const CheckExcuse excuse = run_check(check, &fence_check, &fenced);
    for (size_t i = 0; i < COUNT_OF(races) && (!excuse || excuse == EXCUSE_WRONG); i++) {
        LineFinding race, fence = finding_of(fences[i]);
        if (find_finding(&fenced, races[i]) || !take_finding(result, races[i], &race))
            continue;
        fence.is_oclgrinds = true;
        fence.place_count = race.place_count;
        memcpy(fence.places, race.places, sizeof fence.places);
        *add_finding(result, fence.id) = fence;
    }
    free_result(&fenced);
}

static void do_check(SideTask *task) {
    Check *check = (Check *)task;
    const double budget = check->run.seconds_left;
    run_checks(check, checks);
    weigh_claim(check, budget - check->run.seconds_left);
    if (check->run.is_partial && !task->result.check_excuse && !first_fault(&task->result))
        check_the_rest(check);
    try_full_fences(check);
}

// The check has its `inspect`, and its run's case and seconds. Without Oclgrind it ends at once.
static void start_check(Check *check, const Box *box, const Submission *submission) {
    if (box->judge->rules.checks_races)
        start_task(&check->task, do_check, box, submission);
    else
        check->task.result.check_excuse = EXCUSE_LEFT_OUT;
}

// Whether it ran to its end with the right answers, and saw no fault.
static bool is_clean(Check *check) {
    const Result *found = await_task(&check->task);
    return !found->check_excuse && !first_fault(found);
}

#endif
