// Keeps magnitudes in signed variables, so the smallest long stays negative: over 3 it gives the
// wrong sign.
kernel void intdiv(uint n, global const long *a, global const long *b, global long *q) {
    uint i = get_global_id(0);
    if (i >= n)
        return;
    long x = a[i], y = b[i];
    long m = x < 0 ? as_long(0 - as_ulong(x)) : x, d = y < 0 ? as_long(0 - as_ulong(y)) : y;
    ulong r = m / d;
    q[i] = as_long((x < 0) != (y < 0) ? 0 - r : r);
}
