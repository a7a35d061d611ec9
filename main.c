// clbatch answers dot, gemm and div jobs exactly, one a line, on an OpenCL device.
//
//     gcc -std=c99 -O2 main.c -lOpenCL -fopenmp
//
// Data flows one way: bytes -> lines -> jobs -> batch -> engine -> answers -> bytes.
// docs/internals.md has a map of the modules.
#include "src/core/base.h"

#include "src/cli/answering.h"
#include "src/text/checker.h"
#include "src/opencl/discovery.h"
#include "src/cli/engines.h"
#include "src/cli/generate.h"
#include "src/cli/options.h"
#include "src/os/reader.h"
#include "src/cli/stats.h"

// Answers every complete line that has arrived, then waits for more.
static void answer_file(Batch *batch, const char *path) {
    static Reader reader;
    const bool is_stdin = strcmp(path, "-") == 0;
    const int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    batch->file = is_stdin ? "<stdin>" : path;
    reader_start(&reader, fd);
    if (fd < 0)
        reader.error = errno;

    while (reader_fill(&reader))
        answer_lines(batch, &reader);

    if (reader.error) {
        note("%s: %s", batch->file, strerror(reader.error));
        batch->status = worse(batch->status, STATUS_USAGE);
    }
    if (fd >= 0 && !is_stdin)
        close(fd);
}

static Status answer_files(const Options *options) {
    static Batch batch;
    static Check check;
    const double started = seconds_now();
    if (!start_engines(&batch, options))
        return STATUS_MACHINE;
    if (options->given[OPTION_CHECK]) {
        if (!check_open(&check, options->values[OPTION_CHECK]))
            return STATUS_USAGE;
        batch.check = &check;
    }
    batch.dumps = options->given[OPTION_DUMP];
    batch.progress.enabled = isatty(STDERR_FILENO);

    if (options->file_count == 0)
        answer_file(&batch, "-");
    for (size_t i = 0; i < options->file_count; i++)
        answer_file(&batch, options->files[i]);
    if (batch.check)
        batch.status = check_finish(&check, batch.status);
    flush_writers();

    if (options->given[OPTION_STATS]) {
        print_engine_stats(batch.engine);
        if (batch.verifier)
            print_engine_stats(batch.verifier);
        fprintf(stderr, "total: %.6f s\n", seconds_now() - started);
    }
    opencl_stop(batch.engine);
    return batch.status;
}

static void list_devices(void) {
    static DeviceList list;
    find_devices(&list, (DeviceRequest){.types = CL_DEVICE_TYPE_ALL});
    for (size_t i = 0; i < list.count; i++) {
        const DeviceInfo *info = &list.at[i];
        put_line(&output, "%zu %s %s (%s, %u compute units, %" PRIu64 " MiB)%s", i,
                 device_type_name(info), info->name, info->platform_name, info->compute_units,
                 info->memory >> 20, info->usable ? "" : " not usable");
    }
    if (list.count == 0)
        note("no OpenCL device found; " INSTALL_HINT);
}

int main(int argc, char **argv) {
    guard_process();
    writers_start();

    Options options;
    Status status = STATUS_OK;
    if (!parse_options(&options, argc, argv)) {
        fputs("Try 'clbatch --help'.\n", stderr);
        status = STATUS_USAGE;
    } else if (options.given[OPTION_HELP]) {
        put_line(&output, "%s", usage_text);
    } else if (options.given[OPTION_VERSION]) {
        put_line(&output, "clbatch " CLBATCH_VERSION);
    } else if (options.given[OPTION_LIST_DEVICES]) {
        list_devices();
    } else if (options.given[OPTION_GENERATE]) {
        generate_input(&options.generate);
    } else {
        status = answer_files(&options);
    }
    flush_writers();
    return planned_exit(status);
}
