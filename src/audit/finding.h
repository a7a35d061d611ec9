// What one test of a device found: a row of the table that --test-device prints.
#ifndef AUDIT_FINDING_H
#define AUDIT_FINDING_H

#include "../opencl/route.h"

typedef struct {
    char test[64];
    uint64_t cases, wrong;
    char smallest[256]; // the smallest wrong case, with what was expected and what came
} Finding;

// Builds the best shape that the device will take. A failure shows in the device's status.
static void build_for_audit(Device *device, Program *program, const Recipe *recipe) {
    program->is_audited = true;
    device_open(device);
    build_program(device, program, recipe);
    for (Shape smaller; refuses_shape(device->status) &&
                        recipe->find_shape(device->info, ++program->rung, &smaller);) {
        device_reset(device);
        build_program(device, program, recipe);
    }
}

#endif
