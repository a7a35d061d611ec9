// What each gemm kernel costs for a block of P. plan.h chooses by these, and pieces are sized by
// them.
//
// The unit is the time that a whole H100 takes for one multiply-add of a plain product, at the
// 48 TFLOP/s that it keeps up on its FMA units. The constants were fitted on that card and on
// the H200, which has the same chip.
#ifndef GEMM_COSTS_H
#define GEMM_COSTS_H

#include "rounds.h"

#include "fused/tasks.cl"

#include "fused/gpu.cl"

#define COST_OF_A_MILLISECOND 2.4e10

// ---- the fused kernels on a GPU -----------------------------------------------------------------

typedef double TileCost(uint32_t rows, uint32_t cols, uint32_t depth);

// For a block that is cut into tiles of at most `height` x `width`.
static inline __attribute__((always_inline)) double
cost_of_tiles(const Part *part, uint32_t height, uint32_t width, TileCost *tile_cost) {
    const uint32_t rows = min32(part->rows, part->cols), cols = max32(part->rows, part->cols),
                   depth = (uint32_t)part->terms;
    const double down = (uint32_t)(rows / height), across = (uint32_t)(cols / width);
    const uint32_t last_rows = rows % height, last_cols = cols % width;
    return (down > 0 && across > 0 ? down * across * tile_cost(height, width, depth) : 0) +
           (down > 0 && last_cols > 0 ? down * tile_cost(height, last_cols, depth) : 0) +
           (last_rows > 0 && across > 0 ? across * tile_cost(last_rows, width, depth) : 0) +
           (last_rows > 0 && last_cols > 0 ? tile_cost(last_rows, last_cols, depth) : 0);
}

// The first four are for each depth. In a turn, every work-item generates its entries, reads the
// stage and multiplies.
typedef struct {
    double staging, generating, reading, multiplying, signing, gathering, starting;
} WarpPrices;

static inline double warp_tile_cost(uint32_t rows, uint32_t cols, uint32_t depth, WarpPrices of) {
    const uint32_t height = formed_rows(rows), ways = count_ways(32, cols, depth),
                   width = round_up(cols * ways, 32);
    const double turn = of.generating + (of.reading + of.multiplying * width) * height;
    return (of.staging * height + turn / ways) * depth +
           (ways > 1 ? of.gathering : of.signing) * height + of.starting;
}

static inline double float_warp_cost(uint32_t rows, uint32_t cols, uint32_t depth) {
    return warp_tile_cost(rows, cols, depth, (WarpPrices){21, 2600, 14, 0.55, 260, 4000, 28000});
}

static inline double uint_warp_cost(uint32_t rows, uint32_t cols, uint32_t depth) {
    return warp_tile_cost(rows, cols, depth, (WarpPrices){24, 1700, 8, 1.31, 190, 2900, 14000});
}

static double fused_float_cost(const Part *part) {
    return cost_of_tiles(part, 32, 128, float_warp_cost);
}

static double fused_uint_cost(const Part *part) {
    return cost_of_tiles(part, 32, 128, uint_warp_cost);
}

// It forms every tile in full.
static double starter_cost(const Part *part) {
    enum { DEPTH_COST = 7600, TILE_COST = 130000 };
    const uint32_t rows = min32(part->rows, part->cols), cols = max32(part->rows, part->cols);
    return (double)divide_up(rows, 32) * divide_up(cols, 128) *
           (DEPTH_COST * (double)part->terms + TILE_COST);
}

// The first two are for each step: a band is generated, and a bunch is generated and multiplied.
typedef struct {
    double band, bunch, signing, starting;
} MmaPrices;

static inline double mma_tile_cost(uint32_t rows, uint32_t cols, uint32_t steps, MmaPrices of) {
    const double bunches = divide_up(rows, 8), bands = divide_up(cols, 16);
    return (of.band * bands + of.bunch * bunches) * steps + of.signing * bunches + of.starting;
}

static inline double float_mma_cost(uint32_t rows, uint32_t cols, uint32_t depth) {
    return mma_tile_cost(rows, cols, divide_up(depth, 16), (MmaPrices){4500, 6200, 1000, 26000});
}

static inline double uint_mma_cost(uint32_t rows, uint32_t cols, uint32_t depth) {
    return mma_tile_cost(rows, cols, divide_up(depth, 32), (MmaPrices){5400, 11500, 2700, 21000});
}

static double fused_mma_float_cost(const Part *part) {
    return cost_of_tiles(part, 64, 64, float_mma_cost);
}

static double fused_mma_uint_cost(const Part *part) {
    return cost_of_tiles(part, 64, 64, uint_mma_cost);
}

// The first three are for each step: a column and a row are generated, and an entry is multiplied.
typedef struct {
    double col, row, multiplying, signing, tile, starting;
} PassPrices;

// A tile's first pass generates all its columns, padding too. Rows that stay staged are generated
// once for all the tiles beside each other.
static inline double passes_cost(const Part *part, PassPrices of) {
    const uint32_t rows = min32(part->rows, part->cols), cols = max32(part->rows, part->cols),
                   width = rows > 64 ? 128 : 256;
    const uint32_t across = divide_up(cols, width), last = cols - (across - 1) * width;
    const double down = divide_up(rows, 128), steps = divide_up(part->terms, 32),
                 entries = (double)round_up(rows, 16) * round_up(cols, 64);
    const double generating = of.col * down * (cols - last + max32(round_up(last, 16), 128)) +
                              of.row * round_up(rows, 8) * (steps > 4 ? across : 1);
    return (generating + of.multiplying * entries) * steps + of.signing * entries +
           of.tile * down * across + of.starting;
}

static double fused_wgmma_float_cost(const Part *part) {
    return passes_cost(part, (PassPrices){650, 660, 6.5, 2.9, 57000, 237000});
}

static double fused_wgmma_uint_cost(const Part *part) {
    return passes_cost(part, (PassPrices){470, 575, 7.7, 3.3, 65000, 246000});
}

// ---- matmul.cl and tiled/sm80_mma.cl -----------------------------------------------------------

enum {
    PANEL_ENTRY_COST = 40,  // generating an entry into a panel, and reading it back
    STAGED_ENTRY_COST = 17, // generating one inside multiply
    BLOCK_ENTRY_COST = 24,  // signing an entry of P
    PLANE_ENTRY_COST = 96   // the same, if it goes through a plane
};

// Whether a factor is worth a panel, if this many tiles use each of its strips.
static inline bool pays_for_panel(uint32_t tiles) {
    return tiles > 3;
}

static inline double strip_entry_cost(uint32_t tiles) {
    return pays_for_panel(tiles) ? PANEL_ENTRY_COST : STAGED_ENTRY_COST * tiles;
}

// A block that lacks a panel skips the halves of tiles that are only padding.
static double tiled_float_cost(const Part *part) {
    const uint32_t down = divide_up(part->rows, 128), across = divide_up(part->cols, 128);
    const uint32_t grain = pays_for_panel(min32(down, across)) ? 128 : 64;
    const double multiplying = 0.91 * round_up(part->rows, grain) * round_up(part->cols, grain),
                 generating =
                     128 * (down * strip_entry_cost(across) + across * strip_entry_cost(down));
    return (multiplying + generating) * round_up((uint32_t)part->terms, 16) +
           BLOCK_ENTRY_COST * 128.0 * 128 * down * across;
}

static double tiled_mma_cost(const Part *part) {
    const double multiplying = 0.45, signing = 38, generating = 37;
    const double rows = round_up(part->rows, 64), cols = round_up(part->cols, 64),
                 depth = round_up((uint32_t)part->terms, 32);
    return rows * cols * (multiplying * depth + signing) + generating * (rows + cols) * depth;
}

static double tiled_uint_cost(const Part *part) {
    return 1.3 * tiled_float_cost(part);
}

// ---- tiled/sm90_wgmma.cl ------------------------------------------------------------------------

// Its tensor cores and its other units do not overlap, so their times add up.
typedef struct {
    uint32_t tile_cols;
    double multiplying;   // a multiply-add
    double staged, panel; // an entry that is generated inside multiply, or into a panel
} WgmmaPrices;

static const WgmmaPrices float_prices = {128, 0.225, 14.6, 50}, uint_prices = {96, 0.137, 8, 27};

static inline double unturned_cost(uint32_t height, uint32_t width, uint32_t depth,
                                   const WgmmaPrices *prices, bool is_plain) {
    enum { TILE_COST = 320000, STEP_COST = 54000, ENTRY_COST = 7 };
    const uint32_t down = divide_up(height, 128), across = divide_up(width, prices->tile_cols);
    const double rows = round_up(height, is_plain ? 128 : 64),
                 cols = round_up(width, is_plain ? prices->tile_cols : 32),
                 steps = divide_up(depth, 32), tiles = (double)down * across;
    const double generating =
        rows * (is_plain || pays_for_panel(across) ? prices->panel : prices->staged * across) +
        cols * (is_plain || pays_for_panel(down) ? prices->panel : prices->staged * down);
    return (32 * (prices->multiplying * rows * cols + generating) + STEP_COST * tiles) * steps +
           TILE_COST * tiles + ENTRY_COST * rows * cols;
}

typedef struct {
    double cost;
    bool is_turned;
} WgmmaWay;

static inline WgmmaWay cheaper_way(const Part *part, bool is_float) {
    const WgmmaPrices *prices = is_float ? &float_prices : &uint_prices;
    const double straight =
                     unturned_cost(part->rows, part->cols, (uint32_t)part->terms, prices, false),
                 turned =
                     unturned_cost(part->cols, part->rows, (uint32_t)part->terms, prices, false);
    return turned < straight ? (WgmmaWay){turned, true} : (WgmmaWay){straight, false};
}

static double wgmma_float_cost(const Part *part) {
    return cheaper_way(part, true).cost;
}

static double wgmma_uint_cost(const Part *part) {
    return cheaper_way(part, false).cost;
}

// Its loop has fewer branches.
static double plain_wgmma_float_cost(const Part *part) {
    return 0.94 * unturned_cost(part->rows, part->cols, (uint32_t)part->terms, &float_prices, true);
}

static double plain_wgmma_uint_cost(const Part *part) {
    return 0.91 * unturned_cost(part->rows, part->cols, (uint32_t)part->terms, &uint_prices, true);
}

#endif
