// What earlier runs have learnt about a program on an NVIDIA GPU. It is kept in the driver's own
// cache, and so lasts just as long as the compiled kernels do.
#ifndef OPENCL_HISTORY_H
#define OPENCL_HISTORY_H

#include "device.h"

static bool keeps_history(const Device *device) {
    return device->info->is_nvidia && *device->settings.cache->driver_folder.text;
}

// All zeros if there is none. The driver ignores a cache that it cannot write.
static History load_history(const Device *device, uint64_t key) {
    const char *folder = device->settings.cache->driver_folder.text;
    History history = {0};
    size_t size = 0;
    unsigned char *entry =
        keeps_history(device) && access(folder, W_OK) == 0 ? cache_load(folder, key, &size) : NULL;
    if (size == sizeof history)
        memcpy(&history, entry, sizeof history);
    free(entry);
    return history;
}

// A failure costs later runs only time, so it is not reported.
static void store_history(const Device *device, uint64_t key, History history) {
    KernelCache *cache = device->settings.cache;
    if (!keeps_history(device) || !make_folder(cache->driver_folder.text, 0700))
        return;
    write_entry(cache->driver_folder.text, key, (const unsigned char *)&history, sizeof history);
    __atomic_store_n(&cache->has_new_history, true, __ATOMIC_SEQ_CST);
    if (history.build == BUILD_CACHED)
        __atomic_store_n(&cache->has_new_kernel, true, __ATOMIC_SEQ_CST);
}

#endif
