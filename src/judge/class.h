// Getting ready to judge, and judging one PATH after another.
#ifndef JUDGE_CLASS_H
#define JUDGE_CLASS_H

#include "kernel.h"
#include "program.h"

// `judge` has its rules, fleet and device. Returns false if the machine cannot judge at all.
static bool open_judge(Judge *judge) {
    // Answers and seeds are in this process's memory, which its children must not read.
    if (readlink("/proc/self/exe", judge->executable.text, sizeof judge->executable.text - 1) < 0 ||
        prctl(PR_SET_DUMPABLE, 0) != 0)
        return machine_failed(judge, "/proc/self/exe: %s", strerror(errno));
    if (!temporary_folder() || !realpath(temporary_folder(), judge->root.text))
        return machine_failed(judge, "cannot make a work folder: %s; set TMPDIR", strerror(errno));
    if (!make_box(judge, &judge->own_box, "own"))
        return false;

    char complaint[256];
    const char *const version[] = {judge->executable.text, "--version", NULL};
    if (judge->rules.isolates && !run_tool(judge, version, complaint, sizeof complaint))
        return machine_failed(
            judge, "--isolate needs bubblewrap and the right to use it, so nothing was run (%s)",
            complaint);
    return true;
}

static void close_judge(Judge *judge) {
    for (size_t i = 0; i < judge->test_count; i++)
        free(judge->test_inputs[i]);
    free(judge->test_inputs);
}

// Returns false if the machine failed, and then there is no verdict.
static bool judge_path(Judge *judge, const char *path, Report *report) {
    Submission submission = {.judge = judge, .report = report};
    char name[24];
    snprintf(name, sizeof name, "%zu", judge->number);
    *judge->fault = '\0';
    start_report(report);
    if (make_box(judge, &submission.box, name) && take_submission(&submission, path)) {
        if (submission.c_files > 0)
            judge_program(&submission);
        else
            judge_kernel(&submission);
    }
    remove_tree(submission.box.top.text);
    return !*judge->fault;
}

#endif
