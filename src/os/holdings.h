// What an untrusted process keeps in its folder. The warden looks while the process runs, so this
// allocates nothing and follows no link.
#ifndef OS_HOLDINGS_H
#define OS_HOLDINGS_H

#include "../core/base.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

typedef struct {
    uint64_t most_files; // the count stops once it is past this
    uid_t new_owner;     // or 0; each file is handed to this user on the way
    uint64_t files, bytes;
} Holdings;

// A folder that cannot be read, or lies too deep, could hide any number of files.
// NOLINTNEXTLINE(misc-no-recursion)
static void count_holdings(Holdings *holdings, int parent, const char *name, int depth) {
    enum { DEEPEST = 256 };
    struct stat file;
    if (fstatat(parent, name, &file, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    holdings->files++;
    holdings->bytes += (uint64_t)file.st_size;
    if (holdings->new_owner && file.st_uid != holdings->new_owner &&
        fchownat(parent, name, holdings->new_owner, holdings->new_owner, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    if (!S_ISDIR(file.st_mode))
        return;
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (depth == DEEPEST || (folder < 0 ? errno == EACCES : !(file.st_mode & S_IXUSR)))
        holdings->files += holdings->most_files;
    struct dirent64 room[8];
    for (ssize_t size; holdings->files <= holdings->most_files &&
                       (size = getdents64(folder, room, sizeof room)) > 0;) {
        for (const struct dirent64 *entry = room; (const char *)entry < (char *)room + size;
             entry = (const void *)((const char *)entry + entry->d_reclen))
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                count_holdings(holdings, folder, entry->d_name, depth + 1);
    }
    close(folder);
}

#endif
