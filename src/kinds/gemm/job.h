// A gemm job, and how its product is cut into blocks.
#ifndef GEMM_JOB_H
#define GEMM_JOB_H

#include "../../engine/piece.h"

#define MAX_GEMM_SIDE UINT64_C(524288)
#define MAX_GEMM_VOLUME (UINT64_C(1) << 50)

enum { BLOCK_GRAIN = 128 }; // on a device, P is cut at multiples of this

// P (rows x cols) = A (rows x depth) times B (depth x cols).
typedef struct OPERANDS {
    uint32_t rows, cols, depth, key1, key2;
    bool is_float;
} Gemm;

STATIC_CHECK(a_job_must_hold_a_gemm, sizeof(Gemm) <= OPERAND_BYTES);

static inline Gemm gemm_of(const Job *job) {
    return *(const Gemm *)job->operands;
}

static inline void set_gemm(Job *job, Gemm gemm) {
    *(Gemm *)job->operands = gemm;
}

static inline void whole_gemm(const Job *job, Part *part) {
    const Gemm gemm = gemm_of(job);
    *part = (Part){.rows = gemm.rows, .cols = gemm.cols, .terms = gemm.depth};
}

// Where to cut a block that is `length` long and `width` wide. A device forms `wave` squares of
// `grain` at once, so a cut near the middle that leaves whole waves keeps all of it busy.
static inline uint32_t find_cut(uint32_t length, uint32_t width, uint32_t grain, uint32_t wave) {
    const uint32_t half = divide_up(length / 2, grain);
    for (uint32_t squares = half; wave > 0 && squares <= half + half / 8; squares++)
        if (squares * divide_up(width, grain) % wave == 0)
            return squares * grain;
    return half * grain;
}

// A split across the longer side of P. K stays whole, so that every entry is finished.
static inline bool split_longer_side(Part *part, Part *rest, uint32_t grain, uint32_t wave) {
    if (max32(part->rows, part->cols) <= grain)
        return false;
    *rest = *part;
    if (part->rows >= part->cols) {
        part->rows = find_cut(part->rows, part->cols, grain, wave);
        rest->row += part->rows;
        rest->rows -= part->rows;
    } else {
        part->cols = find_cut(part->cols, part->rows, grain, wave);
        rest->col += part->cols;
        rest->cols -= part->cols;
    }
    return true;
}

static inline bool split_block(Part *part, Part *rest, uint32_t wave) {
    return split_longer_side(part, rest, BLOCK_GRAIN, wave);
}

// The Route of any of the gemm kernels. Other members may follow its room.
#define GEMM_ROUTE(cost_of, ...)                                                                   \
    {                                                                                              \
        .name = "gemm", .whole = whole_gemm, .cost = (cost_of), .split = split_block,              \
        .unit = "FLOP/s", .units_per_term = 2, .room = __VA_ARGS__                                 \
    }

#endif
