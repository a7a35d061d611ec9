// What an isolated process may read: the system, the drivers and the tools, wherever they are
// installed, but none of the coursework's files even if those lie among them.
#ifndef JUDGE_RUN_VISIBLE_H
#define JUDGE_RUN_VISIBLE_H

#include "../../os/files.h"
#include "../lists/words.h"

#include <glob.h>
#include <link.h>

// /proc is not here as a whole, since it shows the command line of every process.
#define SYSTEM_PATHS                                                                               \
    "/{usr,bin,sbin,lib,lib32,lib64,nix/store,opt/{rocm*,amdgpu*,intel},"                          \
    "etc/{OpenCL,ld.so.cache,ld.so.conf,ld.so.conf.d,localtime,python3*,java*,ssl/openssl.cnf},"   \
    "sys/{bus,class,dev,devices,module,fs/cgroup,kernel/mm},"                                      \
    "proc/{cpuinfo,meminfo,stat,devices,modules,filesystems,driver/nvidia,sys/vm}}"

#define DEVICE_PATHS                                                                               \
    "/dev/{null,zero,full,random,urandom,nvidia{[0-9]*,ctl,-uvm*,-caps/*},dri,dri/"                \
    "render*,kfd,dxg}"

// The parts of an installation, such as conda's. A user's own files may lie beside them.
#define INSTALLED_PARTS                                                                            \
    "{bin,include,lib,lib64,libexec,*-linux-gnu,share/{pocl,cmake*},etc/OpenCL,pyvenv.cfg}"

static bool lies_in_any(const char *path, const Words *folders) {
    for (size_t i = 0; i < folders->count; i++)
        if (lies_in(path, folders->at[i]))
            return true;
    return false;
}

// Nothing is added if it does not exist, or if the list has it already.
static void add_real_path(Words *paths, const char *path) {
    char real[PATH_MAX];
    if (path && realpath(path, real) && !lies_in_any(real, paths))
        ADD(paths, real);
}

// `folder` is a plain name, and `pattern` is as for a shell.
static void add_matches(Words *paths, const char *folder, const char *pattern) {
    Text whole = {0};
    glob_t found = {0};
    for (const char *at = folder; *at; at++)
        add_text(&whole, *at == '/' ? "%c" : "\\%c", *at);
    add_text(&whole, "%s%s", *folder ? "/" : "", pattern);
    glob(whole.bytes, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_real_path(paths, found.gl_pathv[i]);
    globfree(&found);
    free(whole.bytes);
}

// `folder` holds a program or a library. If it lies in a bin or a lib, that is a part of an
// installation. Otherwise only its libraries are taken.
static void add_installation(Words *paths, const char *folder) {
    Path top;
    if (*folder != '/' || !realpath(folder, top.text) || lies_in_any(top.text, paths))
        return;
    add_matches(paths, top.text, "*.so{,.*}");
    for (char *slash; (slash = strrchr(top.text, '/')) > top.text;) {
        *slash = '\0';
        if (strcmp(slash + 1, "bin") == 0 || strcmp(slash + 1, "lib") == 0 ||
            strcmp(slash + 1, "lib64") == 0) {
            add_matches(paths, top.text, INSTALLED_PARTS);
            return;
        }
    }
}

static void add_installed_file(Words *paths, const char *file) {
    Path real;
    if (!realpath(file, real.text))
        return;
    add_installation(paths, folder_of(file).text);
    add_installation(paths, folder_of(real.text).text);
    add_real_path(paths, real.text);
}

static int add_library(struct dl_phdr_info *library, size_t size, void *paths) {
    (void)size;
    if (*library->dlpi_name == '/')
        add_installed_file(paths, library->dlpi_name);
    return 0;
}

// The entries of a variable such as PATH.
static Words split_variable(const char *name) {
    Words entries = {0};
    for (const char *at = getenv(name); at && *(at += strspn(at, ":")); at += strcspn(at, ":"))
        add_word(&entries, "%.*s", (int)strcspn(at, ":"), at);
    return entries;
}

// A project may use any tool on the PATH. A virtual environment's tools are links to another
// installation, and a version manager's are scripts in `shims`, beside all its installations.
static void add_tools_in(Words *paths, const char *folder) {
    Path real;
    if (*folder != '/' || !realpath(folder, real.text) || lies_in_any(real.text, paths))
        return;
    if (strcmp(last_name(real.text), "shims") == 0)
        add_matches(paths, folder_of(real.text).text,
                    "{shims,bin,libexec,plugins,*.d,version,versions}");
    add_installation(paths, real.text);
    const Listing listing = list_folder(real.text);
    for (size_t i = 0; i < listing.count; i++) {
        const Path tool = path_in(real.text, listing.at[i]->d_name);
        struct stat file;
        if (stat(tool.text, &file) == 0 && S_ISREG(file.st_mode) && file.st_mode & S_IXUSR)
            add_installed_file(paths, tool.text);
    }
    free_listing(&listing);
}

// Rust's tools on the PATH only start those that lie here.
static Path rustup_folder(void) {
    const char *chosen = getenv("RUSTUP_HOME"), *home = getenv("HOME");
    return chosen ? path_in(chosen, ".") : path_in(home ? home : "/", ".rustup");
}

// To be called once the devices have been found, since the drivers are then among our libraries.
static Words find_needed_paths(bool needs_all_tools) {
    const Words programs = split_variable("PATH"), libraries = split_variable("LD_LIBRARY_PATH");
    Words paths = {0};
    add_matches(&paths, "", SYSTEM_PATHS);
    dl_iterate_phdr(add_library, &paths);
    for (size_t i = 0; i < libraries.count; i++)
        add_installation(&paths, libraries.at[i]);
    for (const char *const *tool = LIST("gcc", "g++", "as", "ld", "make", "bsdtar", "oclgrind");
         *tool; tool++) {
        size_t i = 0;
        while (i < programs.count && access(path_in(programs.at[i], *tool).text, X_OK) != 0)
            i++;
        if (i < programs.count)
            add_installed_file(&paths, path_in(programs.at[i], *tool).text);
    }
    for (size_t i = 0; i < programs.count && needs_all_tools; i++)
        add_tools_in(&paths, programs.at[i]);
    if (needs_all_tools)
        add_matches(&paths, rustup_folder().text, "{settings.toml,toolchains}");
    add_real_path(&paths, getenv("OCL_ICD_VENDORS"));
    add_real_path(&paths, getenv("OPENCL_VENDOR_PATH"));
    free_words(&programs);
    free_words(&libraries);
    return paths;
}

// Landlock grants whole folders. So one that holds something hidden is taken entry by entry.
// NOLINTNEXTLINE(misc-no-recursion)
static void add_all_but_hidden(Words *paths, const char *path, const Words *hidden) {
    bool holds_hidden = false;
    for (size_t i = 0; i < hidden->count; i++) {
        if (strcmp(hidden->at[i], path) == 0)
            return;
        holds_hidden |= lies_in(hidden->at[i], path);
    }
    const Listing listing = holds_hidden ? list_folder(path) : (Listing){0};
    for (size_t i = 0; i < listing.count; i++)
        if (!is_link(path_in(path, listing.at[i]->d_name).text))
            add_all_but_hidden(paths, path_in(path, listing.at[i]->d_name).text, hidden);
    if (!holds_hidden)
        ADD(paths, path);
    free_listing(&listing);
}

#endif
