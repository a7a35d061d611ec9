// One batch from jobs to printed answers: run, verify, deliver.
#ifndef BATCH_H
#define BATCH_H

#include "../text/checker.h"
#include "../engine/engine.h"
#include "inspect.h"
#include "batch.h"
#include "../os/progress.h"

enum { MAX_INSPECTED_JOBS = 256 }; // a batch is smaller when each line needs an Inspection

typedef struct {
    // Set once.
    Engine *engine;
    Engine *verifier;      // or NULL
    bool compares_entries; // the verifier checks a gemm as its blocks arrive, and not afterwards
    bool dumps;
    bool parses_ahead;
    Check *check; // or NULL: where the answers go instead of stdout
    Progress progress;

    Status status; // of the run so far
    const char *file;

    Intake *now;                           // the lines being answered
    Answer second_answers[MAX_BATCH_JOBS]; // the verifier's
    Inspection inspections[MAX_INSPECTED_JOBS];
} Batch;

static bool inspects(const Batch *batch) {
    return batch->dumps || batch->compares_entries;
}

// ---- messages -----------------------------------------------------------------------------------

PRINTF_LIKE(3) static void complain(const Batch *batch, size_t i, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put_line(&messages, "clbatch: %s:%" PRIu64 ": %s", batch->file, batch->now->lines[i].number,
             text);
}

typedef struct {
    char text[1024];
} WorkerNames;

static WorkerNames workers_of(const Engine *engine, size_t job) {
    WorkerNames names = {""};
    size_t length = 0;
    for (size_t i = 0; i < engine->worker_count && length < sizeof names.text; i++)
        if (engine->worked_on_by[job] >> i & 1)
            length += (size_t)snprintf(names.text + length, sizeof names.text - length, "%s%s",
                                       length ? " with " : "", engine->workers[i].name);
    return names;
}

// Only refused lines need a reason, so it is found again here rather than kept for every line.
static void explain_refusal(const Batch *batch, size_t i) {
    Job job;
    Verdict verdict;
    char explanation[EXPLANATION_BYTES];
    parse_line(&batch->now->lines[i], &job, &verdict);
    explain(explanation, &verdict);
    complain(batch, i, "%s", explanation);
}

static void explain_fault(const Batch *batch, const Engine *engine, size_t i) {
    const Fault *fault = &engine->faults[i];
    complain(batch, i, "%s: %s%s%s; %s", workers_of(engine, i).text, fault->what,
             fault->code ? " failed with " : "", fault->code ? fault->code : "",
             fault->outcome == OUTCOME_OUT_OF_MEMORY
                 ? "even the smallest working buffers could not be had"
                 : "try another --device, or --engine openmp");
}

// `wrong` is the line's inspection if an entry was wrong, and otherwise NULL.
static void explain_dispute(const Batch *batch, size_t i, const Inspection *wrong) {
    char got[ANSWER_BYTES], expected[ANSWER_BYTES], entry[160] = "";
    format_answer(got, batch->now->answers[i]);
    format_answer(expected, batch->second_answers[i]);
    if (wrong)
        snprintf(entry, sizeof entry,
                 "; P has %" PRIu64 " wrong %s, first [%" PRIu32 "][%" PRIu32 "]: %" PRIu32
                 " instead of %" PRIu32,
                 wrong->wrong_count, wrong->wrong_count == 1 ? "entry" : "entries",
                 wrong->wrong_row, wrong->wrong_col, wrong->got, wrong->expected);
    complain(batch, i, "'%s': %s gave %s, but the %s engine gives %s%s",
             quote(batch->now->lines[i].text, batch->now->lines[i].length).text,
             workers_of(batch->engine, i).text, got, batch->verifier->name, expected, entry);
    if (wrong && has_map(&batch->now->jobs[i].as.gemm))
        show_wrong_map(wrong, &batch->now->jobs[i].as.gemm);
}

// ---- delivering ---------------------------------------------------------------------------------

static Answer verified_answer(const Batch *batch, size_t i) {
    const Answer first = batch->now->answers[i], second = batch->second_answers[i];
    if (outcome_status(second.outcome) != STATUS_OK) {
        explain_fault(batch, batch->verifier, i);
        return second;
    }
    const bool has_wrong_entry = batch->compares_entries && batch->now->jobs[i].kind == KIND_GEMM &&
                                 batch->inspections[i].wrong_count > 0;
    if (first.outcome == second.outcome && first.magnitude == second.magnitude && !has_wrong_entry)
        return first;
    explain_dispute(batch, i, has_wrong_entry ? &batch->inspections[i] : NULL);
    return (Answer){0, OUTCOME_WRONG};
}

// What line i prints. Anything that stderr is to say about it is said here.
static inline Answer final_answer(const Batch *batch, size_t i) {
    const Status status = outcome_status(batch->now->answers[i].outcome);
    const Job *job = &batch->now->jobs[i];
    if (status == STATUS_REFUSED)
        explain_refusal(batch, i);
    else if (status == STATUS_MACHINE)
        explain_fault(batch, batch->engine, i);
    else if (batch->dumps && job->kind == KIND_GEMM && is_dumped(&job->as.gemm))
        dump_product(&batch->inspections[i], &job->as.gemm);
    return status == STATUS_OK && batch->verifier ? verified_answer(batch, i)
                                                  : batch->now->answers[i];
}

static void deliver(void *context, size_t first, size_t end) {
    Batch *batch = context;
    for (size_t i = first; i < end; i++) {
        const Answer answer = final_answer(batch, i);
        batch->status = worse(batch->status, outcome_status(answer.outcome));
        if (batch->check) {
            check_answer(batch->check, batch->file, &batch->now->lines[i], answer);
        } else {
            char *line_end = format_answer(writer_room(&output, ANSWER_BYTES), answer);
            *line_end = '\n';
            writer_keep(&output, line_end + 1);
        }
    }
    flush_writers();
    progress_restart(&batch->progress);
}

// ---- listening to the engines -------------------------------------------------------------------

static void show_answering(void *context, size_t job, double fraction) {
    Batch *batch = context;
    progress_show(&batch->progress, "answering", batch->now->lines[job].number, fraction);
}

static void show_verifying(void *context, size_t job, double fraction) {
    Batch *batch = context;
    progress_show(&batch->progress, "verifying", batch->now->lines[job].number, fraction);
}

static void verify_and_deliver(void *context, size_t first, size_t end) {
    Batch *batch = context;
    for (size_t i = first; i < end; i++) {
        Answer *second = &batch->second_answers[i];
        if (outcome_status(batch->now->answers[i].outcome) != STATUS_OK) {
            *second = batch->now->answers[i];
        } else if (batch->compares_entries && batch->now->jobs[i].kind == KIND_GEMM) {
            *second = number_answer(batch->inspections[i].signature);
            batch->verifier->lines[KIND_GEMM]++;
        } else {
            *second = (Answer){0, OUTCOME_PENDING};
        }
    }
    progress_restart(&batch->progress);
    engine_run(batch->verifier, batch->now->jobs, batch->second_answers, first, end,
               (Listener){batch, deliver, show_verifying, NULL});
}

static void inspect_block(void *context, const Part *part, const uint32_t *entries) {
    Batch *batch = context;
    const Gemm *gemm = &batch->now->jobs[part->job].as.gemm;
    if (batch->dumps && is_dumped(gemm))
        keep_entries(&batch->inspections[part->job], part, entries);
    if (batch->compares_entries) {
        Worker *host = &batch->verifier->workers[0];
        const double started = seconds_now();
        compare_entries(&batch->inspections[part->job], gemm, part, entries);
        host->busy_seconds[KIND_GEMM] += seconds_now() - started;
        host->terms_done[KIND_GEMM] += (double)part_terms(part);
    }
}

static void batch_answer(Batch *batch, Intake *intake) {
    batch->now = intake;
    if (batch->check && intake->quirk)
        check_quirk(batch->check, batch->file, intake->quirk_line, intake->quirk);
    for (size_t i = 0; inspects(batch) && i < intake->count; i++)
        if (intake->jobs[i].kind == KIND_GEMM)
            batch->inspections[i] = (Inspection){0};
    progress_restart(&batch->progress);
    engine_run(batch->engine, intake->jobs, intake->answers, 0, intake->count,
               (Listener){batch, batch->verifier ? verify_and_deliver : deliver, show_answering,
                          inspects(batch) ? inspect_block : NULL});
    flush_writers();
}

// Answers the reader's complete lines. While one batch runs, a second thread may parse the next.
static void answer_lines(Batch *batch, Reader *reader) {
    static Intake intakes[2];
    Intake *now = &intakes[0], *next = &intakes[1];
    now->reader = next->reader = reader;
    now->capacity = next->capacity = inspects(batch) ? MAX_INSPECTED_JOBS : MAX_BATCH_JOBS;
    take_lines(now);
    while (now->count == now->capacity) {
        pthread_t thread;
        const bool ahead = batch->parses_ahead && !pthread_create(&thread, NULL, take_lines, next);
        batch_answer(batch, now);
        if (ahead)
            pthread_join(thread, NULL);
        else
            take_lines(next);
        next = now;
        now = &intakes[now == intakes];
    }
    batch_answer(batch, now);
}

#endif
