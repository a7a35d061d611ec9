// The host's side of the fused kernels: as few launches for a piece as the planes allow.
#ifndef GEMM_FUSED_H
#define GEMM_FUSED_H

#include "entries.h"
#include "fused_plan.h"
#include "tiles.h"
#include "trials.h"

#include "fused_gpu.cl"

STATIC_CHECK(a_slot_must_hold_a_fused_block, sizeof(FusedBlock) <= TABLE_SLOT_BYTES);

enum { MOST_SCRATCH = 5 << 17, LEAST_SCRATCH = 20000 }; // entries a work-group

// A GPU holds a dozen warps on each compute unit, and several waves of tasks even them out.
static Bounds find_bounds(const Device *device, const Shape *shape, const Piece *piece,
                          uint32_t *cpu_groups) {
    const uint32_t units = device->info->compute_units;
    const uint64_t scratch = buffer_limit(device, BUFFER_A) / sizeof(uint32_t);
    *cpu_groups = (uint32_t)max64(min64(units, scratch / LEAST_SCRATCH), 1);
    const double share = piece->cost / units / (shape->style == STYLE_CPU ? 16 : 12 * 16);
    const double least = shape->style == STYLE_CPU ? 1e6 : 1e5;
    return (Bounds){shape, share > least ? share : least, max_block_entries(device),
                    (uint32_t)min64(scratch / *cpu_groups, MOST_SCRATCH) / 16 * 16};
}

// The blocks from `round->first_slot` on, for as long as their planes fit in BUFFER_P.
typedef struct {
    FusedRound round;
    uint32_t finishers;
    uint64_t entries;
} FusedLaunch;

static void launch_fused(Device *device, const Program *program, Piece *piece, FusedLaunch call,
                         uint32_t cpu_groups) {
    const bool is_cpu = program->shape.style == STYLE_CPU;
    const FusedBlock *blocks = device->table;
    FusedRound *round = &call.round;
    upload_at(device, BUFFER_TABLE, round->first_slot * sizeof *blocks,
              round->slots * sizeof *blocks);
    reserve_buffer(device, BUFFER_P, max64(call.entries, 1) * sizeof(uint32_t));
    Launch kernel = {0,
                     {BUFFER_TABLE, BUFFER_RESULTS, BUFFER_P, BUFFER_A},
                     is_cpu ? 4 : 3,
                     round,
                     sizeof *round,
                     is_cpu ? min32(cpu_groups, round->tasks) : round->tasks};
    launch(device, program, kernel);
    round->is_finishing = true;
    kernel.groups = call.finishers;
    if (call.finishers > 0)
        launch(device, program, kernel);

    for (size_t i = round->first_slot; piece->blocks && i < round->first_slot + round->slots; i++) {
        const size_t width = blocks[i].across.count;
        const bool is_turned = blocks[i].down.is_b;
        const Placement place = {blocks[i].offset, is_turned ? 1 : width, is_turned ? width : 1,
                                 gemm_of(&piece->jobs[piece->parts[i].job]).is_float};
        download_block(device, &piece->parts[i], place, piece->blocks[i]);
    }
}

static void run_fused_gemms(Device *device, const Program *program, Piece *piece) {
    FusedBlock *blocks = device->table;
    const uint32_t count = (uint32_t)piece->count;
    uint32_t cpu_groups;
    const Bounds bounds = find_bounds(device, &program->shape, piece, &cpu_groups);
    reserve_buffer(device, BUFFER_TABLE, count * sizeof *blocks);
    if (program->shape.style == STYLE_CPU)
        reserve_buffer(device, BUFFER_A,
                       (size_t)cpu_groups * bounds.scratch_entries * sizeof(uint32_t));
    clear_sums(device, 2 * piece->count); // the second half holds the rounds' counters

    FusedLaunch call = {{.counter = count, .scratch_entries = bounds.scratch_entries}, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const Part *part = &piece->parts[i];
        const Gemm gemm = gemm_of(&piece->jobs[part->job]);
        FusedBlock *block = &blocks[i];
        const uint32_t tasks = plan_fused_block(block, &gemm, part, &bounds);
        block->is_stored = block->planes > 1 || piece->blocks;
        const uint64_t entries = block->is_stored ? block->planes * part_entries(part) : 0;
        if (call.entries + entries > bounds.plane_entries && call.round.slots > 0) {
            launch_fused(device, program, piece, call, cpu_groups);
            call = (FusedLaunch){
                {.first_slot = i, .counter = count + i, .scratch_entries = bounds.scratch_entries},
                0,
                0};
        }
        block->first_task = call.round.tasks;
        block->first_finisher = call.finishers;
        block->offset = (uint32_t)call.entries;
        call.round.slots++;
        call.round.tasks += tasks;
        call.finishers += block->planes > 1 ? divide_up(part_entries(part), FINISH_CHUNK) : 0;
        call.entries += entries;
    }
    launch_fused(device, program, piece, call, cpu_groups);
    collect_sums(device, piece);
}

#define FUSED_KERNEL(type, file, source, finder, is_float, trials, stand_in)                       \
    {                                                                                              \
        .route = GEMM_ROUTE(fused_cost, part_entries), .name = file ", " type,                     \
        .recipe = {.sources = {gemm_definition_source, fused_source, source},                      \
                   .options = "-DIS_FLOAT=" is_float,                                              \
                   .kernel_names = {"fused"},                                                      \
                   .find_shape = (finder)},                                                        \
        .run = run_fused_gemms, .list_trials = (trials), .on_cpu = (stand_in)                      \
    }

static const KernelRoute cpu_float_kernel = FUSED_KERNEL(
    "float32", "fused_cpu.cl", fused_cpu_source, find_cpu_patch, "1", list_float_trials, NULL);
static const KernelRoute cpu_uint_kernel = FUSED_KERNEL(
    "uint32", "fused_cpu.cl", fused_cpu_source, find_cpu_patch, "0", list_uint_trials, NULL);
static const KernelRoute fused_float_kernel =
    FUSED_KERNEL("float32", "fused_gpu.cl", fused_gpu_source, find_warp_tile, "1",
                 list_float_trials, &cpu_float_kernel);
static const KernelRoute fused_uint_kernel =
    FUSED_KERNEL("uint32", "fused_gpu.cl", fused_gpu_source, find_warp_tile, "0", list_uint_trials,
                 &cpu_uint_kernel);

#endif
