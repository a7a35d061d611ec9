// What a device says about itself, and what we know of its driver.
#ifndef OPENCL_INFO_H
#define OPENCL_INFO_H

#include "api.h"

enum { NAME_BYTES = 128 };

typedef struct {
    cl_platform_id platform;
    cl_device_id id;
    const char *flaw; // why it cannot be used, or NULL
    char name[NAME_BYTES], platform_name[NAME_BYTES];
    char version[NAME_BYTES], driver_version[NAME_BYTES];
    cl_device_type type;
    cl_ulong memory, max_buffer, local_memory;
    size_t max_group;
    cl_uint index_in_platform, compute_units, megahertz, vector_width;
    bool has_int64, is_nvidia, has_mma, has_wgmma;
} DeviceInfo;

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

static const char *find_flaw(const DeviceInfo *info) {
    cl_bool is_available = CL_FALSE, has_compiler = CL_FALSE, is_little_endian = CL_FALSE;
    if (strncmp(info->version, "OpenCL 1.0", 10) == 0 ||
        strncmp(info->version, "OpenCL 1.1", 10) == 0)
        return "it is older than OpenCL 1.2";
    if (!ASK(info, CL_DEVICE_AVAILABLE, is_available) || !is_available)
        return "it is not available";
    if (!ASK(info, CL_DEVICE_COMPILER_AVAILABLE, has_compiler) || !has_compiler)
        return "it has no compiler";
    if (!ASK(info, CL_DEVICE_ENDIAN_LITTLE, is_little_endian) ||
        !is_little_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        return "its byte order is not the host's";
    return NULL;
}

static void describe_device(DeviceInfo *info) {
    char profile[NAME_BYTES], extensions[1 << 14] = "";
    size_t item_limits[16] = {0};
    const bool has_answered = ask_name(info, CL_DEVICE_NAME, info->name) &&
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
                              ASK(info, CL_DEVICE_MAX_WORK_ITEM_SIZES, item_limits);
    info->flaw = has_answered ? find_flaw(info) : "its driver did not describe it";
    if (info->flaw)
        return;
    info->max_group = min64(info->max_group, item_limits[0]); // groups are one-dimensional
    info->compute_units = max32(info->compute_units, 1);
    info->has_int64 = strcmp(profile, "FULL_PROFILE") == 0 || strstr(extensions, "cles_khr_int64");

    // Before version 580, NVIDIA's assembler refuses the local memory that the wgmma kernel takes.
    cl_uint generation = 0;
    info->is_nvidia = strstr(extensions, "cl_nv_device_attribute_query") &&
                      ASK(info, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, generation);
    info->has_mma = generation >= 8;
    info->has_wgmma = generation == 9 && strtoul(info->driver_version, NULL, 10) >= 580;
}

static bool is_pocl(const char *platform_name) {
    return strcmp(platform_name, "Portable Computing Language") == 0;
}

// Such a device is slow, and may claim to be a GPU or an accelerator.
static bool is_emulator(const DeviceInfo *info) {
    static const char *const signs[] = {"llvmpipe",     "softpipe", "swiftshader", "lavapipe",
                                        "basic render", "emulat",   "simulat",     "oclgrind"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcasestr(info->name, signs[i]) || strcasestr(info->platform_name, signs[i]))
            return true;
    return false;
}

// Whether clbatch has passed its tests on this driver. docs/faults.md has the same list.
static bool is_tested_driver(const DeviceInfo *info) {
    static const char *const pocl_versions[] = {"3.1", "5.0", "6.0", "7.1"};
    for (size_t i = 0; i < COUNT_OF(pocl_versions); i++)
        if (is_pocl(info->platform_name) && info->type & CL_DEVICE_TYPE_CPU &&
            strncmp(info->driver_version, pocl_versions[i], 3) == 0)
            return true;
    return strcmp(info->platform_name, "NVIDIA CUDA") == 0;
}

static const char *device_type_name(const DeviceInfo *info) {
    if (info->type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    return info->type & CL_DEVICE_TYPE_CPU ? "cpu" : "accelerator";
}

#endif
