// Nearest neighbours: for each of n points in the plane, its squared distance to the nearest of m.
#pragma clbatch size n 1..2000 timed 200000
#pragma clbatch size m 1..500 timed 10000
#pragma clbatch in float points[n][2] 0..1000
#pragma clbatch in float others[m][2] 0..1000
#pragma clbatch out float least[n]
#pragma clbatch launch nearest(n, m, points, others, least) over n

void reference(uint n, uint m, const float *points, const float *others, float *least) {
#pragma omp parallel for
    for (uint i = 0; i < n; i++) {
        float best = 1e30F;
        for (uint j = 0; j < m; j++) {
            const float dx = others[2 * j] - points[2 * i],
                        dy = others[2 * j + 1] - points[2 * i + 1];
            best = dx * dx + dy * dy < best ? dx * dx + dy * dy : best;
        }
        least[i] = best;
    }
}
