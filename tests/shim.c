// A preloaded library that stands between clbatch and the OpenCL driver, and makes the driver
// small, faulty or wrong. The environment sets it up:
//
//   SHIM_FAIL=n            the nth call fails...
//   SHIM_STATUS=code       ...with this status (default CL_INVALID_VALUE), or "abort"
//   SHIM_KEEP_FAILING=1    and so do all later ones
//   SHIM_SWEEP=folder      at each call n the process forks, and the child goes on as if SHIM_FAIL
//                          were n. Its out, err, report and status go to folder/n. Threads do not
//                          survive a fork, so this needs POCL_DEVICES=basic
//   SHIM_ONLY=name         only calls of this function count
//   SHIM_THREAD=main|other only calls on that thread count: the first device's, or the others'
//   SHIM_GROUP, SHIM_KERNEL_GROUP, SHIM_LOCAL_MEMORY, SHIM_BUFFER, SHIM_VECTOR_WIDTH, SHIM_TYPE
//                          what the device reports; groups and buffers are held to it
//   SHIM_MEMORY=bytes      creating buffers past this total fails; with SHIM_LAZY=1, launching does
//   SHIM_NVIDIA=n          the device claims to be NVIDIA's, of that generation. Each build looks
//                          for a file of its own in CUDA_CACHE_PATH, counts it, and leaves it there
//   SHIM_DRIVER, SHIM_MEGAHERTZ
//                          the driver's version, and the device's clock
//   SHIM_PATIENT=1         making a context lasts until the threads have ended that were started
//                          since the devices were listed
//   SHIM_NO_INT64=1        the device has the embedded profile
//   SHIM_FROM, SHIM_TO     the first is replaced by the second in the kernels' text; if it is never
//                          found, the run ends with status 99. SHIM_FROM2 and SHIM_TO2 make
//                          a second change, and so on
//   SHIM_ROLLED=1          loops are not unrolled, which changes no result and compiles sooner
//   SHIM_FLIP=n            from the nth read on, the lowest bit of what is read is flipped
//   SHIM_DROP=n            from the nth launch on, no kernel runs, and only its event says so...
//   SHIM_SILENT=1          ...or not even that
//   SHIM_ONCE=1            SHIM_FLIP and SHIM_DROP befall only the nth
//   SHIM_NAME, SHIM_VERSION, SHIM_BIG_ENDIAN
//                          what the device says it is
//   SHIM_FIRST_DEVICE=1    those three, SHIM_TYPE and SHIM_DROP apply to the first device only
//   SHIM_DISGUISE=1        platforms have unknown names; SHIM_REVERSE=1 turns their order round
//   SHIM_PLATFORM=name     what every platform is called
//   SHIM_REPORT=path       counts are written there at exit, one `name value` a line, and then the
//                          options of each program that was launched
#include "../src/core/hash.h"
#include "../src/opencl/api.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { MAX_CHANGES = 8 };

static struct {
    long calls, launches, compiles, loads, buffers, live_objects, live_bytes, peak_bytes,
        replacements[MAX_CHANGES], reads, late_settings, cache_hits;
} counts;

static cl_device_id first_device;
static long threads_at_listing;

static long branched_at; // the call that fails in a child of a sweep, or 0

static char launched_options[1 << 14];
static pthread_mutex_t options_lock = PTHREAD_MUTEX_INITIALIZER;

static long add(long *count, long more) { // NOLINT(readability-non-const-parameter)
    return __atomic_add_fetch(count, more, __ATOMIC_SEQ_CST);
}

static long setting(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 0) : 0;
}

// Whether the fault of that name befalls the nth launch or read.
static bool is_due(long nth, const char *name) {
    return setting(name) && (setting("SHIM_ONCE") ? nth == setting(name) : nth >= setting(name));
}

// NAME for the first, and then NAME2, NAME3 and so on.
static const char *numbered_setting(const char *name, int nth) {
    char numbered[64];
    snprintf(numbered, sizeof numbered, "%s%d", name, nth);
    return getenv(nth == 1 ? name : numbered);
}

static bool exceeds(size_t value, const char *limit) {
    return setting(limit) && value > (size_t)setting(limit);
}

static bool is_affected(cl_device_id id) {
    return !setting("SHIM_FIRST_DEVICE") || id == first_device;
}

typedef struct {
    char text[512];
} Path;

static Path branch_path(long call, const char *file) {
    const char *folder = getenv("SHIM_SWEEP");
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%ld/%s", folder ? folder : "", call, file);
    return path;
}

// Moves a standard stream to a file of the child's own, which starts with what it held so far.
static void move_stream(int fd, const char *name) {
    FILE *old = fopen(fd == STDOUT_FILENO ? "/dev/stdout" : "/dev/stderr", "r");
    FILE *own = fopen(branch_path(branched_at, name).text, "w");
    if (!old || !own)
        abort();
    for (int byte; (byte = getc(old)) != EOF;)
        putc(byte, own);
    dup2(fileno(own), fd);
    fclose(own);
    fclose(old);
}

// The parent waits until the child has ended.
static void branch(long call) {
    mkdir(branch_path(call, "").text, 0700);
    const pid_t child = fork();
    if (child == 0) {
        branched_at = call;
        move_stream(STDOUT_FILENO, "out");
        move_stream(STDERR_FILENO, "err");
        return;
    }
    int status = 0;
    FILE *file = fopen(branch_path(call, "status").text, "w");
    if (!file || child < 0 || waitpid(child, &status, 0) != child)
        abort();
    fprintf(file, "%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    fclose(file);
}

__attribute__((destructor)) static void write_report(void) {
    for (int nth = 1; nth <= MAX_CHANGES && counts.compiles; nth++) {
        const char *from = numbered_setting("SHIM_FROM", nth);
        if (from && !counts.replacements[nth - 1]) {
            fprintf(stderr, "shim: '%s' is in no kernel\n", from);
            _exit(99);
        }
    }
    const Path own = branch_path(branched_at, "report");
    const char *path = branched_at ? own.text : getenv("SHIM_REPORT");
    FILE *file = path && counts.calls ? fopen(path, "w") : NULL;
    if (!file)
        return;
    fprintf(file, "calls %ld\nlaunches %ld\ncompiles %ld\nloads %ld\nbuffers %ld\n", counts.calls,
            counts.launches, counts.compiles, counts.loads, counts.buffers);
    fprintf(file, "leaked %ld\npeak_bytes %ld\n", counts.live_objects, counts.peak_bytes);
    fprintf(file, "late_settings %ld\ncache_hits %ld\n", counts.late_settings, counts.cache_hits);
    fputs(launched_options, file);
    fclose(file);
}

// Counts a call, and returns the status that it is to fail with, or CL_SUCCESS.
static cl_int planted_status(const char *function) {
    const char *only = getenv("SHIM_ONLY"), *thread = getenv("SHIM_THREAD");
    const char *status = getenv("SHIM_STATUS");
    if ((only && strcmp(only, function) != 0) ||
        (thread && (strcmp(thread, "main") == 0) != (gettid() == getpid())))
        return CL_SUCCESS;
    const long call = add(&counts.calls, 1);
    if (getenv("SHIM_SWEEP") && !branched_at)
        branch(call);
    const long first = branched_at ? branched_at : setting("SHIM_FAIL");
    if (!first || call < first || (call > first && !setting("SHIM_KEEP_FAILING")))
        return CL_SUCCESS;
    if (status && strcmp(status, "abort") == 0)
        raise(SIGABRT);
    return status ? (cl_int)setting("SHIM_STATUS") : CL_INVALID_VALUE;
}

#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

// The body of a function that returns a status.
#define PASS_ON(function, ...)                                                                     \
    const cl_int planted = planted_status(#function);                                              \
    cl_int status = planted ? planted : REAL(function)(__VA_ARGS__)

// The body of one that returns an object, and sets `*status`. `refusal` is a reason to fail, or 0.
#define CREATE(type, function, refusal, ...)                                                       \
    const cl_int planted = planted_status(#function);                                              \
    status = status ? status : &(cl_int){0};                                                       \
    *status = planted ? planted : (refusal);                                                       \
    type object = *status ? NULL : REAL(function)(__VA_ARGS__, status);                            \
    add(&counts.live_objects, object != NULL)

#define RELEASE(type, function)                                                                    \
    cl_int function(type object) {                                                                 \
        add(&counts.live_objects, -1);                                                             \
        const cl_int planted = planted_status(#function), status = REAL(function)(object);         \
        return planted ? planted : status;                                                         \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

// Counts the program's own calls that come after a driver may have started threads.
int setenv(const char *name, const char *value, int overwrite) {
    Dl_info caller;
    if (counts.calls && dladdr(__builtin_return_address(0), &caller) &&
        !strstr(caller.dli_fname, ".so"))
        add(&counts.late_settings, 1);
    return REAL(setenv)(name, value, overwrite);
}

static long count_threads(void) {
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 ? (long)tasks.st_nlink - 2 : 0;
}

// ---- questions ----------------------------------------------------------------------------------

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    PASS_ON(clGetPlatformIDs, room, ids, count);
    if (setting("SHIM_REVERSE") && ids && count && *count == 2) {
        cl_platform_id first = ids[0];
        ids[0] = ids[1];
        ids[1] = first;
    }
    return status;
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info name, size_t room, void *value,
                         size_t *size) {
    PASS_ON(clGetPlatformInfo, id, name, room, value, size);
    if (name == CL_PLATFORM_NAME && setting("SHIM_DISGUISE"))
        snprintf(value, room, "Vendor %c", *(char *)value);
    if (name == CL_PLATFORM_NAME && getenv("SHIM_PLATFORM"))
        snprintf(value, room, "%s", getenv("SHIM_PLATFORM"));
    return status;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids,
                      cl_uint *count) {
    PASS_ON(clGetDeviceIDs, platform, type, room, ids, count);
    if (status == CL_SUCCESS && ids && !first_device)
        first_device = ids[0];
    threads_at_listing = count_threads();
    return status;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info name, size_t room, void *value,
                       size_t *size) {
    if (name == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV && setting("SHIM_NVIDIA")) {
        *(cl_uint *)value = (cl_uint)setting("SHIM_NVIDIA");
        return CL_SUCCESS;
    }
    PASS_ON(clGetDeviceInfo, id, name, room, value, size);
    if (name == CL_DEVICE_EXTENSIONS && setting("SHIM_NVIDIA") && value)
        snprintf(value, room, "cl_nv_device_attribute_query");
    if (name == CL_DRIVER_VERSION && getenv("SHIM_DRIVER"))
        snprintf(value, room, "%s", getenv("SHIM_DRIVER"));
    if (name == CL_DEVICE_MAX_CLOCK_FREQUENCY && setting("SHIM_MEGAHERTZ"))
        *(cl_uint *)value = (cl_uint)setting("SHIM_MEGAHERTZ");
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES && setting("SHIM_GROUP"))
        *(size_t *)value = (size_t)setting("SHIM_GROUP");
    if (name == CL_DEVICE_LOCAL_MEM_SIZE && setting("SHIM_LOCAL_MEMORY"))
        *(cl_ulong *)value = (cl_ulong)setting("SHIM_LOCAL_MEMORY");
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && setting("SHIM_BUFFER"))
        *(cl_ulong *)value = (cl_ulong)setting("SHIM_BUFFER");
    if (name == CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT && setting("SHIM_VECTOR_WIDTH"))
        *(cl_uint *)value = (cl_uint)setting("SHIM_VECTOR_WIDTH");
    if (name == CL_DEVICE_PROFILE && setting("SHIM_NO_INT64"))
        snprintf(value, room, "EMBEDDED_PROFILE");
    if (!is_affected(id))
        return status;
    if (name == CL_DEVICE_TYPE && setting("SHIM_TYPE"))
        *(cl_device_type *)value = (cl_device_type)setting("SHIM_TYPE");
    if (name == CL_DEVICE_NAME && getenv("SHIM_NAME"))
        snprintf(value, room, "%s", getenv("SHIM_NAME"));
    if (name == CL_DEVICE_VERSION && getenv("SHIM_VERSION"))
        snprintf(value, room, "%s", getenv("SHIM_VERSION"));
    if (name == CL_DEVICE_ENDIAN_LITTLE && setting("SHIM_BIG_ENDIAN"))
        *(cl_bool *)value = CL_FALSE;
    return status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info name,
                                size_t room, void *value, size_t *size) {
    PASS_ON(clGetKernelWorkGroupInfo, kernel, id, name, room, value, size);
    if (name == CL_KERNEL_WORK_GROUP_SIZE && setting("SHIM_KERNEL_GROUP"))
        *(size_t *)value = (size_t)setting("SHIM_KERNEL_GROUP");
    return status;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room, void *value,
                        size_t *size) {
    PASS_ON(clGetProgramInfo, program, name, room, value, size);
    return status;
}

// It waits first, so that the number of calls does not depend on timing.
cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t room, void *value, size_t *size) {
    clWaitForEvents(1, &event);
    PASS_ON(clGetEventInfo, event, name, room, value, size);
    return status;
}

// ---- objects ------------------------------------------------------------------------------------

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *ids,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *status) {
    while (setting("SHIM_PATIENT") && count_threads() > threads_at_listing)
        usleep(1000);
    CREATE(cl_context, clCreateContext, 0, properties, count, ids, notify, data);
    return object;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id id,
                                      cl_command_queue_properties properties, cl_int *status) {
    CREATE(cl_command_queue, clCreateCommandQueue, 0, context, id, properties);
    return object;
}

// Replaces the first `from` in a text that has been allocated. Returns whether there was one.
static bool replace(char **text, const char *from, const char *to) {
    char *old = *text;
    const char *found = strstr(old, from);
    if (!found)
        return false;
    if (asprintf(text, "%.*s%s%s", (int)(found - old), old, to, found + strlen(from)) < 0)
        abort();
    free(old);
    return true;
}

// Makes the changes that SHIM_FROM and SHIM_TO ask for, and SHIM_FROM2 and SHIM_TO2, and so on.
static void plant_changes(char **texts, cl_uint count) {
    for (int nth = 1; nth <= MAX_CHANGES; nth++) {
        const char *from = numbered_setting("SHIM_FROM", nth),
                   *to = numbered_setting("SHIM_TO", nth);
        for (cl_uint i = 0; from && to && i < count; i++) {
            if (replace(&texts[i], from, to)) {
                add(&counts.replacements[nth - 1], 1);
                break;
            }
        }
    }
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources,
                                     const size_t *lengths, cl_int *status) {
    enum { MOST_TEXTS = 16 };
    char *texts[MOST_TEXTS] = {NULL};
    const char *changed[MOST_TEXTS];
    if (count > MOST_TEXTS)
        abort();
    for (cl_uint i = 0; i < count; i++)
        texts[i] = strdup(sources[i]);
    plant_changes(texts, count);
    for (cl_uint i = 0; i < count; i++) {
        while (setting("SHIM_ROLLED") &&
               replace(&texts[i], "#pragma unroll\n", "#pragma nounroll\n"))
            continue;
        changed[i] = texts[i];
    }
    add(&counts.compiles, 1);
    CREATE(cl_program, clCreateProgramWithSource, 0, context, count, changed, lengths);
    for (cl_uint i = 0; i < count; i++)
        free(texts[i]);
    return object;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *ids,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *status) {
    add(&counts.loads, 1);
    CREATE(cl_program, clCreateProgramWithBinary, 0, context, count, ids, sizes, binaries,
           statuses);
    return object;
}

// Like NVIDIA's, the file lies in a sub-folder. It holds the build options.
static void use_driver_cache(const char *folder, const char *options) {
    char path[512] = "", held[1024] = "";
    append(path, sizeof path, "%s", folder);
    mkdir(path, 0700);
    append(path, sizeof path, "/a");
    mkdir(path, 0700);
    append(path, sizeof path, "/%" PRIx64, hash_bytes(HASH_START, options, strlen(options)));
    FILE *file = fopen(path, "a+");
    if (!file)
        return;
    if (fgets(held, sizeof held, file))
        add(&counts.cache_hits, strcmp(held, options) == 0);
    else
        fputs(options, file);
    fclose(file);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
    const char *cache = getenv("CUDA_CACHE_PATH");
    if (setting("SHIM_NVIDIA") && cache)
        use_driver_cache(cache, options);
    PASS_ON(clBuildProgram, program, count, ids, options, notify, data);
    return status;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
    CREATE(cl_kernel, clCreateKernel, 0, program, name);
    return object;
}

// A buffer with only this flag is pinned memory on the host.
static bool takes_device_memory(cl_mem_flags flags) {
    return flags != CL_MEM_ALLOC_HOST_PTR;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *status) {
    const bool is_counted = takes_device_memory(flags);
    cl_int refusal = exceeds(size, "SHIM_BUFFER") ? CL_INVALID_BUFFER_SIZE : CL_SUCCESS;
    if (!setting("SHIM_LAZY") && exceeds((size_t)counts.live_bytes + size, "SHIM_MEMORY"))
        refusal = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    CREATE(cl_mem, clCreateBuffer, refusal, context, flags, size, host);
    add(&counts.buffers, 1);
    if (object && is_counted && add(&counts.live_bytes, (long)size) > counts.peak_bytes)
        counts.peak_bytes = counts.live_bytes;
    return object;
}

cl_int clReleaseMemObject(cl_mem buffer) {
    size_t size = 0;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    cl_mem_flags flags = 0;
    clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    add(&counts.live_bytes, takes_device_memory(flags) ? -(long)size : 0);
    add(&counts.live_objects, -1);
    return REAL(clReleaseMemObject)(buffer);
}

RELEASE(cl_context, clReleaseContext)
RELEASE(cl_command_queue, clReleaseCommandQueue)
RELEASE(cl_program, clReleaseProgram)
RELEASE(cl_kernel, clReleaseKernel)
RELEASE(cl_event, clReleaseEvent)

// ---- commands -----------------------------------------------------------------------------------

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    PASS_ON(clSetKernelArg, kernel, index, size, value);
    return status;
}

static void note_options(cl_device_id id, cl_kernel kernel) {
    cl_program program = NULL;
    char options[1024] = "";
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL);
    pthread_mutex_lock(&options_lock);
    if (!strstr(launched_options, options))
        append(launched_options, sizeof launched_options, "options %s\n", options);
    pthread_mutex_unlock(&options_lock);
}

static cl_int drop_launch(cl_command_queue queue, cl_event *event) {
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (event) {
        *event = clCreateUserEvent(context, NULL);
        clSetUserEventStatus(*event, setting("SHIM_SILENT") ? CL_COMPLETE : -1);
        add(&counts.live_objects, 1);
    }
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group,
                              cl_uint waits, const cl_event *wait_list, cl_event *event) {
    if (exceeds((size_t)counts.live_bytes, "SHIM_MEMORY"))
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (exceeds(group[0], "SHIM_GROUP") || exceeds(group[0], "SHIM_KERNEL_GROUP"))
        return CL_INVALID_WORK_GROUP_SIZE;
    cl_device_id id = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    note_options(id, kernel);
    if (is_due(add(&counts.launches, 1), "SHIM_DROP") && is_affected(id))
        return drop_launch(queue, event);
    PASS_ON(clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, items, group, waits,
            wait_list, event);
    add(&counts.live_objects, status == CL_SUCCESS && event);
    return status;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *from, cl_uint waits, const cl_event *wait_list,
                            cl_event *event) {
    PASS_ON(clEnqueueWriteBuffer, queue, buffer, blocking, offset, size, from, waits, wait_list,
            event);
    add(&counts.live_objects, status == CL_SUCCESS && event);
    return status;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *to, cl_uint waits, const cl_event *wait_list,
                           cl_event *event) {
    PASS_ON(clEnqueueReadBuffer, queue, buffer, blocking, offset, size, to, waits, wait_list,
            event);
    add(&counts.live_objects, status == CL_SUCCESS && event);
    if (is_due(add(&counts.reads, 1), "SHIM_FLIP")) {
        REAL(clFinish)(queue);
        *(unsigned char *)to ^= 1;
    }
    return status;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                         const cl_event *wait_list, cl_event *event, cl_int *status) {
    CREATE(void *, clEnqueueMapBuffer, 0, queue, buffer, blocking, flags, offset, size, waits,
           wait_list, event);
    return object;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *memory, cl_uint waits,
                               const cl_event *wait_list, cl_event *event) {
    add(&counts.live_objects, -1);
    return REAL(clEnqueueUnmapMemObject)(queue, buffer, memory, waits, wait_list, event);
}

cl_int clFlush(cl_command_queue queue) {
    PASS_ON(clFlush, queue);
    return status;
}

// A failing clFinish still waits, as a driver that has given up runs nothing further.
cl_int clFinish(cl_command_queue queue) {
    const cl_int planted = planted_status("clFinish"), status = REAL(clFinish)(queue);
    return planted ? planted : status;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
