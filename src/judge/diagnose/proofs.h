// The machine's own tests. A fault of the machine must never become a student's verdict.
#ifndef JUDGE_DIAGNOSE_PROOFS_H
#define JUDGE_DIAGNOSE_PROOFS_H

#include "../kernel/exam.h"

#define OCLGRIND_CURE                                                                              \
    "Install the package oclgrind, or run 'make setup judge' in clbatch's source, which finds "    \
    "one for Debian 13 too; or else give --no-race-check"

// It is not the run's, since some seeds make the answer 0, which a device that runs nothing gives.
enum { PROOF_SEED = 1 };

// What lasts from one submission to the next. It starts as all zeros.
typedef struct {
    pthread_mutex_t lock;
    Box box; // like a submission's, but it keeps its caches; it has no judge until it is used
    bool does_oclgrind_work, does_driver_work; // as far as they have been tried
} Proofs;

// A template, as a submission. It has its own assignment, whatever job the run is for.
typedef struct {
    Assignment *assignment;
    SourceFile file;
    Submission submission;
    KernelExam *own;
} Template;

// Returns whether problems can be put to it. end_template must follow.
static bool start_template(Template *template, Box *box, const Kind *kind, const Target *target) {
    *template = (Template){NEW(Assignment), .submission.kernel = &template->file};
    load_built_in(template->assignment, kind);
    template->submission.assignment = template->assignment;
    append(template->file.name, sizeof template->file.name, "%s.cl", kind->name);
    add_text(&template->file.text, "%s", kind->assignment->template_text);
    if (!supply_file(box->files.text, template->file.name, kind->assignment->template_text) ||
        !supply_file(box->files.text, "utils.h", utils_source))
        files_failed(box);
    template->own = (KernelExam *)open_kernel_exam(
        &(Exam){box, &template->submission, target, .time_limit = 10 * BUILD_SECONDS});
    return start_host(template->own, TEST_EDGES);
}

// A template that is not right is the machine's fault.
static void end_template(Template *template) {
    Exam *exam = &template->own->exam;
    stop_host(template->own);
    const Notebook *notebook = exam->evidence.notebook;
    const char *errors =
        *notebook->build_log ? notebook->build_log : text_of(&exam->evidence.errors);
    char words[512] = "";
    if (notebook->status != CL_SUCCESS)
        append(words, sizeof words, " (%s failed with %s)", notebook->call,
               cl_status_name(notebook->status));
    const char *unreachable = exam->box->judge->isolation.unreachable.text;
    if (is_isolated(exam->box))
        append(words, sizeof words, *unreachable ? ", as a user who cannot reach %s" : ", isolated",
               unreachable);
    const bool is_oclgrind = exam->target->is_oclgrind;
    if (exam->failure && check_disk(exam->box))
        machine_failed(exam->box, "even the template kernel fails on %s%s%s%s%s",
                       is_oclgrind ? "Oclgrind" : exam->box->judge->device->name, words,
                       *errors ? ": " : "", excerpt(errors).text,
                       is_oclgrind ? ". " OCLGRIND_CURE : "");
    close_kernel_exam(exam);
    free(template->file.text.bytes);
    free(template->assignment);
}

static void try_template(Box *user, Proofs *proofs, const Target *target) {
    Box *box = &proofs->box;
    Template template;
    if (*user->fault || !check_disk(user))
        return;
    show_step(user->judge, "checking the device");
    *box = box->judge ? *box : open_box(user->judge);
    box->judge = user->judge;
    if (start_template(&template, box, kinds, target))
        try_problem(template.own, TEST_EDGES,
                    (ProblemKey){{{1001}}, PROOF_SEED, FILL_RANDOM, false});
    end_template(&template);
    if (*box->fault) {
        close_box(box, user);
        *box = (Box){0};
    }
}

// clbatch itself, on the judge's device. The evidence is to be freed.
static Evidence run_clbatch(Box *box, const char *option, Invocation invocation) {
    char device[24];
    snprintf(device, sizeof device, "%zu", box->judge->device_index);
    invocation.arguments = LIST(box->judge->executable.text, "--device", device, option);
    take_turn_on(box->judge, &on_device);
    const Evidence evidence = run_command(box, invocation, 20 * BUILD_SECONDS);
    end_turn_on(box->judge, &on_device);
    return evidence;
}

// A right kernel must work where the submission did not. If that has run on a driver that clbatch
// has not been tested on, the driver must also pass --test-device.
static void prove_device(Box *user, Proofs *proofs, bool has_run) {
    pthread_mutex_lock(&proofs->lock);
    try_template(user, proofs, &on_device);
    if (!*user->fault && has_run && !proofs->does_driver_work &&
        !is_tested_driver(user->judge->device)) {
        Box box = open_trusted_box(user->judge);
        Evidence evidence = run_clbatch(&box, "--test-device", (Invocation){0});
        proofs->does_driver_work =
            ended_well(evidence.ending) ||
            machine_failed(&box,
                           "%s fails --test-device, so the fault may be its own; judge on "
                           "another --device",
                           user->judge->device->name);
        free_evidence(&evidence);
        close_box(&box, user);
    }
    pthread_mutex_unlock(&proofs->lock);
}

// Before a submission goes unchecked, Oclgrind must be able to check something.
static void prove_oclgrind(Box *user, Proofs *proofs) {
    pthread_mutex_lock(&proofs->lock);
    if (!proofs->does_oclgrind_work)
        try_template(user, proofs, small_checks);
    proofs->does_oclgrind_work |= !*user->fault;
    pthread_mutex_unlock(&proofs->lock);
}

#endif
