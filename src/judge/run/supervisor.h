// The process that stands between clbatch and an untrusted child. It measures the child, holds it
// to its limits, and at the end kills it and everything that it started.
//
// Orphans come to the supervisor, so none can slip away. And it ends the child as soon as clbatch
// lets go of a pipe, so nothing is left running even if clbatch is killed.
#ifndef JUDGE_RUN_SUPERVISOR_H
#define JUDGE_RUN_SUPERVISOR_H

#include "command.h"
#include "descendants.h"
#include "disk_usage.h"
#include "jail/gate.h"

#include <poll.h>
#include <sys/fsuid.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

typedef enum {
    END_EXIT,
    END_SIGNAL,
    END_TIME,
    END_MEMORY,
    END_OUTPUT,    // on stdout or stderr, or in one file
    END_DISK,      // in all its files together
    END_PROCESSES, // or threads
    END_NO_START
} EndReason;

typedef struct {
    EndReason reason;
    int number;     // the exit status, the signal, or the errno of a failed start
    double seconds; // of real time
} Ending;

static inline bool ended_well(Ending ending) {
    return ending.reason == END_EXIT && ending.number == 0;
}

static void kill_descendants(pid_t child) {
    kill(-child, SIGKILL);
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended == 0) {
            visit_descendants(SIGKILL);
            poll(NULL, 0, 1);
        }
    }
}

// ---- its clock ----------------------------------------------------------------------------------

// The child's clock shows how long it would have taken on an idle machine, so that load can change
// no verdict. It advances by the CPU time of the busy threads, shared among as many cores as they
// could use, and by real time while no thread wants a core.
#define CLOCK_TICK 0.02

typedef struct {
    double *shown; // in memory that clbatch shares
    double started, last_look, cpu_seconds, seconds;
} Stopwatch;

static void advance_stopwatch(Stopwatch *watch, Usage usage, double longest_pause) {
    cpu_set_t cores;
    const size_t core_count =
        sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
    const double now = seconds_now(), pause = now - watch->last_look;
    if (usage.cpu_seconds > watch->cpu_seconds) {
        watch->seconds += (usage.cpu_seconds - watch->cpu_seconds) /
                          (double)min64(max64(usage.busy_threads, 1), core_count);
        watch->cpu_seconds = usage.cpu_seconds;
    }
    // While clbatch is stopped, as by Ctrl-Z, the child may only be waiting for it. A long pause
    // means that the supervisor itself was stopped.
    if (usage.busy_threads == 0 && read_process(getppid()).state != 'T')
        watch->seconds += pause < longest_pause ? pause : longest_pause;
    if (watch->seconds > now - watch->started)
        watch->seconds = now - watch->started;
    watch->last_look = now;
    __atomic_store(watch->shown, &watch->seconds, __ATOMIC_SEQ_CST);
}

// ---- watching -----------------------------------------------------------------------------------

enum { LEASH_FD = CHILD_FILES, REPORT_FD };

static uint64_t size_of_file(int fd) {
    struct stat file;
    return fstat(fd, &file) == 0 ? (uint64_t)file.st_size : 0;
}

// The child, and what the supervisor has of it.
typedef struct {
    const Command *command;
    pid_t child;
    int signals, log, own_folder;
    int gate; // or -1
} Supervised;

static bool has_flooded(const Limits *limits) {
    const uint64_t printed = size_of_file(STDOUT_FILENO) + size_of_file(STDERR_FILENO);
    return size_of_file(STDOUT_FILENO) > limits->stdout_bytes ||
           (limits->printed_bytes && printed > limits->printed_bytes) ||
           size_of_file(STDERR_FILENO) >= limits->file_bytes ||
           size_of_file(LOG_FD) >= limits->file_bytes;
}

// The limit that it has passed, or END_EXIT if there is none.
static EndReason find_excess(const Supervised *supervised, Usage usage) {
    const Limits *limits = &supervised->command->limits;
    DiskUsage disk = {.most_files = limits->files};
    measure_disk_usage(&disk, supervised->own_folder, ".", 0);
    if (usage.processes > MAX_PROCESSES || usage.threads > MAX_THREADS)
        return END_PROCESSES;
    if (has_flooded(limits))
        return END_OUTPUT;
    if (disk.files > limits->files ||
        max64(disk.bytes, usage.written_bytes) > limits->written_bytes)
        return END_DISK;
    return usage.resident_bytes > limits->memory ? END_MEMORY : END_EXIT;
}

// Returns whether there was anything to copy.
static bool copy_some_log(int log) {
    char bytes[1 << 16];
    const ssize_t size = read(log, bytes, sizeof bytes);
    return size > 0 && write(LOG_FD, bytes, (size_t)size) > 0;
}

// A child's peak counts what it shared with us before it became another program.
static Ending ending_of(const Supervised *supervised, int status, const struct rusage *usage) {
    struct rusage own = {0};
    getrusage(RUSAGE_SELF, &own);
    siginfo_t news;
    const bool has_left_others = waitid(P_ALL, 0, &news, WEXITED | WNOHANG | WNOWAIT) == 0;
    const EndReason excess =
        find_excess(supervised, has_left_others ? visit_descendants(0) : usage_of_ended());
    if (excess != END_EXIT)
        return (Ending){.reason = excess};
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ)
        return (Ending){.reason = END_OUTPUT};
    if (usage->ru_maxrss > 2 * own.ru_maxrss &&
        (uint64_t)usage->ru_maxrss > supervised->command->limits.memory / 1024)
        return (Ending){.reason = END_MEMORY};
    return WIFSIGNALED(status) ? (Ending){END_SIGNAL, WTERMSIG(status), 0}
                               : (Ending){END_EXIT, WEXITSTATUS(status), 0};
}

// Returns when the child has ended or passed a limit, or the leash has been closed.
static Ending watch_child(const Supervised *supervised, Stopwatch *watch) {
    for (double pause = CLOCK_TICK;;) {
        struct pollfd events[] = {{LEASH_FD, POLLIN, 0},
                                  {supervised->gate, POLLIN, 0},
                                  {supervised->signals, POLLIN, 0},
                                  {supervised->log, POLLIN, 0}};
        struct signalfd_siginfo news;
        if (poll(events, COUNT_OF(events), (int)(1000 * pause) + 1) > 0 && events[0].revents)
            return (Ending){.reason = END_TIME};
        if (events[1].revents & POLLIN)
            answer_gate(supervised->gate, supervised->child, supervised->own_folder);
        copy_some_log(supervised->log);
        while (read(supervised->signals, &news, sizeof news) > 0)
            continue;
        int status;
        struct rusage resources;
        for (pid_t ended; (ended = wait4(-1, &status, WNOHANG, &resources)) > 0;)
            if (ended == supervised->child)
                return ending_of(supervised, status, &resources);
        if (seconds_now() < watch->last_look + pause)
            continue;

        const double before = thread_seconds();
        const Usage usage = visit_descendants(0);
        advance_stopwatch(watch, usage, 5 * pause);
        const EndReason excess = find_excess(supervised, usage);
        if (excess != END_EXIT)
            return (Ending){.reason = excess};
        pause = CLOCK_TICK + 20 * (thread_seconds() - before); // looking takes 5% of a core at most
    }
}

// Starts the child. Returns 0, or the errno of the failure.
static int start_supervised(Supervised *supervised) {
    const Jail *jail = supervised->command->jail;
    int log[2], socket[2];
    if (supervised->signals < 0 || supervised->own_folder < 0 || pipe(log) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET, 0, socket) != 0 ||
        (jail && jail->passes_folders && !hold_capabilities()))
        return errno;
    if (jail && jail->user)
        measure_disk_usage(
            &(DiskUsage){.most_files = supervised->command->limits.files, jail->user},
            supervised->own_folder, ".", 0);
    supervised->child = fork();
    if (supervised->child == 0)
        become_command(supervised->command, log[1], socket[1]);
    if (supervised->child < 0)
        return errno;
    close(socket[1]);
    close(STDIN_FILENO); // if it is a socket, its other end must see the child go
    fcntl(supervised->log = log[0], F_SETFL, O_NONBLOCK);
    if (jail && jail->user) { // root in a container may read /proc only as the child's own user
        setfsgid(jail->user);
        setfsuid(jail->user);
    }
    return receive_start_note(socket[0], &supervised->gate);
}

// To be called in a new process with all signals blocked. It writes an Ending to `report`.
__attribute__((noreturn)) static void be_supervisor(const Command *command, int leash, int report,
                                                    Stopwatch watch) {
    const int *files = command->files;
    keep_only((const int[]){files[0], files[1], files[2], files[3], files[4], leash, report},
              REPORT_FD + 1);
    setsid(); // Ctrl-C is for clbatch alone
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    Supervised supervised = {.command = command,
                             .signals = signalfd(-1, &signals, SFD_NONBLOCK),
                             .log = -1,
                             .own_folder = open(command->own_folder, O_PATH),
                             .gate = -1};

    watch.started = watch.last_look = seconds_now();
    Ending ending = {END_NO_START, start_supervised(&supervised), 0};
    if (ending.number == 0)
        ending = watch_child(&supervised, &watch);
    ending.seconds = seconds_now() - watch.started;
    if (supervised.child > 0)
        kill_descendants(supervised.child);
    while (copy_some_log(supervised.log))
        continue;
    _exit(write(REPORT_FD, &ending, sizeof ending) != sizeof ending);
}

#endif
