// What each program was built from, so that the judge can build its kernels again.
#ifndef STAND_IN_BUILDS_H
#define STAND_IN_BUILDS_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_builds)
#else

#include "objects.h"

// Each different one is kept until the process ends.
struct Build {
    char *source, *options, *folder;
    uint64_t hash;
    uint64_t binary; // the hash of the one that the program was last given, or 0
    Build *next;
};

static Build *builds;

static Build *keep_build(const char *source, const char *options) {
    const uint64_t hash = hash_of(hash_of(0, source, strlen(source) + 1), options, strlen(options));
    lock();
    Build *build = builds;
    while (build && build->hash != hash)
        build = build->next;
    if (!build) {
        build = allocate(sizeof *build);
        *build = (Build){strdup(source), strdup(options), get_current_dir_name(), hash, 0, builds};
        builds = build;
    }
    unlock();
    return build->source && build->options && build->folder ? build : NULL;
}

// Or NULL, as for a binary that an earlier run has saved.
static Build *find_build_of(const unsigned char *binary, size_t size) {
    const uint64_t hash = hash_of(0, binary, size);
    lock();
    Build *build = builds;
    while (build && build->binary != hash)
        build = build->next;
    unlock();
    return build;
}

// Linking is taken to be like building the texts as one, with the first one's options.
static Build *join_builds(cl_uint count, const cl_program *programs) {
    Build *all = NULL;
    for (cl_uint i = 0; i < count; i++) {
        const Object *object = find_object(programs[i]);
        char *text = NULL;
        if (!object || !object->build ||
            (all && asprintf(&text, "%s\n%s", all->source, object->build->source) < 0))
            return NULL;
        all = all ? keep_build(text, all->options) : object->build;
        free(text);
    }
    return all;
}

#endif
#endif
