// Small programs for testing the estimate on what a lone kernel cannot show: long series of short
// launches, and images. bench/program_estimates.py runs them.
//
//     programs gpu|cpu KERNEL WIDTH HEIGHT LAUNCHES buffer|bytes|float|floats
//
// It prints the seconds of the launches by the device's clock.
#include "../cl_peer.h"

#include "programs.cl"

enum { MOST_LAUNCHES = 4096 };

static cl_mem make_array(Session session, const char *kind, const size_t sides[2]) {
    const uint32_t words = (uint32_t)(sides[0] * sides[1]) * (strcmp(kind, "floats") ? 1 : 4);
    float *contents = generate_matrix(1, words, 1);
    const cl_image_format format = {strcmp(kind, "float") ? CL_RGBA : CL_R,
                                    strcmp(kind, "bytes") ? CL_FLOAT : CL_UNORM_INT8};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = sides[0], .image_height = sides[1]};
    cl_mem array = strcmp(kind, "buffer") ? clCreateImage(session.context, CL_MEM_COPY_HOST_PTR,
                                                          &format, &shape, contents, NULL)
                                          : make_buffer(session, contents, words * sizeof(float));
    free(contents);
    require(array != NULL, "clCreateImage");
    return array;
}

int main(int argc, char **argv) {
    require(argc == 7, "reading the arguments");
    const Session session = open_device(2, argv);
    const size_t sides[2] = {strtoul(argv[3], NULL, 10), strtoul(argv[4], NULL, 10)},
                 group[2] = {sides[1] > 1 ? 16 : 256, sides[1] > 1 ? 16 : 1};
    const cl_int launches = (cl_int)min64(strtoul(argv[5], NULL, 10), MOST_LAUNCHES);
    cl_command_queue queue =
        clCreateCommandQueue(session.context, session.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_kernel kernel = build_kernel(session, programs_source, argv[2]);
    cl_mem arrays[2] = {make_array(session, argv[6], sides), make_array(session, argv[6], sides)};

    static cl_event events[MOST_LAUNCHES];
    for (cl_int step = 0; step < launches; step++) {
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &arrays[step % 2]);
        clSetKernelArg(kernel, 1, sizeof(cl_mem), &arrays[1 - step % 2]);
        clSetKernelArg(kernel, 2, sizeof step, &step);
        require(
            !clEnqueueNDRangeKernel(queue, kernel, 2, NULL, sides, group, 0, NULL, &events[step]),
            "clEnqueueNDRangeKernel");
    }
    printf("%.6f\n", seconds_of_launches(events, (cl_uint)launches));
    return EXIT_SUCCESS;
}
