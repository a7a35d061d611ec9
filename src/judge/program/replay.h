// The process that repeats one of a program's launches under Oclgrind, from the snapshot on its
// standard input. The program wrote that, but this process has no more rights than the program.
#ifndef JUDGE_PROGRAM_REPLAY_H
#define JUDGE_PROGRAM_REPLAY_H

#include "../../os/files.h"

#include "../notebook.h"

#define REPLAY_ARGUMENT "--be-replay-host"

// Its pages are mapped, so only those that the sampled groups touch take memory.
static cl_mem restore_memory(cl_context context, const Snapshot *snapshot,
                             const SnapshotArgument *argument) {
    const bool is_blank = snapshot->state == SNAPSHOT_BLANK;
    void *bytes = mmap(NULL, argument->size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_NORESERVE | (is_blank ? MAP_ANONYMOUS : 0), STDIN_FILENO,
                       is_blank ? 0 : (off_t)argument->offset);
    if (bytes == MAP_FAILED)
        _exit(EXIT_FAILURE);
    if (argument->sort == ARGUMENT_BUFFER)
        return clCreateBuffer(context, CL_MEM_USE_HOST_PTR, argument->size, bytes, NULL);
    const cl_image_format format = {argument->image.format[0], argument->image.format[1]};
    const size_t *sides = argument->image.sides;
    const cl_image_desc shape = {.image_type = argument->image.type, sides[0], sides[1], sides[2]};
    return clCreateImage(context, CL_MEM_USE_HOST_PTR, &format, &shape, bytes, NULL);
}

static void restore_arguments(cl_context context, const Snapshot *snapshot, cl_kernel kernel) {
    cl_mem buffers[TRACKED_ARGUMENTS] = {0};
    for (cl_uint i = 0; i < snapshot->argument_count && i < TRACKED_ARGUMENTS; i++) {
        const SnapshotArgument *argument = &snapshot->arguments[i];
        if (argument->sort == ARGUMENT_SAMPLER) {
            cl_sampler sampler =
                clCreateSampler(context, argument->sampler.is_normalised,
                                argument->sampler.addressing, argument->sampler.filter, NULL);
            clSetKernelArg(kernel, i, sizeof(cl_sampler), &sampler);
            continue;
        }
        if (argument->offset == 0) {
            clSetKernelArg(kernel, i, argument->size,
                           argument->sort == ARGUMENT_VALUE ? argument->value : NULL);
            continue;
        }
        size_t first = 0;
        while (snapshot->arguments[first].offset != argument->offset)
            first++;
        buffers[i] = first < i ? buffers[first] : restore_memory(context, snapshot, argument);
        clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
    }
}

// Its calls go to the stand-in, which notes the first that fails.
__attribute__((noreturn)) static void be_replay_host(void) {
    Snapshot *snapshot = NEW(Snapshot);
    if (pread(STDIN_FILENO, snapshot, sizeof *snapshot, SNAPSHOT_OFFSET) != sizeof *snapshot ||
        chdir(snapshot->folder) != 0)
        _exit(EXIT_FAILURE);
    const char *source =
        read_part(STDIN_FILENO, SNAPSHOT_SOURCE_OFFSET, snapshot->source_bytes).bytes;
    const LaunchShape *shape = &snapshot->shape;
    cl_device_id device = NULL;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, snapshot->options, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, snapshot->name, NULL);
    restore_arguments(context, snapshot, kernel);
    _exit(clEnqueueNDRangeKernel(queue, kernel, shape->dimensions, shape->offset, shape->items,
                                 shape->group, 0, NULL, NULL) != CL_SUCCESS ||
          clFinish(queue) != CL_SUCCESS);
}

#endif
