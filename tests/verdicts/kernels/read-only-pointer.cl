// It marks pointers as one marks images, which OpenCL C does not allow.
kernel void intdiv(uint n, __read_only global long *a, __read_only global long *b, global long *q) {
    uint i = get_global_id(0);
    if (i < n)
        q[i] = a[i] / b[i];
}
