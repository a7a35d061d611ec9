// Where judging takes place: the run's judge, and a private box there for each process's files.
#ifndef JUDGE_RUN_BOX_H
#define JUDGE_RUN_BOX_H

#include "../../core/hash.h"
#include "../../opencl/info.h"
#include "../../os/files.h"
#include "../../os/progress.h"
#include "../lists/words.h"
#include "../rules.h"
#include "jail/jail.h"

typedef struct {
    Jail jail;        // its user is the first of those that boxes can have
    uid_t user_count; // of those
    Words readable, devices;
    Path path;        // the variable PATH, with its name
    Path unreachable; // or empty: a driver or a tool that is closed to those users
} Isolation;

// It does not change while a submission is judged, so threads can share it.
typedef struct {
    Rules rules;
    const DeviceInfo *device;
    size_t device_index; // as --device takes it
    Path root, executable;
    Path drivers; // the variable OCL_ICD_FILENAMES as it was at the start, with its name; or empty
    Path driver;  // the library that has the device
    Isolation isolation;
    Words withheld; // the real paths of the tests and the report, which no box may get a copy of

    const Progress *progress;
    bool times_kernels;   // a CPU's clock says little of a GPU, so only if the device is named
    size_t slots;         // how many submissions are judged at once...
    size_t slot;          // ...each with a copy of the judge, which has one of them
    size_t number, total; // of the submission that is being judged
} Judge;

static inline bool is_on_cpu(const Judge *judge) {
    return judge->device->type & CL_DEVICE_TYPE_CPU;
}

static inline void show_step(const Judge *judge, const char *step) {
    char words[128] = "";
    append(words, sizeof words, "judging %zu of %zu: %s", judge->number, judge->total, step);
    progress_say(judge->progress, words);
}

// A submission lies below `top`/files, and has the rest of `top` for its caches. One thread uses a
// box.
typedef struct {
    const Judge *judge;
    Path top;
    Path files;         // the folder that holds all the sources
    Path start;         // where a process starts
    uid_t user;         // of its isolated processes, or 0 if that is our own
    bool is_trusted;    // only the judge's or the instructor's code runs here
    bool is_fixed;      // a project's build may hold its paths, so all runs here, one at a time
    bool is_borrowed;   // it stands for a copy of such a box, and closing it removes nothing
    bool is_called_off; // by another thread; its processes then run out of time at once
    ino_t *built;       // of a fixed box: its files after the build, in order
    size_t built_count;
    char fault[1024];     // how the machine failed, or empty
    bool is_staffs_fault; // and not the machine's
} Box;

static inline bool is_isolated(const Box *box) {
    return box->judge->rules.isolates && !box->is_trusted;
}

// A fault of the machine is sticky, and takes the place of a verdict. Returns false.
PRINTF_LIKE(2) static bool machine_failed(Box *box, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!*box->fault)
        vsnprintf(box->fault, sizeof box->fault, format, arguments);
    va_end(arguments);
    return false;
}

static bool files_failed(Box *box) {
    const bool is_full = errno == ENOSPC || errno == EDQUOT;
    return machine_failed(box, "cannot write in %s: %s%s", box->judge->root.text, strerror(errno),
                          is_full ? "; the disk is full, so make room or set TMPDIR" : "");
}

// Programs and drivers fail in many ways when the disk is full, and few of them say so.
static bool check_disk(Box *box) {
    const int probe = scratch_file(box->judge->root.text);
    if (probe >= 0)
        errno = posix_fallocate(probe, 0, 2 << 20);
    const bool has_room = errno == 0 || files_failed(box);
    close_if_open(probe);
    return has_room;
}

// It must be closed even if it has a fault.
static Box open_box(const Judge *judge) {
    halt_if_ending();
    Box box = {.judge = judge, .top = path_in(judge->root.text, "box-XXXXXX")};
    const bool is_made = mkdtemp(box.top.text) != NULL;
    box.start = box.files = path_in(box.top.text, "files");
    const Isolation *isolation = &judge->isolation;
    // The box's name is random, and so is its user, but no two slots ever have the same one.
    const uint64_t choice = hash_text(box.top.text);
    if (isolation->jail.user)
        box.user =
            isolation->jail.user +
            (uid_t)(choice % (isolation->user_count / judge->slots) * judge->slots + judge->slot);
    if (!is_made || !make_folder(box.files.text, 0700) ||
        !make_folder(path_in(box.top.text, "tmp").text, 0700))
        files_failed(&box);
    return box;
}

static Box open_trusted_box(const Judge *judge) {
    Box box = open_box(judge);
    box.is_trusted = true;
    return box;
}

enum { MAX_FOLDER_DEPTH = 8 };

static Box copy_box(const Box *from) {
    if (from->is_fixed)
        return (Box){from->judge,      from->top,        from->files,         from->start,
                     from->user,       .is_fixed = true, .is_borrowed = true, .built = from->built,
                     from->built_count};
    Box box = open_box(from->judge);
    box.files = path_in(box.top.text, from->files.text + strlen(from->top.text) + 1);
    box.start = path_in(box.top.text, from->start.text + strlen(from->top.text) + 1);
    if (!*box.fault && !copy_tree(from->top.text, box.top.text, MAX_FOLDER_DEPTH + 2))
        files_failed(&box);
    return box;
}

// A file of the box's top, as a process there names it.
static Path seen_from_start(const Box *box, const char *name) {
    Path path = {""};
    for (const char *at = box->start.text + strlen(box->top.text); *at; at++)
        append(path.text, sizeof path.text, "%s", *at == '/' ? "../" : "");
    append(path.text, sizeof path.text, "%s", name);
    return path;
}

// With no Landlock, a process can leave files in the folders that everybody may write to.
static inline bool shares_tmp(const Judge *judge) {
    return judge->isolation.jail.user && judge->isolation.jail.landlock == 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void sweep_up_after(uid_t user, const char *folder, int depth) {
    const Listing listing = list_entries(folder, is_entry);
    for (size_t i = 0; i < listing.count; i++) {
        const Path path = path_in(folder, listing.at[i]->d_name);
        struct stat file;
        if (lstat(path.text, &file) != 0)
            continue;
        if (file.st_uid == user)
            remove_tree(path.text);
        else if (S_ISDIR(file.st_mode) && file.st_mode & S_IWOTH && depth < MAX_FOLDER_DEPTH)
            sweep_up_after(user, path.text, depth + 1);
    }
    free_listing(&listing);
}

// Its fault, if any, goes to `heir`, unless that is NULL.
static void close_box(const Box *box, Box *heir) {
    if (*box->fault && heir && !*heir->fault) {
        machine_failed(heir, "%s", box->fault);
        heir->is_staffs_fault = box->is_staffs_fault;
    }
    if (box->is_borrowed)
        return;
    free(box->built);
    remove_tree(box->top.text);
    for (const char *const *folder =
             LIST("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock");
         *folder && box->user && shares_tmp(box->judge); folder++)
        sweep_up_after(box->user, *folder, 0);
}

#endif
