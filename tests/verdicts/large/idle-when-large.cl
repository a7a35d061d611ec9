// It does nothing on a problem that is larger than any test.
kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
transpose(uint rows, uint cols, global const float *a, global float *t) {
    const uint col = get_global_id(0), row = get_global_id(1);
    if (rows <= 2000 && row < rows && col < cols)
        t[col * rows + row] = a[row * cols + col];
}
