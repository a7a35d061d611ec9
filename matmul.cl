// Large products on a GPU, in three kernels: generate, multiply, sign.
//
// This file runs when src/kinds/gemm/plan.h finds it cheaper than a fused kernel, which it is once
// R and C are past about 200, or on Hopper 600 with K past 200. Small and thin products, and all on
// a CPU, go to src/kinds/gemm/fused instead. So does work that is too short to repay the build on
// NVIDIA's driver. On Hopper, and for uint32 from Ampere on, the tensor cores take over the inner
// loop.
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
// each as [depth][outer], and padded to whole tiles. So multiply reads consecutive addresses, and
// has no transposes and no edge cases. Depths in the padding hold 0, and its rows and columns have
// a weight of 0 in the signature.
//
// A strip that only a few tiles use costs less to generate for each of them than to pass through
// memory. Its factor then has no panel, and multiply generates the strip as it goes.
//
// A block with too few tiles to fill the device is also split along K. Each split adds into a plane
// of its own, p[split][row][col], and sign adds the planes up. Blocks that are one panel deep share
// their launches, as src/kinds/gemm/series.cl explains. If such a block is not split, its entries
// are whole when multiply has formed them, and are signed there and then.
//
// Build options: STYLE, IS_FLOAT, TILE_ROWS, TILE_COLS, and STEP, of which depths are a multiple.
// For tensor cores, fill_strip and multiply come from src/kinds/gemm/tiled/sm80_mma.cl or
// tiled/sm90_wgmma.cl.

#ifdef __OPENCL_VERSION__
typedef ushort uint16_t;
#endif

enum { KERNEL_GENERATE, KERNEL_MULTIPLY, KERNEL_SIGN, PANEL_KERNELS };

enum { GENERATE_DEPTH = 64 }; // of one strip, for a work-group of that kernel

typedef struct {
    Series series;
    uint32_t whole_cols, whole_depth;  // the job's C and K
    uint32_t row, col;                 // where the block starts
    uint32_t rows, cols;               // the size of the block
    uint32_t padded_rows, padded_cols; // the same, rounded up for P
    uint32_t splits, split_depth;      // the panel is splits * split_depth deep
    uint32_t sign_rows;                // what one work-group of that kernel takes
    uint32_t is_turned; // for tiled/sm90_wgmma.cl alone: its rows are P's columns, and A and B
                        // change places
    uint32_t is_whole, is_stored; // whether multiply signs its sums, and whether it writes them
    uint16_t has_a, has_b;        // whether that factor has a panel, or multiply generates it
} Panel;

typedef struct {
    Round of;
    uint32_t k; // where the panels start
} PanelRound;

// The words that these entries take in a panel. A float in limbs takes one and a half.
static inline uint32_t panel_words(uint32_t entries, bool are_in_limbs) {
    return are_in_limbs ? entries / 2 * 3 : entries;
}

#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(matmul_source)
#else

#if LANES != 4 || TILE_ROWS % LANES != 0 || TILE_COLS % LANES != 0
#error "the sides of a tile must be whole vectors of 4"
#endif

// The panel of the block that this work-group of a kernel belongs to.
static inline Panel find_panel(global const Panel *panels, global const uint *results,
                               PanelRound round, uint which_kernel) {
    const uint group = get_group_id(0);
    Panel panel = panels[find_series(panels, sizeof *panels, round.of, which_kernel, group)];
    skip_to_block(&panel.series, results, round.of, which_kernel, group);
    return panel;
}

// This work-group's number among those of its block.
static inline uint group_in(const Panel *panel, uint which_kernel) {
    return get_group_id(0) - panel->series.earlier.groups[which_kernel];
}

// ---- generate -----------------------------------------------------------------------------------

// The entries of A or B at the given outer indices of the block, and depths: 0 past the last depth.
static inline elements panel_entries(const Panel *panel, bool of_a, words outer, words k) {
    const elements entries =
        of_a ? nth_element((panel->row + outer) * panel->whole_depth + k, panel->series.key1)
             : nth_element(k * panel->whole_cols + panel->col + outer, panel->series.key2);
    return k < panel->whole_depth ? entries : (elements)0;
}

static inline uint strip_width(bool of_a) {
    return of_a ? TILE_ROWS : TILE_COLS; // NOLINT(bugprone-branch-clone)
}

// Writes depths first..end-1 of one strip, of a panel that starts at depth `k`.
static inline void fill_strip(global elements *strip, const Panel *panel, bool of_a,
                              uint first_outer, uint k, uint first, uint end);

#if STYLE == STYLE_GPU
// The ith vector of a strip, counted from depth `k`.
static inline elements strip_vector(const Panel *panel, bool of_a, uint first_outer, uint k,
                                    uint i) {
    const uint vectors = strip_width(of_a) / LANES;
    return panel_entries(panel, of_a, counting_from(first_outer + i % vectors * LANES),
                         k + i / vectors);
}

static inline void fill_strip(global elements *strip, const Panel *panel, bool of_a,
                              uint first_outer, uint k, uint first, uint end) {
    const uint vectors = strip_width(of_a) / LANES;
    for (uint i = first * vectors + get_local_id(0); i < end * vectors; i += GROUP)
        strip[i] = strip_vector(panel, of_a, first_outer, k, i);
}
#endif

// How many vectors come before a strip in its buffer, plus those before one of its splits.
static inline uint strip_offset(const Panel *panel, bool of_a, uint strip, uint split) {
    const uint entries = (strip * panel->splits + split) * panel->split_depth * strip_width(of_a);
    return (panel->series.earlier.entries[of_a ? ROUND_A : ROUND_B] +
            panel_words(entries, STYLE == STYLE_WGMMA && IS_FLOAT)) /
           LANES;
}

// A block's work-groups are [the strips of A, then those of B][a stretch of depths].
KERNEL void generate(global const Panel *panels, global elements *a, global elements *b,
                     global const uint *results, PanelRound round) {
    const Panel panel = find_panel(panels, results, round, KERNEL_GENERATE);
    const uint group = group_in(&panel, KERNEL_GENERATE);
    const uint depth = panel.splits * panel.split_depth,
               stretches = (depth + GENERATE_DEPTH - 1) / GENERATE_DEPTH;
    const uint first = group % stretches * GENERATE_DEPTH, end = min(first + GENERATE_DEPTH, depth);
    const uint a_strips = panel.has_a ? panel.padded_rows / TILE_ROWS : 0;
    uint strip = group / stretches;
    if (strip < a_strips) {
        fill_strip(a + strip_offset(&panel, true, strip, 0), &panel, true, strip * TILE_ROWS,
                   round.k, first, end);
    } else {
        strip -= a_strips;
        fill_strip(b + strip_offset(&panel, false, strip, 0), &panel, false, strip * TILE_COLS,
                   round.k, first, end);
    }
}

// ---- multiply -----------------------------------------------------------------------------------

// Where a work-group's tile and strips start in their buffers, in vectors, and where the tile
// starts in its block and in the panels' depths.
typedef struct {
    uint a, b, p;
    uint row, col, k;
} Tile;

// Tiles are visited in bands this high, so that the groups that run together share strips in L2.
#define BAND 8

static inline Tile find_tile(const Panel *panel) {
    const uint tiles_down = panel->padded_rows / TILE_ROWS,
               tiles_across = (panel->cols + TILE_COLS - 1) / TILE_COLS;
    const uint group = group_in(panel, KERNEL_MULTIPLY);
    const uint split = group / (tiles_down * tiles_across),
               in_plane = group % (tiles_down * tiles_across);
    const uint band_top = in_plane / (BAND * tiles_across) * BAND,
               in_band = in_plane - band_top * tiles_across;
    const uint band_height = min((uint)BAND, tiles_down - band_top);
    const uint down = band_top + in_band % band_height, across = in_band / band_height;
    const uint row = split * panel->padded_rows + down * TILE_ROWS;
    const uint p_offset = panel->series.earlier.entries[ROUND_P];
    return (Tile){strip_offset(panel, true, down, split),
                  strip_offset(panel, false, across, split),
                  (p_offset + row * panel->padded_cols + across * TILE_COLS) / LANES,
                  down * TILE_ROWS,
                  across * TILE_COLS,
                  split * panel->split_depth};
}

static inline bool is_turned(const Panel *panel) { // NOLINT(misc-unused-parameters)
#if STYLE == STYLE_WGMMA && !IS_PLAIN
    return panel->is_turned;
#else
    return false;
#endif
}

// The weights of some of the block's rows in the signature. Padding has a weight of 0.
static inline words weigh_rows(const Panel *panel, words rows) {
    return only_below(rows, panel->rows, weight(panel->row + rows, is_turned(panel)));
}

static inline words weigh_cols(const Panel *panel, words cols) {
    return only_below(cols, panel->cols, weight(panel->col + cols, !is_turned(panel)));
}

// The share of the signature of some whole entries of the block.
static inline words sign_entries(const Panel *panel, words rows, words cols, elements entries) {
    return weigh_rows(panel, rows) * (weigh_cols(panel, cols) * TO_WORDS(entries));
}

#if STYLE == STYLE_GPU

// A work-group forms one tile, and each work-item 8 x 8 entries of it, in registers. For each k an
// item reads 8 + 8 values from local memory and does 64 multiply-adds. The strips pass through
// local memory STEP depths at a time, in two stages: one is filled while the other is multiplied.
//
// Neighbouring items form a patch (4 x 8 is one warp) and take neighbouring vectors, so a read by
// the whole patch touches few addresses, all in different banks. An item's two vectors of a strip
// lie one patch apart.

#define ITEMS_DOWN (TILE_ROWS / 8)
#define ITEMS_ACROSS (TILE_COLS / 8)
#define PATCH_DOWN (ITEMS_DOWN < 4 ? ITEMS_DOWN : 4)
#define PATCH_ACROSS (ITEMS_ACROSS < 8 ? ITEMS_ACROSS : 8)
#define PATCH_ITEMS (PATCH_DOWN * PATCH_ACROSS)
#define PATCHES_DOWN (ITEMS_DOWN / PATCH_DOWN)
#define A_STEP (STEP * TILE_ROWS / LANES) // vectors in one step of a strip
#define B_STEP (STEP * TILE_COLS / LANES)

#if GROUP != ITEMS_DOWN * ITEMS_ACROSS || A_STEP % GROUP != 0 || B_STEP % GROUP != 0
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

static inline uint row_of_item(uint y, uint i) {
    return (y + i / 4 * PATCH_DOWN) * 4 + i % 4;
}

// `p` is the tile's first vector.
static inline void store_tile(const Panel *panel, element sum[8][8], uint y, uint x,
                              global elements *p, bool has_earlier_terms) {
    p += x;
#pragma unroll
    for (uint i = 0; i < 8; i++) {
        global elements *out = p + row_of_item(y, i) * (panel->padded_cols / LANES);
        out[0] = (elements)(sum[i][0], sum[i][1], sum[i][2], sum[i][3]) +
                 (has_earlier_terms ? out[0] : (elements)0);
        out[PATCH_ACROSS] = (elements)(sum[i][4], sum[i][5], sum[i][6], sum[i][7]) +
                            (has_earlier_terms ? out[PATCH_ACROSS] : (elements)0);
    }
}

// Returns this work-item's share of the signature.
static inline uint sign_tile(const Panel *panel, Tile tile, element sum[8][8], uint y, uint x) {
    words signature = 0;
#pragma unroll
    for (uint n = 0; n < 16; n++) {
        const uint i = n / 2, j = n % 2 * 4, vector = x + j / 4 * PATCH_ACROSS;
        const elements four = {sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]};
        signature += sign_entries(panel, tile.row + row_of_item(y, i),
                                  counting_from(tile.col + vector * LANES), four);
    }
    return sum_lanes(signature);
}

// For a block with both panels. Nothing is used as soon as it is asked for: the next step is
// fetched while this one is multiplied, and likewise the operands of the next depth. `a` and `b`
// point at the work-item's first share.
ALWAYS_INLINE void multiply_panels(element sum[8][8], uint steps, uint y, uint x,
                                   global const elements *a, global const elements *b,
                                   local Stage *stages) {
    const uint item = get_local_id(0);
    Share share;
    Operands operands[2];
    fetch_share(&share, a, b);
    stage_share(&stages[0], &share, item);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_operands(&operands[0], stages[0].a + y, stages[0].b + x, 0);
    uint now = 0; // the stage that is being multiplied, while the other is filled
    for (uint steps_left = steps; steps_left > 0; steps_left--) {
        // The last step has no next one, and fetches itself again.
        a += steps_left > 1 ? A_STEP : 0;
        b += steps_left > 1 ? B_STEP : 0;
        fetch_share(&share, a, b);
#pragma unroll
        for (uint k = 0; k < STEP - 1; k++) {
            if (k == STEP - 2) // by now the share has arrived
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
}

// A work-item's share of the step at depth `k` of one strip: from the panel if there is one, and
// otherwise generated.
ALWAYS_INLINE void obtain_share(elements *share, const Panel *panel, bool of_a, uint first_outer,
                                uint k, global const elements *in_panel) {
    const uint count = STEP * strip_width(of_a) / LANES / GROUP, item = get_local_id(0);
    if (of_a ? panel->has_a : panel->has_b) {
#pragma unroll
        for (uint i = 0; i < count; i++)
            share[i] = in_panel[i * GROUP];
    } else {
#pragma unroll
        for (uint i = 0; i < count; i++)
            share[i] = strip_vector(panel, of_a, first_outer, k, item + i * GROUP);
    }
}

ALWAYS_INLINE void stage_step(local Stage *stage, const Panel *panel, Tile tile,
                              global const elements *a, global const elements *b) {
    Share share;
    obtain_share(share.a, panel, true, tile.row, tile.k, a);
    obtain_share(share.b, panel, false, tile.col, tile.k, b);
    stage_share(stage, &share, get_local_id(0));
}

// For a block that lacks a panel. Such a block has few tiles, and so much padding: a patch that
// lies wholly in it only helps to fill the stages.
ALWAYS_INLINE void multiply_generating(element sum[8][8], const Panel *panel, Tile tile, uint y,
                                       uint x, global const elements *a, global const elements *b,
                                       local Stage *stages) {
    const bool is_inside = tile.row + (y - y % PATCH_DOWN) * LANES < panel->rows &&
                           tile.col + (x - x % PATCH_ACROSS) * LANES < panel->cols;
    stage_step(&stages[0], panel, tile, a, b);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint steps_left = panel->split_depth / STEP, now = 0; steps_left > 0; steps_left--) {
        a += A_STEP;
        b += B_STEP;
        tile.k += STEP;
        if (steps_left > 1)
            stage_step(&stages[now ^ 1], panel, tile, a, b);
        if (is_inside) {
#pragma unroll
            for (uint k = 0; k < STEP; k++) {
                Operands operands;
                read_operands(&operands, stages[now].a + y, stages[now].b + x, k);
                multiply_operands(sum, &operands);
            }
        }
        now ^= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

KERNEL void multiply(global const Panel *panels, global const elements *a, global const elements *b,
                     global elements *p, global uint *results, PanelRound round) {
    const Panel panel = find_panel(panels, results, round, KERNEL_MULTIPLY);
    Tile tile = find_tile(&panel);
    tile.k += round.k;
    const uint item = get_local_id(0);
    const uint patch = item / PATCH_ITEMS, seat = item % PATCH_ITEMS;
    // A GPU deals warps to four schedulers in turn. With the second column of patches shifted by
    // two, the top or the left half of a tile keeps all four busy.
    const uint across = patch / PATCHES_DOWN, down = (patch + 2 * across) % PATCHES_DOWN;
    const uint y = first_vector(down, seat / PATCH_ACROSS, PATCH_DOWN);
    const uint x = first_vector(across, seat % PATCH_ACROSS, PATCH_ACROSS);
    a += tile.a + item;
    b += tile.b + item;

    local Stage stages[2];
    element sum[8][8] = {{0}};
    if (panel.has_a && panel.has_b)
        multiply_panels(sum, panel.split_depth / STEP, y, x, a, b, stages);
    else
        multiply_generating(sum, &panel, tile, y, x, a, b, stages);

    // The panel is found again, since keeping it through the loop would take registers.
    const Panel again = find_panel(panels, results, round, KERNEL_MULTIPLY);
    const Tile place = find_tile(&again);
    if (again.is_whole)
        atomic_add(&results[again.series.part], sign_tile(&again, place, sum, y, x));
    if (again.is_stored)
        store_tile(&again, sum, y, x, p + place.p, round.k > 0);
}

#endif

// ---- sign ---------------------------------------------------------------------------------------

// Leaves the finished block in plane 0, and adds its weighted entries to the signature. Each
// work-group takes sign_rows rows.
KERNEL void sign_block(global const Panel *panels, global elements *p, global uint *results,
                       PanelRound round) {
    const Panel panel = find_panel(panels, results, round, KERNEL_SIGN);
    const uint stride = panel.padded_cols / LANES;
    const uint first = group_in(&panel, KERNEL_SIGN) * panel.sign_rows;
    const uint end = min(first + panel.sign_rows, panel.rows);
    p += panel.series.earlier.entries[ROUND_P] / LANES;

    words signature = 0;
    for (uint at = first * stride + get_local_id(0); at < end * stride; at += GROUP) {
        const uint row = at / stride, col = at % stride * LANES;
        elements entry = p[at];
        for (uint split = 1; split < panel.splits; split++)
            entry += p[at + split * panel.padded_rows * stride];
        if (panel.splits > 1)
            p[at] = entry;
        signature += sign_entries(&panel, row, counting_from(col), entry);
    }

    local uint group_sum;
    add_to_total(sum_lanes(signature), &group_sum, &results[panel.series.part]);
}

#endif
