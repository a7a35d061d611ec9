// A right program in the first C++ bindings, CL/cl.hpp, which calls its kernel through
// cl::make_kernel, and names local memory with cl::__local.
#define __CL_ENABLE_EXCEPTIONS // NOLINT: the bindings chose this name
#include <CL/cl.hpp>
#include <iostream>
static const char *source =
    "#include \"utils.h\"\n"
    "kernel void dots(uint n, uint k1, uint k2, global uint *out, local uint *spare) {\n"
    "    uint s = 0;\n"
    "    for (uint i = get_global_id(0); i < n; i += 64) s += encrypt(i, k1) * encrypt(i, k2);\n"
    "    atomic_add(out, s);\n"
    "}\n";
int main() { // NOLINT: a failed call is to end the program
    cl::Context context(CL_DEVICE_TYPE_GPU);
    cl::CommandQueue queue(context);
    cl::Program program(context, std::string(source), true);
    cl::make_kernel<cl_uint, cl_uint, cl_uint, cl::Buffer, cl::LocalSpaceArg> dots(program, "dots");
    for (cl_uint n, key1, key2; std::cin >> n >> key1 >> key2;) {
        cl_uint sum = 0;
        cl::Buffer out(context, CL_MEM_COPY_HOST_PTR, sizeof sum, &sum);
        dots(cl::EnqueueArgs(queue, cl::NDRange(64)), n, key1, key2, out, cl::__local(4));
        queue.enqueueReadBuffer(out, CL_TRUE, 0, sizeof sum, &sum);
        std::cout << sum << "\n";
    }
}
