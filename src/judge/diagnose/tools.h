// A build or a run that has failed for lack of a tool. That is the machine's fault, and never the
// student's.
#ifndef JUDGE_DIAGNOSE_TOOLS_H
#define JUDGE_DIAGNOSE_TOOLS_H

#include "../evidence.h"
#include "../run/box.h"
#include "../source.h"

// What shells, make, CMake and Python say. A name with a slash is a file of the project's.
static const char *const signs_of_lack[] = {
    "@(*sh|*env): *([0-9: ])?(line +([0-9]): )+([!/ :]): ?(command )not found",
    "?(g)make*: +([!/ :]): @(No such file or directory|Command not found)",
    "*env: +([!/ :]): No such file or directory",
    "*No CMAKE_*_COMPILER could be found*",
    "*CMake was unable to find a build program*",
    "*CMake * or higher is required*",
    "  Could NOT find *",
    "  Could not find a package configuration file provided by *",
    "*Error: No module named ?(')@(pyopencl|numpy|scipy|matplotlib|mako|PIL)?(')"};

static void check_for_missing_tool(Box *box, const Evidence *evidence) {
    if (evidence->ending.reason != END_EXIT || evidence->ending.number == 0)
        return;
    for (const char *line = text_of(&evidence->errors); *line; line = next_line(line))
        for (size_t i = 0; i < COUNT_OF(signs_of_lack); i++)
            if (matches(signs_of_lack[i], excerpt(line).text))
                machine_failed(box,
                               "it needs something that this machine lacks (%s); install that, or "
                               "put it on your PATH",
                               excerpt(line + strspn(line, " ")).text);
}

#endif
