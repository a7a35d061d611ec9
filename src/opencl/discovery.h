// Finding OpenCL devices, and choosing among them.
//
// Asking a CPU runtime for its devices starts a thread on every core. So those platforms come late
// in the list, and the search stops as soon as it has what was asked for. Emulators come last of
// all.
#ifndef OPENCL_DISCOVERY_H
#define OPENCL_DISCOVERY_H

#include "../engine/worker.h"
#include "../os/crash.h"
#include "environment.h"
#include "info.h"

#define INSTALL_HINT                                                                               \
    "install your GPU's OpenCL driver, or PoCL for the CPU (apt install pocl-opencl-icd)"

enum { MAX_PLATFORMS = 32 };

// What --device asks for. All zero means the default.
typedef struct {
    uint64_t indices;     // one bit each
    cl_device_type types; // CL_DEVICE_TYPE_ALL for "all"
    bool past_the_list;   // an index that no list could hold
} DeviceRequest;

typedef struct {
    bool has_looked;
    size_t count;
    DeviceInfo at[MAX_WORKERS];
} DeviceList;

typedef struct {
    cl_platform_id id;
    char name[NAME_BYTES], version[NAME_BYTES];
} Platform;

static bool is_cpu_runtime(const Platform *platform) {
    return is_pocl(platform->name) || strcmp(platform->name, "Intel(R) OpenCL") == 0;
}

// The loader gives platforms in the order of the files in a folder, which differs between machines.
static int compare_platforms(const void *first, const void *second) {
    const Platform *a = first, *b = second;
    const int by_class = is_cpu_runtime(a) - is_cpu_runtime(b), by_name = strcmp(a->name, b->name);
    return by_class ? by_class : by_name ? by_name : strcmp(a->version, b->version);
}

static size_t find_platforms(Platform platforms[MAX_PLATFORMS]) {
    cl_platform_id ids[MAX_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, ids, &count) != CL_SUCCESS)
        return 0;
    count = min32(count, MAX_PLATFORMS);
    for (cl_uint i = 0; i < count; i++) {
        platforms[i] = (Platform){.id = ids[i]};
        clGetPlatformInfo(ids[i], CL_PLATFORM_NAME, NAME_BYTES - 1, platforms[i].name, NULL);
        clGetPlatformInfo(ids[i], CL_PLATFORM_VERSION, NAME_BYTES - 1, platforms[i].version, NULL);
    }
    qsort(platforms, count, sizeof *platforms, compare_platforms);
    return count;
}

// Adds either the platform's emulators or its other devices. Returns whether it left any out.
static bool add_devices(DeviceList *list, const Platform *platform, bool takes_emulators) {
    cl_device_id ids[MAX_WORKERS];
    cl_uint count = 0;
    bool has_left_some = false;
    if (clGetDeviceIDs(platform->id, CL_DEVICE_TYPE_ALL, MAX_WORKERS, ids, &count) != CL_SUCCESS)
        return false; // a platform may have no devices
    for (cl_uint i = 0; i < min32(count, MAX_WORKERS) && list->count < MAX_WORKERS; i++) {
        DeviceInfo info = {.platform = platform->id, .id = ids[i], .index_in_platform = i};
        memcpy(info.platform_name, platform->name, NAME_BYTES);
        describe_device(&info);
        if (is_emulator(&info) == takes_emulators)
            list->at[list->count++] = info;
        else
            has_left_some = true;
    }
    return has_left_some;
}

// The usable devices of any of these types, one bit each.
static uint64_t devices_of_type(const DeviceList *list, cl_device_type types) {
    uint64_t found = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!list->at[i].flaw && list->at[i].type & types)
            found |= UINT64_C(1) << i;
    return found;
}

static bool is_default_request(DeviceRequest request) {
    return !request.indices && !request.types && !request.past_the_list;
}

static bool search_can_stop(const DeviceList *list, DeviceRequest request) {
    if (is_default_request(request))
        return devices_of_type(list, CL_DEVICE_TYPE_GPU) != 0;
    return !request.types && !request.past_the_list &&
           !(request.indices & ~devices_of_type(list, CL_DEVICE_TYPE_ALL));
}

// Lists devices, always in the same order, until the request can be met.
static void find_devices(DeviceList *list, DeviceRequest request) {
    if (!list->has_looked)
        prepare_environment();
    list->has_looked = true;
    list->count = 0;
    const sigset_t mask = defer_stop_signals();
    now_doing("the OpenCL drivers were starting");

    Platform platforms[MAX_PLATFORMS];
    bool has_emulators[MAX_PLATFORMS] = {false};
    const size_t count = find_platforms(platforms);
    for (size_t i = 0; i < count && !search_can_stop(list, request); i++)
        has_emulators[i] = add_devices(list, &platforms[i], false);
    for (size_t i = 0; i < count && !search_can_stop(list, request); i++)
        if (has_emulators[i])
            add_devices(list, &platforms[i], true);

    now_doing(NULL);
    claim_signals();
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

// A GPU, else an accelerator, else a CPU, else an emulator, but none of `excluded`. 0 if there is
// none.
static uint64_t default_device(const DeviceList *list, uint64_t excluded) {
    static const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR,
                                           CL_DEVICE_TYPE_CPU};
    uint64_t emulators = 0, found = 0;
    for (size_t i = 0; i < list->count; i++)
        emulators |= (uint64_t)is_emulator(&list->at[i]) << i;
    for (size_t i = 0; i < COUNT_OF(types) && !found; i++)
        found = devices_of_type(list, types[i]) & ~emulators & ~excluded;
    if (!found)
        found = devices_of_type(list, CL_DEVICE_TYPE_ALL) & emulators & ~excluded;
    return found & (0 - found); // the lowest bit
}

// The devices to use, one bit each. 0 if any that was asked for is missing.
static uint64_t choose_devices(const DeviceList *list, DeviceRequest request) {
    if (is_default_request(request))
        return default_device(list, 0);
    if (request.past_the_list || request.indices & ~devices_of_type(list, CL_DEVICE_TYPE_ALL))
        return 0;
    if (request.types == (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU) &&
        !(devices_of_type(list, CL_DEVICE_TYPE_GPU) && devices_of_type(list, CL_DEVICE_TYPE_CPU)))
        return 0;
    const uint64_t by_type = devices_of_type(list, request.types);
    return request.types && !by_type ? 0 : request.indices | by_type;
}

#endif
