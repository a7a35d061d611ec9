// One batch from jobs to printed answers: run, verify, deliver.
#ifndef ANSWERING_H
#define ANSWERING_H

#include "check.h"
#include "complaints.h"
#include "engines.h"

// ---- delivering ---------------------------------------------------------------------------------

static Answer verified_answer(Run *run, size_t i) {
    const Answer first = run->batch->answers[i], second = run->second_answers[i];
    if (outcome_status(second.outcome) != STATUS_OK) {
        explain_fault(run, &run->verifier, i);
        return second;
    }
    const bool has_wrong_entry = run->compares_entries && run->inspections[i].wrong_count > 0;
    if (same_answer(first, second) && !has_wrong_entry)
        return first;
    explain_dispute(run, i, has_wrong_entry ? &run->inspections[i] : NULL);
    return (Answer){0, OUTCOME_WRONG};
}

// What line i prints. Anything that stderr is to say about it is said here.
static inline Answer final_answer(Run *run, size_t i) {
    const Answer answer = run->batch->answers[i];
    const Status status = outcome_status(answer.outcome);
    const Job *job = &run->batch->jobs[i];
    if (status == STATUS_REFUSED)
        explain_refusal(run, i);
    else if (status == STATUS_MACHINE)
        explain_fault(run, &run->engine, i);
    else if (run->options.given[OPTION_DUMP] && job->kind->dump)
        job->kind->dump(&run->console.err, job, (const uint32_t *)run->inspections[i].corner);
    return status == STATUS_OK && run->verifies ? verified_answer(run, i) : answer;
}

// Whether these lines need only have their answers printed.
static bool are_plain_answers(const Run *run, size_t first, size_t end) {
    const Answer *answers = run->batch->answers;
    bool are_plain = !run->checks && !run->engine.shows_blocks;
    for (size_t i = first; i < end; i++)
        are_plain &= outcome_status(answers[i].outcome) == STATUS_OK;
    for (size_t i = first; run->verifies && i < end; i++)
        are_plain &= same_answer(answers[i], run->second_answers[i]);
    return are_plain;
}

// Waits until other threads have printed the earlier batches.
static void take_turn_to_print(Run *run) {
    take_write_turn(&run->intake);
    await_scouts_printing(&run->scout);
}

static void deliver(Run *run, size_t first, size_t end) {
    if (end == run->batch->count && are_plain_answers(run, first, end)) {
        if (run->intake.clerk) {
            leave_to_clerk(&run->intake, first);
            return;
        }
        if (leave_to_scout(&run->scout, run->batch, first))
            return;
    }
    take_turn_to_print(run);
    Writer *out = &run->console.out;
    for (size_t i = first; i < end; i++) {
        const Answer answer = final_answer(run, i);
        run->status = worse(run->status, outcome_status(answer.outcome));
        if (run->checks)
            check_answer(run, i, answer);
        else
            put_answer(out, answer);
    }
    writer_flush(out);
    progress_restart(&run->progress);
}

static void show_progress(Run *run, const char *task, const News *news) {
    take_turn_to_print(run);
    progress_show(&run->progress, task, run->batch->lines[news->end].number, news->fraction);
}

// ---- verifying ----------------------------------------------------------------------------------

// What the verifier starts with for job i. Only if that is pending does it have to work.
static Answer known_second_answer(const Run *run, size_t i) {
    if (outcome_status(run->batch->answers[i].outcome) != STATUS_OK)
        return run->batch->answers[i];
    if (run->compares_entries && is_wholly_compared(&run->inspections[i], &run->batch->jobs[i]))
        return number_answer(run->inspections[i].host_answer);
    return (Answer){0, OUTCOME_PENDING};
}

static void verify_and_deliver(Run *run, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        run->second_answers[i] = known_second_answer(run, i);
    progress_restart(&run->progress);
    engine_begin(&run->verifier, run->batch->jobs, run->second_answers, first, end);
    for (News news; engine_next(&run->verifier, &news);) {
        if (news.first == news.end)
            show_progress(run, "verifying line", &news);
        else
            deliver(run, news.first, news.end);
    }
    engine_end(&run->verifier);
}

static void inspect_piece(Run *run, const Piece *piece) {
    for (size_t i = 0; i < piece->count; i++) {
        const Part *part = &piece->parts[i];
        Inspection *seen = &run->inspections[part->job];
        keep_corner(seen, part, piece->blocks[i]);
        if (run->compares_entries)
            compare_with_host(seen, &run->verifier, piece->jobs, part, piece->blocks[i]);
    }
}

// ---- answering ----------------------------------------------------------------------------------

// Delivers the batch's lines from `first` on. Returns where it stopped, which is before the end
// only if the engine must be replaced.
static size_t answer_from(Run *run, size_t first) {
    Batch *batch = run->batch;
    if (run->engine.shows_blocks)
        memset(run->inspections, 0, batch->count * sizeof *run->inspections);
    progress_restart(&run->progress);

    if (first == 0 && batch->survey.choose_route == run->engine.choose_route)
        engine_begin_surveyed(&run->engine, batch->jobs, batch->answers, &batch->survey);
    else
        engine_begin(&run->engine, batch->jobs, batch->answers, first, batch->count);
    for (News news; engine_next(&run->engine, &news) && !must_pass_over(run); first = news.end) {
        if (news.piece)
            inspect_piece(run, news.piece);
        if (news.first < news.end && run->spot_check.is_on &&
            (news.has_wrong_answer || !passes_spot_check(&run->spot_check, news.first, news.end)))
            distrust_devices(run);
        if (news.first == news.end)
            show_progress(run, "answering line", &news);
        else if (run->verifies)
            verify_and_deliver(run, news.first, news.end);
        else
            deliver(run, news.first, news.end);
    }
    engine_end(&run->engine);
    return first;
}

static void answer_batch(Run *run) {
    Batch *batch = run->batch;
    if (run->checks)
        warn_of_quirk(run);
    begin_spot_checks(&run->spot_check, batch);
    send_scout(&run->scout, batch);
    for (size_t first = 0; (first = answer_from(run, first)) < batch->count;) {
        take_turn_to_print(run);
        recall_scout(&run->scout);
        pass_over_device(run);
        // The new engine believes nothing that the old one had not delivered.
        for (size_t i = first; i < batch->count; i++)
            if (outcome_status(batch->answers[i].outcome) != STATUS_REFUSED)
                batch->answers[i] = (Answer){0, OUTCOME_PENDING};
    }
    writer_flush(&run->console.out);
    recall_scout(&run->scout);
    end_spot_checks(&run->spot_check);
}

// A device is opened for its first piece, unless there is much input to read meanwhile.
static void open_device_early(Run *run) {
    if (send_scout(&run->scout, NULL))
        open_worker(&run->engine.workers[0]);
    recall_scout(&run->scout);
}

static void answer_file(Run *run, const char *path) {
    const Reader *reader = &run->intake.reader;
    run->file = name_of_file(path);
    intake_open(&run->intake, path, run->engine.shows_blocks ? MAX_INSPECTED_JOBS : MAX_BATCH_JOBS,
                run->engine.choose_route);
    const bool can_clerks_precompute =
        run->spot_check.has_idle_cores && omp_get_max_threads() > MAX_CLERKS + 1;
    run->intake.checking_time = can_clerks_precompute ? &run->spot_check.time : NULL;
    open_device_early(run);
    while ((run->batch = next_batch(&run->intake)))
        answer_batch(run);
    if (reader->error) {
        note("%s: %s", run->file, strerror(reader->error));
        run->status = worse(run->status, STATUS_USAGE);
    }
    reader_close(reader);
}

#endif
