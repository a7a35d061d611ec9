// The plain OpenMP loop for dot.
#include "peer.h"

int main(void) {
    const double started = seconds_now();
    uint64_t length;
    uint32_t key1, key2;
    while (read_dot(&length, &key1, &key2)) {
        require(length <= INT32_MAX, "keeping N below 2^31");
        uint32_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
        for (int32_t i = 0; i < (int32_t)length; i++)
            sum += encrypt((uint32_t)i, key1) * encrypt((uint32_t)i, key2);
        printf("%" PRIu32 "\n", sum);
    }
    report_seconds(seconds_now() - started);
    return 0;
}
