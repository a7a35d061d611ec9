"""Plays the Game of Life on a torus with pyopencl, and checks the result with NumPy.

    python3 life.py [SIDE [STEPS]]
"""
import sys

import numpy
import pyopencl as cl

SOURCE = """
kernel void live(uint side, global const uchar *now, global uchar *next) {
    const uint x = get_global_id(0), y = get_global_id(1);
    uint count = 0;
    for (uint row = y + side - 1; row <= y + side + 1; row++)
        for (uint col = x + side - 1; col <= x + side + 1; col++)
            count += now[row % side * side + col % side];
    next[y * side + x] = count == 3 || (count == 4 && now[y * side + x]);
}
"""

side = int(sys.argv[1]) if len(sys.argv) > 1 else 1024
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 50
board = numpy.random.default_rng(1).integers(0, 2, (side, side), numpy.uint8)

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
live = cl.Program(context, SOURCE).build().live
now = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=board)
later = cl.Buffer(context, cl.mem_flags.READ_WRITE, board.nbytes)
for _ in range(steps):
    live(queue, (side, side), (16, 16), numpy.uint32(side), now, later)
    now, later = later, now
    rows = board + numpy.roll(board, 1, 0) + numpy.roll(board, -1, 0)
    count = rows + numpy.roll(rows, 1, 1) + numpy.roll(rows, -1, 1)
    board = ((count == 3) | ((count == 4) & (board == 1))).astype(numpy.uint8)

result = numpy.empty_like(board)
cl.enqueue_copy(queue, result, now)
print((result != board).sum(), "cells are wrong")
sys.exit(int((result != board).any()))
