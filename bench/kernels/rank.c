// Ranks: how many of the n entries of x are smaller than each one.
#pragma clbatch size n 1..2000 timed 32768
#pragma clbatch in uint x[n] 0..1000000
#pragma clbatch out uint ranks[n]
#pragma clbatch launch rank(n, x, ranks) over n

void reference(uint n, const uint *x, uint *ranks) {
#pragma omp parallel for
    for (uint i = 0; i < n; i++) {
        uint below = 0;
        for (uint j = 0; j < n; j++)
            below += x[j] < x[i];
        ranks[i] = below;
    }
}
