// Inclusive scan: sums[i] is x[0] + ... + x[i]. A solution may bring its own launch lines.
#pragma clbatch size n 1..4000000 timed 8000000
#pragma clbatch in uint x[n] 0..255
#pragma clbatch out uint sums[n]
#pragma clbatch launch scan(n, x, sums) over n
#pragma clbatch speed 50ms 500us

void reference(uint n, const uint *x, uint *sums) {
    uint sum = 0;
    for (uint i = 0; i < n; i++) {
        sum += x[i];
        sums[i] = sum;
    }
}
