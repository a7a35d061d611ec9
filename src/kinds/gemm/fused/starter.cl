// The fused gemm that is quickest to build, for a GPU that has too little work to repay a better
// kernel. It is compiled after tasks.cl.
//
// A compiler's time grows with the code that is left after unrolling. So there is one form of tile,
// and only the innermost loop is unrolled. Each work-item keeps one column of the tile in
// registers, and generates that column's entries of the `across` factor. The group generates the
// `down` factor together, STEP depths at a time, into local memory.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(fused_starter_source)
#else

#if LANES != 1 || TILE_COLS != GROUP
#error "a work-item takes one column"
#endif

typedef struct {
    element at[STEP * TILE_ROWS];
} Stage;

static inline uint form_tile(const FusedBlock *block, const Task *task, uint top, uint left,
                             local Stage *stage, global element *p) {
    const uint item = get_local_id(0), col = left + item;
    element sums[TILE_ROWS] = {0};
    for (uint first = task->first_depth; first < task->end_depth; first += STEP) {
        const uint count = min((uint)STEP, task->end_depth - first);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
        for (uint n = item; n < count * TILE_ROWS; n += GROUP)
            stage->at[n] = entry_at(&block->down, top + n % TILE_ROWS, first + n / TILE_ROWS);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
        for (uint d = 0; d < count; d++) {
            const element entry = entry_at(&block->across, col, first + d);
#pragma unroll
            for (uint i = 0; i < TILE_ROWS;
                 i++) // NOLINTNEXTLINE(*-core.Undefined*): others wrote it
                sums[i] += stage->at[d * TILE_ROWS + i] * entry;
        }
    }

    // Registers cannot be indexed, so it is always the first sum that is taken, and the others then
    // move up.
    const uint bottom = col < block->across.count ? min(top + block->height, block->down.count) : 0;
    uint signature = 0;
#pragma unroll 1
    for (uint row = top; row < bottom; row++) {
        signature += sign_entry(block, row, col, sums[0]);
        if (block->is_stored)
            plane_of(block, p, task->split)[row * block->across.count + col] = sums[0];
#pragma unroll
        for (uint i = 0; i + 1 < TILE_ROWS; i++)
            sums[i] = sums[i + 1];
    }
    return block->planes == 1 ? signature : 0;
}

#endif
