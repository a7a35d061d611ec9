// The fused gemm on Hopper's tensor cores. It is compiled after tasks.cl, patch.cl, limbs.cl and
// wgmma.cl, whose A is a tile's columns and whose B is its rows.
//
// In each step a work-group's two teams generate the tile's rows into a stage of local memory. Then
// each team makes two *passes*, in which it multiplies 64 columns by up to 64 rows. It generates
// the columns straight into its registers. A tile has one of two forms:
//
//     wide: 64 x 256                              tall: 128 x 128
//     +--------+--------+--------+--------+       +--------+--------+
//     | team 0 | team 1 | team 0 | team 1 |       | team 0 | team 1 |  first pass
//     +--------+--------+--------+--------+       +--------+--------+
//         first pass        second pass           | team 0 | team 1 |  second, of the same columns
//                                                 +--------+--------+
//
// A work-item then just fits in 128 registers, so that a compute unit holds two work-groups and one
// works while the other waits. Measure any change here, since one more live value spills.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(fused_wgmma_source)
#else

#if TILE_ROWS != 128 || TILE_COLS != 256
#error "a tile is at most 128 high, and at most 256 wide"
#endif

#define STAGES 4

typedef struct {
    packed of[LIMBS][TILE_ROWS / 32][GROUP];
} StepOfRows;

typedef struct {
    StepOfRows steps[STAGES];
    RowWeights weights;
    Exchange exchange;
} Stage;

// A team's part of a tile, counted from the tile's top and from the team's first column.
typedef struct {
    uint first_row, rows, left;
} Pass;

ALWAYS_INLINE Strip strip_at(const Factor *factor, uint outer, uint k) {
    return (Strip){index_of(factor, outer, k).x, factor->outer_step, factor->depth_step,
                   factor->key};
}

// A warp's share of 32 rows lies in one bunch, so it can leave out those that are only padding.
ALWAYS_INLINE void stage_rows(local StepOfRows *step, Strip own, uint rows, uint depths,
                              uint warp) {
    const uint item = get_local_id(0);
#pragma unroll
    for (uint nth = 0; nth < TILE_ROWS / 32; nth++) {
        if (32 * nth + warp / 2 * 8 >= rows)
            break;
        packed limbs[LIMBS];
        generate_b(limbs, own, nth);
#pragma unroll
        for (uint q = 0; q < LIMBS; q++)
            step->of[q][nth][item] = limbs[q];
    }
    if (depths < STEP) {
#pragma unroll
        for (uint n = 0; n < LIMBS * TILE_ROWS / 32; n++)
            step->of[n % LIMBS][n / LIMBS][item] &= keep_of_b(depths);
    }
    publish_stores();
}

// Tensor cores truncate floats as they add. So the products of the highest order go first, while
// the sum is small, and the step's sum is then added as an ordinary float. For uints, that sequence
// is Horner's rule.
ALWAYS_INLINE void multiply_bunches(elements sums[BUNCHES][BANDS], uint bunches, const Held *held,
                                    local const StepOfRows *step, uint first_row,
                                    local const Exchange *exchange) {
    element of_step[SUMS] = {0};
    UNROLL_PRODUCTS
    for (uint n = 0; n < LIMBS; n++) {
        const uint order = LIMBS - 1 - n;
        if (!IS_FLOAT || n == 0)
            begin_products();
        UNROLL_PRODUCTS
        for (uint i = 0; i < (order + 1) * SLICES; i++) {
            local const uint *limb = (local const uint *)step->of[order - i / SLICES];
            start_products(of_step, 8 * bunches, held, i, limb + first_row * STEP_WORDS, n + i > 0,
                           exchange);
        }
        if (IS_FLOAT && order > 0)
            continue;
        end_products();
        await_products();
        take_sums(of_step);
#pragma unroll
        for (uint i = 0; i < 4 * BUNCHES; i++)
            if (order > 0 && i < 4 * bunches)
                of_step[i] *= 256;
    }
#pragma unroll
    for (uint i = 0; i < 4 * BUNCHES; i += 4)
        if (i < 4 * bunches)
            sums[i / 4][0] +=
                (elements)(of_step[i], of_step[i + 1], of_step[i + 2], of_step[i + 3]);
}

// On Hopper the number of rows is a part of the instruction, so each has its own copy of the code.
ALWAYS_INLINE void make_pass(elements sums[BUNCHES][BANDS], Pass pass, const Held *held,
                             local const StepOfRows *step, local Exchange *exchange) {
    show_held(held, exchange);
    if (!HAS_WGMMA)
        multiply_bunches(sums, (pass.rows + 15) / 16 * 2, held, step, pass.first_row, exchange);
    else if (pass.rows > 48)
        multiply_bunches(sums, 8, held, step, pass.first_row, exchange);
    else if (pass.rows > 32)
        multiply_bunches(sums, 6, held, step, pass.first_row, exchange);
    else if (pass.rows > 16)
        multiply_bunches(sums, 4, held, step, pass.first_row, exchange);
    else if (pass.rows > 0)
        multiply_bunches(sums, 2, held, step, pass.first_row, exchange);
}

// `cols` are those from the team's first to the block's edge. A pass beyond that has no rows.
ALWAYS_INLINE void plan_passes(Pass passes[2], bool is_tall, uint rows, int cols) {
    const uint upper = is_tall ? min((rows + 31) / 32 * 16, rows) : rows;
    passes[0] = (Pass){0, upper, 0};
    passes[1] = is_tall ? (Pass){upper, rows - upper, 0} : (Pass){0, rows, TILE_COLS / 2};
#pragma unroll
    for (uint n = 0; n < 2; n++)
        if ((int)passes[n].left >= cols)
            passes[n].rows = 0;
}

// PoCL 3.1 would share the stage among its threads unless this is inlined.
ALWAYS_INLINE uint form_tile(const FusedBlock *block, const Task *task, uint top, uint left,
                             local Stage *stage, global element *p) {
    leave_unless_mended();
    const bool is_tall = block->width < TILE_COLS;
    const uint warp = of_warp(get_local_id(0) / 32), own_left = left + 16 * warp;
    const uint rows = min(block->height, block->down.count - top), cols = block->across.count;
    Pass passes[2];
    plan_passes(passes, is_tall, rows, (int)(cols - left - warp / 4 * 64));

    // The stages still hold the rows of the tile before, if they can hold all their steps.
    const bool is_staged =
        task->repeats_rows && task->end_depth - task->first_depth <= STAGES * STEP;
    if (!is_staged) {
        barrier(CLK_LOCAL_MEM_FENCE);
        stage_weights(&stage->weights, &block->down, top, top + rows);
    }

    elements sums[2][BUNCHES][BANDS] = {0};
    Strip own_rows = own_start_in_b(strip_at(&block->down, top, task->first_depth)),
          own_cols = own_start_in_a(strip_at(&block->across, left, task->first_depth));
#pragma unroll 1
    for (uint k = task->first_depth; k < task->end_depth; k += STEP) {
        local StepOfRows *step = &stage->steps[k / STEP % STAGES];
        if (!is_staged)
            stage_rows(step, own_rows, rows, task->end_depth - k, warp);
        Held held;
        generate_a(&held, own_cols);
        if (!is_staged)
            barrier(CLK_LOCAL_MEM_FENCE);
        make_pass(sums[0], passes[0], &held, step, &stage->exchange);
        if (!is_tall && own_left + TILE_COLS / 2 < cols)
            generate_a(&held, strip_from(own_cols, TILE_COLS / 2, 0));
        make_pass(sums[1], passes[1], &held, step, &stage->exchange);
        own_rows = strip_from(own_rows, 0, STEP);
        own_cols = strip_from(own_cols, 0, STEP);
    }

    uint signature = 0;
#pragma unroll
    for (uint n = 0; n < 2; n++) {
        const uint first = top + passes[n].first_row;
        const Patch patch = {first, first + passes[n].rows, own_left + passes[n].left,
                             stage->weights.pairs + passes[n].first_row / 2};
        signature += finish_patch(sums[n], block, task, patch, p);
    }
    return signature;
}

#endif
