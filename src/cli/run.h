// The state of one run.
#ifndef RUN_H
#define RUN_H

#include "../opencl/fleet.h"
#include "../os/progress.h"
#include "../text/checker.h"
#include "inspect.h"
#include "intake.h"
#include "options.h"
#include "scout.h"
#include "spot_check.h"

enum { MAX_INSPECTED_JOBS = 256 }; // a batch is smaller when each job needs an Inspection

// It starts as all zeros. Most of it is never touched in a short run, and so takes no memory.
typedef struct {
    Options options;
    Console console;
    Status status; // so far
    Progress progress;

    Fleet fleet;
    uint64_t passed_over; // the default devices that have proved unfit
    Engine engine, verifier;
    bool verifies;         // every answer
    bool has_seen_wrong;   // a device has given a wrong answer
    SpotCheck spot_check;  // for a run that does not verify
    Scout scout;           // likewise
    bool compares_entries; // the verifier checks a matrix as its blocks arrive, and not afterwards

    bool checks; // the answers go to the checker instead of stdout
    bool has_warned_of_quirk;
    Checker checker;

    const char *file; // the one that is being read
    Intake intake;
    Batch *batch;                          // the one that is being answered
    Answer second_answers[MAX_BATCH_JOBS]; // the verifier's
    Inspection inspections[MAX_INSPECTED_JOBS];
} Run;

#endif
