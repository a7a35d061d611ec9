// The fused gemm on NVIDIA's tensor cores, from Ampere on. It is compiled after tasks.cl,
// patch.cl and limbs.cl.
//
// A work-group is one warp. Its work-items generate entries straight into the registers from which
// the tensor cores take them, so they pass through no memory.
//
// The instruction is mma.m16n8, which multiplies a band by a bunch over one step of depths.
// Work-item s, with g = s / 4 and t = s % 4, holds
//
//     of a band     columns g and g + 8, at the t-th quarter of the step
//     of a bunch    row g, at the same depths
//
// In each step the tile's bands are generated and held, and then its bunches one after another.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(fused_mma_source)
#else

#if GROUP != 32 || LANES != 4 || STEP != 8 * DEPTHS_A_WORD
#error "one warp takes 8 words of depths at a time"
#endif

// A work-item's share of one step of a row or a column.
typedef struct {
    uint2 limbs[LIMBS];
} Quarter;

#if HAS_MMA

#define UNROLL_PRODUCTS _Pragma("unroll")

#if IS_FLOAT
#define MMA "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32"
#define IN_AND_OUT "+f"
#else
#define MMA "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32"
#define IN_AND_OUT "+r"
#endif

typedef uint Exchange;

#define show_registers(cols, row, exchange) (void)0

// Adds the products of limb q of a band and limb r of a bunch to their sums.
ALWAYS_INLINE elements mma(const Quarter cols[2 * BANDS], uint band, uint q, const Quarter *row,
                           uint r, elements sums, local const Exchange *unused) {
    const uint2 near = cols[2 * band].limbs[q], far = cols[2 * band + 1].limbs[q];
    element x = sums.x, y = sums.y, z = sums.z, w = sums.w;
    __asm__(MMA " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : IN_AND_OUT(x), IN_AND_OUT(y), IN_AND_OUT(z), IN_AND_OUT(w)
            : "r"(near.x), "r"(far.x), "r"(near.y), "r"(far.y), "r"(row->limbs[r].x),
              "r"(row->limbs[r].y));
    return (elements)(x, y, z, w);
}

#else

#define UNROLL_PRODUCTS _Pragma("unroll 1")

// Where the stand-in's work-items show each other their registers: the columns, and then the row.
typedef struct {
    uint of[2 * BANDS + 1][LIMBS][2 * GROUP];
} Exchange;

ALWAYS_INLINE void show_registers(const Quarter cols[2 * BANDS], const Quarter *row,
                                  local Exchange *exchange) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (uint n = 0; n < (2 * BANDS + 1) * LIMBS; n++) {
        const uint i = n / LIMBS, q = n % LIMBS;
        const uint2 two = i < 2 * BANDS ? cols[i].limbs[q] : row->limbs[q];
        exchange->of[i][q][2 * get_local_id(0)] = two.x;
        exchange->of[i][q][2 * get_local_id(0) + 1] = two.y;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Each of the two is the 8 words of a step.
NEVER_INLINE element multiply_steps(local const uint *first, local const uint *second) {
    return multiply_words(vload4(0, first), vload4(0, second)) +
           multiply_words(vload4(1, first), vload4(1, second));
}

// It has the parameters of the real one. NOLINTBEGIN(misc-unused-parameters)
ALWAYS_INLINE elements mma(const Quarter cols[2 * BANDS], uint band, uint q, const Quarter *row,
                           uint r, elements sums, local const Exchange *exchange) {
    const size_t g = get_local_id(0) / 4, t = get_local_id(0) % 4, i = 2 * (size_t)band;
    local const uint *near = &exchange->of[i][q][8 * g], *far = &exchange->of[i + 1][q][8 * g],
                     *rows = &exchange->of[2 * BANDS][r][16 * t];
    return sums + (elements)(multiply_steps(near, rows), multiply_steps(near, rows + 8),
                             multiply_steps(far, rows), multiply_steps(far, rows + 8));
}
// NOLINTEND(misc-unused-parameters)

#endif

// `index` is that of its first entry.
ALWAYS_INLINE void generate_quarter(Quarter *quarter, const Factor *factor, uint index) {
    const words indices = index + counting_from(0) * factor->depth_step;
#if IS_FLOAT
    split(entries_at(factor, indices), quarter->limbs);
#else
    packed first[LIMBS], second[LIMBS];
    split(entries_at(factor, indices), first);
    split(entries_at(factor, indices + 4 * factor->depth_step), second);
#pragma unroll
    for (uint q = 0; q < LIMBS; q++)
        quarter->limbs[q] = (uint2)(first[q], second[q]);
#endif
}

// Tensor cores truncate floats as they add. So the products of the highest order go first, while
// the sum is small, and the step's sum is then added as an ordinary float. For uints, that sequence
// is Horner's rule.
ALWAYS_INLINE void multiply_bunch(elements sums[BANDS], const Quarter cols[2 * BANDS],
                                  const Quarter *row, local Exchange *exchange) {
    show_registers(cols, row, exchange);
    elements of_step[BANDS] = {0};
    UNROLL_PRODUCTS
    for (int order = LIMBS - 1; order >= 0; order--) {
        UNROLL_PRODUCTS
        for (int n = 0; n < (order + 1) * BANDS; n++) {
            const int q = n / BANDS, band = n % BANDS;
            of_step[band] = mma(cols, band, q, row, order - q, of_step[band], exchange);
        }
#pragma unroll
        for (uint band = 0; band < BANDS; band++) {
            if (order == 0)
                sums[band] += of_step[band];
            else if (!IS_FLOAT)
                of_step[band] *= 256;
        }
    }
}

// A tile at an edge skips the bunches that are only padding, and does not generate such bands. Past
// the last depth the columns hold 0, so it does not matter what the rows hold.
ALWAYS_INLINE void multiply_tile(elements sums[BUNCHES][BANDS], const FusedBlock *block,
                                 const Task *task, uint top, uint bottom, uint left,
                                 local Exchange *exchange) {
    const Factor *down = &block->down, *across = &block->across;
    const uint g = get_local_id(0) / 4, own_depth = get_local_id(0) % 4 * (STEP / 4);
    const uint bunches = (bottom - top + 7) / 8, bands = (across->count - left + 15) / 16;
    uint of_row = index_of(down, top + g, task->first_depth + own_depth).x;
    uint of_col = index_of(across, left + g, task->first_depth + own_depth).x;
    Quarter cols[2 * BANDS] = {0};
#pragma unroll 1
    for (int depths = (int)(task->end_depth - task->first_depth); depths > 0; depths -= STEP) {
#pragma unroll
        for (uint i = 0; i < 2 * BANDS; i++)
            if (i < 2 || i / 2 < bands)
                generate_quarter(&cols[i], across, of_col + 8 * i * across->outer_step);
        if (depths < STEP) {
            const int left_over = depths - (int)own_depth;
            const uint2 kept = {keep_depths(left_over), keep_depths(left_over - DEPTHS_A_WORD)};
#pragma unroll
            for (uint n = 0; n < 2 * BANDS * LIMBS; n++)
                cols[n / LIMBS].limbs[n % LIMBS] &= kept;
        }
        UNROLL_PRODUCTS
        for (uint j = 0; j < BUNCHES; j++) {
            if (j > 0 && j >= bunches)
                break;
            Quarter row;
            generate_quarter(&row, down, of_row + 8 * j * down->outer_step);
            multiply_bunch(sums[j], cols, &row, exchange);
        }
        of_row += STEP * down->depth_step;
        of_col += STEP * across->depth_step;
    }
}

typedef struct {
    RowWeights weights;
    Exchange exchange;
} Stage;

// PoCL 3.1 would share the stage among its threads unless this is inlined.
ALWAYS_INLINE uint form_tile(const FusedBlock *block, const Task *task, uint top, uint left,
                             local Stage *stage, global element *p) {
    const uint bottom = min(top + block->height, block->down.count);
    elements sums[BUNCHES][BANDS] = {0};
    multiply_tile(sums, block, task, top, bottom, left, &stage->exchange);
    barrier(CLK_LOCAL_MEM_FENCE);
    stage_weights(&stage->weights, &block->down, top, bottom);
    barrier(CLK_LOCAL_MEM_FENCE);
    return finish_patch(sums, block, task, (Patch){top, bottom, left, stage->weights.pairs}, p);
}

#endif
