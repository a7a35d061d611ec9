// CLBlast's sgemm, as shipped. Generating, copying and signing are not timed.
#include "cl_peer.h"

#include <clblast_c.h>

static cl_mem upload_matrix(Session session, uint32_t rows, uint32_t cols, uint32_t key) {
    float *matrix = generate_matrix(rows, cols, key);
    cl_mem buffer = make_buffer(session, matrix, sizeof *matrix * rows * cols);
    free(matrix);
    return buffer;
}

static void multiply(Session session, Product product, cl_mem a, cl_mem b, cl_mem p) {
    for (uint32_t i = 0; i < product.repeats; i++)
        require(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo,
                             product.rows, product.cols, product.depth, 1, a, 0, product.depth, b,
                             0, product.cols, 0, p, 0, product.cols, &session.queue,
                             NULL) == CLBlastSuccess,
                "CLBlastSgemm");
    require(clFinish(session.queue) == CL_SUCCESS, "clFinish");
}

int main(int argc, char **argv) {
    const Session session = open_device(argc, argv);
    const Product product = read_product();
    cl_mem a = upload_matrix(session, product.rows, product.depth, 1);
    cl_mem b = upload_matrix(session, product.depth, product.cols, 2);
    cl_mem p = upload_matrix(session, product.rows, product.cols, 0);

    // The first call compiles the kernels.
    multiply(session, (Product){product.rows, product.cols, product.depth, 1}, a, b, p);
    const double started = seconds_now();
    multiply(session, product, a, b, p);
    report_seconds(seconds_now() - started);

    const size_t size = sizeof(float) * product.rows * product.cols;
    float *entries = malloc(size);
    require(entries &&
                !clEnqueueReadBuffer(session.queue, p, CL_TRUE, 0, size, entries, 0, NULL, NULL),
            "reading P");
    print_signatures(product, entries);
    free(entries);
    return 0;
}
