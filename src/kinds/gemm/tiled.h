// The host's side of matmul.cl: planning panels, and launching as many together as the buffers
// hold.
#ifndef GEMM_TILED_H
#define GEMM_TILED_H

#include "fused.h"

#include "../../../matmul.cl"
#include "tensor.cl"

STATIC_CHECK(a_slot_must_hold_a_panel, sizeof(Panel) <= TABLE_SLOT_BYTES);

// Generating an entry into a panel and reading it back take as long as this many multiply-adds, and
// signing an entry of P as that many. An entry that goes through a plane costs the third figure.
enum { PANEL_ENTRY_COST = 40, BLOCK_ENTRY_COST = 24, PLANE_ENTRY_COST = 96 };

static inline double padded_cost(const Part *part, uint32_t side, uint32_t step, double per_term) {
    const double rows = round_up(part->rows, side), cols = round_up(part->cols, side),
                 depth = round_up((uint32_t)part->terms, step);
    return rows * cols * (per_term * depth + BLOCK_ENTRY_COST) +
           PANEL_ENTRY_COST * (rows + cols) * depth;
}

// These two are in the same units as fused_cost. All the figures were fitted on an H100.
static double tiled_cost(const Part *part) {
    return padded_cost(part, 128, 16, 0.91);
}

static double tensor_cost(const Part *part) {
    enum { SLOW_START = 20 }; // an entry: nothing hides the first fetch of a tile
    return padded_cost(part, 64, 32, 0.5) + SLOW_START * (double)part_entries(part);
}

static uint64_t padded_entries(const Part *part) {
    return (uint64_t)round_up(part->rows, BLOCK_GRAIN) * round_up(part->cols, BLOCK_GRAIN);
}

// Work-groups run in waves of `slots`, and the last wave takes as long as a full one. Splitting K
// evens the waves out, but each split costs another pass over the block.
static uint32_t choose_splits(uint64_t groups, uint32_t slots, uint32_t depth, uint32_t most) {
    enum { LEAST_DEPTH = 64, ENOUGH_WAVES = 16 };
    uint32_t best = 1;
    uint64_t best_time = UINT64_MAX;
    for (uint32_t splits = 1; splits <= min32(min32(most, slots), depth / LEAST_DEPTH) &&
                              groups * (splits - 1) < ENOUGH_WAVES * slots;
         splits++) {
        const uint64_t time = (uint64_t)divide_up(groups * splits, slots) *
                              (depth / splits + (splits > 1 ? PLANE_ENTRY_COST : BLOCK_ENTRY_COST));
        if (time < best_time) {
            best = splits;
            best_time = time;
        }
    }
    return best;
}

static bool has_one_panel(const Panel *panel) {
    return panel->splits * panel->split_depth >= panel->whole_depth;
}

// All but the panel's place in its round. `peers` is how many such parts the piece is worth.
static Panel plan_panel(const Device *device, const Shape *shape, const Gemm *gemm,
                        const Part *part, double peers) {
    enum { SIGNED_BY_A_GROUP = 8192 }; // entries, in all planes
    Panel panel = {.whole_cols = gemm->cols,
                   .whole_depth = gemm->depth,
                   .key1 = gemm->key1,
                   .key2 = gemm->key2,
                   .row = part->row,
                   .col = part->col,
                   .rows = part->rows,
                   .cols = part->cols,
                   .padded_rows = round_up(part->rows, shape->tile_rows),
                   .padded_cols = round_up(part->cols, shape->tile_cols)};

    const uint32_t longer_side = max32(panel.padded_rows, panel.padded_cols);
    const uint32_t max_depth =
        (uint32_t)(buffer_limit(device, BUFFER_A) / sizeof(uint32_t) / longer_side);
    const uint64_t planes = max_block_entries(device) / panel.padded_rows / panel.padded_cols;
    const uint64_t together =
        max64(min64(min64((uint64_t)peers, max_depth / gemm->depth), planes), 1);
    const uint64_t tiles =
        (uint64_t)(panel.padded_rows / shape->tile_rows) * (panel.padded_cols / shape->tile_cols);
    panel.splits = choose_splits(together * tiles, device->info->compute_units * 2,
                                 min32(gemm->depth, max_depth), (uint32_t)(planes / together));

    panel.sign_rows = divide_up(SIGNED_BY_A_GROUP, panel.padded_cols * panel.splits);

    // Panels of equal depth, so that the last is not nearly all padding.
    const uint32_t max_steps = max32(max_depth / panel.splits / shape->step, 1);
    const uint32_t steps = divide_up(gemm->depth, panel.splits * shape->step);
    panel.split_depth = divide_up(steps, divide_up(steps, max_steps)) * shape->step;
    panel.is_whole = panel.splits == 1 && has_one_panel(&panel);
    return panel;
}

// What some blocks take, together.
typedef struct {
    uint32_t groups[PANEL_KERNELS];
    uint64_t entries[3]; // of BUFFER_A, BUFFER_B and BUFFER_P
} Needs;

static Needs needs_of(const Panel *panel, const Shape *shape) {
    const uint32_t depth = panel->splits * panel->split_depth;
    const uint32_t down = panel->padded_rows / shape->tile_rows,
                   across = panel->padded_cols / shape->tile_cols;
    const uint32_t signers = panel->is_whole ? 0 : divide_up(panel->rows, panel->sign_rows);
    const uint64_t planes = panel->is_stored ? panel->splits : 0;
    return (Needs){{divide_up(depth, GENERATE_DEPTH) * (down + across),
                    down * across * panel->splits, signers},
                   {(uint64_t)panel->padded_rows * depth, (uint64_t)panel->padded_cols * depth,
                    planes * panel->padded_rows * panel->padded_cols}};
}

// A block that is too deep for one panel has a round to itself.
static bool can_join(const Device *device, const Panel *first, const Needs *round,
                     const Panel *panel, const Needs *more) {
    bool fits = has_one_panel(first) && has_one_panel(panel);
    for (size_t i = 0; i < 3; i++)
        fits &= (round->entries[i] + more->entries[i]) * sizeof(uint32_t) <=
                buffer_limit(device, (BufferId)(BUFFER_A + i));
    return fits;
}

// Queues all the work on a round's blocks.
static void launch_panels(Device *device, const Program *program, Piece *piece, PanelRound round,
                          const Needs *needs) {
    const Panel *panels = device->table, *first = &panels[round.first_slot];
    upload_at(device, BUFFER_TABLE, round.first_slot * sizeof *panels,
              round.slots * sizeof *panels);
    for (size_t i = 0; i < 3; i++)
        reserve_buffer(device, (BufferId)(BUFFER_A + i),
                       max64(needs->entries[i], 1) * sizeof(uint32_t));

    Launch kernels[PANEL_KERNELS] = {
        {KERNEL_GENERATE, {BUFFER_TABLE, BUFFER_A, BUFFER_B}, 3, &round, sizeof round, 0},
        {KERNEL_MULTIPLY,
         {BUFFER_TABLE, BUFFER_A, BUFFER_B, BUFFER_P, BUFFER_RESULTS},
         5,
         &round,
         sizeof round,
         0},
        {KERNEL_SIGN, {BUFFER_TABLE, BUFFER_P, BUFFER_RESULTS}, 3, &round, sizeof round, 0}};
    for (size_t i = 0; i < PANEL_KERNELS; i++)
        kernels[i].groups = needs->groups[i];
    for (; round.k < first->whole_depth && device_ok(device);
         round.k += first->splits * first->split_depth) {
        launch(device, program, kernels[KERNEL_GENERATE]);
        launch(device, program, kernels[KERNEL_MULTIPLY]);
    }
    if (kernels[KERNEL_SIGN].groups > 0)
        launch(device, program, kernels[KERNEL_SIGN]);

    for (size_t i = round.first_slot; piece->blocks && i < round.first_slot + round.slots; i++) {
        const Placement place = {panels[i].p_offset, panels[i].padded_cols, 1,
                                 gemm_of(&piece->jobs[piece->parts[i].job]).is_float};
        download_block(device, &piece->parts[i], place, piece->blocks[i]);
    }
}

static void run_tiled_gemms(Device *device, const Program *program, Piece *piece) {
    Panel *panels = device->table;
    reserve_buffer(device, BUFFER_TABLE, piece->count * sizeof *panels);
    clear_sums(device, piece->count);
    PanelRound round = {0};
    Needs needs = {0};
    for (uint32_t i = 0; i < piece->count && device_ok(device); i++) {
        const Part *part = &piece->parts[i];
        const Gemm gemm = gemm_of(&piece->jobs[part->job]);
        Panel *panel = &panels[i];
        *panel = plan_panel(device, &program->shape, &gemm, part,
                            piece->cost / piece->route->cost(part) + 0.5);
        panel->is_stored = !panel->is_whole || piece->blocks;
        const Needs more = needs_of(panel, &program->shape);
        if (round.slots > 0 && !can_join(device, &panels[round.first_slot], &needs, panel, &more)) {
            launch_panels(device, program, piece, round, &needs);
            round = (PanelRound){.first_slot = i};
            needs = (Needs){0};
        }
        memcpy(panel->first_groups, needs.groups, sizeof needs.groups);
        panel->a_offset = (uint32_t)needs.entries[0];
        panel->b_offset = (uint32_t)needs.entries[1];
        panel->p_offset = (uint32_t)needs.entries[2];
        for (size_t j = 0; j < 3; j++) {
            needs.groups[j] += more.groups[j];
            needs.entries[j] += more.entries[j];
        }
        round.slots++;
    }
    if (device_ok(device))
        launch_panels(device, program, piece, round, &needs);
    collect_sums(device, piece);
}

static const KernelRoute tiled_float_kernel = {
    .route = GEMM_ROUTE(tiled_cost, padded_entries),
    .name = "matmul.cl, float32",
    .recipe = {.sources = {gemm_definition_source, matmul_source},
               .options = "-DIS_FLOAT=1",
               .kernel_names = {"generate", "multiply", "sign_block"},
               .find_shape = find_portable_tile},
    .run = run_tiled_gemms,
    .list_trials = list_tiled_float_trials,
    .on_cpu = &cpu_float_kernel};

static const KernelRoute tiled_uint_kernel = {
    .route = GEMM_ROUTE(tensor_cost, padded_entries),
    .name = "matmul.cl, uint32",
    .recipe = {.sources = {gemm_definition_source, matmul_source, tensor_source},
               .options = "-DIS_FLOAT=0",
               .kernel_names = {"generate", "multiply", "sign_block"},
               .find_shape = find_uint_tile},
    .run = run_tiled_gemms,
    .list_trials = list_tiled_uint_trials,
    .on_cpu = &cpu_uint_kernel};

#endif
