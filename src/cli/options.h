// The command line.
#ifndef OPTIONS_H
#define OPTIONS_H

#include "../judge/speeds.h"
#include "../os/files.h"
#include "../text/quote.h"
#include "generate.h"
#include "option_rows.h"
#include "values.h"

#include <fnmatch.h>
#include <getopt.h>

typedef enum { ENGINE_OPENCL, ENGINE_OPENMP, ENGINE_FORMULA, ENGINE_NONE } EngineId;

static const char *const engine_names[] = {"opencl", "openmp", "formula", "none"};

typedef struct {
    bool given[OPTIONS_IN_ALL];
    const char *values[OPTIONS_IN_ALL]; // as typed, or NULL
    EngineId engine, verifier;
    DeviceRequest devices;
    GenerateRequest generate;
    uint64_t max_memory, memory_limit, gpus, jobs;
    double time_limit, points, tolerances[2];
    Speeds speeds;
    char *const *files;
    size_t file_count;
} Options;

// ---- values -------------------------------------------------------------------------------------

// Returns NULL if the value is good, or else what the option takes.
typedef const char *ValueReader(Options *options, const char *value);

#define WANTED_SIZE "a size of at least 1M, such as 512M or 2G (suffixes K, M and G)"
#define WANTED_NUMBER "a whole number in decimal"

// Defines a reader from a test of `value`, which may store it in `options`.
#define READER(name, is_good, wanted)                                                              \
    static const char *name(Options *options, const char *value) {                                 \
        (void)options;                                                                             \
        return (is_good) ? NULL : (wanted);                                                        \
    }

static bool read_real(const char *text, char ending, double most, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end > text && (*end == '\0' || *end == ending) && *value >= 0 && *value <= most;
}

// An option whose value was left out would take the first submission, and overwrite it.
static bool could_be_submission(const char *path) {
    return fnmatch("*.@(c|cl|cpp|zip|gz|xz|7z|rar)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

// The times may have commas or blanks between them. Nothing is added unless all are good.
static bool add_speeds(Speeds *speeds, const char *text) {
    Speeds more = *speeds;
    do {
        if (more.count == MAX_SPEEDS || (more.seconds[more.count++] = take_time(&text)) == 0)
            return false;
    } while (*(text += strspn(text, ", ")));
    *speeds = more;
    return true;
}

static const char *name_kinds(const char *more) {
    static char words[256];
    snprintf(words, sizeof words, "%s%s", kind_names_or(*more ? NULL : "mixed").text, more);
    return words;
}

// clang-format off
READER(read_text_value, *value, "a value")
READER(read_engine, (options->engine = (EngineId)find_name(value, engine_names, ENGINE_NONE)) != ENGINE_NONE,
       "opencl, openmp or formula")
READER(read_verifier, (options->verifier = (EngineId)(find_name(value, engine_names + 1, 3) + 1)) <= ENGINE_NONE,
       "formula or openmp, or none")
READER(read_devices, read_device_list(value, &options->devices),
       "indices from --list-devices, such as 0 or 0,2, or gpu, cpu or all")
READER(read_full, strcasecmp(value, "full") == 0, "full, or no value")
READER(read_none, strcasecmp(value, "none") == 0, "none, or no value")
READER(read_max_memory, read_size(value, &options->max_memory), WANTED_SIZE)
READER(read_memory_limit, read_size(value, &options->memory_limit), WANTED_SIZE)
READER(read_generated_kind, (options->generate.kind = find_kind(value)) || strcasecmp(value, "mixed") == 0,
       name_kinds(""))
READER(read_assignment, find_kind(value) || strpbrk(value, "./") || is_file(value),
       name_kinds(", or an assignment's file"))
READER(read_count, read_whole_decimal(value, &options->generate.count), WANTED_NUMBER)
READER(read_seed, read_whole_decimal(value, &options->generate.seed), WANTED_NUMBER)
READER(read_min_size, read_whole_decimal(value, &options->generate.min_size), WANTED_NUMBER)
READER(read_max_size, read_whole_decimal(value, &options->generate.max_size) && options->generate.max_size > 0,
       WANTED_NUMBER ", 1 or more")
READER(read_gpus, read_whole_decimal(value, &options->gpus) && options->gpus >= 1 && options->gpus <= 64,
       "a number from 1 to 64")
READER(read_jobs, read_whole_decimal(value, &options->jobs) && options->jobs >= 1, WANTED_NUMBER ", 1 or more")
READER(read_time_limit, read_real(value, 0, 1e6, &options->time_limit) && options->time_limit > 0,
       "a number of seconds above 0, such as 10 or 0.5")
READER(read_points, read_real(value, 0, 1e6, &options->points) && options->points > 0,
       "a number above 0, such as 100 or 7.5")
READER(read_tolerances, read_real(value, ',', 1e300, &options->tolerances[0]) &&
       read_real(strchr(value, ',') ? strchr(value, ',') + 1 : "0", 0, 1e300, &options->tolerances[1]),
       "one or two numbers of 0 or more, such as 1e-4 or 1e-6,1e-4")
READER(read_speed_list, add_speeds(&options->speeds, value), WANTED_TIME ", or up to 16 of those")
READER(read_folder, is_folder(value) && access(value, R_OK | X_OK) == 0, "a folder that can be read")
READER(read_target, *value && !strchr("-/", *value) && !strpbrk(value, "= ") && !strstr(value, ".."),
       "the name of the program that make builds")
READER(read_answer_file, *value && *value != '/' && !strstr(value, "..") && *last_name(value) && strcmp(last_name(value), ".") != 0,
       "the name of a file in the program's folder")
READER(read_program, is_file(value) && access(value, X_OK) == 0, "the path of a program that can be run")
READER(read_existing, access(value, R_OK) == 0, "a file or a folder that can be read")
READER(read_output_file, *value && !could_be_submission(value), "the name of the file to write")
READER(read_output_folder, *value && !could_be_submission(value), "the name of the folder to write")
// clang-format on

#define OPTION_READER(id, name, value, flags, reader, help) reader,
static ValueReader *const value_readers[] = {FOR_EACH_OPTION(OPTION_READER)};

// Returns false after saying what the option takes instead of its value.
static bool read_value(Options *options, OptionId id) {
    const char *value = options->values[id],
               *wanted = value ? value_readers[id](options, value) : NULL;
    if (wanted)
        note("--%s takes %s, not '%s'", option_table[id].name, wanted, quote_string(value).text);
    return !wanted;
}

// ---- combinations -------------------------------------------------------------------------------

static bool options_suit_mode(const Options *options) {
    OptionId chooser = 0;
    while (chooser < OPTION_HELP &&
           !(options->given[chooser] && option_table[chooser].flags & CHOOSES))
        chooser++;
    const unsigned mode = chooser < OPTION_HELP ? option_table[chooser].flags ^ CHOOSES : ANSWERING;
    for (OptionId id = 0; id < OPTION_HELP; id++) {
        if (!options->given[id] || option_table[id].flags & mode)
            continue;
        if (mode == ANSWERING)
            note("--%s needs %s", option_table[id].name,
                 option_table[id].flags & GENERATING ? "--generate or --judge" : "--judge");
        else
            note("--%s cannot be used with --%s", option_table[id].name,
                 option_table[chooser].name);
        return false;
    }
    if (mode == ANSWERING || mode == JUDGING || options->file_count == 0)
        return true;
    note("--%s reads no FILE", option_table[chooser].name);
    return false;
}

static bool reads_stdin(const Options *options) {
    for (size_t i = 0; i < options->file_count; i++)
        if (strcmp(options->files[i], "-") == 0)
            return true;
    return options->file_count == 0;
}

// Whether --judge has been given nothing to judge.
static bool only_updates(const Options *options) {
    return options->file_count == 0 && !options->given[OPTION_CLASS] &&
           !options->given[OPTION_SOLUTION];
}

static const char *find_judging_conflict(const Options *options) {
    const DeviceRequest *devices = &options->devices;
    const char *tests = options->values[OPTION_TESTS];
    if (only_updates(options) && !options->given[OPTION_REPORT])
        return "--judge needs a PATH: a .cl file, a .c file, a folder or an archive; or --class";
    if (options->given[OPTION_TOLERANCE] && (!tests || find_kind(tests)))
        return "--tolerance needs --tests DIR; an assignment has a tolerance line instead";
    if ((options->given[OPTION_OUTPUT] || options->given[OPTION_CHECKER]) &&
        (!tests || find_kind(tests)))
        return "--output and --checker need --tests DIR";
    if (options->given[OPTION_CHECKER] && options->given[OPTION_TOLERANCE])
        return "--checker decides what is right, so --tolerance cannot be used with it";
    if (options->given[OPTION_MAKE] && options->given[OPTION_ASSIGNMENT] && !tests)
        return "--make builds a program, but --assignment asks for a kernel; add --tests";
    if (options->given[OPTION_BUILD] && !options->given[OPTION_RUN])
        return "--build needs --run, which says how the project is run";
    if (options->given[OPTION_RUN] &&
        (options->given[OPTION_MAKE] || options->given[OPTION_ASSIGNMENT]))
        return "--run is for a whole project, so --make and --assignment cannot be used with it";
    if (options->given[OPTION_SPEED] && options->given[OPTION_ASSIGNMENT] && !tests)
        return "--speed is for programs; an assignment has a speed line instead";
    if (options->given[OPTION_SPEED] && options->given[OPTION_NO_RACE_CHECK])
        return "--speed needs the estimate, which --no-race-check leaves out";
    if (options->given[OPTION_POINTS] && !options->given[OPTION_REPORT])
        return "--points needs --report";
    if (options->given[OPTION_WORKSHEET] && !options->given[OPTION_REPORT])
        return "--worksheet needs --report";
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
    *options = (Options){.verifier = ENGINE_NONE,
                         .max_memory = 1 << 30,
                         .generate = {.count = 100, .seed = 1},
                         .gpus = 1,
                         .time_limit = 10,
                         .points = 100,
                         .memory_limit = UINT64_C(4) << 30};

    struct option long_options[OPTIONS_IN_ALL + 1] = {{0}};
    for (int id = 0; id < OPTIONS_IN_ALL; id++) {
        const char form = *option_table[id].value;
        long_options[id] = (struct option){option_table[id].name,
                                           form == ' ' ? required_argument
                                           : form      ? optional_argument
                                                       : no_argument,
                                           NULL, id};
    }

    for (int id; (id = getopt_long(argc, argv, "", long_options, NULL)) != -1;) {
        if (id >= OPTIONS_IN_ALL)
            return false;
        options->given[id] = true;
        options->values[id] = id == OPTION_VERIFY && !optarg ? "formula" : optarg;
        if (!read_value(options, (OptionId)id))
            return false;
        while (id == OPTION_SPEED && optind < argc && add_speeds(&options->speeds, argv[optind]))
            optind++;
    }
    if (options->given[OPTION_RUN] && !options->given[OPTION_TIME_LIMIT])
        options->time_limit = 300;
    options->files = argv + optind;
    options->file_count = (size_t)(argc - optind);
    if (options->given[OPTION_HELP] || options->given[OPTION_VERSION])
        return true;
    const char *tests = options->values[OPTION_TESTS];
    if (options->given[OPTION_JUDGE])
        options->generate.kind = tests && find_kind(tests) ? find_kind(tests) : kinds;
    if (!options_suit_mode(options))
        return false;
    const char *conflict = find_conflict(options);
    if (conflict)
        note("%s", conflict);
    return !conflict && min_size_is_possible(&options->generate);
}

#endif
