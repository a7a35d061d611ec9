// --kernel-cache: compiled programs as files.
//
// A damaged binary can abort a driver, so an entry is used only if its key, size and checksum all
// hold. Entries are written under a temporary name and renamed, so processes can share a folder.
#ifndef CACHE_H
#define CACHE_H

#include "../core/hash.h"
#include "../os/folders.h"

enum { MAX_CACHED_BYTES = 1 << 26 };

// All the devices of a run share one.
typedef struct {
    const char *folder; // or NULL for no cache
    bool failure_was_noted;

    // See driver_cache.h.
    Path driver_folder; // empty if there is none, or it is not known
    bool packs_driver_cache, has_new_history, has_new_kernel;
} KernelCache;

// The binary follows this, and the file ends with it.
typedef struct {
    uint64_t key, size, checksum;
} CacheHeader;

static uint64_t hash_strings(uint64_t hash, const char *const *strings, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = hash_bytes(hash, strings[i], strlen(strings[i]) + 1);
    return hash;
}

static void entry_path(char path[PATH_MAX], const char *folder, uint64_t key, const char *ending) {
    snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%s", folder, key, ending);
}

// Returns the binary, to be freed, or NULL if there is no sound entry.
static unsigned char *cache_load(const char *folder, uint64_t key, size_t *size) {
    char path[PATH_MAX];
    entry_path(path, folder, key, ".bin");
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    CacheHeader header;
    unsigned char *binary = NULL;
    const bool sound = fread(&header, sizeof header, 1, file) == 1 && header.key == key &&
                       header.size > 0 && header.size <= MAX_CACHED_BYTES &&
                       (binary = malloc(header.size)) && fread(binary, header.size, 1, file) == 1 &&
                       getc(file) == EOF &&
                       hash_bytes(HASH_START, binary, header.size) == header.checksum;
    fclose(file);
    if (!sound) {
        free(binary);
        return NULL;
    }
    *size = header.size;
    return binary;
}

// Returns whether it worked; if not, errno says why.
static bool write_entry(const char *folder, uint64_t key, const unsigned char *binary,
                        size_t size) {
    char temporary[PATH_MAX], path[PATH_MAX];
    entry_path(temporary, folder, key, ".XXXXXX");
    entry_path(path, folder, key, ".bin");
    const int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return false;
    const CacheHeader header = {key, size, hash_bytes(HASH_START, binary, size)};
    errno = ENOSPC; // what a short write means
    bool written = write(fd, &header, sizeof header) == sizeof header &&
                   write(fd, binary, size) == (ssize_t)size &&
                   fchmod(fd, 0644) == 0; // a grader fills the cache for other users
    written = close(fd) == 0 && written && rename(temporary, path) == 0;
    const int error = errno;
    if (!written)
        unlink(temporary);
    errno = error;
    return written;
}

static void cache_store(KernelCache *cache, uint64_t key, const unsigned char *binary,
                        size_t size) {
    if (make_folder(cache->folder, 0777) && write_entry(cache->folder, key, binary, size))
        return;
    if (!__atomic_exchange_n(&cache->failure_was_noted, true, __ATOMIC_SEQ_CST))
        note("cannot save to the kernel cache %s: %s; kernels are compiled on each run",
             cache->folder, strerror(errno));
}

#endif
