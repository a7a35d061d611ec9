// For tools/lint: writes the text of each kernel program into a folder, and prints a line
// `FILE OPTION...` for each shape in which clbatch may build it.
#pragma GCC diagnostic ignored "-Wunused-function"
#include "../src/audit/arithmetic.h"
#include "../src/kinds/table.h"

// Between them these devices get every shape. The tensor shapes are listed with their stand-ins,
// since clang cannot read NVIDIA's assembly for this processor.
static const DeviceInfo devices[] = {
    {.type = CL_DEVICE_TYPE_CPU, .vector_width = 4},
    {.type = CL_DEVICE_TYPE_CPU, .vector_width = 8},
    {.type = CL_DEVICE_TYPE_CPU, .vector_width = 16},
    {.type = CL_DEVICE_TYPE_GPU,
     .max_group = 1024,
     .local_memory = 1 << 16,
     .is_nvidia = true,
     .has_mma = true,
     .has_wgmma = true},
};

static void list_builds(const Recipe *recipe, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file)
        exit(EXIT_FAILURE);
    const char *sources[MAX_SOURCES];
    const cl_uint count = list_sources(recipe, sources);
    for (cl_uint i = 0; i < count; i++)
        fputs(sources[i], file);
    fclose(file);

    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        Shape shape;
        for (size_t rung = 0; recipe->find_shape(&devices[i], rung, &shape); rung++) {
            char options[OPTION_BYTES];
            write_definitions(options, recipe, &shape, &(DeviceInfo){.has_mma = false});
            printf("%s %s\n", path, options);
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 2 || chdir(argv[1]) != 0)
        return EXIT_FAILURE;
    for (const Kind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
        for (size_t i = 0; i < MAX_KIND_KERNELS && kind->kernels[i]; i++) {
            char path[PATH_MAX];
            snprintf(path, sizeof path, "%s-%zu.cl", kind->name, i);
            list_builds(&kind->kernels[i]->recipe, path);
        }
    }
    list_builds(&arithmetic_recipe, "arithmetic.cl");
    return EXIT_SUCCESS;
}
