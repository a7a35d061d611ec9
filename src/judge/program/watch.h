// Watching a program while it runs: each launch that its stand-in offers is replayed under the
// counter, which checks and counts a sample of its work-groups.
#ifndef JUDGE_PROGRAM_WATCH_H
#define JUDGE_PROGRAM_WATCH_H

#include "../diagnose/oclgrind.h"
#include "../plugin/build.h"
#include "replay.h"

// These are on the replays' own clocks: for all of them, and for one under the witness.
#define WATCH_SECONDS 90.0
#define WITNESS_SECONDS 1.5

// What came of replaying one record's launch.
typedef struct {
    uint64_t kernel;
    Counts counts;
    char *source; // or NULL: the text that was built, with two zeros after it
    Path options; // that it was built with
} Replay;

// It starts as all zeros, but for the first three members, and is freed with free_watch.
typedef struct {
    Box *box;
    Result *result; // which gets the faults
    Text *facts;    // or NULL; otherwise the witness also sees each kernel's first launch
    double seconds; // that the replays have taken
    size_t count;
    Replay replays[MAX_RECORDS];
} Watch;

static void free_watch(Watch *watch) {
    for (size_t i = 0; i < watch->count; i++) {
        free_counts(&watch->replays[i].counts);
        free(watch->replays[i].source);
    }
    free(watch);
}

static Evidence run_replay(Watch *watch, int notes, Target target, double seconds) {
    target.switched_off = 1U << APART_HOST_POINTER;
    target.ignores_access = true;
    Process process = start_process(
        watch->box,
        (Invocation){.arguments = LIST(watch->box->judge->executable.text, REPLAY_ARGUMENT),
                     .target = &target,
                     .input = fcntl(notes, F_DUPFD_CLOEXEC, 1),
                     .has_stand_in = true});
    finish_process(&process, seconds);
    watch->seconds += process.seconds;
    return close_process(&process);
}

// Returns the counts, with an excuse if there are none.
static Counts count_snapshot(Watch *watch, int notes, CountingMode mode, bool is_blank,
                             char **source) {
    Counting counting;
    prepare_counting(&counting, watch->box, mode, is_blank);
    Evidence evidence = run_replay(watch, notes, counting.target, COUNTING_SECONDS);
    read_samples_log(watch->result, &evidence);
    const Text lines = read_counters_file(&counting);
    Counts counts = read_counts(lines.bytes);
    if (counts.launch_count != 1 && !*counts.excuse)
        append(counts.excuse, sizeof counts.excuse, "%s", why_uncounted(&evidence));
    const char *text = evidence.notebook->sources;
    if (!*source)
        *source = memcpy(or_give_up(calloc(strlen(text) + 2, 1)), text, strlen(text) + 1);
    free(lines.bytes);
    free_evidence(&evidence);
    return counts;
}

// Oclgrind itself runs the first and the last group. It knows faults that the counter does not,
// such as a divergent barrier.
static void show_to_witness(Watch *watch, int notes) {
    Result seen = {.sources = watch->result->sources};
    const Target target = {.is_oclgrind = true, .oclgrind_options = {"--quick", UNOPTIMISED}};
    Evidence evidence = run_replay(watch, notes, target, WITNESS_SECONDS);
    read_oclgrinds_log(&seen, watch->facts, &evidence);
    keep_faults(watch->result, &seen);
    free_evidence(&evidence);
    free_result(&seen);
}

// `notes` is the program's notebook, as a file. The program may change it at any time.
static void replay_snapshot(Watch *watch, int notes) {
    const size_t nth = watch->count++;
    Replay *replay = &watch->replays[nth];
    uint32_t state = SNAPSHOT_NO_SOURCE;
    const size_t kernel_offset = offsetof(Notebook, recording.records) +
                                 nth * sizeof(LaunchRecord) + offsetof(LaunchRecord, kernel);
    const char *obstacle =
        pread(notes, replay->options.text, sizeof replay->options.text - 1,
              SNAPSHOT_OFFSET + offsetof(Snapshot, options)) < 0 ||
                pread(notes, &replay->kernel, sizeof replay->kernel, (off_t)kernel_offset) < 0 ||
                pread(notes, &state, sizeof state, SNAPSHOT_OFFSET) < 0 ||
                state == SNAPSHOT_NO_SOURCE
            ? "it was built from a binary, and its source is not known"
        : state == SNAPSHOT_NO_ARGUMENTS ? "an argument of it cannot be saved, or it has over 32"
        : watch->seconds > WATCH_SECONDS ? "Oclgrind ran out of time"
                                         : NULL;
    if (obstacle) {
        append(replay->counts.excuse, sizeof replay->counts.excuse, "%s", obstacle);
        return;
    }
    const bool is_blank = state == SNAPSHOT_BLANK;
    const Replay *first = watch->replays;
    while (first->kernel != replay->kernel)
        first++;
    if (watch->facts && first == replay && !is_blank)
        show_to_witness(watch, notes);
    replay->counts = count_snapshot(watch, notes, COUNT_SAMPLE, is_blank, &replay->source);
    if (replay->counts.checked_count == 0 && first == replay && !is_blank) {
        const Counts plain =
            count_snapshot(watch, notes, COUNT_UNOPTIMISED_SAMPLE, false, &replay->source);
        replay->counts.checked_count = plain.checked_count;
        free_counts(&plain);
    }
}

// Returns when the process has ended, or has had its seconds. A replay holds it up, so the real
// time of the replays is added to those. Gives the deadline that this has come to.
static double watch_process(Watch *watch, const Process *process, double deadline) {
    for (bool goes_on = process->child != NULL; goes_on;) {
        goes_on = is_running_after(process->child, 2, deadline);
        uint32_t offered = 0;
        if (pread(process->notes, &offered, sizeof offered, offsetof(Notebook, recording.offered)) <
                0 ||
            watch->count >= min32(offered, MAX_RECORDS))
            continue;
        const double before = child_clock(process->child);
        replay_snapshot(watch, process->notes);
        deadline += child_clock(process->child) - before;
        const uint32_t taken = (uint32_t)watch->count;
        goes_on &=
            pwrite(process->notes, &taken, sizeof taken, offsetof(Notebook, recording.taken)) > 0;
    }
    return deadline;
}

#endif
