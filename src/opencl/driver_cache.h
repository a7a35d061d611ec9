// NVIDIA's own cache of compiled kernels, which is a folder.
//
// Only that cache holds machine code: a binary that the driver hands out is PTX, which must still
// be assembled. But the driver ignores a folder that it cannot write. So --kernel-cache keeps the
// folder's files packed in one entry, and each run unpacks them into its temporary folder.
#ifndef OPENCL_DRIVER_CACHE_H
#define OPENCL_DRIVER_CACHE_H

#include "cache.h"

#include <fts.h>

#define PACKED_FOLDER_KEY UINT64_C(0)

// In the entry, each file's bytes follow one of these.
typedef struct {
    char name[56]; // within the folder
    uint64_t size;
} PackedFile;

static void unpack_file(const char *folder, const PackedFile *file, const unsigned char *bytes) {
    const Path path = path_in(folder, file->name);
    make_folder(folder_of(path.text).text, 0700);
    FILE *stream = fopen(path.text, "wbe");
    if (!stream)
        return;
    const bool is_written = fwrite(bytes, 1, file->size, stream) == file->size;
    if (fclose(stream) != 0 || !is_written)
        unlink(path.text);
}

// To be called before any driver loads.
static void unpack_driver_cache(KernelCache *cache) {
    if (!cache->folder || !temporary_folder())
        return;
    const Path folder = path_in(temporary_folder(), "nvidia");
    cache->packs_driver_cache =
        make_folder(folder.text, 0700) && setenv("CUDA_CACHE_PATH", folder.text, 1) == 0;
    size_t size = 0, at = 0;
    unsigned char *packed = cache_load(cache->folder, PACKED_FOLDER_KEY, &size);
    for (PackedFile file; at + sizeof file <= size; at += file.size) {
        memcpy(&file, packed + at, sizeof file);
        at += sizeof file;
        unpack_file(folder.text, &file, packed + at);
    }
    free(packed);
}

// Notes which folder the driver keeps its kernels in, if any. prepare_environment comes first.
static void find_driver_cache(KernelCache *cache) {
    const char *named = getenv("CUDA_CACHE_PATH"), *home = getenv("HOME"),
               *disabled = getenv("CUDA_CACHE_DISABLE");
    cache->driver_folder = (Path){""};
    if (disabled && strcmp(disabled, "1") == 0)
        return;
    if (named)
        append(cache->driver_folder.text, PATH_MAX, "%s", named);
    else if (home)
        cache->driver_folder = path_in(home, ".nv/ComputeCache");
}

// Returns whether it worked.
static bool pack_file(FILE *packed, const FTSENT *found, size_t folder_length) {
    PackedFile file = {.size = (uint64_t)found->fts_statp->st_size};
    const int length = snprintf(file.name, sizeof file.name, "%s", found->fts_path + folder_length);
    FILE *stream = fopen(found->fts_path, "rbe");
    void *bytes = malloc(file.size + 1);
    const bool is_packed = length < (int)sizeof file.name && stream && bytes &&
                           fread(bytes, 1, file.size, stream) == file.size &&
                           fwrite(&file, sizeof file, 1, packed) == 1 &&
                           fwrite(bytes, 1, file.size, packed) == file.size;
    free(bytes);
    if (stream)
        fclose(stream);
    return is_packed;
}

// To be called once no device is building. A folder that is only read is no cause for a note,
// unless it lacked a kernel.
static void pack_driver_cache(KernelCache *cache) {
    if (!cache->packs_driver_cache || !cache->has_new_history)
        return;
    cache->has_new_history = false;
    char *bytes = NULL, *const roots[] = {cache->driver_folder.text, NULL};
    size_t size = 0;
    FILE *packed = open_memstream(&bytes, &size);
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    bool is_whole = packed && walk;
    for (const FTSENT *found; is_whole && (found = fts_read(walk));)
        is_whole = found->fts_info != FTS_F || pack_file(packed, found, strlen(roots[0]) + 1);
    if (walk)
        fts_close(walk);
    if (packed && fclose(packed) == 0 && is_whole) {
        if (cache->has_new_kernel)
            cache_store(cache, PACKED_FOLDER_KEY, (unsigned char *)bytes, size);
        else
            write_entry(cache->folder, PACKED_FOLDER_KEY, (unsigned char *)bytes, size);
    }
    free(bytes);
}

#endif
