// The host's side of matmul.cl: planning panels and launching them.
#ifndef GEMM_TILED_H
#define GEMM_TILED_H

#include "../../opencl/worker.h"
#include "floats.h"
#include "tiles.h"
#include "trials.h"

#include "../../../matmul.cl"
#include "tensor.cl"

enum { KERNEL_GENERATE, KERNEL_MULTIPLY, KERNEL_SIGN };

// On a CPU, a panel should stay in the last-level cache.
enum { CPU_PANEL_WORDS = 1 << 19 };

// But each panel costs a pass over the block, and the faster the multiply, the more that weighs.
static uint32_t cpu_panel_depth(const Shape *shape, uint32_t longer_side) {
    return max32(CPU_PANEL_WORDS / longer_side, shape->lanes == 16 ? 1024 : 256);
}

static void multiply_groups(const Shape *shape, const Panel *panel, size_t groups[3]) {
    const bool cpu = shape->style == STYLE_CPU;
    groups[0] = divide_up(panel->padded_cols / shape->tile_cols, cpu ? CPU_STRIPS_ACROSS : 1);
    groups[1] = divide_up(panel->padded_rows / shape->tile_rows, cpu ? CPU_STRIPS_DOWN : 1);
    groups[2] = panel->splits;
}

// Work-groups run in waves of `slots`, and the last wave takes as long as a full one. Splitting K
// evens the waves out, but each split costs another pass over the block, worth SPLIT_COST depths.
static uint32_t choose_splits(uint64_t groups, uint32_t slots, uint32_t depth, uint32_t most) {
    enum { SPLIT_COST = 96, LEAST_DEPTH = 128 };
    uint32_t best = 1;
    uint64_t best_time = UINT64_MAX;
    for (uint32_t splits = 1; splits <= min32(min32(most, slots), depth / LEAST_DEPTH); splits++) {
        const uint64_t time =
            (uint64_t)divide_up(groups * splits, slots) * (depth / splits + SPLIT_COST);
        if (time < best_time) {
            best = splits;
            best_time = time;
        }
    }
    return best;
}

// The first panel of a block. The others differ only in k.
static Panel plan_panel(const Device *device, const Shape *shape, const Gemm *gemm,
                        const Part *part) {
    const bool cpu = shape->style == STYLE_CPU;
    Panel panel = {.whole_cols = gemm->cols,
                   .whole_depth = gemm->depth,
                   .key1 = gemm->key1,
                   .key2 = gemm->key2,
                   .row = part->row,
                   .col = part->col,
                   .rows = part->rows,
                   .cols = part->cols,
                   .padded_rows = round_up(part->rows, shape->tile_rows),
                   .padded_cols = round_up(part->cols, shape->tile_cols),
                   .generate_depth = cpu ? 512 : 32};
    panel.sign_rows = divide_up(cpu ? 1 << 15 : 1 << 10, panel.padded_cols);

    const uint32_t longer_side = max32(panel.padded_rows, panel.padded_cols);
    uint32_t max_depth =
        (uint32_t)(buffer_limit(device, BUFFER_A) / sizeof(uint32_t) / longer_side);
    if (cpu)
        max_depth = min32(max_depth, cpu_panel_depth(shape, longer_side));

    size_t groups[3];
    multiply_groups(shape, &panel, groups);
    const uint64_t planes = max_block_entries(device) / panel.padded_rows / panel.padded_cols;
    panel.splits = choose_splits(groups[0] * groups[1], device->info->compute_units * 2,
                                 min32(gemm->depth, max_depth), (uint32_t)planes);

    // Panels of equal depth, so that the last is not nearly all padding.
    const uint32_t max_steps = max32(max_depth / panel.splits / shape->step, 1);
    const uint32_t steps = divide_up(gemm->depth, panel.splits * shape->step);
    panel.split_depth = divide_up(steps, divide_up(steps, max_steps)) * shape->step;
    return panel;
}

// Queues all the work on one block of P. It waits for nothing.
static void queue_block(Device *device, const Program *program, Panel panel) {
    const Shape *shape = &program->shape;
    const uint32_t depth = panel.splits * panel.split_depth;
    const size_t word = sizeof(uint32_t);
    reserve_buffer(device, BUFFER_A, word * panel.padded_rows * depth);
    reserve_buffer(device, BUFFER_B, word * panel.padded_cols * depth);
    reserve_buffer(device, BUFFER_P, word * panel.splits * panel.padded_rows * panel.padded_cols);

    Launch generate = {KERNEL_GENERATE, {BUFFER_A, BUFFER_B}, 2, &panel, sizeof panel, {0}};
    Launch multiply = {
        KERNEL_MULTIPLY, {BUFFER_A, BUFFER_B, BUFFER_P}, 3, &panel, sizeof panel, {0}};
    Launch sign = {KERNEL_SIGN, {BUFFER_P, BUFFER_RESULTS}, 2, &panel, sizeof panel, {0}};
    generate.groups[0] = divide_up(depth, panel.generate_depth);
    generate.groups[1] =
        panel.padded_rows / shape->tile_rows + panel.padded_cols / shape->tile_cols;
    multiply_groups(shape, &panel, multiply.groups);
    sign.groups[0] = divide_up(panel.rows, panel.sign_rows);

    for (panel.k = 0; panel.k < panel.whole_depth && device_ok(device); panel.k += depth) {
        launch(device, program, generate);
        launch(device, program, multiply);
    }
    launch(device, program, sign);
}

// Copies the finished block to the host, without its padding.
static void download_block(Device *device, const Panel *panel, bool is_float, uint32_t *entries) {
    const size_t origin[3] = {0}, region[3] = {panel->cols * sizeof *entries, panel->rows, 1};
    CALL(device, clEnqueueReadBufferRect, device->queue, device->buffers[BUFFER_P].handle, CL_TRUE,
         origin, origin, region, panel->padded_cols * sizeof *entries, 0, 0, 0, entries, 0, NULL,
         NULL);
    if (is_float && device_ok(device))
        floats_to_integers(entries, (size_t)panel->rows * panel->cols);
}

static void run_tiled_gemms(Device *device, const Program *program, Piece *piece) {
    clear_sums(device, piece);
    for (size_t i = 0; i < piece->count && device_ok(device); i++) {
        const Gemm gemm = gemm_of(&piece->jobs[piece->parts[i].job]);
        Panel panel = plan_panel(device, &program->shape, &gemm, &piece->parts[i]);
        panel.slot = (uint32_t)i;
        queue_block(device, program, panel);
        if (piece->blocks)
            download_block(device, &panel, gemm.is_float, piece->blocks[i]);
    }
    collect_sums(device, piece);
}

// A term is one multiply-add. Generating the panels and padding them to whole tiles take as long
// as a block with longer sides would, and signing as long as some more depths.
static double tiled_cost(const Part *part) {
    enum { MORE_SIDE = 64, MORE_DEPTHS = 32 };
    return ((double)part->rows + MORE_SIDE) * ((double)part->cols + MORE_SIDE) *
           ((double)part->terms + MORE_DEPTHS);
}

static uint64_t padded_entries(const Part *part) {
    return (uint64_t)round_up(part->rows, BLOCK_GRAIN) * round_up(part->cols, BLOCK_GRAIN);
}

#define TILED_ROUTE                                                                                \
    {                                                                                              \
        .name = "gemm", .whole = whole_gemm, .cost = tiled_cost, .split = split_block,             \
        .room = padded_entries, .reuses_room = true, .unit = "FLOP/s", .units_per_term = 2         \
    }

static const KernelRoute float_gemm_kernel = {
    .route = TILED_ROUTE,
    .name = "matmul.cl, float32",
    .recipe = {.sources = {gemm_definition_source, matmul_source},
               .options = "-DIS_FLOAT=1",
               .kernel_names = {"generate", "multiply", "sign_block"},
               .find_shape = find_portable_tile},
    .run = run_tiled_gemms,
    .list_trials = list_float_trials};

static const KernelRoute uint_gemm_kernel = {
    .route = TILED_ROUTE,
    .name = "matmul.cl, uint32",
    .recipe = {.sources = {gemm_definition_source, matmul_source, tensor_source},
               .options = "-DIS_FLOAT=0",
               .kernel_names = {"generate", "multiply", "sign_block"},
               .find_shape = find_uint_tile},
    .run = run_tiled_gemms,
    .list_trials = list_uint_trials};

#endif
