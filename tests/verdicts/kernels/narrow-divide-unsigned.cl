// Divides in 32 bits only where both operands are from 0 to 2^32 - 1, which is right.
kernel void intdiv(uint n, global const long *a, global const long *b, global long *q) {
    uint i = get_global_id(0);
    if (i >= n)
        return;
    long x = a[i], y = b[i];
    q[i] = (ulong)(x | y) >> 32 ? x / y : (long)((uint)x / (uint)y);
}
