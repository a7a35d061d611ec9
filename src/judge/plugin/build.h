// Building the plugin from plugin.cpp and its headers, and running a process with its counter.
#ifndef JUDGE_PLUGIN_BUILD_H
#define JUDGE_PLUGIN_BUILD_H

#include "../estimate/counts.h"
#include "../run/tool.h"

// In C, each of these only embeds its own text.
#include "code.hpp"
#include "group.hpp"
#include "handovers.hpp"
#include "images.hpp"
#include "inspector.hpp"
#include "intrinsics.hpp"
#include "landmarks.hpp"
#include "log.hpp"
#include "plan.hpp"
#include "plugin.cpp" // NOLINT(bugprone-suspicious-include)
#include "prices.hpp"
#include "referee.hpp"
#include "requests.hpp"
#include "sampling.hpp"
#include "shadow.hpp"
#include "skipping.hpp"
#include "witness.hpp"

// Oclgrind's interface changes between releases, so a new build must first count this rightly. It
// is launched as 10 groups of 64, which are 20 warps, and n is 1000.
static const char known_kernel[] =
    "kernel void known(uint n, volatile global uint *g) {\n"
    "    volatile local uint room[32 * 64];\n"
    "    const uint i = get_local_id(0);\n"
    "    for (uint k = 0; k < n; k++)\n"
    "        g[2 * i] = k;\n" // 8 sectors, 1000 times
    "    room[32 * i] = i;\n" // 32 words of one bank
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (i < 3)\n"
    "        atomic_inc(g + i / 2);\n" // 2 turns, in every other warp
    "}\n";
static const char known_launch[] =
    "known.cl known 640 1 1 64 1 1\n<size=4> 1000\n<size=512 fill=0>\n";
static const char known_counts[] =
    "location 5 g .* SECTORS=160000 .*location 6 room .* LOCAL_TURNS=640 .*"
    "location 7 .* BARRIERS=20 .*location 9 g .* HOT_TURNS=20 ";

static const ToolFile plugin_files[] = {{"code.hpp", plugin_code_source},
                                        {"counters.h", counters_source},
                                        {"group.hpp", plugin_group_source},
                                        {"handovers.hpp", plugin_handovers_source},
                                        {"images.hpp", plugin_images_source},
                                        {"inspector.hpp", plugin_inspector_source},
                                        {"intrinsics.hpp", plugin_intrinsics_source},
                                        {"landmarks.hpp", plugin_landmarks_source},
                                        {"log.hpp", plugin_log_source},
                                        {"plan.hpp", plugin_plan_source},
                                        {"plugin.cpp", plugin_plugin_source},
                                        {"prices.hpp", plugin_prices_source},
                                        {"referee.hpp", plugin_referee_source},
                                        {"requests.hpp", plugin_requests_source},
                                        {"sampling.hpp", plugin_sampling_source},
                                        {"shadow.hpp", plugin_shadow_source},
                                        {"skipping.hpp", plugin_skipping_source},
                                        {"witness.hpp", plugin_witness_source},
                                        {"known.cl", known_kernel},
                                        {"known.sim", known_launch},
                                        {NULL, NULL}};

#define COUNTING_SECONDS 20.0 // the counter keeps to a budget of steps long before this
#define OPTIMISING "-O2 -Dinline="

// Puts the plugin into the box. Returns NULL, or why it cannot.
static const char *lend_plugin(Box *box) {
    Excerpt complaint = {""};
    Evidence version =
        run_command(box, (Invocation){.arguments = LIST("oclgrind", "--version")}, BUILD_SECONDS);
    const Tool tool = {
        PLUGIN_NAME,
        plugin_files,
        {LIST("env", "g++", "-std=c++17", "-Og", "-fno-rtti", "-fPIC", "-shared", "-Wl,-z,nodelete",
              "plugin.cpp", "-loclgrind", "-o", "plugin.so"),
         LIST("env", "CLBATCH_COUNTS=counts", "oclgrind-kernel", "--quick", "--plugins",
              "./plugin.so", "--build-options", OPTIMISING, "known.sim"),
         LIST("grep", "-qsz", known_counts, "counts")},
        text_of(&version.output)};
    const bool is_lent = lend_tool(box, &tool, &complaint);
    free_evidence(&version);
    if (is_lent)
        return NULL;
    if (strstr(complaint.text, "No such file") || strstr(complaint.text, "cannot execute"))
        return "the counter needs g++ and Oclgrind's headers (apt install g++ liboclgrind-dev)";
    return *box->fault ? "the counter could not be built"
                       : "the counter does not work with this release of Oclgrind";
}

// The target points into the other members.
typedef struct {
    Target target;
    Path file;
    char setting[sizeof(Path) + 32];
} Counting;

// A sample is quick at any size, and leaves wrong results. One of unoptimised code is only good for
// its checks.
typedef enum { COUNT_ALL, COUNT_SAMPLE, COUNT_UNOPTIMISED_SAMPLE } CountingMode;

// If the arrays are blank, the counter gives the excuse NEEDS_DATA where it matters what they hold.
static void prepare_counting(Counting *counting, const Box *box, CountingMode mode, bool is_blank) {
    counting->file = path_in(box->top.text, "counts");
    snprintf(counting->setting, sizeof counting->setting, "CLBATCH_COUNTS=%s", counting->file.text);
    counting->target =
        (Target){.settings = {counting->setting, "OMP_NUM_THREADS=1",
                              is_blank ? "CLBATCH_BLANK=1" : "CLBATCH_BLANK=0"},
                 .is_oclgrind = true,
                 .is_counted = true,
                 .ignores_access = true,
                 .oclgrind_options = {"--build-options",
                                      mode == COUNT_UNOPTIMISED_SAMPLE ? NO_OPTIMISING : OPTIMISING,
                                      mode == COUNT_ALL ? NULL : "--quick"}};
    remove_tree(counting->file.text);
}

// To be freed. A submission may have left a link in the file's place.
static Text read_counters_file(const Counting *counting) {
    const int fd = open(counting->file.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    const Text text = read_part(fd, 0, 4 << 20);
    close_if_open(fd);
    return text;
}

// For a process that has left neither all its counts nor an excuse.
static const char *why_uncounted(const Evidence *evidence) {
    return evidence->ending.reason == END_TIME     ? "Oclgrind ran out of time"
           : evidence->ending.reason == END_MEMORY ? "Oclgrind ran out of memory"
           : ended_well(evidence->ending)          ? "no kernel ran under Oclgrind"
                                                   : CANNOT_RUN;
}

#endif
