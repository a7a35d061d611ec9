// The fused gemm on a CPU, for products of every size. It is compiled after fused/tasks.cl.
//
// There is one work-group for each core, of one work-item, and each takes tasks from a counter
// until none is left. A tile is formed STEP depths at a time, at three levels of the cache:
//
//     panel   the tile's `across` factor, generated into the group's scratch; it stays in L2
//     strip   TILE_ROWS rows of the `down` factor, generated next; it stays in L1
//     patch   TILE_ROWS x TILE_COLS entries of P, which stay in registers
//
// Between steps the patches wait in the scratch too, one after another. A block that is narrower
// than a vector would be mostly padding, so there the vectors run along the depths instead.

enum { NARROW_SIDE = 12 };

#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(fused_cpu_source)
#else

#if GROUP != 1 || TILE_COLS % LANES != 0 || STEP % LANES != 0
#error "the CPU style has one work-item a group, and works on whole vectors"
#endif

#define STORE_LANES VECTOR(vstore)
#define PATCH_VECTORS (TILE_COLS / LANES)
#define PATCH (TILE_ROWS * PATCH_VECTORS)

// STEP depths of one outer index.
typedef union {
    element at[STEP];
    elements vectors[STEP / LANES];
} Run;

// The last vector of a run may go past `count`. The factor is a copy, so that the compiler knows
// that no store changes it.
static inline void fill_runs(Run *runs, uint run_count, Factor factor, uint outer, uint first,
                             uint count) {
    for (uint i = 0; i < run_count; i++) {
        words index = index_of(&factor, outer + i, counting_from(first));
        for (uint v = 0; v * LANES < count; v++, index += LANES * factor.depth_step)
            runs[i].vectors[v] = entries_at(&factor, index);
    }
}

// ---- narrow blocks ------------------------------------------------------------------------------

NEVER_INLINE uint form_narrow(const FusedBlock *block, const Task *task, global element *p) {
    const uint rows = block->down.count, cols = block->across.count;
    Run down[NARROW_SIDE], across[NARROW_SIDE];
    Entries sums[NARROW_SIDE * NARROW_SIDE];
    for (uint i = 0; i < rows; i++)
        for (uint j = 0; j < cols; j++)
            sums[i * cols + j].all = 0;
    for (uint first = task->first_depth; first < task->end_depth; first += STEP) {
        const uint count = min((uint)STEP, task->end_depth - first), last = (count - 1) / LANES;
        fill_runs(down, rows, block->down, 0, first, count);
        fill_runs(across, cols, block->across, 0, first, count);
        for (uint i = 0; i < rows; i++) {
            for (uint j = 0; j < cols; j++) {
                elements sum = counting_from(last * LANES) < count
                                   ? down[i].vectors[last] * across[j].vectors[last]
                                   : (elements)0;
                for (uint v = 0; v < last; v++)
                    sum += down[i].vectors[v] * across[j].vectors[v];
                sums[i * cols + j].all += sum;
            }
        }
    }

    uint signature = 0;
    for (uint i = 0; i < rows; i++) {
        for (uint j = 0; j < cols; j++) {
            element entry = 0;
            for (uint lane = 0; lane < LANES; lane++)
                entry += sums[i * cols + j].lane[lane];
            if (block->is_stored)
                plane_of(block, p, task->split)[i * cols + j] = entry;
            signature += sign_entry(block, i, j, entry);
        }
    }
    return signature;
}

// ---- wide blocks --------------------------------------------------------------------------------

// As [patch][depth][column].
static inline void fill_panel(global elements *panel, Factor across, uint left, uint right,
                              uint first, uint count) {
    for (uint col = left; col < right; col += TILE_COLS) {
        words index = index_of(&across, counting_from(col), first);
        for (uint k = 0; k < count; k++, index += across.depth_step) {
#pragma unroll
            for (uint v = 0; v < PATCH_VECTORS; v++)
                *panel++ = entries_at(&across, index + v * LANES * across.outer_step);
        }
    }
}

// `height` is a constant wherever this is called.
ALWAYS_INLINE void multiply_patch(elements sum[PATCH], uint height, const Run *strip,
                                  global const elements *panel, uint count) {
#pragma unroll 4
    for (size_t k = 0; k < count; k++, panel += PATCH_VECTORS) {
#pragma unroll
        for (uint n = 0; n < PATCH; n++)
            if (n / PATCH_VECTORS < height)
                sum[n] += strip[n / PATCH_VECTORS].at[k] * panel[n % PATCH_VECTORS];
    }
}

// The part of a tile that is being formed.
typedef struct {
    uint left, right, bottom; // the ends are within the block
    uint count;               // of depths in this step
    bool is_first, is_last;   // among the task's steps
    global const elements *panel;
    global const words *col_weights;
    global element *plane; // or NULL
} Step;

// A tile's last strip may need only half of a patch's rows, or only two.
static inline uint strip_height(const Step *step, uint top) {
    const uint rows = step->bottom - top;
    return rows > TILE_ROWS / 2 ? TILE_ROWS : rows > 2 ? TILE_ROWS / 2 : 2;
}

static inline void store_patch(global const element *patch, const Step *step, uint width, uint top,
                               uint left) {
    for (uint i = 0; i < min((uint)TILE_ROWS, step->bottom - top); i++)
        for (uint j = 0; j < min((uint)TILE_COLS, step->right - left); j++)
            step->plane[(top + i) * width + left + j] = patch[i * TILE_COLS + j];
}

// Multiplies a strip by the panel. In the last step, returns the signature of those rows.
static inline words form_strip(const FusedBlock *block, const Step *step, const Run *strip,
                               uint top, global elements *waiting) {
    uint row_weights[TILE_ROWS + LANES];
    for (uint i = 0; step->is_last && i < TILE_ROWS; i += LANES)
        STORE_LANES(weights_of(&block->down, counting_from(top + i), step->bottom), 0,
                    row_weights + i);

    const uint height = strip_height(step, top);
    words signature = 0;
    for (uint patch = 0; step->left + patch * TILE_COLS < step->right; patch++, waiting += PATCH) {
        elements sum[PATCH];
#pragma unroll
        for (uint n = 0; n < PATCH; n++)
            sum[n] = step->is_first ? (elements)0 : waiting[n];
        global const elements *panel = step->panel + patch * step->count * PATCH_VECTORS;
        if (height == TILE_ROWS)
            multiply_patch(sum, TILE_ROWS, strip, panel, step->count);
        else if (height == TILE_ROWS / 2)
            multiply_patch(sum, TILE_ROWS / 2, strip, panel, step->count);
        else
            multiply_patch(sum, 2, strip, panel, step->count);

        if (!step->is_last || step->plane) {
#pragma unroll
            for (uint n = 0; n < PATCH; n++)
                waiting[n] = sum[n];
        }
        if (!step->is_last)
            continue;
        words by_col[PATCH_VECTORS] = {0};
#pragma unroll
        for (uint n = 0; n < PATCH; n++)
            if (n / PATCH_VECTORS < height)
                by_col[n % PATCH_VECTORS] += row_weights[n / PATCH_VECTORS] * TO_WORDS(sum[n]);
#pragma unroll
        for (uint v = 0; v < PATCH_VECTORS; v++)
            signature += by_col[v] * step->col_weights[patch * PATCH_VECTORS + v];
        if (step->plane)
            store_patch((global const element *)waiting, step, block->across.count, top,
                        step->left + patch * TILE_COLS);
    }
    return signature;
}

// The scratch holds a tile's column weights, its panel and its patches.
NEVER_INLINE uint form_wide(const FusedBlock *block, const Task *task, uint tile,
                            global elements *scratch, global element *p) {
    const uint top = tile / block->tiles_across * block->height,
               left = tile % block->tiles_across * block->width;
    const uint vectors = block->width / LANES;
    global words *col_weights = (global words *)scratch;
    global elements *panel = scratch + vectors,
                    *patches = panel + vectors * min((uint)STEP, block->split_depth);
    Step step = {left,
                 min(left + block->width, block->across.count),
                 min(top + block->height, block->down.count),
                 .panel = panel,
                 .col_weights = col_weights,
                 .plane = block->is_stored ? plane_of(block, p, task->split) : 0};
    for (uint v = 0; v < vectors; v++)
        col_weights[v] = weights_of(&block->across, counting_from(left + v * LANES), step.right);

    words signature = 0;
    Run strip[TILE_ROWS];
    for (uint first = task->first_depth; first < task->end_depth; first += STEP) {
        step.count = min((uint)STEP, task->end_depth - first);
        step.is_first = first == task->first_depth;
        step.is_last = first + STEP >= task->end_depth;
        fill_panel(panel, block->across, left, step.right, first, step.count);
        for (uint row = top; row < step.bottom; row += TILE_ROWS) {
            fill_runs(strip, strip_height(&step, row), block->down, row, first, step.count);
            signature += form_strip(block, &step, strip, row, patches + (row - top) * vectors);
        }
    }
    return sum_lanes(signature);
}

// `results[round.counter]` starts at 0.
KERNEL void fused(global const FusedBlock *blocks, global uint *results, global element *p,
                  global elements *scratch, FusedRound round) {
    if (round.is_finishing) {
        const uint group = get_group_id(0);
        const uint slot = find_series(blocks, sizeof *blocks, round.of, FUSED_FINISHERS, group);
        const FusedBlock block =
            own_block(&blocks[slot], results, round.of, FUSED_FINISHERS, group);
        atomic_add(&results[block.series.part], finish_entries(&block, p));
        return;
    }
    scratch += get_group_id(0) * (round.scratch_entries / LANES);
    // Tiny tasks are taken several at a time, since the cores contend for the counter.
    const uint handful = round.tasks / (256 * (uint)get_num_groups(0)) + 1;
    const uint end_slot = round.of.first_slot + round.of.slots;
    for (uint first; (first = atomic_add(&results[round.counter], handful)) < round.tasks;) {
        uint slot = find_series(blocks, sizeof *blocks, round.of, FUSED_TASKS, first);
        for (uint number = first; number < min(first + handful, round.tasks); number++) {
            slot += slot + 1 < end_slot &&
                    blocks[slot + 1].series.earlier.groups[FUSED_TASKS] == number;
            const FusedBlock block =
                own_block(&blocks[slot], results, round.of, FUSED_TASKS, number);
            const Task task = find_task(&block, number);
            uint signature = 0;
            for (uint tile = task.first_tile; tile < task.end_tile; tile++)
                signature += block.across.count <= NARROW_SIDE
                                 ? form_narrow(&block, &task, p)
                                 : form_wide(&block, &task, tile, scratch, p);
            if (block.planes == 1)
                atomic_add(&results[block.series.part], signature);
        }
    }
}

#endif
