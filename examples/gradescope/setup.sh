#!/bin/bash
# Gradescope runs this once, as root, to make the image in which every submission is judged.
set -euo pipefail
cd /autograder/source

tar -xf clbatch-*.tar.gz --one-top-level=clbatch --strip-components=1
clbatch/tools/packages install judge
make -C clbatch

# The parts that the judge compiles on first use are kept in the image. That saves each student the
# time, and the memory of a C++ compiler. The image may be made where nothing can be isolated,
# and this program is our own.
XDG_CACHE_HOME=$PWD/cache clbatch/clbatch --judge --isolate=none --count 1 --max-size 99 clbatch/examples/opencl-dot
