// Choosing the launches that the judge is to replay, and taking their snapshots. The choice rests
// on counts alone, so it is the same on every machine. recording.h has the protocol.
#ifndef STAND_IN_RECORDER_H
#define STAND_IN_RECORDER_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_recorder)
#else

#include "builds.h"
#include "queues.h"

#include <time.h>

// A replay takes about half a second. Beyond the first of each kernel, there are only so many.
enum { MOST_FOR_SIZES = 40, MOST_FOR_REACH = 8, MOST_FOR_REPEATS = 8 };

// Fewer groups than this run on a GPU all at once, so their number makes little difference. A
// larger number than the second is more likely a real or a key than a loop's bound.
enum { FEW_GROUPS = 512, LARGEST_BOUND = 1 << 28 };

// Below this, only a much longer reach is worth a replay.
enum { SHORT_REACH = 1 << 20 };

// ---- choosing -----------------------------------------------------------------------------------

static LaunchRecord describe_launch(const Object *kernel, const LaunchShape *shape) {
    LaunchRecord launch = {.groups = 1, .reach = 1, .largest = *shape, .most_launches = 3};
    memcpy(launch.name, kernel->name, strnlen(kernel->name, sizeof launch.name - 1));
    launch.kernel =
        hash_of(kernel->build ? kernel->build->hash : 0, kernel->name, strlen(kernel->name));
    for (cl_uint i = 0; i < shape->dimensions; i++) {
        launch.groups *= (shape->items[i] + shape->group[i] - 1) / shape->group[i];
        launch.reach *= shape->items[i];
    }
    notebook->recording.work_items += launch.reach;
    for (const KernelArgument *argument = kernel->arguments;
         argument < kernel->arguments + TRACKED_ARGUMENTS; argument++) {
        uint64_t number = 0;
        if (argument->sort == ARGUMENT_VALUE && argument->size <= sizeof number)
            memcpy(&number, argument->value, argument->size);
        launch.reach = number > launch.reach && number < LARGEST_BOUND ? number : launch.reach;
        if (argument->sort == ARGUMENT_VALUE)
            launch.arguments = hash_of(launch.arguments, &argument->hash, sizeof argument->hash);
    }
    return launch;
}

// How many times as large the larger is. All that are below `least` count as that.
static double spread_of(uint64_t a, uint64_t b, uint64_t least) {
    const double x = (double)(a > least ? a : least), y = (double)(b > least ? b : least);
    return x > y ? x / y : y / x;
}

static double spread_of_groups(const LaunchRecord *a, const LaunchRecord *b) {
    return spread_of(a->groups, b->groups, FEW_GROUPS);
}

static double spread_of_reach(const LaunchRecord *a, const LaunchRecord *b) {
    return spread_of(a->reach, b->reach, 1);
}

// The latest of the kernel's records that are nearest in size, or NULL.
static LaunchRecord *find_likeliest(Recording *recording, const LaunchRecord *launch) {
    LaunchRecord *best = NULL;
    double least = 0;
    for (size_t i = 0; i < recording->offered && i < MAX_RECORDS; i++) {
        LaunchRecord *record = &recording->records[i];
        const double groups = spread_of_groups(record, launch),
                     distance = groups * groups * spread_of_reach(record, launch);
        if (record->kernel == launch->kernel && (!best || distance <= least))
            best = record, least = distance;
    }
    return best;
}

static bool is_heavy(const Recording *recording, const LaunchRecord *record) {
    for (size_t i = 0; i < recording->offered && i < MAX_RECORDS; i++)
        if (recording->records[i].all_groups > 4 * record->all_groups)
            return false;
    return record->all_groups > 8 * FEW_GROUPS;
}

// A launch gets a record of its own if its size is new, and ever more rarely in a long series.
static bool needs_record(Recording *recording, const LaunchRecord *like, LaunchRecord *launch) {
    if (!like || recording->offered >= MAX_RECORDS)
        return recording->offered < MAX_RECORDS;
    if (spread_of_groups(like, launch) >= 4 && recording->offered < MOST_FOR_SIZES)
        return true;
    const double further = spread_of_reach(like, launch),
                 groups = spread_of(like->groups, launch->groups, 1);
    if (launch->reach > like->reach && further > 8 * groups)
        return true;
    if (further > (launch->reach > like->reach ? 1.5 : 4) && further > groups &&
        launch->reach + like->reach > SHORT_REACH && recording->for_reach < MOST_FOR_REACH)
        return ++recording->for_reach;
    launch->most_launches = 4 * like->launches;
    return like->launches >= like->most_launches * (launch->arguments == like->arguments ? 8 : 1) &&
           is_heavy(recording, like) && recording->for_repeats < MOST_FOR_REPEATS &&
           ++recording->for_repeats;
}

static void count_in(LaunchRecord *record, const LaunchRecord *launch) {
    size_t items = 1, most_items = 1;
    for (cl_uint i = 0; i < 3; i++) {
        items *= launch->largest.items[i];
        most_items *= record->largest.items[i];
    }
    record->launches++;
    record->all_groups += launch->groups;
    record->varies |= items != most_items;
    record->largest = items > most_items ? launch->largest : record->largest;
}

// ---- snapshots ----------------------------------------------------------------------------------

// A part of the notebook's file, to be unmapped; or NULL.
static void *map_part(uint64_t offset, size_t size) {
    const int file = open(notebook_path, O_RDWR | O_CLOEXEC);
    void *part = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    close(file);
    return part == MAP_FAILED ? NULL : part;
}

// It goes in parts, so that little of it counts as the program's memory.
static bool save_buffer(cl_command_queue queue, cl_mem buffer, const SnapshotArgument *argument) {
    bool is_saved = true;
    for (size_t done = 0, size; done < argument->size && is_saved; done += size) {
        size = argument->size - done < 8 << 20 ? argument->size - done : 8 << 20;
        void *part = map_part(argument->offset + done, size);
        is_saved = part && REAL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, done, size, part, 0,
                                                     NULL, NULL) == CL_SUCCESS;
        if (part)
            munmap(part, size);
    }
    return is_saved;
}

// Gives each buffer its place. Returns where the last ends, or 0 if an argument cannot be kept, as
// an image or a pointer to shared memory cannot.
static uint64_t lay_out_arguments(Snapshot *snapshot, const Object *kernel) {
    uint64_t end = SNAPSHOT_SOURCE_OFFSET + snapshot->source_bytes + 1;
    REAL(clGetKernelInfo)
    (kernel->handle, CL_KERNEL_NUM_ARGS, sizeof(cl_uint), &snapshot->argument_count, NULL);
    for (size_t i = 0; i < snapshot->argument_count; i++) {
        const KernelArgument *given = &kernel->arguments[i];
        if (i == TRACKED_ARGUMENTS || given->sort == ARGUMENT_UNSET)
            return 0;
        SnapshotArgument *kept = &snapshot->arguments[i];
        *kept = (SnapshotArgument){.sort = given->sort, given->size};
        memcpy(kept->value, given->value, sizeof kept->value);
        if (given->sort != ARGUMENT_BUFFER)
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
            !save_buffer(command->queue, kernel->arguments[i].buffer, argument))
            return SNAPSHOT_BLANK;
        saved = argument->offset > saved ? argument->offset : saved;
    }
    return SNAPSHOT_WHOLE;
}

static uint64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static bool offer_snapshot(Recording *recording, const Command *command, const Object *kernel,
                           const LaunchRecord *launch) {
    const uint64_t started = nanoseconds_now();
    while (__atomic_load_n(&recording->taken, __ATOMIC_SEQ_CST) < recording->offered)
        usleep(1000);
    recording->nanoseconds += nanoseconds_now() - started;
    Snapshot *snapshot = map_part(SNAPSHOT_OFFSET, sizeof *snapshot);
    if (!snapshot)
        return false;
    snapshot->shape = launch->largest;
    snapshot->state = take_snapshot(snapshot, command, kernel);
    munmap(snapshot, sizeof *snapshot);
    recording->records[recording->offered] = *launch;
    count_in(&recording->records[recording->offered], launch);
    __atomic_add_fetch(&recording->offered, 1, __ATOMIC_SEQ_CST);
    return true;
}

// To be called just before the launch, so that the judge has it even if it crashes. `kernel` is
// NULL for one that the stand-in has not seen made.
static void record_launch(const Command *command, const Object *kernel, const LaunchShape *shape) {
    Recording *recording = &notebook->recording;
    while (__atomic_exchange_n(&recording->is_busy, 1, __ATOMIC_SEQ_CST))
        usleep(100);
    LaunchRecord launch = kernel ? describe_launch(kernel, shape) : (LaunchRecord){0};
    LaunchRecord *like = kernel ? find_likeliest(recording, &launch) : NULL;
    const bool is_offered = kernel && needs_record(recording, like, &launch) &&
                            offer_snapshot(recording, command, kernel, &launch);
    if (!is_offered && like)
        count_in(like, &launch);
    recording->unrecorded += !is_offered && !like;
    __atomic_store_n(&recording->is_busy, 0, __ATOMIC_SEQ_CST);
}

#endif
#endif
