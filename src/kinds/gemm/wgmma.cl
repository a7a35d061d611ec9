// Hopper's tensor cores, for fused/sm90_wgmma.cl and tiled/sm90_wgmma.cl, and slow stand-ins with
// which any device can test those files. It is compiled after limbs.cl.
//
// With wgmma, a *team* of 128 work-items multiplies 64 rows of A by up to 128 columns of B, over a
// *slice* of depths. A row or a column of a slice is 8 words, each of 2 bfloat16s or 4 bytes.
//
//     A is in registers.       Seat s of warp w, with g = 16w + s / 4 and t = s % 4, holds
//                                  .x  row g,     word t       .z  row g,     word t + 4
//                                  .y  row g + 8, word t       .w  row g + 8, word t + 4
//     B is in local memory,    as [column / 8][word / 4][column % 8][word % 4], where the slices
//                              of a step follow each other as further words.
//     The sums are in registers. Sum 4n + 2i + j is that of row g + 8i and column 8n + 2t + j.
//
// Build option: IS_PAIRED, with which a team multiplies at most 64 columns at a time.
//
// NVIDIA's OpenCL builds for sm_90, which lacks wgmma. So it stands in comments that start with
// FOR_SM_90A, and src/opencl/ptx.h brings it to life.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(wgmma_source)
#else

#define TEAM 128
#define SUMS (IS_PAIRED ? 32 : 64)        // that a work-item has room for
#define STEP_WORDS (STEP / DEPTHS_A_WORD) // of one row or column
#define SLICES (STEP_WORDS / 8)

#if GROUP != 2 * TEAM || STEP != 32
#error "two teams take 32 depths at a time"
#endif

// One step of a work-item's share of A, as [limb][slice].
typedef struct {
    uint4 of[LIMBS * SLICES];
} Held;

// ---- generating the operands --------------------------------------------------------------------

// Some rows of A, or columns of B. Its entry [outer][k] is number
// first + outer * outer_step + k * depth_step of its matrix.
typedef struct {
    uint first, outer_step, depth_step, key;
} Strip;

// The same strip, from entry [outer][k] on.
ALWAYS_INLINE Strip strip_from(Strip strip, uint outer, uint k) {
    strip.first += outer * strip.outer_step + k * strip.depth_step;
    return strip;
}

ALWAYS_INLINE void split_four(Strip strip, words depths, packed limbs[LIMBS]) {
    split(nth_element(strip.first + depths * strip.depth_step, strip.key), limbs);
}

// The first of a work-item's two rows, of the 128 that two teams take. The other is 8 further down.
static inline uint own_row(void) {
    const uint item = get_local_id(0);
    return item / 32 * 16 + item % 32 / 4;
}

ALWAYS_INLINE Strip own_start_in_a(Strip strip) {
    return strip_from(strip, own_row(), get_local_id(0) % 4 * DEPTHS_A_WORD);
}

// A work-item's share of a step of those rows, given its own start.
ALWAYS_INLINE void generate_a(Held *held, Strip own) {
    const words depths = IS_FLOAT ? (words)(0, 1, 8, 9) : (words)(0, 1, 2, 3);
    packed fours[4][LIMBS];
#pragma unroll
    for (uint i = 0; i < 4; i++)
        split_four(strip_from(own, i % 2 * 8, i / 2 * 16), depths, fours[i]);
#pragma unroll
    for (uint q = 0; q < LIMBS; q++) {
#if IS_FLOAT
        held->of[2 * q] = (uint4)(fours[0][q], fours[1][q]).xzyw;
        held->of[2 * q + 1] = (uint4)(fours[2][q], fours[3][q]).xzyw;
#else
        held->of[q] = (uint4)(fours[0][q], fours[1][q], fours[2][q], fours[3][q]);
#endif
    }
}

// In a product's last step, one factor must hold 0 after the `depths` that there are. It then does
// not matter what the other holds.
ALWAYS_INLINE void trim_a(Held *held, uint depths) {
    const uint first = get_local_id(0) % 4 * DEPTHS_A_WORD;
#pragma unroll
    for (uint i = 0; i < LIMBS * SLICES; i++) {
        const int left = (int)(depths - first - i % SLICES * 8 * DEPTHS_A_WORD);
        held->of[i] &= (uint2)(keep_depths(left), keep_depths(left - 4 * DEPTHS_A_WORD)).xxyy;
    }
}

// Two teams generate B together, 32 columns at a time. Each work-item takes four depths of one
// column, from this one on.
static inline uint own_depth(void) {
    const uint item = get_local_id(0), fours = DEPTHS_A_WORD; // in 16 bytes of a column
    return 4 * (item % 64 / (8 * fours) * fours + item % fours);
}

ALWAYS_INLINE Strip own_start_in_b(Strip strip) {
    const uint item = get_local_id(0);
    return strip_from(strip, item / 64 * 8 + item / DEPTHS_A_WORD % 8, own_depth());
}

// A work-item's share of a step of the nth 32 columns, given its own start. It belongs in the place
// of the work-item's number.
ALWAYS_INLINE void generate_b(packed limbs[LIMBS], Strip own, uint nth) {
    split_four(strip_from(own, 32 * nth, 0), counting_from(0), limbs);
}

// The bits of such a share that lie within the first `depths`.
static inline packed keep_of_b(uint depths) {
    const int left = (int)(depths - own_depth());
#if IS_FLOAT
    return (packed)(keep_depths(left), keep_depths(left - DEPTHS_A_WORD));
#else
    return keep_depths(left);
#endif
}

#if HAS_WGMMA

#define UNROLL_PRODUCTS _Pragma("unroll")
#define FOR_SM_90A "//sm_90a "

#if IS_FLOAT
#define WGMMA_TYPES "k16.f32.bf16.bf16"
#define WGMMA_OPTIONS ", 1, 1, 0"
#define IN_AND_OUT "+f"
#else
#define WGMMA_TYPES "k32.s32.u8.u8"
#define WGMMA_OPTIONS ""
#define IN_AND_OUT "+r"
#endif

// clang-format off
#define FOUR(i) IN_AND_OUT(sums[i]), IN_AND_OUT(sums[i + 1]), IN_AND_OUT(sums[i + 2]), IN_AND_OUT(sums[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#if SUMS == 32
#define ALL_SUMS SIXTEEN(0), SIXTEEN(16)
#else
#define ALL_SUMS SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
#endif

#define SUMS_OF_16 "%0, %1, %2, %3, %4, %5, %6, %7"
#define SUMS_OF_32 SUMS_OF_16 ", %8, %9, %10, %11, %12, %13, %14, %15"
#define SUMS_OF_48 SUMS_OF_32 ", %16, %17, %18, %19, %20, %21, %22, %23"
#define SUMS_OF_64 SUMS_OF_48 ", %24, %25, %26, %27, %28, %29, %30, %31"
#define SUMS_OF_96 SUMS_OF_64 \
    ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47"
#define SUMS_OF_128 SUMS_OF_96 \
    ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"

#define WGMMA(cols) \
    case cols: \
        __asm__ volatile(FOR_SM_90A "{ .reg .pred p; setp.ne.u32 p, %[keeps], 0; " \
                         "wgmma.mma_async.sync.aligned.m64n" #cols WGMMA_TYPES " {" SUMS_OF_##cols \
                         "}, {%[x], %[y], %[z], %[w]}, %[place], p" WGMMA_OPTIONS "; }" \
                         : ALL_SUMS \
                         : [x] "r"(a.x), [y] "r"(a.y), [z] "r"(a.z), [w] "r"(a.w), \
                           [place] "l"(place), [keeps] "r"((uint)keeps_sums)); \
        break
// clang-format on

// The first build is wanted only for its PTX, but the driver assembles that too. This leaves it
// next to nothing to assemble. Mending puts the `exit` in a comment.
ALWAYS_INLINE void leave_unless_mended(void) {
    __asm__ volatile(FOR_SM_90A "/*\n exit;\n" FOR_SM_90A "*/");
}

// ---- the tensor cores ---------------------------------------------------------------------------

typedef uint Exchange;

static inline uint address_of(local const void *place) {
    return (uint)(size_t)place;
}

ALWAYS_INLINE void begin_products(void) {
    __asm__ volatile(FOR_SM_90A "wgmma.fence.sync.aligned;" ::: "memory");
}

// Starts to multiply the ith of `held` by that slice of a limb of B. The products are added to the
// sums, or else take their place.
ALWAYS_INLINE void start_products(element sums[SUMS], uint cols, const Held *held, uint i,
                                  local const uint *b, bool keeps_sums,
                                  local const Exchange *unused) {
    // Where the slice is, and how far it is to its next 4 words and its next 8 columns, in 16
    // bytes.
    const ulong place =
        upsample(2U * STEP_WORDS, (address_of(b) >> 4) + i % SLICES * 16 + (8U << 16));
    const uint4 a = held->of[i];
    switch (cols) {
        WGMMA(16);
        WGMMA(32);
        WGMMA(48);
        WGMMA(64);
#if SUMS == 64
        WGMMA(96);
        WGMMA(128);
#endif
    }
}

ALWAYS_INLINE void end_products(void) {
    __asm__ volatile(FOR_SM_90A "wgmma.commit_group.sync.aligned;" ::: "memory");
}

ALWAYS_INLINE void await_products(void) {
    __asm__ volatile(FOR_SM_90A "wgmma.wait_group.sync.aligned 0;" ::: "memory");
}

// The compiler may not move a use of the sums to before this.
ALWAYS_INLINE void take_sums(element sums[SUMS]) {
    __asm__ volatile("" : ALL_SUMS : : "memory");
}

// The tensor cores and the copy engine see a work-item's stores only after this.
ALWAYS_INLINE void publish_stores(void) {
    __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// The shuffle shows the compiler that a whole warp agrees on the value.
ALWAYS_INLINE uint of_warp(uint value) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(value));
    return value;
}

#define show_held(held, exchange) (void)0

#else

#define UNROLL_PRODUCTS _Pragma("unroll 1")

// Where the stand-in's work-items show each other their registers.
typedef struct {
    Held held[GROUP];
} Exchange;

// `four` are the registers of the four work-items that share two rows.
NEVER_INLINE void add_products(element *sums, uint cols, local const Held *four, uint i,
                               local const uint *b, uint seat, bool keeps_sums) {
    const uint4 w0 = four[0].of[i], w1 = four[1].of[i], w2 = four[2].of[i], w3 = four[3].of[i];
    const uint4 near[2] = {{w0.x, w1.x, w2.x, w3.x}, {w0.y, w1.y, w2.y, w3.y}},
                far[2] = {{w0.z, w1.z, w2.z, w3.z}, {w0.w, w1.w, w2.w, w3.w}};
    for (uint n = 0; n < cols / 2; n++) {
        local const uint *col =
            b + n / 4 * 8 * STEP_WORDS + i % SLICES * 64 + (2 * seat + n % 2) * 4;
        sums[n] = (keeps_sums ? sums[n] : 0) + (multiply_words(near[n / 2 % 2], vload4(0, col)) +
                                                multiply_words(far[n / 2 % 2], vload4(8, col)));
    }
}

// It has the parameters of the real one. NOLINTBEGIN(misc-unused-parameters)
ALWAYS_INLINE void start_products(element sums[SUMS], uint cols, const Held *held, uint i,
                                  local const uint *b, bool keeps_sums,
                                  local const Exchange *exchange) {
    const uint item = get_local_id(0);
    add_products(sums, cols, &exchange->held[item - item % 4], i, b, item % 4, keeps_sums);
}
// NOLINTEND(misc-unused-parameters)

ALWAYS_INLINE void show_held(const Held *held, local Exchange *exchange) {
    barrier(CLK_LOCAL_MEM_FENCE);
    exchange->held[get_local_id(0)] = *held;
    barrier(CLK_LOCAL_MEM_FENCE);
}

#define of_warp(value) ((uint)(value))

// The products are formed at once, so nothing has to be waited for.
#define leave_unless_mended() (void)0
#define begin_products() (void)0
#define end_products() (void)0
#define await_products() (void)0
#define take_sums(sums) (void)0
#define publish_stores() (void)0

#endif

#endif
