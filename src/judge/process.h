// Running a command in a box, with its output in scratch files and a notebook for its OpenCL calls.
#ifndef JUDGE_PROCESS_H
#define JUDGE_PROCESS_H

#include "../os/child.h"
#include "sandbox.h"

#include "notebook.h"

#define OCLGRIND_LOG "/dev/fd/4"

enum { SPARE_OUTPUT_BYTES = 4 << 20, MAX_FILE_BYTES = 64 << 20 };

typedef struct {
    const char *const *arguments; // it ends with NULL
    int input;                    // which the process takes over, or -1 for none
    uint64_t memory_limit, expected_bytes;
    const char *setting; // one more variable of the environment, or NULL
    bool is_under_oclgrind;
} Errand;

typedef struct {
    int output, errors, notes, oclgrind_log;
    uint64_t stdout_limit;
    // Once it has finished.
    Ending ending;
    Notebook notebook;
} Process;

// Which device the process is to use.
static bool write_notebook(const Judge *judge, Process *process, bool is_under_oclgrind) {
    const DeviceInfo *info = judged_on(judge);
    Notebook *notebook = &process->notebook;
    notebook->gpus = (uint32_t)judge->rules.gpus;
    if (!is_under_oclgrind) {
        clGetPlatformInfo(info->platform, CL_PLATFORM_NAME, sizeof notebook->platform_name - 1,
                          notebook->platform_name, NULL);
        clGetPlatformInfo(info->platform, CL_PLATFORM_VERSION,
                          sizeof notebook->platform_version - 1, notebook->platform_version, NULL);
        notebook->device_index = info->index_in_platform;
    }
    return write_all(process->notes, (const char *)notebook, sizeof *notebook) == 0;
}

// Optimised code trips Oclgrind up, and unoptimised code has no body for a bare `inline` function.
// Its sizes are raised to those of a real GPU. Lesser findings must not use up its limit on errors.
static void add_oclgrind(Words *words) {
    ADD(words, "oclgrind", "--data-races", "--build-options",
        "-cl-opt-disable -Dinline=", "--max-errors", "100000", "--local-mem-size", "262144",
        "--global-mem-size", "4000000000", "--log", OCLGRIND_LOG);
}

// Whatever it returns, finish_process and close_process must follow.
static bool start_process(Judge *judge, const Box *box, Process *process, Errand errand) {
    const char *root = judge->root.text;
    *process = (Process){scratch_file(root),
                         scratch_file(root),
                         scratch_file(root),
                         scratch_file(root),
                         2 * errand.expected_bytes + SPARE_OUTPUT_BYTES,
                         .ending.reason = END_NO_START};
    const int input = errand.input >= 0 ? errand.input : scratch_file(root);
    Words arguments = {0}, environment = {0};
    if (judge->rules.isolates)
        add_isolation(&arguments, judge, box);
    if (errand.is_under_oclgrind)
        add_oclgrind(&arguments);
    add_words(&arguments, errand.arguments);
    add_environment(&environment, judge, box);
    ADD(&environment, errand.setting);

    const Command command = {
        arguments.at,
        environment.at,
        box->files.text,
        {input, process->output, process->errors, process->notes, process->oclgrind_log},
        errand.memory_limit,
        process->stdout_limit,
        process->stdout_limit + MAX_FILE_BYTES};
    bool has_files = true;
    for (size_t i = 0; i < CHILD_FILES; i++)
        has_files &= command.files[i] >= 0;
    if (!has_files || !write_notebook(judge, process, errand.is_under_oclgrind))
        files_failed(judge);
    else if (!start_child(&command))
        machine_failed(judge, "cannot start a process: %s", strerror(errno));
    else
        process->ending.reason = END_EXIT;
    close_if_open(input);
    return process->ending.reason != END_NO_START;
}

static void finish_process(Judge *judge, Process *process, double deadline) {
    Ending *ending = &process->ending;
    if (ending->reason == END_NO_START)
        return;
    *ending = finish_child(deadline);
    if (ending->reason == END_NO_START)
        machine_failed(judge, "cannot start a process: %s", strerror(ending->number));
    if (judge->rules.isolates && ending->reason == END_EXIT && ending->number > 128 &&
        ending->number <= 128 + SIGSYS)
        *ending =
            (Ending){END_SIGNAL, ending->number - 128, ending->seconds}; // as bubblewrap tells it

    Notebook *notebook = &process->notebook;
    if (pread(process->notes, notebook, sizeof *notebook, 0) != sizeof *notebook)
        *notebook = (Notebook){0};
    notebook->call[sizeof notebook->call - 1] = notebook->detail[sizeof notebook->detail - 1] =
        '\0';
    notebook->build_log[sizeof notebook->build_log - 1] = '\0';
}

static void close_process(const Process *process) {
    close_if_open(process->output);
    close_if_open(process->errors);
    close_if_open(process->notes);
    close_if_open(process->oclgrind_log);
}

// Returns whether it exited with status 0. close_process must follow.
static bool run_process(Judge *judge, const Box *box, Process *process, Errand errand,
                        double seconds) {
    start_process(judge, box, process, errand);
    finish_process(judge, process, seconds_now() + seconds);
    return ended_well(process->ending);
}

// Some text of a file, from `offset`, with blanks in place of zero bytes.
static void read_text(int fd, uint64_t offset, char *text, size_t room) {
    const ssize_t size = pread(fd, text, room - 1, (off_t)offset);
    for (ssize_t i = 0; i < size; i++)
        text[i] = (char)(text[i] ? text[i] : ' ');
    text[size > 0 ? size : 0] = '\0';
}

// Runs a tool for the judge itself. If that fails, `complaint` gets the first line of its stderr.
static bool run_tool(Judge *judge, const char *const *arguments, char *complaint, size_t room) {
    Process process;
    const bool has_worked = run_process(
        judge, &judge->own_box, &process,
        (Errand){.arguments = arguments, .input = -1, .memory_limit = BUILD_MEMORY}, BUILD_SECONDS);
    read_text(process.errors, 0, complaint, room);
    complaint[strcspn(complaint, "\n")] = '\0';
    close_process(&process);
    return has_worked;
}

#endif
