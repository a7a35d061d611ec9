// --generate: test input, with the lines that break real programs first.
//
// A seed must give the same lines on every machine and in every release, so neither the tables nor
// the order of the draws may change. Each draw is a statement of its own, because C leaves the
// order of arguments open.
#ifndef GENERATE_H
#define GENERATE_H

#include "../kinds/parser.h"
#include "../os/writer.h"

#define DEFAULT_MAX_DOT (UINT64_C(1) << 24) // the judge's problem 10090
#define DEFAULT_MAX_SIDE UINT64_C(1024)     // about a second for three plain loops
#define MAX_CUBE_SIDE UINT64_C(104031)      // the largest whose cube is within MAX_GEMM_VOLUME

typedef struct {
    Kind kind; // KIND_COUNT for mixed
    uint64_t count, seed;
    uint64_t min_size, max_size; // a max_size of 0 asks for each kind's default
} GenerateRequest;

typedef struct {
    uint64_t state;
    uint64_t low, high; // the bounds on N, or on each of R, C and K
} Generator;

// SplitMix64.
static uint64_t draw(Generator *generator) {
    uint64_t x = generator->state += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ x >> 27) * UINT64_C(0x94D049BB133111EB);
    return x ^ x >> 31;
}

// In the tables of sizes, these stand for values that depend on the bounds.
enum { ANY = 0, LARGEST = -1, LARGEST_BUT_ONE = -2 };

// The wanted size if the bounds allow it. Otherwise one that is as far off a multiple of 256 as
// that was, or failing that the nearest bound.
static uint64_t draw_size(Generator *generator, int wanted) {
    const uint64_t low = generator->low, high = generator->high;
    if (wanted == ANY)
        return low + draw(generator) % (high - low + 1);
    if (wanted < 0)
        return max64(high - (wanted == LARGEST_BUT_ONE), low);
    uint64_t size = (uint64_t)wanted;
    if (size < low && size > 1)
        size += (low - size + 255) / 256 * 256;
    return max64(low, min64(size, high));
}

// The first lines of a kind go through keys that are 0 mod 32 or need all 32 bits.
static uint32_t draw_key(Generator *generator, uint64_t line, unsigned which) {
    const uint32_t key = (uint32_t)draw(generator);
    const uint32_t awkward[] = {
        key | 1U << 31, key, key & ~31U, key | 31, UINT32_MAX, 0, 1U << 31, key | 0x80000001U, 32};
    return line < 2 * COUNT_OF(awkward) ? awkward[(line + 4 * which) % COUNT_OF(awkward)] : key;
}

static void generate_dot(Generator *generator, uint64_t line) {
    static const int edges[] = {
        1,  255, 257, LARGEST, LARGEST_BUT_ONE, 2,     256, 1023, 1025, 511, 513, 63, 65,
        31, 33,  127, 129,     65535,           65537, 3};
    const uint64_t length = draw_size(generator, line < COUNT_OF(edges) ? edges[line] : ANY);
    const uint32_t key1 = draw_key(generator, line, 0);
    const uint32_t key2 = draw_key(generator, line, 1);
    put_line(&output, "%" PRIu64 " %" PRIu32 " %" PRIu32, length, key1, key2);
}

static void generate_gemm(Generator *generator, uint64_t line) {
    static const int edges[][3] = {
        {1, 1, 1},
        {2, 3, 4},
        {15, 17, 33},
        {17, 15, 31},
        {16, 16, 16},
        {33, 31, 17},
        {63, 65, 15},
        {65, 63, 129},
        {LARGEST, LARGEST, LARGEST},
        {LARGEST_BUT_ONE, LARGEST_BUT_ONE, LARGEST_BUT_ONE},
        {1, LARGEST, 7},
        {LARGEST, 1, 9},
        {7, 9, LARGEST},
        {127, 129, 1},
        {129, 127, 65},
        {255, 257, 63},
    };
    uint64_t sides[3];
    for (size_t i = 0; i < 3; i++)
        sides[i] = draw_size(generator, line < COUNT_OF(edges) ? edges[line][i] : ANY);
    // Bring the volume within its limit, K first. MAX_CUBE_SIDE makes sure that this succeeds.
    for (size_t i = 3; i-- > 0;) {
        const uint64_t room = MAX_GEMM_VOLUME / sides[(i + 1) % 3] / sides[(i + 2) % 3];
        sides[i] = max64(min64(sides[i], room), generator->low);
    }
    const uint32_t key1 = draw_key(generator, line, 0);
    const uint32_t key2 = draw_key(generator, line, 1);
    put_line(&output, "gemm %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu32 " %" PRIu32 " %s",
             sides[0], sides[1], sides[2], key1, key2, line % 2 ? "uint32" : "float32");
}

// Every bit length is equally likely, and one operand in eight is an extreme of its type.
static void draw_operand(Generator *generator, const IntegerType *type, char text[24]) {
    const uint64_t choice = draw(generator);
    const bool negative = type->is_signed && choice & 1;
    const uint64_t top_bit = UINT64_C(1) << (choice >> 8) % type->value_bits;
    uint64_t magnitude = top_bit | (draw(generator) & (top_bit - 1));
    if ((choice >> 1) % 8 == 0)
        magnitude = largest_of(type) + negative;
    snprintf(text, 24, "%s%" PRIu64, negative ? "-" : "", magnitude);
}

static void generate_div(Generator *generator, uint64_t line) {
    static const char *const edges[] = {
        "div 16777217 1 int32 trunc",
        "div 9007199254740993 1 int64 trunc",
        "div -7 2 int32 trunc",
        "div -7 2 int32 floor",
        "mod -7 2 int32 trunc",
        "mod 7 -2 int16 floor",
        "div 18446744073709551615 2 uint64 trunc",
        "div 4294967295 7 uint32 floor",
        "div 5 0 int32 trunc",
        "div -2147483648 -1 int32 trunc",
        "mod -9223372036854775808 -1 int64 trunc",
        "div -128 -1 int8 floor",
        "div -8 2 int8 floor",
        "div -7 -2 int64 floor",
        "div -1 3 int16 trunc",
        "div 255 2 uint8 trunc",
        "mod 65535 256 uint16 floor",
        "mod 0 0 uint8 floor",
        "div 1073741825 1 int32 floor",
        "div -9223372036854775808 1 int64 floor",
        "div -9223372036854775808 -1 int64 trunc",
        "mod 9223372036854775807 9007199254740993 int64 floor",
        "mod 9223372036854775806 9223372036854775807 int64 floor",
        "div 18446744073709551614 18446744073709551615 uint64 floor",
    };
    if (line < COUNT_OF(edges)) {
        put_line(&output, "%s", edges[line]);
        return;
    }
    const uint64_t choice = draw(generator);
    const IntegerType *type = &integer_types[choice % COUNT_OF(integer_types)];
    char a[24], b[24];
    draw_operand(generator, type, a);
    draw_operand(generator, type, b);
    put_line(&output, "%s %s %s %s %s", choice >> 8 & 1 ? "mod" : "div", a, b, type->names[0],
             choice >> 9 & 1 ? "floor" : "trunc");
}

static Generator start_generator(const GenerateRequest *request, uint64_t usual, uint64_t limit) {
    const uint64_t low = max64(request->min_size, 1);
    const uint64_t high = request->max_size ? request->max_size : max64(usual, low);
    return (Generator){request->seed, low, min64(high, limit)};
}

// Mixed input holds the first three kinds, for good: a fourth would change the lines of every seed.
enum { MIXED_KINDS = 3 };

// Each kind draws from a stream of its own, so mixed input is the other three, shuffled together.
static void generate_input(const GenerateRequest *request) {
    static void (*const generate_line[KIND_COUNT])(Generator *, uint64_t) = {
        generate_dot, generate_gemm, generate_div};
    Generator generators[KIND_COUNT] = {start_generator(request, DEFAULT_MAX_DOT, MAX_DOT_LENGTH),
                                        start_generator(request, DEFAULT_MAX_SIDE, MAX_GEMM_SIDE),
                                        {.state = request->seed}};
    Generator mixer = {.state = ~request->seed};
    uint64_t lines[KIND_COUNT] = {0};
    for (uint64_t i = 0; i < request->count; i++) {
        Kind kind = request->kind;
        if (kind == KIND_COUNT)
            kind = (Kind)((i < MIXED_KINDS ? i : draw(&mixer)) % MIXED_KINDS);
        generate_line[kind](&generators[kind], lines[kind]++);
    }
}

#endif
