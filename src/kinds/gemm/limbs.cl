// Full precision on tensor cores. They multiply only narrow numbers, so each entry is split into
// *limbs*:
//
//     float    x = x0 + x1 + x2     bfloat16s, each the nearest to what the earlier ones leave
//     uint     x = x0 + (x1 << 8) + (x2 << 16) + (x3 << 24)     bytes
//
//                 y0  y1  y2                y0  y1  y2  y3
//             x0   #   #   #            x0   #   #   #   #
//             x1   #   #                x1   #   #   #
//             x2   #                    x2   #   #
//                                       x3   #
//
// A product x * y is the sum of those that are marked. The others lie below a float's last bit, or
// above a uint's first. The *order* of a product of limbs is the sum of their numbers.
//
// Build option: HAS_MMA. Without it, portable stand-ins take the place of NVIDIA's instructions.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(limbs_source)
#else

#define LIMBS (IS_FLOAT ? 3 : 4)
#define DEPTHS_A_WORD (IS_FLOAT ? 2 : 4)

// In a word that starts `left` depths before the last, this keeps the depths that there are.
static inline uint keep_depths(int left) {
    const int bits = 32 / DEPTHS_A_WORD * clamp(left, 0, DEPTHS_A_WORD);
    return bits == 32 ? UINT_MAX : (1U << bits) - 1;
}

#if IS_FLOAT

typedef uint2 packed; // one limb of four entries

// The nearest bfloat16s, with that of x in the lower half.
static inline uint round_pair(float x, float y) {
#if HAS_MMA
    uint pair;
    __asm__("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(y), "f"(x));
    return pair;
#else
    const uint2 bits = as_uint2((float2)(x, y)), rounded = bits + 0x7FFF + (bits >> 16 & 1);
    return rounded.x >> 16 | (rounded.y & 0xFFFF0000);
#endif
}

// What each limb leaves is exact, and three limbs hold all 24 bits.
ALWAYS_INLINE void split(elements entries, packed limbs[LIMBS]) {
#pragma unroll
    for (uint q = 0; q < LIMBS; q++) {
        const packed two = {round_pair(entries.x, entries.y), round_pair(entries.z, entries.w)};
        entries -=
            as_float4((uint4)(two.x << 16, two.x & 0xFFFF0000, two.y << 16, two.y & 0xFFFF0000));
        limbs[q] = two;
    }
}

#else

typedef uint packed;

// Each digit of `picks`, from the lowest, numbers one of the 8 bytes of x and y.
static inline uint pick_bytes(uint x, uint y, uint picks) {
#if HAS_MMA
    uint word;
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(x), "r"(y), "r"(picks));
    return word;
#else
    const uint4 bytes = convert_uint4(
        (ulong4)upsample(y, x) >> 8 * ((ulong4)picks >> (ulong4)(0, 4, 8, 12) & 7) & 0xFF);
    return sum_lanes(bytes << (uint4)(0, 8, 16, 24));
#endif
}

// The four entries are a square of bytes, which is transposed.
ALWAYS_INLINE void split(elements entries, packed limbs[LIMBS]) {
    const uint4 two = {
        pick_bytes(entries.x, entries.y, 0x5140), pick_bytes(entries.z, entries.w, 0x5140),
        pick_bytes(entries.x, entries.y, 0x7362), pick_bytes(entries.z, entries.w, 0x7362)};
    limbs[0] = pick_bytes(two.x, two.y, 0x5410);
    limbs[1] = pick_bytes(two.x, two.y, 0x7632);
    limbs[2] = pick_bytes(two.z, two.w, 0x5410);
    limbs[3] = pick_bytes(two.z, two.w, 0x7632);
}

#endif

// For the stand-ins of the tensor cores: the dot product of the limbs in two lots of four words.
static inline element multiply_words(uint4 first, uint4 second) {
#if IS_FLOAT
    return dot(as_float4(first << 16), as_float4(second << 16)) +
           dot(as_float4(first & 0xFFFF0000), as_float4(second & 0xFFFF0000));
#else
    const uint16 terms = convert_uint16(as_uchar16(first)) * convert_uint16(as_uchar16(second));
    return sum_lanes(terms.s0123 + terms.s4567 + terms.s89ab + terms.scdef);
#endif
}

#endif
