// The command line.
#ifndef OPTIONS_H
#define OPTIONS_H

#include "../opencl/discovery.h"
#include "../text/quote.h"
#include "generate.h"

#include <getopt.h>

typedef enum { ENGINE_OPENCL, ENGINE_OPENMP, ENGINE_FORMULA, ENGINE_NONE } EngineId;

static const char *const engine_names[] = {"opencl", "openmp", "formula"};

// In the order of long_options.
typedef enum {
    OPTION_ENGINE,
    OPTION_VERIFY,
    OPTION_DEVICE,
    OPTION_MAX_MEMORY,
    OPTION_KERNEL_CACHE,
    OPTION_STATS,
    OPTION_DUMP,
    OPTION_CHECK,
    OPTION_GENERATE,
    OPTION_COUNT,
    OPTION_SEED,
    OPTION_MIN_SIZE,
    OPTION_MAX_SIZE,
    OPTION_LIST_DEVICES,
    OPTION_HELP,
    OPTION_VERSION,
    OPTIONS_IN_ALL
} OptionId;

static const struct option long_options[OPTIONS_IN_ALL + 1] = {
    {"engine", required_argument, NULL, OPTION_ENGINE},
    {"verify", optional_argument, NULL, OPTION_VERIFY},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"max-memory", required_argument, NULL, OPTION_MAX_MEMORY},
    {"kernel-cache", required_argument, NULL, OPTION_KERNEL_CACHE},
    {"stats", no_argument, NULL, OPTION_STATS},
    {"dump", no_argument, NULL, OPTION_DUMP},
    {"check", required_argument, NULL, OPTION_CHECK},
    {"generate", required_argument, NULL, OPTION_GENERATE},
    {"count", required_argument, NULL, OPTION_COUNT},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"min-size", required_argument, NULL, OPTION_MIN_SIZE},
    {"max-size", required_argument, NULL, OPTION_MAX_SIZE},
    {"list-devices", no_argument, NULL, OPTION_LIST_DEVICES},
    {"help", no_argument, NULL, OPTION_HELP},
    {"version", no_argument, NULL, OPTION_VERSION},
};

typedef struct {
    bool given[OPTIONS_IN_ALL];
    const char *values[OPTIONS_IN_ALL]; // as typed, or NULL
    EngineId engine, verifier;
    DeviceRequest devices;
    uint64_t max_memory;
    GenerateRequest generate;
    char *const *files;
    size_t file_count;
} Options;

// ---- values -------------------------------------------------------------------------------------

// Reads the decimal number that `text` starts with. Returns what follows it, or NULL.
static const char *read_decimal(const char *text, uint64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && errno == 0 ? end : NULL;
}

static bool read_whole_decimal(const char *text, uint64_t *value) {
    const char *end = read_decimal(text, value);
    return end && !*end;
}

// The index of `text` among the names, or `count`.
static size_t find_name(const char *text, const char *const *names, size_t count) {
    size_t i = 0;
    while (i < count && strcasecmp(text, names[i]) != 0)
        i++;
    return i;
}

static bool read_size(const char *text, uint64_t *size) {
    static const char *const suffixes[] = {"", "K", "M", "G"};
    const char *suffix = read_decimal(text, size);
    const size_t power = suffix ? find_name(suffix, suffixes, COUNT_OF(suffixes)) : SIZE_MAX;
    if (power >= COUNT_OF(suffixes))
        return false;
    const uint64_t unit = UINT64_C(1) << 10 * power;
    return !__builtin_mul_overflow(*size, unit, size) && *size >= 1 << 20;
}

static bool read_device_list(const char *text, DeviceRequest *request) {
    static const char *const names[] = {"gpu", "cpu", "all"};
    static const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU,
                                           CL_DEVICE_TYPE_ALL};
    *request = (DeviceRequest){0};
    do {
        const size_t length = strcspn(text, ",");
        char item[24] = "";
        memcpy(item, text, length < sizeof item ? length : 0);
        const size_t name = find_name(item, names, COUNT_OF(names));
        uint64_t index = 0;
        if (name < COUNT_OF(names))
            request->types |= types[name];
        else if (!read_whole_decimal(item, &index))
            return false;
        else if (index < MAX_WORKERS)
            request->indices |= UINT64_C(1) << index;
        else
            request->past_the_list = true;
        text += length;
    } while (*text++);
    return true;
}

// Returns false, after saying what the option takes instead of its value.
static bool refuse_value(const Options *options, OptionId id, const char *wanted) {
    const char *value = options->values[id];
    note("--%s takes %s, not '%s'", long_options[id].name, wanted,
         quote(value, strlen(value)).text);
    return false;
}

static bool read_count(const Options *options, OptionId id, uint64_t least, uint64_t *count) {
    return (read_whole_decimal(options->values[id], count) && *count >= least) ||
           refuse_value(options, id,
                        least ? "a whole number in decimal, 1 or more"
                              : "a whole number in decimal");
}

static bool read_value(Options *options, OptionId id) {
    const char *value = options->values[id];
    GenerateRequest *generate = &options->generate;
    switch (id) {
    case OPTION_ENGINE:
        options->engine = (EngineId)find_name(value, engine_names, ENGINE_NONE);
        return options->engine != ENGINE_NONE ||
               refuse_value(options, id, "opencl, openmp or formula");
    case OPTION_VERIFY:
        options->verifier = (EngineId)find_name(value, engine_names, ENGINE_NONE);
        return options->verifier == ENGINE_OPENMP || options->verifier == ENGINE_FORMULA ||
               refuse_value(options, id, "formula or openmp");
    case OPTION_DEVICE:
        return read_device_list(value, &options->devices) ||
               refuse_value(options, id,
                            "indices from --list-devices, such as 0 or 0,2, or gpu, cpu or all");
    case OPTION_MAX_MEMORY:
        return read_size(value, &options->max_memory) ||
               refuse_value(options, id,
                            "a size of at least 1M, such as 512M or 2G (suffixes K, M and G)");
    case OPTION_GENERATE:
        generate->kind = find_kind(value);
        return generate->kind || strcasecmp(value, "mixed") == 0 ||
               refuse_value(options, id, kind_names_or("mixed").text);
    case OPTION_COUNT:
        return read_count(options, id, 0, &generate->count);
    case OPTION_SEED:
        return read_count(options, id, 0, &generate->seed);
    case OPTION_MIN_SIZE:
        return read_count(options, id, 0, &generate->min_size);
    case OPTION_MAX_SIZE:
        return read_count(options, id, 1, &generate->max_size);
    default:
        return *value || refuse_value(options, id, "a path");
    }
}

// ---- combinations -------------------------------------------------------------------------------

// The option that says what the run does, for each option that depends on one.
static OptionId mode_of(OptionId id) {
    if (id >= OPTION_GENERATE && id <= OPTION_MAX_SIZE)
        return OPTION_GENERATE;
    return id == OPTION_LIST_DEVICES ? OPTION_LIST_DEVICES : OPTION_ENGINE;
}

static bool options_suit_mode(const Options *options) {
    const OptionId mode = options->given[OPTION_GENERATE]       ? OPTION_GENERATE
                          : options->given[OPTION_LIST_DEVICES] ? OPTION_LIST_DEVICES
                                                                : OPTION_ENGINE;
    for (OptionId id = 0; id < OPTION_HELP; id++) {
        if (!options->given[id] || mode_of(id) == mode)
            continue;
        if (mode == OPTION_ENGINE)
            note("--%s needs --generate", long_options[id].name);
        else
            note("--%s cannot be used with --%s", long_options[id].name, long_options[mode].name);
        return false;
    }
    if (mode != OPTION_ENGINE && options->file_count > 0)
        note("--%s reads no FILE", long_options[mode].name);
    return mode == OPTION_ENGINE || options->file_count == 0;
}

static bool reads_stdin(const Options *options) {
    for (size_t i = 0; i < options->file_count; i++)
        if (strcmp(options->files[i], "-") == 0)
            return true;
    return options->file_count == 0;
}

// Returns NULL, or what cannot be.
static const char *find_conflict(const Options *options) {
    const GenerateRequest *generate = &options->generate;
    const char *judged = options->values[OPTION_CHECK];
    if (options->engine != ENGINE_OPENCL && options->given[OPTION_DEVICE])
        return "--device needs the opencl engine";
    if (options->engine != ENGINE_OPENCL && options->given[OPTION_KERNEL_CACHE])
        return "--kernel-cache needs the opencl engine";
    if (options->engine == ENGINE_FORMULA && options->given[OPTION_DUMP])
        return "--dump needs the opencl or openmp engine: formula never forms P";
    if (options->engine == options->verifier)
        return "an engine cannot verify itself; name the other in --verify=formula|openmp";
    if (judged && strcmp(judged, "-") == 0 && reads_stdin(options))
        return "--check - takes standard input, so the input must be a FILE";
    if (generate->max_size && generate->min_size > generate->max_size)
        return "--min-size is above --max-size";
    return NULL;
}

static bool min_size_is_possible(const GenerateRequest *request) {
    for (const Kind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
        if (asks_for(request, kind) && request->min_size > kind->sizes->largest_minimum) {
            note("--min-size may be at most %" PRIu64 " for %s, since %s",
                 kind->sizes->largest_minimum, kind->name, kind->sizes->reason);
            return false;
        }
    }
    return true;
}

// Returns false after saying what is wrong.
static bool parse_options(Options *options, int argc, char **argv) {
    static char program_name[] = "clbatch"; // for getopt's own messages
    argv[0] = program_name;
    *options = (Options){
        .verifier = ENGINE_NONE, .max_memory = 1 << 30, .generate = {.count = 100, .seed = 1}};

    for (int id; (id = getopt_long(argc, argv, "", long_options, NULL)) != -1;) {
        if (id >= OPTIONS_IN_ALL)
            return false;
        options->given[id] = true;
        options->values[id] = id == OPTION_VERIFY && !optarg ? "formula" : optarg;
        if (options->values[id] && !read_value(options, (OptionId)id))
            return false;
    }
    options->files = argv + optind;
    options->file_count = (size_t)(argc - optind);
    if (options->given[OPTION_HELP] || options->given[OPTION_VERSION])
        return true;
    if (!options_suit_mode(options))
        return false;
    const char *conflict = find_conflict(options);
    if (conflict)
        note("%s", conflict);
    return !conflict && min_size_is_possible(&options->generate);
}

#endif
