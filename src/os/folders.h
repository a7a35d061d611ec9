// Folders: making one, removing one, and a temporary one that ends with the run.
#ifndef FOLDERS_H
#define FOLDERS_H

#include "signals.h"

#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>

// mkdir -p. Returns whether files can now be made in `path`; if not, errno says why.
static bool make_folder(const char *path, mode_t mode) {
    char prefix[PATH_MAX];
    const size_t length = strlen(path);
    if (length + sizeof "/." > sizeof prefix) {
        errno = ENAMETOOLONG;
        return false;
    }
    stpcpy(stpcpy(prefix, path), "/.");
    for (char *slash = prefix; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(prefix, F_OK) != 0 && mkdir(prefix, mode) != 0 && errno != EEXIST)
            return false;
    }
    return access(prefix, W_OK | X_OK) == 0;
}

static char temporary_path[PATH_MAX];

// rm -r. It runs in signal handlers, so it keeps to system calls.
static bool remove_tree(int parent, const char *name) { // NOLINT(misc-no-recursion)
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (folder < 0)
        return unlinkat(parent, name, 0) == 0;
    struct dirent64 room[4];
    for (ssize_t size; (size = getdents64(folder, room, sizeof room)) > 0;) {
        for (const struct dirent64 *entry = room; (const char *)entry < (char *)room + size;
             entry = (const void *)((const char *)entry + entry->d_reclen))
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                remove_tree(folder, entry->d_name);
    }
    close(folder);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

// After a signal, a driver's thread may still be adding files.
static void remove_temporary_folder(void) {
    for (int tries = 0; tries < 8 && !remove_tree(AT_FDCWD, temporary_path); tries++)
        continue;
}

// The run's one temporary folder, or NULL if it cannot be made.
static const char *temporary_folder(void) {
    if (!remove_files) {
        const char *parent = getenv("TMPDIR");
        snprintf(temporary_path, sizeof temporary_path, "%s/clbatch-XXXXXX",
                 parent && access(parent, W_OK) == 0 ? parent : "/tmp");
        hold_signals(true);
        if (mkdtemp(temporary_path))
            remove_files = remove_temporary_folder;
        hold_signals(false);
    }
    return remove_files ? temporary_path : NULL;
}

#endif
