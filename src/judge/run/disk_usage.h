// What an untrusted process keeps in its folder. The supervisor looks while the process runs, so
// this allocates nothing and follows no link.
#ifndef JUDGE_RUN_DISK_USAGE_H
#define JUDGE_RUN_DISK_USAGE_H

#include "../../core/base.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

typedef struct {
    uint64_t most_files; // the count stops once it is past this
    uid_t new_owner;     // or 0; each file is handed to this user on the way
    uint64_t files, bytes;
} DiskUsage;

// A folder that cannot be read, or lies too deep, could hide any number of files.
// NOLINTNEXTLINE(misc-no-recursion)
static void measure_disk_usage(DiskUsage *disk, int parent, const char *name, int depth) {
    enum { DEEPEST = 256 };
    struct stat file;
    if (fstatat(parent, name, &file, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    disk->files++;
    disk->bytes += (uint64_t)file.st_size;
    if (disk->new_owner && file.st_uid != disk->new_owner &&
        fchownat(parent, name, disk->new_owner, disk->new_owner, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    if (!S_ISDIR(file.st_mode))
        return;
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (depth == DEEPEST || (folder < 0 ? errno == EACCES : !(file.st_mode & S_IXUSR)))
        disk->files += disk->most_files;
    struct dirent64 room[8];
    for (ssize_t size;
         disk->files <= disk->most_files && (size = getdents64(folder, room, sizeof room)) > 0;) {
        for (const struct dirent64 *entry = room; (const char *)entry < (char *)room + size;
             entry = (const void *)((const char *)entry + entry->d_reclen))
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                measure_disk_usage(disk, folder, entry->d_name, depth + 1);
    }
    close(folder);
}

#endif
