// Folders for compiled kernels: making one, and a temporary one that is sure to be removed.
#ifndef FOLDERS_H
#define FOLDERS_H

#include "signals.h"

#include <ftw.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/wait.h>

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

// A signal handler cannot walk a folder. So a child process, the janitor, waits for the end of a
// pipe and then removes it, however this process ends.
static pid_t janitor;
static int janitor_pipe;

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *walk) {
    (void)file, (void)type, (void)walk;
    remove(path);
    return 0;
}

static void be_janitor(const char *path, const int ends[2]) {
    setsid(); // out of reach of the terminal's Ctrl-C
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    close(ends[1]);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        close(fd);
    for (char byte; read(ends[0], &byte, 1) < 0 && errno == EINTR;)
        continue;
    // After a signal, a driver's thread may still be adding files for a moment.
    for (int tries = 0; tries < 3 && access(path, F_OK) == 0; tries++)
        nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    _exit(0);
}

static void dismiss_janitor(void) {
    close(janitor_pipe);
    waitpid(janitor, NULL, 0);
}

// Makes the run's one temporary folder.
static bool make_temporary_folder(char path[PATH_MAX]) {
    const char *parent = getenv("TMPDIR");
    snprintf(path, PATH_MAX, "%s/clbatch-XXXXXX",
             parent && access(parent, W_OK) == 0 ? parent : "/tmp");
    int ends[2];
    if (!mkdtemp(path))
        return false;
    if (pipe2(ends, O_CLOEXEC) != 0 || (janitor = fork()) < 0) {
        rmdir(path);
        return false;
    }
    if (janitor == 0)
        be_janitor(path, ends);
    close(ends[0]);
    janitor_pipe = ends[1];
    last_cleanup = dismiss_janitor;
    return true;
}

#endif
