// Running a program on one test.
#ifndef JUDGE_PROGRAM_RUN_H
#define JUDGE_PROGRAM_RUN_H

#include "compare.h"
#include "compiler.h"
#include "watch.h"

// PoCL would compile again for every local size, which takes longer than most tests do.
#define ONE_COMPILE "POCL_WORK_GROUP_SPECIALIZATION=0"

// A test that has files of its own, or whose answer is a file, runs in a copy of the program's
// folders, which has no links. They wait in `spare` meanwhile.
static void lay_out_test(Box *box, const Box *spare, const Test *test) {
    const char *output = box->judge->rules.output_file;
    const Path all = path_in(box->top.text, "files");
    bool has_worked =
        (is_link(all.text) || !is_folder(all.text) ? unlink(all.text) == 0 || errno == ENOENT
                                                   : rename(all.text, spare->files.text) == 0) &&
        copy_tree(spare->files.text, all.text, MAX_FOLDER_DEPTH + 1) &&
        make_folder(box->start.text, 0700);
    if (output && has_worked) // one that was handed in is no answer
        remove_tree(path_in(box->start.text, output).text);
    for (size_t i = 0; i < test->data.count && has_worked; i++) {
        const Path copy = path_in(box->start.text, test->data.at[i]);
        has_worked = make_folder(folder_of(copy.text).text, 0700) &&
                     copy_file(path_in(test->data_folder, test->data.at[i]).text, copy.text);
    }
    if (!has_worked)
        files_failed(box);
}

static void clear_away_test(Box *box, const Box *spare) {
    const Path all = path_in(box->top.text, "files");
    remove_tree(all.text);
    if (rename(spare->files.text, all.text) != 0)
        files_failed(box);
    close_box(spare, box);
}

// The program has ended, so no link of its own can change any more. One could lead to the answer.
static bool has_right_file(Box *box, const Test *test, TestRun *run) {
    const char *name = box->judge->rules.output_file;
    Path real;
    const bool is_there = realpath(path_in(box->start.text, name).text, real.text) &&
                          lies_in(real.text, box->top.text) && is_file(real.text);
    const int file = is_there ? open_file(real.text) : -1;
    if (file < 0)
        add_text(&run->headline, "it wrote no file %s", name);
    const bool is_right = file >= 0 && is_right_output(box, test, file, run);
    close_if_open(file);
    return is_right;
}

// A package's limit on output covers the file of --output too.
static void count_output_file(Process *process) {
    const char *name = process->box->judge->rules.output_file;
    const uint64_t limit = process->evidence.limits.printed_bytes;
    struct stat file;
    if (name && limit && lstat(path_in(process->box->start.text, name).text, &file) == 0 &&
        (uint64_t)file.st_size + size_of_file(process->output) + size_of_file(process->errors) >
            limit)
        process->evidence.ending.reason = END_OUTPUT;
}

// A test's arguments reach the staff's command as words, and never as a part of its text.
static Words write_command(const Box *box, const Test *test) {
    const Rules *rules = &box->judge->rules;
    Words command = {0};
    if (rules->run_command) {
        ADD(&command, "/bin/sh", "-c");
        add_word(&command, "%s%s", rules->run_command, test->arguments.count ? " \"$@\"" : "");
        ADD(&command, "sh");
    } else {
        add_word(&command, "%s%s", rules->make_target ? "./" : "",
                 rules->make_target ? rules->make_target : seen_from_start(box, PROGRAM_NAME).text);
    }
    add_words(&command, list_of(&test->arguments));
    return command;
}

// A shell tells of a crash by its status.
static void see_through_shell(Ending *ending) {
    const int signal_number = ending->number - 128;
    if (ending->reason == END_EXIT && signal_number >= SIGILL && signal_number <= SIGSEGV)
        *ending = (Ending){END_SIGNAL, signal_number, ending->seconds};
}

// `watch` may be NULL. A project's own launches are long, so there PoCL compiles as it usually
// does.
static TestRun run_watched_test(Box *box, const Test *test, const Target *target, double seconds,
                                Watch *watch) {
    const Rules *rules = &box->judge->rules;
    const Box spare = rules->output_file || test->data_folder ? open_box(box->judge) : (Box){0};
    remove_leftovers(box);
    if (spare.judge)
        lay_out_test(box, &spare, test);
    const Words command = write_command(box, test);
    take_turn_on(box->judge, target);
    Process process = start_process(
        box, (Invocation){list_of(&command),
                          target->settings[0] || test->checks_itself ? NULL : LIST(ONE_COMPILE),
                          target, copy_of(box, test->input_path, &test->input),
                          target->is_oclgrind ? 0 : rules->memory_limit,
                          size_of_test(test->expected_path, &test->expected),
                          target->is_oclgrind ? 0 : rules->output_limit, .has_stand_in = true,
                          .is_watched = watch != NULL});
    free_words(&command);

    TestRun run = {.verdict = VERDICT_AC};
    finish_process(&process, watch ? watch_process(watch, &process, seconds) : seconds);
    if (rules->run_command)
        see_through_shell(&process.evidence.ending);
    count_output_file(&process);
    const bool has_ended_well = ended_well(process.evidence.ending);
    end_turn_on(box->judge, target);
    if (!has_ended_well)
        run.verdict = verdict_of_ending(process.evidence.ending);
    else if (rules->output_file
                 ? !has_right_file(box, test, &run)
                 : !test->checks_itself && !is_right_output(box, test, process.output, &run))
        run.verdict = *process.evidence.notebook->seen[SEEN_LARGE_GROUP] ? VERDICT_RE : VERDICT_WA;
    if (run.verdict == VERDICT_WA)
        check_disk(box);
    if (spare.judge)
        clear_away_test(box, &spare);
    run.seconds = process.seconds;
    run.evidence = close_process(&process);
    return run;
}

static TestRun run_test(Box *box, const Test *test, const Target *target, double seconds) {
    return run_watched_test(box, test, target, seconds, NULL);
}

static bool passes(Box *box, const Test *test, const Target *target) {
    TestRun run = run_test(box, test, target, box->judge->rules.time_limit);
    free_test_run(&run);
    return run.verdict == VERDICT_AC;
}

#endif
