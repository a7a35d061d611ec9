// Finding OpenCL devices, and choosing among them.
//
// Asking a CPU runtime for its devices starts a thread on every core. So those platforms come last
// in the list, and the search stops as soon as it has what was asked for.
#ifndef DISCOVERY_H
#define DISCOVERY_H

#include "../engine/worker.h"
#include "../os/folders.h"
#include "api.h"

#define INSTALL_HINT                                                                               \
    "install your GPU's OpenCL driver, or PoCL for the CPU (apt install pocl-opencl-icd)"

enum { MAX_PLATFORMS = 32, NAME_BYTES = 128 };

// What --device asks for. All zero means the default.
typedef struct {
    uint64_t indices;     // one bit each
    cl_device_type types; // CL_DEVICE_TYPE_ALL for "all"
    bool past_the_list;   // an index that no list could hold
} DeviceRequest;

typedef struct {
    cl_platform_id platform;
    cl_device_id id;
    char name[NAME_BYTES], platform_name[NAME_BYTES];
    char version[NAME_BYTES], driver_version[NAME_BYTES];
    cl_device_type type;
    cl_ulong memory, max_buffer, local_memory;
    size_t max_group;
    cl_uint compute_units, megahertz, vector_width;
    bool has_int64, has_mma;
    bool usable; // available, with a compiler, and it answered every question
} DeviceInfo;

typedef struct {
    size_t count;
    DeviceInfo at[MAX_WORKERS];
} DeviceList;

static bool ask(const DeviceInfo *info, cl_device_info question, void *answer, size_t size) {
    return clGetDeviceInfo(info->id, question, size, answer, NULL) == CL_SUCCESS;
}

#define ASK(info, question, variable) ask(info, question, &(variable), sizeof(variable))

// Shortens the answer to fit.
static bool ask_name(const DeviceInfo *info, cl_device_info question, char name[NAME_BYTES]) {
    char whole[1024] = "";
    const bool answered = ask(info, question, whole, sizeof whole - 1);
    snprintf(name, NAME_BYTES, "%.*s", NAME_BYTES - 1, whole);
    return answered;
}

static void describe_device(DeviceInfo *info) {
    cl_bool available = CL_FALSE, has_compiler = CL_FALSE;
    char profile[NAME_BYTES], extensions[1 << 14] = "";
    size_t item_limits[16] = {0};
    info->usable = ask_name(info, CL_DEVICE_NAME, info->name) &&
                   ASK(info, CL_DEVICE_TYPE, info->type) &&
                   ask_name(info, CL_DEVICE_VERSION, info->version) &&
                   ask_name(info, CL_DRIVER_VERSION, info->driver_version) &&
                   ask_name(info, CL_DEVICE_PROFILE, profile) &&
                   ask(info, CL_DEVICE_EXTENSIONS, extensions, sizeof extensions - 1) &&
                   ASK(info, CL_DEVICE_MAX_COMPUTE_UNITS, info->compute_units) &&
                   ASK(info, CL_DEVICE_MAX_CLOCK_FREQUENCY, info->megahertz) &&
                   ASK(info, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, info->vector_width) &&
                   ASK(info, CL_DEVICE_GLOBAL_MEM_SIZE, info->memory) &&
                   ASK(info, CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->max_buffer) &&
                   ASK(info, CL_DEVICE_LOCAL_MEM_SIZE, info->local_memory) &&
                   ASK(info, CL_DEVICE_MAX_WORK_GROUP_SIZE, info->max_group) &&
                   ASK(info, CL_DEVICE_MAX_WORK_ITEM_SIZES, item_limits) &&
                   ASK(info, CL_DEVICE_AVAILABLE, available) && available &&
                   ASK(info, CL_DEVICE_COMPILER_AVAILABLE, has_compiler) && has_compiler;
    if (!info->usable)
        return;
    info->max_group = min64(info->max_group, item_limits[0]); // groups are one-dimensional
    info->compute_units = max32(info->compute_units, 1);
    info->has_int64 = strcmp(profile, "FULL_PROFILE") == 0 || strstr(extensions, "cles_khr_int64");

    cl_uint generation = 0;
    info->has_mma = strstr(extensions, "cl_nv_device_attribute_query") &&
                    ASK(info, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, generation) && generation >= 8;
}

static bool is_pocl(const char *platform_name) {
    return strcmp(platform_name, "Portable Computing Language") == 0;
}

static bool is_cpu_runtime(const char *platform_name) {
    return is_pocl(platform_name) || strcmp(platform_name, "Intel(R) OpenCL") == 0;
}

// A judge's sandbox has no PATH and no home. Without the first PoCL aborts, since it runs ld, and
// without a cache folder that it can write it lists no devices.
static void make_room_for_pocl(void) {
    setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 0);
    if (getenv("POCL_CACHE_DIR"))
        return;
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char path[PATH_MAX] = "";
    if (cache && *cache)
        snprintf(path, sizeof path, "%s/pocl/kcache", cache);
    else if (home && *home)
        snprintf(path, sizeof path, "%s/.cache/pocl/kcache", home);
    if (!(*path && make_folder(path, 0700)))
        lend_temporary_folder("POCL_CACHE_DIR");
}

// NVIDIA's driver reads these as it loads, so they are set before we know whether it is there.
static void make_room_for_nvidia(void) {
    // It would set up eight hardware queues, a quarter of its start-up. We use one.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
    // With no cache folder it takes nearly two seconds to open a device. An empty one will do.
    const char *home = getenv("HOME");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.nv/ComputeCache", home ? home : "");
    if (!getenv("CUDA_CACHE_PATH") && access(path, W_OK) != 0 && !(home && access(home, W_OK) == 0))
        lend_temporary_folder("CUDA_CACHE_PATH");
}

static void add_devices(DeviceList *list, cl_platform_id platform, const char *platform_name) {
    if (is_pocl(platform_name))
        make_room_for_pocl();
    cl_device_id ids[MAX_WORKERS];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_WORKERS, ids, &count) != CL_SUCCESS)
        return; // a platform may have no devices
    for (cl_uint i = 0; i < count && list->count < MAX_WORKERS; i++) {
        DeviceInfo *info = &list->at[list->count++];
        *info = (DeviceInfo){.platform = platform, .id = ids[i]};
        memcpy(info->platform_name, platform_name, NAME_BYTES);
        describe_device(info);
    }
}

// The usable devices of any of these types, one bit each.
static uint64_t devices_of_type(const DeviceList *list, cl_device_type types) {
    uint64_t found = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i].usable && list->at[i].type & types)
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
    // The ocl-icd loader would wake every platform to sort them.
    setenv("OCL_ICD_PLATFORM_SORT", "none", 0);
    make_room_for_nvidia();
    cl_platform_id platforms[MAX_PLATFORMS];
    char names[MAX_PLATFORMS][NAME_BYTES] = {""};
    cl_uint count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    count = min32(count, MAX_PLATFORMS);
    for (cl_uint i = 0; i < count; i++)
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, NAME_BYTES - 1, names[i], NULL);

    list->count = 0;
    for (int cpu_runtimes = 0; cpu_runtimes <= 1; cpu_runtimes++)
        for (cl_uint i = 0; i < count && !search_can_stop(list, request); i++)
            if (is_cpu_runtime(names[i]) == cpu_runtimes)
                add_devices(list, platforms[i], names[i]);
    claim_signals();
}

// A GPU, else an accelerator, else a CPU. 0 if there is none.
static uint64_t default_device(const DeviceList *list) {
    uint64_t found = devices_of_type(list, CL_DEVICE_TYPE_GPU);
    if (!found)
        found = devices_of_type(list, CL_DEVICE_TYPE_ACCELERATOR);
    if (!found)
        found = devices_of_type(list, CL_DEVICE_TYPE_CPU);
    return found & (0 - found); // the lowest bit
}

// The devices to use, one bit each. 0 if any that was asked for is missing.
static uint64_t choose_devices(const DeviceList *list, DeviceRequest request) {
    if (is_default_request(request))
        return default_device(list);
    if (request.past_the_list || request.indices & ~devices_of_type(list, CL_DEVICE_TYPE_ALL))
        return 0;
    if (request.types == (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU) &&
        !(devices_of_type(list, CL_DEVICE_TYPE_GPU) && devices_of_type(list, CL_DEVICE_TYPE_CPU)))
        return 0;
    const uint64_t by_type = devices_of_type(list, request.types);
    return request.types && !by_type ? 0 : request.indices | by_type;
}

static const char *device_type_name(const DeviceInfo *info) {
    if (info->type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    return info->type & CL_DEVICE_TYPE_CPU ? "cpu" : "accelerator";
}

#endif
