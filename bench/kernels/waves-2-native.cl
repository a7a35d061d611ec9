// The same loop with the native functions.

kernel void waves(uint n, uint m, global const float *pitches, global const float *phases,
                  global float *sound) {
    const uint i = get_global_id(0);
    if (i >= n)
        return;
    const float time = (float)i / n;
    float sum = 0;
    for (uint k = 0; k < m; k++)
        sum += native_divide(native_sin(pitches[k] * time + phases[k]), 1 + pitches[k] * time);
    sound[i] = sum;
}
