// The floor for a thin gemm: generate each entry of A and B once, and neither store nor multiply
// it. There is no answer; the sum goes to stderr only so that the work cannot be left out.
#include "peer.h"

static uint32_t sum_entries(uint32_t count, uint32_t key) {
    uint32_t sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (uint32_t i = 0; i < count; i++)
        sum += small_entry(scramble(encrypt(i, key)));
    return sum;
}

int main(void) {
    const Product product = read_product();
    require((uint64_t)max32(product.rows, product.cols) * product.depth <= UINT32_MAX,
            "keeping a matrix below 2^32 entries");
    const double started = seconds_now();
    uint32_t sum = 0;
    for (uint32_t i = 0; i < product.repeats; i++)
        sum += sum_entries(product.rows * product.depth, 1) +
               sum_entries(product.depth * product.cols, 2);
    report_seconds(seconds_now() - started);
    fprintf(stderr, "sum %" PRIu32 "\n", sum);
    return 0;
}
