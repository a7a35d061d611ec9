// uint32 gemm on NVIDIA's tensor cores: the strip layout and the multiply of matmul.cl's second
// style. It is compiled after matmul.cl, and uses its generate and sign kernels.
//
// Tensor cores multiply bytes. With a = sum of a[q] << 8q, and b likewise,
//
//     a * b mod 2^32 = sum over q + r <= 3 of (a[q] * b[r]) << 8(q + r)
//
// so ten byte products make one 32-bit product. They go into four accumulators, one for each shift,
// which may wrap freely.
//
// The instruction is mma.m16n8k32: a warp of 32 work-items multiplies 16 x 32 bytes by 32 x 8.
// Seat s of the warp, with g = s / 4 and t = s % 4, holds
//
//     a.x  row g,     k = 4t..4t+3        b.x  column g, k = 4t..4t+3
//     a.y  row g + 8, the same k          b.y  column g, k + 16
//     a.z  row g,     k + 16              sum.xy  row g,     columns 2t and 2t + 1
//     a.w  row g + 8, k + 16              sum.zw  row g + 8, the same columns
//
// A strip is stored in just that order, as [step][16 outer indices][byte q][seat] vectors; a vector
// of B holds two b operands, for columns g and g + 8. So operands go straight from the L1 cache to
// registers, with no local memory and no barrier. Four warps form a 64 x 64 tile, 32 x 32 each.
//
// Build option: HAS_MMA. Without it a slow, portable stand-in lets any device test this file.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(tiled_mma_source)
#elif STYLE == STYLE_TENSOR

#if IS_FLOAT || LANES != 4 || GROUP != 128 || TILE_ROWS != 64 || TILE_COLS != 64 || STEP != 32
#error "the tensor style is uint32 in 64 x 64 x 32 steps, for four warps"
#endif

#define WARP 32
#define FRAGMENT (4 * WARP)         // vectors in 16 outer indices of one step
#define STEP_VECTORS (4 * FRAGMENT) // vectors in one step of a strip
#define PREFETCH_STEPS 2

static inline void fill_strip(global uint4 *strip, const Panel *panel, bool of_a, uint first_outer,
                              uint panel_k, uint first, uint end) {
    const uint fragment = get_local_id(0) / WARP, seat = get_local_id(0) % WARP;
    const uint4 outer =
        first_outer + 16 * fragment + seat / 4 + (of_a ? (uint4)(0, 8, 0, 8) : (uint4)(0, 0, 8, 8));
    const uint4 k = seat % 4 * 4 + (of_a ? (uint4)(0, 0, 16, 16) : (uint4)(0, 16, 0, 16));

    for (uint step = first / STEP; step < end / STEP; step++) {
        uint4 bytes[4] = {0};
#pragma unroll
        for (uint i = 0; i < 4; i++) {
            const uint4 entries = panel_entries(panel, of_a, outer, panel_k + step * STEP + k + i);
#pragma unroll
            for (uint q = 0; q < 4; q++)
                bytes[q] |= (entries >> 8 * q & 0xFFU) << 8 * i;
        }
#pragma unroll
        for (uint q = 0; q < 4; q++)
            strip[step * STEP_VECTORS + fragment * FRAGMENT + q * WARP + seat] = bytes[q];
    }
}

// Where the stand-in's work-items show each other their operands.
typedef struct {
    uint a[4][GROUP], b[2][GROUP];
} Exchange;

#if HAS_MMA

#define UNROLL_MMA _Pragma("unroll")

static inline uint4 mma(uint4 a, uint2 b, uint4 sum, local Exchange *unused) {
    uint x = sum.x, y = sum.y, z = sum.z, w = sum.w;
    __asm__("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32"
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+r"(x), "+r"(y), "+r"(z), "+r"(w)
            : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
    return (uint4)(x, y, z, w);
}

// The group asks for one step of a strip, a 128-byte cache line a work-item.
static inline void prefetch_step(global const uint4 *step) {
    if (get_local_id(0) < STEP_VECTORS / 8)
        __asm__ volatile("prefetch.global.L1 [%0];" : : "l"(step + get_local_id(0) * 8));
}

#else

#define UNROLL_MMA _Pragma("unroll 1")

// Sixteen depths of a row or a column, which four neighbouring seats hold.
static inline uint16 sixteen_bytes(local const uint *seats) {
    return convert_uint16(as_uchar16(vload4(0, seats)));
}

static inline uint sum_sixteen(uint16 terms) {
    const uint8 eight = terms.lo + terms.hi;
    const uint4 four = eight.lo + eight.hi;
    return four.x + four.y + four.z + four.w;
}

static inline uint4 mma(uint4 a, uint2 b, uint4 sum, local Exchange *exchange) {
    const uint item = get_local_id(0), seat = item % WARP;
    const uint row = item - seat % 4, col = item - seat + seat % 4 * 8;
    barrier(CLK_LOCAL_MEM_FENCE);
    exchange->a[0][item] = a.x;
    exchange->a[1][item] = a.y;
    exchange->a[2][item] = a.z;
    exchange->a[3][item] = a.w;
    exchange->b[0][item] = b.x;
    exchange->b[1][item] = b.y;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t far = 0; far < 2; far++) { // it picks the operands at k + 16
        const uint16 upper = sixteen_bytes(exchange->a[2 * far] + row),
                     lower = sixteen_bytes(exchange->a[2 * far + 1] + row),
                     left = sixteen_bytes(exchange->b[far] + col),
                     right = sixteen_bytes(exchange->b[far] + col + 4);
        sum += (uint4)(sum_sixteen(upper * left), sum_sixteen(upper * right),
                       sum_sixteen(lower * left), sum_sixteen(lower * right));
    }
    return sum;
}

static inline void prefetch_step(global const uint4 *step) {
}

#endif

// sum[i][j][shift] is the warp's i-th 16 rows by its j-th 8 columns.
static inline void multiply_step(uint4 sum[2][4][4], global const uint4 *restrict a,
                                 global const uint4 *restrict b, local Exchange *exchange) {
    uint4 a_bytes[2][4], b_bytes[2][4];
#pragma unroll
    for (uint n = 0; n < 8; n++) {
        a_bytes[n % 2][n / 2] = a[n % 2 * FRAGMENT + n / 2 * WARP];
        b_bytes[n % 2][n / 2] = b[n % 2 * FRAGMENT + n / 2 * WARP];
    }
    UNROLL_MMA
    for (uint q = 0; q < 4; q++) {
        UNROLL_MMA
        for (uint r = 0; q + r < 4; r++) {
            UNROLL_MMA
            for (uint n = 0; n < 8; n++) {
                const uint i = n / 4, j = n % 4;
                const uint2 columns = j % 2 ? b_bytes[j / 2][r].zw : b_bytes[j / 2][r].xy;
                sum[i][j][q + r] = mma(a_bytes[i][q], columns, sum[i][j][q + r], exchange);
            }
        }
    }
}

// Returns this work-item's share of the signature.
static inline uint finish_tile(Panel panel, uint4 sum[2][4][4], uint warp, uint seat,
                               global uint *p, bool has_earlier_terms) {
    const Tile tile = find_tile(&panel);
    words signature = 0;
    p += tile.p * LANES;
#pragma unroll
    for (uint n = 0; n < 8; n++) {
        const uint i = n / 4, j = n % 4;
        const uint4 entries =
            sum[i][j][0] + (sum[i][j][1] << 8) + (sum[i][j][2] << 16) + (sum[i][j][3] << 24);
        const uint row = warp / 2 * 32 + 16 * i + seat / 4;
        const uint col = warp % 2 * 32 + 8 * j + seat % 4 * 2;
        if (panel.is_stored) {
            global uint2 *upper = (global uint2 *)(p + row * panel.padded_cols + col);
            global uint2 *lower = upper + 8 * panel.padded_cols / 2;
            *upper = entries.xy + (has_earlier_terms ? *upper : (uint2)0);
            *lower = entries.zw + (has_earlier_terms ? *lower : (uint2)0);
        }
        signature += sign_entries(&panel, tile.row + row + (uint4)(0, 0, 8, 8),
                                  tile.col + col + (uint4)(0, 1, 0, 1), entries);
    }
    return sum_lanes(signature);
}

KERNEL void multiply(global const Panel *panels, global const uint4 *restrict a,
                     global const uint4 *restrict b, global uint *p, global uint *results,
                     PanelRound round) {
    const Panel panel = find_panel(panels, results, round, KERNEL_MULTIPLY);
    const Tile tile = find_tile(&panel);
    const uint warp = get_local_id(0) / WARP, seat = get_local_id(0) % WARP;
    a += tile.a;
    b += tile.b;

    local Exchange exchange;
    uint4 sum[2][4][4] = {{{0}}};
    for (uint k = 0; k < panel.split_depth; k += STEP, a += STEP_VECTORS, b += STEP_VECTORS) {
        if (k + PREFETCH_STEPS * STEP < panel.split_depth) {
            prefetch_step(a + PREFETCH_STEPS * STEP_VECTORS);
            prefetch_step(b + PREFETCH_STEPS * STEP_VECTORS);
        }
        multiply_step(sum, a + warp / 2 * 2 * FRAGMENT + seat, b + warp % 2 * 2 * FRAGMENT + seat,
                      &exchange);
    }

    const Panel again = find_panel(panels, results, round, KERNEL_MULTIPLY);
    const uint signature = finish_tile(again, sum, warp, seat, p, round.k > 0);
    if (again.is_whole)
        atomic_add(&results[again.series.part], signature);
}

#endif
