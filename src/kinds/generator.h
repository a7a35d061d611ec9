// What the kinds draw test input from. The lines that break real programs come first.
//
// A seed must give the same lines on every machine and in every release, so neither a kind's tables
// nor the order of its draws may change. Each draw is a statement of its own, because C leaves the
// order of arguments open.
#ifndef GENERATOR_H
#define GENERATOR_H

#include "../core/job.h"
#include "../core/random.h"

// The range of a kind's sizes, for --min-size and --max-size.
typedef struct {
    uint64_t usual, largest;  // the default --max-size, and the most that has any effect
    uint64_t largest_minimum; // a --min-size above this is refused...
    const char *reason;       // ...because of this
} Sizes;

typedef struct {
    uint64_t state;
    uint64_t low, high; // the bounds on each size
} Generator;

// A `max_size` of 0 asks for the usual one.
static Generator start_generator(uint64_t seed, uint64_t min_size, uint64_t max_size, Sizes sizes) {
    const uint64_t low = max64(min_size, 1);
    const uint64_t high = max_size ? max_size : max64(sizes.usual, low);
    return (Generator){seed, low, min64(high, sizes.largest)};
}

// In the tables of sizes, these stand for values that depend on the bounds.
enum { ANY = 0, LARGEST = -1, LARGEST_BUT_ONE = -2 };

// The wanted size if the bounds allow it. Otherwise one that is as far off a multiple of 256 as
// that was, or failing that the nearest bound.
static uint64_t draw_size(Generator *generator, int wanted) {
    const uint64_t low = generator->low, high = generator->high;
    if (wanted == ANY)
        return low + draw(&generator->state) % (high - low + 1);
    if (wanted < 0)
        return max64(high - (wanted == LARGEST_BUT_ONE), low);
    uint64_t size = (uint64_t)wanted;
    if (size < low && size > 1)
        size += (low - size + 255) / 256 * 256;
    return max64(low, min64(size, high));
}

#endif
