// What the stand-in GPU knows of each OpenCL object, and how it reaches the driver.
//
// When a program lets go of an object, the stand-in holds on to it a little longer. A use after
// that is then noted, and does not depend on what the driver has done with the memory.
#ifndef STAND_IN_OBJECTS_H
#define STAND_IN_OBJECTS_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_objects)
#else

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <search.h>
#include <stdbool.h>
#include <unistd.h>

#include "../notebook.h"

// The driver's own functions.
static cl_icd_dispatch driver;
#define REAL(name) (driver.name)

#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event
#define ANSWER size_t room, void *value, size_t *size
#define PASS_ANSWER room, value, size

enum { MAX_GPUS = 64, MAX_HELD = 1024, MAX_HELD_BYTES = 16 << 20 };

typedef enum { CONTEXT, QUEUE, MEMORY, PROGRAM, KERNEL, EVENT } ObjectType;

typedef struct Mapping Mapping;
struct Mapping {
    size_t offset, size;
    bool is_written;
    Mapping *next;
};

typedef struct {
    void *buffer; // or NULL
    uint64_t hash;
    pid_t setter; // a thread that has set it and not launched since, or 0
    pid_t loser;  // a thread whose value another has overwritten before its launch, or 0
    ArgumentSort sort;
    size_t size; // of its value, its buffer or its local memory
    unsigned char value[MAX_VALUE_BYTES];
} KernelArgument;

typedef struct Build Build;

typedef struct {
    void *handle;
    ObjectType type;
    long references; // the program's own
    bool is_lent;    // the driver may hand it to the program again, so a late use is no fault
    bool is_gone;    // the driver has had it back
    size_t weight;   // roughly what it takes to hold on to it

    cl_uint device_count; // of a context or a program; a queue has one
    cl_device_id *devices;
    cl_command_queue queue;  // a context's for the stand-in's own use, or an event's
    uint64_t turn;           // an event's place among all commands
    cl_command_type command; // that an event is said to be of, or 0
    pid_t user;              // the thread that has used a queue, or -1 if several have
    bool is_unprofiled;      // the program did not ask for a queue's or an event's times
    bool is_out_of_order;
    cl_program twin; // or NULL: what has been built, or tried, in a program's place
    Build *build;    // of a program or its kernel, or NULL if that is not known
    char *source;    // of a program, as it was given
    char *name;      // of a kernel

    cl_mem_flags flags; // of a buffer, as the program gave them
    size_t size;
    char *host_pointer, *shadow; // a mapped buffer is copied to the one or the other
    char *view;                  // of the shadow, which is open to the program while it is mapped
    uint64_t serial;             // a sub-buffer has its parent's...
    size_t origin;               // ...and starts here in it
    Mapping *mappings;
    bool has_destructor;
    KernelArgument *arguments;
} Object;

static Notebook *notebook; // or NULL
static const char *notebook_path;
static cl_platform_id platform;
static cl_device_id device;

// `records` guards all that the stand-in knows, and is never held while the driver may wait.
// Oclgrind allows only one thread, so under it `turn` is held for the whole of each call.
static pthread_mutex_t records = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static void *objects; // a tree

// A C++ program's globals let go of their objects after Oclgrind has freed some of its own state,
// so by then no driver is told. A thread's destructors run before those of any global.
static bool is_exiting;

int at_end_of_thread(void (*function)(void *), void *argument,
                     void *library) __asm__("__cxa_thread_atexit_impl");

static void note_exit(void *flag) {
    *(bool *)flag = true;
}

// Before main and before C++'s constructors. Tools that the program starts come here too.
__attribute__((constructor)) static void start_stand_in(void) {
    notebook_path = getenv(NOTEBOOK_VARIABLE);
    const int file = notebook_path ? open(notebook_path, O_RDWR) : -1;
    notebook = open_notebook(file);
    close(file);
    enlarge_stacks();
    at_end_of_thread(note_exit, &is_exiting, &is_exiting);
}

static void lock(void) {
    pthread_mutex_lock(&records);
}

static void unlock(void) {
    pthread_mutex_unlock(&records);
}

static pid_t this_thread(void) {
    static __thread pid_t id;
    return id = id ? id : gettid();
}

static void *allocate(size_t size) {
    void *block = calloc(size + 1, 1);
    if (!block)
        abort();
    return block;
}

static uint64_t hash_of(uint64_t hash, const void *bytes, size_t size) {
    hash += size;
    for (size_t i = 0; bytes && i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

// ---- calls --------------------------------------------------------------------------------------

static __thread const char *current_call;

// It is loaded as a loader would load it. Each of its objects starts with its table of functions.
static void open_driver(void) {
    void *library = dlopen(notebook->driver, RTLD_NOW);
    void *(*find)(const char *) = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    __typeof__(clGetPlatformIDs) *get_platforms = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    if (!get_platforms || get_platforms(1, &platform, NULL) != CL_SUCCESS) {
        fprintf(stderr, "the stand-in GPU cannot open the driver %s\n", notebook->driver);
        _exit(EXIT_FAILURE);
    }
    driver = **(cl_icd_dispatch **)platform;
    device = find_chosen_device(notebook, get_platforms, REAL(clGetPlatformInfo),
                                REAL(clGetDeviceIDs), &platform);
}

static void begin_call(const char *name) {
    if (!notebook) // a library's constructor may come before the stand-in's
        start_stand_in();
    if (!notebook)
        _exit(EXIT_FAILURE);
    if (notebook->is_under_oclgrind)
        pthread_mutex_lock(&turn);
    lock();
    current_call = name;
    notebook->calls++;
    if (!platform)
        open_driver();
    unlock();
}

// Students' programs seldom check, so a failure is noted. Returns whether it is the one that
// counts.
static bool has_failed_first(const char *name, cl_int status) {
    lock();
    const bool is_first = note_failure(notebook, name, status);
    if (is_first)
        *notebook->detail = '\0';
    unlock();
    return is_first;
}

// `out` is where the program wants the status too, or NULL.
static cl_int end_call(const char *name, cl_int status, cl_int *out) {
    if (status != CL_SUCCESS)
        has_failed_first(name, status);
    if (notebook->is_under_oclgrind)
        pthread_mutex_unlock(&turn);
    if (out)
        *out = status;
    return status;
}

#define BEGIN() begin_call(__func__)
#define END(status) end_call(__func__, status, NULL)
#define END_WITH(object, status, out) (end_call(__func__, status, out), (object))
#define DETAIL(status, ...)                                                                        \
    (void)(has_failed_first(__func__, status) &&                                                   \
           snprintf(notebook->detail, sizeof notebook->detail, __VA_ARGS__))

static void note_seen(Seen what) {
    if (!*notebook->seen[what])
        snprintf(notebook->seen[what], sizeof notebook->seen[what], "%s", current_call);
}

// The name of one of a kernel's arguments, as the witness has it. It is empty for no argument.
typedef struct {
    char text[sizeof notebook->if_written->write];
} ArgumentName;

static ArgumentName name_argument(cl_kernel kernel, size_t index) {
    ArgumentName name = {""};
    REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name.text - 4, name.text, NULL);
    snprintf(strchr(name.text, '\0'), 4, " %zu", index % TRACKED_ARGUMENTS);
    return name;
}

// For what is a fault only if the kernel writes that argument.
static void note_if_written(Seen what, const ArgumentName *argument) {
    SeenIfWritten *seen = notebook->if_written,
                  *end = seen + sizeof notebook->if_written / sizeof *seen;
    while (seen < end && *seen->call &&
           (seen->what != what || strcmp(seen->write, argument->text) != 0))
        seen++;
    if (seen == end || *seen->call)
        return;
    seen->what = what;
    snprintf(seen->call, sizeof seen->call, "%s", current_call);
    memcpy(seen->write, argument->text, sizeof seen->write);
}

static bool applies(Apartness apartness) {
    return applies_in(notebook, apartness);
}

// Gives the answer to a question as the specification says.
static cl_int give_answer(const void *answer, size_t answer_size, ANSWER) {
    if (value && room < answer_size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, answer_size);
    if (size)
        *size = answer_size;
    return CL_SUCCESS;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GIVE(Type, answer) give_answer((Type[]){answer}, sizeof(Type), PASS_ANSWER)

// ---- records ------------------------------------------------------------------------------------

static int compare_handles(const void *first, const void *second) {
    const uintptr_t a = (uintptr_t)((const Object *)first)->handle,
                    b = (uintptr_t)((const Object *)second)->handle;
    return (a > b) - (a < b);
}

// Or NULL.
static Object *find_object(void *handle) {
    lock();
    Object **found = tfind(&(Object){.handle = handle}, &objects, compare_handles);
    Object *object = found ? *found : NULL;
    unlock();
    return object;
}

static void forget_object(Object *object) {
    tdelete(object, &objects, compare_handles);
    for (Mapping *next; object->mappings; object->mappings = next) {
        next = object->mappings->next;
        free(object->mappings);
    }
    free(object->devices);
    free(object->arguments);
    free(object->source);
    free(object->name);
    free(object);
}

// Keeps a copy of `like`, unless its handle is NULL.
static void *add_object(Object like) {
    static const size_t weights[] = {
        [CONTEXT] = 8 << 20, [QUEUE] = 1 << 18, [PROGRAM] = 1 << 20, [EVENT] = 0};
    if (!like.handle)
        return NULL;
    Object *object = allocate(sizeof *object);
    *object = like;
    object->references = 1;
    object->weight = like.size + weights[like.type];
    object->devices = allocate(like.device_count * sizeof(cl_device_id));
    if (like.devices)
        memcpy(object->devices, like.devices, like.device_count * sizeof(cl_device_id));
    if (like.type == KERNEL)
        object->arguments = allocate(TRACKED_ARGUMENTS * sizeof *object->arguments);
    lock();
    if (find_object(like.handle))
        forget_object(find_object(like.handle));
    tsearch(object, &objects, compare_handles);
    unlock();
    return like.handle;
}

// To be called for each object that the program passes. Returns what is known of it, or NULL.
static Object *use(void *handle, ObjectType type) {
    Object *object = find_object(handle);
    if (!object || object->type != type)
        return NULL;
    if (object->references == 0 && !object->is_lent)
        note_seen(SEEN_RELEASED);
    return object;
}

// A CPU's driver takes any address for a handle, and may crash on it. A library can make objects
// behind the stand-in's back, but each of a driver's objects starts as its platform does.
static bool is_handle(void *handle) {
    if (!handle || notebook->is_real_gpu || find_object(handle))
        return handle != NULL;
    const uintptr_t offset = (uintptr_t)handle % (uintptr_t)getpagesize();
    const bool is_drivers = offset % sizeof(void *) == 0 &&
                            msync((char *)handle - offset, 1, MS_ASYNC) == 0 &&
                            memcmp(handle, platform, sizeof(void *)) == 0;
    if (!is_drivers)
        note_seen(SEEN_STRAY);
    return is_drivers;
}

// Every driver refuses NULL.
static void *or_null(void *handle) {
    return is_handle(handle) ? handle : NULL;
}

// NULL in place of a buffer that is gone, or that never was one.
static cl_mem live(cl_mem buffer) {
    const Object *object = use(buffer, MEMORY);
    if (!object)
        return or_null(buffer);
    return object->is_gone ? NULL : buffer;
}

// The answer to a question may be an object, which the program can then use.
static cl_int lend_answer(cl_int status, size_t room, void *value) {
    lock();
    Object *object = status == CL_SUCCESS && value && room >= sizeof(void *)
                         ? find_object(*(void **)value)
                         : NULL;
    if (object && object->is_gone)
        forget_object(object);
    else if (object)
        object->is_lent = true;
    unlock();
    return status;
}

// ---- references ---------------------------------------------------------------------------------

static cl_int count_reference(void *handle, ObjectType type, bool is_retained) {
    if (is_exiting)
        return CL_SUCCESS;
    switch (type) {
    case CONTEXT:
        return (is_retained ? REAL(clRetainContext) : REAL(clReleaseContext))(handle);
    case QUEUE:
        return (is_retained ? REAL(clRetainCommandQueue) : REAL(clReleaseCommandQueue))(handle);
    case MEMORY:
        return (is_retained ? REAL(clRetainMemObject) : REAL(clReleaseMemObject))(handle);
    case PROGRAM:
        return (is_retained ? REAL(clRetainProgram) : REAL(clReleaseProgram))(handle);
    case KERNEL:
        return (is_retained ? REAL(clRetainKernel) : REAL(clReleaseKernel))(handle);
    default:
        return (is_retained ? REAL(clRetainEvent) : REAL(clReleaseEvent))(handle);
    }
}

// The objects that only the stand-in still holds, oldest first.
static Object *held[MAX_HELD + 1];
static size_t held_count, held_bytes;

static void stop_holding(Object *object) {
    size_t at = 0;
    while (held[at] != object)
        at++;
    memmove(held + at, held + at + 1, (--held_count - at) * sizeof(Object *));
    held_bytes -= object->weight;
}

// Gives the driver a held object back, with the lock let go. A buffer leaves its record behind.
static void give_back(Object *object) {
    const Object old = *object;
    stop_holding(object);
    object->is_gone = true;
    if (object->type != MEMORY || object->is_lent)
        forget_object(object);
    unlock();
    if (old.type == CONTEXT && old.queue)
        count_reference(old.queue, QUEUE, false);
    if (old.twin)
        count_reference(old.twin, PROGRAM, false);
    count_reference(old.handle, old.type, false);
    lock();
}

static cl_int retain(void *handle, ObjectType type) {
    lock();
    Object *object = use(handle, type);
    const bool is_gone = object && object->is_gone,
               was_held = object && !is_gone && object->references++ == 0;
    if (was_held)
        stop_holding(object);
    unlock();
    return was_held ? CL_SUCCESS : count_reference(is_gone ? NULL : or_null(handle), type, true);
}

static cl_int release(void *handle, ObjectType type) {
    lock();
    Object *object = use(handle, type);
    const bool is_passed_on = !object || object->references > 1;
    if (object && object->references > 0 && --object->references == 0) {
        held[held_count++] = object;
        held_bytes += object->weight;
        if (object->has_destructor || object->weight > MAX_HELD_BYTES)
            give_back(object);
    }
    while (held_count >= MAX_HELD || held_bytes > MAX_HELD_BYTES)
        give_back(held[0]);
    unlock();
    return is_passed_on ? count_reference(or_null(handle), type, false) : CL_SUCCESS;
}

#define COUNT_REFERENCES(Name, Type, type)                                                         \
    cl_int clRetain##Name(Type handle) {                                                           \
        BEGIN();                                                                                   \
        return END(retain(handle, type));                                                          \
    }                                                                                              \
    cl_int clRelease##Name(Type handle) {                                                          \
        BEGIN();                                                                                   \
        return END(release(handle, type));                                                         \
    }

COUNT_REFERENCES(Context, cl_context, CONTEXT)
COUNT_REFERENCES(MemObject, cl_mem, MEMORY)
COUNT_REFERENCES(Program, cl_program, PROGRAM)
COUNT_REFERENCES(Kernel, cl_kernel, KERNEL)
COUNT_REFERENCES(Event, cl_event, EVENT)

#endif
#endif
