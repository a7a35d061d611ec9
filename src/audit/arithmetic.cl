// A test of the device's own arithmetic, in three steps:
//
//     make_cases   writes pairs of operands
//     operate_T    applies the operator under test, written in the type T
//     tally        works out each result again with shifts and subtractions, and counts
//
// They are separate launches, so that a compiler cannot fold a check into what it checks. Only
// operate_T divides or uses floats. No work-item loops for long, since some devices cut loops
// short.

#ifdef __OPENCL_VERSION__
typedef ulong uint64_t;
#endif

enum { QUOTIENT, REMAINDER, FLOAT_PRODUCT, FLOAT_SUM };

enum {
    CONSTANTS = 16,
    STRIPE = 256,                    // consecutive cases that share a constant divisor
    CASE_BLOCK = CONSTANTS * STRIPE, // a launch takes a multiple of this many cases
    TALLY_RUN = 64                   // cases that one work-item tallies in a launch
};

// One row of the table, and the part of it that one launch takes.
typedef struct {
    uint64_t first, count; // the launch's first case, and the row's number of cases
    uint32_t operation, bits, is_signed;
    uint32_t on_vectors, by_constant;
    uint32_t takes_every_pair;
} Exercise;

// Every value is kept in 64 bits: sign-extended if its type is signed.
typedef struct {
    uint64_t a, b, expected, got;
} Case;

typedef struct {
    uint32_t right, wrong;
    Case smallest; // of the wrong ones
} Tally;

static inline uint64_t size_of(const Exercise *exercise, uint64_t value) {
    return exercise->is_signed && value >> 63 ? 0 - value : value;
}

// By |a|, then by |b|, and then positive operands first.
static inline bool is_smaller(const Exercise *exercise, const Case *x, const Case *y) {
    if (size_of(exercise, x->a) != size_of(exercise, y->a))
        return size_of(exercise, x->a) < size_of(exercise, y->a);
    if (size_of(exercise, x->b) != size_of(exercise, y->b))
        return size_of(exercise, x->b) < size_of(exercise, y->b);
    return x->a != y->a ? x->a < y->a : x->b < y->b;
}

// What the long loop does in each round.
static inline uint32_t loop_round(uint32_t x, uint32_t round) {
    return (x ^ x >> 15) * 2654435761U + round;
}

#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(arithmetic_source)
#else

// Cut down to any of the types, these stay distinct, and none is 0 or -1.
#define FOR_EACH_CONSTANT(DO, T)                                                                   \
    DO(T, 0, 2)                                                                                    \
    DO(T, 1, 3)                                                                                    \
    DO(T, 2, 5)                                                                                    \
    DO(T, 3, 7)                                                                                    \
    DO(T, 4, 10)                                                                                   \
    DO(T, 5, 64)                                                                                   \
    DO(T, 6, 100)                                                                                  \
    DO(T, 7, -2)                                                                                   \
    DO(T, 8, -3)                                                                                   \
    DO(T, 9, -7)                                                                                   \
    DO(T, 10, 641)                                                                                 \
    DO(T, 11, 10000)                                                                               \
    DO(T, 12, 1000003)                                                                             \
    DO(T, 13, 16777217)                                                                            \
    DO(T, 14, 1000000009)                                                                          \
    DO(T, 15, 9007199254741003)

// ---- make_cases ---------------------------------------------------------------------------------

#define LIST_CONSTANT(T, nth, value) (T)(value),
constant ulong constants[CONSTANTS] = {FOR_EACH_CONSTANT(LIST_CONSTANT, ulong)};

// The low bits of `value`, as a value of the type.
static inline ulong cut_to_type(const Exercise *exercise, ulong value) {
    const uint spare = 64 - exercise->bits;
    return exercise->is_signed ? (ulong)((long)(value << spare) >> spare) : value << spare >> spare;
}

// SplitMix64.
static inline ulong mix(ulong x) {
    x = (x + 1) * 0x9E3779B97F4A7C15UL;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9UL;
    x = (x ^ x >> 27) * 0x94D049BB133111EBUL;
    return x ^ x >> 31;
}

// A number of exactly `length` bits, from 1 to 64.
static inline ulong of_length(ulong random, uint length) {
    return (random | 1UL << 63) >> (64 - length);
}

// From 1 to `most`, by the low byte of `random`.
static inline uint any_length(ulong random, uint most) {
    return ((uint)random & 255) * most / 256 + 1;
}

static inline ulong negated_if(ulong value, ulong bit) {
    return bit & 1 ? 0 - value : value;
}

// The 8 * bits values +-(2^k + d), for d from -1 to 2. They include 0 and the extremes.
static inline ulong edge_value(uint nth) {
    return negated_if((1UL << (nth >> 3)) + (nth & 3) - 1, nth >> 2);
}

// Either a dividend of any length, or a neighbour of a multiple of `size`.
static inline ulong seeded_dividend(const Exercise *exercise, ulong size, ulong choice) {
    const uint value_bits = exercise->bits - exercise->is_signed;
    const uint room = sub_sat(value_bits, 64 - (uint)clz(size));
    const bool near_multiple = choice >> 8 & 1 && room > 0;
    const ulong random =
        of_length(mix(choice), any_length(choice, near_multiple ? room : value_bits));
    const ulong a = near_multiple ? random * size + (choice >> 9 & 1) - (choice >> 10 & 1) : random;
    return negated_if(a, choice >> 11 & exercise->is_signed);
}

static inline ulong2 constant_pair(const Exercise *exercise, ulong nth) {
    const ulong b = cut_to_type(exercise, constants[nth / STRIPE % CONSTANTS]);
    const ulong turn = nth / CASE_BLOCK * STRIPE + nth % STRIPE; // among the cases with this b
    if (exercise->takes_every_pair)
        return (ulong2)(turn, b);
    if (turn < 8 * exercise->bits)
        return (ulong2)(edge_value(turn), b);
    return (ulong2)(seeded_dividend(exercise, size_of(exercise, b), mix(nth)), b);
}

static inline ulong2 free_pair(const Exercise *exercise, ulong nth) {
    const uint bits = exercise->bits, edges = 8 * bits;
    // b is never 0, and the minimum by -1 comes last, where the row's count leaves it out.
    if (exercise->takes_every_pair)
        return (ulong2)(nth + (1UL << (bits - 1)) + 1, (nth >> bits) + 1);
    if (nth < edges * edges)
        return (ulong2)(edge_value(nth & (edges - 1)), edge_value(nth >> (31 - clz(edges))));
    const ulong choice = mix(nth);
    const ulong size =
        of_length(mix(~choice), any_length(choice >> 16, bits - exercise->is_signed));
    return (ulong2)(seeded_dividend(exercise, size, choice),
                    negated_if(size, choice >> 12 & exercise->is_signed));
}

// Whole numbers whose product or sum a float holds exactly, often only with all its 24 bits.
static inline ulong2 float_pair(const Exercise *exercise, ulong nth) {
    const ulong choice = mix(nth);
    const uint length = any_length(choice, 24);
    const ulong a = of_length(mix(choice), length) | 1;
    ulong b = length < 24 ? of_length(mix(~choice), any_length(choice >> 8, 24 - length))
                          : 1UL << any_length(choice >> 8, 24);
    if (exercise->operation == FLOAT_SUM) // b is the sum minus a
        b = of_length(mix(~choice), any_length(choice >> 8, 24)) - a;
    const ulong2 pair = (ulong2)(negated_if(a, choice >> 16), negated_if(b, choice >> 16));
    return choice >> 17 & 1 ? pair : pair.yx;
}

KERNEL void make_cases(global ulong *as, global ulong *bs, Exercise exercise) {
    const uint i = get_global_id(0);
    const ulong nth = exercise.first + i;
    const ulong2 pair = exercise.operation >= FLOAT_PRODUCT ? float_pair(&exercise, nth)
                        : exercise.by_constant              ? constant_pair(&exercise, nth)
                                                            : free_pair(&exercise, nth);
    const ulong a = cut_to_type(&exercise, pair.x), b = cut_to_type(&exercise, pair.y);
    const bool overflows =
        exercise.is_signed && b == ULONG_MAX && a == ULONG_MAX << (exercise.bits - 1);
    as[i] = a;
    bs[i] = b == 0 || overflows ? 1 : b;
}

// ---- operate ------------------------------------------------------------------------------------

// What is tested. T is a scalar or vector type, and `b` a variable or a constant.
#define DIVIDE(T, a, b) (T)((a) / (b))
#define MODULO(T, a, b) (T)((a) % (b))
#define MULTIPLY(T, a, b) ((a) * (b))
#define ADD(T, a, b) ((a) + (b))

// Work-item i takes case i, or on vectors cases 4i to 4i + 3.
#define LOAD(T, from, i) (T)(from)[i]
#define LOAD4(T, from, i) convert_##T##4(vload4(i, from))
#define APPLY(OPERATOR, T, i, b) results[i] = (long)OPERATOR(T, LOAD(T, as, i), b)
#define APPLY4(OPERATOR, T, i, b)                                                                  \
    vstore4(convert_long4(OPERATOR(T##4, LOAD4(T, as, i), b)), i, results)

// By constants, it takes that place in each stripe of a block. The sixteen divisions stand one
// after another, since a compiler might merge the branches of a switch into one run-time division.
#define AT(nth, lanes)                                                                             \
    ((i / (STRIPE / (lanes)) * CONSTANTS + (nth)) * (STRIPE / (lanes)) + i % (STRIPE / (lanes)))
#define DIVIDE_BY(T, nth, value) APPLY(DIVIDE, T, AT(nth, 1), (T)(value));
#define MODULO_BY(T, nth, value) APPLY(MODULO, T, AT(nth, 1), (T)(value));
#define DIVIDE_BY4(T, nth, value) APPLY4(DIVIDE, T, AT(nth, 4), (T##4)((T)(value)));
#define MODULO_BY4(T, nth, value) APPLY4(MODULO, T, AT(nth, 4), (T##4)((T)(value)));

// One kernel a type, since some drivers take minutes over a single large one.
#define DEFINE_OPERATE(T)                                                                          \
    NEVER_INLINE void apply_##T(global const long *as, global const long *bs,                      \
                                global long *results, uint form, uint i) {                         \
        switch (form) {                                                                            \
        case 0:                                                                                    \
            APPLY(DIVIDE, T, i, LOAD(T, bs, i));                                                   \
            break;                                                                                 \
        case 1:                                                                                    \
            APPLY(MODULO, T, i, LOAD(T, bs, i));                                                   \
            break;                                                                                 \
        case 2:                                                                                    \
            APPLY4(DIVIDE, T, i, LOAD4(T, bs, i));                                                 \
            break;                                                                                 \
        case 3:                                                                                    \
            APPLY4(MODULO, T, i, LOAD4(T, bs, i));                                                 \
            break;                                                                                 \
        case 4:                                                                                    \
            FOR_EACH_CONSTANT(DIVIDE_BY, T)                                                        \
            break;                                                                                 \
        case 5:                                                                                    \
            FOR_EACH_CONSTANT(MODULO_BY, T)                                                        \
            break;                                                                                 \
        case 6:                                                                                    \
            FOR_EACH_CONSTANT(DIVIDE_BY4, T)                                                       \
            break;                                                                                 \
        default:                                                                                   \
            FOR_EACH_CONSTANT(MODULO_BY4, T)                                                       \
        }                                                                                          \
    }                                                                                              \
    KERNEL void operate_##T(global const long *as, global const long *bs, global long *results,    \
                            Exercise exercise) {                                                   \
        apply_##T(as, bs, results,                                                                 \
                  exercise.by_constant * 4 + exercise.on_vectors * 2 + exercise.operation,         \
                  get_global_id(0));                                                               \
    }

DEFINE_OPERATE(char)
DEFINE_OPERATE(uchar)
DEFINE_OPERATE(short)
DEFINE_OPERATE(ushort)
DEFINE_OPERATE(int)
DEFINE_OPERATE(uint)
DEFINE_OPERATE(long)
DEFINE_OPERATE(ulong)

KERNEL void operate_float(global const long *as, global const long *bs, global long *results,
                          Exercise exercise) {
    const uint i = get_global_id(0);
    if (exercise.operation == FLOAT_PRODUCT && exercise.on_vectors)
        APPLY4(MULTIPLY, float, i, LOAD4(float, bs, i));
    else if (exercise.operation == FLOAT_PRODUCT)
        APPLY(MULTIPLY, float, i, LOAD(float, bs, i));
    else if (exercise.on_vectors)
        APPLY4(ADD, float, i, LOAD4(float, bs, i));
    else
        APPLY(ADD, float, i, LOAD(float, bs, i));
}

// ---- tally --------------------------------------------------------------------------------------

// Long division, as on paper: x is the quotient and y the remainder.
static inline ulong2 divide_by_hand(ulong a, ulong b) {
    ulong quotient = 0;
    for (int place = (int)clz(b) - (int)clz(a); place >= 0; place--) {
        const bool fits = a >= b << place;
        a -= fits ? b << place : 0;
        quotient = 2 * quotient + fits;
    }
    return (ulong2)(quotient, a);
}

static inline ulong right_result(const Exercise *exercise, ulong a, ulong b) {
    if (exercise->operation >= FLOAT_PRODUCT)
        return exercise->operation == FLOAT_PRODUCT ? a * b : a + b;
    const ulong2 both = divide_by_hand(size_of(exercise, a), size_of(exercise, b));
    return exercise->operation == QUOTIENT ? negated_if(both.x, (a ^ b) >> 63 & exercise->is_signed)
                                           : negated_if(both.y, a >> 63 & exercise->is_signed);
}

// Each work-item keeps a tally of its own through all the launches of a row. It counts the right
// results too, so that a kernel that never ran does not pass.
KERNEL void tally(global const ulong *as, global const ulong *bs, global const ulong *results,
                  global Tally *tallies, Exercise exercise) {
    Tally mine = {0};
    if (exercise.first > 0)
        mine = tallies[get_global_id(0)];
    const uint first = get_group_id(0) * GROUP * TALLY_RUN + get_local_id(0);
    for (uint i = first; i < first + GROUP * TALLY_RUN && exercise.first + i < exercise.count;
         i += GROUP) {
        const Case seen = {as[i], bs[i], right_result(&exercise, as[i], bs[i]), results[i]};
        if (seen.got == seen.expected)
            mine.right++;
        else if (mine.wrong++ == 0 || is_smaller(&exercise, &seen, &mine.smallest))
            mine.smallest = seen;
    }
    tallies[get_global_id(0)] = mine;
}

// ---- the long loop ------------------------------------------------------------------------------

KERNEL void long_loop(global uint *result, uint rounds) {
    uint x = 1;
    for (uint round = 0; round < rounds; round++)
        x = loop_round(x, round);
    if (get_global_id(0) == 0)
        *result = x;
}

#endif
