// div and mod for all eight integer types, in integer arithmetic only.
//
// Operands arrive as a sign and a magnitude, so one unsigned division serves every type. OpenCL
// leaves x / 0 and MIN / -1 unspecified. The first is tested for; the second cannot arise here,
// because the magnitude of MIN fits in a ulong.

#ifdef __OPENCL_VERSION__
typedef ulong uint64_t;
#endif

enum { DIV_CHUNK = 1024 }; // jobs a work-group

enum { DIV_A_NEGATIVE = 1, DIV_B_NEGATIVE = 2, DIV_FLOOR = 4, DIV_REMAINDER = 8 };

typedef struct {
    uint64_t a, b;       // magnitudes
    uint32_t flags;      // DIV_* above
    uint32_t value_bits; // the type's largest value is 2^value_bits - 1
} DivRequest;

enum { DIV_IS_POSITIVE = 0, DIV_IS_NEGATIVE = 1, DIV_IS_BY_ZERO, DIV_IS_OVERFLOW, DIV_STATES };

typedef struct {
    uint64_t magnitude;
    uint64_t state; // DIV_IS_* above
} DivResult;

#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(intdiv_source)
#else

// It chooses with select(), since jobs come in any order and branches would be mispredicted.
static inline DivResult divide(DivRequest request) {
    if (request.b == 0)
        return (DivResult){0, DIV_IS_BY_ZERO};

    const ulong a_negative = (request.flags & DIV_A_NEGATIVE) != 0;
    const ulong b_negative = (request.flags & DIV_B_NEGATIVE) != 0;
    const ulong wants_floor = (request.flags & DIV_FLOOR) != 0;
    const ulong wants_remainder = (request.flags & DIV_REMAINDER) != 0;
    const ulong signs_differ = a_negative ^ b_negative;
    ulong quotient = request.a / request.b;
    ulong remainder = request.a - quotient * request.b;

    // Floor differs from trunc only for an inexact negative quotient, which moves one further from
    // zero. That cannot overflow: a remainder means b >= 2, so the quotient is at most a / 2.
    const ulong round_away = wants_floor & signs_differ & (remainder != 0);
    quotient += round_away;
    remainder = select(remainder, request.b - remainder, round_away);

    const ulong magnitude = select(quotient, remainder, wants_remainder);
    const ulong negative = select(signs_differ, a_negative ^ round_away, wants_remainder);
    if (magnitude > (ULONG_MAX >> (64 - request.value_bits)) + negative)
        return (DivResult){0, DIV_IS_OVERFLOW};
    return (DivResult){magnitude, negative & (magnitude != 0)};
}

KERNEL void intdiv(global const DivRequest *requests, global DivResult *results, uint count) {
    const uint first = get_group_id(0) * DIV_CHUNK;
    const uint end = min(first + DIV_CHUNK, count);
    for (uint i = first + get_local_id(0); i < end; i += GROUP)
        results[i] = divide(requests[i]);
}

#endif
