// What a judged process and the judge tell each other. The judge writes which device to use, and
// the process keeps notes on its OpenCL calls. It is shared memory, so the notes survive a crash.
//
// This file stands alone, because the stand-in GPU is compiled with it on the judge's machine.
#ifndef JUDGE_NOTEBOOK_H
#define JUDGE_NOTEBOOK_H

#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { NOTEBOOK_FD = 3 };

typedef struct {
    char platform_name[128]; // empty for the first, as under Oclgrind
    char platform_version[128];
    uint32_t device_index; // within the platform
    uint32_t gpus;         // how many a program is to see

    // A submission can overwrite these, so the judge treats them as any other text of its.
    uint64_t launches;
    uint32_t gpus_asked_for, contexts;
    cl_int status; // of the first call that failed, or CL_SUCCESS
    char call[64];
    char detail[256]; // what the call was given
    char build_log[1 << 14];
} Notebook;

// Or NULL.
static inline Notebook *open_notebook(void) {
    void *shared = mmap(NULL, sizeof(Notebook), PROT_READ | PROT_WRITE, MAP_SHARED, NOTEBOOK_FD, 0);
    return shared == MAP_FAILED ? NULL : shared;
}

// Returns whether this is the first failure, which is the one that is kept.
static inline int note_failure(Notebook *notebook, const char *call, cl_int status) {
    if (status == CL_SUCCESS || notebook->status != CL_SUCCESS)
        return 0;
    notebook->status = status;
    snprintf(notebook->call, sizeof notebook->call, "%s", call);
    return 1;
}

// `get_info` is clGetProgramBuildInfo.
static inline void note_build_log(Notebook *notebook, __typeof__(clGetProgramBuildInfo) *get_info,
                                  cl_program program, cl_device_id device) {
    size_t size = 0;
    get_info(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && get_info(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS)
        snprintf(notebook->build_log, sizeof notebook->build_log, "%s", log);
    free(log);
}

static inline int is_chosen_platform(const Notebook *notebook, cl_platform_id platform) {
    char name[sizeof notebook->platform_name] = "", version[sizeof notebook->platform_version] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    return !*notebook->platform_name || (strcmp(name, notebook->platform_name) == 0 &&
                                         strcmp(version, notebook->platform_version) == 0);
}

// The two functions are clGetPlatformIDs and clGetDeviceIDs. Returns NULL if it is not there.
static inline cl_device_id find_chosen_device(const Notebook *notebook,
                                              __typeof__(clGetPlatformIDs) *get_platforms,
                                              __typeof__(clGetDeviceIDs) *get_devices,
                                              cl_platform_id *platform) {
    enum { MOST = 64 };
    cl_platform_id platforms[MOST] = {0};
    cl_device_id devices[MOST] = {0};
    cl_uint count = 0;
    get_platforms(MOST, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST; i++) {
        *platform = platforms[i];
        if (is_chosen_platform(notebook, *platform) &&
            get_devices(*platform, CL_DEVICE_TYPE_ALL, MOST, devices, NULL) == CL_SUCCESS)
            return devices[notebook->device_index % MOST];
    }
    return NULL;
}

#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(notebook_source)
#endif

#endif
