"""The large float32 kernel beside cuBLAS, on entries that use all their bits: speed and error.

It prints that table of docs/performance.md. tests/any_floats.c defines the entries and the error.
"""
import subprocess

import cupy_gemm
from cupy_gemm import cupy, scramble
from measure import ROOT

PRODUCTS = [
    ("bell", 8192, 8192, 8192),
    ("positive", 8192, 8192, 8192),
    ("mixed", 8192, 8192, 8192),
    ("bell", 1024, 1024, 65536),
    ("mixed", 8192, 8192, 64),
]
KEYS = 0x9E3779B9, 0x7F4A7C15


def generate(entries, rows, cols, key):
    scrambled = scramble(cupy.arange(rows * cols, dtype=cupy.uint32).reshape(rows, cols))

    def word(of_key):
        return scramble(scrambled + cupy.uint32(of_key % 2**32))

    if entries == "bell":
        total = sum(word(key * i) >> 2 for i in range(1, 5)) + cupy.uint32(2**31)
        return total.view(cupy.int32).astype(cupy.float32) * cupy.float32(2**-29)
    if entries == "positive":
        return (word(key) >> 9 | 127 << 23).view(cupy.float32)
    return (word(key) & cupy.uint32(0x807FFFFF) | (word(~key) % 100 + 77) << 23).view(cupy.float32)


def cublas_error(a, b):
    p = (a @ b)[:256, :256]
    a, b = a[:256].astype(cupy.float64), b[:, :256].astype(cupy.float64)
    return 2**24 * float((((p - a @ b) / (abs(a) @ abs(b))) ** 2).mean()) ** 0.5


def main():
    print("| entries | R x C x K | TFLOP/s | speed-up over cuBLAS | error | cuBLAS's error |")
    print("| --- | --- | --- | --- | --- | --- |")
    for entries, rows, cols, depth in PRODUCTS:
        command = [ROOT / "build" / "any_floats", entries, str(rows), str(cols), str(depth)]
        error, _, seconds = map(float, subprocess.check_output(command).split(b"\t")[1:])
        a, b = generate(entries, rows, depth, KEYS[0]), generate(entries, depth, cols, KEYS[1])
        rate, speedup = 2 * rows * cols * depth / seconds, cupy_gemm.seconds_each(a, b, 1) / seconds
        print(
            f"| {entries} | {rows} x {cols} x {depth} | {1e-12 * rate:.0f} | {speedup:.2f} "
            f"| {error:.2f} | {cublas_error(a, b):.2f} |"
        )


if __name__ == "__main__":
    main()
