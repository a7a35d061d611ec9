// The tiled gemm on Hopper's tensor cores: the strips and the multiply that take the place of
// matmul.cl's own. It is compiled after matmul.cl, limbs.cl, wgmma.cl and sm90_instructions.cl.
//
// A work-group is two teams, which take 64 rows of a tile each. A step of A ends in registers, and
// a step of B in a stage of local memory that both teams read:
//
//     A panel --copied--> stage --+                          +-- stage <--copied-- B panel
//                                 +--> registers  x  stage <-+
//     or else generated ----------+                          +---------- or else generated
//
// A panel holds each step just as its stage does, so the copy engine brings it in one go, some
// steps ahead. The teams take turns at the tensor cores, and each gets ready during the other's
// turn:
//
//     team 0    get ready  MULTIPLY 0  get ready   MULTIPLY 1  get ready   MULTIPLY 2
//     team 1    get ready              MULTIPLY 0  get ready   MULTIPLY 1  get ready
//
// Rows come 64 at a time and columns 32, so the host turns a block if that leaves less padding.
//
// Build option: IS_PLAIN. With it both factors have panels, no block is turned, and every tile is
// multiplied at full width. Large products run 5% faster, and the build takes a third of the time.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(tiled_wgmma_source)
#elif STYLE == STYLE_WGMMA

#if TILE_ROWS != 128 || TILE_COLS != (IS_FLOAT ? 128 : 96)
#error "two teams take 128 rows, and as many columns as their registers hold"
#endif

#define STAGES 4
#define BUNCHES (TILE_COLS / 32) // of 32 columns; a tile at the edge forms only those that it needs

#if IS_FLOAT
typedef float2 pair;
#else
typedef uint2 pair;
#endif

typedef struct {
    uint4 of[LIMBS * SLICES][GROUP]; // each work-item's Held
} StepOfA;

typedef struct {
    packed of[LIMBS][BUNCHES][GROUP]; // that is the order of wgmma.cl
} StepOfB;

typedef struct {
    StepOfA a;
    StepOfB b;
} Stage;

// ---- generating ---------------------------------------------------------------------------------

// A work-item's own start in the step at depth `k` of the block's rows, or else of its columns,
// from `outer` on.
ALWAYS_INLINE Strip strip_at(const Panel *panel, bool of_rows, uint outer, uint k) {
    const bool of_a = of_rows != is_turned(panel);
    const uint outer_step = of_a ? panel->whole_depth : 1,
               depth_step = of_a ? 1 : panel->whole_cols;
    const Strip whole = {0, outer_step, depth_step, of_a ? panel->series.key1 : panel->series.key2},
                step = strip_from(whole, outer + (of_rows ? panel->row : panel->col), k);
    return of_rows ? own_start_in_a(step) : own_start_in_b(step);
}

ALWAYS_INLINE void generate_rows(Held *held, const Panel *panel, uint top, uint k) {
    generate_a(held, strip_at(panel, true, top, k));
    if (k + STEP > panel->whole_depth)
        trim_a(held, panel->whole_depth - k);
}

// It leaves out the teams and the bunches that are only padding, since multiply skips them.
static inline void fill_strip(global elements *strip, const Panel *panel, bool of_a,
                              uint first_outer, uint k, uint first, uint end) {
    const uint item = get_local_id(0);
    const bool has_rows = of_a && first_outer + item / TEAM * 64 < panel->rows;
    for (uint step = first / STEP; step < end / STEP && has_rows; step++) {
        Held held;
        generate_rows(&held, panel, first_outer, k + step * STEP);
#pragma unroll
        for (uint i = 0; i < LIMBS * SLICES; i++)
            ((global StepOfA *)strip)[step].of[i][item] = held.of[i];
    }
    for (uint n = first / STEP * BUNCHES; n < end / STEP * BUNCHES && !of_a; n++) {
        const uint left = first_outer + n % BUNCHES * 32;
        if (left >= panel->cols)
            continue;
        packed limbs[LIMBS];
        generate_b(limbs, strip_at(panel, false, left, k + n / BUNCHES * STEP), 0);
#pragma unroll
        for (uint q = 0; q < LIMBS; q++)
            ((global StepOfB *)strip)[n / BUNCHES].of[q][n % BUNCHES][item] = limbs[q];
    }
}

// ---- one step -----------------------------------------------------------------------------------

// What a work-group needs while it forms its tile.
typedef struct {
    const Panel *panel;
    Tile tile;
    uint steps, team;
    global const StepOfA *a;
    global const StepOfB *b;
    local Stage *stages;
    local Arrival *arrivals; // one for each stage
    local Exchange *exchange;
    local const uint *col_weights; // of the tile, in the plain form
} Work;

// Has a step of the factors that have panels copied to its stage.
ALWAYS_INLINE void order_step(const Work *work, uint step) {
    const uint a_bytes = work->panel->has_a * sizeof(StepOfA),
               b_bytes = work->panel->has_b * sizeof(StepOfB);
    local Stage *stage = &work->stages[step % STAGES];
    local Arrival *arrival = &work->arrivals[step % STAGES];
    if (step >= work->steps || a_bytes + b_bytes == 0 || get_local_id(0) != TEAM)
        return;
    expect_bytes(arrival, a_bytes + b_bytes);
    if (a_bytes > 0)
        start_copy(&stage->a, work->a + step, a_bytes, arrival);
    if (b_bytes > 0)
        start_copy(&stage->b, work->b + step, b_bytes, arrival);
}

// Both teams generate B. The second comes later, and so must be one step further ahead.
ALWAYS_INLINE void stage_b(const Work *work, uint bunches, uint step) {
    if (IS_PLAIN || work->panel->has_b || step >= work->steps)
        return;
#pragma unroll
    for (uint bunch = 0; bunch < BUNCHES; bunch++) {
        packed limbs[LIMBS];
        if (bunch >= bunches)
            continue;
        generate_b(limbs, strip_at(work->panel, false, work->tile.col, work->tile.k + step * STEP),
                   bunch);
#pragma unroll
        for (uint q = 0; q < LIMBS; q++)
            work->stages[step % STAGES].b.of[q][bunch][get_local_id(0)] = limbs[q];
    }
    publish_stores();
}

ALWAYS_INLINE void hold_a(Held *held, const Work *work, uint step) {
    if (work->panel->has_a || work->panel->has_b)
        await_arrival(&work->arrivals[step % STAGES], step / STAGES);
    if (IS_PLAIN || work->panel->has_a) {
#pragma unroll
        for (uint i = 0; i < LIMBS * SLICES; i++)
            held->of[i] = work->stages[step % STAGES].a.of[i][get_local_id(0)];
    } else {
        generate_rows(held, work->panel, work->tile.row, work->tile.k + step * STEP);
    }
}

// For floats, the tensor cores' sum and the total. For uints, a sum for each order.
#define SUM_SETS (IS_FLOAT ? 2 : 4)
typedef struct {
    element of[SUM_SETS][SUMS];
} Sums;

// Tensor cores truncate as they add. So the products of small limbs go first, while the sum is
// small, and after each step the sum moves to an ordinary float.
ALWAYS_INLINE void take_turn(Sums *sums, uint bunches, const Held *held, const Work *work,
                             uint step) {
    begin_products();
    UNROLL_PRODUCTS
    for (uint n = 0; n < LIMBS * LIMBS * SLICES; n++) {
        const uint order = LIMBS - 1 - n / (LIMBS * SLICES), i = n % (LIMBS * SLICES);
        const uint q = i / SLICES; // the limb of A; that of B is order - q
        if (q <= order)
            start_products(sums->of[IS_FLOAT ? 0 : order], 32 * bunches, held, i,
                           (local const uint *)work->stages[step % STAGES].b.of[order - q],
                           !IS_FLOAT || n > 0, work->exchange);
    }
    end_products();
    pass_turn(work->team, step + 1 == work->steps);
    order_step(work, step + STAGES - 1); // both teams have done with the step before this one
    await_products();
#pragma unroll
    for (uint set = 0; set < (IS_FLOAT ? 1 : SUM_SETS); set++)
        take_sums(sums->of[set]);
#pragma unroll
    for (uint i = 0; i < SUMS; i++)
        if (IS_FLOAT && i < 16 * bunches)
            sums->of[1][i] += sums->of[0][i];
}

// ---- a tile -------------------------------------------------------------------------------------

// A team that has no rows only helps to generate B.
ALWAYS_INLINE void multiply_tile(Sums *sums, const Work *work, uint bunches, bool has_rows) {
    if (work->team == 1)
        stage_b(work, bunches, 0);
    give_first_turn(work->team, work->steps > 0);
    for (uint step = 0; step < work->steps; step++) {
        Held held;
        stage_b(work, bunches, step + work->team);
        if (has_rows)
            hold_a(&held, work, step);
        await_turn(work->team);
        show_held(&held, work->exchange);
        if (has_rows) {
            take_turn(sums, bunches, &held, work, step);
        } else {
            pass_turn(work->team, step + 1 == work->steps);
            order_step(work, step + STAGES - 1);
        }
    }
}

// Four of a work-item's entries: two neighbours, and the two that lie 8 rows below them.
ALWAYS_INLINE elements four_totals(const Sums *sums, uint i) {
    elements totals = 0;
#pragma unroll
    for (uint set = IS_FLOAT; set < SUM_SETS; set++) {
        const element *of = sums->of[set] + i;
        totals += (elements)(of[0], of[1], of[2], of[3]) * (element)(IS_FLOAT ? 1 : 1 << 8 * set);
    }
    return totals;
}

// `p` is the tile's first entry.
ALWAYS_INLINE void store_tile(const Sums *sums, uint bunches, const Panel *panel, global element *p,
                              bool has_earlier_terms) {
    global pair *upper = (global pair *)(p + own_row() * panel->padded_cols) + get_local_id(0) % 4,
                *lower = upper + 8 * panel->padded_cols / 2;
    elements totals[TILE_COLS / 8];
#pragma unroll
    for (uint i = 0; i < TILE_COLS / 8; i++)
        if (i < 4 * bunches)
            totals[i] = four_totals(sums, 4 * i) +
                        (has_earlier_terms ? (elements)(upper[4 * i], lower[4 * i]) : (elements)0);
#pragma unroll
    for (uint i = 0; i < TILE_COLS / 8; i++)
        if (i < 4 * bunches)
            upper[4 * i] = totals[i].xy, lower[4 * i] = totals[i].zw;
}

// Those of a work-item's first two columns. Its next two are 4 further on.
ALWAYS_INLINE local const uint2 *shared_weights(const Work *work) {
    return (local const uint2 *)work->col_weights + get_local_id(0) % 4;
}

// Returns this work-item's share of the signature. Sharing the columns' weights through local
// memory gains 2% on full tiles, and loses as much on thin ones.
ALWAYS_INLINE uint sign_tile(const Sums *sums, uint bunches, const Work *work) {
    const words rows = work->tile.row + own_row() + (words)(0, 0, 8, 8);
    words cols = work->tile.col + (uint)get_local_id(0) % 4 * 2 + (words)(0, 1, 0, 1), by_row = 0;
#pragma unroll
    for (uint i = 0; i < TILE_COLS / 8; i++, cols += 8)
        if (i < 4 * bunches)
            by_row +=
                (IS_PLAIN ? shared_weights(work)[4 * i].xyxy : weigh_cols(work->panel, cols)) *
                TO_WORDS(four_totals(sums, 4 * i));
    return sum_lanes(by_row * weigh_rows(work->panel, rows));
}

// On Hopper each width of tile has its own copy of this, so that the sums stay in registers. Those
// copies are what makes the build long.
ALWAYS_INLINE void form_tile(const Work *work, uint bunches, global elements *p,
                             global uint *signature, bool has_earlier_terms) {
    Sums sums = {0};
    multiply_tile(&sums, work, IS_PLAIN ? BUNCHES : bunches, true);
    if (work->panel->is_whole)
        atomic_add(signature, sign_tile(&sums, bunches, work));
    if (work->panel->is_stored)
        store_tile(&sums, bunches, work->panel, (global element *)(p + work->tile.p),
                   has_earlier_terms);
}

KERNEL void multiply(global const Panel *panels, global const elements *a, global const elements *b,
                     global elements *p, global uint *results, PanelRound round) {
    leave_unless_mended();
    const Panel panel = find_panel(panels, results, round, KERNEL_MULTIPLY);
    Tile tile = find_tile(&panel);
    tile.k += round.k;
    const uint depth = min(panel.split_depth, sub_sat(panel.whole_depth, tile.k));
    local Stage stages[STAGES] __attribute__((aligned(128)));
    local Arrival arrivals[STAGES];
    local Exchange exchange;
    local uint col_weights[TILE_COLS] __attribute__((aligned(8)));
    const Work work = {&panel,
                       tile,
                       (depth + STEP - 1) / STEP,
                       of_warp(get_local_id(0) / TEAM),
                       (global const StepOfA *)(a + tile.a),
                       (global const StepOfB *)(b + tile.b),
                       stages,
                       arrivals,
                       &exchange,
                       col_weights};
    if (panel.has_a || panel.has_b) {
        prepare_arrivals(arrivals, STAGES);
        for (uint step = 0; step < STAGES - 1; step++)
            order_step(&work, step);
    }

    // The first team writes these before its first turn, and so before either team signs.
    if (IS_PLAIN && get_local_id(0) < TILE_COLS)
        col_weights[get_local_id(0)] = weigh_cols(&panel, tile.col + (uint)get_local_id(0)).x;

    const uint bunches = min((panel.cols - tile.col + 31) / 32, (uint)BUNCHES);
    global uint *signature = &results[panel.series.part];
    // The stand-in's barriers must be the same for both teams.
    if (HAS_WGMMA && tile.row + 64 * work.team >= panel.rows)
        multiply_tile(0, &work, bunches, false);
    else if (!HAS_WGMMA || IS_PLAIN)
        form_tile(&work, bunches, p, signature, round.k > 0);
    else if (bunches == BUNCHES)
        form_tile(&work, BUNCHES, p, signature, round.k > 0);
    else if (bunches == 3)
        form_tile(&work, 3, p, signature, round.k > 0);
    else if (bunches == 2)
        form_tile(&work, 2, p, signature, round.k > 0);
    else
        form_tile(&work, 1, p, signature, round.k > 0);
}

#endif
