// The rules of a judging run, and what lasts from one submission to the next.
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include "../kinds/table.h"
#include "../opencl/fleet.h"
#include "../os/files.h"
#include "../os/progress.h"
#include "../text/checker.h"

// Building, and the judge's own runs, have these limits instead of the rules'.
#define BUILD_SECONDS 30.0
#define BUILD_MEMORY (UINT64_C(4) << 30)

typedef struct {
    const Kind *kind;        // of a program's generated tests...
    const char *test_folder; // ...unless this is not NULL
    uint64_t seed;
    uint64_t count, min_size, max_size; // 0 asks for the default
    uint64_t gpus, memory_limit;
    double time_limit;
    bool isolates;
} Rules;

// A private folder. A process starts in `files`, and has the rest for its caches.
typedef struct {
    Path top, files;
} Box;

// A program's input, and the output that is expected. The files are open.
typedef struct {
    char name[4 * QUOTED_INPUT_MAX + 16];
    int input, expected;
    bool has_jobs; // each line of the input is a job, answered by one line
} Test;

// Seconds on the timed work, or 0 if it failed.
typedef struct {
    bool is_measured;
    double template_seconds, own_seconds;
} Baseline;

typedef enum { TOOL_UNTRIED, TOOL_READY, TOOL_MISSING } ToolState;

// It starts as all zeros.
typedef struct {
    Rules rules;
    Fleet *fleet;
    size_t device; // its index in the fleet's list
    Progress *progress;
    size_t number, total; // of the submission that is being judged

    char fault[1024]; // how the machine failed on this submission, or empty
    Path root, executable;
    Path drivers; // the variable OCL_ICD_FILENAMES as it was at the start, with its name; or empty
    Box own_box;  // for the templates and the stand-in
    ToolState compiler, oclgrind;
    Baseline baselines[KIND_COUNT], program_baseline;

    struct dirent **test_inputs; // those of rules.test_folder
    size_t test_count;
    bool has_generated;
    Test small_test, full_test, race_test;

    Engine engine;
    Checker checker;
    Output expected, jobs;
} Judge;

static inline const DeviceInfo *judged_on(const Judge *judge) {
    return &judge->fleet->list.at[judge->device];
}

// A fault of the machine is sticky, and takes the place of a verdict. Returns false.
PRINTF_LIKE(2) static bool machine_failed(Judge *judge, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!*judge->fault)
        vsnprintf(judge->fault, sizeof judge->fault, format, arguments);
    va_end(arguments);
    return false;
}

static bool files_failed(Judge *judge) {
    return machine_failed(judge, "cannot write in %s: %s", judge->root.text, strerror(errno));
}

static void show_step(const Judge *judge, const char *step) {
    char words[128] = "";
    append(words, sizeof words, "judging %zu of %zu: %s", judge->number, judge->total, step);
    progress_say(judge->progress, words);
}

static bool make_box(Judge *judge, Box *box, const char *name) {
    box->top = path_in(judge->root.text, name);
    box->files = path_in(box->top.text, "files");
    return (make_folder(box->files.text, 0700) &&
            make_folder(path_in(box->top.text, "tmp").text, 0700)) ||
           files_failed(judge);
}

#endif
