// The host's side of the fused kernels: as few launches for a piece as the planes allow.
#ifndef GEMM_FUSED_LAUNCH_H
#define GEMM_FUSED_LAUNCH_H

#include "../rounds.h"
#include "../self_tests.h"
#include "../shapes.h"
#include "tasks.h"

#include "../limbs.cl"
#include "../wgmma.cl"
#include "gpu_entry.cl"
#include "patch.cl"
#include "sm80_mma.cl"
#include "sm90_wgmma.cl"
#include "starter.cl"

STATIC_CHECK(a_slot_must_hold_a_fused_block, sizeof(FusedBlock) <= TABLE_SLOT_BYTES);

enum { MOST_SCRATCH = 3 << 18, LEAST_SCRATCH = 20000 }; // entries a work-group

// A compute unit of a GPU holds a dozen warps, or a pair of work-groups, and several waves of tasks
// even them out.
static Bounds find_bounds(const Device *device, const Shape *shape, const Piece *piece) {
    const uint32_t units = device->info->compute_units;
    const uint64_t scratch = buffer_limit(device, BUFFER_A) / sizeof(uint32_t);
    const uint32_t cpu_groups = (uint32_t)max64(min64(units, scratch / LEAST_SCRATCH), 1);
    const uint32_t tasks = shape->style == STYLE_CPU ? 16 : shape->is_paired ? 2 * 32 : 12 * 16;
    const double share = piece->cost / units / tasks;
    const double least = shape->style == STYLE_CPU ? 1e6 : 1e5;
    return (Bounds){shape,
                    piece,
                    share > least ? share : least,
                    max_block_entries(device),
                    cpu_groups,
                    (uint32_t)min64(scratch / cpu_groups, MOST_SCRATCH) / 16 * 16};
}

static inline bool plan_fused(void *slot, const Gemm *gemm, const Part *part, const void *bounds) {
    FusedBlock *block = slot;
    const uint32_t tasks = plan_fused_block(block, gemm, part, bounds);
    const uint32_t chunk = finishing_chunk(((const Bounds *)bounds)->shape->group);
    const uint32_t finishers = block->planes > 1 ? divide_up(part_entries(part), chunk) : 0;
    const uint32_t entries = block->is_stored ? block->planes * part->rows * part->cols : 0;
    block->series.each = (Needs){{tasks, finishers}, {[ROUND_P] = entries}};
    return true;
}

static void launch_fused(Device *device, const Program *program, Round round, const Needs *needs,
                         const void *own_bounds) {
    const Bounds *bounds = own_bounds;
    FusedRound fused = {.of = round,
                        .tasks = needs->groups[FUSED_TASKS],
                        .counter = (uint32_t)bounds->piece->count + round.first_slot,
                        .scratch_entries = bounds->scratch_entries};
    Launch kernel = {
        0,          {BUFFER_TABLE, BUFFER_RESULTS, BUFFER_P, BUFFER_A}, 3, &fused, sizeof fused,
        fused.tasks};
    if (program->shape.style == STYLE_CPU) {
        reserve_buffer(device, BUFFER_A,
                       (size_t)bounds->cpu_groups * bounds->scratch_entries * sizeof(uint32_t));
        kernel.buffer_count = 4;
        kernel.groups = min32(bounds->cpu_groups, fused.tasks);
    }
    launch(device, program, kernel);
    fused.is_finishing = true;
    kernel.groups = needs->groups[FUSED_FINISHERS];
    if (kernel.groups > 0)
        launch(device, program, kernel);
}

static Placement locate_fused(const void *slot) {
    const FusedBlock *block = slot;
    const size_t width = block->across.count;
    const bool is_turned = block->down.is_b;
    return (Placement){0, is_turned ? 1 : width, is_turned ? width : 1};
}

static void run_fused_gemms(Device *device, const Program *program, Piece *piece) {
    static const Method fused = {sizeof(FusedBlock), plan_fused, launch_fused, locate_fused};
    const Bounds bounds = find_bounds(device, &program->shape, piece);
    run_in_rounds(device, program, piece, &fused, &bounds);
}

#endif
