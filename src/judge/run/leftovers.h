// In a fixed box each run finds only what the build has left. Otherwise one could load a kernel
// that another has compiled for another driver, or remember another's answers.
#ifndef JUDGE_RUN_LEFTOVERS_H
#define JUDGE_RUN_LEFTOVERS_H

#include "target.h"

enum { MAX_BUILT_DEPTH = 32 };

static int compare_inodes(const void *first, const void *second) {
    const ino_t a = *(const ino_t *)first, b = *(const ino_t *)second;
    return (a > b) - (a < b);
}

// Adds what lies below the folder to the box's list, or else removes all that is not in it.
// NOLINTNEXTLINE(misc-no-recursion)
static void visit_built_files(Box *box, const char *folder, int depth, bool is_listing) {
    const Listing listing = list_entries(folder, is_entry);
    for (size_t i = 0; i < listing.count; i++) {
        const Path path = path_in(folder, listing.at[i]->d_name);
        struct stat file;
        if (lstat(path.text, &file) != 0 ||
            (depth == 0 && matches("@(pocl|cuda|" PLUGIN_NAME ")", listing.at[i]->d_name)))
            continue;
        if (is_listing)
            *PUSH(box->built, box->built_count) = file.st_ino;
        else if (!bsearch(&file.st_ino, box->built, box->built_count, sizeof(ino_t),
                          compare_inodes))
            remove_tree(path.text);
        if (S_ISDIR(file.st_mode) && depth < MAX_BUILT_DEPTH)
            visit_built_files(box, path.text, depth + 1, is_listing);
    }
    free_listing(&listing);
}

static void remember_build(Box *box) {
    visit_built_files(box, box->top.text, 0, true);
    if (box->built)
        qsort(box->built, box->built_count, sizeof(ino_t), compare_inodes);
}

static void remove_leftovers(Box *box) {
    if (box->built)
        visit_built_files(box, box->top.text, 0, false);
}

#endif
