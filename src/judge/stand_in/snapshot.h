// Saving all that is needed to repeat a launch: its source, its options and its arguments.
#ifndef STAND_IN_SNAPSHOT_H
#define STAND_IN_SNAPSHOT_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_snapshot)
#else

#include "builds.h"
#include "queues.h"

// Contents are saved in steps of about this size, so that little counts as the program's memory.
enum { SAVED_AT_ONCE = 8 << 20 };

// A part of the notebook's file, to be unmapped; or NULL.
static void *map_part(uint64_t offset, size_t size) {
    const int file = open(notebook_path, O_RDWR | O_CLOEXEC);
    void *part = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    close(file);
    return part == MAP_FAILED ? NULL : part;
}

// Reads some of a buffer or whole rows of an image, from the byte `done` on. Returns how many bytes
// that was, or 0.
static size_t read_some(cl_command_queue queue, cl_mem memory, const SnapshotArgument *argument,
                        size_t done, char *to) {
    if (argument->sort == ARGUMENT_BUFFER) {
        const size_t left = argument->size - done,
                     size = left < SAVED_AT_ONCE ? left : SAVED_AT_ONCE;
        return REAL(clEnqueueReadBuffer)(queue, memory, CL_TRUE, done, size, to, 0, NULL, NULL) ==
                       CL_SUCCESS
                   ? size
                   : 0;
    }
    const size_t *sides = argument->image.sides, row_bytes = argument->size / sides[1] / sides[2],
                 origin[3] = {0, done / row_bytes % sides[1], done / row_bytes / sides[1]},
                 left = sides[1] - origin[1], most = SAVED_AT_ONCE / row_bytes + 1,
                 region[3] = {sides[0], left < most ? left : most, 1};
    return REAL(clEnqueueReadImage)(queue, memory, CL_TRUE, origin, region, 0, 0, to, 0, NULL,
                                    NULL) == CL_SUCCESS
               ? region[1] * row_bytes
               : 0;
}

static bool save_contents(cl_command_queue queue, cl_mem memory, const SnapshotArgument *argument) {
    char *all = map_part(argument->offset, argument->size);
    if (!all)
        return false;
    size_t done = 0;
    for (size_t size = 1; size > 0 && done < argument->size; done += size) {
        size = read_some(queue, memory, argument, done, all + done);
        madvise(all, done + size, MADV_DONTNEED); // the file keeps them
    }
    munmap(all, argument->size);
    return done == argument->size;
}

#define ASK(call, object, name, answer)                                                            \
    (REAL(call)(object, name, sizeof(answer), &(answer), NULL) == CL_SUCCESS)

// Returns whether it is one that can be saved, with two or three dimensions.
static bool describe_image(SnapshotArgument *kept, cl_mem image) {
    size_t pixel_bytes = 0, *sides = kept->image.sides;
    const bool is_known = ASK(clGetMemObjectInfo, image, CL_MEM_TYPE, kept->image.type) &&
                          ASK(clGetImageInfo, image, CL_IMAGE_FORMAT, kept->image.format) &&
                          ASK(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE, pixel_bytes) &&
                          ASK(clGetImageInfo, image, CL_IMAGE_WIDTH, sides[0]) &&
                          ASK(clGetImageInfo, image, CL_IMAGE_HEIGHT, sides[1]) &&
                          ASK(clGetImageInfo, image, CL_IMAGE_DEPTH, sides[2]);
    const bool is_flat = kept->image.type == CL_MEM_OBJECT_IMAGE2D;
    sides[2] = is_flat ? 1 : sides[2];
    kept->size = pixel_bytes * sides[0] * sides[1] * sides[2];
    return is_known && (is_flat || kept->image.type == CL_MEM_OBJECT_IMAGE3D);
}

// A sampler is passed as a value, and only its parameter's type tells what it is.
static bool is_sampler(cl_kernel kernel, cl_uint index) {
    char type[sizeof "sampler_t"] = "";
    REAL(clGetKernelArgInfo)(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    return strcmp(type, "sampler_t") == 0;
}

static bool describe_sampler(SnapshotArgument *kept) {
    cl_sampler sampler;
    memcpy(&sampler, kept->value, sizeof(cl_sampler));
    kept->sort = ARGUMENT_SAMPLER;
    return ASK(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS,
               kept->sampler.is_normalised) &&
           ASK(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE, kept->sampler.addressing) &&
           ASK(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE, kept->sampler.filter);
}

// Gives each buffer and image its place. Returns where the last ends, or 0 if an argument cannot be
// kept, as a pointer to shared memory cannot.
static uint64_t lay_out_arguments(Snapshot *snapshot, const Object *kernel) {
    uint64_t end = SNAPSHOT_SOURCE_OFFSET + snapshot->source_bytes + 1;
    if (!ASK(clGetKernelInfo, kernel->handle, CL_KERNEL_NUM_ARGS, snapshot->argument_count) ||
        snapshot->argument_count > TRACKED_ARGUMENTS)
        return 0;
    for (cl_uint i = 0; i < snapshot->argument_count; i++) {
        const KernelArgument *given = &kernel->arguments[i];
        SnapshotArgument *kept = &snapshot->arguments[i];
        *kept = (SnapshotArgument){.sort = given->sort, given->size};
        memcpy(kept->value, given->value, sizeof kept->value);
        if (given->sort == ARGUMENT_UNSET ||
            (given->sort == ARGUMENT_IMAGE && !describe_image(kept, given->buffer)) ||
            (is_sampler(kernel->handle, i) && !describe_sampler(kept)))
            return 0;
        if (!given->buffer)
            continue;
        size_t first = 0;
        while (kernel->arguments[first].buffer != given->buffer)
            first++;
        kept->offset = first < i ? snapshot->arguments[first].offset
                                 : (end + SNAPSHOT_PAGE - 1) / SNAPSHOT_PAGE * SNAPSHOT_PAGE;
        end = first < i ? end : kept->offset + kept->size;
    }
    return end;
}

// With a user event or a callback, a wait for the buffers' contents might never end.
static SnapshotState take_snapshot(Snapshot *snapshot, const Command *command,
                                   const Object *kernel) {
    const Build *build = kernel->build;
    snapshot->source_bytes = build ? strlen(build->source) : 0;
    char *source = build && SNAPSHOT_SOURCE_OFFSET + snapshot->source_bytes < notebook->file_bytes
                       ? map_part(SNAPSHOT_SOURCE_OFFSET, snapshot->source_bytes + 1)
                       : NULL;
    if (!source)
        return SNAPSHOT_NO_SOURCE;
    memcpy(source, build->source, snapshot->source_bytes + 1);
    munmap(source, snapshot->source_bytes + 1);
    snprintf(snapshot->name, sizeof snapshot->name, "%s", kernel->name);
    snprintf(snapshot->options, sizeof snapshot->options, "%s", build->options);
    snprintf(snapshot->folder, sizeof snapshot->folder, "%s", build->folder);
    const uint64_t end = lay_out_arguments(snapshot, kernel);
    if (end == 0 || end > notebook->file_bytes || has_user_events || has_callbacks)
        return end ? SNAPSHOT_BLANK : SNAPSHOT_NO_ARGUMENTS;
    open_gates(command->queue, EVERY_TURN);
    if (command->wait_count > 0)
        REAL(clWaitForEvents)(command->wait_count, command->waits);
    uint64_t saved = 0;
    for (size_t i = 0; i < snapshot->argument_count; i++) {
        const SnapshotArgument *argument = &snapshot->arguments[i];
        if (argument->offset > saved &&
            !save_contents(command->queue, kernel->arguments[i].buffer, argument))
            return SNAPSHOT_BLANK;
        saved = argument->offset > saved ? argument->offset : saved;
    }
    return SNAPSHOT_WHOLE;
}

#endif
#endif
