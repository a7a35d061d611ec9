// OpenBLAS's sgemm. Generating and signing are not timed.
#include "peer.h"

#include <cblas.h>

int main(void) {
    const Product product = read_product();
    const int rows = (int)product.rows, cols = (int)product.cols, depth = (int)product.depth;
    float *a = generate_matrix(product.rows, product.depth, 1);
    float *b = generate_matrix(product.depth, product.cols, 2);
    float *p = generate_matrix(product.rows, product.cols, 0);

    double started = 0;
    for (uint32_t i = 0; i <= product.repeats; i++) { // the first warms up
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, cols, depth, 1, a, depth, b,
                    cols, 0, p, cols);
        started = i == 0 ? seconds_now() : started;
    }
    report_seconds(seconds_now() - started);
    fprintf(stderr, "note %s kernels\n", openblas_get_corename());
    print_signatures(product, p);
    free(a);
    free(b);
    free(p);
    return 0;
}
