// The host's side of matmul.cl: planning panels, and launching as many together as the buffers
// hold.
#ifndef GEMM_TILED_LAUNCH_H
#define GEMM_TILED_LAUNCH_H

#include "../costs.h"
#include "../shapes.h"

#include "../../../../matmul.cl"
#include "sm80_mma.cl"
#include "sm90_instructions.cl"
#include "sm90_wgmma.cl"

STATIC_CHECK(a_slot_must_hold_a_panel, sizeof(Panel) <= TABLE_SLOT_BYTES);

static uint64_t padded_entries(const Part *part) {
    return (uint64_t)round_up(part->rows, BLOCK_GRAIN) * round_up(part->cols, BLOCK_GRAIN);
}

// Work-groups run in waves of `slots`, and the last wave takes as long as a full one. Splitting K
// evens the waves out, but each split costs another pass over the block. If some groups end
// early, the waves blur, and about one more is lost at the end.
static uint32_t choose_splits(uint64_t groups, uint32_t slots, uint32_t depth, uint32_t most,
                              bool is_uneven) {
    enum { LEAST_DEPTH = 64, ENOUGH_WAVES = 16 };
    uint32_t best = 1;
    uint64_t best_time = UINT64_MAX;
    for (uint32_t splits = 1; splits <= min32(min32(most, slots), depth / LEAST_DEPTH) &&
                              groups * (splits - 1) < ENOUGH_WAVES * slots;
         splits++) {
        const uint64_t time = (uint64_t)(divide_up(groups * splits, slots) + is_uneven) *
                              (depth / splits + (splits > 1 ? PLANE_ENTRY_COST : BLOCK_ENTRY_COST));
        if (time < best_time) {
            best = splits;
            best_time = time;
        }
    }
    return best;
}

// Whether multiply will skip half of some tiles.
static bool has_short_tiles(const Panel *panel, const Shape *shape) {
    return !shape->is_plain && (shape->style == STYLE_WGMMA || !(panel->has_a && panel->has_b)) &&
           (2 * (panel->padded_rows - panel->rows) >= shape->tile_rows ||
            2 * (panel->padded_cols - panel->cols) >= shape->tile_cols);
}

static bool has_one_panel(const Panel *panel) {
    return panel->splits * panel->split_depth >= panel->whole_depth;
}

// What a plan must keep to.
typedef struct {
    const Shape *shape;
    const Piece *piece;
    uint32_t panel_entries, plane_entries; // that a buffer holds
    uint32_t slots;                        // work-groups that run at once
} PanelBounds;

static inline bool is_in_limbs(const Gemm *gemm, const Shape *shape) {
    return shape->style == STYLE_WGMMA && gemm->is_float;
}

static inline Part turned_part(const Part *part) {
    return (Part){part->job,  part->col,        part->cols, part->row,
                  part->rows, part->first_term, part->terms};
}

// All but its Series.
static inline Panel plan_panel(const Gemm *gemm, const Part *given, const PanelBounds *bounds) {
    const Shape *shape = bounds->shape;
    const bool is_turned = shape->style == STYLE_WGMMA && !shape->is_plain &&
                           cheaper_way(given, gemm->is_float).is_turned;
    const Part turned = turned_part(given), *part = is_turned ? &turned : given;
    enum { SIGNED_BY_A_GROUP = 8192 }; // entries, in all planes
    Panel panel = {.whole_cols = gemm->cols,
                   .whole_depth = gemm->depth,
                   .is_turned = is_turned,
                   .row = part->row,
                   .col = part->col,
                   .rows = part->rows,
                   .cols = part->cols,
                   .padded_rows = round_up(part->rows, shape->tile_rows),
                   .padded_cols = min32(round_up(part->cols, shape->tile_cols),
                                        round_up(part->cols, BLOCK_GRAIN))};
    const uint32_t down = panel.padded_rows / shape->tile_rows,
                   across = divide_up(part->cols, shape->tile_cols);

    panel.has_a = shape->is_plain || pays_for_panel(across);
    panel.has_b = shape->is_plain || pays_for_panel(down);

    const uint32_t longer_side =
        max32(max32(panel.has_a * panel.padded_rows, panel.has_b * across * shape->tile_cols), 2);
    const uint32_t max_depth =
        bounds->panel_entries / panel_words(longer_side, is_in_limbs(gemm, shape));
    const uint32_t planes = bounds->plane_entries / panel.padded_rows / panel.padded_cols;
    const double peers = bounds->piece->cost / bounds->piece->route->cost(part) + 0.5;
    const uint32_t together =
        max32((uint32_t)min64((uint64_t)peers, min32(max_depth / gemm->depth, planes)), 1);
    const uint64_t tiles = (uint64_t)down * across;
    panel.splits = choose_splits(together * tiles, bounds->slots, min32(gemm->depth, max_depth),
                                 planes / together, has_short_tiles(&panel, shape));

    panel.sign_rows = divide_up(SIGNED_BY_A_GROUP, panel.padded_cols * panel.splits);

    // Panels of equal depth, so that the last is not nearly all padding.
    const uint32_t max_steps = max32(max_depth / panel.splits / shape->step, 1);
    const uint32_t steps = divide_up(gemm->depth, panel.splits * shape->step);
    panel.split_depth = divide_up(steps, divide_up(steps, max_steps)) * shape->step;
    panel.is_whole = panel.splits == 1 && has_one_panel(&panel);
    panel.is_stored = !panel.is_whole || bounds->piece->blocks;
    return panel;
}

// A block that is too deep for one panel has a round to itself.
static inline bool plan_tiled(void *slot, const Gemm *gemm, const Part *part, const void *bounds) {
    const Shape *shape = ((const PanelBounds *)bounds)->shape;
    Panel *panel = slot;
    *panel = plan_panel(gemm, part, bounds);
    const uint32_t depth = panel->splits * panel->split_depth;
    const uint32_t down = panel->padded_rows / shape->tile_rows,
                   across = divide_up(panel->cols, shape->tile_cols);
    const uint32_t words = panel_words(depth, is_in_limbs(gemm, shape)); // of a row or a column
    const uint32_t signers = panel->is_whole ? 0 : divide_up(panel->rows, panel->sign_rows);
    const uint32_t planes = panel->is_stored ? panel->splits : 0;
    panel->series.each =
        (Needs){{divide_up(depth, GENERATE_DEPTH) * (panel->has_a * down + panel->has_b * across),
                 down * across * panel->splits, signers},
                {panel->has_a * panel->padded_rows * words,
                 panel->has_b * across * shape->tile_cols * words,
                 planes * panel->padded_rows * panel->padded_cols}};
    return has_one_panel(panel);
}

static void launch_tiled(Device *device, const Program *program, Round round, const Needs *needs,
                         const void *bounds) {
    (void)bounds;
    const Panel *first = (const Panel *)device->table + round.first_slot;
    PanelRound panels = {round, 0};
    Launch kernels[PANEL_KERNELS] = {
        {KERNEL_GENERATE, {BUFFER_TABLE, BUFFER_A, BUFFER_B, BUFFER_RESULTS}, .buffer_count = 4},
        {KERNEL_MULTIPLY,
         {BUFFER_TABLE, BUFFER_A, BUFFER_B, BUFFER_P, BUFFER_RESULTS},
         .buffer_count = 5},
        {KERNEL_SIGN, {BUFFER_TABLE, BUFFER_P, BUFFER_RESULTS}, .buffer_count = 3}};
    for (size_t i = 0; i < PANEL_KERNELS; i++) {
        kernels[i].value = &panels;
        kernels[i].value_size = sizeof panels;
        kernels[i].groups = needs->groups[i];
    }
    for (; panels.k < first->whole_depth && device_ok(device);
         panels.k += first->splits * first->split_depth) {
        if (kernels[KERNEL_GENERATE].groups > 0)
            launch(device, program, kernels[KERNEL_GENERATE]);
        launch(device, program, kernels[KERNEL_MULTIPLY]);
    }
    if (kernels[KERNEL_SIGN].groups > 0)
        launch(device, program, kernels[KERNEL_SIGN]);
}

static Placement locate_tiled(const void *slot) {
    const Panel *panel = slot;
    return panel->is_turned ? (Placement){0, 1, panel->padded_cols}
                            : (Placement){0, panel->padded_cols, 1};
}

static void run_tiled_gemms(Device *device, const Program *program, Piece *piece) {
    static const Method tiled = {sizeof(Panel), plan_tiled, launch_tiled, locate_tiled};
    const PanelBounds bounds = {
        &program->shape, piece, (uint32_t)(buffer_limit(device, BUFFER_A) / sizeof(uint32_t)),
        (uint32_t)max_block_entries(device),
        (program->shape.style == STYLE_WGMMA ? 1 : 2) * device->info->compute_units};
    run_in_rounds(device, program, piece, &tiled, &bounds);
}

#endif
