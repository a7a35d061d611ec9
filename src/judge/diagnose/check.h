// The search for undefined behaviour in small launches, under Oclgrind. It goes on beside the
// tests.
#ifndef JUDGE_DIAGNOSE_CHECK_H
#define JUDGE_DIAGNOSE_CHECK_H

#include "../exam.h"
#include "../plugin/build.h"
#include "experiments.h"
#include "oclgrind.h"

// Its task's result gets the findings and the excuse. What Oclgrind has seen when it runs out of
// time still counts.
typedef struct {
    SideTask task;
    void (*inspect)(Box *box, const Submission *submission, CheckRun *run);
    CheckRun run;       // the latest
    TestCase wrong;     // the first that Oclgrind answered wrongly
    Text facts;         // that the witness has told, a line each
    uint64_t built[16]; // the fingerprints of some texts that Oclgrind has built
    bool is_misled;     // a partial transfer makes Oclgrind take set values for uninitialised ones
} Check;

static bool has_built(const Check *check, const char *text) {
    for (size_t i = 0; i < COUNT_OF(check->built); i++)
        if (check->built[i] == hash_text(text))
            return true;
    return false;
}

static CheckExcuse run_check(Check *check, const Target *target, Result *result) {
    CheckRun *run = &check->run;
    *run = (CheckRun){.target = target, run->only, run->takes_the_rest, run->seconds_left};
    check->inspect(&check->task.box, check->task.submission, run);
    CheckExcuse excuse = read_oclgrinds_log(result, &check->facts, &run->evidence);
    excuse = excuse == EXCUSE_TIME && run->has_finished_first ? EXCUSE_NONE : excuse;
    keep_what_was_seen(result, run->evidence.notebook, run->is_secret);
    if (run->is_secret)
        keep_secret(result);
    const Notebook *notebook = run->evidence.notebook;
    check->is_misled |= *notebook->seen[SEEN_PARTIAL_STORE] != '\0';
    const char *text = is_build_failure(notebook->status) ? "" : notebook->sources;
    for (size_t i = 0; i < COUNT_OF(check->built) && *text; i++, text += strlen(text) + 1)
        check->built[i] = hash_text(text);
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
    for (const Target *target = first; target < small_checks + COUNT_OF(small_checks); target++) {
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
// in their place does harm. `*is_repeated` says whether the claim came again, as one about local
// memory does. Garbage can make a loop endless, so the run gets at most `seconds`.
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
// alone. Where a submission is known to mislead it, only harm counts, and no line is named. An
// exchange misleads it too, but not in the run with garbage.
static void weigh_claim(Check *check, double seconds_so_far) {
    Result *result = &check->task.result;
    LineFinding claim;
    if (!take_finding(result, FAULT_UNINITIALISED, &claim) ||
        find_finding(result, FAULT_LOCAL_RACE))
        return;
    if (!first_fault(result))
        run_checks(check, small_checks + 1);
    bool stands = result->check_excuse || first_fault(result), is_repeated = false;
    const bool is_proven =
                   !stands && suffers_from_garbage(check, 4 * seconds_so_far + 2, &is_repeated),
               is_misled = check->is_misled || has_fact(&check->facts, FACT_MISLEADING, "") ||
                           (has_fact(&check->facts, FACT_EXCHANGE, "") && !is_repeated);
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
    check->run.takes_the_rest = check->run.has_finished_first;
    const CheckExcuse excuse = result->check_excuse = run_check(check, &quick_check, &quick);
    const LineFinding *fault = first_fault(&quick);
    if (fault ? fault->id != FAULT_LOCAL_RACE && fault->id != FAULT_GLOBAL_RACE
              : excuse && excuse != EXCUSE_TIME)
        run_checks(check, small_checks + 2);
    else
        keep_findings(result, &quick);
    free_result(&quick);
}

// A race that goes away once every barrier has both fences lacks only a fence.
static void try_full_fences(Check *check) {
    static const FindingId races[] = {FAULT_LOCAL_RACE, FAULT_GLOBAL_RACE},
                           fences[] = {FAULT_LOCAL_FENCE, FAULT_GLOBAL_FENCE};
    Result *result = &check->task.result, fenced = {.sources = result->sources};
    if (!(find_finding(result, FAULT_LOCAL_RACE) &&
          has_fact(&check->facts, FACT_NO_LOCAL_FENCE, "")) &&
        !(find_finding(result, FAULT_GLOBAL_RACE) &&
          has_fact(&check->facts, FACT_NO_GLOBAL_FENCE, "")))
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

// ---- experiments --------------------------------------------------------------------------------

static bool differs_under_oclgrind(void *subject, uint32_t switched_off) {
    Check *check = subject;
    Target target = small_checks[2];
    Result result = {.sources = check->task.result.sources};
    target.switched_off = switched_off;
    check->run.takes_the_rest = false;
    const CheckExcuse first = check->task.result.check_excuse,
                      now = run_check(check, &target, &result);
    free_result(&result);
    return first ? now == EXCUSE_NONE : now == EXCUSE_WRONG;
}

// A conversion out of range is a fault if the answers are right only with a GPU's result for it, or
// only with a CPU's.
static void weigh_conversion(Check *check) {
    Result *result = &check->task.result;
    LineFinding note;
    if (!find_finding(result, NOTE_CONVERSION) || first_fault(result) ||
        (result->check_excuse && result->check_excuse != EXCUSE_WRONG)) {
        take_finding(result, NOTE_CONVERSION, &note);
        return;
    }
    run_experiments(result, 1U << APART_CONVERSION, differs_under_oclgrind, check);
    if ((first_fault(result) || result->check_excuse) &&
        take_finding(result, NOTE_CONVERSION, &note) && first_fault(result)) {
        result->findings->place_count = note.place_count;
        result->findings->places[0] = note.places[0];
    }
}

// For a check that has ended with wrong answers, which the device does not give.
static void experiment_under_oclgrind(Check *check) {
    if (!first_fault(&check->task.result) && has_fact(&check->facts, FACT_LOCAL_MEMORY, ""))
        run_experiments(&check->task.result, 1U << APART_LOCAL, differs_under_oclgrind, check);
}

// ---- the whole ----------------------------------------------------------------------------------

// Where even a kernel's first problem is too slow unoptimised, it is run optimised.
static void do_check(SideTask *task) {
    Check *check = (Check *)task;
    Result *result = &task->result;
    const double budget = check->run.seconds_left;
    const bool has_plugin = lend_plugin(&task->box) == NULL;
    run_checks(check, small_checks);
    weigh_claim(check, budget - check->run.seconds_left);
    if (check->run.is_partial && !first_fault(result) &&
        (!result->check_excuse || result->check_excuse == EXCUSE_TIME))
        check_the_rest(check);
    try_full_fences(check);
    weigh_conversion(check);
    if (!has_plugin && !result->check_excuse)
        result->check_excuse = EXCUSE_NO_PLUGIN;
}

// The check has its `inspect`, and its run's case and seconds. Without Oclgrind it ends at once.
static void start_check(Check *check, const Box *box, const Submission *submission) {
    if (box->judge->rules.checks_races)
        start_task(&check->task, do_check, box, submission);
    else
        check->task.result.check_excuse = EXCUSE_LEFT_OUT;
}

static void end_check(Check *check, Box *heir) {
    end_task(&check->task, heir);
    free(check->facts.bytes);
}

// Whether it ran to its end with the right answers, and saw no fault.
static bool is_clean(Check *check) {
    const Result *found = await_task(&check->task);
    return (!found->check_excuse || found->check_excuse == EXCUSE_NO_PLUGIN) && !first_fault(found);
}

#endif
