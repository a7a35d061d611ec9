// Building a kernel program in a given shape, from the cache or from source.
#ifndef PROGRAM_H
#define PROGRAM_H

#include "history.h"
#include "ptx.h"

#include "../../utils.h"
#include "prelude.cl"

enum { MAX_OWN_SOURCES = 8, MAX_SOURCES = 2 + MAX_OWN_SOURCES, OPTION_BYTES = 256 };

// All that a program is built from.
typedef struct {
    const char *sources[MAX_OWN_SOURCES]; // they follow prelude.cl and utils.h
    const char *options;                  // they follow those of the shape
    const char *kernel_names[MAX_PROGRAM_KERNELS];
    ShapeFinder *find_shape;
    bool needs_int64;
} Recipe;

// The device's place for the recipe's program, which may not be built yet.
static inline Program *program_for(Device *device, const Recipe *recipe) {
    Program *program = device->programs;
    while (program->recipe && program->recipe != recipe)
        program++;
    program->recipe = recipe;
    return program;
}

// Returns how many there are.
static cl_uint list_sources(const Recipe *recipe, const char *sources[MAX_SOURCES]) {
    cl_uint count = 0;
    sources[count++] = prelude_source;
    sources[count++] = utils_source;
    for (size_t i = 0; i < MAX_OWN_SOURCES && recipe->sources[i]; i++)
        sources[count++] = recipe->sources[i];
    return count;
}

static void write_definitions(char options[OPTION_BYTES], const Recipe *recipe, const Shape *shape,
                              const DeviceInfo *info) {
    snprintf(options, OPTION_BYTES,
             "-DSTYLE=%d -DGROUP=%u -DLANES=%u -DTILE_ROWS=%u -DTILE_COLS=%u -DSTEP=%u "
             "-DIS_PLAIN=%d -DIS_PAIRED=%d -DHAS_MMA=%d -DHAS_WGMMA=%d %s",
             (int)shape->style, shape->group, shape->lanes, shape->tile_rows, shape->tile_cols,
             shape->step, shape->is_plain, shape->is_paired, info->has_mma, info->has_wgmma,
             recipe->options);
}

static void show_build_log(const Device *device, Program *program) {
    size_t size = 0;
    cl_device_id id = device->info->id;
    clGetProgramBuildInfo(program->handle, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(program->handle, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    fprintf(stderr, "clbatch: a kernel did not build for %s. The build log:\n%s\n",
            device->info->name, log ? log : "");
    free(log);
    program->log_was_shown = true;
}

static void compile(Device *device, const Program *program, const char *options) {
    now_doing("the OpenCL driver was building a kernel");
    CALL(device, clBuildProgram, program->handle, 1, &device->info->id, options, NULL, NULL);
    now_doing(NULL);
    claim_signals();
}

static void create_kernels(Device *device, Program *program, const Recipe *recipe,
                           const char *options) {
    compile(device, program, options);
    for (size_t i = 0; i < MAX_PROGRAM_KERNELS && recipe->kernel_names[i]; i++) {
        CREATE(device, program->kernels[i], clCreateKernel, program->handle,
               recipe->kernel_names[i]);
        // A kernel's limit can be below the device's, for instance for want of registers.
        size_t limit = 0;
        CALL(device, clGetKernelWorkGroupInfo, program->kernels[i], device->info->id,
             CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
        if (limit < program->shape.group)
            record_status(device, "clGetKernelWorkGroupInfo", CL_INVALID_WORK_GROUP_SIZE);
    }
}

// It is to be freed, and has a zero after it. NULL if there is none.
static unsigned char *read_binary(const Program *program, size_t *size) {
    clGetProgramInfo(program->handle, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL);
    unsigned char *binary = *size ? calloc(*size + 1, 1) : NULL;
    if (binary && clGetProgramInfo(program->handle, CL_PROGRAM_BINARIES, sizeof binary, &binary,
                                   NULL) == CL_SUCCESS)
        return binary;
    free(binary);
    return NULL;
}

static void build_binary(Device *device, Program *program, const Recipe *recipe,
                         const char *options, const unsigned char *binary, size_t size) {
    CREATE(device, program->handle, clCreateProgramWithBinary, device->context, 1,
           &device->info->id, &size, &binary, NULL);
    create_kernels(device, program, recipe, options);
}

// For a program that has its source. Any failure of the second build counts as a failed build.
static void build_for_hopper(Device *device, Program *program, const Recipe *recipe,
                             const char *options) {
    compile(device, program, options);
    if (!device_ok(device))
        return;
    size_t size = 0;
    unsigned char *ptx = read_binary(program, &size);
    char *mended = ptx ? mend_ptx((const char *)ptx, program->shape.is_paired) : NULL;
    if (mended) {
        release_program(program);
        build_binary(device, program, recipe, options, (const unsigned char *)mended,
                     strlen(mended));
    }
    if (!mended || !device_ok(device)) {
        device->status = CL_BUILD_PROGRAM_FAILURE;
        device->failed_call = "building for sm_90a";
    }
    free(mended);
    free(ptx);
}

// Any failure here only means that the source is compiled instead.
static bool load_cached(Device *device, Program *program, const Recipe *recipe,
                        const char *options) {
    size_t size = 0;
    unsigned char *binary = cache_load(device->settings.cache->folder, program->cache_key, &size);
    if (!binary)
        return false;
    build_binary(device, program, recipe, options, binary, size);
    free(binary);
    if (!device_ok(device))
        release_program(program);
    device->status = CL_SUCCESS;
    return program->handle != NULL;
}

// Whether a smaller shape might succeed where this status was given.
static bool refuses_shape(cl_int status) {
    return status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_WORK_GROUP_SIZE ||
           status == CL_INVALID_WORK_ITEM_SIZE || status == CL_OUT_OF_RESOURCES;
}

// What a program is built from, for one device and shape.
typedef struct {
    char options[2 * OPTION_BYTES];
    const char *sources[MAX_SOURCES];
    cl_uint source_count;
} Build;

// -w, because PoCL prints warnings straight to stderr. No kernel reads SIBLING: it gives each of
// PoCL's devices a program of its own, since PoCL may abort when two run the same one.
static Build describe_build(const Device *device, const Recipe *recipe, const Shape *shape) {
    Build build;
    char definitions[OPTION_BYTES];
    write_definitions(definitions, recipe, shape, device->info);
    snprintf(build.options, sizeof build.options, "-cl-std=CL1.2 -w %s -DSIBLING=%zu", definitions,
             device->settings.sibling);
    build.source_count = list_sources(recipe, build.sources);
    return build;
}

static uint64_t key_of_build(const DeviceInfo *info, const Build *build) {
    const char *const setting[] = {info->platform_name, info->name, info->version,
                                   info->driver_version, build->options};
    return hash_strings(hash_strings(HASH_START, setting, COUNT_OF(setting)), build->sources,
                        build->source_count);
}

// Reads the program's history, once. It goes by the name of its best shape.
static void recall_program(const Device *device, Program *program, const Recipe *recipe) {
    Shape shape;
    if (program->history_key || !keeps_history(device) ||
        !recipe->find_shape(device->info, 0, &shape))
        return;
    const Build build = describe_build(device, recipe, &shape);
    program->history_key = key_of_build(device->info, &build);
    program->history = load_history(device, program->history_key);
}

static void record_build(const Device *device, Program *program, const Recipe *recipe,
                         uint64_t outcome) {
    recall_program(device, program, recipe);
    if (program->history.build != outcome)
        store_history(device, program->history_key, program->history = (History){outcome, 0});
}

// Builds it in the shape of `program->rung`.
static void build_program(Device *device, Program *program, const Recipe *recipe) {
    const DeviceInfo *info = device->info;
    if (!recipe->find_shape(info, program->rung, &program->shape))
        record_status(device, "choosing a work-group size", CL_INVALID_WORK_GROUP_SIZE);
    if (!device_ok(device))
        return;
    Build build = describe_build(device, recipe, &program->shape);
    const char *options = build.options;

    program->wants_saving = false;
    if (device->settings.cache->folder && !keeps_history(device)) {
        program->cache_key = key_of_build(info, &build);
        if (load_cached(device, program, recipe, options))
            return;
        program->wants_saving = true;
    }
    CREATE(device, program->handle, clCreateProgramWithSource, device->context, build.source_count,
           build.sources, NULL);
    if (program->shape.style == STYLE_WGMMA && info->has_wgmma)
        build_for_hopper(device, program, recipe, options);
    else
        create_kernels(device, program, recipe, options);
    // An older driver may lack what the tensor cores need. That is no fault, and another kernel
    // runs.
    const bool has_failed = device->status == CL_BUILD_PROGRAM_FAILURE,
               is_refused = has_failed && program->shape.style >= STYLE_TENSOR;
    if (device_ok(device) || is_refused)
        record_build(device, program, recipe, is_refused ? BUILD_REFUSED : BUILD_CACHED);
    if (has_failed && !program->log_was_shown && (!is_refused || program->is_audited))
        show_build_log(device, program);
    if (!device_ok(device))
        release_program(program);
}

// To be called once the kernels have run: only then does PoCL's binary hold their machine code.
static void save_program(const Device *device, Program *program) {
    program->wants_saving = false;
    size_t size = 0;
    unsigned char *binary = read_binary(program, &size);
    if (binary)
        cache_store(device->settings.cache, program->cache_key, binary, size);
    free(binary);
}

#endif
