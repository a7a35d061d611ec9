// clbatch answers dot, gemm and div jobs exactly, one a line, on an OpenCL device.
//
//     gcc -std=c99 -O2 main.c -lOpenCL -fopenmp
//
// Data flows one way: bytes -> lines -> jobs -> batch -> engine -> answers -> bytes.
// docs/internals.md has a map of the folders.
#include "src/core/base.h"

#include "src/cli/answering.h"
#include "src/cli/engines.h"
#include "src/cli/help.h"
#include "src/cli/judging.h"
#include "src/cli/stats.h"
#include "src/cli/test_device.h"
#include "src/judge/kernel/host.h"

static Status answer_files(Run *run) {
    const Options *options = &run->options;
    const double started = seconds_now();
    if (!start_engines(run))
        return STATUS_MACHINE;
    if (options->given[OPTION_CHECK] && !start_checking(run))
        return STATUS_USAGE;

    if (options->file_count == 0)
        answer_file(run, "-");
    for (size_t i = 0; i < options->file_count; i++)
        answer_file(run, options->files[i]);
    const Status status = run->checks ? finish_checking(run) : run->status;

    writer_flush(&run->console.out);
    if (options->given[OPTION_STATS]) {
        print_engine_stats(&run->engine);
        print_engine_stats(&run->verifier);
        fprintf(stderr, "total: %.6f s\n", seconds_now() - started);
    }
    return status;
}

static Status do_as_asked(Run *run) {
    const bool *given = run->options.given;
    Writer *out = &run->console.out;
    if (given[OPTION_HELP])
        print_help(out);
    else if (given[OPTION_VERSION])
        put_line(out, "clbatch " CLBATCH_VERSION);
    else if (given[OPTION_LIST_DEVICES])
        list_devices(out, &run->fleet.list);
    else if (given[OPTION_GENERATE])
        generate_input(out, &run->options.generate);
    else if (given[OPTION_TEMPLATE])
        return print_template(out, run->options.values[OPTION_TEMPLATE]);
    else if (given[OPTION_JUDGE])
        return judge_submissions(run);
    else if (given[OPTION_TEST_DEVICE])
        return test_devices(run);
    else
        return answer_files(run);
    return STATUS_OK;
}

int main(int argc, char **argv) {
    if (argc == 4 && strcmp(argv[1], HOST_ARGUMENT) == 0) // the judge starts itself so
        be_kernel_host(argv[2], argv[3]);
    if (argc == 2 && strcmp(argv[1], REPLAY_ARGUMENT) == 0)
        be_replay_host();
    guard_process();
    Run *run = calloc(1, sizeof *run);
    if (!run) {
        note("%s", host_out_of_memory.what);
        return planned_exit(STATUS_MACHINE);
    }
    console_start(&run->console);
    run->progress.enabled = isatty(STDERR_FILENO);

    Status status = STATUS_USAGE;
    if (parse_options(&run->options, argc, argv))
        status = do_as_asked(run);
    else
        fputs("Try 'clbatch --help'.\n", stderr);

    writer_flush(&run->console.out);
    stop_engines(run);
    intake_free(&run->intake);
    free(run);
    return planned_exit(status);
}
