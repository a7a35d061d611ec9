// The search for undefined behaviour under Oclgrind, which kernels and programs share.
#ifndef JUDGE_RUN_CHECK_H
#define JUDGE_RUN_CHECK_H

#include "../explain/oclgrind.h"
#include "target.h"
#include "task.h"

// Oclgrind runs a few million operations a second. These budgets are on its own clock, so load does
// not shorten them. What it has seen when it is stopped still counts.
#define KERNEL_CHECK_SECONDS 30.0 // a group of 128 x 128 outputs takes a third of this
#define PROGRAM_CHECK_SECONDS 12.0
#define RECHECK_SECONDS 5.0 // for the problem that a submission has failed on

typedef struct {
    SideTask task; // its result gets the findings and the excuse
    double seconds_left;
    bool has_wrong_key; // Oclgrind gave a kernel's wrong answer to this problem
    ProblemKey wrong_key;
    bool is_heavy;     // a kernel can be run unoptimised on only its first problem
    size_t first_rung; // a kernel's problems before this one have been checked
} Check;

// Runs the submission on that target, and adds the findings. Returns NULL if it ran to its end with
// the right answers, or else the excuse.
typedef const char *CheckRun(Check *check, const Target *target);

// Goes on to the next target only if this one gave up with nothing to show.
static void run_checks(Check *check, CheckRun *run, const Target *first) {
    Result *result = &check->task.result;
    for (const Target *target = first; target < checks + COUNT_OF(checks); target++) {
        const char *excuse = result->check_excuse = run(check, target);
        if (!excuse || excuse == out_of_time || excuse == wrong_under_oclgrind ||
            first_finding(result, FINDING_FAULT))
            return;
    }
}

// Takes Oclgrind's claim of an uninitialised value out of the result, if it has made one.
static LineFinding take_claim(Result *result) {
    LineFinding claim = {0};
    size_t kept = 0;
    for (size_t i = 0; i < result->finding_count; i++) {
        if (strcmp(result->findings[i].name, UNINITIALISED) == 0)
            claim = result->findings[i];
        else
            result->findings[kept++] = result->findings[i];
    }
    result->finding_count = kept;
    return claim;
}

// For a submission that is right when its uninitialised values are zeros. Returns whether garbage
// in their place does harm. Local memory cannot be given any, so `*is_repeated` says whether the
// claim came again. Garbage can make a loop endless, so the run gets at most `seconds`.
static bool suffers_from_garbage(Check *check, CheckRun *run, double seconds, bool *is_repeated) {
    const double held_back = check->seconds_left > seconds ? check->seconds_left - seconds : 0;
    const Result with_zeros = check->task.result;
    Result *result = &check->task.result;
    *result = (Result){0};
    check->seconds_left -= held_back;
    const char *excuse = run(check, &garbage_check);
    check->seconds_left += held_back;
    *is_repeated = *take_claim(result).name != '\0';
    const bool suffers = excuse == wrong_under_oclgrind || first_finding(result, FINDING_FAULT);
    free_result(result);
    *result = with_zeros;
    return suffers;
}

// Oclgrind can take a value that is set for an uninitialised one, so no verdict rests on that claim
// alone. Where a submission is known to mislead it, only harm counts, and no line is named.
static void run_all_checks(Check *check, CheckRun *run) {
    Result *result = &check->task.result;
    const double budget = check->seconds_left;
    run_checks(check, run, checks);
    LineFinding claim = take_claim(result);
    if (!*claim.name || has_finding(result, RACE_IN "local memory"))
        return;
    if (!first_finding(result, FINDING_FAULT))
        run_checks(check, run, checks + 1);
    bool stands = result->check_excuse || first_finding(result, FINDING_FAULT);
    const double ample = 2 * (budget - check->seconds_left) + 2;
    const bool is_proven = !stands && suffers_from_garbage(check, run, ample, &stands);
    if (result->misleads_oclgrind)
        claim.place_count = 0;
    else if (!is_proven && !stands)
        claim = (LineFinding){FINDING_NOTE,
                              claim.witness,
                              "a value that may be uninitialised",
                              "No answer has depended on it.",
                              NULL,
                              claim.place_count,
                              {claim.places[0]}};
    if (is_proven || !result->misleads_oclgrind)
        keep_finding(result, &claim);
}

// It goes on in the background. Without Oclgrind it ends at once, with that excuse.
static void start_check(Check *check, const Box *box, const Submission *submission,
                        void (*work)(SideTask *task), const void *context, double seconds) {
    *check = (Check){{.work = work, .submission = submission, .context = context},
                     .seconds_left = seconds};
    if (box->site->rules.checks_races)
        start_task(&check->task, box);
    else
        check->task.result.check_excuse = without_oclgrind;
}

// Whether it ran to its end with the right answers, and saw no fault.
static bool is_clean(Check *check) {
    await_task(&check->task);
    return !check->task.result.check_excuse && !first_finding(&check->task.result, FINDING_FAULT);
}

// The first check of a submission decides whether it counts as checked. A later one can only add
// findings, or show that its answers are wrong.
static void adopt_check(Result *result, Check *check) {
    await_task(&check->task);
    const Result *found = &check->task.result;
    for (size_t i = 0; i < found->finding_count; i++)
        keep_finding(result, &found->findings[i]);
    const bool is_first = !result->was_checked && !result->check_excuse;
    if (is_first || (result->was_checked && found->check_excuse == wrong_under_oclgrind)) {
        result->check_excuse = found->check_excuse;
        result->was_checked = !found->check_excuse;
        result->has_check_ended =
            result->was_checked || found->check_excuse == wrong_under_oclgrind;
    }
}

// Its answers are wrong under Oclgrind too, so the device cannot be to blame.
static inline bool is_confirmed_wrong(const Result *result) {
    return verdict_of(result) == VERDICT_WA && result->check_excuse == wrong_under_oclgrind;
}

static void note_second_opinion(Result *result, const Site *site, const Target *target) {
    LineFinding *note = add_finding(result, FINDING_NOTE, "", "");
    append(note->name, sizeof note->name, "the driver is suspect, so it was tested again %s",
           target->how);
    append(note->advice, sizeof note->advice,
           "%s %s fails a problem that Oclgrind answers rightly, and finds no fault in. "
           "The verdict and the times are those of the second run.",
           site->device->platform_name, site->device->driver_version);
}

// No other way did better. A driver that always aborts cannot judge this submission at all.
static void note_disagreement(Box *box, Result *result, const Evidence *evidence) {
    if (evidence->ending.reason == END_SIGNAL && evidence->ending.number == SIGABRT &&
        strstr(text_of(&evidence->errors), "pocl"))
        machine_failed(
            box,
            "the driver aborts on code that Oclgrind runs rightly; judge it on another device");
    add_finding(result, FINDING_NOTE, "Oclgrind answers the failing problem rightly",
                "It fails however this device compiles it, so it may depend on the order of "
                "work-items or on the device.");
}

#endif
