// It takes a power of 1.5, where a root would do.
#pragma clbatch launch forces(n, px, py, pz, mass, acc) over n, 8 group 32, 8
kernel void forces(uint n, global const float *px, global const float *py, global const float *pz,
                   global const float *mass, global float *acc) {
    local float part[3][8][32];
    uint i = min((uint)get_global_id(0), n - 1), lx = get_local_id(0), ly = get_local_id(1);
    float a = 0, b = 0, c = 0, mx = px[i], my = py[i], mz = pz[i];
    for (uint j = ly; j < n; j += 8) {
        float x = px[j] - mx, y = py[j] - my, z = pz[j] - mz;
        float s = mass[j] / pow(x * x + y * y + z * z + 0.01f, 1.5f);
        a += s * x;
        b += s * y;
        c += s * z;
    }
    part[0][ly][lx] = a;
    part[1][ly][lx] = b;
    part[2][ly][lx] = c;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ly < 3 && get_global_id(0) < n) {
        float s = 0;
        for (int k = 0; k < 8; k++)
            s += part[ly][k][lx];
        acc[3 * i + ly] = s;
    }
}
