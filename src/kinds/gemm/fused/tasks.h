// How the fused kernels cut a block into tiles and tasks.
#ifndef GEMM_FUSED_TASKS_H
#define GEMM_FUSED_TASKS_H

#include "../../../opencl/device.h"
#include "../costs.h"

#include "cpu.cl"

// What a plan must keep to.
typedef struct {
    const Shape *shape;
    const Piece *piece;
    double task_cost;       // that would share the piece out evenly, in its route's unit
    uint64_t plane_entries; // in all of a block's planes
    uint32_t cpu_groups, scratch_entries; // on a CPU, and what each of them has
} Bounds;

// The least size for `count` things in equal pieces of at most `most`, as a multiple of `grain`.
static inline uint32_t even_share(uint32_t count, uint32_t most, uint32_t grain) {
    return count <= most ? round_up(count, grain)
                         : round_up(divide_up(count, divide_up(count, most)), grain);
}

// ---- on a GPU -----------------------------------------------------------------------------------

// Returns a tile's cost.
static inline double plan_gpu_tiles(FusedBlock *block, const Bounds *bounds) {
    const Shape *shape = bounds->shape;
    const uint32_t rows = block->down.count, grain = shape->is_paired ? 16 : 8;
    block->height = rows <= 4 ? 4 : even_share(rows, shape->tile_rows, grain);
    const bool is_tall = shape->is_paired && 2 * block->height > shape->tile_rows;
    block->width = is_tall ? shape->tile_cols / 2 : shape->tile_cols;
    return bounds->piece->route->cost(&(Part){.rows = min32(block->down.count, block->height),
                                              .cols = min32(block->across.count, block->width),
                                              .terms = block->depth});
}

// ---- on a CPU -----------------------------------------------------------------------------------

// A CPU's costs are in its own multiply-adds. Generating an entry of A or B takes as long as 16.
static inline double cpu_cost_of(uint32_t rows, uint32_t cols, uint32_t depth, double generated) {
    enum { GENERATING = 16, SIGNING = 8, STARTING = 8000 };
    const double entries = (double)rows * cols;
    return (GENERATING * generated + entries) * depth + SIGNING * entries + STARTING;
}

static inline double cpu_tile_cost(const FusedBlock *block) {
    return cpu_cost_of(block->height, block->width, block->depth, block->height + block->width);
}

// It takes a large block to be cut into tiles of about 512 x 512.
static double cpu_cost(const Part *part) {
    const uint32_t rows = min32(part->rows, part->cols), cols = max32(part->rows, part->cols);
    return cpu_cost_of(rows, cols <= NARROW_SIDE ? cols : round_up(cols, 32), (uint32_t)part->terms,
                       (double)rows * divide_up(cols, 512) + (double)cols * divide_up(rows, 512));
}

// The larger a tile, the less is generated twice. So it is as large as the caches and the scratch
// allow, but each core gets at least four, so that none is left idle for long. Returns its cost.
static double plan_cpu_tiles(FusedBlock *block, const Bounds *bounds) {
    enum { WIDEST = 2048, L2_ENTRIES = 1 << 17, LEAST_SHARED_SIDE = 256 };
    const Shape *shape = bounds->shape;
    const uint32_t rows = block->down.count, cols = block->across.count,
                   step = min32(block->depth, shape->step);
    block->height = rows;
    block->width = cols;
    if (cols <= NARROW_SIDE)
        return cpu_tile_cost(block);

    uint32_t widest = min32(min32(L2_ENTRIES, bounds->scratch_entries / 2) / step, WIDEST);
    widest = min32(widest, bounds->scratch_entries / (step + 1 + shape->tile_rows));
    widest -= widest % shape->tile_cols;
    block->width = even_share(cols, widest, shape->tile_cols);
    uint32_t highest = bounds->scratch_entries / block->width - step - 1;
    block->height = even_share(rows, highest - highest % shape->tile_rows, shape->tile_rows);
    while (cpu_tile_cost(block) > 4 * bounds->task_cost &&
           max32(block->height, block->width) > LEAST_SHARED_SIDE) {
        if (block->height > block->width)
            block->height = round_up(block->height / 2, shape->tile_rows);
        else
            block->width = round_up(block->width / 2, shape->tile_cols);
    }
    return cpu_tile_cost(block);
}

// ---- on either ----------------------------------------------------------------------------------

// All but its Series and its keys. Returns its number of tasks.
static uint32_t plan_fused_block(FusedBlock *block, const Gemm *gemm, const Part *part,
                                 const Bounds *bounds) {
    enum { LEAST_SPLIT_DEPTH = 512 };
    const Factor a = {part->row, part->rows, gemm->depth, 1, 0, false};
    const Factor b = {part->col, part->cols, 1, gemm->cols, 0, true};
    block->down = a.count <= b.count ? a : b;
    block->across = a.count <= b.count ? b : a;
    block->depth = block->split_depth = gemm->depth;
    const double tile_cost = bounds->shape->style == STYLE_CPU ? plan_cpu_tiles(block, bounds)
                                                               : plan_gpu_tiles(block, bounds);
    block->tiles_across = divide_up(block->across.count, block->width);
    block->tiles = block->tiles_across * divide_up(block->down.count, block->height);
    block->tiles_a_task = block->planes = 1;
    block->is_stored = bounds->piece->blocks != NULL;

    if (tile_cost < bounds->task_cost) {
        block->tiles_a_task =
            (uint32_t)min64((uint64_t)(bounds->task_cost / tile_cost), block->tiles);
        return divide_up(block->tiles, block->tiles_a_task);
    }
    const uint64_t most =
        min64(gemm->depth / LEAST_SPLIT_DEPTH, bounds->plane_entries / part_entries(part));
    // Planes cost time too, so a task that is split may be some times longer than one that is not.
    const double split_cost = bounds->task_cost * (bounds->shape->is_paired ? 8 : 2);
    const uint64_t wanted = max64(min64((uint64_t)(tile_cost / split_cost), most), 1);
    block->split_depth =
        wanted > 1 ? round_up(divide_up(gemm->depth, (uint32_t)wanted), bounds->shape->step)
                   : gemm->depth;
    block->planes = divide_up(gemm->depth, block->split_depth);
    block->is_stored |= block->planes > 1;
    return block->tiles * block->planes;
}

#endif
