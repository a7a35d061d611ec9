// Signing and storing the sums that NVIDIA's tensor cores leave in a warp's registers. It is
// compiled after tasks.cl.
//
// A warp's *patch* of a tile is some *bands* of 16 columns by 8 *bunches* of 8 rows. For each band
// and bunch, its work-item s, with g = s / 4 and t = s % 4, holds four sums:
//
//     .xy  column g, rows 2t and 2t + 1       .zw  column g + 8, the same rows
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(fused_patch_source)
#else

#define BANDS (STYLE == STYLE_WGMMA ? 1 : TILE_COLS / 16)
#define BUNCHES 8

// The weights of a tile's rows, which a work-group works out together.
typedef union {
    uint of[TILE_ROWS];
    uint2 pairs[TILE_ROWS / 2];
} RowWeights;

ALWAYS_INLINE void stage_weights(local RowWeights *weights, const Factor *down, uint top,
                                 uint bottom) {
#pragma unroll
    for (uint first = 0; first < TILE_ROWS; first += GROUP) {
        const uint row = first + get_local_id(0);
        if (row < TILE_ROWS)
            weights->of[row] = weights_of(down, top + row, bottom).x;
    }
}

// Where a patch lies in its block.
typedef struct {
    uint top, bottom, left;
    local const uint2 *weights; // of its rows
} Patch;

// `cols` are those of the work-item's first four sums.
ALWAYS_INLINE uint sign_patch(elements sums[BUNCHES][BANDS], const FusedBlock *block, Patch patch,
                              words cols) {
    words by_col[BANDS] = {0}, signature = 0;
#pragma unroll
    for (uint j = 0; j < BUNCHES; j++) {
        if (patch.top + 8 * j >= patch.bottom)
            break;
        const uint2 weights = patch.weights[4 * j + (uint)get_local_id(0) % 4];
#pragma unroll
        for (uint band = 0; band < BANDS; band++)
            by_col[band] += weights.xyxy * TO_WORDS(sums[j][band]);
    }
#pragma unroll
    for (uint band = 0; band < BANDS; band++)
        signature.xy += (by_col[band].xz + by_col[band].yw) *
                        weights_of(&block->across, cols + 16 * band, block->across.count).xz;
    return signature.x + signature.y;
}

// Registers cannot be indexed, so it is always the first bunch that is stored, and the others then
// move up.
ALWAYS_INLINE void store_patch(elements sums[BUNCHES][BANDS], global element *plane, uint width,
                               uint top, uint bottom, Lanes rows, Lanes cols) {
#pragma unroll 1
    for (; top < bottom; top += 8, rows.all += 8) {
#pragma unroll
        for (uint n = 0; n < 4 * BANDS; n++) {
            const Entries four = {.all = sums[0][n / 4]};
            const uint row = rows.lane[n % 4], col = cols.lane[n % 4] + n / 4 * 16;
            if (row < bottom && col < width)
                plane[row * width + col] = four.lane[n % 4];
        }
#pragma unroll
        for (uint n = 0; n < (BUNCHES - 1) * BANDS; n++)
            sums[n / BANDS][n % BANDS] = sums[n / BANDS + 1][n % BANDS];
    }
}

// Returns this work-item's share of the patch's signature.
ALWAYS_INLINE uint finish_patch(elements sums[BUNCHES][BANDS], const FusedBlock *block,
                                const Task *task, Patch patch, global element *p) {
    const uint item = get_local_id(0) % 32;
    const Lanes rows = {.all = patch.top + item % 4 * 2 + (words)(0, 1, 0, 1)},
                cols = {.all = patch.left + item / 4 + (words)(0, 0, 8, 8)};
    const uint signature = block->planes == 1 ? sign_patch(sums, block, patch, cols.all) : 0;
    if (block->is_stored)
        store_patch(sums, plane_of(block, p, task->split), block->across.count, patch.top,
                    patch.bottom, rows, cols);
    return signature;
}

#endif
