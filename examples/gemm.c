// gemm, straight from the definition. Reads lines of: gemm R C K key1 key2 float32|uint32
#include <inttypes.h>
#include <stdio.h>

static uint32_t scramble(uint32_t x) {
    const uint32_t y = (x ^ x >> 16) * 2654435761U;
    return y ^ y >> 16;
}

// Entries of a float32 matrix are 1 to 5 and its sums are exact, so integers serve for both types.
static uint32_t entry(uint32_t index, uint32_t key, char type) {
    const uint32_t rotated = index << key % 32 | index >> (32 - key % 32) % 32;
    const uint32_t x = scramble((rotated + key) ^ key);
    return type == 'f' ? x % 5 + 1 : x;
}

int main(void) {
    uint32_t rows, cols, depth, key1, key2;
    char type[8];
    while (scanf(" gemm %" SCNu32 " %" SCNu32 " %" SCNu32 " %" SCNu32 " %" SCNu32 " %7s", &rows,
                 &cols, &depth, &key1, &key2, type) == 6) {
        uint32_t signature = 0;
        for (uint32_t i = 0; i < rows; i++) {
            for (uint32_t j = 0; j < cols; j++) {
                uint32_t p = 0;
                for (uint32_t k = 0; k < depth; k++)
                    p += entry(i * depth + k, key1, *type) * entry(k * cols + j, key2, *type);
                signature += (scramble(2 * i) | 1) * (scramble(2 * j + 1) | 1) * p;
            }
        }
        printf("%" PRIu32 "\n", signature);
    }
    return 0;
}
