// --test-device: a table for each device, one row a test.
#ifndef CLI_TEST_DEVICE_H
#define CLI_TEST_DEVICE_H

#include "../audit/arithmetic.h"
#include "../audit/kernels.h"
#include "devices.h"

// Prints the row, or else why its test could not be run.
static void show_finding(Run *run, Device *device, const Finding *finding) {
    Writer *out = &run->console.out;
    if (device_ok(device)) {
        put_line(out, "%-30s %-6s %10" PRIu64 " %10" PRIu64 "%s%s", finding->test,
                 finding->wrong ? "FAIL" : "ok", finding->cases, finding->wrong,
                 finding->wrong ? "  " : "", finding->smallest);
        run->status = worse(run->status, finding->wrong ? STATUS_REFUSED : STATUS_OK);
    } else {
        note("%s: %s could not be tested: %s failed with %s", device->info->name, finding->test,
             device->failed_call, cl_status_name(device->status));
        run->status = STATUS_MACHINE;
    }
    writer_flush(out);
}

static void test_arithmetic(Run *run, Device *device) {
    const bool is_full = run->options.values[OPTION_TEST_DEVICE] != NULL;
    Program program = {0};
    progress_say(&run->progress, "building the tests");
    build_for_audit(device, &program, &arithmetic_recipe);
    if (!device_ok(device))
        show_finding(run, device, &(Finding){.test = "its arithmetic"});
    progress_restart(&run->progress);
    for (uint32_t nth = 0; nth <= EXERCISES && device_ok(device); nth++) {
        const Finding finding = nth < EXERCISES
                                    ? run_exercise(device, &program, nth, is_full, &run->progress)
                                    : run_long_loops(device, &program);
        show_finding(run, device, &finding);
    }
    if (device_ok(device) && program.wants_saving)
        save_program(device, &program);
    device_reset(device);
    release_program(&program);
}

static void test_kernels(Run *run, Device *device) {
    for (const Kind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
        for (size_t i = 0; i < MAX_KIND_KERNELS && kind->kernels[i]; i++) {
            Shape shape;
            if (!kind->kernels[i]->recipe.find_shape(device->info, 0, &shape))
                continue; // it is for another kind of device
            const Finding finding = try_kernel(device, kind->kernels[i]);
            show_finding(run, device, &finding);
            device_reset(device);
        }
    }
}

static Status test_devices(Run *run) {
    Fleet *fleet = &run->fleet;
    if (!find_wanted_devices(fleet, &run->options)) {
        explain_missing_device(&fleet->list, &run->options);
        return STATUS_MACHINE;
    }
    for (size_t i = 0; i < fleet->list.count; i++) {
        if (!(fleet->in_use >> i & 1))
            continue;
        const DeviceInfo *info = &fleet->list.at[i];
        put_line(&run->console.out, "device %zu: %s (%s, driver %s)", i, info->name,
                 info->platform_name, info->driver_version);
        put_line(&run->console.out, "%-30s %-6s %10s %10s  %s", "test", "result", "cases", "wrong",
                 "smallest wrong case");
        writer_flush(&run->console.out);
        test_arithmetic(run, &fleet->devices[i]);
        test_kernels(run, &fleet->devices[i]);
    }
    return run->status;
}

#endif
