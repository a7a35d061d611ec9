// Landlock, with which any process can give up its access to all but some files. The numbers are
// those of landlock(7), since a system's headers are often older than its Linux.
#ifndef JUDGE_RUN_JAIL_LANDLOCK_H
#define JUDGE_RUN_JAIL_LANDLOCK_H

#include "../../../core/base.h"

#include <fcntl.h>
#include <sys/stat.h>

enum { CREATE_RULESET = 444, ADD_RULE, RESTRICT_SELF }; // the three system calls

enum {
    MAY_EXECUTE = 1 << 0,
    MAY_WRITE = 1 << 1,
    MAY_READ = 1 << 2,
    MAY_LIST = 1 << 3,
    MAY_MOVE = 1 << 13,     // from version 2 on; before that, no file can change its folder
    MAY_TRUNCATE = 1 << 14, // from version 3 on
    MAY_LOOK = MAY_EXECUTE | MAY_READ | MAY_LIST,
    MAY_USE_FILE = MAY_EXECUTE | MAY_READ | MAY_WRITE | MAY_TRUNCATE,
    MAY_DO_ALL = 2 * MAY_TRUNCATE - 1
};

// It is 0 if this Linux has no Landlock.
static inline int landlock_version(void) {
    const long version = syscall(CREATE_RULESET, NULL, 0, 1);
    return version > 0 ? (int)version : 0;
}

typedef struct {
    int fd;
    uint64_t guarded; // the rights that this version knows
} Ruleset;

static Ruleset open_ruleset(int version) {
    const uint64_t guarded = version == 1   ? MAY_MOVE - 1
                             : version == 2 ? MAY_TRUNCATE - 1
                                            : MAY_DO_ALL;
    return (Ruleset){(int)syscall(CREATE_RULESET, &guarded, sizeof guarded, 0), guarded};
}

// Grants those rights to a file, or to all below a folder. A rule that fails only grants nothing.
static void grant(Ruleset ruleset, int fd, uint64_t rights) {
    struct stat file = {0};
    fstat(fd, &file);
    const struct __attribute__((packed)) {
        uint64_t rights;
        int32_t fd;
    } rule = {rights & ruleset.guarded & (S_ISDIR(file.st_mode) ? MAY_DO_ALL : MAY_USE_FILE), fd};
    syscall(ADD_RULE, ruleset.fd, 1, &rule, 0);
}

// `paths` ends with NULL, or is NULL.
static void grant_paths(Ruleset ruleset, const char *const *paths, uint64_t rights) {
    for (; paths && *paths; paths++) {
        const int fd = open(*paths, O_PATH);
        if (fd >= 0) {
            grant(ruleset, fd, rights);
            close(fd);
        }
    }
}

static bool enforce_ruleset(Ruleset ruleset) {
    return syscall(RESTRICT_SELF, ruleset.fd, 0) == 0 && close(ruleset.fd) == 0;
}

#endif
