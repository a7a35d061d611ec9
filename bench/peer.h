// What the peers share. A peer prints its answers on stdout, and on stderr the seconds that they
// took, start-up aside.
#ifndef PEER_H
#define PEER_H

#include "../src/core/base.h"

#include "../src/kinds/gemm/definition.cl"

static inline void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "%s failed\n", what);
        exit(EXIT_FAILURE);
    }
}

static inline void report_seconds(double seconds) {
    fprintf(stderr, "seconds %.6f\n", seconds);
}

static inline bool read_dot(uint64_t *length, uint32_t *key1, uint32_t *key2) {
    return scanf("%" SCNu64 " %" SCNu32 " %" SCNu32, length, key1, key2) == 3;
}

// A gemm peer's input is one line, `gemm R C K`, repeated.
typedef struct {
    uint32_t rows, cols, depth, repeats;
} Product;

static inline Product read_product(void) {
    Product product = {0};
    while (scanf(" gemm %" SCNu32 " %" SCNu32 " %" SCNu32, &product.rows, &product.cols,
                 &product.depth) == 3)
        product.repeats++;
    require(product.rows && product.cols && product.depth, "reading the input");
    return product;
}

static inline float *generate_matrix(uint32_t rows, uint32_t cols, uint32_t key) {
    float *matrix = malloc(sizeof *matrix * rows * cols);
    require(matrix != NULL, "malloc");
#pragma omp parallel for
    for (uint32_t i = 0; i < rows; i++)
        for (uint32_t j = 0; j < cols; j++)
            matrix[(size_t)i * cols + j] = (float)small_entry(matrix_entry(i, j, cols, key));
    return matrix;
}

static inline void print_signatures(Product product, const float *p) {
    uint32_t signature = 0;
    for (uint32_t i = 0; i < product.rows; i++)
        for (uint32_t j = 0; j < product.cols; j++)
            signature += row_weight(i) * col_weight(j) * (uint32_t)p[(size_t)i * product.cols + j];
    for (uint32_t i = 0; i < product.repeats; i++)
        printf("%" PRIu32 "\n", signature);
}

#endif
