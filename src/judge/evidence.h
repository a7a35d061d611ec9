// What is left of a process that has ended. The files in explain/ turn it into words.
#ifndef JUDGE_EVIDENCE_H
#define JUDGE_EVIDENCE_H

#include "../opencl/api.h"
#include "../os/heap.h"
#include "run/supervisor.h"

#include "notebook.h"

// It starts as all zeros.
typedef struct {
    Ending ending;
    Limits limits;
    Text output, errors; // the end of its stdout, and its stderr, with blanks for zero bytes
    Text log;            // Oclgrind's
    Notebook *notebook;
} Evidence;

static inline void free_evidence(Evidence *evidence) {
    free(evidence->output.bytes);
    free(evidence->errors.bytes);
    free(evidence->log.bytes);
    free(evidence->notebook);
    *evidence = (Evidence){0};
}

// A question that failed, or a build that was replaced by a later one, is no reason for a failure.
static inline bool has_failed_call(const Notebook *notebook) {
    return notebook->status != CL_SUCCESS && !is_question(notebook->call);
}

// A process may have left anything in its notebook, so each text is given an end.
static inline void seal_notebook(Notebook *notebook) {
    notebook->call[sizeof notebook->call - 1] = '\0';
    notebook->detail[sizeof notebook->detail - 1] = '\0';
    notebook->build_log[sizeof notebook->build_log - 1] = '\0';
    memset(notebook->sources + sizeof notebook->sources - 2, 0, 2);
    notebook->failed_source %= sizeof notebook->sources;
    for (SeenIfWritten *seen = notebook->if_written;
         seen < notebook->if_written + COUNT_OF(notebook->if_written); seen++) {
        seen->what %= SEEN_COUNT;
        seen->call[sizeof seen->call - 1] = seen->write[sizeof seen->write - 1] = '\0';
    }
    for (LaunchRecord *record = notebook->recording.records;
         record < notebook->recording.records + MAX_RECORDS; record++)
        record->name[sizeof record->name - 1] = '\0';
    for (size_t i = 0; i < SEEN_COUNT; i++)
        notebook->seen[i][sizeof notebook->seen[i] - 1] = '\0';
}

#endif
