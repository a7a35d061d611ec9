// The fused gemm on a GPU. It is compiled after tasks.cl.
//
// A work-group is one warp. Each work-item keeps 4 columns of a tile, up to TILE_ROWS high, in
// registers. For each depth it generates its own 4 entries of the `across` factor. Those of the
// `down` factor are wanted by the whole group, so they are generated together, STEP depths at a
// time, into local memory. A thin product thus generates each entry of its large matrix once.
//
// A tile that is too narrow for all the work-items has them take turns at the depths instead, in
// several *ways*, whose sums are gathered at the end. The host uses the first two functions too,
// to reckon costs.

// The rows that are formed for a tile that needs this many.
static inline uint32_t formed_rows(uint32_t rows) {
    return rows <= 4 ? 4 : (rows + 7) / 8 * 8;
}

// For a tile with this many columns. Each way must keep enough depths to pay for being gathered.
static inline uint32_t count_ways(uint32_t group, uint32_t cols, uint32_t depth) {
    uint32_t ways = 1;
    while (2 * ways <= group && 2 * ways * cols <= 4 * group && depth >= 48 + 32 * ways)
        ways *= 2;
    return ways;
}

#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(fused_gpu_source)
#else

#if LANES != 4 || TILE_ROWS != 32 || TILE_COLS != 4 * GROUP
#error "a work-item takes 4 columns of at most 32 rows"
#endif

#define PITCH (TILE_ROWS / 4 + 1) // vectors a depth; the spare one spreads ways over the banks

typedef struct {
    elements at[STEP * PITCH];
} Stage;

// Neighbouring work-items share a depth, so that even a shallow product keeps them all busy.
static inline void stage_depths(local elements *stage, const Factor *down, uint top, uint height,
                                uint first, uint count) {
    const uint bits = 32 - clz(height / 4 - 1); // enough to number the vectors of a depth
    const uint item = get_local_id(0), stride = max(GROUP >> bits, 1);
#pragma unroll 1
    for (uint v = item % (1 << bits); v < height / 4; v += GROUP) {
        words index = index_of(down, counting_from(top + 4 * v), first + (item >> bits));
#pragma unroll 1
        for (uint d = item >> bits; d < count; d += stride, index += stride * down->depth_step)
            stage[d * PITCH + v] = entries_at(down, index);
    }
}

// A work-item's entries of P, as [column][row / 4].
typedef struct {
    elements at[4][TILE_ROWS / 4];
} Sums;

// `height` is a constant wherever this is called, so that the sums stay in registers. The test of
// `width` also keeps the columns apart: a compiler that mixes them makes half of the multiply-adds
// wait for a bank of registers.
ALWAYS_INLINE void multiply_depth(Sums *sums, uint height, uint width, local const elements *stage,
                                  const Factor *across, words index) {
    const Entries row = {.all = entries_at(across, index)};
#pragma unroll
    for (uint j = 0; j < 4; j++) {
        if (j > 0 && j >= width)
            break;
#pragma unroll
        for (uint v = 0; v < TILE_ROWS / 4; v++)
            if (4 * v < height)
                sums->at[j][v] += stage[v] * row.lane[j];
    }
}

// In a tile of four rows one depth is too little work for a round of the loop, so two are taken.
ALWAYS_INLINE void multiply_depths(Sums *sums, uint height, uint width, local const elements *stage,
                                   const Factor *across, words index, uint way, uint ways,
                                   uint count) {
    const uint index_step = ways * across->depth_step;
    uint d = way;
    stage += way * PITCH;
#pragma unroll 1
    for (; height <= 4 && d + ways < count;
         d += 2 * ways, stage += 2 * ways * PITCH, index += 2 * index_step) {
        multiply_depth(sums, height, width, stage, across, index);
        multiply_depth(sums, height, width, stage + ways * PITCH, across, index + index_step);
    }
#pragma unroll 1
    for (; d < count; d += ways, stage += ways * PITCH, index += index_step)
        multiply_depth(sums, height, width, stage, across, index);
}

// For a tile that has several ways or is stored. Its sums meet in local memory, four rows at a
// time. Registers cannot be indexed, so it is always the first four, and the others then move up.
static inline uint gather_tile(Sums *sums, const FusedBlock *block, local element *meeting,
                               global element *plane, uint top, uint bottom, uint left,
                               uint seats) {
    const uint item = get_local_id(0), cols = block->across.count, width = 4 * seats;
    const uint seat = item & (seats - 1), mine = 4 * (item - seat) + seat;
    uint signature = 0;
#pragma unroll 1
    for (; top < bottom; top += 4) {
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint n = 0; n < 16; n++) {
            const Entries four = {.all = sums->at[n % 4][0]};
            meeting[n / 4 * TILE_COLS + mine + n % 4 * seats] = four.lane[n / 4];
        }
#pragma unroll
        for (uint n = 0; n < TILE_ROWS - 4; n++)
            sums->at[n % 4][n / 4] = sums->at[n % 4][n / 4 + 1];
        barrier(CLK_LOCAL_MEM_FENCE);

        const words weights = weights_of(&block->down, counting_from(top), bottom);
#pragma unroll 1
        for (uint col = left + item; col < min(left + width, cols); col += GROUP) {
            Entries four = {.all = 0};
#pragma unroll 1
            for (uint at = col - left; at < TILE_COLS; at += width)
                four.all += (elements)(meeting[at], meeting[at + TILE_COLS],
                                       meeting[at + 2 * TILE_COLS], meeting[at + 3 * TILE_COLS]);
            signature +=
                sum_lanes(weights * weights_of(&block->across, col, cols) * TO_WORDS(four.all));
#pragma unroll
            for (uint i = 0; i < 4; i++)
                if (block->is_stored && top + i < bottom)
                    plane[(top + i) * cols + col] = four.lane[i];
        }
    }
    return block->planes == 1 ? signature : 0;
}

static inline uint sign_tile(const Sums *sums, const FusedBlock *block, uint top, uint bottom,
                             Lanes cols) {
    Lanes by_col = {.all = 0};
#pragma unroll
    for (uint v = 0; v < TILE_ROWS / 4; v++) {
        if (top + 4 * v < bottom) {
            const words weights = weights_of(&block->down, counting_from(top + 4 * v), bottom);
#pragma unroll
            for (uint j = 0; j < 4; j++)
                by_col.lane[j] += sum_lanes(weights * TO_WORDS(sums->at[j][v]));
        }
    }
    return sum_lanes(by_col.all * weights_of(&block->across, cols.all, block->across.count));
}

static inline uint form_tile(const FusedBlock *block, const Task *task, uint top, uint left,
                             local Stage *whole_stage, global element *p) {
    local elements *stage = whole_stage->at;
    const uint bottom = min(top + block->height, block->down.count);
    const uint room = min(block->across.count - left, (uint)TILE_COLS);
    const uint ways = count_ways(GROUP, room, task->end_depth - task->first_depth);
    const uint seat_bits = clz(ways) - clz((uint)GROUP), seats = 1 << seat_bits;
    const uint way = get_local_id(0) >> seat_bits, seat = get_local_id(0) & (seats - 1);
    const Lanes cols = {.all = left + seat + seats * counting_from(0)};
    // A tile at an edge skips the rows and the columns that are only padding.
    const uint height = formed_rows(bottom - top), width = (room + seats - 1) >> seat_bits;

    Sums sums = {0};
    uint first = task->first_depth;
    do {
        const uint count = min((uint)STEP, task->end_depth - first);
        barrier(CLK_LOCAL_MEM_FENCE);
        stage_depths(stage, &block->down, top, height, first, count);
        barrier(CLK_LOCAL_MEM_FENCE);
        const words index = index_of(&block->across, cols.all, first + way);
        if (height == 32)
            multiply_depths(&sums, 32, width, stage, &block->across, index, way, ways, count);
        else if (height == 24)
            multiply_depths(&sums, 24, width, stage, &block->across, index, way, ways, count);
        else if (height == 16)
            multiply_depths(&sums, 16, width, stage, &block->across, index, way, ways, count);
        else if (height == 8)
            multiply_depths(&sums, 8, 4, stage, &block->across, index, way, ways, count);
        else
            multiply_depths(&sums, 4, 4, stage, &block->across, index, way, ways, count);
    } while ((first += STEP) < task->end_depth);
    if (ways == 1 && !block->is_stored)
        return sign_tile(&sums, block, top, bottom, cols);
    return gather_tile(&sums, block, (local element *)stage, plane_of(block, p, task->split), top,
                       bottom, left, seats);
}

#endif
