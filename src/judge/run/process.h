// Running one command in a box and on a target, and gathering the evidence of how it went.
#ifndef JUDGE_RUN_PROCESS_H
#define JUDGE_RUN_PROCESS_H

#include "../evidence.h"
#include "child.h"
#include "target.h"

enum { SPARE_OUTPUT_BYTES = 4 << 20, MAX_FILE_BYTES = 64 << 20, KEPT_BYTES = 1 << 16 };

// A box may hold this much, and a run may write this much, beyond the room for its output. A
// project has some times as much.
enum { MAX_BOX_BYTES = 256 << 20, MAX_BOX_FILES = 10000, PROJECTS_SHARE = 4 };

// Only the arguments must be given.
typedef struct {
    const char *const *arguments, *const *settings; // each ends with NULL
    const Target *target;
    int input;               // a descriptor above 0, which the process takes over
    uint64_t memory_limit;   // or else BUILD_MEMORY
    uint64_t expected_bytes; // on stdout
    uint64_t output_limit;   // on stdout and stderr together, or 0 for the usual ones
    bool is_bulky;           // it may write any number of files, as a trusted one may
    bool has_stand_in;       // which must have been lent to the box
    bool is_watched;         // that offers snapshots of its launches
    bool is_unfused;         // as the notebook has it
} Invocation;

typedef struct {
    Box *box;
    Child *child; // or NULL if it is not running
    int output, errors, notes, log;
    double seconds; // on its own clock, once it has ended
    Evidence evidence;
} Process;

// A process's clock cannot tell a wait for a GPU from work on it, so submissions take turns there.
static pthread_mutex_t gpu_lock = PTHREAD_MUTEX_INITIALIZER;

static void take_turn_on(const Judge *judge, const Target *target) {
    if (!is_on_cpu(judge) && !target->is_oclgrind)
        pthread_mutex_lock(&gpu_lock);
}

static void end_turn_on(const Judge *judge, const Target *target) {
    if (!is_on_cpu(judge) && !target->is_oclgrind)
        pthread_mutex_unlock(&gpu_lock);
}

// Tells the process which device to use, and how.
static bool write_notebook(const Process *process, const Invocation *invocation) {
    const Judge *judge = process->box->judge;
    const Target *target = invocation->target;
    Notebook *notebook = process->evidence.notebook;
    notebook->gpus = (uint32_t)judge->rules.gpus;
    notebook->is_under_oclgrind = target->is_oclgrind;
    notebook->ignores_access = target->ignores_access;
    notebook->has_garbage = target->has_garbage;
    notebook->switched_off = target->switched_off;
    notebook->is_unfused = invocation->is_unfused;
    notebook->file_bytes =
        invocation->is_watched ? SNAPSHOT_SOURCE_OFFSET + judge->rules.memory_limit / 2 : 0;
    append(notebook->driver, sizeof notebook->driver, "%s",
           target->is_oclgrind ? OCLGRIND_DRIVER : judge->driver.text);
    if (target->build_options)
        append(notebook->build_options, sizeof notebook->build_options, "%s",
               target->build_options);
    if (!target->is_oclgrind && judge->device) {
        clGetPlatformInfo(judge->device->platform, CL_PLATFORM_NAME,
                          sizeof notebook->platform_name - 1, notebook->platform_name, NULL);
        clGetPlatformInfo(judge->device->platform, CL_PLATFORM_VERSION,
                          sizeof notebook->platform_version - 1, notebook->platform_version, NULL);
        notebook->device_index = judge->device->index_in_platform;
        notebook->is_real_gpu = !is_on_cpu(judge);
    }
    // A stray write to the descriptor lands after the notebook.
    return ftruncate(process->notes, (off_t)max64(sizeof *notebook, notebook->file_bytes)) == 0 &&
           write_all(process->notes, (const char *)notebook, offsetof(Notebook, calls)) == 0 &&
           lseek(process->notes, sizeof *notebook, SEEK_SET) > 0;
}

static Limits limits_of(const Box *box, const Invocation *invocation) {
    const uint64_t output = max64(2 * invocation->expected_bytes, invocation->output_limit);
    const bool is_free = invocation->is_bulky || box->is_trusted;
    const uint64_t share = box->judge->rules.run_command ? PROJECTS_SHARE : 1;
    return (Limits){.memory = invocation->memory_limit ? invocation->memory_limit : BUILD_MEMORY,
                    .stdout_bytes = output + SPARE_OUTPUT_BYTES,
                    .file_bytes = output + SPARE_OUTPUT_BYTES + share * MAX_FILE_BYTES,
                    .printed_bytes = invocation->output_limit,
                    .written_bytes = is_free ? UINT64_MAX : output + share * MAX_BOX_BYTES,
                    .files = is_free ? UINT32_MAX : share * MAX_BOX_FILES};
}

// finish_process and close_process must follow.
static Process start_process(Box *box, Invocation invocation) {
    const char *root = box->judge->root.text;
    Process process = {
        box,
        NULL,
        scratch_file(root),
        scratch_file(root),
        memfd_create("notebook", MFD_CLOEXEC),
        scratch_file(root),
        .evidence = {{END_NO_START, 0, 0}, limits_of(box, &invocation), .notebook = NEW(Notebook)}};
    const int input = invocation.input != 0 ? invocation.input : scratch_file(root);
    invocation.target = invocation.target ? invocation.target : &on_device;
    Words arguments = {0}, environment = {0};
    if (invocation.target->is_oclgrind)
        add_oclgrind(&arguments, &environment, box, invocation.target);
    if (invocation.has_stand_in)
        add_stand_in(&arguments, box, invocation.target);
    add_words(&arguments, invocation.arguments);
    add_words(&environment, invocation.settings);
    add_words(&environment, invocation.target->settings);
    add_environment(&environment, box);

    Jail jail = box->judge->isolation.jail;
    jail.user = box->user;
    const Command command = {list_of(&arguments),
                             list_of(&environment),
                             box->top.text,
                             box->start.text,
                             {input, process.output, process.errors, process.notes, process.log},
                             process.evidence.limits,
                             is_isolated(box) ? &jail : NULL};
    bool has_files = true;
    for (size_t i = 0; i < CHILD_FILES; i++)
        has_files &= command.files[i] >= 0;
    if (!has_files || !write_notebook(&process, &invocation))
        files_failed(box);
    else if (!*box->fault && !(process.child = start_child(&command, &box->is_called_off)))
        machine_failed(box, "cannot start a process: %s", strerror(errno));
    close_if_open(input);
    free_words(&arguments);
    free_words(&environment);
    return process;
}

// Some text of a file, with blanks in place of zero bytes.
static Text read_text(int fd, uint64_t offset, size_t most) {
    const Text text = read_part(fd, offset, most);
    for (size_t i = 0; i < text.length; i++)
        text.bytes[i] = (char)(text.bytes[i] ? text.bytes[i] : ' ');
    return text;
}

static Text read_end(int fd) {
    return read_text(fd, size_of_file(fd) - min64(size_of_file(fd), KEPT_BYTES), KEPT_BYTES);
}

// The deadline is on the process's own clock. Returns whether it exited with status 0.
static bool finish_process(Process *process, double deadline) {
    Evidence *evidence = &process->evidence;
    Ending *ending = &evidence->ending;
    if (!process->child)
        return false;
    *ending = finish_child(process->child, deadline, &process->seconds);
    process->child = NULL;
    // Where others share the cores, real time counts only up to the next tick of its own clock.
    if (process->box->judge->slots > 1 && is_on_cpu(process->box->judge) &&
        ending->seconds > process->seconds + CLOCK_TICK)
        ending->seconds = process->seconds + CLOCK_TICK;
    if (ending->reason == END_NO_START)
        machine_failed(process->box, "cannot start a process: %s", strerror(ending->number));
    if (!ended_well(*ending) && ending->reason != END_OUTPUT)
        check_disk(process->box);

    if (pread(process->notes, evidence->notebook, sizeof(Notebook), 0) != sizeof(Notebook))
        memset(evidence->notebook, 0, sizeof(Notebook));
    seal_notebook(evidence->notebook);
    evidence->output = read_end(process->output);
    evidence->errors = read_end(process->errors);
    evidence->log = read_text(process->log, 0, 16 << 20);
    return ended_well(*ending);
}

// Returns the evidence, which is to be freed.
static Evidence close_process(const Process *process) {
    close_if_open(process->output);
    close_if_open(process->errors);
    close_if_open(process->notes);
    close_if_open(process->log);
    return process->evidence;
}

// For a command whose stdout does not matter much.
static Evidence run_command(Box *box, Invocation invocation, double seconds) {
    Process process = start_process(box, invocation);
    finish_process(&process, seconds);
    return close_process(&process);
}

// Runs a command for the judge itself. If that fails, `complaint` gets a line of its stderr.
static bool run_tool(Box *box, const char *const *arguments, Excerpt *complaint) {
    Evidence evidence = run_command(box, (Invocation){.arguments = arguments}, 2 * BUILD_SECONDS);
    const char *line = text_of(&evidence.errors);
    while (!line_has(line, "error") && strstr(line, "error"))
        line = next_line(line);
    *complaint = excerpt(line);
    const bool has_worked = ended_well(evidence.ending);
    free_evidence(&evidence);
    return has_worked;
}

#endif
