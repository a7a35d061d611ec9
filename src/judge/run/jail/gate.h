// The calls on which the supervisor decides, because neither a filter nor Landlock can.
//
// - Landlock lets a process change the mode of any file of its user's, and before Linux 6.12 signal
//   any process of its user's.
// - Its first version lets no file move to another folder, and PoCL must move some.
// - NVIDIA's driver must read /proc/self/maps. A rule can grant that only to a process that exists,
//   and not to its children.
//
// The caller waits meanwhile, but its other threads do not. So a change to a file is never let
// through: the supervisor finds the file, checks where it lies, and makes the change itself.
#ifndef JUDGE_RUN_JAIL_GATE_H
#define JUDGE_RUN_JAIL_GATE_H

#include "../../../os/folders.h"
#include "filter.h"

#include <sys/ioctl.h>

typedef struct {
    pid_t caller;
    int own_folder;
} Request;

static Path path_of_descriptor(int fd) {
    Path link = {""};
    append(link.text, sizeof link.text, "/proc/self/fd/%d", fd);
    return link;
}

static bool is_own(const Request *request, int fd) {
    Path top = {""}, file = {""};
    return readlink(path_of_descriptor(request->own_folder).text, top.text, PATH_MAX - 1) > 0 &&
           readlink(path_of_descriptor(fd).text, file.text, PATH_MAX - 1) > 0 &&
           lies_in(file.text, top.text);
}

// The path at `address` in the caller's memory, taken from the caller's descriptor `start`, as the
// supervisor can open it. With no address it is that descriptor's own file.
static Path read_path(const Request *request, uint64_t start, uint64_t address) {
    Path given = {""}, path = {""};
    append(path.text, sizeof path.text, "/proc/%d/mem", request->caller);
    const int memory = open(path.text, O_RDONLY);
    const bool is_read = !address || pread(memory, given.text, PATH_MAX - 64, (off_t)address) > 0;
    close(memory);
    *path.text = '\0';
    if (is_read && *given.text != '/')
        append(path.text, sizeof path.text, (int)start < 0 ? "/proc/%d/cwd" : "/proc/%d/fd/%d",
               request->caller, (int)start);
    append(path.text, sizeof path.text, "%s%s", *path.text && address ? "/" : "", given.text);
    return path;
}

// Or -1, with errno set, if it is not in the caller's own folder.
static int open_own(const Request *request, const char *path) {
    const int fd = open(path, O_PATH);
    if (fd < 0 || is_own(request, fd))
        return fd;
    close(fd);
    errno = EACCES;
    return -1;
}

// These two return 0, or the errno of the failure.
static int change_mode(const Request *request, uint64_t start, uint64_t address, uint64_t mode) {
    const int fd = open_own(request, read_path(request, start, address).text);
    const int error = fd < 0 || chmod(path_of_descriptor(fd).text, mode & 0777) != 0 ? errno : 0;
    close(fd);
    return error;
}

// `words` are the arguments of renameat.
static int move_file(const Request *request, const __u64 *words, uint64_t flags) {
    const Path from = read_path(request, words[0], words[1]),
               to = read_path(request, words[2], words[3]);
    const int source = open_own(request, folder_of(from.text).text),
              target = source < 0 ? -1 : open_own(request, folder_of(to.text).text);
    const int error = target < 0 || renameat2(source, last_name(from.text), target,
                                              last_name(to.text), flags & RENAME_NOREPLACE) != 0
                          ? errno
                          : 0;
    close(source), close(target);
    return error;
}

// Returns 0 or an errno, or else -1 if the call itself may go on. `group` has all that is jailed.
static int decide(const Request *request, const struct seccomp_data *call, pid_t group) {
    const __u64 *words = call->args, here = (__u64)AT_FDCWD;
    const pid_t target = (pid_t)words[0];
    switch (call->nr) {
#ifdef __x86_64__
    case SYS_chmod:
        return change_mode(request, here, words[0], words[1]);
    case SYS_rename:
        return move_file(request, (const __u64[]){here, words[0], here, words[1]}, 0);
#endif
    case SYS_fchmod:
        return change_mode(request, words[0], 0, words[1]);
    case SYS_fchmodat:
        return change_mode(request, words[0], words[1], words[2]);
    case SYS_renameat:
    case SYS_renameat2:
        return move_file(request, words, call->nr == SYS_renameat2 ? words[4] : 0);
    default: // the first argument is a process or a thread, or else a group
        (void)here;
        return target == 0 || target == -group || (target > 0 && getpgid(target) == group) ? -1
                                                                                           : ESRCH;
    }
}

// Gives the caller a descriptor for its own map of memory, if that is what it opens. Returns its
// number there, or else -1; the call then goes on, and Landlock decides.
static int lend_memory_map(const Request *request, int gate, const struct seccomp_notif *call) {
    Path path = read_path(request, call->data.args[0], call->data.args[1]);
    if (strcmp(path.text, "/proc/self/maps") != 0)
        return -1;
    snprintf(path.text, sizeof path.text, "/proc/%d/maps", request->caller);
    // This is struct seccomp_notif_addfd, which older headers lack.
    struct {
        uint64_t call;
        int32_t flags, own, wanted, wanted_flags;
    } loan = {call->id, .own = open(path.text, O_RDONLY)};
    const int lent = ioctl(gate, _IOW('!', 3, loan), &loan);
    close(loan.own);
    return lent;
}

// Answers one call that waits at the gate.
static void answer_gate(int gate, pid_t group, int own_folder) {
    struct seccomp_notif call = {0};
    if (ioctl(gate, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return;
    const Request request = {(pid_t)call.pid, own_folder};
    const bool opens = call.data.nr == SYS_openat;
    const int lent = opens ? lend_memory_map(&request, gate, &call) : 0,
              error = lent < 0 ? -1
                      : opens  ? 0
                               : decide(&request, &call.data, group);
    const uint32_t goes_on = 1; // SECCOMP_USER_NOTIF_FLAG_CONTINUE, which older headers lack
    struct seccomp_notif_resp answer = {.id = call.id, .flags = goes_on};
    if (error >= 0)
        answer = (struct seccomp_notif_resp){.id = call.id, .val = lent, .error = -error};
    ioctl(gate, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}

#endif
