// --generate: test input.
#ifndef GENERATE_H
#define GENERATE_H

#include "../kinds/table.h"

// Mixed input holds the first three kinds, for good: a fourth would change the lines of every seed.
enum { MIXED_KINDS = 3 };

typedef struct {
    const Kind *kind; // NULL for mixed
    uint64_t count, seed;
    uint64_t min_size, max_size; // a max_size of 0 asks for each kind's default
} GenerateRequest;

static bool asks_for(const GenerateRequest *request, const Kind *kind) {
    return request->kind ? request->kind == kind : kind < kinds + MIXED_KINDS;
}

// Each kind draws from a stream of its own, so mixed input is the others, shuffled together.
static void generate_input(Writer *out, const GenerateRequest *request) {
    Generator generators[KIND_COUNT];
    uint64_t written[KIND_COUNT] = {0}, mixer = ~request->seed;
    for (size_t i = 0; i < KIND_COUNT; i++)
        generators[i] =
            start_generator(request->seed, request->min_size, request->max_size, *kinds[i].sizes);

    for (uint64_t line = 0; line < request->count; line++) {
        const uint64_t turn = line < MIXED_KINDS ? line : draw(&mixer);
        const size_t i = request->kind ? (size_t)(request->kind - kinds) : turn % MIXED_KINDS;
        char text[JOB_TEXT_BYTES];
        kinds[i].generate(&generators[i], written[i]++, text);
        put_line(out, "%s", text);
    }
}

#endif
