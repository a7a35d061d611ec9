// Folders: making one, removing one, and a temporary one that ends with the run.
#ifndef FOLDERS_H
#define FOLDERS_H

#include "signals.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

typedef struct {
    char text[PATH_MAX];
} Path;

static inline Path path_in(const char *folder, const char *name) {
    Path path = {""};
    append(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

// What follows the last slash.
static inline const char *last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// The same, but for slashes at the end, which do not count.
static inline Path last_part(const char *path) {
    size_t end = strlen(path);
    while (end > 0 && path[end - 1] == '/')
        end--;
    const char *slash = memrchr(path, '/', end), *start = slash ? slash + 1 : path;
    Path part = {""};
    append(part.text, sizeof part.text, "%.*s", (int)(path + end - start), start);
    return part;
}

static inline Path folder_of(const char *path) {
    Path folder = {""};
    append(folder.text, sizeof folder.text, "%.*s.", (int)(last_name(path) - path), path);
    return folder;
}

static inline bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

// Whether `path` is `folder`, or lies below it. Both are real paths.
static inline bool lies_in(const char *path, const char *folder) {
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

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

// One pass of rm -r. It runs in signal handlers, so it allocates nothing and keeps to a small
// stack: a folder that lies too deep is moved up to `top`, for a later pass. Returns whether
// anything changed.
static bool remove_some(int top, int parent, const char *name, int depth) { // NOLINT(*-recursion)
    if (unlinkat(parent, name, 0) == 0 || unlinkat(parent, name, AT_REMOVEDIR) == 0)
        return true;
    if ((errno != ENOTEMPTY && errno != EEXIST) || fchmodat(parent, name, 0700, 0) != 0)
        return false;
    if (depth == 16) {
        static unsigned moves;
        char new_name[32];
        snprintf(new_name, sizeof new_name, "deep-%u", moves++);
        return renameat(parent, name, top, new_name) == 0;
    }
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (folder < 0)
        return false;
    bool has_changed = false;
    struct dirent64 room[4];
    for (ssize_t size; (size = getdents64(folder, room, sizeof room)) > 0;) {
        for (const struct dirent64 *entry = room; (const char *)entry < (char *)room + size;
             entry = (const void *)((const char *)entry + entry->d_reclen))
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                has_changed |= remove_some(depth ? top : folder, folder, entry->d_name, depth + 1);
    }
    close(folder);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0 || has_changed;
}

// After a signal a driver's thread may still be adding files, so this goes on while it gains
// ground.
static void remove_tree(const char *path) {
    while (remove_some(-1, AT_FDCWD, path, 0))
        continue;
}

static void remove_temporary_folder(void) {
    remove_tree(temporary_path);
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
