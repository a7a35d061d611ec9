// The usual reasons why a kernel is slow on a GPU. Each knows how its cure would change the counts.
#ifndef JUDGE_ESTIMATE_TOPICS_H
#define JUDGE_ESTIMATE_TOPICS_H

#include "../result.h"
#include "model.h"

typedef struct {
    const char *name;
    bool is_general; // it is about the kernel's plan, and not a slip in one line
    bool needs_size; // a small test cannot show it
    // Changes `cured`, a copy of the launch, as the cure would. It sets `blame` for each location
    // that is at fault, to any measure of how much.
    void (*cure)(const Card *card, CountedLaunch *cured, double *blame);
    void (*advise)(const Card *card, const CountedLaunch *launch, const CountedLocation *location,
                   char *advice);
} Topic;

#define ADVISE(...) append(advice, ADVICE_BYTES, __VA_ARGS__)

// A program launches its own work-items, so it is not told of this line.
#define BY_PER_ITEM ", as a `// per-item` line does"

// Scales the counters from `first` to `last`.
static inline void scale_counts(CountedLocation *location, Counter first, Counter last,
                                double factor) {
    for (size_t i = first; i <= last; i++)
        location->of[i] *= factor;
}

static inline double active_lanes(const CountedLocation *location) {
    return ratio(location->of[LANES], location->of[INSTRUCTIONS]);
}

typedef struct {
    char text[72];
} ArrayName;

static inline ArrayName array_name(const CountedLocation *location) {
    ArrayName name = {""};
    append(name.text, sizeof name.text, *location->array == '-' ? "the array" : "`%s`",
           location->array);
    return name;
}

// ---- slips in one line --------------------------------------------------------------------------

// A few sectors too many come from rows that start anywhere, and an address may come from the data.
// No student can help either.
static void coalesce(const Card *card, CountedLaunch *cured, double *blame) {
    (void)card;
    for (size_t i = 0; i < cured->location_count; i++) {
        CountedLocation *location = &cured->locations[i];
        const double requests = global_requests(location), needed = location->of[SECTORS_NEEDED];
        const bool is_strided_store =
            location->of[STORES] > location->of[LOADS] && location->of[STRIDED] > requests / 2;
        if (location->of[SECTORS] <=
                (is_strided_store ? 1.5 * needed : 2 * needed + 3 * requests) ||
            location->of[STEERED] > requests / 2)
            continue;
        blame[i] = location->of[SECTORS] - needed;
        const double sectors = needed + requests, lines = needed / 4 + requests;
        const double stored = location->of[STORES] / requests;
        location->of[SECTORS] = sectors, location->of[STORED_SECTORS] = stored * sectors;
        location->of[LINES] = lines, location->of[STORED_LINES] = stored * lines;
        location->of[GLOBAL_TURNS] = larger(requests, needed / 4);
        location->of[FRESH_SECTORS] = smaller(location->of[FRESH_SECTORS], sectors);
        scale_counts(location, AFTER_4K, AFTER_256K, 0);
    }
}

static void advise_coalescing(const Card *card, const CountedLaunch *launch,
                              const CountedLocation *location, char *advice) {
    const double requests = global_requests(location), sectors = location->of[SECTORS] / requests,
                 needed = location->of[SECTORS_NEEDED] / requests;
    (void)card, (void)launch;
    ADVISE("A warp touches %.0f sectors of %s here, where %.0f would hold its data. Let "
           "neighbouring work-items take neighbouring entries, through local memory if need be.",
           sectors, array_name(location).text, needed);
}

static void spread_over_banks(const Card *card, CountedLaunch *cured, double *blame) {
    (void)card;
    for (size_t i = 0; i < cured->location_count; i++) {
        double *of = cured->locations[i].of;
        if (of[LOCAL_TURNS] < 1.5 * of[FEWEST_TURNS])
            continue;
        blame[i] = of[LOCAL_TURNS] - of[FEWEST_TURNS];
        of[LOCAL_TURNS] = of[FEWEST_TURNS];
    }
}

static void advise_on_banks(const Card *card, const CountedLaunch *launch,
                            const CountedLocation *location, char *advice) {
    (void)card, (void)launch;
    ADVISE(
        "A warp's work-items ask one bank for different words here, which takes %.0f turns where "
        "%.0f would do. Let neighbouring work-items take neighbouring words of %s, or make its "
        "rows one entry longer.",
        ratio(location->of[LOCAL_TURNS], location->of[LOCAL_REQUESTS]),
        ratio(location->of[FEWEST_TURNS], location->of[LOCAL_REQUESTS]), array_name(location).text);
}

// Those that store, if between them they write all of an array; or else those that load.
static inline double busy_groups(const CountedLaunch *launch) {
    const double storing = total_of(launch, STORING_GROUPS),
                 loading = total_of(launch, BUSY_GROUPS);
    bool writes_all = false;
    for (size_t i = 0; i < launch->location_count; i++)
        writes_all |= launch->locations[i].of[STORING_GROUPS] > 0 &&
                      total_of(launch, STORED_BYTES) > launch->locations[i].array_bytes / 3;
    return writes_all && storing >= 2 ? smaller(storing, loading) : loading;
}

// Whether groups that store nothing still load, as the tiles of a product do along its edges.
static inline bool loads_in_vain(const CountedLaunch *launch) {
    return busy_groups(launch) < total_of(launch, BUSY_GROUPS) / 2;
}

// The share of the groups that have data, if it is so small that the launch must be too large.
static inline double starved_share(const CountedLaunch *launch) {
    const double busy = busy_groups(launch);
    return busy >= 2 && busy < 0.3 * launch->groups ? busy / launch->groups : 1;
}

// The groups that have no data run only the lines that touch none.
static void drop_idle_groups(const Card *card, CountedLaunch *cured, double *blame) {
    const double share = starved_share(cured);
    const bool is_in_vain = loads_in_vain(cured);
    (void)card;
    for (size_t i = 0; i < cured->location_count && share < 1; i++) {
        CountedLocation *location = &cured->locations[i];
        blame[i] = location->of[is_in_vain ? STORING_GROUPS : BUSY_GROUPS];
        if (global_requests(location) + location->of[LOCAL_ATOMICS] == 0 ||
            (is_in_vain && location->of[LOADS] > 0))
            scale_counts(location, INSTRUCTIONS, MEETINGS, share);
    }
    cured->groups *= share;
    cured->longest_group = 1;
}

// The share of the groups comes from a sample, so a number is given only if the loads agree with
// it.
static void advise_on_idle_groups(const Card *card, const CountedLaunch *launch,
                                  const CountedLocation *location, char *advice) {
    const double busy = total_of(launch, BUSY_GROUPS),
                 each = global_requests(location) * active_lanes(location) / (busy * launch->items),
                 agreement = each * starved_share(launch);
    (void)card;
    if (loads_in_vain(launch))
        ADVISE("Most work-groups store no result. If a work-item forms several, say how many in a "
               "`// per-item` comment, and fewer are launched.");
    else if (agreement > 0.5 && agreement < 2)
        ADVISE("About %.0f of %.0f work-items have no input, since the others take %.0f entries "
               "each. Say so in a comment `// per-item %.0f`, and fewer are launched.",
               each - 1, each, each, each);
    else
        ADVISE("Most work-items have no input. If one takes several entries, say how many in a "
               "`// per-item` comment, and fewer are launched.");
}

// A group that makes one atomic has combined all it can, and needs more work instead.
static void combine_atomics(const Card *card, CountedLaunch *cured, double *blame) {
    for (size_t i = 0; i < cured->location_count && starved_share(cured) == 1; i++) {
        double *of = cured->locations[i].of;
        if (of[HOT_TURNS] > 0 && of[LANES] > 1.5 * cured->groups) {
            blame[i] = of[HOT_TURNS] * card->hot_turn * card->units;
            scale_counts(&cured->locations[i], ATOMICS, HOT_TURNS, 1.0 / 16);
        } else if (of[LOCAL_ATOMIC_TURNS] > 6 * of[LOCAL_ATOMICS]) {
            blame[i] = of[LOCAL_ATOMIC_TURNS];
            of[LOCAL_ATOMIC_TURNS] = of[LOCAL_ATOMICS];
        }
    }
}

static void advise_on_atomics(const Card *card, const CountedLaunch *launch,
                              const CountedLocation *location, char *advice) {
    (void)card;
    if (location->of[HOT_TURNS] == 0)
        ADVISE("A warp's atomics on %s take %.0f turns here. Let each work-item sum in a private "
               "variable first, or give the work-items separate copies.",
               array_name(location).text,
               ratio(location->of[LOCAL_ATOMIC_TURNS], location->of[LOCAL_ATOMICS]));
    else if (total_of(launch, LOCAL_ATOMICS) > 0 &&
             location->of[LANES] / launch->groups <= location->array_bytes / WORD_BYTES)
        ADVISE("Every work-group adds its results to %s here, and they all queue. Let a work-item "
               "take 16 times as much input, in a loop, and launch fewer" BY_PER_ITEM ".",
               array_name(location).text);
    else
        ADVISE("Each work-group makes %.0f atomics here, and all groups queue for the same part of "
               "%s. Give a work-item more of the input, combine a group's results in local memory, "
               "and only then add them.",
               location->of[LANES] / launch->groups, array_name(location).text);
}

static void keep_sums_private(const Card *card, CountedLaunch *cured, double *blame) {
    (void)card;
    for (size_t i = 0; i < cured->location_count; i++) {
        CountedLocation *location = &cured->locations[i];
        const double stores = location->of[STORES] * active_lanes(location);
        if (stores * WORD_BYTES <= 8 * location->array_bytes || location->array_bytes == 0)
            continue;
        blame[i] = stores;
        scale_counts(location, INSTRUCTIONS, MEETINGS, 1.0 / 8);
    }
}

static void advise_on_stores(const Card *card, const CountedLaunch *launch,
                             const CountedLocation *location, char *advice) {
    (void)card, (void)launch;
    ADVISE("This line stores to each entry of %s again and again, and every store goes out to the "
           "second-level cache. Keep the value in a private variable, and store it once.",
           array_name(location).text);
}

static void keep_in_registers(const Card *card, CountedLaunch *cured, double *blame) {
    (void)card;
    for (size_t i = 0; i < cured->location_count; i++) {
        double *of = cured->locations[i].of;
        if (of[PRIVATE_LINES] == 0 || global_requests(&cured->locations[i]) > 0)
            continue;
        blame[i] = of[PRIVATE_SECTORS] + of[STORED_SECTORS];
        of[PRIVATE_LINES] = of[PRIVATE_SECTORS] = of[STORED_LINES] = of[STORED_SECTORS] = 0;
    }
}

static void advise_on_private_arrays(const Card *card, const CountedLaunch *launch,
                                     const CountedLocation *location, char *advice) {
    (void)card, (void)launch;
    ADVISE(
        "The compiler cannot know every index into %s, so it lies in memory and not in registers. "
        "Index it only by the counters of short loops of fixed length, or use local memory.",
        array_name(location).text);
}

// A root costs about a ninth of pow, and exp with log about four ninths.
static void multiply_out(const Card *card, CountedLaunch *cured, double *blame) {
    (void)card;
    for (size_t i = 0; i < cured->location_count; i++) {
        double *of = cured->locations[i].of;
        of[FUNCTIONS] -= blame[i] = (8 * of[SIMPLE_POWERS] + 5 * of[OTHER_POWERS]) / 9;
    }
}

static void advise_on_powers(const Card *card, const CountedLaunch *launch,
                             const CountedLocation *location, char *advice) {
    (void)card, (void)launch;
    if (location->of[SIMPLE_POWERS] >= location->of[OTHER_POWERS])
        ADVISE(
            "`pow` takes a logarithm and an exponential, even for such an exponent. Use products "
            "and roots: `x * x` for 2, `x * sqrt(x)` for 1.5, or the cube of `rsqrt(x)` for -1.5.");
    else
        ADVISE("`pow` spends most of its time on the last bits, and on special cases. If x is "
               "positive and the tolerance allows, write `exp2(y * log2(x))`.");
}

// All that a line with such a constant does in doubles is done in floats.
static void keep_to_floats(const Card *card, CountedLaunch *cured, double *blame) {
    (void)card;
    for (size_t i = 0; i < cured->location_count; i++) {
        double *of = cured->locations[i].of;
        if ((blame[i] = of[WIDENINGS]) == 0)
            continue;
        of[FLOATS] += of[DOUBLES];
        of[SPECIALS] = larger(of[SPECIALS] - 2 * of[WIDENINGS], 0);
        of[FUNCTIONS] /= 2;
        of[DOUBLES] = 0;
    }
}

static void advise_on_doubles(const Card *card, const CountedLaunch *launch,
                              const CountedLocation *location, char *advice) {
    (void)card, (void)launch, (void)location;
    ADVISE("A constant such as `0.1` is a double, so this line turns floats into doubles and back. "
           "Write `0.1f`, if a float is exact enough.");
}

// Small groups are merged. In others, a line's work is shared among all the work-items.
static void fill_warps(const Card *card, CountedLaunch *cured, double *blame) {
    (void)card;
    const bool is_small = cured->items <= WARP / 2.0;
    for (size_t i = 0; i < cured->location_count; i++) {
        CountedLocation *location = &cured->locations[i];
        const double share = is_small ? cured->items / WARP : active_lanes(location) / WARP;
        if (!is_small && share > 1.0 / 8)
            continue;
        blame[i] = location->of[INSTRUCTIONS] * (1 - share);
        scale_counts(location, INSTRUCTIONS, STORES, share);
        scale_counts(location, GLOBAL_TURNS, GLOBAL_TURNS, share);
        scale_counts(location, LOCAL_REQUESTS, PRIVATE_SECTORS, share);
        scale_counts(location, GROUP_STEPS, MEETINGS, share);
        location->of[LINES] *= larger(share, 0.25);
    }
    if (is_small) {
        cured->groups = larger(cured->groups * cured->items / WARP, 1);
        cured->longest_group = smaller(cured->longest_group, cured->groups);
        cured->items = WARP;
    }
}

static void advise_on_lanes(const Card *card, const CountedLaunch *launch,
                            const CountedLocation *location, char *advice) {
    (void)card;
    if (launch->items <= WARP / 2.0)
        ADVISE("A work-group of %.0f fills only %.0f of a warp's 32 lanes. Use groups of 64 to 256 "
               "work-items.",
               launch->items, launch->items);
    else
        ADVISE(
            "On average only %.0f of a warp's 32 lanes run this line, and the others wait. Share "
            "its work among neighbouring work-items.",
            active_lanes(location));
}

// ---- the kernel's plan --------------------------------------------------------------------------

static inline double working_groups(const CountedLaunch *launch) {
    return launch->groups / launch->longest_group;
}

// The same work is cut into enough groups to fill half of every unit.
static void cut_into_groups(const Card *card, CountedLaunch *cured, double *blame) {
    const double wanted = card->units * larger(card->most_warps / 2 / warps_of(cured), 1);
    if (working_groups(cured) > larger(wanted / 4, card->units * 0.75))
        return;
    for (size_t i = 0; i < cured->location_count; i++)
        blame[i] = cured->locations[i].of[GROUP_STEPS];
    cured->groups = larger(cured->groups, wanted);
    cured->longest_group = 1;
}

static void advise_on_groups(const Card *card, const CountedLaunch *launch,
                             const CountedLocation *location, char *advice) {
    (void)location;
    ADVISE("The work is in only %.0f work-group%s of %.0f, and this GPU holds %.0f work-items at "
           "once. Give each work-item less to do, so that there are more of them.",
           working_groups(launch), working_groups(launch) < 1.5 ? "" : "s", launch->items,
           card->units * card->most_warps * WARP);
}

// Whether a group boils its input down to a few results.
static inline bool is_reduction(const CountedLaunch *launch) {
    double results = 0;
    for (const CountedLocation *location = launch->locations;
         location < launch->locations + launch->location_count; location++)
        results += (location->of[STORES] + location->of[ATOMICS]) * active_lanes(location);
    return results <= launch->groups * launch->items / 8;
}

// A result that is updated in place is no input that other results could share.
static inline double loads_at(const CountedLocation *location) {
    return larger(location->of[LOADS] - location->of[STORES], 0) + location->of[LOCAL_REQUESTS];
}

// A reduction has no more results to form from what it keeps in local memory.
static inline bool loads_many_times(const CountedLaunch *launch) {
    const bool combines = is_reduction(launch);
    double bytes = 0;
    for (const CountedLocation *location = launch->locations;
         location < launch->locations + launch->location_count; location++)
        if (!combines || location->of[LOCAL_REQUESTS] == 0)
            bytes += loads_at(location) * active_lanes(location) * WORD_BYTES;
    return bytes >= 16 * footprint(launch);
}

static void reuse_loads(const Card *card, CountedLaunch *cured, double *blame) {
    const double work = total_of(cured, FLOATS) + total_of(cured, DOUBLES);
    const double turns = total_of(cured, FEWEST_TURNS) + near_cache_cycles(card, cured);
    if (total_of(cured, LOADS) == 0 || !loads_many_times(cured) || work > 1.5 * turns)
        return;
    for (size_t i = 0; i < cured->location_count; i++) {
        blame[i] = loads_at(&cured->locations[i]);
        if (blame[i] > 0)
            scale_counts(&cured->locations[i], INSTRUCTIONS, MEETINGS, 0.25);
    }
}

static void advise_on_loads(const Card *card, const CountedLaunch *launch,
                            const CountedLocation *location, char *advice) {
    enum { BLOCK_WORDS = 16 }; // a work-item that carries these has a block of 4 x 4 already
    const double uses = ratio(total_of(launch, FLOATS) + total_of(launch, DOUBLES),
                              total_of(launch, LOADS) + total_of(launch, LOCAL_REQUESTS));
    const bool has_block = launch->carried_words >= BLOCK_WORDS;
    const bool lacks_tiles = location->of[LOADS] > 0 && launch->local_bytes == 0;
    (void)card;
    ADVISE("The same entries are loaded many times. ");
    if (has_block && lacks_tiles)
        ADVISE("Let a work-group load tiles into local memory together, and work from those.");
    else if (has_block && uses < 1.2)
        ADVISE("Give the inner loops fixed lengths and unroll them, so that one load can serve all "
               "the results of a work-item that need it.");
    else
        ADVISE(
            "Let a work-item form more results in private variables%s, so that it uses each "
            "loaded value several times%s. Keep neighbouring work-items on neighbouring entries.",
            has_block || uses >= 2 ? "" : ", such as 4 x 4 of a matrix",
            lacks_tiles ? ", and let its group share tiles in local memory" : "");
}

// It is for a few passes over a group's own data, each of which is coalesced.
static void keep_entries(const Card *card, CountedLaunch *cured, double *blame) {
    if (loads_many_times(cured))
        return;
    for (size_t i = 0; i < cured->location_count; i++) {
        CountedLocation *location = &cured->locations[i];
        if (location->of[STORES] > 0 ||
            location->of[STRIDED] + location->of[STEERED] > location->of[LOADS] / 2)
            continue;
        blame[i] = dropped_sectors(card, cured, location);
        scale_counts(location, AFTER_4K, AFTER_256K, 0);
    }
}

static void advise_on_passes(const Card *card, const CountedLaunch *launch,
                             const CountedLocation *location, char *advice) {
    (void)card, (void)launch;
    ADVISE("The work-group has read these entries of %s before, but the cache has dropped them. "
           "Share its data among enough work-items that each can keep its own entries in a small "
           "private array.",
           array_name(location).text);
}

// With 16 times the input for each work-item, there are fewer groups to start, and fewer that
// combine their results. That takes local memory, barriers, atomics and the few steps of a tree.
static void lengthen_items(const Card *card, CountedLaunch *cured, double *blame) {
    const double factor =
        smaller(16, cured->groups * warps_of(cured) / card->units / card->most_warps);
    const double meetings = total_of(cured, MEETINGS);
    const bool combines = is_reduction(cured), has_tree = meetings >= 4 * cured->groups;
    bool has_met = false;
    if (factor < 2)
        return;
    for (size_t i = 0; i < cured->location_count; i++) {
        const double *of = cured->locations[i].of;
        const double combining =
            of[BARRIERS] + of[LOCAL_REQUESTS] + of[LOCAL_ATOMICS] + of[ATOMICS];
        has_met |= of[BARRIERS] > 0;
        blame[i] = of[INSTRUCTIONS] * 1e-6; // it only decides where nothing is combined
        if (combines &&
            (combining > 0 || (has_tree && has_met && of[GROUP_STEPS] <= 8 * meetings))) {
            blame[i] = combining + of[HOT_TURNS] * card->units;
            scale_counts(&cured->locations[i], INSTRUCTIONS, MEETINGS, 1 / factor);
        }
    }
    cured->groups /= factor;
    cured->longest_group = larger(cured->longest_group / factor, 1);
}

static void advise_on_items(const Card *card, const CountedLaunch *launch,
                            const CountedLocation *location, char *advice) {
    (void)card, (void)location;
    const bool is_combining = is_reduction(launch) && total_of(launch, BARRIERS) > 0;
    ADVISE("There are %.0f work-groups, and starting each%s costs more than its work. Let a "
           "work-item take 16 or more times as much, in a loop%s, and launch fewer" BY_PER_ITEM
           ".%s",
           launch->groups, is_combining ? " and combining its results" : "",
           is_combining ? " with a private sum" : "",
           total_of(launch, LOADS) > 0
               ? " Step by `get_global_size`, so that neighbours keep neighbouring entries."
               : "");
}

enum { UNCOALESCED_TOPIC = 2 };

static const Topic topics[] = {
    {"too few groups", false, true, cut_into_groups, advise_on_groups},
    {"work-items with no input", false, true, drop_idle_groups, advise_on_idle_groups},
    [UNCOALESCED_TOPIC] = {"uncoalesced access", false, false, coalesce, advise_coalescing},
    {"bank conflicts", false, false, spread_over_banks, advise_on_banks},
    {"contended atomics", false, false, combine_atomics, advise_on_atomics},
    {"repeated stores", false, false, keep_sums_private, advise_on_stores},
    {"a private array in memory", false, false, keep_in_registers, advise_on_private_arrays},
    {"a call of pow", false, false, multiply_out, advise_on_powers},
    {"a constant that is a double", false, false, keep_to_floats, advise_on_doubles},
    {"idle lanes", false, true, fill_warps, advise_on_lanes},
    {"too little work for each load", true, false, reuse_loads, advise_on_loads},
    {"a second pass", true, true, keep_entries, advise_on_passes},
    {"too little work for each work-item", true, true, lengthen_items, advise_on_items}};

#endif
