"""Launches one kernel once, on a buffer of 2^21 random numbers, and checks nothing.

    python3 in_place.py ITEMS GROUP

Each size is written as 2048x1024. The kernel's body is in body.cl.
"""
import sys

import numpy
import pyopencl as cl

items, group = (tuple(map(int, word.split("x"))) for word in sys.argv[1:])
with open("body.cl", encoding="utf-8") as body:
    source = f"""kernel void work(global uint *a) {{
        const uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
        {body.read()}
    }}"""
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
numbers = numpy.random.default_rng(1).integers(0, 2**32, 2**21, numpy.uint32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
cl.Program(context, source).build().work(queue, items, group, buffer)
queue.finish()
