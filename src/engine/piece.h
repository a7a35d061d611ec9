// The terms in which engines work. A job takes a route, which cuts it into parts, and a worker
// runs a piece: some parts that share a route.
#ifndef PIECE_H
#define PIECE_H

#include "../core/job.h"

enum { MAX_ROUTES = 51, MAX_PIECE_PARTS = 16384 };

// A box within one job: rows x cols entries, each a sum of `terms` terms. A job that is no matrix
// is a single entry. The answers of a job's parts add up to its answer, mod 2^32.
typedef struct {
    uint32_t job;
    uint32_t row, rows, col, cols;
    uint32_t first_term;
    uint64_t terms;
} Part;

// One way in which an engine answers jobs of one kind. This is all that the scheduler knows of it.
typedef struct {
    const char *name; // of the kind

    // The whole job as one part; the scheduler fills in its `job`. NULL if a job is one term.
    void (*whole)(const Job *job, Part *part);
    // About how many arithmetic operations the part takes, on single values. Speeds are measured
    // in this unit, so what matters most is that parts of different shapes compare truly.
    double (*cost)(const Part *part);
    // Moves about half of `part` to `rest`, or returns false if it is too small. `wave` is the
    // worker's. NULL if jobs are never cut.
    bool (*split)(Part *part, Part *rest, uint32_t wave);
    // The room, in entries, that the part's block of a matrix takes. NULL if it forms no matrix.
    // Unless the blocks of a piece are kept, they take turns in the worker's room.
    uint64_t (*room)(const Part *part);
    bool can_skip_room; // blocks that are not kept may be larger than the worker's room

    // --stats gives the rate in this unit, or in lines a second if it is NULL.
    const char *unit;
    double units_per_term;
} Route;

typedef struct {
    Outcome outcome;  // one that means that the machine failed
    const char *what; // the call that failed, or the reason
    const char *code; // the status by name, or NULL
} Fault;

typedef struct {
    const Route *route;
    size_t route_index; // below MAX_ROUTES, and the same throughout an engine's life
    const Job *jobs;    // what Part.job indexes
    size_t count;
    Part *parts;
    double cost;   // of all the parts
    double demand; // the cost of all the jobs that have been given this route so far
    // The worker fills in the rest.
    Answer *answers;
    // Or NULL: for each part, where its entries go, row by row and as integers. The blocks lie one
    // after another.
    uint32_t **blocks;
    const char *kernel; // or NULL: the one that ran it
    Fault fault;
} Piece;

typedef enum {
    PIECE_DONE,
    PIECE_RETRY, // the worker has lowered its limits or changed its kernel, and can try again
    PIECE_FAILED
} PieceEnd;

static const Fault host_out_of_memory = {OUTCOME_OUT_OF_MEMORY, "the host is out of memory", NULL};

typedef struct {
    char text[256];
} FaultText;

static inline FaultText describe_fault(const Fault *fault) {
    FaultText words;
    snprintf(words.text, sizeof words.text, "%s%s%s", fault->what,
             fault->code ? " failed with " : "", fault->code ? fault->code : "");
    return words;
}

static inline void take_whole(const Route *route, const Job *job, Part *part) {
    if (route->whole)
        route->whole(job, part);
    else
        *part = (Part){.rows = 1, .cols = 1, .terms = 1};
}

static inline Part whole_part(const Route *route, const Job *job) {
    Part part;
    take_whole(route, job, &part);
    return part;
}

static inline uint64_t part_entries(const Part *part) {
    return (uint64_t)part->rows * part->cols;
}

static inline uint64_t part_terms(const Part *part) {
    return part_entries(part) * part->terms;
}

static inline uint64_t part_room(const Route *route, const Part *part) {
    return route->room ? route->room(part) : 0;
}

// Whether two parts cover the same entries and terms, each of its own job.
static inline bool same_box(const Part *a, const Part *b) {
    return a->rows == b->rows && a->cols == b->cols && a->terms == b->terms && a->row == b->row &&
           a->col == b->col && a->first_term == b->first_term;
}

// A split along the terms, at a multiple of `grain`.
static inline bool split_terms(Part *part, Part *rest, uint32_t grain) {
    if (part->terms <= grain)
        return false;
    *rest = *part;
    part->terms = round_up((uint32_t)(part->terms / 2), grain);
    rest->first_term += (uint32_t)part->terms;
    rest->terms -= part->terms;
    return true;
}

#endif
