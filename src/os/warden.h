// The process that stands between clbatch and an untrusted child. It measures the child, holds it
// to its limits, and at the end kills it and everything that it started.
//
// Orphans come to the warden, so none can slip away. And it ends the child as soon as clbatch lets
// go of a pipe, so nothing is left running even if clbatch is killed.
#ifndef OS_WARDEN_H
#define OS_WARDEN_H

#include "../core/base.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { CHILD_FILES = 5 };

typedef struct {
    const char *const *arguments, *const *environment; // each ends with NULL
    const char *folder;
    int files[CHILD_FILES]; // they become its descriptors 0 to 4
    uint64_t memory_limit;  // on the resident memory of all its processes
    uint64_t stdout_limit, file_limit;
} Command;

typedef enum { END_EXIT, END_SIGNAL, END_TIME, END_MEMORY, END_OUTPUT, END_NO_START } EndReason;

typedef struct {
    EndReason reason;
    int number; // the exit status, the signal, or the errno of a failed start
    double seconds;
} Ending;

// ---- the child ----------------------------------------------------------------------------------

__attribute__((noreturn)) static void become_command(const Command *command) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int files[CHILD_FILES];
    for (int i = 0; i < CHILD_FILES; i++) // first out of the way, so that none overwrites another
        files[i] = fcntl(command->files[i], F_DUPFD_CLOEXEC, CHILD_FILES);
    for (int i = 0; i < CHILD_FILES; i++)
        dup2(files[i], i);
    for (int fd = CHILD_FILES; fd < 1024; fd++)
        close(fd);

    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number <= SIGSYS; number++)
        signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){command->file_limit, command->file_limit});

    union {
        const char *const *as_given;
        char *const *as_declared; // execvpe changes nothing, but is older than `const`
    } arguments = {command->arguments}, environment = {command->environment};
    if (chdir(command->folder) == 0)
        execvpe(command->arguments[0], arguments.as_declared, environment.as_declared);
    fprintf(stderr, "%s: %s\n", command->arguments[0], strerror(errno));
    _exit(127);
}

// ---- its descendants ----------------------------------------------------------------------------

typedef struct {
    pid_t parent; // 0 if there is no such process
    uint64_t start_time, resident_bytes;
} ProcessFacts;

static ProcessFacts read_process(pid_t process) {
    char text[1024];
    snprintf(text, sizeof text, "/proc/%d/stat", process);
    const int fd = open(text, O_RDONLY);
    const ssize_t size = fd < 0 ? 0 : read(fd, text, sizeof text - 1);
    close(fd);
    text[size > 0 ? size : 0] = '\0';

    // The numbers follow the program's name in brackets, and a letter. proc(5) lists them.
    uint64_t fields[25] = {0};
    char *at = strrchr(text, ')');
    at = at && strlen(at) > 3 ? at + 3 : NULL;
    for (size_t i = 4; at && i < COUNT_OF(fields); i++)
        fields[i] = strtoull(at, &at, 10);
    return (ProcessFacts){(pid_t)fields[4], fields[22], fields[24] * (uint64_t)getpagesize()};
}

// Sends a signal to every descendant of this process, unless it is 0. Returns their memory.
static uint64_t visit_descendants(int signal_number) {
    const pid_t self = getpid();
    const uint64_t own_start = read_process(self).start_time;
    uint64_t memory = 0;
    DIR *all = opendir("/proc");
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        const pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        const ProcessFacts facts = process > 0 ? read_process(process) : (ProcessFacts){0};
        ProcessFacts above = facts;
        while (above.parent > 1 && above.parent != self && above.start_time >= own_start)
            above = read_process(above.parent);
        if (above.parent != self)
            continue;
        memory += facts.resident_bytes;
        if (signal_number) {
            kill(-process, signal_number); // its whole group at once, which no fork can outrun
            kill(process, signal_number);
        }
    }
    if (all)
        closedir(all);
    return memory;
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

// ---- watching -----------------------------------------------------------------------------------

static uint64_t size_of_file(int fd) {
    struct stat file;
    return fstat(fd, &file) == 0 ? (uint64_t)file.st_size : 0;
}

static bool has_flooded(const Command *command) {
    return size_of_file(command->files[STDOUT_FILENO]) > command->stdout_limit ||
           size_of_file(command->files[STDERR_FILENO]) >= command->file_limit;
}

// A child's peak counts what it shared with us before it became another program.
static Ending ending_of(const Command *command, int status, const struct rusage *usage) {
    struct rusage own = {0};
    getrusage(RUSAGE_SELF, &own);
    if (has_flooded(command) || (WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ))
        return (Ending){.reason = END_OUTPUT};
    if (usage->ru_maxrss > 2 * own.ru_maxrss &&
        (uint64_t)usage->ru_maxrss > command->memory_limit / 1024)
        return (Ending){.reason = END_MEMORY};
    return WIFSIGNALED(status) ? (Ending){END_SIGNAL, WTERMSIG(status), 0}
                               : (Ending){END_EXIT, WEXITSTATUS(status), 0};
}

// Returns when the child has ended or passed a limit, or `leash` has been closed.
static Ending watch_child(const Command *command, pid_t child, int leash, int child_signals) {
    for (int pause_ms = 20;;) {
        struct pollfd events[] = {{leash, POLLIN, 0}, {child_signals, POLLIN, 0}};
        struct signalfd_siginfo news;
        if (poll(events, COUNT_OF(events), pause_ms) > 0 && events[0].revents)
            return (Ending){.reason = END_TIME};
        while (read(child_signals, &news, sizeof news) > 0)
            continue;
        int status;
        struct rusage usage;
        for (pid_t ended; (ended = wait4(-1, &status, WNOHANG, &usage)) > 0;)
            if (ended == child)
                return ending_of(command, status, &usage);

        const double before = seconds_now();
        if (visit_descendants(0) > command->memory_limit)
            return (Ending){.reason = END_MEMORY};
        if (has_flooded(command))
            return (Ending){.reason = END_OUTPUT};
        pause_ms =
            20 + (int)(20000 * (seconds_now() - before)); // looking takes 5% of a core at most
    }
}

// To be called in a new process with all signals blocked. It writes an Ending to `report`.
__attribute__((noreturn)) static void be_warden(const Command *command, int leash, int report) {
    setsid(); // Ctrl-C is for clbatch alone
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    const int child_signals = signalfd(-1, &signals, SFD_NONBLOCK);

    const double started = seconds_now();
    const pid_t child = child_signals < 0 ? -1 : fork();
    if (child == 0)
        become_command(command);
    Ending ending = {END_NO_START, errno, 0};
    if (child > 0) {
        // If the input is a socket, its other end must see the child go.
        close(command->files[STDIN_FILENO]);
        ending = watch_child(command, child, leash, child_signals);
        ending.seconds = seconds_now() - started;
        kill_descendants(child);
    }
    _exit(write(report, &ending, sizeof ending) != sizeof ending);
}

#endif
