// dot, straight from the definition. Reads lines of: N key1 key2
#include <inttypes.h>
#include <stdio.h>

static uint32_t rotate_left(uint32_t x, uint32_t count) {
    count %= 32;
    return count == 0 ? x : x << count | x >> (32 - count); // C leaves x >> 32 undefined
}

static uint32_t encrypt_word(uint32_t m, uint32_t key) {
    return (rotate_left(m, key) + key) ^ key;
}

int main(void) {
    uint64_t n; // N may be 2^32
    uint32_t key1, key2;
    while (scanf("%" SCNu64 " %" SCNu32 " %" SCNu32, &n, &key1, &key2) == 3) {
        uint32_t sum = 0; // wraps mod 2^32
        for (uint64_t i = 0; i < n; i++)
            sum += encrypt_word((uint32_t)i, key1) * encrypt_word((uint32_t)i, key2);
        printf("%" PRIu32 "\n", sum);
    }
    return 0;
}
