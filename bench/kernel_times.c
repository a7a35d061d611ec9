// Times each gemm kernel that the default device has, whatever the plan would choose. It reads
// lines `R C K`, and prints the table of tests/gemm-times.txt, to which costs.h is fitted.
#pragma GCC diagnostic ignored "-Wunused-function"
#include "../src/audit/finding.h"
#include "../src/kinds/table.h"
#include "../src/opencl/fleet.h"

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "kernel_times: %s\n", what);
    exit(EXIT_FAILURE);
}

// The microseconds for each line of a piece that should last a few milliseconds.
static double time_kernel(Device *device, const KernelRoute *kernel, Gemm gemm) {
    enum { ROUNDS = 3, MILLISECONDS = 3 };
    static Part parts[MAX_PIECE_PARTS];
    static Answer answers[MAX_PIECE_PARTS];
    Job job;
    set_gemm(&job, gemm);
    Piece piece = {.route = &kernel->route, .jobs = &job, .parts = parts, .answers = answers};
    const Part whole = whole_part(piece.route, &job);
    const double cost = piece.route->cost(&whole);
    const double wanted = MILLISECONDS * COST_OF_A_MILLISECOND / cost;
    while (piece.count < min64((uint64_t)wanted + 1, MAX_PIECE_PARTS))
        parts[piece.count++] = whole;
    piece.cost = cost * (double)piece.count;

    double least = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double started = seconds_now();
        kernel->run(device, program_for(device, &kernel->recipe), &piece);
        const double seconds = seconds_now() - started;
        least = round == 0 || seconds < least ? seconds : least;
    }
    require(device_ok(device), "a kernel did not run");
    require(same_answer(answers[piece.count - 1], answer_at_once(&gemm_formula, &job)),
            "a kernel gave a wrong answer");
    return 1e6 * least / (double)piece.count;
}

int main(void) {
    static const KernelRoute *const kernels[MAX_KIND_KERNELS] = GEMM_KERNELS;
    static Fleet fleet = {.max_memory = UINT64_C(1) << 30};
    find_devices(&fleet.list, (DeviceRequest){0});
    fleet_use(&fleet, default_device(&fleet.list, 0));
    require(fleet.in_use != 0, "there is no device");
    Device *const device = &fleet.devices[__builtin_ctzll(fleet.in_use)];

    printf("# Microseconds a line on an %s, by bench/kernel_times.c.\nR\tC\tK", device->info->name);
    for (size_t i = 0; i < MAX_KIND_KERNELS; i++) {
        if (route_on(device, kernels[i]) != kernels[i])
            continue;
        build_for_audit(device, program_for(device, &kernels[i]->recipe), &kernels[i]->recipe);
        printf("\t%s", kernels[i]->name);
    }
    for (Gemm gemm = {.key1 = 1, .key2 = 2};
         putchar('\n') != EOF &&
         scanf("%" SCNu32 " %" SCNu32 " %" SCNu32, &gemm.rows, &gemm.cols, &gemm.depth) == 3;) {
        printf("%" PRIu32 "\t%" PRIu32 "\t%" PRIu32, gemm.rows, gemm.cols, gemm.depth);
        for (size_t i = 0; i < MAX_KIND_KERNELS; i++) {
            gemm.is_float = strcmp(kernels[i]->recipe.options, FLOAT_OPTION) == 0;
            if (route_on(device, kernels[i]) == kernels[i])
                printf("\t%.4g", time_kernel(device, kernels[i], gemm));
        }
    }
    return EXIT_SUCCESS;
}
