"""Runs the kernel of paint.cl from one image to another. Only the first's last pixel is not 0.

    python3 paint.py SIDES ITEMS GROUP
"""
import sys

import numpy
import pyopencl as cl

sides, items, group = (tuple(map(int, word.split("x"))) for word in sys.argv[1:])
pixels = numpy.zeros((*reversed(sides), 4), numpy.uint8)
pixels.reshape(-1)[-4:] = 255
context = cl.create_some_context(interactive=False)
colours = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNORM_INT8)
source = cl.Image(context, cl.mem_flags.COPY_HOST_PTR, colours, sides, hostbuf=pixels)
target = cl.Image(context, cl.mem_flags.WRITE_ONLY, colours, sides[:2])
wrapping = cl.Sampler(context, True, cl.addressing_mode.REPEAT, cl.filter_mode.NEAREST)
word = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
paint = cl.Program(context, open("paint.cl").read()).build().paint
paint(cl.CommandQueue(context), items, group, source, target, wrapping, word).wait()
