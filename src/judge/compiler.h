// Building a program, with the stand-in GPU linked in.
#ifndef JUDGE_COMPILER_H
#define JUDGE_COMPILER_H

#include "build_log.h"
#include "endings.h"
#include "stand_in.h"

#define PROGRAM_PATH "../program" // from where it runs, so that it replaces none of its own files

// The stand-in is compiled once. Linking it into an empty program shows that gcc has all it needs,
// so that a later error is the student's.
static bool prepare_compiler(Judge *judge) {
    static const char *const compile[] = {
        "gcc", "-std=c99", "-O1",        "-w", "-DSTAND_IN",    "-c",
        "-x",  "c",        "stand_in.h", "-o", "../stand_in.o", NULL};
    static const char *const link[] = {
        "gcc",        "empty.c",  "../stand_in.o", STAND_IN_LINKER_OPTION,
        "-lOpenCL",   "-fopenmp", "-lm",           "-o",
        PROGRAM_PATH, NULL};
    static const char *const run[] = {PROGRAM_PATH, NULL};
    const char *files = judge->own_box.files.text;
    char complaint[256];
    if (judge->compiler == TOOL_READY)
        return true;
    if (!supply_file(files, "stand_in.h", stand_in_source) ||
        !supply_file(files, "notebook.h", notebook_source) ||
        !supply_file(files, "empty.c", "int main(void) { return 0; }\n"))
        return files_failed(judge);
    if (!run_tool(judge, compile, complaint, sizeof complaint) ||
        !run_tool(judge, link, complaint, sizeof complaint) ||
        !run_tool(judge, run, complaint, sizeof complaint))
        return machine_failed(judge,
                              "cannot build and run a program (%s); that needs gcc, libc6-dev, "
                              "opencl-headers and ocl-icd-opencl-dev",
                              complaint);
    judge->compiler = TOOL_READY;
    return true;
}

static bool lend_stand_in(Judge *judge, const Box *box) {
    const int from =
        open(path_in(judge->own_box.top.text, "stand_in.o").text, O_RDONLY | O_CLOEXEC);
    const int to = create_file(box->top.text, "stand_in.o");
    const bool is_copied = copy_file(from, to) || files_failed(judge);
    close_if_open(from);
    close_if_open(to);
    return is_copied;
}

// Returns whether it has been built. If not, it has CE or the machine has failed.
static bool compile_program(const Submission *submission) {
    Judge *judge = submission->judge;
    show_step(judge, "building");
    if (!prepare_compiler(judge) || !lend_stand_in(judge, &submission->box))
        return false;
    const Path source = path_in(".", submission->c_file); // so that no name can pass for an option
    const char *const arguments[] = {"gcc",
                                     "-std=c99",
                                     "-O2",
                                     "-w",
                                     "-fmax-errors=5",
                                     source.text,
                                     "../stand_in.o",
                                     STAND_IN_LINKER_OPTION,
                                     "-lOpenCL",
                                     "-fopenmp",
                                     "-lm",
                                     "-o",
                                     PROGRAM_PATH,
                                     NULL};
    Process process;
    const bool is_built = run_process(
        judge, &submission->box, &process,
        (Errand){.arguments = arguments, .input = -1, .memory_limit = BUILD_MEMORY}, BUILD_SECONDS);
    const Quotation name = quote_string(submission->c_file);
    char log[1 << 14];
    read_text(process.errors, 0, log, sizeof log);
    if (!is_built && strstr(log, "No space left on device") &&
        !supply_file(submission->box.top.text, "probe", log))
        files_failed(judge);
    else if (!is_built && !report_stopped_build(submission->report, &process, name.text))
        report_build_log(submission, name.text, log);
    close_process(&process);
    return is_built;
}

#endif
