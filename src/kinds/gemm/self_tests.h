// The products with known answers that the gemm kernels must give first.
#ifndef GEMM_SELF_TESTS_H
#define GEMM_SELF_TESTS_H

#include "../../opencl/route.h"
#include "formula.h"
#include "text.h"

static void add_gemm_self_test(SelfTests *self_tests, uint32_t rows, uint32_t cols, uint32_t depth,
                               bool is_float) {
    Job job;
    set_gemm(&job, (Gemm){rows, cols, depth, 0x9E3779B9, 0x7F4A7C15, is_float});
    add_self_test(self_tests, &job, answer_at_once(&gemm_formula, &job), write_gemm);
}

// One is narrow and deep enough for two ways, and one is turned and reaches into all four quarters
// of the smaller tiles.
static void list_gemm_self_tests(SelfTests *self_tests, bool is_float) {
    add_gemm_self_test(self_tests, 3, 5, 90, is_float);
    add_gemm_self_test(self_tests, 61, 50, 35, is_float);
}

static void list_float_self_tests(SelfTests *self_tests) {
    list_gemm_self_tests(self_tests, true);
}

static void list_uint_self_tests(SelfTests *self_tests) {
    list_gemm_self_tests(self_tests, false);
}

// The second reaches every band and bunch of a tile, each of which has code of its own.
static void list_mma_self_tests(SelfTests *self_tests, bool is_float) {
    add_gemm_self_test(self_tests, 3, 5, 90, is_float);
    add_gemm_self_test(self_tests, 61, 59, 35, is_float);
}

static void list_float_mma_self_tests(SelfTests *self_tests) {
    list_mma_self_tests(self_tests, true);
}

static void list_uint_mma_self_tests(SelfTests *self_tests) {
    list_mma_self_tests(self_tests, false);
}

// Each of the two passes has code of its own for 16, 32, 48 and 64 rows. The fourth goes through
// all the stages, and the last is tall.
static void list_fused_wgmma_self_tests(SelfTests *self_tests, bool is_float) {
    add_gemm_self_test(self_tests, 13, 130, 35, is_float);
    add_gemm_self_test(self_tests, 29, 131, 9, is_float);
    add_gemm_self_test(self_tests, 140, 45, 19, is_float);
    add_gemm_self_test(self_tests, 61, 200, 133, is_float);
    add_gemm_self_test(self_tests, 131, 125, 35, is_float);
}

static void list_float_fused_wgmma_self_tests(SelfTests *self_tests) {
    list_fused_wgmma_self_tests(self_tests, true);
}

static void list_uint_fused_wgmma_self_tests(SelfTests *self_tests) {
    list_fused_wgmma_self_tests(self_tests, false);
}

// The first has just enough tiles to go through panels. The second is generated inside multiply,
// and is deep enough to be split, so it reaches the kernel that adds up planes.
static void list_tiled_self_tests(SelfTests *self_tests, bool is_float) {
    add_gemm_self_test(self_tests, 385, 386, 17, is_float);
    add_gemm_self_test(self_tests, 3, 5, 160, is_float);
}

static void list_tiled_float_self_tests(SelfTests *self_tests) {
    list_tiled_self_tests(self_tests, true);
}

static void list_tiled_uint_self_tests(SelfTests *self_tests) {
    list_tiled_self_tests(self_tests, false);
}

// Here every product goes through panels.
static void list_tiled_mma_self_tests(SelfTests *self_tests) {
    add_gemm_self_test(self_tests, 61, 50, 35, false);
    add_gemm_self_test(self_tests, 3, 5, 160, false);
}

// Between them these have every width of tile, each of which has code of its own. The first is
// split. It and the second are generated inside multiply. The third is turned, has one panel and
// goes through all the stages. The last has both panels, which just fit in the least --max-memory.
static void list_wgmma_self_tests(SelfTests *self_tests, bool is_float) {
    add_gemm_self_test(self_tests, 3, 5, 130, is_float);
    add_gemm_self_test(self_tests, 70, 67, 3, is_float);
    add_gemm_self_test(self_tests, 33, 386, 125, is_float);
    add_gemm_self_test(self_tests, 386, 385, 90, is_float);
}

static void list_float_wgmma_self_tests(SelfTests *self_tests) {
    list_wgmma_self_tests(self_tests, true);
}

static void list_uint_wgmma_self_tests(SelfTests *self_tests) {
    list_wgmma_self_tests(self_tests, false);
}

#endif
