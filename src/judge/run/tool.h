// The judge's own parts that are compiled on the user's machine, from text in the executable. Each
// is built when it is first needed, and kept in the user's cache folder.
#ifndef JUDGE_RUN_TOOL_H
#define JUDGE_RUN_TOOL_H

#include "../../core/hash.h"
#include "process.h"

typedef struct {
    const char *name, *text;
} ToolFile;

typedef struct {
    const char *product;         // the name of the file that the steps make
    const ToolFile *files;       // the last has no name
    const char *const *steps[4]; // commands; one that fails leaves the tool unbuilt
    const char *variant;         // or NULL: whatever else the product depends on, such as a version
} Tool;

static uint64_t key_of_tool(const Tool *tool) {
    uint64_t hash =
        hash_bytes(HASH_START, tool->variant, tool->variant ? strlen(tool->variant) : 0);
    for (const ToolFile *file = tool->files; file->name; file++)
        hash = hash_bytes(hash, file->text, strlen(file->text) + 1);
    for (size_t step = 0; step < COUNT_OF(tool->steps) && tool->steps[step]; step++)
        for (const char *const *word = tool->steps[step]; *word; word++)
            hash = hash_bytes(hash, *word, strlen(*word) + 1);
    return hash;
}

// A user with no cache folder builds the tool once a run.
static Path place_of_tool(const Judge *judge, const Tool *tool) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    Path place = cache && *cache == '/' ? path_in(cache, "clbatch")
                                        : path_in(home ? home : "/dev/null", ".cache/clbatch");
    if (*place.text != '/' || !make_folder(place.text, 0700))
        place = judge->root;
    append(place.text, sizeof place.text, "/%016" PRIx64 "-%s", key_of_tool(tool), tool->product);
    return place;
}

// A kept tool ends with the hash of its bytes, so that a damaged one is built again. Linkers and
// loaders ignore what follows the end of a file's contents.
static bool is_sound(const Text *kept) {
    const size_t size = kept->length - min64(kept->length, sizeof(uint64_t));
    const uint64_t hash = hash_bytes(HASH_START, kept->bytes, size);
    return size > 0 && memcmp(kept->bytes + size, &hash, sizeof hash) == 0;
}

// The product is empty if it could not be built.
static Text build_tool(Box *user, const Tool *tool, Excerpt *complaint) {
    Box box = open_trusted_box(user->judge);
    bool has_worked = !*box.fault;
    for (const ToolFile *file = tool->files; file->name && has_worked; file++)
        has_worked = (make_folder(folder_of(path_in(box.files.text, file->name).text).text, 0700) &&
                      supply_file(box.files.text, file->name, file->text)) ||
                     files_failed(&box);
    for (size_t step = 0; step < COUNT_OF(tool->steps) && tool->steps[step] && has_worked; step++)
        has_worked = run_tool(&box, tool->steps[step], complaint);
    Text product =
        read_file(path_in(box.files.text, tool->product).text, has_worked ? SIZE_MAX : 0);
    if (has_worked) {
        const uint64_t hash = hash_bytes(HASH_START, product.bytes, product.length);
        product.bytes = or_give_up(realloc(product.bytes, product.length + sizeof hash));
        memcpy(product.bytes + product.length, &hash, sizeof hash);
        product.length += sizeof hash;
    }
    close_box(&box, user);
    return product;
}

// Puts a copy at the top of the box, which is ../PRODUCT to its processes. If it cannot be built,
// `complaint` gets the reason.
static bool lend_tool(Box *box, const Tool *tool, Excerpt *complaint) {
    static pthread_mutex_t building = PTHREAD_MUTEX_INITIALIZER;
    const Path place = place_of_tool(box->judge, tool);
    pthread_mutex_lock(&building);
    Text product = read_file(place.text, MAX_FILE_BYTES);
    if (!is_sound(&product)) {
        free(product.bytes);
        product = build_tool(box, tool, complaint);
        if (product.length > 0) // if this fails, it is only built again
            replace_file(place.text, product.bytes, product.length, 0600);
    }
    pthread_mutex_unlock(&building);
    const bool is_lent =
        product.length > 0 && (replace_file(path_in(box->top.text, tool->product).text,
                                            product.bytes, product.length, 0700) ||
                               files_failed(box));
    free(product.bytes);
    return is_lent;
}

#endif
