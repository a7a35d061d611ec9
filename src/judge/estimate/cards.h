// What the model knows of a GPU. The first row is the one in use. bench/estimate.py builds with
// -DCARD_ROW=1 too, to test the model on times that were taken on the second.
#ifndef JUDGE_ESTIMATE_CARDS_H
#define JUDGE_ESTIMATE_CARDS_H

typedef struct {
    const char *name;

    // Facts of the chip. A unit is what NVIDIA calls a multiprocessor.
    double units, hertz, far_cache_bytes;
    double schedulers, most_warps, most_groups, registers, near_cache_bytes,
        local_bytes;       // a unit's
    double most_registers; // a work-item's

    // The rest is printed by bench/card/measure.c. These are the cycles for which one warp's
    // operation keeps a part of its unit busy.
    double integer, multiply, double_real, special, function, division, long_division, barrier;
    double near_line; // for each line that a request touches in the first-level cache
    double far_sector, far_line, stored_sector, stored_line; // in the second-level cache
    double atomic_turn, group_start;
    // These are cycles of the whole chip.
    double hot_turn, memory_sector;
    double launch;      // an empty one, among others in a queue
    double lone_sector; // that comes from memory with none of its neighbours
    // These are the cycles from an operation to its result.
    double step_wait, near_wait, far_wait, memory_wait, barrier_wait, group_wait;

    // The cycles in which a host asks for the launches and hears of their end. This one is fitted,
    // and is 0 for times that were taken by the card's own clock.
    double round_trip;
} Card;

// The two cards have one chip, with other memory. The driver gives the first three facts, and the
// others are NVIDIA's for compute capability 9.0.
// clang-format off
#define HOPPER                                                                                     \
    .units = 132, .hertz = 1.98e9, .far_cache_bytes = 50 << 20,                                    \
    .schedulers = 4, .most_warps = 64, .most_groups = 32, .registers = 65536,                      \
    .near_cache_bytes = 256 << 10, .local_bytes = 228 << 10, .most_registers = 255,                \
    .integer = 0.519, .multiply = 0.509, .double_real = 0.534, .special = 2.08, .function = 2.65,  \
    .division = 7.6, .long_division = 31.1, .barrier = 2.07, .near_line = 0.33,                    \
    .group_start = 157, .hot_turn = 1.45, .launch = 10175,                                         \
    .step_wait = 4.21, .near_wait = 51.5, .barrier_wait = 14.3, .group_wait = 444

static const Card cards[] = {
    {.name = "NVIDIA H100", HOPPER,
     .far_sector = 1.02, .far_line = 1.88, .stored_sector = 2.05, .stored_line = 4.08,
     .atomic_turn = 2.6, .memory_sector = 0.0211, .lone_sector = 0.0592,
     .far_wait = 295, .memory_wait = 685, .round_trip = 105145},
    {.name = "NVIDIA H200", HOPPER,
     .far_sector = 0.886, .far_line = 1.62, .stored_sector = 1.77, .stored_line = 3.46,
     .atomic_turn = 2.24, .memory_sector = 0.0137, .lone_sector = 0.0429,
     .far_wait = 300, .memory_wait = 697}};
// clang-format on

#ifndef CARD_ROW
#define CARD_ROW 0
#endif
#define CARD (&cards[CARD_ROW])

#endif
