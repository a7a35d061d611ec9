// The command line and the environment of a judged process: under bubblewrap, or not.
#ifndef JUDGE_SANDBOX_H
#define JUDGE_SANDBOX_H

#include "judge.h"

#include <glob.h>

// A list of strings that ends with NULL, with room for those that have to be made up.
typedef struct {
    size_t count, used;
    const char *at[1024];
    char room[8 * PATH_MAX];
} Words;

// `list` ends with NULL. Its strings must outlast `words`.
static void add_words(Words *words, const char *const *list) {
    for (; *list && words->count + 1 < COUNT_OF(words->at); list++)
        words->at[words->count++] = *list;
}

#define ADD(words, ...) add_words(words, (const char *const[]){__VA_ARGS__, NULL})

// The three strings joined, in the list's own room.
static const char *keep_joined(Words *words, const char *first, const char *second,
                               const char *third) {
    char *text = words->room + words->used;
    *text = '\0';
    append(text, sizeof words->room - words->used, "%s%s%s", first, second, third);
    words->used = min64(words->used + strlen(text) + 1, sizeof words->room - 1);
    return text;
}

// Where /lib is a link into /usr it must stay one, since PoCL finds its headers by way of "..".
static void add_system_path(Words *words, const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real) && strncmp(real, "/usr/", 5) == 0)
        ADD(words, "--symlink", keep_joined(words, real, "", ""), path);
    else
        ADD(words, "--ro-bind-try", path, path);
}

// The process sees the system's programs and drivers, the GPU and its own box. It has no network,
// no other processes and no rights.
static void add_isolation(Words *words, const Judge *judge, const Box *box) {
    static const char *const system_paths[] = {"/usr",
                                               "/bin",
                                               "/sbin",
                                               "/lib",
                                               "/lib32",
                                               "/lib64",
                                               "/sys",
                                               "/etc/OpenCL",
                                               "/etc/alternatives",
                                               "/etc/ld.so.cache",
                                               "/etc/ld.so.conf",
                                               "/etc/ld.so.conf.d",
                                               "/opt/rocm",
                                               "/opt/amdgpu",
                                               "/opt/intel"};
    ADD(words, "bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc",
        "/proc", "--dev", "/dev", "--bind", keep_joined(words, box->top.text, "/tmp", ""), "/tmp");
    for (size_t i = 0; i < COUNT_OF(system_paths); i++)
        add_system_path(words, system_paths[i]);
    const char *vendors = getenv("OCL_ICD_VENDORS");
    if (vendors && *vendors == '/')
        ADD(words, "--ro-bind-try", vendors, vendors);

    glob_t devices = {0};
    glob("/dev/{nvidia*,dri,kfd,dxg}", GLOB_BRACE, NULL, &devices);
    for (size_t i = 0; i < devices.gl_pathc; i++) {
        const char *path = keep_joined(words, devices.gl_pathv[i], "", "");
        ADD(words, "--dev-bind-try", path, path);
    }
    globfree(&devices);
    ADD(words, "--ro-bind", judge->executable.text, judge->executable.text, "--bind", box->top.text,
        box->top.text, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", box->files.text,
        "--");
}

static bool starts_with_any(const char *text, const char *const *starts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strncmp(text, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

// To be called before any OpenCL call: CUDA's loader cuts this variable short as it reads it.
static void remember_drivers(Judge *judge) {
    const char *files = getenv("OCL_ICD_FILENAMES");
    if (files)
        append(judge->drivers.text, sizeof judge->drivers.text, "OCL_ICD_FILENAMES=%s", files);
}

// Each box has caches of its own, so that no submission can leave anything for the next. An
// isolated process gets only the variables that drivers read.
static void add_environment(Words *words, const Judge *judge, const Box *box) {
    static const char *const replaced[] = {
        "HOME=",   "TMPDIR=", "POCL_CACHE_DIR=", "CUDA_CACHE_PATH=",  "XDG_CACHE_HOME=",
        "LC_ALL=", "PWD=",    "OLDPWD=",         "OCL_ICD_FILENAMES="};
    static const char *const harmless[] = {
        "PATH=", "LD_LIBRARY_PATH=", "OCL_",     "OPENCL_", "POCL_",
        "CUDA_", "NVIDIA_",          "RUSTICL_", "HSA_",    "OMP_"};
    const char *top = box->top.text;
    ADD(words, keep_joined(words, "HOME=", top, ""), keep_joined(words, "TMPDIR=", top, "/tmp"),
        "LC_ALL=C");
    ADD(words, keep_joined(words, "POCL_CACHE_DIR=", top, "/pocl"),
        keep_joined(words, "CUDA_CACHE_PATH=", top, "/cuda"));
    if (*judge->drivers.text)
        ADD(words, judge->drivers.text);
    for (char **entry = environ; *entry; entry++)
        if (!starts_with_any(*entry, replaced, COUNT_OF(replaced)) &&
            (!judge->rules.isolates || starts_with_any(*entry, harmless, COUNT_OF(harmless))))
            ADD(words, *entry);
}

#endif
