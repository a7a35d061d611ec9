// What a process's OpenCL calls go to: the device, the device driven another way, or Oclgrind.
#ifndef JUDGE_RUN_TARGET_H
#define JUDGE_RUN_TARGET_H

#include "../evidence.h"
#include "../plugin/counters.h"
#include "environment.h"

typedef struct {
    const char *how;           // it completes "tested again ...", or is NULL
    const char *settings[4];   // of the environment
    const char *build_options; // that are added to the submission's own, or NULL
    bool is_oclgrind;
    bool is_counted; // so its results do not matter
    const char *oclgrind_options[8];
    bool ignores_access;   // buffers are not marked as read-only or write-only
    bool has_garbage;      // in new buffers, where Oclgrind would have zeros
    uint32_t switched_off; // one bit for each Apartness
} Target;

static const Target on_device = {0};

// Optimised code trips Oclgrind up, and has lost its uninitialised variables. Unoptimised code has
// no body for a bare `inline` function. Four threads show a kernel object that they share.
#define NO_OPTIMISING "-cl-opt-disable -Dinline="
#define UNOPTIMISED "--build-options", NO_OPTIMISING

#define CHECK_WITH(...)                                                                            \
    .settings = {"OMP_NUM_THREADS=4"}, .is_oclgrind = true,                                        \
    .oclgrind_options = {"--data-races", __VA_ARGS__}

// These are tried in order, since each can run some right code that the one before it cannot. The
// first crashes on a transfer from a second thread, and notes on access can fill the second's log.
static const Target small_checks[] = {{CHECK_WITH("--uninitialized", UNOPTIMISED)},
                                      {CHECK_WITH(UNOPTIMISED)},
                                      {CHECK_WITH(UNOPTIMISED), .ignores_access = true}};

// Oclgrind cannot follow a value through an exchange. With one thread, a plain one does the same.
#define PLAIN_EXCHANGE(name)                                                                       \
    " -D" name "(p,v)=({__typeof__(&*(p))at_=(p);__typeof__(*at_+0)old_=*at_;*at_=(v);old_;})"

// Private variables and new buffers start as garbage, which Oclgrind takes for initialised.
static const Target garbage_check = {
    .settings = {"OMP_NUM_THREADS=4"},
    .is_oclgrind = true,
    .oclgrind_options = {"--uninitialized", UNOPTIMISED
                         " -ftrivial-auto-var-init=pattern" PLAIN_EXCHANGE("atomic_xchg")
                             PLAIN_EXCHANGE("atom_xchg")},
    .has_garbage = true};

// Every barrier orders all memory.
static const Target fence_check = {
    CHECK_WITH(UNOPTIMISED " -Dbarrier(flags)=barrier(CLK_LOCAL_MEM_FENCE|CLK_GLOBAL_MEM_FENCE)")};

// It is several times as fast, for work-groups that do much.
static const Target quick_check = {
    .is_oclgrind = true, .oclgrind_options = {"--data-races", "--build-options", "-Dinline="}};

// The nth other way to run what a CPU's driver may have compiled wrongly, or NULL. PoCL has several
// ways to turn work-items into loops, and its releases differ in which they have.
static const Target *second_opinion(const Judge *judge, size_t nth) {
    static const Target ways[] = {
        {.how = "with POCL_WORK_GROUP_METHOD=repl", .settings = {"POCL_WORK_GROUP_METHOD=repl"}},
        {.how = "with POCL_WORK_GROUP_METHOD=cbs", .settings = {"POCL_WORK_GROUP_METHOD=cbs"}},
        {.how = "with -cl-opt-disable", .build_options = "-cl-opt-disable -Dinline="}};
    const bool has_methods = is_pocl(judge->device->platform_name);
    if (!is_on_cpu(judge) || nth > has_methods)
        return NULL;
    return nth == has_methods ? &ways[2]
                              : &ways[strtol(judge->device->driver_version, NULL, 10) > 3];
}

#define PLUGIN_NAME "plugin.so" // at the top of a box, once it has been lent

// Its memories are made as large as a CPU's, and one thread keeps its runs repeatable.
static void add_oclgrind(Words *words, Words *environment, const Box *box, const Target *target) {
    const Path plugin = path_in(box->top.text, PLUGIN_NAME);
    ADD(words, "oclgrind", "--num-threads", "1", "--max-errors", "5000", "--local-mem-size",
        "4194304", "--constant-mem-size", "1000000000", "--global-mem-size", "4000000000", "--log",
        "/dev/fd/4");
    add_words(words, target->oclgrind_options);
    if (is_file(plugin.text))
        ADD(words, "--plugins", plugin.text);
    if (target->switched_off >> APART_LOCAL & 1)
        ADD(environment, NO_LOCAL_GARBAGE "=1");
    if (target->switched_off >> APART_CONVERSION & 1)
        ADD(environment, NO_SATURATION "=1");
}

#define OCLGRIND_DRIVER "liboclgrind-rt-icd.so" // the command oclgrind puts it on the library path
#define STAND_IN_NAME "stand_in.so"             // at the top of a box, beside the folder `vendors`

// The stand-in is preloaded, and is every loader's only driver. It takes the place of what the
// command oclgrind preloads. It is named without its folder, which may have a blank in its name.
static void add_stand_in(Words *words, const Box *box, const Target *target) {
    ADD(words, "/bin/sh", "-c");
    add_word(words,
             "unset OCL_ICD_FILENAMES; export LD_PRELOAD=\"" STAND_IN_NAME " %s\" "
             "LD_LIBRARY_PATH=\"$0${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\" "
             "OCL_ICD_VENDORS=\"$0/vendors/\" "
             " " NOTEBOOK_VARIABLE "=/proc/$$/fd/%d %s; exec \"$@\"",
             target->is_oclgrind ? "" : "$LD_PRELOAD", NOTEBOOK_FD,
             target->is_oclgrind ? "OCLGRIND_LOG=/proc/$$/fd/4" : "");
    ADD(words, box->top.text);
}

#endif
