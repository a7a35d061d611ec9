// Prints the measured constants of a row of src/judge/estimate/cards.h, for the first GPU:
//
//     gcc -std=c99 -O2 bench/card/measure.c -lOpenCL -o build/measure-card
//     build/measure-card gpu
//
// The lines for sqrt, log and pow are not the card's. They give the weights in prices.hpp.
#include "../cl_peer.h"

#include "card.cl"

enum { DATA_WORDS = 1 << 27, FAR_MASK = (1 << 22) - 1, ALL_MASK = DATA_WORDS - 1 };

typedef enum {
    UNIT_CYCLES, // for one warp's operation, with every unit full
    CHIP_CYCLES, // the same, where the whole chip shares one part
    WAIT_CYCLES  // for one operation of a single warp
} Measure;

typedef struct {
    const char *constant, *kernel;
    Measure measure;
    cl_uint rounds, stride, mask;
    double parts; // the lines, sectors or turns of one operation
} SelfTest;

static const SelfTest self_tests[] = {
    {"integer", "integers", UNIT_CYCLES, 5000, 3, 5, 1},
    {"multiply", "multiplies", UNIT_CYCLES, 5000, 3, 5, 1},
    {"double_real", "doubles", UNIT_CYCLES, 5000, 3, 5, 1},
    {"special", "specials", UNIT_CYCLES, 500, 3, 5, 1},
    {"function", "functions", UNIT_CYCLES, 500, 3, 5, 1},
    {"sqrt", "roots", UNIT_CYCLES, 200, 3, 5, 1},
    {"log", "logarithms", UNIT_CYCLES, 200, 3, 5, 1},
    {"pow", "powers", UNIT_CYCLES, 200, 3, 5, 1},
    {"division", "divisions", UNIT_CYCLES, 500, 3, 5, 1},
    {"long_division", "long_divisions", UNIT_CYCLES, 500, 3, 5, 1},
    {"barrier", "barriers", UNIT_CYCLES, 500, 3, 5, 1},
    {"near_line", "near_loads", UNIT_CYCLES, 200, 2027, 7, 32},
    {"far_sector", "far_loads", UNIT_CYCLES, 200, 1, FAR_MASK, 4},
    {"far_line", "far_loads", UNIT_CYCLES, 60, 33, FAR_MASK, 32},
    {"stored_sector", "far_stores", UNIT_CYCLES, 200, 1, FAR_MASK, 4},
    {"stored_line", "far_stores", UNIT_CYCLES, 60, 33, FAR_MASK, 32},
    {"atomic_turn", "atomics", UNIT_CYCLES, 20, 9, (1 << 20) - 1, 32},
    {"hot_turn", "atomics", CHIP_CYCLES, 2, 1, 0, 32},
    {"memory_sector", "far_loads", CHIP_CYCLES, 200, 1, ALL_MASK, 4},
    {"lone_sector", "random_loads", CHIP_CYCLES, 20, 1, ALL_MASK, 32},
    {"step_wait", "integers", WAIT_CYCLES, 20000, 3, 5, 1},
    {"near_wait", "chase", WAIT_CYCLES, 2000, 32, 1023, 1},
    {"far_wait", "chase", WAIT_CYCLES, 4096, 32, (1 << 20) - 1, 1},
    {"memory_wait", "chase", WAIT_CYCLES, 1 << 17, 96, ALL_MASK, 1},
    {"barrier_wait", "barriers", WAIT_CYCLES, 20000, 3, 5, 1}};

typedef struct {
    Session session;
    cl_mem data;
    double hertz;
} Bench;

// The cycles of the best of three launches, from the call to the end of the wait.
static double time_self_test(const Bench *bench, const SelfTest *self_test, size_t groups,
                             size_t items) {
    cl_kernel kernel = build_kernel(bench->session, card_source, self_test->kernel);
    const size_t all = groups * items;
    double best = 1e9;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &bench->data);
    clSetKernelArg(kernel, 1, sizeof(cl_uint), &self_test->rounds);
    clSetKernelArg(kernel, 2, sizeof(cl_uint), &self_test->stride);
    clSetKernelArg(kernel, 3, sizeof(cl_uint), &self_test->mask);
    for (int turn = 0; turn < 3; turn++) {
        const double started = seconds_now();
        require(!clEnqueueNDRangeKernel(bench->session.queue, kernel, 1, NULL, &all, &items, 0,
                                        NULL, NULL) &&
                    !clFinish(bench->session.queue),
                self_test->kernel);
        const double seconds = seconds_now() - started;
        best = seconds < best ? seconds : best;
    }
    return best * bench->hertz;
}

// The cycles of an empty launch among others in a queue, by the card's own clock.
static double time_queued_launch(const Bench *bench) {
    enum { LAUNCHES = 1000 };
    static cl_event events[LAUNCHES];
    const Session session = bench->session;
    cl_command_queue queue =
        clCreateCommandQueue(session.context, session.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_kernel kernel = build_kernel(session, "kernel void empty(void) {}", "empty");
    const size_t items = 32;
    for (size_t i = 0; i < LAUNCHES; i++)
        require(
            !clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, &events[i]),
            "empty");
    return bench->hertz * seconds_of_launches(events, LAUNCHES) / LAUNCHES;
}

int main(int argc, char **argv) {
    Bench bench = {open_device(argc, argv), NULL, 0};
    cl_uint units = 0, megahertz = 0;
    char name[256] = "";
    clGetDeviceInfo(bench.session.device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    clGetDeviceInfo(bench.session.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    clGetDeviceInfo(bench.session.device, CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof megahertz,
                    &megahertz, NULL);
    void *zeros = calloc(DATA_WORDS, sizeof(cl_uint));
    require(zeros != NULL, "calloc");
    bench.data = make_buffer(bench.session, zeros, DATA_WORDS * sizeof(cl_uint));
    bench.hertz = megahertz * 1e6;
    free(zeros);
    printf(".name = \"%s\",\n.units = %u,\n.hertz = %g,\n", name, units, bench.hertz);

    // Small groups start as fast as they can be handed out. Of the largest, a unit holds two.
    const SelfTest nothing = {"", "nothing", CHIP_CYCLES, 0, 1, 1, 1};
    const double launch = time_self_test(&bench, &nothing, 1, 32), many = 1 << 13;
    printf(".launch = %.0f,\n", time_queued_launch(&bench));
    printf(".group_start = %.0f,\n",
           (time_self_test(&bench, &nothing, units << 13, 64) - launch) / many);
    printf(".group_wait = %.0f,\n",
           2 * (time_self_test(&bench, &nothing, units << 13, 1024) - launch) / many);

    for (const SelfTest *self_test = self_tests; self_test < self_tests + COUNT_OF(self_tests);
         self_test++) {
        const bool is_alone = self_test->measure == WAIT_CYCLES;
        const double cycles =
            time_self_test(&bench, self_test, is_alone ? 1 : 8 * units, is_alone ? 32 : 256) -
            launch;
        const double warps = is_alone ? 1 : self_test->measure == UNIT_CYCLES ? 64 : 64.0 * units;
        printf(".%s = %.3g,\n", self_test->constant,
               cycles / (8.0 * self_test->rounds * warps * self_test->parts));
    }
    return 0;
}
