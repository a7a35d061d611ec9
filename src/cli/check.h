// --check: judging another program's output instead of printing the answers.
#ifndef CHECK_H
#define CHECK_H

#include "../text/verdict.h"
#include "run.h"

// Returns false after saying that the output cannot be read.
static bool start_checking(Run *run) {
    const char *path = run->options.values[OPTION_CHECK];
    run->checks = true;
    run->checker.file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!run->checker.file)
        note("%s: %s", path, strerror(errno));
    return run->checker.file != NULL;
}

// One such line stops a scanf loop for good, and the student sees only missing output.
static void warn_of_quirk(Run *run) {
    if (!run->batch->quirk || run->has_warned_of_quirk)
        return;
    run->has_warned_of_quirk = true;
    put_line(&run->console.err,
             "clbatch: %s:%" PRIu64 ": warning: the input holds %s, which clbatch reads and a "
             "program's scanf would not",
             run->file, run->batch->quirk_line, run->batch->quirk);
}

// Prints the verdict, and returns the exit status.
static Status finish_checking(Run *run) {
    Writer *out = &run->console.out;
    const Verdict *verdict = checker_finish(&run->checker);
    fclose(run->checker.file);
    if (verdict->error)
        note("%s: %s", name_of_file(run->options.values[OPTION_CHECK]), strerror(verdict->error));
    if (verdict->error || run->status != STATUS_OK) {
        put_line(out, "no verdict: %s",
                 verdict->error ? "the output could not be read" : "some input has no answer");
        return worse(run->status, STATUS_USAGE);
    }
    if (!verdict->is_accepted) {
        show_wrong_answer(out, verdict);
        return STATUS_REFUSED;
    }
    put_line(out, "accepted: %" PRIu64 " line%s", verdict->right_lines,
             plural(verdict->right_lines));
    return STATUS_OK;
}

#endif
