// Finding the devices that the options ask for, and --list-devices.
#ifndef CLI_DEVICES_H
#define CLI_DEVICES_H

#include "run.h"

static void list_devices(Writer *out, DeviceList *list) {
    find_devices(list, (DeviceRequest){.types = CL_DEVICE_TYPE_ALL});
    for (size_t i = 0; i < list->count; i++) {
        const DeviceInfo *info = &list->at[i];
        put_line(out, "%zu %s %s (%s, %u compute units, %" PRIu64 " MiB)%s%s", i,
                 device_type_name(info), info->name, info->platform_name, info->compute_units,
                 info->memory >> 20, info->flaw ? " not usable: " : "",
                 info->flaw ? info->flaw : "");
    }
    if (list->count == 0)
        note("no OpenCL device found; " INSTALL_HINT);
}

// `--kernel FILE` is short for --kernel-cache, but whoever types it hopes to run the file.
static const char *cache_folder(const char *path) {
    struct stat file;
    if (!path || (stat(path, &file) == 0 ? S_ISDIR(file.st_mode) : !ends_with(path, ".cl")))
        return path;
    note("--kernel-cache takes a folder, so %s was not run and nothing is cached; these answers "
         "come from clbatch's own kernels. To try a kernel of yours, use --judge",
         path);
    return NULL;
}

// Returns whether the fleet now has devices in use.
static bool find_wanted_devices(Fleet *fleet, const Options *options) {
    fleet->max_memory = options->max_memory;
    fleet->cache.folder = cache_folder(options->values[OPTION_KERNEL_CACHE]);
    unpack_driver_cache(&fleet->cache);
    find_devices(&fleet->list, options->devices);
    find_driver_cache(&fleet->cache);
    fleet_use(fleet, choose_devices(&fleet->list, options->devices));
    return fleet->in_use != 0;
}

static void explain_missing_device(const DeviceList *list, const Options *options) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->at[i].flaw && options->devices.indices >> i & 1) {
            note("device %zu (%s) cannot be used: %s", i, list->at[i].name, list->at[i].flaw);
            return;
        }
    }
    if (options->given[OPTION_DEVICE])
        note("--device %s: no such OpenCL device; see --list-devices",
             options->values[OPTION_DEVICE]);
    else
        note("no OpenCL device found; " INSTALL_HINT);
}

#endif
