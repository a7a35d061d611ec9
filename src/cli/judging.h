// --judge: a verdict for each PATH on stdout, and a row for each in the --csv file.
#ifndef CLI_JUDGING_H
#define CLI_JUDGING_H

#include "../judge/class.h"
#include "../judge/names.h"
#include "devices.h"

#include <sys/random.h>

static void print_template(Writer *out, const Kind *kind) {
    const char *text = kind->assignment->template_text;
    put_line(out, "%.*s", (int)strlen(text) - 1, text);
}

// The options that the verdict depends on, as they were typed.
static void show_repeat(Report *report, const Options *options, uint64_t seed, const char *path) {
    char command[PIPE_BUF] = "";
    append(command, sizeof command, "clbatch --judge --seed %" PRIu64, seed);
    for (OptionId id = MODE_COUNT; id < OPTION_HELP; id++) {
        if (!options->given[id] || id == OPTION_SEED || id == OPTION_CSV)
            continue;
        append(command, sizeof command, " --%s", option_table[id].name);
        if (options->values[id])
            append_shell_word(command, sizeof command, options->values[id]);
    }
    append(command, sizeof command, "%s", *path == '-' ? " --" : "");
    append_shell_word(command, sizeof command, path);
    put_line(&report->details, "to repeat this: %s", command);
}

static void print_report(Writer *out, const Report *report, const char *path) {
    put_line(out, "%s\t%.4000s\t%s", mark_names[report->mark], escape_name(path, "").text,
             report->summary);
    const char *line = report->details.buffer, *end = line + report->details.used;
    for (const char *stop; line < end && (stop = memchr(line, '\n', (size_t)(end - line)));
         line = stop + 1)
        put_line(out, "  %.*s", (int)(stop - line), line);
    writer_flush(out);
}

static void write_csv_row(FILE *csv, const Report *report, const char *path) {
    write_csv_text(csv, escape_name(path, "").text);
    fprintf(csv, ",%s,", mark_names[report->mark]);
    if (report->seconds > 0)
        fprintf(csv, "%.6f", report->seconds);
    fputc(',', csv);
    if (report->share_of_best > 0)
        fprintf(csv, "%.6f", report->share_of_best);
    fprintf(csv, ",%" PRIu64 ",", report->launches);
    write_csv_text(csv, report->summary);
    fputc('\n', csv);
    fflush(csv);
}

static void judge_paths(Run *run, Judge *judge, Report *report, FILE *csv) {
    const Options *options = &run->options;
    judge->total = options->file_count;
    for (judge->number = 1; judge->number <= judge->total; judge->number++) {
        const char *path = options->files[judge->number - 1];
        struct stat file;
        if (lstat(path, &file) != 0) {
            put_line(&run->console.err, "clbatch: %s: %s", escape_name(path, "").text,
                     strerror(errno));
            run->status = worse(run->status, STATUS_USAGE);
        } else if (!judge_path(judge, path, report)) {
            put_line(&run->console.err,
                     "clbatch: %s has no verdict, because the machine failed: %s",
                     escape_name(path, "").text, judge->fault);
            run->status = STATUS_MACHINE;
        } else {
            show_repeat(report, options, judge->rules.seed, path);
            print_report(&run->console.out, report, path);
            if (csv)
                write_csv_row(csv, report, path);
            run->status = worse(run->status, report->mark == MARK_AC ? STATUS_OK : STATUS_REFUSED);
        }
        writer_flush(&run->console.out);
    }
}

static Rules rules_of(const Options *options) {
    const GenerateRequest *tests = &options->generate;
    Rules rules = options->rules;
    uint32_t fresh;
    if (getentropy(&fresh, sizeof fresh) != 0)
        fresh = (uint32_t)time(NULL);
    rules.seed = options->given[OPTION_SEED] ? tests->seed : fresh;
    rules.count = options->given[OPTION_COUNT] ? tests->count : 0;
    rules.min_size = tests->min_size;
    rules.max_size = tests->max_size;
    rules.isolates = options->given[OPTION_ISOLATE];
    return rules;
}

// Returns the exit status if there is a reason not to start.
static Status prepare_judge(Run *run, Judge *judge) {
    judge->rules = rules_of(&run->options);
    judge->fleet = &run->fleet;
    judge->progress = &run->progress;
    remember_drivers(judge);
    if (judge->rules.test_folder && !find_tests(judge))
        return STATUS_USAGE;
    if (!find_wanted_devices(&run->fleet, &run->options)) {
        explain_missing_device(&run->fleet.list, &run->options);
        return STATUS_MACHINE;
    }
    judge->device = (size_t)__builtin_ctzll(run->fleet.in_use);
    if (!is_tested_driver(judged_on(judge)))
        note("clbatch has not been tested on the driver of %s; run --test-device before you rely "
             "on these verdicts",
             judged_on(judge)->name);
    if (open_judge(judge))
        return STATUS_OK;
    note("%s", judge->fault);
    return STATUS_MACHINE;
}

static Status judge_with_csv(Run *run, Judge *judge, Report *report) {
    const char *path = run->options.values[OPTION_CSV];
    FILE *csv = path ? fopen(path, "we") : NULL;
    if (path && !csv) {
        note("--csv %s: %s", path, strerror(errno));
        return STATUS_USAGE;
    }
    if (csv)
        fputs("submission,verdict,seconds,share_of_best,launches,reason\n", csv);
    judge_paths(run, judge, report, csv);
    if (csv && (ferror(csv) | fclose(csv))) {
        note("cannot write %s", path);
        return STATUS_MACHINE;
    }
    return run->status;
}

static Status judge_submissions(Run *run) {
    Judge *judge = calloc(1, sizeof *judge);
    Report *report = malloc(sizeof *report);
    Status status = STATUS_MACHINE;
    if (!judge || !report)
        note("%s", host_out_of_memory.what);
    else if ((status = prepare_judge(run, judge)) == STATUS_OK)
        status = judge_with_csv(run, judge, report);
    if (judge)
        close_judge(judge);
    free(judge);
    free(report);
    return status;
}

#endif
