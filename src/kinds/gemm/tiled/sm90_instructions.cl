// The instructions of Hopper that tiled/sm90_wgmma.cl uses, and slow stand-ins with which any
// device can test that file. Nothing else differs between the two.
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
// NVIDIA's OpenCL builds for sm_90, which lacks wgmma. So it stands in comments that start with
// FOR_SM_90A, and src/opencl/ptx.h brings it to life.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(sm90_instructions_source)
#elif STYLE == STYLE_WGMMA

#define TEAM 128
#define SUMS 64                           // that a work-item has room for
#define STEP_WORDS (STEP / DEPTHS_A_WORD) // of one row or column
#define SLICES (STEP_WORDS / 8)

// One step of a work-item's share of A, as [limb][slice].
typedef struct {
    uint4 of[LIMBS * SLICES];
} Held;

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
#define FOUR(sums, i) \
    IN_AND_OUT(sums[i]), IN_AND_OUT(sums[i + 1]), IN_AND_OUT(sums[i + 2]), IN_AND_OUT(sums[i + 3])
#define SIXTEEN(sums, i) FOUR(sums, i), FOUR(sums, i + 4), FOUR(sums, i + 8), FOUR(sums, i + 12)
#define ALL(sums) SIXTEEN(sums, 0), SIXTEEN(sums, 16), SIXTEEN(sums, 32), SIXTEEN(sums, 48)

#define SUMS_OF_32 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"
#define SUMS_OF_64 SUMS_OF_32 \
    ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define SUMS_OF_96 SUMS_OF_64 \
    ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47"
#define SUMS_OF_128 SUMS_OF_96 \
    ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"

#define WGMMA(cols) \
    __asm__ volatile(FOR_SM_90A "{ .reg .pred p; setp.ne.u32 p, %69, 0; " \
                     "wgmma.mma_async.sync.aligned.m64n" #cols WGMMA_TYPES \
                     " {" SUMS_OF_##cols "}, {%64, %65, %66, %67}, %68, p" WGMMA_OPTIONS "; }" \
                     : ALL(sums) \
                     : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "l"(place), \
                       "r"((uint)keeps_sums))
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
    if (cols == 32)
        WGMMA(32);
    else if (cols == 64)
        WGMMA(64);
    else if (cols == 96)
        WGMMA(96);
    else
        WGMMA(128);
}

ALWAYS_INLINE void end_products(void) {
    __asm__ volatile(FOR_SM_90A "wgmma.commit_group.sync.aligned;" ::: "memory");
}

ALWAYS_INLINE void await_products(void) {
    __asm__ volatile(FOR_SM_90A "wgmma.wait_group.sync.aligned 0;" ::: "memory");
}

// The compiler may not move a use of the sums to before this.
ALWAYS_INLINE void take_sums(element sums[SUMS]) {
    __asm__ volatile("" : ALL(sums) : : "memory");
}

// The tensor cores and the copy engine see a work-item's stores only after this.
ALWAYS_INLINE void publish_stores(void) {
    __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// ---- turns: barrier 1 is the first team's, and barrier 2 the second's ---------------------------

// The shuffle shows the compiler that a whole warp agrees on it.
ALWAYS_INLINE uint own_team(void) {
    uint team = get_local_id(0) / TEAM;
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(team));
    return team;
}

ALWAYS_INLINE void await_turn(uint team, const Held *held, local Exchange *unused) {
    __asm__ volatile("bar.sync %0, 256;" : : "r"(1 + team) : "memory");
}

ALWAYS_INLINE void pass_turn(uint team, bool is_last_step) {
    if (team == 0 || !is_last_step)
        __asm__ volatile("bar.arrive %0, 256;" : : "r"(2 - team) : "memory");
}

ALWAYS_INLINE void give_first_turn(uint team, bool has_steps) {
    if (team == 1)
        pass_turn(team, !has_steps);
}

// ---- the copy engine ----------------------------------------------------------------------------

typedef ulong Arrival; // it counts the bytes that have come

ALWAYS_INLINE void prepare_arrivals(local Arrival *arrivals, uint count) {
    if (get_local_id(0) < count) {
        __asm__ volatile(
            "mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address_of(arrivals + get_local_id(0)))
            : "memory");
        publish_stores();
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

ALWAYS_INLINE void expect_bytes(local Arrival *arrival, uint bytes) {
    __asm__ volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address_of(arrival)),
        "r"(bytes)
        : "memory");
}

ALWAYS_INLINE void start_copy(local void *to, global const void *from, uint bytes,
                              local Arrival *arrival) {
    __asm__ volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(address_of(to)),
        "l"(from), "r"(bytes), "r"(address_of(arrival))
        : "memory");
}

// Waits for the nth lot of bytes that it has been told to expect.
ALWAYS_INLINE void await_arrival(local Arrival *arrival, uint nth) {
    __asm__ volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; "
                     "@!p bra again; }" ::"r"(address_of(arrival)),
                     "r"(nth % 2)
                     : "memory");
}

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

// These have the parameters of those above. NOLINTBEGIN(misc-unused-parameters)
ALWAYS_INLINE void start_products(element sums[SUMS], uint cols, const Held *held, uint i,
                                  local const uint *b, bool keeps_sums,
                                  local const Exchange *exchange) {
    const uint item = get_local_id(0);
    add_products(sums, cols, &exchange->held[item - item % 4], i, b, item % 4, keeps_sums);
}

// Both teams take their turns at once.
ALWAYS_INLINE void await_turn(uint team, const Held *held, local Exchange *exchange) {
    barrier(CLK_LOCAL_MEM_FENCE);
    exchange->held[get_local_id(0)] = *held;
    barrier(CLK_LOCAL_MEM_FENCE);
}

// A copy is made at once. Some barrier follows it before it is used.
typedef uint Arrival;

NEVER_INLINE void start_copy(local void *to, global const void *from, uint bytes,
                             local Arrival *unused) {
    for (uint i = 0; i < bytes / sizeof(uint4); i++)
        ((local uint4 *)to)[i] = ((global const uint4 *)from)[i];
}
// NOLINTEND(misc-unused-parameters)

#define own_team() ((uint)get_local_id(0) / TEAM)
#define give_first_turn(team, has_steps) barrier(CLK_LOCAL_MEM_FENCE)

// So nothing has to be waited for.
#define leave_unless_mended() (void)0
#define begin_products() (void)0
#define end_products() (void)0
#define await_products() (void)0
#define take_sums(sums) (void)0
#define publish_stores() (void)0
#define pass_turn(team, is_last_step) (void)0
#define prepare_arrivals(arrivals, count) (void)0
#define expect_bytes(arrival, bytes) (void)0
#define await_arrival(arrival, nth) (void)0

#endif

#endif
