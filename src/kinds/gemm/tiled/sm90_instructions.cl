// The instructions of Hopper with which the teams of tiled/sm90_wgmma.cl take turns and have their
// stages filled, and stand-ins with which any device can test that file.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(sm90_instructions_source)
#elif HAS_WGMMA

// ---- turns: barrier 1 is the first team's, and barrier 2 the second's ---------------------------

ALWAYS_INLINE void await_turn(uint team) {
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

// Both teams take their turns at once.
#define give_first_turn(team, has_steps) barrier(CLK_LOCAL_MEM_FENCE)
#define await_turn(team) (void)0
#define pass_turn(team, is_last_step) (void)0

// A copy is made at once. Some barrier follows it before it is used.
typedef uint Arrival;

// NOLINTBEGIN(misc-unused-parameters)
NEVER_INLINE void start_copy(local void *to, global const void *from, uint bytes,
                             local Arrival *unused) {
    for (uint i = 0; i < bytes / sizeof(uint4); i++)
        ((local uint4 *)to)[i] = ((global const uint4 *)from)[i];
}
// NOLINTEND(misc-unused-parameters)

#define prepare_arrivals(arrivals, count) (void)0
#define expect_bytes(arrival, bytes) (void)0
#define await_arrival(arrival, nth) (void)0

#endif
