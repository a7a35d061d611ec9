// Choosing the launches that the judge is to replay, and offering it their snapshots. The choice
// rests on counts alone, so it is the same on every machine. recording.h has the protocol.
#ifndef STAND_IN_RECORDER_H
#define STAND_IN_RECORDER_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_recorder)
#else

#include "snapshot.h"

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

// ---- offering -----------------------------------------------------------------------------------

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
