// The course's own way to write these: a bare inline, and a rotate that may shift by 32.
inline uint cipher(uint m, uint key) {
    return ((m << (key & 31) | m >> (32 - (key & 31))) + key) ^ key;
}

// The host adds term 0.
kernel void share(uint n, uint key1, uint key2, uint gpu, global uint *sum) {
    uint mine = 0;
    for (uint i = 1 + get_global_id(0) * 3 + gpu; i < n; i += get_global_size(0) * 3)
        mine += cipher(i, key1) * cipher(i, key2);
    atomic_add(sum, mine);
}
