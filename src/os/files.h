// Whole files: scratch ones, copying and writing.
#ifndef OS_FILES_H
#define OS_FILES_H

#include "folders.h"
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

// Copies `from`, from its start, and rewinds `to`. Returns whether it worked.
static bool copy_file(int from, int to) {
    off_t offset = 0;
    ssize_t copied;
    while ((copied = sendfile(to, from, &offset, 1 << 30)) > 0)
        continue;
    return copied == 0 && lseek(to, 0, SEEK_SET) == 0;
}

// Fails with EEXIST if there is such a file already.
static int create_file(const char *folder, const char *name) {
    return open(path_in(folder, name).text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

// Leaves a file of that name as it is.
static bool supply_file(const char *folder, const char *name, const char *text) {
    const int fd = create_file(folder, name);
    const bool is_there = fd < 0 ? errno == EEXIST : write_all(fd, text, strlen(text)) == 0;
    close_if_open(fd);
    return is_there;
}

#endif
