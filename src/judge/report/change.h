// Replacing several files of a folder as one change, which no kill or crash leaves half made.
//
// The new files are first written below .draft, as they are to lie. Renaming that to .ready is the
// moment of the change, and they are then moved into place. A process of its own does that, the
// mover, which a signal to ours does not reach. If the machine stops, the next run ends the change.
#ifndef JUDGE_REPORT_CHANGE_H
#define JUDGE_REPORT_CHANGE_H

#include "../../os/files.h"

#include <sys/wait.h>

#define DRAFT_NAME ".draft"
#define READY_NAME ".ready"
#define GUARD_PREFIX ".was-" // of a file that holds what another may replace

// Replaces `target` only if it holds what `guard` does. It is compared again after the two have
// changed places, so that nothing that a user saves at that moment is lost. Some file systems
// cannot exchange files. Returns 0 or an errno.
static int move_guarded(const char *source, const char *target, const char *guard) {
    if (have_same_bytes(target, guard)) {
        if (renameat2(AT_FDCWD, source, AT_FDCWD, target, RENAME_EXCHANGE) != 0)
            return rename(source, target) == 0 ? 0 : errno;
        if (!have_same_bytes(source, guard))
            renameat2(AT_FDCWD, source, AT_FDCWD, target, RENAME_EXCHANGE);
    }
    return unlink(source) == 0 ? 0 : errno;
}

// Moves all that is in `from` to `to`. Returns 0, or the errno of a failure.
static int move_entries(const char *from, const char *to) { // NOLINT(misc-no-recursion)
    const Listing listing = list_entries(from, is_entry);
    int error = listing.error == ENOENT ? 0 : listing.error;
    for (size_t i = 0; i < listing.count && !error; i++) {
        const char *name = listing.at[i]->d_name;
        const Path source = path_in(from, name), target = path_in(to, name);
        Path guard = path_in(from, GUARD_PREFIX);
        append(guard.text, sizeof guard.text, "%s", name);
        if (strncmp(name, GUARD_PREFIX, strlen(GUARD_PREFIX)) == 0)
            continue;
        if (is_folder(source.text) && is_folder(target.text))
            error = move_entries(source.text, target.text);
        else if (is_file(guard.text))
            error = move_guarded(source.text, target.text, guard.text);
        else if (rename(source.text, target.text) != 0)
            error = errno;
    }
    free_listing(&listing);
    if (!error)
        remove_tree(from);
    return error;
}

// Ends a change that was cut short, and forgets one that was never made. Returns 0 or an errno.
static int settle_folder(const char *top) {
    remove_tree(path_in(top, DRAFT_NAME).text);
    return move_entries(path_in(top, READY_NAME).text, top);
}

typedef struct {
    const char *top;
    pid_t mover;
    int pipe[2]; // a byte tells the mover to make the change, and the pipe's end to forget it
    int error;   // the errno of the first failure, or 0
} Change;

__attribute__((noreturn)) static void be_mover(const Change *change) {
    char byte = 0;
    close(change->pipe[1]);
    const bool has_failed =
        read(change->pipe[0], &byte, 1) == 1 &&
        rename(path_in(change->top, DRAFT_NAME).text, path_in(change->top, READY_NAME).text) != 0;
    const int error = has_failed ? errno : 0, later_error = settle_folder(change->top);
    _exit(error ? error : later_error);
}

// finish_change must follow.
static Change begin_change(const char *top) {
    Change change = {top, -1, {-1, -1}, 0};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pipe2(change.pipe, O_CLOEXEC) != 0 || (change.mover = fork()) < 0)
        change.error = errno;
    if (change.mover == 0)
        be_mover(&change);
    if (change.mover > 0) // it leaves our group before there is anything to tidy up
        setpgid(change.mover, change.mover);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return change;
}

// Adds a file to the change, and frees its text. `name` is from the top of the folder.
static void draft_file(Change *change, const char *name, Text text) {
    const Path draft = path_in(path_in(change->top, DRAFT_NAME).text, name);
    struct stat old;
    const int fd = change->error || !make_folder(folder_of(draft.text).text, 0777)
                       ? -1
                       : open(draft.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (!change->error)
        change->error = fd < 0 ? errno : write_all(fd, text.bytes, text.length);
    if (!change->error && fsync(fd) != 0 && errno != EINVAL)
        change->error = errno;
    if (fd >= 0 && stat(path_in(change->top, name).text, &old) == 0)
        fchmod(fd, old.st_mode & 0777);
    close_if_open(fd);
    free(text.bytes);
}

// The same for a file at the top that a user may save meanwhile. It is replaced only if it still
// holds `expected`, which is freed too. The rest of the change is made either way.
static void draft_unless_changed(Change *change, const char *name, Text text, Text expected) {
    Path guard = {GUARD_PREFIX};
    append(guard.text, sizeof guard.text, "%s", name);
    draft_file(change, guard.text, expected);
    draft_file(change, name, text);
}

// Makes the change, unless some part of it has failed. Returns 0, or the errno of the failure.
static int finish_change(const Change *change) {
    int status = 0;
    const int error = change->error ? change->error : write_all(change->pipe[1], "", 1);
    close_if_open(change->pipe[0]);
    close_if_open(change->pipe[1]);
    while (change->mover > 0 && waitpid(change->mover, &status, 0) < 0 && errno == EINTR)
        continue;
    return error ? error : WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
}

#endif
