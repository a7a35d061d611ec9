// --judge and --template: from the options to the judge's rules.
#ifndef CLI_JUDGING_H
#define CLI_JUDGING_H

#include "../judge/class.h"
#include "../judge/program/package.h"
#include "../judge/program/test_folder.h"
#include "devices.h"

#include <sys/random.h>

static Status print_template(Writer *out, const char *name) {
    Assignment *assignment = NEW(Assignment);
    Objection objection = {0};
    const bool is_sound = load_assignment(assignment, name, &objection) &&
                          check_expressions(assignment, &(Rules){.memory_limit = UINT64_C(1) << 60},
                                            true, &objection);
    const Text text = is_sound ? write_template(assignment) : (Text){0};
    for (const char *line = text_of(&text); *line; line = next_line(line))
        put_line(out, "%.*s", (int)line_length(line), line);
    free(text.bytes);
    free(assignment);
    return is_sound ? STATUS_OK : refuse_assignment(name, &objection);
}

static Rules read_rules(const Options *options) {
    const GenerateRequest *tests = &options->generate;
    const char *const *values = options->values;
    const bool *given = options->given;
    const bool is_kind_named = given[OPTION_TESTS] && find_kind(values[OPTION_TESTS]);
    const bool asks_for_program = given[OPTION_MAKE] || given[OPTION_RUN] || given[OPTION_SPEED] ||
                                  (given[OPTION_TESTS] && !is_kind_named);
    uint32_t fresh;
    if (getentropy(&fresh, sizeof fresh) != 0)
        fresh = (uint32_t)time(NULL);
    return (Rules){.kind = tests->kind,
                   .test_folder = is_kind_named ? NULL : values[OPTION_TESTS],
                   .is_kind_named = is_kind_named,
                   .takes_programs = !given[OPTION_ASSIGNMENT] || given[OPTION_TESTS],
                   .takes_kernels = given[OPTION_ASSIGNMENT] || !asks_for_program,
                   .needs_coursework = given[OPTION_CLASS] && !given[OPTION_ASSIGNMENT] &&
                                       !given[OPTION_TESTS] && !asks_for_program,
                   .output_file = values[OPTION_OUTPUT],
                   .checker = values[OPTION_CHECKER],
                   .make_target = values[OPTION_MAKE],
                   .include_folder = values[OPTION_INCLUDE],
                   .build_command = values[OPTION_BUILD],
                   .run_command = values[OPTION_RUN],
                   .checks_itself = given[OPTION_RUN] && !given[OPTION_TESTS],
                   .speeds = options->speeds,
                   .seed = given[OPTION_SEED] ? tests->seed : fresh,
                   .count = given[OPTION_COUNT] ? tests->count : 0,
                   .min_size = tests->min_size,
                   .max_size = tests->max_size,
                   .slots = options->jobs,
                   .gpus = options->gpus,
                   .memory_limit = options->memory_limit,
                   .time_limit = options->time_limit,
                   .points = options->points,
                   .isolates = !values[OPTION_ISOLATE],
                   .checks_races = !given[OPTION_NO_RACE_CHECK],
                   .needs_launch = !given[OPTION_ALLOW_NO_KERNEL],
                   .runs_every_test = given[OPTION_REPORT],
                   .profiles = given[OPTION_PROFILE]};
}

// The value of an option, whole. That of --speed may have been typed as several words.
static Path whole_value(const Options *options, OptionId id) {
    Path value = {""};
    append(value.text, sizeof value.text, "%s",
           options->values[id] && id != OPTION_SPEED ? options->values[id] : "");
    for (size_t i = 0; id == OPTION_SPEED && i < options->speeds.count; i++)
        append(value.text, sizeof value.text, "%s%gms", i ? "," : "",
               1e3 * options->speeds.seconds[i]);
    return value;
}

// The same, as a student may see it. Some are no paths of this machine's.
static Path shown_value(const Options *options, OptionId id) {
    const Path value = whole_value(options, id);
    return id == OPTION_MAKE || id == OPTION_OUTPUT || id == OPTION_BUILD || id == OPTION_RUN
               ? value
               : last_part(value.text);
}

static void write_options(Class *class, const Options *options) {
    for (OptionId id = 0; id < OPTIONS_IN_ALL; id++) {
        const char *value = options->values[id];
        if (!options->given[id] || !(option_table[id].flags & REPEATS))
            continue;
        if (id != OPTION_ISOLATE || value)
            add_text(&class->options, id == OPTION_ISOLATE ? " --%s=none" : " --%s",
                     option_table[id].name);
        if (id == OPTION_ISOLATE) // a student's own run need not follow the grader's in this
            continue;
        add_text(&class->shown_options, " --%s", option_table[id].name);
        if (value) {
            add_shell_word(&class->options, whole_value(options, id).text);
            add_shell_word(&class->shown_options, shown_value(options, id).text);
        }
    }
}

static Coursework read_coursework(const Class *class, const Options *options) {
    const Rules *rules = &class->judge.rules;
    const char *const *values = options->values;
    uint64_t fingerprints[OPTIONS_IN_ALL] = {
        [OPTION_TESTS] = rules->test_folder ? fingerprint_tests(&class->suite)
                                            : 1 + (uint64_t)(rules->kind - kinds),
        [OPTION_TOLERANCE] =
            hash_bytes(HASH_START, options->tolerances, sizeof options->tolerances)};
    if (class->assignment && class->assignment->file)
        fingerprints[OPTION_ASSIGNMENT] = fingerprint_assignment(class->assignment->file);
    if (rules->include_folder)
        fingerprints[OPTION_INCLUDE] = fingerprint_staff_files(rules->include_folder);
    if (rules->checker)
        fingerprints[OPTION_CHECKER] = hash_file(HASH_START, rules->checker);
    for (OptionId id = OPTION_BUILD; id <= OPTION_SPEED; id++)
        fingerprints[id] = hash_text(whole_value(options, id).text);
    Coursework coursework = {0};
    for (OptionId id = 0; id < OPTIONS_IN_ALL; id++)
        if (options->given[id])
            set_term(&coursework, option_table[id].name,
                     id >= OPTION_BUILD && id <= OPTION_SPEED
                         ? whole_value(options, id).text
                         : last_part(values[id] ? values[id] : "").text,
                     fingerprints[id]);
    return coursework;
}

// What the options say stands above a package's own settings.
static bool read_tests(Class *class, const Options *options) {
    Suite *suite = &class->suite;
    Package package = {.rules = &class->judge.rules,
                       options->given[OPTION_TIME_LIMIT],
                       options->given[OPTION_MEMORY_LIMIT]};
    if (!find_tests(suite, package.rules->test_folder) || !read_package(&package, suite))
        return false;
    for (size_t i = 0; i < suite->count && options->given[OPTION_TOLERANCE]; i++) {
        Comparing *how = &suite->tests[i].comparing;
        how->is_by_words = how->reads_numbers = true;
        how->tolerance = (Tolerance){options->tolerances[0], options->tolerances[1]};
    }
    return true;
}

// All that can be read and checked before a device is needed.
static Status read_course(Class *class, const Options *options) {
    const char *assignment = options->values[OPTION_ASSIGNMENT];
    Rules *rules = &class->judge.rules;
    Gradebook *book = &class->book;
    Objection objection = {0};
    *rules = read_rules(options);
    *book = (Gradebook){.csv = options->values[OPTION_CSV], options->values[OPTION_REPORT]};
    write_options(class, options);
    if (options->given[OPTION_SOLUTION])
        gather_paths((Gathering){.hand_ins = &class->solution}, &options->values[OPTION_SOLUTION],
                     1);
    if (assignment && !load_assignment(class->assignment = NEW(Assignment), assignment, &objection))
        return refuse_assignment(assignment, &objection);
    if (rules->test_folder && !read_tests(class, options))
        return STATUS_USAGE;
    const Coursework coursework = book->folder ? read_coursework(class, options) : (Coursework){0};
    const bool names_coursework = !only_updates(options) || names_any_term(&coursework),
               names_points = !only_updates(options) || options->given[OPTION_POINTS];
    if (!open_gradebook(book, names_coursework ? &coursework : NULL,
                        names_points ? rules->points : 0, options->values[OPTION_WORKSHEET]) ||
        !gather_paths(
            (Gathering){.hand_ins = &class->hand_ins, is_for_canvas(book), book->folder != NULL},
            (const char *const *)options->files, options->file_count))
        return STATUS_USAGE;
    if (!options->given[OPTION_SEED])
        rules->seed = usual_seed(&book->ledger.students, rules->seed);
    return STATUS_OK;
}

// With no submission, the report folder is only brought up to date with its marks.csv.
static Status update_report(Run *run) {
    const char *folder = run->options.values[OPTION_REPORT];
    if (!exists(path_in(folder, "marks.csv").text) && !exists(path_in(folder, LEDGER_NAME).text)) {
        note("--report %s: it holds no marks; to judge, give a PATH or --class", folder);
        return STATUS_USAGE;
    }
    Class *class = NEW(Class);
    Status status = read_course(class, &run->options);
    if (status == STATUS_OK && !enrol_hand_ins(&class->book))
        status = STATUS_USAGE;
    if (status == STATUS_OK) {
        class->book.has_news = true;
        status = close_gradebook(&class->book);
        say_last_words(&class->book, false, &run->console.err);
    }
    close_class(class);
    free(class);
    return status;
}

static Status choose_judging_device(Class *class, Run *run) {
    Judge *judge = &class->judge;
    remember_drivers(judge);
    if (!find_wanted_devices(&run->fleet, &run->options)) {
        explain_missing_device(&run->fleet.list, &run->options);
        return STATUS_MACHINE;
    }
    judge->device_index = (size_t)__builtin_ctzll(run->fleet.in_use);
    judge->device = &run->fleet.list.at[judge->device_index];
    judge->progress = &run->progress;
    judge->times_kernels = !is_on_cpu(judge) || run->options.given[OPTION_DEVICE];
    judge->slots = 1;
    class->baselines.fleet = &run->fleet;
    return STATUS_OK;
}

static Status judge_submissions(Run *run) {
    if (only_updates(&run->options))
        return update_report(run);
    Class *class = NEW(Class);
    Status status = read_course(class, &run->options);
    if (status == STATUS_OK)
        status = choose_judging_device(class, run);
    if (status == STATUS_OK)
        status = open_class(class, run->options.values[OPTION_CLASS]);
    if (status == STATUS_OK && class->solution.count > 0)
        status = judge_solution(class, &run->console);
    if (status == STATUS_OK && class->hand_ins.count > 0)
        status = judge_class(class, &run->console);
    close_class(class);
    free(class);
    return status;
}

#endif
