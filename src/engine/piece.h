// The terms in which engines work: jobs are cut into parts, and a worker runs a piece of parts.
#ifndef WORK_H
#define WORK_H

#include "../core/job.h"

enum {
    MAX_WORKERS = 64, // a set of workers is a uint64_t
    MAX_PIECE_PARTS = 16384,
    BLOCK_GRAIN = 128,    // P is cut at multiples of this
    TERM_GRAIN = 1 << 16, // and a dot at multiples of this
    DEPTH_GRAIN = 64      // and K, which only the formula engine has cut
};

// Jobs that one kernel program can run together. A piece has a single route.
typedef enum {
    ROUTE_DOT,
    ROUTE_DIRECT_GEMM, // tiny, or a single row or column
    ROUTE_FLOAT_GEMM,
    ROUTE_UINT_GEMM,
    ROUTE_DIV,
    ROUTE_COUNT
} Route;

static const Kind route_kinds[ROUTE_COUNT] = {KIND_DOT, KIND_GEMM, KIND_GEMM, KIND_GEMM, KIND_DIV};

// A box within one job: rows x cols entries, each a sum of `terms` terms. A dot is a single entry,
// and a div a single term. The answers of a job's parts add up to its answer, mod 2^32.
typedef struct {
    uint32_t job;
    uint32_t row, rows, col, cols;
    uint32_t first_term;
    uint64_t terms;
} Part;

typedef struct {
    Outcome outcome;  // OUTCOME_OUT_OF_MEMORY or OUTCOME_DEVICE
    const char *what; // the call that failed, or the reason
    const char *code; // the status by name, or NULL
} Fault;

typedef struct {
    Route route;
    const Job *jobs; // what Part.job indexes
    size_t count;
    Part parts[MAX_PIECE_PARTS];
    // The worker fills in the rest.
    Answer answers[MAX_PIECE_PARTS];
    uint32_t *entries; // if not NULL: the parts' blocks of P as integers, one after another
    Fault fault;
} Piece;

typedef enum {
    PIECE_DONE,
    PIECE_RETRY, // the worker has lowered its limits or changed its kernel, and can try again
    PIECE_FAILED
} PieceEnd;

typedef struct Worker Worker;
struct Worker {
    PieceEnd (*run)(Worker *worker, Piece *piece);
    void *device;
    char name[160];

    // What one piece may hold.
    double piece_seconds;
    size_t max_parts;
    uint32_t wave;              // see cut_block; 0 if any cut will do
    uint64_t max_entries;       // of P at one time; see part_entries
    double budget[ROUTE_COUNT]; // in part_cost's units; follows the measured speed
    bool retired[ROUTE_COUNT];  // it failed at this, and others have taken over

    double startup_seconds;
    double busy_seconds[KIND_COUNT], terms_done[KIND_COUNT];
};

static inline Route route_of(const Job *job) {
    if (job->kind != KIND_GEMM)
        return job->kind == KIND_DOT ? ROUTE_DOT : ROUTE_DIV;
    // Up to about 64 x 64 x 64, launching three kernels costs more than generating operands anew.
    const Gemm *gemm = &job->as.gemm;
    const uint64_t cost = (uint64_t)gemm->rows * gemm->cols * (gemm->depth + 16);
    if (gemm->rows == 1 || gemm->cols == 1 || cost <= UINT64_C(64) * 64 * (64 + 16))
        return ROUTE_DIRECT_GEMM;
    return gemm->is_float ? ROUTE_FLOAT_GEMM : ROUTE_UINT_GEMM;
}

static inline bool is_tiled(Route route) {
    return route == ROUTE_FLOAT_GEMM || route == ROUTE_UINT_GEMM;
}

static inline Part whole_job(const Job *job, uint32_t index) {
    if (job->kind == KIND_GEMM)
        return (Part){index, 0, job->as.gemm.rows, 0, job->as.gemm.cols, 0, job->as.gemm.depth};
    return (Part){index, 0, 1, 0, 1, 0, job->kind == KIND_DOT ? job->as.dot.length : 1};
}

static inline uint64_t part_terms(const Part *part) {
    return (uint64_t)part->rows * part->cols * part->terms;
}

// The room that a part's block of P takes.
static inline uint64_t part_entries(Route route, const Part *part) {
    if (is_tiled(route))
        return (uint64_t)round_up(part->rows, BLOCK_GRAIN) * round_up(part->cols, BLOCK_GRAIN);
    return route == ROUTE_DIRECT_GEMM ? (uint64_t)part->rows * part->cols : 0;
}

// Roughly proportional to a part's time, within one route. The constants stand for what is paid
// beside the terms: setting up, generating the operands, and signing.
static inline double part_cost(Route route, const Part *part, bool by_algebra) {
    const double rows = part->rows, cols = part->cols, terms = (double)(int64_t)part->terms;
    if (route == ROUTE_DIV || route == ROUTE_DOT)
        return by_algebra ? 1e4 : terms + 1024;
    if (by_algebra)
        return (rows + cols) * (terms + 16);
    if (route == ROUTE_DIRECT_GEMM)
        return rows * cols * (terms + 16);
    return (rows + 64) * (cols + 64) * (terms + 32);
}

// Where to cut a block that is `length` long and `width` wide. A device forms `wave` squares of
// BLOCK_GRAIN at once, so a cut near the middle that leaves whole waves keeps all of it busy.
static inline uint32_t cut_block(uint32_t length, uint32_t width, uint32_t wave) {
    const uint32_t half = divide_up(length / 2, BLOCK_GRAIN);
    for (uint32_t squares = half; wave > 0 && squares <= half + half / 8; squares++)
        if (squares * divide_up(width, BLOCK_GRAIN) % wave == 0)
            return squares * BLOCK_GRAIN;
    return half * BLOCK_GRAIN;
}

// Moves about half of `part` to `rest`. Returns false if it is too small to cut. Only algebra cuts
// a gemm along K: the other engines finish every entry of P.
static inline bool halve_part(Route route, Part *part, Part *rest, bool by_algebra, uint32_t wave) {
    *rest = *part;
    if (route == ROUTE_DOT || by_algebra) {
        const uint32_t grain = route == ROUTE_DOT ? TERM_GRAIN : DEPTH_GRAIN;
        if (part->terms <= grain || (route == ROUTE_DOT && by_algebra))
            return false;
        part->terms = round_up((uint32_t)(part->terms / 2), grain);
        rest->first_term += (uint32_t)part->terms;
        rest->terms -= part->terms;
    } else if (max32(part->rows, part->cols) <= BLOCK_GRAIN) {
        return false;
    } else if (part->rows >= part->cols) {
        part->rows = cut_block(part->rows, part->cols, wave);
        rest->row += part->rows;
        rest->rows -= part->rows;
    } else {
        part->cols = cut_block(part->cols, part->rows, wave);
        rest->col += part->cols;
        rest->cols -= part->cols;
    }
    return true;
}

#endif
