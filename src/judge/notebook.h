// What a judged process and the judge tell each other. The judge writes which device to use, and
// the process keeps notes on its OpenCL calls. It is shared memory, so the notes survive a crash.
//
// This file stands alone, because the stand-in GPU is compiled with it on the judge's machine.
#ifndef JUDGE_NOTEBOOK_H
#define JUDGE_NOTEBOOK_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include "recording.h"

#include <CL/cl.h>
#include <ctype.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { NOTEBOOK_FD = 3 };

// It holds a path of the notebook, since a program may close its descriptors for its children.
#define NOTEBOOK_VARIABLE "CLBATCH_NOTEBOOK"

// No GPU takes a larger group. NVIDIA's take no deeper one, and no more local or constant memory.
enum {
    GPU_GROUP_ITEMS = 1024,
    GPU_GROUP_DEPTH = 64,
    GPU_LOCAL_BYTES = 48 << 10,
    GPU_CONSTANT_BYTES = 64 << 10
};

// An H100's. Many hosts size their launches by these, and the estimate is for that card.
enum { GPU_UNITS = 132, GPU_WARP_ITEMS = 32 };

// The ways in which a GPU is apart from the host, and which a CPU is made to copy. Each can be
// switched off, to learn whether it is what makes a submission fail.
typedef enum {
    APART_GARBAGE,
    APART_HOST_POINTER,
    APART_MAP,
    APART_LATE_READ,
    APART_LATE_WRITE,
    APART_UNMAP,
    APART_MULTIPLY,
    APART_HEAP,       // what malloc gives holds garbage, as it does sooner or later
    APART_LOCAL,      // so does local memory; this and the next are the witness's
    APART_CONVERSION, // from a real to an integer saturates
    APART_COUNT
} Apartness;

// What the stand-in can see a program do.
typedef enum {
    SEEN_RELEASED,
    SEEN_STRAY,
    SEEN_MAPPED,
    SEEN_SHARED_KERNEL,
    SEEN_UNORDERED,
    SEEN_UNENDED_SOURCE,
    SEEN_LATER_FEATURE, // of OpenCL C, in a program that has named no version
    SEEN_LARGE_LOCAL,
    SEEN_LARGE_CONSTANT,
    SEEN_LARGE_GROUP,
    SEEN_LACKED_FORMAT,   // of an image, which a GPU has
    SEEN_LACKED_FUNCTION, // perhaps: a build as OpenCL C 2 has failed on a built-in one
    SEEN_PARTIAL_STORE,   // the host has set a part of a buffer, or made an image
    SEEN_COUNT
} Seen;

// Something that is a fault only if a kernel writes one of its arguments.
typedef struct {
    uint32_t what;  // a Seen
    char call[64];  // that did it, or empty if there is none
    char write[96]; // the kernel's name, a blank and the argument's index
} SeenIfWritten;

typedef struct {
    char platform_name[128]; // empty for the first, as under Oclgrind
    char platform_version[128];
    uint32_t device_index; // within the platform
    uint32_t gpus;         // how many a program is to see
    uint32_t is_under_oclgrind, is_real_gpu;
    uint32_t ignores_access; // CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY are dropped
    uint32_t has_garbage;    // in new buffers, even under Oclgrind
    uint32_t switched_off;   // one bit for each Apartness
    uint32_t is_unfused;     // a kernel's multiplications and additions are kept apart
    char build_options[64];
    char driver[4096];   // the library that has the platform
    uint64_t file_bytes; // the room for a snapshot ends here; it is 0 if none is wanted

    // A submission can overwrite these, so the judge treats them as any other text of its.
    uint64_t calls, launches, kernel_nanoseconds;
    uint32_t gpus_asked_for, contexts;
    uint32_t applied;          // one bit for each Apartness
    char seen[SEEN_COUNT][64]; // the first call that did it, or empty
    SeenIfWritten if_written[16];
    cl_int status; // of the first call that failed, or CL_SUCCESS
    char call[64];
    char detail[256]; // what the call was given
    char build_log[1 << 14];
    uint32_t failed_source; // where the text that this log is about starts in `sources`
    char sources[1 << 20];  // each different text that was built, with a zero after it
    Recording recording;
} Notebook;

// Or NULL.
static inline Notebook *open_notebook(int file) {
    void *shared = mmap(NULL, sizeof(Notebook), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return shared == MAP_FAILED ? NULL : shared;
}

// Programs ask questions that may well fail, and go on.
static inline int is_question(const char *call) {
    return strncmp(call, "clGet", 5) == 0 && strstr(call, "Info");
}

static inline int is_build_failure(cl_int status) {
    return status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
           status == CL_LINK_PROGRAM_FAILURE;
}

// Returns whether this failure is the one that is kept: the first, or the first after a question.
static inline int note_failure(Notebook *notebook, const char *call, cl_int status) {
    if (status == CL_SUCCESS ||
        (notebook->status != CL_SUCCESS && (is_question(call) || !is_question(notebook->call))))
        return 0;
    notebook->status = status;
    snprintf(notebook->call, sizeof notebook->call, "%s", call);
    return 1;
}

static inline void note_build_log(Notebook *notebook, cl_program program, cl_device_id device) {
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == 0)
        snprintf(notebook->build_log, sizeof notebook->build_log, "%s", log);
    free(log);
}

// Returns where it is kept. That is an empty text if there is no room.
static inline uint32_t note_source(Notebook *notebook, const char *text) {
    char *at = notebook->sources;
    while (*at && strcmp(at, text) != 0)
        at += strlen(at) + 1;
    if (strlen(text) + 2 < sizeof notebook->sources - (size_t)(at - notebook->sources))
        memcpy(at, text, strlen(text));
    return (uint32_t)(at - notebook->sources);
}

// Whether it is switched on. The judge is told that it has mattered.
static inline int applies_in(Notebook *notebook, Apartness apartness) {
    if (!(notebook->applied >> apartness & 1))
        __atomic_or_fetch(&notebook->applied, 1U << apartness, __ATOMIC_SEQ_CST);
    return !(notebook->switched_off >> apartness & 1);
}

static inline cl_int check_group(Notebook *notebook, const size_t group[3]) {
    const cl_int status = (double)group[0] * (double)group[1] * (double)group[2] > GPU_GROUP_ITEMS
                              ? CL_INVALID_WORK_GROUP_SIZE
                          : group[2] > GPU_GROUP_DEPTH ? CL_INVALID_WORK_ITEM_SIZE
                                                       : CL_SUCCESS;
    if (status != CL_SUCCESS)
        *notebook->seen[SEEN_LARGE_GROUP] = '*';
    return status;
}

// The specification's default. NVIDIA and PoCL 7 take 3.0 instead, which other drivers do not.
#define DEFAULT_LANGUAGE "-cl-std=CL1.2"

#define OTHER_SPACE_SIGN "changes address space of pointer"
#define PROGRAM_SCOPE_SIGN "program scope variable must reside in"

#define WERROR_DETAIL "its option -Werror makes an error of every warning"

// A GPU's mul24 and mad24 multiply only 24 bits of their operands, unless its compiler happens to
// simplify them. A CPU's multiply all 32. The pragma is for a CPU that warns of wide vectors.
static const char narrow_multiply[] =
    "#ifdef __x86_64__\n#pragma clang diagnostic ignored \"-Wpsabi\"\n#endif\n"
    "#define NARROW_(T) inline __attribute__((overloadable, always_inline)) T "
    "mad24_(T a, T b, T c) { return mad24(a << 8 >> 8, b << 8 >> 8, c); } "
    "inline __attribute__((overloadable, always_inline)) T mul24_(T a, T b) { return mad24_(a, b, "
    "(T)0); }\n"
    "#define BOTH_(N) NARROW_(int##N) NARROW_(uint##N)\n"
    "BOTH_() BOTH_(2) BOTH_(3) BOTH_(4) BOTH_(8) BOTH_(16)\n"
    "#undef mul24\n#undef mad24\n#define mul24 mul24_\n#define mad24 mad24_\n#line 1\n";

static const char wide_multiply[] = "#undef mul24\n#undef mad24\n"
                                    "#define mul24(a, b) ((a) * (b))\n"
                                    "#define mad24(a, b, c) ((a) * (b) + (c))\n#line 1\n";

// Whether the text could call mul24 or mad24, if only in a file that it includes. utils.h does not.
static inline int may_multiply_narrowly(const char *text) {
    for (const char *at = text; (at = strstr(at, "include")); at++)
        if (strncmp(at, "include \"utils.h\"", 17) != 0)
            return 1;
    return strstr(text, "mul24") || strstr(text, "mad24");
}

// What must go before a kernel's text, for every device to compute alike. It changes nothing in a
// kernel that has no such call, so it is left out only to save time.
static inline const char *prelude_for(Notebook *notebook, const char *text) {
    if (notebook->is_under_oclgrind || !may_multiply_narrowly(text))
        return "";
    return applies_in(notebook, APART_MULTIPLY) ? narrow_multiply : wide_multiply;
}

// A #line directive would falsify a fault's line, and `long long` has 128 bits, which Oclgrind
// cannot run. Nothing moves in the text. Returns whether it has changed.
static inline int simplify_for_oclgrind(char *text) {
    int is_changed = 0;
    for (char *at = text; (at = strstr(at, "#line ")); at++)
        if (at == text || at[-1] == '\n')
            at[0] = at[1] = '/', is_changed = 1;
    for (char *at = text; (at = strstr(at, "long long")); at++)
        if ((at == text || !isalnum((unsigned char)at[-1])) && !isalnum((unsigned char)at[9]) &&
            at[9] != '_')
            memset(at, ' ', 4), is_changed = 1;
    return is_changed;
}

// A CPU's driver keeps the private arrays of a whole work-group on one thread's stack.
static inline void enlarge_stacks(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 20);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

static inline int is_chosen_platform(const Notebook *notebook, cl_platform_id platform,
                                     __typeof__(clGetPlatformInfo) *get_info) {
    char name[sizeof notebook->platform_name] = "", version[sizeof notebook->platform_version] = "";
    get_info(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    get_info(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    return !*notebook->platform_name || (strcmp(name, notebook->platform_name) == 0 &&
                                         strcmp(version, notebook->platform_version) == 0);
}

// The three functions are the driver's own. Returns NULL if the device is not there.
static inline cl_device_id find_chosen_device(const Notebook *notebook,
                                              __typeof__(clGetPlatformIDs) *get_platforms,
                                              __typeof__(clGetPlatformInfo) *get_info,
                                              __typeof__(clGetDeviceIDs) *get_devices,
                                              cl_platform_id *platform) {
    enum { MOST = 64 };
    cl_platform_id platforms[MOST] = {0};
    cl_device_id devices[MOST] = {0};
    cl_uint count = 0;
    get_platforms(MOST, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST; i++) {
        *platform = platforms[i];
        if (is_chosen_platform(notebook, *platform, get_info) &&
            get_devices(*platform, CL_DEVICE_TYPE_ALL, MOST, devices, NULL) == CL_SUCCESS)
            return devices[notebook->device_index % MOST];
    }
    return NULL;
}

#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(notebook_source)
#endif

#endif
