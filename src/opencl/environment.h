// What drivers need of the environment. They read it as they load and then start threads, after
// which setenv is unsafe. So all is set first, before we know which drivers there are.
#ifndef OPENCL_ENVIRONMENT_H
#define OPENCL_ENVIRONMENT_H

#include "../os/folders.h"

// Whether `folder`/`inner` can be written, or else made. It makes nothing.
static bool could_write(const char *folder, const char *inner) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, inner);
    while (strlen(path) > strlen(folder) && access(path, F_OK) != 0 && errno == ENOENT)
        *strrchr(path, '/') = '\0';
    return access(path, W_OK | X_OK) == 0;
}

static bool pocl_has_cache(const char *home) {
    const char *cache = getenv("XDG_CACHE_HOME");
    if (cache && *cache)
        return make_folder(cache, 0700) && could_write(cache, "pocl/kcache");
    return could_write(home, ".cache/pocl/kcache");
}

static void lend_temporary_folder(const char *variable) {
    if (!getenv(variable) && temporary_folder())
        setenv(variable, temporary_folder(), 0);
}

static void prepare_environment(void) {
    // The ocl-icd loader would wake every platform to sort them.
    setenv("OCL_ICD_PLATFORM_SORT", "none", 0);
    // NVIDIA's driver would set up eight hardware queues, a quarter of its start-up. We use one.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);

    // A judge's sandbox has no PATH and no home. Without the first PoCL aborts, since it runs ld.
    // Without a cache folder PoCL lists no devices, and NVIDIA takes two seconds to open one.
    setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 0);
    const char *home = getenv("HOME");
    home = home && *home ? home : "/nonexistent";
    if (!pocl_has_cache(home))
        lend_temporary_folder("POCL_CACHE_DIR");
    if (!could_write(home, ".nv/ComputeCache"))
        lend_temporary_folder("CUDA_CACHE_PATH");
}

#endif
