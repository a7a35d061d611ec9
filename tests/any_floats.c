// Runs the default device's kernel for large float32 products on other entries than a job's.
//
//     any_floats bell|positive|mixed R C K    prints the kernel, its error, the error of a loop of
//                                             fused multiply-adds, and its time in seconds
//     any_floats X Y K                        prints the sum of K products of the floats X and Y
//
// KERNEL may name another float32 kernel, as --stats does.
//
// An error is measured against doubles, on a sample of P, as a share of the sum of the terms'
// sizes. It is the root of the mean square, in units of 2^-24.
#pragma GCC diagnostic ignored "-Wunused-function"
#include "../src/audit/finding.h"
#include "../src/kinds/table.h"
#include "../src/opencl/fleet.h"

#include <math.h>

#include "any_floats.cl"

typedef struct {
    const char *name;
    uint32_t (*bits)(uint32_t nth, uint32_t key);
} Entries;

static const Entries all_entries[] = {{"bell", bell_bits},
                                      {"positive", positive_bits},
                                      {"mixed", mixed_bits},
                                      {"constant", constant_bits}};

typedef union {
    float value;
    uint32_t bits;
} Float;

typedef struct {
    const Entries *entries;
    Job job;
    Device *device;
    const KernelRoute *route;
    Program program;
} SelfTest;

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "any_floats: %s\n", what);
    exit(EXIT_FAILURE);
}

static void build(SelfTest *self_test) {
    static Fleet fleet = {.max_memory = UINT64_C(1) << 30};
    find_devices(&fleet.list, (DeviceRequest){0});
    fleet_use(&fleet, default_device(&fleet.list, 0));
    require(fleet.in_use != 0, "there is no device");
    Device *const device = self_test->device = &fleet.devices[__builtin_ctzll(fleet.in_use)];
    static const KernelRoute *const kernels[MAX_KIND_KERNELS] = GEMM_KERNELS;
    const char *named = getenv("KERNEL");
    self_test->route = named ? NULL : gemm_choices[best_style(&fleet)][true][FOR_LARGEST];
    for (size_t i = 0; named && i < MAX_KIND_KERNELS; i++)
        self_test->route = strcmp(kernels[i]->name, named) == 0 ? kernels[i] : self_test->route;
    require(self_test->route != NULL, "set CLBATCH_SHAPE, or use a GPU");

    Recipe recipe = self_test->route->recipe;
    char *source = NULL, *options = NULL;
    require(asprintf(&source, "%s%s", recipe.sources[0], any_floats_source) > 0 &&
                asprintf(&options, "%s -DENTRY_BITS=%s_bits", recipe.options,
                         self_test->entries->name) > 0,
            "there is no memory");
    recipe.sources[0] = source;
    recipe.options = options;
    build_for_audit(device, &self_test->program, &recipe);
    require(device_ok(device), "the kernel did not build");
    free(source);
    free(options);
}

// If there is a block, P stays in the device's buffer. Returns the seconds taken.
static double multiply(SelfTest *self_test, uint32_t *block) {
    const Route *route = &self_test->route->route;
    Part whole = whole_part(route, &self_test->job);
    whole.job = 0;
    const double started = seconds_now();
    self_test->route->run(self_test->device, &self_test->program,
                          &(Piece){.route = route,
                                   .jobs = &self_test->job,
                                   .count = 1,
                                   .parts = &whole,
                                   .cost = route->cost(&whole),
                                   .answers = &(Answer){0},
                                   .blocks = block ? &block : NULL});
    require(device_ok(self_test->device), "the kernel did not run");
    return seconds_now() - started;
}

static float entry_of_p(const SelfTest *self_test, uint32_t row, uint32_t col) {
    const Placement place =
        (self_test->route->run == run_fused_gemms ? locate_fused
                                                  : locate_tiled)(self_test->device->table);
    float entry = 0;
    download_at(self_test->device, BUFFER_P,
                (row * place.row_step + col * place.col_step) * sizeof entry, &entry, sizeof entry);
    return entry;
}

static void print_errors(const SelfTest *self_test) {
    enum { SAMPLES = 2000 };
    const Gemm gemm = gemm_of(&self_test->job);
    double kernel = 0, loop = 0;
    for (uint32_t nth = 0; nth < SAMPLES; nth++) {
        const uint32_t row = random_word(nth, 1) % gemm.rows, col = random_word(nth, 2) % gemm.cols;
        double exact = 0, size = 0;
        float fused = 0;
        for (uint32_t k = 0; k < gemm.depth; k++) {
            const Float a = {.bits = self_test->entries->bits(row * gemm.depth + k, gemm.key1)},
                        b = {.bits = self_test->entries->bits(k * gemm.cols + col, gemm.key2)};
            exact += (double)a.value * (double)b.value;
            size += fabs((double)a.value * (double)b.value);
            fused = fmaf(a.value, b.value, fused);
        }
        kernel += pow(((double)entry_of_p(self_test, row, col) - exact) / size, 2);
        loop += pow(((double)fused - exact) / size, 2);
    }
    printf("%.3f\t%.3f\t", 0x1p24 * sqrt(kernel / SAMPLES), 0x1p24 * sqrt(loop / SAMPLES));
}

static uint32_t number(const char *text) {
    return (uint32_t)strtoul(text, NULL, 10);
}

static uint32_t bits_of(const char *text) {
    return (Float){strtof(text, NULL)}.bits;
}

int main(int argc, char **argv) {
    enum { ROUNDS = 10 };
    require(argc == 4 || argc == 5, "see the head of any_floats.c");
    static SelfTest self_test = {.entries = all_entries};
    while (self_test.entries + 1 < all_entries + COUNT_OF(all_entries) &&
           strcmp(self_test.entries->name, argv[1]) != 0)
        self_test.entries++;
    const Gemm gemm = argc == 4
                          ? (Gemm){1, 1, number(argv[3]), bits_of(argv[1]), bits_of(argv[2]), true}
                          : (Gemm){number(argv[2]), number(argv[3]), number(argv[4]),
                                   0x9E3779B9,      0x7F4A7C15,      true};
    set_gemm(&self_test.job, gemm);
    build(&self_test);

    uint32_t *block = calloc((size_t)gemm.rows * gemm.cols, sizeof *block);
    require(block != NULL, "there is no memory");
    double seconds = multiply(&self_test, block);
    free(block);
    if (argc == 4) {
        printf("%a\n", (double)entry_of_p(&self_test, 0, 0));
        return EXIT_SUCCESS;
    }
    printf("%s\t", self_test.route->name);
    print_errors(&self_test);
    if (self_test.device->info->type & CL_DEVICE_TYPE_GPU) { // a stand-in's time is of no interest
        seconds = 0;
        for (int round = 0; round < ROUNDS; round++)
            seconds += multiply(&self_test, NULL) / ROUNDS;
    }
    printf("%.6f\n", seconds);
    return EXIT_SUCCESS;
}
