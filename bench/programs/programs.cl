// The kernels of programs.c. Each reads `in` and writes `out`, which change places after a launch.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(programs_source)
#else

// Not every kernel needs the launch's number. NOLINTBEGIN(misc-unused-parameters)
#define BUFFERS global float *in, global float *out, int step
#define IMAGES read_only image2d_t in, write_only image2d_t out, int step
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define SIDE ((int)get_global_size(0))

kernel void relax(BUFFERS) {
    const int at = Y * SIDE + X;
    const bool is_inner = X > 0 && Y > 0 && X < SIDE - 1 && Y < SIDE - 1;
    out[at] = is_inner ? 0.25F * (in[at - 1] + in[at + 1] + in[at - SIDE] + in[at + SIDE]) : in[at];
}

kernel void shorten_paths(BUFFERS) {
    out[Y * SIDE + X] = fmin(in[Y * SIDE + X], in[Y * SIDE + step] + in[step * SIDE + X]);
}

kernel void scan_maxima(BUFFERS) {
    const int distance = 1 << step % (31 - clz(SIDE));
    out[X] = X >= distance ? fmax(in[X], in[X - distance]) : in[X];
}

kernel void swap_neighbours(BUFFERS) {
    const int other = clamp((X + step) % 2 ? X - 1 : X + 1, 0, SIDE - 1);
    out[X] = other < X ? fmax(in[X], in[other]) : fmin(in[X], in[other]);
}

kernel void attract(BUFFERS) {
    float pull = 0;
    for (int i = 0; i < SIDE; i++) {
        const float gap = in[i] - in[X];
        pull += gap * rsqrt(gap * gap + 0.01F);
    }
    out[X] = in[X] + 1e-6F * pull;
}

constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void invert(IMAGES) {
    write_imagef(out, (int2)(X, Y), 1 - read_imagef(in, nearest, (int2)(X, Y)));
}

kernel void transpose(IMAGES) {
    write_imagef(out, (int2)(X, Y), read_imagef(in, nearest, (int2)(Y, X)));
}

kernel void blur(IMAGES) {
    float4 sum = 0;
    for (int y = Y - 3; y <= Y + 3; y++)
        for (int x = X - 3; x <= X + 3; x++)
            sum += read_imagef(in, nearest, (int2)(x, y));
    write_imagef(out, (int2)(X, Y), sum / 49);
}

kernel void turn(IMAGES) {
    const float middle = (float)SIDE / 2, x = (float)X - middle, y = (float)Y - middle;
    const float2 from = (float2)(0.8F * x - 0.6F * y, 0.6F * x + 0.8F * y) + middle;
    write_imagef(out, (int2)(X, Y), read_imagef(in, linear, from));
}

kernel void multiply(IMAGES) {
    float sum = 0;
    for (int k = 0; k < SIDE; k++)
        sum += read_imagef(in, nearest, (int2)(k, Y)).x * read_imagef(in, nearest, (int2)(X, k)).x;
    write_imagef(out, (int2)(X, Y), sum / (float)SIDE);
}
// NOLINTEND(misc-unused-parameters)

#endif
