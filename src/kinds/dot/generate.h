// Test lines for dot. generator.h says what must never change.
#ifndef DOT_GENERATE_H
#define DOT_GENERATE_H

#include "text.h"

// The usual size is that of the judge's problem 10090.
static const Sizes dot_sizes = {1 << 24, MAX_DOT_LENGTH, MAX_DOT_LENGTH, "that is the largest N"};

static void generate_dot(Generator *generator, uint64_t nth, char text[JOB_TEXT_BYTES]) {
    static const int edges[] = {
        1,  255, 257, LARGEST, LARGEST_BUT_ONE, 2,     256, 1023, 1025, 511, 513, 63, 65,
        31, 33,  127, 129,     65535,           65537, 3};
    const uint64_t length = draw_size(generator, nth < COUNT_OF(edges) ? edges[nth] : ANY);
    const uint32_t key1 = draw_key(generator, nth, 0);
    const uint32_t key2 = draw_key(generator, nth, 1);
    Job job;
    set_dot(&job, (Dot){length, key1, key2});
    write_dot(&job, text);
}

#endif
