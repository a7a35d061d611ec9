// The command line.
#ifndef OPTIONS_H
#define OPTIONS_H

#include "../judge/judge.h"
#include "generate.h"
#include "values.h"

#include <getopt.h>

typedef enum { ENGINE_OPENCL, ENGINE_OPENMP, ENGINE_FORMULA, ENGINE_NONE } EngineId;

static const char *const engine_names[] = {"opencl", "openmp", "formula", "none"};

typedef enum {
    // Each of these says what the run does. With none of them, it answers its input.
    OPTION_GENERATE,
    OPTION_JUDGE,
    OPTION_TEMPLATE,
    OPTION_LIST_DEVICES,
    OPTION_TEST_DEVICE,
    MODE_COUNT,

    OPTION_ENGINE = MODE_COUNT,
    OPTION_VERIFY,
    OPTION_DEVICE,
    OPTION_MAX_MEMORY,
    OPTION_KERNEL_CACHE,
    OPTION_STATS,
    OPTION_DUMP,
    OPTION_CHECK,
    OPTION_COUNT,
    OPTION_SEED,
    OPTION_MIN_SIZE,
    OPTION_MAX_SIZE,
    OPTION_TESTS,
    OPTION_PRETEND_GPUS,
    OPTION_TIME_LIMIT,
    OPTION_MEMORY_LIMIT,
    OPTION_ISOLATE,
    OPTION_CSV,
    OPTION_HELP,
    OPTION_VERSION,
    OPTIONS_IN_ALL
} OptionId;

// Sets of modes.
enum {
    GENERATING = 1 << OPTION_GENERATE,
    JUDGING = 1 << OPTION_JUDGE,
    LISTING = 1 << OPTION_LIST_DEVICES,
    TESTING = 1 << OPTION_TEST_DEVICE,
    ANSWERING = 1 << MODE_COUNT
};

static const struct {
    const char *name;
    int argument;
    unsigned modes; // in which it applies
} option_table[OPTIONS_IN_ALL] = {
    [OPTION_GENERATE] = {"generate", required_argument, GENERATING},
    [OPTION_JUDGE] = {"judge", no_argument, JUDGING},
    [OPTION_TEMPLATE] = {"template", required_argument, 1 << OPTION_TEMPLATE},
    [OPTION_LIST_DEVICES] = {"list-devices", no_argument, LISTING},
    [OPTION_TEST_DEVICE] = {"test-device", optional_argument, TESTING},
    [OPTION_ENGINE] = {"engine", required_argument, ANSWERING},
    [OPTION_VERIFY] = {"verify", optional_argument, ANSWERING},
    [OPTION_DEVICE] = {"device", required_argument, ANSWERING | TESTING | JUDGING},
    [OPTION_MAX_MEMORY] = {"max-memory", required_argument, ANSWERING | TESTING},
    [OPTION_KERNEL_CACHE] = {"kernel-cache", required_argument, ANSWERING | TESTING},
    [OPTION_STATS] = {"stats", no_argument, ANSWERING},
    [OPTION_DUMP] = {"dump", no_argument, ANSWERING},
    [OPTION_CHECK] = {"check", required_argument, ANSWERING},
    [OPTION_COUNT] = {"count", required_argument, GENERATING | JUDGING},
    [OPTION_SEED] = {"seed", required_argument, GENERATING | JUDGING},
    [OPTION_MIN_SIZE] = {"min-size", required_argument, GENERATING | JUDGING},
    [OPTION_MAX_SIZE] = {"max-size", required_argument, GENERATING | JUDGING},
    [OPTION_TESTS] = {"tests", required_argument, JUDGING},
    [OPTION_PRETEND_GPUS] = {"pretend-gpus", required_argument, JUDGING},
    [OPTION_TIME_LIMIT] = {"time-limit", required_argument, JUDGING},
    [OPTION_MEMORY_LIMIT] = {"memory-limit", required_argument, JUDGING},
    [OPTION_ISOLATE] = {"isolate", no_argument, JUDGING},
    [OPTION_CSV] = {"csv", required_argument, JUDGING},
    [OPTION_HELP] = {"help", no_argument, 0},
    [OPTION_VERSION] = {"version", no_argument, 0},
};

typedef struct {
    bool given[OPTIONS_IN_ALL];
    const char *values[OPTIONS_IN_ALL]; // as typed, or NULL
    EngineId engine, verifier;
    DeviceRequest devices;
    uint64_t max_memory;
    GenerateRequest generate;
    Rules rules; // but for those that are also in `generate`
    char *const *files;
    size_t file_count;
} Options;

// ---- values -------------------------------------------------------------------------------------

#define WANTED_SIZE "a size of at least 1M, such as 512M or 2G (suffixes K, M and G)"

// Returns false, after saying what the option takes instead of its value.
static bool refuse_value(const Options *options, OptionId id, const char *wanted) {
    const char *value = options->values[id];
    note("--%s takes %s, not '%s'", option_table[id].name, wanted,
         quote(value, strlen(value)).text);
    return false;
}

static bool read_count(const Options *options, OptionId id, uint64_t least, uint64_t *count) {
    return (read_whole_decimal(options->values[id], count) && *count >= least) ||
           refuse_value(options, id,
                        least ? "a whole number in decimal, 1 or more"
                              : "a whole number in decimal");
}

static bool read_rule(Options *options, OptionId id) {
    const char *value = options->values[id];
    Rules *rules = &options->rules;
    char *end = NULL;
    switch (id) {
    case OPTION_TESTS:
        rules->kind = find_kind(value);
        rules->test_folder = rules->kind ? NULL : value;
        return true;
    case OPTION_PRETEND_GPUS:
        return (read_whole_decimal(value, &rules->gpus) && rules->gpus >= 1 && rules->gpus <= 64) ||
               refuse_value(options, id, "a number from 1 to 64");
    case OPTION_TIME_LIMIT:
        rules->time_limit = strtod(value, &end);
        return (!*end && rules->time_limit > 0 && rules->time_limit <= 1e6) ||
               refuse_value(options, id, "a number of seconds above 0, such as 10 or 0.5");
    case OPTION_MEMORY_LIMIT:
        return read_size(value, &rules->memory_limit) || refuse_value(options, id, WANTED_SIZE);
    default: // a --csv whose name was left out would take the first submission, and overwrite it
        return !(ends_with(value, ".c") || ends_with(value, ".cl")) ||
               refuse_value(options, id, "the name of the file to write");
    }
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
        options->verifier = (EngineId)find_name(value, engine_names, COUNT_OF(engine_names));
        return (options->verifier > ENGINE_OPENCL && options->verifier <= ENGINE_NONE) ||
               refuse_value(options, id, "formula or openmp, or none");
    case OPTION_TEST_DEVICE:
        return strcasecmp(value, "full") == 0 || refuse_value(options, id, "full, or no value");
    case OPTION_DEVICE:
        return read_device_list(value, &options->devices) ||
               refuse_value(options, id,
                            "indices from --list-devices, such as 0 or 0,2, or gpu, cpu or all");
    case OPTION_MAX_MEMORY:
        return read_size(value, &options->max_memory) || refuse_value(options, id, WANTED_SIZE);
    case OPTION_GENERATE:
        generate->kind = find_kind(value);
        return generate->kind || strcasecmp(value, "mixed") == 0 ||
               refuse_value(options, id, kind_names_or("mixed").text);
    case OPTION_TEMPLATE:
        generate->kind = find_kind(value);
        return generate->kind || refuse_value(options, id, kind_names_or(NULL).text);
    case OPTION_COUNT:
        return read_count(options, id, 0, &generate->count);
    case OPTION_SEED:
        return read_count(options, id, 0, &generate->seed);
    case OPTION_MIN_SIZE:
        return read_count(options, id, 0, &generate->min_size);
    case OPTION_MAX_SIZE:
        return read_count(options, id, 1, &generate->max_size);
    default:
        return *value ? id < OPTION_TESTS || read_rule(options, id)
                      : refuse_value(options, id, "a value");
    }
}

// ---- combinations -------------------------------------------------------------------------------

static bool options_suit_mode(const Options *options) {
    unsigned mode = 0;
    while (mode < MODE_COUNT && !options->given[mode])
        mode++;
    for (OptionId id = 0; id < OPTION_HELP; id++) {
        const unsigned modes = option_table[id].modes;
        if (!options->given[id] || modes >> mode & 1)
            continue;
        if (mode == MODE_COUNT)
            note("--%s needs %s", option_table[id].name,
                 modes == JUDGING ? "--judge" : "--generate or --judge");
        else
            note("--%s cannot be used with --%s", option_table[id].name, option_table[mode].name);
        return false;
    }
    if (mode == MODE_COUNT || mode == OPTION_JUDGE || options->file_count == 0)
        return true;
    note("--%s reads no FILE", option_table[mode].name);
    return false;
}

static bool reads_stdin(const Options *options) {
    for (size_t i = 0; i < options->file_count; i++)
        if (strcmp(options->files[i], "-") == 0)
            return true;
    return options->file_count == 0;
}

static const char *find_judging_conflict(const Options *options) {
    const DeviceRequest *devices = &options->devices;
    if (options->file_count == 0)
        return "--judge needs a PATH: a .cl file, a .c file or a folder";
    if (options->given[OPTION_COUNT] && options->generate.count == 0)
        return "--count must be 1 or more with --judge";
    if (devices->types == CL_DEVICE_TYPE_ALL ||
        __builtin_popcountll(devices->indices) + __builtin_popcountll(devices->types) > 1)
        return "--judge takes one --device: an index, gpu or cpu";
    return NULL;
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
    return options->given[OPTION_JUDGE] ? find_judging_conflict(options) : NULL;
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
        .verifier = ENGINE_NONE,
        .max_memory = 1 << 30,
        .generate = {.count = 100, .seed = 1},
        .rules = {.kind = kinds, .gpus = 1, .time_limit = 10, .memory_limit = UINT64_C(4) << 30}};

    struct option long_options[OPTIONS_IN_ALL + 1] = {{0}};
    for (int id = 0; id < OPTIONS_IN_ALL; id++)
        long_options[id] =
            (struct option){option_table[id].name, option_table[id].argument, NULL, id};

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
    if (options->given[OPTION_JUDGE])
        options->generate.kind = options->rules.kind ? options->rules.kind : kinds;
    if (!options_suit_mode(options))
        return false;
    const char *conflict = find_conflict(options);
    if (conflict)
        note("%s", conflict);
    return !conflict && min_size_is_possible(&options->generate);
}

#endif
