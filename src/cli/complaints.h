// What stderr is told about a line that has no answer. `i` is the line's place in the batch.
#ifndef COMPLAINTS_H
#define COMPLAINTS_H

#include "../text/answer.h"
#include "run.h"

PRINTF_LIKE(3) static void complain(Run *run, size_t i, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put_line(&run->console.err, "clbatch: %s:%" PRIu64 ": %s", run->file,
             run->batch->lines[i].number, text);
}

typedef struct {
    char text[1024];
} WorkerNames;

static WorkerNames workers_of(const Engine *engine, size_t job) {
    WorkerNames names = {""};
    for (size_t i = 0; i < engine->worker_count; i++)
        if (engine->backlog.worked_on_by[job] >> i & 1)
            append(names.text, sizeof names.text, "%s%s", *names.text ? " with " : "",
                   engine->workers[i].name);
    return names;
}

static void explain_refusal(Run *run, size_t i) {
    char explanation[EXPLANATION_BYTES];
    explain_line(explanation, &run->batch->lines[i]);
    complain(run, i, "%s", explanation);
}

static void explain_fault(Run *run, const Engine *engine, size_t i) {
    const Fault *fault = &engine->backlog.faults[i];
    complain(run, i, "%s: %s; %s", workers_of(engine, i).text, describe_fault(fault).text,
             fault->outcome == OUTCOME_OUT_OF_MEMORY
                 ? "even the smallest working buffers could not be had"
                 : "try another --device or --engine");
}

// `wrong` is the job's inspection if an entry was wrong, and otherwise NULL.
static void explain_dispute(Run *run, size_t i, const Inspection *wrong) {
    const Line *line = &run->batch->lines[i];
    char got[ANSWER_BYTES], expected[ANSWER_BYTES], entry[160] = "";
    format_answer(got, run->batch->answers[i]);
    format_answer(expected, run->second_answers[i]);
    if (wrong)
        snprintf(entry, sizeof entry,
                 "; P has %" PRIu64 " wrong %s, first [%" PRIu32 "][%" PRIu32 "]: %" PRIu32
                 " instead of %" PRIu32,
                 wrong->wrong_count, wrong->wrong_count == 1 ? "entry" : "entries",
                 wrong->wrong_row, wrong->wrong_col, wrong->got, wrong->expected);
    complain(run, i, "'%s': %s gave %s, but the %s engine gives %s%s",
             quote(line->text, line->length).text, workers_of(&run->engine, i).text, got,
             run->verifier.name, expected, entry);
    if (wrong)
        show_wrong_map(&run->console.err, wrong, &run->batch->jobs[i]);
}

#endif
