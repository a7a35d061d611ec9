// It asks for OpenCL C 2.0, as the C++ bindings do by default. PoCL 7 refuses that. AC expected.
#include "base.h"
int main(void) {
    open_all();
    source(good);
    OK(clBuildProgram(prog, 0, 0, "-cl-std=CL2.0", 0, 0));
    kernel();
    serve();
}
