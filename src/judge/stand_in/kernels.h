// Kernels and their launches. What no GPU takes is refused, and what some refuse is noted.
#ifndef STAND_IN_KERNELS_H
#define STAND_IN_KERNELS_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_kernels)
#else

#include "maps.h"
#include "programs.h"
#include "recorder.h"

static cl_kernel add_kernel(cl_kernel kernel, cl_program program) {
    const Object *source = find_object(program);
    char name[256] = "";
    if (!kernel)
        return NULL;
    REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    return add_object((Object){kernel, KERNEL, .build = source ? source->build : NULL,
                               .name = memcpy(allocate(strlen(name)), name, strlen(name) + 1)});
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *out) {
    cl_int status;
    char names[4096] = "";
    BEGIN();
    cl_kernel kernel = add_kernel(REAL(clCreateKernel)(built_for(program), name, &status), program);
    if (status == CL_INVALID_KERNEL_NAME) {
        REAL(clGetProgramInfo)
        (built_for(program), CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
        DETAIL(status, "it asks for \"%.60s\", and the file has %.150s", name,
               *names ? names : "no kernel");
    }
    needs_failed_build |= status == CL_INVALID_PROGRAM_EXECUTABLE;
    if (status == CL_INVALID_PROGRAM_EXECUTABLE && *notebook->build_log)
        has_failed_first("clBuildProgram", CL_BUILD_PROGRAM_FAILURE);
    return END_WITH(kernel, status, out);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                cl_uint *count) {
    cl_uint made = 0;
    BEGIN();
    const cl_int status = REAL(clCreateKernelsInProgram)(built_for(program), room, kernels, &made);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < made; i++)
        add_kernel(kernels[i], program);
    if (count)
        *count = made;
    return END(status);
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, ANSWER) {
    BEGIN();
    use(kernel, KERNEL);
    return END(lend_answer(REAL(clGetKernelInfo)(kernel, name, PASS_ANSWER), room, value));
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info name,
                                ANSWER) {
    BEGIN();
    use(kernel, KERNEL);
    const cl_int status = !id || real_device(id)
                              ? REAL(clGetKernelWorkGroupInfo)(kernel, device, name, PASS_ANSWER)
                              : CL_INVALID_DEVICE;
    size_t *answer = status == CL_SUCCESS && !notebook->is_real_gpu ? value : NULL;
    if (answer && name == CL_KERNEL_WORK_GROUP_SIZE && *answer > GPU_GROUP_ITEMS)
        *answer = GPU_GROUP_ITEMS;
    if (answer && name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
        *answer = GPU_WARP_ITEMS;
    return END(status);
}

// ---- arguments ----------------------------------------------------------------------------------

// `memory` is NULL unless the argument is a buffer or an image. An image has no size here.
static void keep_argument(KernelArgument *argument, const Object *memory, size_t size,
                          const void *value, bool is_local) {
    const uint64_t hash = hash_of(0, value, size);
    const ArgumentSort sort = memory     ? (memory->size ? ARGUMENT_BUFFER : ARGUMENT_IMAGE)
                              : is_local ? ARGUMENT_LOCAL
                              : size <= MAX_VALUE_BYTES ? ARGUMENT_VALUE
                                                        : ARGUMENT_UNSET;
    lock();
    const bool overwrites =
        argument->setter && argument->setter != this_thread() && argument->hash != hash;
    const pid_t loser = overwrites                         ? argument->setter
                        : argument->loser == this_thread() ? 0
                                                           : argument->loser;
    *argument = (KernelArgument){memory ? memory->handle : NULL, hash, this_thread(), loser, sort,
                                 memory ? memory->size : size,   {0}};
    if (value && sort == ARGUMENT_VALUE)
        memcpy(argument->value, value, size);
    unlock();
}

// Under Oclgrind, threads pause between their arguments and their launch, so that they meet there.
static void let_others_run(void) {
    static unsigned pauses;
    static bool has_threads;
    has_threads |= this_thread() != getpid();
    if (notebook->is_under_oclgrind && has_threads &&
        __atomic_fetch_add(&pauses, 1, __ATOMIC_SEQ_CST) < 100)
        usleep(2000);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    BEGIN();
    Object *object = use(kernel, KERNEL);
    cl_kernel_arg_address_qualifier space = 0;
    cl_mem buffer = NULL;
    if (kernel && value && size == sizeof(cl_mem))
        memcpy(&buffer, value, size);
    if (buffer || (kernel && !value))
        REAL(clGetKernelArgInfo)
    (kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    const Object *memory = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? NULL : use(buffer, MEMORY);
    if (memory && space == CL_KERNEL_ARG_ADDRESS_CONSTANT && memory->size > GPU_CONSTANT_BYTES)
        note_seen(SEEN_LARGE_CONSTANT);
    const bool wants_buffer =
        space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    const bool is_no_buffer =
        memory ? memory->is_gone : wants_buffer && buffer && !is_handle(buffer);
    const cl_int status =
        is_no_buffer ? CL_INVALID_MEM_OBJECT : REAL(clSetKernelArg)(kernel, index, size, value);
    if (status == CL_SUCCESS && object && index < TRACKED_ARGUMENTS)
        keep_argument(&object->arguments[index], memory, size, value, !value && !wants_buffer);
    DETAIL(status, "argument %u, with size %zu", index, size);
    END(status);
    let_others_run();
    return status;
}

// A kernel may not use a buffer that is mapped for writing, nor write one that is mapped at all.
static void check_mappings(cl_kernel kernel, size_t index, const Object *buffer) {
    for (const Mapping *map = buffer->mappings; map && !has_user_events; map = map->next) {
        const ArgumentName name = name_argument(kernel, index);
        if (map->size == buffer->size && map->is_written)
            note_seen(SEEN_MAPPED);
        else if (map->size == buffer->size)
            note_if_written(SEEN_MAPPED, &name);
    }
}

// Setting an argument does not retain its buffer, so it must still be there at the launch.
static cl_int check_arguments(Object *kernel) {
    cl_int status = CL_SUCCESS;
    lock();
    for (size_t i = 0; kernel && i < TRACKED_ARGUMENTS; i++) {
        KernelArgument *argument = &kernel->arguments[i];
        const Object *buffer = argument->buffer ? use(argument->buffer, MEMORY) : NULL;
        if (buffer)
            check_mappings(kernel->handle, i, buffer);
        if (buffer && needs_order)
            touch_argument(kernel->handle, i, buffer);
        if (argument->loser == this_thread())
            note_seen(SEEN_SHARED_KERNEL);
        argument->setter = argument->setter == this_thread() ? 0 : argument->setter;
        status = buffer && buffer->is_gone ? CL_INVALID_MEM_OBJECT : status;
    }
    unlock();
    return status;
}

// ---- launches -----------------------------------------------------------------------------------

// Left to themselves, PoCL takes up to 4096 work-items and Oclgrind takes one. A GPU takes some
// hundreds.
static const size_t *choose_group(cl_kernel kernel, cl_uint dimensions, const size_t *items,
                                  size_t group[3]) {
    if (!kernel || !items)
        return NULL;
    REAL(clGetKernelWorkGroupInfo)
    (kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 3 * sizeof *group, group, NULL);
    const bool is_required = group[0] > 0;
    for (size_t i = 0, left = 256; i < dimensions && i < 3 && !is_required; left /= group[i++])
        for (group[i] = i == 2 && left > GPU_GROUP_DEPTH ? GPU_GROUP_DEPTH : left;
             group[i] > 1 && (items[i] == 0 || items[i] % group[i] != 0);)
            group[i]--;
    return group;
}

static cl_int check_limits(cl_kernel kernel, cl_uint dimensions, const size_t *group) {
    cl_ulong local_bytes = 0;
    size_t sides[3] = {1, 1, 1};
    for (cl_uint i = 0; group && i < dimensions && i < 3; i++)
        sides[i] = group[i];
    if (kernel)
        REAL(clGetKernelWorkGroupInfo)
    (kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
    if (local_bytes > GPU_LOCAL_BYTES + 64) // NVIDIA's driver adds a few bytes of its own
        note_seen(SEEN_LARGE_LOCAL);
    return check_group(notebook, sides);
}

// A launch that the driver is going to refuse for its shape is left out.
static void record_if_wanted(const Command *command, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *items, const size_t *group) {
    LaunchShape shape = {dimensions, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}};
    size_t chosen[3] = {0};
    if (!notebook->file_bytes || !kernel || !items || dimensions < 1 || dimensions > 3)
        return;
    group = group ? group : choose_group(kernel, dimensions, items, chosen);
    for (cl_uint i = 0; i < dimensions; i++) {
        if (items[i] == 0 || group[i] == 0 || (items[i] % group[i] != 0 && !notebook->is_real_gpu))
            return;
        shape.offset[i] = offset ? offset[i] : 0;
        shape.items[i] = items[i];
        shape.group[i] = group[i];
    }
    record_launch(command, use(kernel, KERNEL), &shape);
}

// PoCL can abort when two queues run one kernel at once, so on a CPU the queues take turns.
static pthread_mutex_t launching = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static cl_event last_launch;
static cl_command_queue last_queue;
static uint64_t last_launch_turn;

static bool takes_turns(void) {
    return !notebook->is_real_gpu && !notebook->is_under_oclgrind && !has_user_events &&
           !has_callbacks;
}

// PoCL compiles a launch in a thread of its own, which aborts if the program's end has destroyed
// the compiler's globals. So that end waits a while for launches that can run.
static void await_last_launch(void *unused) {
    enum { MOST_MILLISECONDS = 2000 };
    (void)unused;
    for (int waited = 0; waited < MOST_MILLISECONDS && last_launch && gate_count == 0 &&
                         state_of(last_launch) > CL_COMPLETE;
         waited++)
        usleep(1000);
}

__attribute__((constructor)) static void prepare_for_end(void) {
    at_end_of_thread(await_last_launch, NULL, &last_launch);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *items, const size_t *group, WAITS) {
    const Command command = start_command(queue, false, wait_count, waits);
    const bool waits_its_turn = takes_turns();
    cl_event done = NULL;
    if (waits_its_turn)
        pthread_mutex_lock(&launching);
    if (waits_its_turn && last_launch && last_queue != queue) {
        open_gates(last_queue, last_launch_turn);
        REAL(clWaitForEvents)(1, &last_launch);
    }
    cl_int status = check_arguments(use(kernel, KERNEL));
    status = status ? status : check_limits(kernel, dimensions, group);
    if (status == CL_SUCCESS)
        record_if_wanted(&command, kernel, dimensions, offset, items, group);
    status = status ? status
                    : REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group,
                                                   wait_count, waits, &done);
    if (status == CL_SUCCESS && waits_its_turn) {
        if (last_launch)
            count_reference(last_launch, EVENT, false);
        count_reference(last_launch = done, EVENT, true);
        last_queue = queue;
        last_launch_turn = command.turn;
    }
    if (waits_its_turn)
        pthread_mutex_unlock(&launching);
    if (status != CL_SUCCESS)
        return status;
    __atomic_add_fetch(&notebook->launches, 1, __ATOMIC_SEQ_CST);
    time_launch(done);
    if (event)
        *event = done;
    else if (!notebook->is_under_oclgrind)
        count_reference(done, EVENT, false);
    return end_command(&command, status, event, 0);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group,
                              WAITS) {
    size_t chosen[3] = {0};
    BEGIN_COMMAND();
    const cl_int status = launch(
        queue, kernel, dimensions, offset, items,
        group || notebook->is_real_gpu ? group : choose_group(kernel, dimensions, items, chosen),
        wait_count, waits, event);
    if (status != CL_SUCCESS && items && group)
        DETAIL(status, "global size %zu x %zu, local size %zu x %zu", items[0],
               dimensions > 1 ? items[1] : 1, group[0], dimensions > 1 ? group[1] : 1);
    return END(status);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, WAITS) {
    const size_t one = 1;
    BEGIN_COMMAND();
    return END(launch(queue, kernel, 1, NULL, &one, &one, wait_count, waits, event));
}

#endif
#endif
