// From counts to what a report says of speed: the estimate, the findings and the table of lines.
#ifndef JUDGE_ESTIMATE_SPEED_H
#define JUDGE_ESTIMATE_SPEED_H

#include "../result.h"
#include "topics.h"

enum { MOST_COST_FINDINGS = 3 };
#define LEAST_GAIN 1.25 // a cure that promises less is not worth a finding

// What the counts' line numbers refer to.
typedef struct {
    const Sources *sources;
    const char *built; // each text that was built, with a zero after it, and then one more zero
} Origins;

// The text is the first that names the kernel. If it is in no file, the kernel gives it its name.
static inline Place place_of_location(Origins origins, const CountedLaunch *launch,
                                      const CountedLocation *location) {
    const char *text = origins.built;
    while (*text && !strstr(text, launch->kernel))
        text += strlen(text) + 1;
    Place place =
        find_place(origins.sources, *text ? text : origins.built, location->file, location->line);
    if (strcmp(place.file, NO_FILE) == 0)
        snprintf(place.file, sizeof place.file, "%s", launch->kernel);
    return place;
}

// ---- the findings -------------------------------------------------------------------------------

typedef struct {
    const Topic *topic;
    double gain;
    const CountedLaunch *launch;
    const CountedLocation *location; // the one most to blame
} Remedy;

// The location with the most blame, among those of the line and array that have the most in all.
static inline size_t find_worst(const CountedLaunch *launch, const double *blame) {
    size_t worst = 0;
    double most = 0;
    for (size_t i = 0; i < launch->location_count; i++) {
        double on_line = 0;
        for (size_t k = 0; k < launch->location_count && blame[i] > 0; k++)
            if (launch->locations[k].line == launch->locations[i].line &&
                strcmp(launch->locations[k].array, launch->locations[i].array) == 0)
                on_line += blame[k];
        if (on_line > most || (on_line == most && blame[i] > blame[worst]))
            worst = i, most = on_line;
    }
    return worst;
}

// What the model says that a topic's cure would gain, after that of `earlier` unless it is NULL.
static inline Remedy try_cure(const Card *card, const Counts *counts, const Topic *topic,
                              const Topic *earlier) {
    Remedy remedy = {topic, 1, NULL, NULL};
    double before = card->round_trip / card->hertz, saved = 0, most_saved = 0;
    for (size_t nth = 0; nth < counts->launch_count; nth++) {
        const CountedLaunch *launch = &counts->launches[nth];
        CountedLaunch cured = *launch;
        double *blame = or_give_up(calloc(launch->location_count + 1, sizeof *blame));
        cured.locations = or_give_up(calloc(launch->location_count + 1, sizeof(CountedLocation)));
        for (size_t i = 0; i < launch->location_count; i++)
            cured.locations[i] = launch->locations[i];
        if (earlier)
            earlier->cure(card, &cured, blame);
        const double seconds = forecast_launch(card, &cured).seconds;
        memset(blame, 0, launch->location_count * sizeof *blame);
        topic->cure(card, &cured, blame);

        const size_t worst = find_worst(launch, blame);
        const double saving =
            blame[worst] > 0 ? launch->repeats * (seconds - forecast_launch(card, &cured).seconds)
                             : 0;
        if (saving > most_saved)
            most_saved = saving, remedy.launch = launch,
            remedy.location = &launch->locations[worst];
        before += launch->repeats * seconds, saved += larger(saving, 0);
        free(cured.locations), free(blame);
    }
    remedy.gain = ratio(before, before - saved);
    return remedy;
}

// A slip in one line comes before a change of plan, since the new plan would inherit it.
static inline int compare_remedies(const void *first, const void *second) {
    const Remedy *a = first, *b = second;
    if (a->topic->is_general != b->topic->is_general)
        return a->topic->is_general ? 1 : -1;
    return a->gain > b->gain ? -1 : a->gain < b->gain ? 1 : (int)(a->topic - b->topic);
}

// Returns how many there are.
static inline size_t add_cost_findings(Result *result, const Counts *counts, Origins origins,
                                       bool is_full_size) {
    Remedy remedies[COUNT_OF(topics)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        remedies[count] = try_cure(CARD, counts, &topics[i], NULL);
        count += remedies[count].gain >= LEAST_GAIN && (is_full_size || !topics[i].needs_size);
    }
    qsort(remedies, count, sizeof *remedies, compare_remedies);
    // A launch of the wrong size can hide uncoalesced access, which would hold the kernel back
    // next.
    if (count == 1 && remedies->topic->needs_size) {
        remedies[1] = try_cure(CARD, counts, &topics[UNCOALESCED_TOPIC], remedies->topic);
        count += remedies[1].gain >= LEAST_GAIN;
    }
    for (const Remedy *at = remedies; at < remedies + min64(count, MOST_COST_FINDINGS); at++) {
        LineFinding *finding = add_finding(result, COSTLY_LINE);
        append(finding->name, sizeof finding->name, "%s", at->topic->name);
        at->topic->advise(CARD, at->launch, at->location, finding->advice);
        finding->places[0] = place_of_location(origins, at->launch, at->location);
        finding->place_count = finding->places[0].line > 0;
    }
    return count;
}

// ---- the table ----------------------------------------------------------------------------------

static inline int compare_line_counts(const void *first, const void *second) {
    const Place *a = &((const LineCounts *)first)->place, *b = &((const LineCounts *)second)->place;
    const int order = strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static inline void add_to_table(Estimate *estimate, Place place, CountedLocation location,
                                double repeats) {
    const LineCounts wanted = {.place = place};
    const double *of = location.of;
    scale_counts(&location, INSTRUCTIONS, MEETINGS, repeats);
    size_t nth = 0;
    while (nth < estimate->line_count && compare_line_counts(&estimate->lines[nth], &wanted) != 0)
        nth++;
    if (nth == estimate->line_count)
        *PUSH(estimate->lines, estimate->line_count) = wanted;
    LineCounts *line = &estimate->lines[nth];
    const double lanes = line->active_lanes * line->instructions + of[LANES];
    line->instructions += of[INSTRUCTIONS];
    line->active_lanes = ratio(lanes, line->instructions);
    line->sectors_moved += of[SECTORS];
    line->sectors_needed += of[SECTORS_NEEDED];
    line->bank_conflicts += larger(of[LOCAL_TURNS] - of[FEWEST_TURNS], 0);
    line->atomics += of[ATOMICS] + of[LOCAL_ATOMICS];
    line->barriers += of[BARRIERS];
}

static inline void add_table(Result *result, const Counts *counts, Origins origins) {
    Estimate *estimate = &result->estimate;
    for (size_t nth = 0; nth < counts->launch_count; nth++)
        for (size_t i = 0; i < counts->launches[nth].location_count; i++) {
            const CountedLocation *location = &counts->launches[nth].locations[i];
            if (location->line > 0)
                add_to_table(estimate, place_of_location(origins, &counts->launches[nth], location),
                             *location, counts->launches[nth].repeats);
        }
    if (estimate->lines)
        qsort(estimate->lines, estimate->line_count, sizeof *estimate->lines, compare_line_counts);
}

// ---- the two uses -------------------------------------------------------------------------------

static inline void set_estimate(Estimate *estimate, Forecast forecast) {
    estimate->seconds = forecast.seconds;
    append(estimate->card, sizeof estimate->card, "%s", CARD->name);
    append(estimate->limit, sizeof estimate->limit, "%s", forecast.limit);
}

// For a kernel's timed problem.
static inline void explain_speed(Result *result, const Counts *counts, Origins origins) {
    set_estimate(&result->estimate, forecast_all(CARD, counts));
    add_cost_findings(result, counts, origins, true);
    add_table(result, counts, origins);
}

// Gives it so many times as many groups of the same kind.
static inline void scale_launch(CountedLaunch *launch, double factor) {
    launch->groups = larger(launch->groups * factor, 1);
    launch->longest_group = smaller(launch->longest_group, launch->groups);
    for (size_t i = 0; i < launch->location_count; i++) {
        scale_counts(&launch->locations[i], INSTRUCTIONS, MEETINGS, factor);
        launch->locations[i].array_bytes *= factor;
    }
}

// Takes out what the advice says of per-item lines.
static inline void word_for_program(char *advice) {
    char *clause = strstr(advice, BY_PER_ITEM);
    if (clause)
        memmove(clause, clause + strlen(BY_PER_ITEM), strlen(clause) - strlen(BY_PER_ITEM) + 1);
    else if (strstr(advice, "per-item"))
        snprintf(
            advice, ADVICE_BYTES,
            "Most work-groups do no useful work. Launch only as many work-items as have some.");
}

// For one of a program's kernels. Its tests may be so small that the launch itself takes longest.
// The cures are then tried on launches with more groups, which changes the counts.
static inline void advise_on_kernel(Result *result, Counts *counts, Origins origins) {
    double most_groups = 1, longest = 0;
    for (size_t i = 0; i < counts->launch_count; i++) {
        most_groups = larger(most_groups, counts->launches[i].groups);
        longest = larger(longest, forecast_launch(CARD, &counts->launches[i]).seconds);
    }
    if (add_cost_findings(result, counts, origins, true) > 0 ||
        longest > 3 * CARD->launch / CARD->hertz)
        return;
    for (size_t i = 0; i < counts->launch_count; i++)
        scale_launch(&counts->launches[i], larger(1e6 / most_groups, 1));
    add_cost_findings(result, counts, origins, false);
}

#endif
