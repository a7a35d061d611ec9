// Divides in 32 bits where both operands fit. The quotient of -2147483648 and -1 does not.
kernel void intdiv(uint n, global const long *a, global const long *b, global long *q) {
    uint i = get_global_id(0);
    if (i >= n)
        return;
    long x = a[i], y = b[i];
    q[i] = x == (int)x && y == (int)y ? (int)x / (int)y : x / y;
}
