// An untrusted command, and how a new process becomes it.
#ifndef JUDGE_RUN_COMMAND_H
#define JUDGE_RUN_COMMAND_H

#include "jail/jail.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>

// The child writes its log to a pipe, which the supervisor copies to the file. So the log stays
// whole even if the child opens it again and truncates it.
enum { LOG_FD = 4, CHILD_FILES = 5 };

// At once, of all that it has started. A driver starts a thread for each core.
enum { MAX_PROCESSES = 256, MAX_THREADS = 2048 };

typedef struct {
    uint64_t memory;                   // that all its processes have resident
    uint64_t stdout_bytes, file_bytes; // the second is for stderr, and for any one file
    uint64_t printed_bytes;            // on stdout and stderr together, or 0 for any
    uint64_t written_bytes;            // that it writes in all, and that its own folder holds
    uint64_t files;                    // in its own folder
} Limits;

typedef struct {
    const char *const *arguments, *const *environment; // each ends with NULL
    const char *own_folder, *start_folder;             // the second lies in the first
    int files[CHILD_FILES];                            // they become its descriptors 0 to 4
    Limits limits;
    const Jail *jail; // or NULL
} Command;

// Makes `files` the descriptors from 0 up, and closes all others.
static void keep_only(const int *files, int count) {
    int moved[CHILD_FILES + 2];
    for (int i = 0; i < count; i++) // first out of the way, so that none overwrites another
        moved[i] = fcntl(files[i], F_DUPFD_CLOEXEC, count);
    for (int i = 0; i < count; i++)
        dup2(moved[i], i);
    if (syscall(SYS_close_range, count, ~0U, 0) != 0) // it came with Linux 5.9
        for (int fd = count; fd < 4096; fd++)
            close(fd);
}

// The child's word to its supervisor: an errno, or else 0 with the descriptor of its gate, if any.
typedef struct {
    int error;
    struct iovec bytes;
    struct msghdr message;
    __attribute__((aligned(8))) char control[CMSG_SPACE(sizeof(int))];
} StartNote;

static struct cmsghdr *address_note(StartNote *note) {
    note->bytes = (struct iovec){&note->error, sizeof note->error};
    note->message = (struct msghdr){.msg_iov = &note->bytes,
                                    .msg_iovlen = 1,
                                    .msg_control = note->control,
                                    .msg_controllen = sizeof note->control};
    return (struct cmsghdr *)note->control;
}

static void send_start_note(int socket, int gate) {
    StartNote note = {.error = gate < 0 ? errno : 0};
    struct cmsghdr *header = address_note(&note);
    *header = (struct cmsghdr){CMSG_LEN(sizeof gate), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &gate, sizeof gate);
    note.message.msg_controllen *= gate > 0;
    sendmsg(socket, &note.message, 0);
}

// Returns the errno. `*gate` stays as it is if there is none.
static int receive_start_note(int socket, int *gate) {
    StartNote note = {.error = EPERM};
    const struct cmsghdr *header = address_note(&note);
    if (recvmsg(socket, &note.message, 0) > 0 && note.message.msg_controllen > 0)
        memcpy(gate, CMSG_DATA(header), sizeof *gate);
    return note.error;
}

// The supervisor counts processes only now and then, and this holds them back in between. Linux
// counts all the threads of a user, so a user who has others gets room for those too.
static void limit_threads(const Jail *jail) {
    struct sysinfo system = {0};
    if (!jail || !jail->user)
        sysinfo(&system);
    const rlim_t most = system.procs + 2U * MAX_THREADS;
    setrlimit(RLIMIT_NPROC, &(struct rlimit){most, most});
}

// Returns as enter_jail does.
static int take_limits(const Command *command) {
    const rlim_t file_bytes = command->limits.file_bytes;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_bytes, file_bytes});
    limit_threads(command->jail);
    if (!command->jail)
        return 0;
    const uid_t user = command->jail->user;
    for (int fd = 0; fd < CHILD_FILES && user; fd++) // a program may open them again, by name
        if (is_nameless(fd) && fchown(fd, user, user) != 0)
            return -1;
    return enter_jail(command->jail, open(command->own_folder, O_PATH | O_CLOEXEC));
}

__attribute__((noreturn)) static void become_command(const Command *command, int log, int socket) {
    setsid();
    keep_only((const int[]){0, 1, 2, 3, log, socket}, CHILD_FILES + 1);
    const int gate = take_limits(command);
    prctl(PR_SET_PDEATHSIG, SIGKILL); // a change of user would have undone it
    send_start_note(CHILD_FILES, gate);
    close(CHILD_FILES);

    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number <= SIGSYS; number++)
        signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    union {
        const char *const *as_given;
        char *const *as_declared; // execvpe changes nothing, but is older than `const`
    } arguments = {command->arguments}, environment = {command->environment};
    if (gate >= 0 && chdir(command->start_folder) == 0)
        execvpe(command->arguments[0], arguments.as_declared, environment.as_declared);
    dprintf(STDERR_FILENO, "%s: %s\n", command->arguments[0], strerror(errno));
    _exit(127);
}

#endif
