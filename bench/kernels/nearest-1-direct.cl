// Each work-item reads all the others from global memory.

kernel void nearest(uint n, uint m, global const float *points, global const float *others,
                    global float *least) {
    const uint i = get_global_id(0);
    if (i >= n)
        return;
    const float x = points[2 * i], y = points[2 * i + 1];
    float best = 1e30f;
    for (uint j = 0; j < m; j++) {
        const float dx = others[2 * j] - x, dy = others[2 * j + 1] - y;
        best = fmin(best, dx * dx + dy * dy);
    }
    least[i] = best;
}
