// gemm in three kernels: generate, multiply, sign.
//
// The host works through P a block at a time, and through K a panel at a time:
//
//                       B panel: depth x cols      generate   writes both panels
//                      +-----+-----+-----+         multiply   adds A panel x B panel to the block
//                      |     |#####|     |         sign       after the last panel, adds the
//       A panel:       +-----+-----+-----+                    block's share to the signature
//     rows x depth
//     +---------+      +-----+-----+-----+         A tile of P is TILE_ROWS x TILE_COLS. It needs
//     |         |      |     |     |     |         one strip of each panel (#).
//     +---------+      +-----+-----+-----+
//     |#########|      |     |tile |     |         An entry of a panel has an `outer` index, its
//     +---------+      +-----+-----+-----+         row in A or its column in B, and a depth.
//
// Since we generate the panels, we write them as multiply wants to read them: strip after strip,
// each as [depth][outer], with zeros up to whole tiles. So multiply reads consecutive addresses,
// and has no transposes and no edge cases.
//
// A block with too few tiles to fill the device is also split along K. Each split adds into a plane
// of its own, p[split][row][col], and sign adds the planes up.
//
// Build options: STYLE, IS_FLOAT, TILE_ROWS, TILE_COLS, and STEP, of which depths are a multiple.
// In the tensor style, fill_strip and multiply come from src/kinds/gemm/tensor.cl.

enum { CPU_STRIPS_DOWN = 32, CPU_STRIPS_ACROSS = 8 }; // tiles a work-group, in the CPU style

typedef struct {
    uint32_t whole_cols, whole_depth, key1, key2; // the job: C, K and its keys
    uint32_t row, col, k;                         // where the block and the panel start
    uint32_t rows, cols;                          // the size of the block
    uint32_t padded_rows, padded_cols;            // the same in whole tiles
    uint32_t splits, split_depth;                 // the panel is splits * split_depth deep
    uint32_t generate_depth, sign_rows;           // what one work-group of those kernels takes
    uint32_t slot;                                // which signature the block adds to
} Panel;

#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(matmul_source)
#else

#if TILE_COLS % LANES != 0 || STEP * TILE_ROWS % LANES != 0
#error "a row of a tile and a step of a strip must be whole vectors"
#endif

#if IS_FLOAT
typedef float element;
typedef VECTOR(float) elements;
#define TO_ELEMENTS VECTOR(convert_float)
#else
typedef uint element;
typedef words elements;
#define TO_ELEMENTS
#endif

// ---- generate -----------------------------------------------------------------------------------

// The entries of the A or B panel at the given outer indices and depths: 0 in the padding.
static inline elements panel_entries(const Panel *panel, bool of_a, words outer, words depth) {
    const words k = panel->k + depth;
    words entry = of_a ? matrix_entry(panel->row + outer, k, panel->whole_depth, panel->key1)
                       : matrix_entry(k, panel->col + outer, panel->whole_cols, panel->key2);
    if (IS_FLOAT)
        entry = small_entry(entry);
    entry = only_below(outer, of_a ? panel->rows : panel->cols, entry);
    return TO_ELEMENTS(only_below(k, panel->whole_depth, entry));
}

// Writes depths first..end-1 of one strip.
static inline void fill_strip(global elements *strip, const Panel *panel, bool of_a,
                              uint first_outer, uint first, uint end);

#if STYLE != STYLE_TENSOR
static inline void fill_strip(global elements *strip, const Panel *panel, bool of_a,
                              uint first_outer, uint first, uint end) {
    const uint width = of_a ? TILE_ROWS : TILE_COLS; // NOLINT(bugprone-branch-clone)
    for (uint i = first * width / LANES + get_local_id(0); i < end * width / LANES; i += GROUP) {
        const words at = counting_from(i * LANES);
        strip[i] = panel_entries(panel, of_a, first_outer + at % width, at / width);
    }
}
#endif

// How many vectors come before a strip in its panel, plus those before one of its splits.
static inline uint strip_offset(const Panel *panel, uint width, uint strip, uint split) {
    return (strip * panel->splits + split) * panel->split_depth * width / LANES;
}

// Work-groups: [a stretch of depths][the strips of A, then those of B].
KERNEL void generate(global elements *a, global elements *b, Panel panel) {
    const uint first = get_group_id(0) * panel.generate_depth;
    const uint end = min(first + panel.generate_depth, panel.splits * panel.split_depth);
    const uint a_strips = panel.padded_rows / TILE_ROWS;
    uint strip = get_group_id(1);
    if (strip < a_strips) {
        a += strip_offset(&panel, TILE_ROWS, strip, 0);
        fill_strip(a, &panel, true, strip * TILE_ROWS, first, end);
    } else {
        strip -= a_strips;
        b += strip_offset(&panel, TILE_COLS, strip, 0);
        fill_strip(b, &panel, false, strip * TILE_COLS, first, end);
    }
}

// ---- multiply: work-groups are [across][down][split] --------------------------------------------

// The first vector of a tile, in this work-group's plane.
static inline uint tile_offset(const Panel *panel, uint down, uint across) {
    const uint row = (uint)get_group_id(2) * panel->padded_rows + down * TILE_ROWS;
    return (row * panel->padded_cols + across * TILE_COLS) / LANES;
}

static inline void add_to_p(global elements *p, elements sum, bool has_earlier_terms) {
    *p = sum + (has_earlier_terms ? *p : (elements)0);
}

#if STYLE == STYLE_GPU

// A work-group forms one tile, and each work-item 8 x 8 entries of it, in registers. For each k an
// item reads 8 + 8 values from local memory and does 64 multiply-adds. The strips pass through
// local memory STEP depths at a time. Nothing is used as soon as it is asked for: the next step is
// fetched while this one is multiplied, and likewise the operands of the next depth.
//
// Neighbouring items form a patch (4 x 8 is one warp) and take neighbouring vectors, so a read by
// the whole patch touches few addresses, all in different banks. An item's two vectors of a strip
// lie one patch apart.

#define ITEMS_DOWN (TILE_ROWS / 8)
#define ITEMS_ACROSS (TILE_COLS / 8)
#define PATCH_DOWN (ITEMS_DOWN < 4 ? ITEMS_DOWN : 4)
#define PATCH_ACROSS (ITEMS_ACROSS < 8 ? ITEMS_ACROSS : 8)
#define PATCH_ITEMS (PATCH_DOWN * PATCH_ACROSS)
#define PATCHES_ACROSS (ITEMS_ACROSS / PATCH_ACROSS)
#define A_STEP (STEP * TILE_ROWS / LANES) // vectors in one step of a strip
#define B_STEP (STEP * TILE_COLS / LANES)

#if LANES != 4 || GROUP != ITEMS_DOWN * ITEMS_ACROSS || A_STEP % GROUP != 0 || B_STEP % GROUP != 0
#error "the work-items must share a tile and a step evenly, in vectors of 4"
#endif

// Which vector of a strip a work-item starts with, along one side of the tile. Each patch before
// its own takes two vectors for each of its `seats` on that side. The rows of P that an item forms
// are then 4y to 4y + 3, and the same four one patch further on; its columns follow from x.
static inline uint first_vector(uint patch, uint seat, uint seats) {
    return patch * 2 * seats + seat;
}

// One work-item's share of a step, on its way from global to local memory.
typedef struct {
    elements a[A_STEP / GROUP], b[B_STEP / GROUP];
} Share;

typedef struct {
    elements a[A_STEP], b[B_STEP];
} Stage;

static inline void fetch_share(Share *share, global const elements *a, global const elements *b) {
#pragma unroll
    for (uint i = 0; i < A_STEP / GROUP; i++)
        share->a[i] = a[i * GROUP];
#pragma unroll
    for (uint i = 0; i < B_STEP / GROUP; i++)
        share->b[i] = b[i * GROUP];
}

static inline void stage_share(local Stage *stage, const Share *share, uint item) {
#pragma unroll
    for (uint i = 0; i < A_STEP / GROUP; i++)
        stage->a[item + i * GROUP] = share->a[i];
#pragma unroll
    for (uint i = 0; i < B_STEP / GROUP; i++)
        stage->b[item + i * GROUP] = share->b[i];
}

// What a work-item multiplies at one depth: 8 entries of a column of A, and 8 of a row of B.
typedef struct {
    element column[8], row[8];
} Operands;

// Measure any change here. As it stands, NVIDIA's compiler reads all depths through two address
// registers, and two work-groups just fit a compute unit. Equivalent forms lose a quarter.
static inline void read_operands(Operands *operands, local const elements *a,
                                 local const elements *b, uint k) {
    element *column = operands->column, *row = operands->row;
#pragma unroll
    for (uint v = 0; v < 2; v++) {
        const elements four = a[k * TILE_ROWS / LANES + v * PATCH_DOWN];
        column[4 * v] = four.x, column[4 * v + 1] = four.y;
        column[4 * v + 2] = four.z, column[4 * v + 3] = four.w;
    }
#pragma unroll
    for (uint v = 0; v < 2; v++) {
        const elements four = b[k * TILE_COLS / LANES + v * PATCH_ACROSS];
        row[4 * v] = four.x, row[4 * v + 1] = four.y;
        row[4 * v + 2] = four.z, row[4 * v + 3] = four.w;
    }
}

// Along one row and back along the next: each multiply-add shares an operand with the last.
static inline void multiply_operands(element sum[8][8], const Operands *operands) {
#pragma unroll
    for (uint n = 0; n < 64; n++) {
        const uint i = n / 8, j = i % 2 ? 7 - n % 8 : n % 8;
        sum[i][j] += operands->column[i] * operands->row[j];
    }
}

KERNEL void multiply(global const elements *a, global const elements *b, global elements *p,
                     Panel panel) {
    const uint item = get_local_id(0);
    const uint patch = item / PATCH_ITEMS, seat = item % PATCH_ITEMS;
    const uint y = first_vector(patch / PATCHES_ACROSS, seat / PATCH_ACROSS, PATCH_DOWN);
    const uint x = first_vector(patch % PATCHES_ACROSS, seat % PATCH_ACROSS, PATCH_ACROSS);
    a += strip_offset(&panel, TILE_ROWS, get_group_id(1), get_group_id(2)) + item;
    b += strip_offset(&panel, TILE_COLS, get_group_id(0), get_group_id(2)) + item;

    local Stage stages[2];
    element sum[8][8] = {{0}};
    Share share;
    Operands operands[2];
    fetch_share(&share, a, b);
    stage_share(&stages[0], &share, item);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_operands(&operands[0], stages[0].a + y, stages[0].b + x, 0);
    uint now = 0; // the stage that is being multiplied, while the other is filled
    for (uint steps_left = panel.split_depth / STEP; steps_left > 0; steps_left--) {
        // The last step has no next one, and fetches itself again.
        a += steps_left > 1 ? A_STEP : 0;
        b += steps_left > 1 ? B_STEP : 0;
        fetch_share(&share, a, b);
#pragma unroll
        for (uint k = 0; k < STEP - 1; k++) {
            if (k == STEP / 2) // by now the share has arrived
                stage_share(&stages[now ^ 1], &share, item);
            read_operands(&operands[(k + 1) % 2], stages[now].a + y, stages[now].b + x, k + 1);
            multiply_operands(sum, &operands[k % 2]);
        }
        // The step's last depth is multiplied while the next step's first is read.
        now ^= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        read_operands(&operands[0], stages[now].a + y, stages[now].b + x, 0);
        multiply_operands(sum, &operands[1]);
    }

    p += tile_offset(&panel, get_group_id(1), get_group_id(0)) + x;
#pragma unroll
    for (uint i = 0; i < 8; i++) {
        const uint row = (y + i / 4 * PATCH_DOWN) * 4 + i % 4;
        global elements *out = p + row * (panel.padded_cols / LANES);
        add_to_p(out, (elements)(sum[i][0], sum[i][1], sum[i][2], sum[i][3]), panel.k > 0);
        add_to_p(out + PATCH_ACROSS, (elements)(sum[i][4], sum[i][5], sum[i][6], sum[i][7]),
                 panel.k > 0);
    }
}

#elif STYLE == STYLE_CPU

// A work-group is one work-item, with no barriers. A tile is what fits in the vector registers.
// CACHE_DEPTH depths of the group's A strips stay in the L2 cache, and meet one B strip at a time.

#define CACHE_DEPTH (32 * LANES) // CPUs with wider vectors have larger caches
#define TILE_VECTORS (TILE_COLS / LANES)

#if GROUP != 1
#error "the CPU style has one work-item a group"
#endif

static inline void multiply_tile(global const element *a, global const elements *b, uint depth,
                                 global elements *p, uint p_stride, bool has_earlier_terms) {
#ifdef __x86_64__ // the tile is needed last, so it has time to arrive
#pragma unroll
    for (uint n = 0; n < TILE_ROWS * TILE_VECTORS; n++)
        __builtin_prefetch(p + n / TILE_VECTORS * p_stride + n % TILE_VECTORS);
#endif
    elements sum[TILE_ROWS][TILE_VECTORS] = {{0}};
#pragma unroll 4
    for (uint k = 0; k < depth; k++, a += TILE_ROWS, b += TILE_VECTORS) {
#pragma unroll
        for (uint n = 0; n < TILE_ROWS * TILE_VECTORS; n++)
            sum[n / TILE_VECTORS][n % TILE_VECTORS] += a[n / TILE_VECTORS] * b[n % TILE_VECTORS];
    }
#pragma unroll
    for (uint n = 0; n < TILE_ROWS * TILE_VECTORS; n++) {
        const uint i = n / TILE_VECTORS, j = n % TILE_VECTORS;
        add_to_p(p + i * p_stride + j, sum[i][j], has_earlier_terms);
    }
}

KERNEL void multiply(global const elements *a, global const elements *b, global elements *p,
                     Panel panel) {
    const uint split = get_group_id(2);
    const uint top = get_group_id(1) * CPU_STRIPS_DOWN;
    const uint left = get_group_id(0) * CPU_STRIPS_ACROSS;
    const uint bottom = min(top + CPU_STRIPS_DOWN, panel.padded_rows / TILE_ROWS);
    const uint right = min(left + CPU_STRIPS_ACROSS, panel.padded_cols / TILE_COLS);

    for (uint k = 0; k < panel.split_depth; k += CACHE_DEPTH) {
        const uint depth = min((uint)CACHE_DEPTH, panel.split_depth - k);
        for (uint across = left; across < right; across++) {
            global const elements *b_strip = b + strip_offset(&panel, TILE_COLS, across, split);
            for (uint down = top; down < bottom; down++) {
                global const elements *a_strip = a + strip_offset(&panel, TILE_ROWS, down, split);
                multiply_tile((global const element *)a_strip + k * TILE_ROWS,
                              b_strip + k * TILE_VECTORS, depth,
                              p + tile_offset(&panel, down, across), panel.padded_cols / LANES,
                              panel.k + k > 0);
            }
        }
    }
}

#endif

// ---- sign ---------------------------------------------------------------------------------------

// Leaves the finished block in plane 0, and adds its weighted entries to the signature. Padding
// columns hold zeros and need no mask. Each work-group takes sign_rows rows.
KERNEL void sign_block(global elements *p, global uint *signatures, Panel panel) {
    const uint stride = panel.padded_cols / LANES;
    const uint first = get_group_id(0) * panel.sign_rows;
    const uint end = min(first + panel.sign_rows, panel.rows);

    words signature = 0;
    for (uint row = first; row < end; row++) {
        words row_sum = 0;
        for (uint j = get_local_id(0); j < stride; j += GROUP) {
            global elements *at = p + row * stride + j;
            elements entry = *at;
            for (uint split = 1; split < panel.splits; split++)
                entry += at[split * panel.padded_rows * stride];
            if (panel.splits > 1)
                *at = entry;
            row_sum +=
                col_weight(counting_from(panel.col + j * LANES)) * VECTOR(convert_uint)(entry);
        }
        signature += row_weight(panel.row + row) * row_sum;
    }

    local uint group_sum;
    add_to_total(sum_lanes(signature), &group_sum, &signatures[panel.slot]);
}

#endif
