// Shutting a process in. It needs no namespace and no other program, so it works for a plain user
// on Ubuntu 24.04 and for root in a container. There are three walls:
//
//     another user   if we are root     keeps it from our processes, and from files that are closed
//     Landlock       if Linux has it    keeps it from every file but those that are named
//     seccomp        always             keeps it from the network; see filter.h
//
// One of the first two must be there. gate.h closes Landlock's gaps.
#ifndef JUDGE_RUN_JAIL_JAIL_H
#define JUDGE_RUN_JAIL_JAIL_H

#include "filter.h"
#include "landlock.h"

#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sys/prctl.h>

enum { MAX_JAIL_GROUPS = 8 };

typedef struct {
    uid_t user;                    // or 0 to stay the same user; it is the group too
    gid_t groups[MAX_JAIL_GROUPS]; // that the GPU's device files belong to
    size_t group_count;
    // That user may pass through closed folders, such as /root, to what Landlock grants it.
    bool passes_folders;
    bool has_gpu;

    int landlock;                                 // its version, or 0
    const char *const *readable, *const *devices; // each ends with NULL
} Jail;

// The calls that are left to gate.h, which says why.
static inline unsigned gated_calls(const Jail *jail) {
    return (jail->user == 0 ? 1U << CALL_REACHES_OUT : 0) |
           (jail->landlock == 1 ? 1U << CALL_MOVES_FILE : 0) |
           (jail->landlock > 0 && jail->has_gpu ? 1U << CALL_READS_FILE : 0);
}

// Root keeps its capabilities through a change of user from here on, until give_up_rights.
static inline bool hold_capabilities(void) {
    return prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) == 0;
}

// These are bare system calls, since the C library's would wait for threads that a fork has lost.
static bool give_up_rights(const Jail *jail) {
    const uid_t user = jail->user;
    const uint32_t kept = jail->passes_folders ? 1U << CAP_DAC_OVERRIDE : 0;
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct capabilities[2] = {{kept, kept, kept}};
    return (user == 0 || (syscall(SYS_setgroups, jail->group_count, jail->groups) == 0 &&
                          syscall(SYS_setresgid, user, user, user) == 0 &&
                          syscall(SYS_setresuid, user, user, user) == 0)) &&
           syscall(SYS_capset, &header, capabilities) == 0 &&
           (!kept || prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0) == 0) &&
           prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

// Whether it is a scratch file, a pipe or a socket, and so none of the user's files.
static bool is_nameless(int fd) {
    struct stat file;
    return fstat(fd, &file) == 0 &&
           (file.st_nlink == 0 || S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode));
}

static bool enter_landlock(const Jail *jail, int own_folder) {
    const Ruleset ruleset = open_ruleset(jail->landlock);
    grant_paths(ruleset, jail->readable, MAY_LOOK);
    grant_paths(ruleset, jail->devices, MAY_LOOK | MAY_USE_FILE);
    grant(ruleset, own_folder, MAY_DO_ALL);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) // a program may open /dev/stdin
        grant(ruleset, fd, is_nameless(fd) ? MAY_USE_FILE : 0);
    // Drivers read the process's own facts, and name their threads there. The descriptor stays
    // open, because Linux would otherwise make the folder anew, without the rule.
    grant(ruleset, open("/proc/self", O_PATH), MAY_LOOK | MAY_USE_FILE);
    return enforce_ruleset(ruleset);
}

// To be called in a new process. It can then write only below `own_folder`. Returns -1 if it fails,
// and otherwise the descriptor of the gate, or 0 if there is none.
static int enter_jail(const Jail *jail, int own_folder) {
    umask(077); // what it leaves in /tmp is closed to the users of other runs
    if (!give_up_rights(jail) || (jail->landlock > 0 && !enter_landlock(jail, own_folder)))
        return -1;
    return install_filter(gated_calls(jail));
}

#endif
