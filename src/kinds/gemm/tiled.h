// The host's side of matmul.cl and matmul_direct.cl: planning panels and launching them.
#ifndef MATMUL_HOST_H
#define MATMUL_HOST_H

#include "../../opencl/program.h"

#include "../../../matmul.cl"
#include "direct.cl"

// Turns the bits of float entries into the integers that they stand for. No product has an entry
// that is not a whole number below 2^24, and such a one becomes UINT32_MAX.
static void floats_to_integers(uint32_t *entries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, &entries[i], sizeof value);
        const bool whole = value >= 0 && value < 0x1p32F && (float)(uint32_t)value >= value;
        entries[i] = whole ? (uint32_t)value : UINT32_MAX;
    }
}

// ---- tiny and thin products ---------------------------------------------------------------------

static void run_direct_gemms(Device *device, const Program *program, Piece *piece) {
    DirectBlock *blocks = device->table;
    const uint32_t count = (uint32_t)piece->count;
    uint32_t groups = 0, entries = 0;
    for (size_t i = 0; i < count; i++) {
        const Part *part = &piece->parts[i];
        const Gemm *gemm = &piece->jobs[part->job].as.gemm;
        const uint32_t group_entries =
            round_up(divide_up(DIRECT_CHUNK_TERMS, gemm->depth + 16), program->shape.group);
        blocks[i] = (DirectBlock){groups,     group_entries, gemm->cols,     gemm->depth,
                                  gemm->key1, gemm->key2,    gemm->is_float, part->row,
                                  part->col,  part->rows,    part->cols,     entries};
        groups += divide_up((uint64_t)part->rows * part->cols, group_entries);
        entries += part->rows * part->cols;
    }
    upload(device, BUFFER_TABLE, count * sizeof *blocks);
    reserve_buffer(device, BUFFER_P, entries * sizeof(uint32_t));
    clear_sums(device, piece);
    launch(
        device, program,
        (Launch){0, {BUFFER_TABLE, BUFFER_RESULTS, BUFFER_P}, 3, &count, sizeof count, {groups}});
    collect_sums(device, piece);

    if (piece->entries)
        download(device, BUFFER_P, piece->entries, entries * sizeof(uint32_t));
    for (size_t i = 0; piece->entries && i < count && device_ok(device); i++)
        if (blocks[i].is_float)
            floats_to_integers(piece->entries + blocks[i].offset,
                               (size_t)blocks[i].rows * blocks[i].cols);
}

static const RouteKernels direct_kernels = {
    matmul_direct_source, {"matmul_direct"}, run_direct_gemms, 32};

// ---- tiled products -----------------------------------------------------------------------------

enum { KERNEL_GENERATE, KERNEL_MULTIPLY, KERNEL_SIGN };

// On a CPU, a panel and a block should stay in the last-level cache.
enum { CPU_PANEL_WORDS = 1 << 19, CPU_BLOCK_WORDS = 1 << 22 };

// But each panel costs a pass over the block, and the faster the multiply, the more that weighs.
static uint32_t cpu_panel_depth(const Shape *shape, uint32_t lines) {
    return max32(CPU_PANEL_WORDS / lines, shape->lanes == 16 ? 1024 : 256);
}

// The most that Worker.max_entries may be.
static uint64_t max_block_entries(const Device *device) {
    const uint64_t room = buffer_limit(device, BUFFER_P) / sizeof(uint32_t);
    return device_style(device->info) == STYLE_CPU ? min64(room, CPU_BLOCK_WORDS) : room;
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
    Panel panel = {.width = gemm->cols,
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

    const uint32_t lines = max32(panel.padded_rows, panel.padded_cols);
    uint32_t max_depth = (uint32_t)(buffer_limit(device, BUFFER_A) / sizeof(uint32_t) / lines);
    if (cpu)
        max_depth = min32(max_depth, cpu_panel_depth(shape, lines));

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
    uint32_t *entries = piece->entries;
    clear_sums(device, piece);
    for (size_t i = 0; i < piece->count && device_ok(device); i++) {
        const Part *part = &piece->parts[i];
        const Gemm *gemm = &piece->jobs[part->job].as.gemm;
        Panel panel = plan_panel(device, &program->shape, gemm, part);
        panel.slot = (uint32_t)i;
        queue_block(device, program, panel);
        if (entries) {
            download_block(device, &panel, gemm->is_float, entries);
            entries += (size_t)part->rows * part->cols;
        }
    }
    collect_sums(device, piece);
}

static const RouteKernels tiled_kernels = {
    matmul_source, {"generate", "multiply", "sign_block"}, run_tiled_gemms, 1};

#endif
