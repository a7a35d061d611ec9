// A right matmul, with tiles in local memory. The tests plant the usual mistakes in it.
#define TILE 16

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void
matmul(uint rows, uint cols, uint depth, global const float *a, global const float *b,
       global float *p) {
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const uint x = get_local_id(0), y = get_local_id(1);
    const uint col = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (uint first = 0; first < depth; first += TILE) {
        a_tile[y][x] = row < rows && first + x < depth ? a[row * depth + first + x] : 0;
        b_tile[y][x] = col < cols && first + y < depth ? b[(first + y) * cols + col] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // loaded
        for (uint k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE); // used
    }
    if (row < rows && col < cols)
        p[row * cols + col] = sum;
}
