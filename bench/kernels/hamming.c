// For each of n codes, the fewest bits in which it differs from any of m others.
#pragma clbatch size n 1..2000 timed 20000
#pragma clbatch size m 1..500 timed 50000
#pragma clbatch in uint codes[n] 0..2000000000
#pragma clbatch in uint others[m] 0..2000000000
#pragma clbatch out uint fewest[n]
#pragma clbatch launch hamming(n, m, codes, others, fewest) over n

void reference(uint n, uint m, const uint *codes, const uint *others, uint *fewest) {
#pragma omp parallel for
    for (uint i = 0; i < n; i++) {
        fewest[i] = 32;
        for (uint j = 0; j < m; j++) {
            const uint bits = (uint)__builtin_popcount(codes[i] ^ others[j]);
            fewest[i] = bits < fewest[i] ? bits : fewest[i];
        }
    }
}
