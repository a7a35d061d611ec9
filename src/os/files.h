// Whole files and trees of them: scratch ones, reading, copying, and replacing one safely.
#ifndef OS_FILES_H
#define OS_FILES_H

#include "folders.h"
#include "heap.h"
#include "writer.h"

#include <sys/sendfile.h>

// A new file with no name, in `folder`. -1 if it cannot be made.
static int scratch_file(const char *folder) {
    Path path = path_in(folder, "scratch-XXXXXX");
    const int fd = mkostemp(path.text, O_CLOEXEC);
    if (fd >= 0)
        unlink(path.text);
    return fd;
}

static inline void close_if_open(int fd) {
    if (fd >= 0)
        close(fd);
}

// It does not wait if the path is a named pipe.
static inline int open_file(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static inline bool is_folder(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static inline bool is_file(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static inline bool is_link(const char *path) {
    struct stat file;
    return lstat(path, &file) == 0 && S_ISLNK(file.st_mode);
}

// At most `most` bytes from `offset`, and then two zeros. Its length counts any zero bytes in it.
static Text read_part(int fd, uint64_t offset, size_t most) {
    struct stat file = {0};
    fstat(fd, &file);
    most = min64(most, (uint64_t)file.st_size - min64(offset, (uint64_t)file.st_size));
    char *bytes = or_give_up(calloc(most + 2, 1));
    const ssize_t size = pread(fd, bytes, most, (off_t)offset);
    return (Text){bytes, size > 0 ? (size_t)size : 0};
}

// It is empty if the file cannot be read.
static Text read_file(const char *path, size_t most) {
    const int fd = open_file(path);
    const Text text = read_part(fd, 0, most);
    close_if_open(fd);
    return text;
}

static bool have_same_bytes(const char *first, const char *second) {
    const Text a = read_file(first, SIZE_MAX), b = read_file(second, SIZE_MAX);
    const bool are_same = are_same_texts(&a, &b);
    free(a.bytes);
    free(b.bytes);
    return are_same;
}

// Copies `from`, from that offset on, and rewinds `to`. Returns whether it worked.
static bool copy_contents(int from, off_t offset, int to) {
    ssize_t copied;
    while ((copied = sendfile(to, from, &offset, 1 << 30)) > 0)
        continue;
    return copied == 0 && lseek(to, 0, SEEK_SET) == 0;
}

// Whatever is at `to` is replaced, and never written through.
static bool copy_file(const char *from, const char *to) {
    struct stat file;
    remove_tree(to);
    const int source = open_file(from);
    const int copy = fstat(source, &file) != 0 ? -1
                                               : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                                      0600 | (file.st_mode & 0100));
    const bool is_copied = copy >= 0 && copy_contents(source, 0, copy) &&
                           futimens(copy, (struct timespec[]){file.st_atim, file.st_mtim}) == 0;
    close_if_open(source);
    close_if_open(copy);
    return is_copied;
}

// Leaves a file of that name as it is.
static bool supply_file(const char *folder, const char *name, const char *text) {
    const int fd = open(path_in(folder, name).text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    const bool is_there = fd < 0 ? errno == EEXIST : write_all(fd, text, strlen(text)) == 0;
    close_if_open(fd);
    return is_there;
}

// ---- folders ------------------------------------------------------------------------------------

typedef struct {
    struct dirent **at;
    size_t count;
    int error; // errno if the folder cannot be read, or 0
} Listing;

static int is_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int is_visible(const struct dirent *entry) {
    return *entry->d_name != '.' && strcmp(entry->d_name, "__MACOSX") != 0;
}

// The entries that `is_wanted` takes, in name order.
static Listing list_entries(const char *path, int (*is_wanted)(const struct dirent *entry)) {
    Listing listing = {0};
    const int count = scandir(path, &listing.at, is_wanted, versionsort);
    listing.count = count > 0 ? (size_t)count : 0;
    listing.error = count < 0 ? errno : 0;
    return listing;
}

// The entries that are not hidden.
static Listing list_folder(const char *path) {
    return list_entries(path, is_visible);
}

static void free_listing(const Listing *listing) {
    for (size_t i = 0; i < listing->count; i++)
        free(listing->at[i]);
    free(listing->at);
}

// Copies the files and folders to that depth, but no links or hidden ones, over what `to` holds.
// NOLINTNEXTLINE(misc-no-recursion)
static bool copy_tree(const char *from, const char *to, int depth) {
    const Listing listing = list_folder(from);
    bool has_worked = make_folder(to, 0700);
    for (size_t i = 0; i < listing.count && has_worked; i++) {
        const Path path = path_in(from, listing.at[i]->d_name),
                   copy = path_in(to, listing.at[i]->d_name);
        struct stat file;
        if (lstat(path.text, &file) != 0 || access(path.text, R_OK) != 0)
            continue;
        if (S_ISREG(file.st_mode))
            has_worked = copy_file(path.text, copy.text);
        else if (S_ISDIR(file.st_mode) && depth > 0)
            has_worked = copy_tree(path.text, copy.text, depth - 1);
    }
    free_listing(&listing);
    return has_worked;
}

// ---- a user's files -----------------------------------------------------------------------------

// A reader finds the old file or the whole new one, whatever happens. A link is followed.
static bool replace_file(const char *path, const char *bytes, size_t size, mode_t new_mode) {
    Path real, draft = {""};
    struct stat old;
    if (!realpath(path, real.text))
        snprintf(real.text, sizeof real.text, "%s", path);
    append(draft.text, sizeof draft.text, "%s.%d-%d.part", real.text, getpid(), gettid());
    hold_signals(true);
    const int fd = open(draft.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, new_mode);
    if (fd >= 0 && stat(real.text, &old) == 0)
        fchmod(fd, old.st_mode & 0777);
    int error = fd < 0 ? errno : write_all(fd, bytes, size);
    if ((fd >= 0 && close(fd) != 0) || (!error && rename(draft.text, real.text) != 0))
        error = errno;
    if (error)
        unlink(draft.text);
    hold_signals(false);
    errno = error;
    return !error;
}

#endif
