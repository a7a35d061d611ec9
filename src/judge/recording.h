// How a program's launches reach the judge while it runs. The stand-in writes a snapshot of some of
// them, and the judge replays each under Oclgrind. There is room for one snapshot, so the memory
// does not grow with the launches: the stand-in waits until the judge has taken the last.
//
// This file stands alone, because the stand-in GPU is compiled with it on the judge's machine.
#ifndef JUDGE_RECORDING_H
#define JUDGE_RECORDING_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_RECORDS = 96, TRACKED_ARGUMENTS = 32, MAX_VALUE_BYTES = 256 };

// The snapshot lies in the notebook's file. Its source and its buffers follow it, on whole pages.
enum { SNAPSHOT_OFFSET = 2 << 20, SNAPSHOT_PAGE = 1 << 16 };

typedef struct {
    uint32_t dimensions;
    size_t offset[3], items[3], group[3];
} LaunchShape;

// A launch that has had a snapshot, and the later ones like it, for which it stands.
typedef struct {
    char name[64];
    uint64_t kernel;    // a hash of its name, its source and its options
    uint64_t arguments; // a hash of them
    uint64_t groups;
    uint64_t reach; // its work-items, or its largest argument that could be a loop's bound

    uint64_t launches, all_groups; // of all that it stands for...
    LaunchShape largest;           // ...of which this has the most groups
    uint32_t varies;               // they have more than one shape
    uint64_t most_launches;        // after which another snapshot is due
} LaunchRecord;

// It is a part of the notebook.
typedef struct {
    uint32_t is_busy;                 // a thread of one of the program's processes is changing it
    uint32_t offered, taken;          // records; only the judge changes the second
    uint32_t for_reach, for_repeats;  // how many records were made for each reason
    uint64_t unrecorded;              // launches that no record stands for
    uint64_t work_items, nanoseconds; // of all the launches; spent on snapshots and waiting
    LaunchRecord records[MAX_RECORDS];
} Recording;

typedef enum {
    ARGUMENT_UNSET,
    ARGUMENT_VALUE,
    ARGUMENT_LOCAL,
    ARGUMENT_BUFFER,
    ARGUMENT_IMAGE,
    ARGUMENT_SAMPLER
} ArgumentSort;

typedef struct {
    uint32_t sort;
    uint64_t size;
    uint64_t offset; // in the file, of a buffer or an image, or else 0; each has only one
    unsigned char value[MAX_VALUE_BYTES];
    struct {
        uint32_t type, format[2];
        size_t sides[3];
    } image;
    struct {
        uint32_t is_normalised, addressing, filter;
    } sampler;
} SnapshotArgument;

typedef enum {
    SNAPSHOT_WHOLE,
    SNAPSHOT_BLANK,
    SNAPSHOT_NO_SOURCE,
    SNAPSHOT_NO_ARGUMENTS
} SnapshotState;

typedef struct {
    uint32_t state;                              // a blank one lacks the buffers' contents
    char name[256], options[4096], folder[4096]; // the last is the one that it was built in
    LaunchShape shape;
    uint64_t source_bytes;
    uint32_t argument_count;
    SnapshotArgument arguments[TRACKED_ARGUMENTS];
} Snapshot;

enum { SNAPSHOT_SOURCE_OFFSET = SNAPSHOT_OFFSET + SNAPSHOT_PAGE };

#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(recording_source)
#endif

#endif
