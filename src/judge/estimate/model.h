// From a launch's counts to its time on a card. Each part of the chip would need a certain time if
// all else were free, and the launch takes a little longer than the slowest of them.
#ifndef JUDGE_ESTIMATE_MODEL_H
#define JUDGE_ESTIMATE_MODEL_H

#include "counts.h"

#include "cards.h"

// These four were fitted to measured times.
#define SLOWEST_LOAD 1.3                 // of several that wait together, over the latency of one
#define SERVED_SHARE 0.5                 // of its group's work, for which a warp waits at barriers
enum { UNIT_POWER = 2, CHIP_POWER = 6 }; // of the soft maxima

// The parts before FIRST_SHARED_PART are those of one unit.
typedef enum {
    PART_ARITHMETIC,
    PART_NEAR_MEMORY,
    PART_FAR_CACHE,
    PART_BARRIERS,
    PART_WAITING,
    PART_MEMORY,
    PART_HOT_ATOMICS,
    PART_GROUP_STARTS,
    PART_COUNT,
    FIRST_SHARED_PART = PART_MEMORY
} ChipPart;

typedef struct {
    double cycles[PART_COUNT];
    double seconds;
    const char *limit; // it completes "limited by"
} Forecast;

// libm is not linked, so these two are written out.
static inline double rounded_up(double x) {
    const double whole = (double)(uint64_t)x;
    return whole + (whole < x);
}

// The nth root of the sum of the nth powers. The higher n is, the nearer it is to the largest.
static inline double soft_maximum(const double *values, size_t count, int n) {
    double most = 0, sum = 0, root = 2;
    for (size_t i = 0; i < count; i++)
        most = larger(most, values[i]);
    for (size_t i = 0; i < count; i++) {
        double power = 1;
        for (int k = 0; k < n; k++)
            power *= ratio(values[i], most);
        sum += power;
    }
    for (int round = 0; round < 24; round++) { // Newton's method
        double quotient = sum;
        for (int k = 1; k < n; k++)
            quotient /= root;
        root += (quotient - root) / n;
    }
    return most * root;
}

// ---- how a launch fills the chip ----------------------------------------------------------------

static inline double warps_of(const CountedLaunch *launch) {
    return rounded_up(launch->items / WARP);
}

// NVIDIA's compiler used 32 registers for kernels that carry a few words, and 97 to 121 for 65.
static inline double registers_wanted(const CountedLaunch *launch) {
    return larger(32, 24 + 1.25 * launch->carried_words);
}

static inline double registers_allowed(const Card *card, const CountedLaunch *launch) {
    return smaller(card->most_registers, card->registers / (WARP * warps_of(launch)));
}

// How many groups a unit holds at once.
static inline double resident_groups(const Card *card, const CountedLaunch *launch) {
    const double warps = warps_of(launch);
    double most = smaller(card->most_groups, card->most_warps / warps);
    most = smaller(most, card->registers / (registers_wanted(launch) * WARP * warps));
    most = smaller(most, card->local_bytes / larger(launch->local_bytes, 1));
    most = smaller(most, rounded_up(launch->groups / card->units));
    return larger((double)(uint64_t)most, 1);
}

// ---- caches -------------------------------------------------------------------------------------

// The sectors that a location uses again after the first-level cache has dropped them. A unit's
// groups share what local memory leaves of that cache.
static inline double dropped_sectors(const Card *card, const CountedLaunch *launch,
                                     const CountedLocation *location) {
    const double working =
        smaller(resident_groups(card, launch),
                rounded_up(launch->groups / launch->longest_group / card->units));
    const double room = card->near_cache_bytes / working - launch->local_bytes;
    double distance = FIRST_DISTANCE;
    size_t nth = 0;
    for (; nth + 2 < DISTANCES && room >= 4 * distance; nth++)
        distance *= 4;
    const double beyond = smaller(larger((room - distance) / (3 * distance), 0), 1);
    return location->of[AFTER_4K + nth] * (1 - beyond) + location->of[AFTER_4K + nth + 1] * beyond;
}

// The sectors of private arrays that miss a cache, of which each unit has that many bytes.
static inline double private_misses(const Card *card, const CountedLaunch *launch, double bytes) {
    const double wanted = launch->private_bytes * launch->items * resident_groups(card, launch);
    return total_of(launch, PRIVATE_SECTORS) * larger(1 - ratio(bytes, wanted), 0);
}

static inline bool is_first_for_array(const CountedLaunch *launch,
                                      const CountedLocation *location) {
    for (const CountedLocation *other = launch->locations; other < location; other++)
        if (strcmp(other->array, location->array) == 0)
            return false;
    return true;
}

// The bytes of all the arrays in global memory that it touches.
static inline double footprint(const CountedLaunch *launch) {
    double bytes = 0;
    for (const CountedLocation *location = launch->locations;
         location < launch->locations + launch->location_count; location++)
        bytes += location->array_bytes > 0 && is_first_for_array(launch, location)
                     ? location->array_bytes
                     : 0;
    return bytes;
}

static inline double global_requests(const CountedLocation *location) {
    return location->of[LOADS] + location->of[STORES];
}

// Whether its lanes lie apart, as when each goes through a chunk of its own.
static inline bool is_strided(const CountedLocation *location) {
    const double half = global_requests(location) / 2;
    return location->array_bytes > 0 && location->of[STRIDED] > half &&
           location->of[STEERED] <= half;
}

// How many lines a group is in the middle of. Lines that its warps share count once.
static inline double open_lines(const CountedLaunch *launch, const CountedLocation *location) {
    const double sectors = location->of[LOADS] > 0
                               ? smaller(location->of[FRESH_SECTORS], location->of[SECTORS_NEEDED])
                               : location->of[SECTORS_NEEDED];
    return smaller(warps_of(launch) * location->of[LINES] / global_requests(location),
                   sectors * SECTOR_BYTES / LINE_BYTES / launch->groups);
}

// A strided lane comes back to its sector for the next entry. This is the share of those visits
// that go to memory, since the lines of all the running warps are more than the caches hold. The
// square was fitted.
static inline double crowded_share(const Card *card, const CountedLaunch *launch) {
    double lines = 0;
    for (const CountedLocation *location = launch->locations;
         location < launch->locations + launch->location_count; location++)
        if (is_strided(location) && is_first_for_array(launch, location))
            lines += open_lines(launch, location);
    const double bytes = lines * LINE_BYTES * resident_groups(card, launch),
                 kept = bytes > card->near_cache_bytes ? card->near_cache_bytes / bytes : 1;
    return footprint(launch) > card->far_cache_bytes ? 1 - kept * kept : 0;
}

// What a location moves beyond one pass over its array. What a first-level cache has dropped is
// gone from the second too. An address from the data finds its line there only by chance, and since
// each half of the chip keeps its own copy, that cache holds half of its size.
static inline double extra_sectors(const Card *card, const CountedLaunch *launch,
                                   const CountedLocation *location, double crowding) {
    const double dropped =
        footprint(launch) <= card->far_cache_bytes ? 0 : dropped_sectors(card, launch, location);
    const double chance = ratio(card->far_cache_bytes / 2, location->array_bytes);
    const double lone = larger(location->of[COLD_LINES] - location->array_bytes / LINE_BYTES, 0) *
                        larger(1 - chance, 0);
    const double crowded = is_strided(location)
                               ? crowding * (location->of[SECTORS] - location->of[SECTORS_NEEDED])
                               : 0;
    const double weight = card->lone_sector / card->memory_sector;
    // A sector that is only partly changed must be read before it is written.
    return (larger(dropped, weight * crowded) + weight * lone) *
           (location->of[STORES] + location->of[ATOMICS] > 0 ? 2 : 1);
}

// Groups that share data run at about the same time, so an array comes from memory only once.
static inline double memory_sectors(const Card *card, const CountedLaunch *launch) {
    const CountedLocation *const end = launch->locations + launch->location_count;
    const double crowding = crowded_share(card, launch);
    double sectors = private_misses(card, launch, card->far_cache_bytes / card->units);
    for (const CountedLocation *location = launch->locations; location < end; location++) {
        sectors += extra_sectors(card, launch, location, crowding);
        if (location->array_bytes == 0 || !is_first_for_array(launch, location))
            continue;
        double loaded = 0, stored = 0;
        for (const CountedLocation *other = location; other < end; other++)
            if (strcmp(other->array, location->array) == 0) {
                loaded += other->of[FRESH_SECTORS] + other->of[ATOMIC_TURNS];
                stored += other->of[STORED_SECTORS] + other->of[ATOMIC_TURNS];
            }
        sectors += smaller(loaded, location->array_bytes / SECTOR_BYTES) +
                   smaller(stored, location->array_bytes / SECTOR_BYTES);
    }
    return sectors;
}

// ---- the parts, in cycles of one unit for the whole launch --------------------------------------

static inline double arithmetic_cycles(const Card *card, const CountedLaunch *launch) {
    const double slow = total_of(launch, FUNCTIONS) * card->function +
                        total_of(launch, DIVISIONS) * card->division +
                        total_of(launch, LONG_DIVISIONS) * card->long_division;
    double busiest = total_of(launch, INSTRUCTIONS) / card->schedulers;
    busiest = larger(busiest, total_of(launch, INTEGERS) * card->integer);
    busiest = larger(busiest, total_of(launch, MULTIPLIES) * card->multiply);
    busiest = larger(busiest, total_of(launch, DOUBLES) * card->double_real);
    return slow + larger(busiest, total_of(launch, SPECIALS) * card->special);
}

static inline double local_cycles(const CountedLaunch *launch) {
    return total_of(launch, LOCAL_TURNS) + total_of(launch, LOCAL_ATOMIC_TURNS);
}

// Private arrays live here too, and so do the sums for which no registers are left.
static inline double near_cache_cycles(const Card *card, const CountedLaunch *launch) {
    const double spilled = larger(launch->carried_words + 16 - registers_allowed(card, launch), 0);
    double cycles = total_of(launch, PRIVATE_LINES) +
                    total_of(launch, FLOATS) * ratio(spilled, launch->carried_words);
    for (const CountedLocation *location = launch->locations;
         location < launch->locations + launch->location_count; location++)
        cycles += larger(location->of[GLOBAL_TURNS], location->of[LINES] * card->near_line);
    return cycles;
}

static inline double far_cache_cycles(const Card *card, const CountedLaunch *launch) {
    double cycles = total_of(launch, ATOMIC_TURNS) * card->atomic_turn +
                    private_misses(card, launch, card->near_cache_bytes) * card->far_sector;
    for (const CountedLocation *location = launch->locations;
         location < launch->locations + launch->location_count; location++) {
        const double missed =
            location->of[FRESH_SECTORS] +
            (location->of[LOADS] > 0 ? dropped_sectors(card, launch, location) : 0);
        const double lines = missed * ratio(location->of[LINES], location->of[SECTORS]);
        cycles += larger(missed * card->far_sector, lines * card->far_line) +
                  larger(location->of[STORED_SECTORS] * card->stored_sector,
                         location->of[STORED_LINES] * card->stored_line);
    }
    return cycles;
}

// A barrier also waits for the bank conflicts before it. That is taken to double it at most.
static inline double barrier_cycles(const Card *card, const CountedLaunch *launch) {
    const double cycles = total_of(launch, BARRIERS) * card->barrier;
    return cycles + smaller(total_of(launch, LOCAL_TURNS) - total_of(launch, FEWEST_TURNS), cycles);
}

// What its groups would spend waiting, one after the other. Barriers keep a group's warps in step,
// so that they also wait while the unit serves the rest of their own group.
static inline double waiting_cycles(const Card *card, const CountedLaunch *launch) {
    const double moved = total_of(launch, FRESH_SECTORS) + total_of(launch, STORED_SECTORS);
    const double from_memory = smaller(ratio(memory_sectors(card, launch), moved), 1);
    const double far = card->far_wait + from_memory * (card->memory_wait - card->far_wait);
    const double served = arithmetic_cycles(card, launch) + local_cycles(launch) +
                          total_of(launch, BARRIERS) * card->barrier;
    return total_of(launch, CHAINED_STEPS) * card->step_wait +
           total_of(launch, NEAR_WAITS) * card->near_wait +
           total_of(launch, FAR_WAITS) * (SLOWEST_LOAD * far - card->near_wait) +
           total_of(launch, MEETINGS) * card->barrier_wait +
           (total_of(launch, MEETINGS) > 0 ? SERVED_SHARE * served : 0);
}

// ---- the whole ----------------------------------------------------------------------------------

static inline const char *name_limit(const Card *card, const CountedLaunch *launch,
                                     const double *cycles) {
    static const char *const names[PART_COUNT] = {"arithmetic",
                                                  "the first-level cache",
                                                  "the second-level cache",
                                                  "barriers",
                                                  "latency",
                                                  "memory bandwidth",
                                                  "atomics",
                                                  "starting work-groups"};
    size_t slowest = 0;
    for (size_t i = 0; i < PART_COUNT; i++)
        slowest = cycles[i] > cycles[slowest] ? i : slowest;
    if (cycles[slowest] < card->launch)
        return "the launch itself";
    if (slowest == PART_NEAR_MEMORY && local_cycles(launch) > near_cache_cycles(card, launch))
        return "local memory";
    return names[slowest];
}

// The same warps use all of a unit's parts in turn, so those overlap less well than the others.
static inline Forecast forecast_launch(const Card *card, const CountedLaunch *launch) {
    const double turns = rounded_up(launch->groups / card->units);
    const double share =
        larger(turns, launch->longest_group) / launch->groups; // the busiest unit's
    const double batches = turns / resident_groups(card, launch);
    const double waves = larger(batches, launch->longest_group); // of groups of the mean cost
    Forecast forecast = {.seconds = 0};
    double *cycles = forecast.cycles;
    // One warp has only one of the schedulers.
    const double busy_warps = ratio(total_of(launch, INSTRUCTIONS), total_of(launch, GROUP_STEPS));
    const double alone = ratio(card->schedulers * waves / launch->groups, busy_warps);
    cycles[PART_ARITHMETIC] = larger(share, alone) * arithmetic_cycles(card, launch);
    cycles[PART_NEAR_MEMORY] = share * (local_cycles(launch) + near_cache_cycles(card, launch));
    cycles[PART_FAR_CACHE] = share * far_cache_cycles(card, launch);
    cycles[PART_BARRIERS] = share * barrier_cycles(card, launch);
    cycles[PART_WAITING] =
        waves * waiting_cycles(card, launch) / launch->groups + batches * card->group_wait;
    cycles[PART_MEMORY] = memory_sectors(card, launch) * card->memory_sector;
    cycles[PART_HOT_ATOMICS] = total_of(launch, HOT_TURNS) * card->hot_turn;
    cycles[PART_GROUP_STARTS] = turns * card->group_start;

    const double both[] = {
        soft_maximum(cycles, FIRST_SHARED_PART, UNIT_POWER),
        soft_maximum(cycles + FIRST_SHARED_PART, PART_COUNT - FIRST_SHARED_PART, CHIP_POWER)};
    forecast.seconds = (soft_maximum(both, 2, CHIP_POWER) + card->launch) / card->hertz;
    forecast.limit = name_limit(card, launch, cycles);
    return forecast;
}

// The limit is that of the longest launch.
static inline Forecast forecast_launches(const Card *card, const Counts *counts) {
    Forecast longest = {.limit = ""};
    double seconds = 0;
    for (size_t i = 0; i < counts->launch_count; i++) {
        Forecast each = forecast_launch(card, &counts->launches[i]);
        each.seconds *= counts->launches[i].repeats;
        longest = each.seconds > longest.seconds ? each : longest;
        seconds += each.seconds;
    }
    longest.seconds = seconds;
    return longest;
}

// As the judge times them, from the host.
static inline Forecast forecast_all(const Card *card, const Counts *counts) {
    Forecast all = forecast_launches(card, counts);
    all.seconds += card->round_trip / card->hertz;
    return all;
}

#endif
