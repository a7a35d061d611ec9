// Building a program, and the stand-in GPU that it is to run with.
#ifndef JUDGE_PROGRAM_COMPILER_H
#define JUDGE_PROGRAM_COMPILER_H

#include "../run/leftovers.h"
#include "../run/tool.h"
#include "project.h"
#include "start.h"

// Here each of these only gives its text.
#include "../stand_in/builds.h"
#include "../stand_in/devices.h"
#include "../stand_in/heap.h"
#include "../stand_in/kernels.h"
#include "../stand_in/language.h"
#include "../stand_in/library.h"
#include "../stand_in/maps.h"
#include "../stand_in/memory.h"
#include "../stand_in/objects.h"
#include "../stand_in/order.h"
#include "../stand_in/programs.h"
#include "../stand_in/queues.h"
#include "../stand_in/recorder.h"
#include "../stand_in/snapshot.h"

#define PROGRAM_NAME "program" // in the box's top, so that it replaces none of its own files
#define NEEDS_FOR_C "gcc, libc6-dev, opencl-headers and ocl-icd-opencl-dev"

#define LIBRARIES(box)                                                                             \
    "-lOpenCL", "-fopenmp", "-lm", "-ldl", "-o", seen_from_start(box, PROGRAM_NAME).text

static bool lend_stand_in(Box *box) {
    const ToolFile files[] = {{"notebook.h", notebook_source},
                              {"stand_in/objects.h", stand_in_objects},
                              {"stand_in/devices.h", stand_in_devices},
                              {"stand_in/queues.h", stand_in_queues},
                              {"stand_in/memory.h", stand_in_memory},
                              {"stand_in/programs.h", stand_in_programs},
                              {"stand_in/maps.h", stand_in_maps},
                              {"stand_in/order.h", stand_in_order},
                              {"stand_in/kernels.h", stand_in_kernels},
                              {"stand_in/heap.h", stand_in_heap},
                              {"stand_in/language.h", stand_in_language},
                              {"recording.h", recording_source},
                              {"stand_in/builds.h", stand_in_builds},
                              {"stand_in/snapshot.h", stand_in_snapshot},
                              {"stand_in/recorder.h", stand_in_recorder},
                              {"stand_in/library.h", stand_in_library},
                              {NULL, NULL}};
    const Tool tool = {
        STAND_IN_NAME,
        files,
        {LIST("gcc", "-std=c99", "-O1", "-w", "-fPIC", "-shared", "-Wl,-Bsymbolic", "-x", "c",
              "stand_in/library.h", "-ldl", "-pthread", "-o", STAND_IN_NAME)},
        NULL};
    Excerpt complaint = {""};
    return lend_tool(box, &tool, &complaint) ||
           machine_failed(box, "cannot build a program (%s); that needs " NEEDS_FOR_C,
                          complaint.text);
}

// Many courses still use the bindings' first name, which distributions no longer ship.
static const char first_bindings[] =
    "#define CL_HPP_TARGET_OPENCL_VERSION 120\n"
    "#define CL_HPP_MINIMUM_OPENCL_VERSION 120\n"
    "#define CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY\n"
    "#define CL_HPP_CL_1_2_DEFAULT_BUILD\n"
    "#define CL_HPP_ENABLE_SIZE_T_COMPATIBILITY\n"
    "#ifdef __CL_ENABLE_EXCEPTIONS\n"
    "#define CL_HPP_ENABLE_EXCEPTIONS\n"
    "#endif\n"
    "#include <CL/opencl.hpp>\n"
    "#define VECTOR_CLASS std::vector\n"
    "#define STRING_CLASS std::string\n"
    "namespace cl { using compatibility::make_kernel; }\n"
    "namespace cl { inline LocalSpaceArg __local(size_type bytes) { return Local(bytes); } }\n";

static bool supply_tools(Box *box) {
    const Path tools = path_in(box->top.text, "tools"), vendors = path_in(box->top.text, "vendors");
    return (make_folder(path_in(tools.text, "CL").text, 0700) &&
            (is_file("/usr/include/CL/cl.hpp") ||
             supply_file(tools.text, "CL/cl.hpp", first_bindings)) &&
            make_folder(vendors.text, 0700) &&
            supply_file(vendors.text, "stand_in.icd", STAND_IN_NAME "\n")) ||
           files_failed(box);
}

// gcc takes .C for C++, but mostly it is a C file's name in capitals.
static bool is_in_cpp(const SourceFile *file) {
    return is_cpp_file(file->name) ||
           (ends_with(file->name, ".C") && has_any_in_code(file, LIST("std::", "using namespace")));
}

// Before a submission is blamed, the same tools must build an empty program.
static void check_tools(Box *user, const Submission *submission, const char *log) {
    bool has_cpp = false;
    for (size_t i = 0; i < submission->sources.count; i++)
        has_cpp |= is_in_cpp(&submission->sources.at[i]);
    const bool lacks_bindings =
        strstr(log, "CL/opencl.hpp: No such") || strstr(log, "CL/cl2.hpp: No such");
    Box box = open_box(user->judge);
    Excerpt complaint = {""};
    const char *file = has_cpp ? "empty.cpp" : "empty.c";
    if (!supply_file(box.files.text, file,
                     lacks_bindings && has_cpp ? "#include <CL/opencl.hpp>\nint main() {}\n"
                                               : "int main(void) { return 0; }\n"))
        files_failed(&box);
    if (!run_tool(&box, LIST("gcc", "-w", file, LIBRARIES(&box)), &complaint) ||
        (user->judge->rules.make_target && !run_tool(&box, LIST("make", "--version"), &complaint)))
        machine_failed(&box, "cannot build a program (%s); that needs %s%s" NEEDS_FOR_C,
                       complaint.text, user->judge->rules.make_target ? "make, " : "",
                       has_cpp ? "g++, opencl-clhpp-headers, " : "");
    close_box(&box, user);
}

// From version 14 on, gcc refuses old C that it once only warned of, unless it is permissive.
//
// A folder may hold drafts and other programs. So the file with main is tried alone, and only then
// with the files that have none. Returns false if those are wanted, and there are none.
static bool write_gcc_command(Words *command, const Box *box, const Submission *submission,
                              bool takes_others) {
    bool has_cpp = false, has_others = false;
    ADD(command, "gcc", "-std=c99", "-O2", "-fmax-errors=5", "-iquote", ".", "-idirafter",
        seen_from_start(box, "tools").text);
    for (const SourceFile *file = submission->sources.at;
         file < submission->sources.at + submission->sources.count; file++) {
        const bool is_other = takes_others && is_program_file(file->name) && !has_main(file) &&
                              !is_included(&submission->sources, file);
        if (is_other || file == submission->program) {
            has_cpp |= is_in_cpp(file);
            ADD(command, "-x", is_in_cpp(file) ? "c++" : "c");
            add_word(command, "./%s", file->name); // so that no name can pass for an option
            ADD(command, "-x", "none");
        } else if (is_header_file(file->name)) {
            add_word(command, "-idirafter./%s", folder_of(file->name).text);
        }
        has_others |= is_other && file != submission->program;
    }
    if (has_cpp)
        ADD(command, "-std=gnu++17", "-lstdc++");
    else
        ADD(command, "-fpermissive");
    ADD(command, LIBRARIES(box));
    return has_others || !takes_others;
}

static Evidence build_with_gcc(Box *box, const Submission *submission, bool warns) {
    Evidence evidence = {0};
    for (int takes_others = 0;
         takes_others <= (strstr(text_of(&evidence.errors), "undefined reference") != NULL);
         takes_others++) {
        Words command = {0};
        if (write_gcc_command(&command, box, submission, takes_others)) {
            free_evidence(&evidence);
            add_words(&command, warns ? NULL : LIST("-w"));
            evidence =
                run_command(box, (Invocation){.arguments = list_of(&command)}, BUILD_SECONDS);
        }
        free_words(&command);
    }
    return evidence;
}

// Warnings may explain a later crash, but they would bury errors. gcc is given the names that the
// reports have, so it runs at the top.
static Evidence build_plain_program(Box *box, const Submission *submission) {
    Evidence log = build_with_gcc(box, submission, true);
    if (log.ending.reason == END_EXIT && log.ending.number != 0) {
        free_evidence(&log);
        log = build_with_gcc(box, submission, false);
    }
    return log;
}

// Returns whether there is a program. If not, the machine has failed or `log` says why.
static bool compile_program(Box *box, const Submission *submission, Evidence *log) {
    const Rules *rules = &box->judge->rules;
    if (!lend_stand_in(box) || !supply_tools(box))
        return false;
    const Path start = rules->run_command ? box->start : find_start(box, submission);
    const bool needs_utils = !rules->run_command || has_jobs(submission->suite->tests);
    if (needs_utils && !supply_file(start.text, "utils.h", utils_source))
        return files_failed(box);
    box->is_fixed = takes_projects(rules);
    box->start = box->is_fixed ? start : box->start;
    *log = box->is_fixed ? build_project(box, submission) : build_plain_program(box, submission);
    box->start = start;
    if (box->is_fixed)
        remember_build(box);
    if (!ended_well(log->ending))
        check_tools(box, submission, text_of(&log->errors));
    const Path program = rules->make_target ? path_in(start.text, rules->make_target)
                                            : path_in(box->top.text, PROGRAM_NAME);
    return ended_well(log->ending) &&
           (rules->run_command || (is_file(program.text) && access(program.text, X_OK) == 0));
}

#endif
