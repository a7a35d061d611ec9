// The environment of a judged process.
#ifndef JUDGE_RUN_ENVIRONMENT_H
#define JUDGE_RUN_ENVIRONMENT_H

#include "../source.h"
#include "box.h"
#include "visible.h"

static bool starts_with_any(const char *text, const char *const *starts) {
    while (*starts && !starts_with(text, *starts))
        starts++;
    return *starts != NULL;
}

static bool is_set(const Words *environment, const char *entry) {
    for (size_t i = 0; i < environment->count; i++)
        if (strncmp(environment->at[i], entry, strcspn(entry, "=") + 1) == 0)
            return true;
    return false;
}

// The caches that drivers keep in a box.
static const char *const cache_folders[] = {"pocl", "cuda"};

// What `words` already sets stays so. A submission's box has caches of its own, so that none can
// leave anything for the next. An isolated process gets only the variables that drivers read.
static void add_environment(Words *words, const Box *box) {
    const char *const *dropped = LIST("PWD=", "OLDPWD=", "OCL_ICD_FILENAMES=", "OCLGRIND_",
                                      "CLBATCH_", "MAKEFLAGS=", "MFLAGS=", "MAKELEVEL=");
    const char *const *harmless = LIST("LD_LIBRARY_PATH=", "OCL_", "OPENCL_", "POCL_", "CUDA_",
                                       "NVIDIA_", "RUSTICL_", "HSA_", "OMP_", "PYENV_VERSION=");
    const char *top = box->top.text;
    add_word(words, "TMPDIR=%s/tmp", top);
    ADD(words, "OMP_WAIT_POLICY=passive"); // a thread that spins would turn load into CPU time
    if (!is_set(words, "LC_ALL="))
        ADD(words, "LC_ALL=C");
    if (!box->is_trusted) {
        add_word(words, "HOME=%s", top);
        add_word(words, "XDG_CACHE_HOME=%s/tmp", top);
        add_word(words, "POCL_CACHE_DIR=%s/%s", top, cache_folders[0]);
        add_word(words, "CUDA_CACHE_PATH=%s/%s", top, cache_folders[1]);
    }
    if (box->judge->rules.run_command && getenv("HOME")) // where pip puts a user's own packages
        add_word(words, "PYTHONUSERBASE=%s/.local", getenv("HOME"));
    if (box->judge->rules.run_command)
        add_word(words, "RUSTUP_HOME=%s", rustup_folder().text);
    if (is_isolated(box) && *box->judge->isolation.path.text)
        ADD(words, box->judge->isolation.path.text);
    if (*box->judge->drivers.text)
        ADD(words, box->judge->drivers.text);
    for (char **entry = environ; *entry; entry++)
        if (!is_set(words, *entry) && !starts_with_any(*entry, dropped) &&
            (!is_isolated(box) || starts_with_any(*entry, harmless)))
            ADD(words, *entry);
}

#endif
