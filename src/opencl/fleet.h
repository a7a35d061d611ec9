// The devices of a run, and the opencl engine that works on them.
#ifndef FLEET_H
#define FLEET_H

#include "driver_cache.h"
#include "worker.h"

typedef struct {
    DeviceList list;
    KernelCache cache;
    uint64_t max_memory;         // for each device
    bool weighs_builds;          // a kernel is built only if that pays
    uint64_t in_use;             // one bit for each device of the list
    Device devices[MAX_WORKERS]; // by their index in the list
} Fleet;

// Sets up the chosen devices, which are opened when they are first needed.
static void fleet_use(Fleet *fleet, uint64_t chosen) {
    size_t pocl_devices = 0;
    fleet->in_use = chosen;
    for (size_t i = 0; i < fleet->list.count; i++) {
        const DeviceInfo *info = &fleet->list.at[i];
        if (!(chosen >> i & 1))
            continue;
        const uint64_t memory = min64(fleet->max_memory, info->memory / 4 * 3);
        const size_t sibling = is_pocl(info->platform_name) ? pocl_devices++ : 0;
        fleet->devices[i] = closed_device(
            info, (DeviceSettings){&fleet->cache, memory, sibling, false, fleet->weighs_builds});
    }
}

// Jobs are planned for this style. A lesser device takes the fallbacks of their routes.
static Style best_style(const Fleet *fleet) {
    Style best = STYLE_CPU;
    for (size_t i = 0; i < fleet->list.count; i++)
        if (fleet->in_use >> i & 1 && device_style(&fleet->list.at[i]) > best)
            best = device_style(&fleet->list.at[i]);
    return best;
}

// `choose_route` must give KernelRoutes. Returns false if there is no memory for a second device.
static bool start_opencl_engine(Engine *engine, Fleet *fleet, RouteChooser *choose_route) {
    engine_start(engine, "opencl", choose_route);
    for (size_t i = 0; i < fleet->list.count; i++) {
        if (!(fleet->in_use >> i & 1))
            continue;
        Worker worker = {.run = run_on_device, .context = &fleet->devices[i]};
        snprintf(worker.name, sizeof worker.name, "device %zu (%s)", i, fleet->list.at[i].name);
        set_limits(&worker);
        if (!engine_add_worker(engine, worker))
            return false;
    }
    return true;
}

static bool uses_untested_driver(const Fleet *fleet) {
    for (size_t i = 0; i < fleet->list.count; i++)
        if (fleet->in_use >> i & 1 && !is_tested_driver(&fleet->list.at[i]))
            return true;
    return false;
}

static bool uses_cpu(const Fleet *fleet) {
    for (size_t i = 0; i < fleet->list.count; i++)
        if (fleet->in_use >> i & 1 && fleet->list.at[i].type & CL_DEVICE_TYPE_CPU)
            return true;
    return false;
}

static void fleet_close(Fleet *fleet) {
    for (size_t i = 0; i < fleet->list.count; i++)
        if (fleet->in_use >> i & 1) {
            remember_unmet_demand(&fleet->devices[i]);
            device_close(&fleet->devices[i]);
        }
    pack_driver_cache(&fleet->cache);
    fleet->in_use = 0;
}

#endif
