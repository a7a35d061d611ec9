// A program's kernel gives mad24 a vector with over 24 bits in an entry. UB expected.
#include "base.h"
int main(void) {
    open_all();
    build("kernel void k(uint n, global uint *s) {\n"
          "    atomic_add(s, mad24((uint2)(n << 24), (uint2)1, (uint2)0).y >> 24);\n"
          "}\n");
    serve();
}
