"""gemm by CuPy: float32 goes to cuBLAS, without TF32, and uint32 to CuPy's own kernel.

Generating and signing are not timed. The input and output are those described in peer.h.
"""
import os
import sys
import time

os.environ["CUPY_TF32"] = "0"
import cupy  # noqa: E402
import numpy  # noqa: E402


def scramble(x):
    y = (x ^ (x >> 16)) * cupy.uint32(2654435761)
    return y ^ (y >> 16)


def generate(rows, cols, key, dtype):
    index = cupy.arange(rows * cols, dtype=cupy.uint32).reshape(rows, cols)
    x = scramble((((index << key) | (index >> (32 - key))) + key) ^ key)
    return (x % 5 + 1 if dtype == "float32" else x).astype(dtype)


def weights(count, offset):
    return scramble(2 * cupy.arange(count, dtype=cupy.uint32) + offset) | 1


def multiply(a, b, p, count):
    """Calls cuBLAS directly, since cupy.matmul adds work of its own to a batch."""
    (rows, depth), cols = a.shape[-2:], b.shape[-1]
    one, zero = numpy.ones(1, "float32"), numpy.zeros(1, "float32")
    # cuBLAS reads by columns, so it is given B before A.
    cupy.cuda.cublas.sgemmStridedBatched(
        *(cupy.cuda.device.get_cublas_handle(), 0, 0, cols, rows, depth, one.ctypes.data),
        *(b.data.ptr, cols, depth * cols, a.data.ptr, depth, rows * depth, zero.ctypes.data),
        *(p.data.ptr, cols, rows * cols, count),
    )


def seconds_each(a, b, count):
    p = a @ b
    best, repeats = float("inf"), 2
    for _ in range(3):
        cupy.cuda.Device().synchronize()
        started = time.perf_counter()
        for _ in range(repeats):
            if count > 1:
                multiply(a, b, p, count)
            else:
                cupy.matmul(a, b, out=p)
        cupy.cuda.Device().synchronize()
        each = (time.perf_counter() - started) / repeats
        best, repeats = min(best, each), max(1, min(200, int(0.01 / each)))
    return best / count


def fastest_seconds(rows, cols, depth):
    """For the sweep: one float32 product, by the faster of single and batched calls."""
    a, b = generate(rows, depth, 1, "float32"), generate(depth, cols, 2, "float32")
    best = seconds_each(a, b, 1)
    entries = rows * depth + depth * cols + rows * cols
    count = min(65535, 2**29 // entries, 2**38 // (rows * cols * depth))
    if count > 1:
        batches = [cupy.ascontiguousarray(cupy.broadcast_to(x, (count, *x.shape))) for x in (a, b)]
        best = min(best, seconds_each(*batches, count))
    return best


def main():
    lines = sys.stdin.readlines()
    rows, cols, depth = map(int, lines[0].split()[1:4])
    dtype = "uint32" if "uint32" in lines[0] else "float32"
    a, b = generate(rows, depth, 1, dtype), generate(depth, cols, 2, dtype)
    p = a @ b
    cupy.cuda.Device().synchronize()

    started = time.perf_counter()
    for _ in lines:
        cupy.matmul(a, b, out=p)
    cupy.cuda.Device().synchronize()
    print(f"seconds {time.perf_counter() - started:.6f}", file=sys.stderr)

    weighted = weights(rows, 0)[:, None] * p.astype(cupy.uint32) * weights(cols, 1)
    print(f"{int(weighted.sum()) % 2**32}\n" * len(lines), end="")


if __name__ == "__main__":
    main()
