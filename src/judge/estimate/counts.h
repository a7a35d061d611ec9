// Reading the counter's file, which plugin/counters.h describes. A submission's process wrote
// it, so nothing in it is trusted to be in range.
#ifndef JUDGE_ESTIMATE_COUNTS_H
#define JUDGE_ESTIMATE_COUNTS_H

#include "../source.h"

#include "../plugin/counters.h"

enum { MAX_COUNTED_LINES = 1 << 13, MAX_COUNTED_ARGUMENTS = 32 }; // the first is of the file

// A source line, or one array's accesses in it.
typedef struct {
    char file[NAME_MAX + 1], array[64];
    uint32_t line;
    double array_bytes; // if it is in global memory
    double of[COUNTER_COUNT];
} CountedLocation;

typedef struct {
    char kernel[64];
    double groups, items, local_bytes; // the last two are a group's
    double carried_words; // that a work-item keeps from one round of a loop to the next
    double private_bytes; // of a work-item's arrays that cannot be in registers
    double longest_group; // its cost over the mean
    double repeats;       // how many launches it stands for
    double moved[MAX_COUNTED_ARGUMENTS][2]; // the bytes that it reads and writes of each buffer
    CountedLocation *locations;
    size_t location_count;
} CountedLaunch;

typedef struct {
    CountedLaunch *launches;
    size_t launch_count;
    char excuse[160];     // why the counts cannot be trusted, or empty
    size_t checked_count; // of the launches, with those that have an excuse
} Counts;

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

static inline double smaller(double a, double b) {
    return a < b ? a : b;
}

// It is 0 if the whole is.
static inline double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static inline double total_of(const CountedLaunch *launch, Counter counter) {
    double sum = 0;
    for (size_t i = 0; i < launch->location_count; i++)
        sum += launch->locations[i].of[counter];
    return sum;
}

static inline void free_counts(const Counts *counts) {
    for (size_t i = 0; i < counts->launch_count; i++)
        free(counts->launches[i].locations);
    free(counts->launches);
}

// Reads the number at `*text`, and moves past it.
static inline double take_count(const char **text, double least, double most) {
    char *end;
    const double count = strtod(*text, &end);
    *text = end;
    return smaller(larger(count, least), most);
}

// The same for a word.
static inline void take_word(const char **text, char *word, size_t room) {
    *text += strspn(*text, " ");
    const size_t length = strcspn(*text, " =\r\n");
    snprintf(word, room, "%.*s", (int)length, *text);
    *text += length;
}

static inline void read_counted_launch(const char *text, CountedLaunch *launch) {
    take_word(&text, launch->kernel, sizeof launch->kernel);
    launch->repeats = 1;
    launch->groups = take_count(&text, 1, 1e15);
    launch->items = take_count(&text, 1, 1024);
    launch->local_bytes = take_count(&text, 0, 1e9);
    launch->carried_words = take_count(&text, 0, 1e6);
    launch->longest_group = take_count(&text, 1, launch->groups);
    launch->private_bytes = take_count(&text, 0, 1e9);
}

static inline void read_location(const char *text, CountedLocation *location) {
    char name[32];
    location->line = (uint32_t)take_count(&text, 0, UINT32_MAX);
    take_word(&text, location->array, sizeof location->array);
    location->array_bytes = take_count(&text, 0, 1e15);
    for (take_word(&text, name, sizeof name); *text == '='; take_word(&text, name, sizeof name)) {
        text++;
        const double count = take_count(&text, 0, 1e30);
        for (size_t i = 0; i < COUNTER_COUNT; i++)
            if (strcmp(name, counter_names[i]) == 0)
                location->of[i] = count;
    }
    text += *text == ' ';
    snprintf(location->file, sizeof location->file, "%.*s", (int)line_length(text), text);
}

static inline Counts read_counts(const char *text) {
    Counts counts = {0};
    CountedLaunch *launch = NULL;
    for (size_t n = 0; *text && n < MAX_COUNTED_LINES; n++) {
        if (starts_with(text, "excuse ") && !*counts.excuse) {
            append(counts.excuse, sizeof counts.excuse, "%s", excerpt(text + 7).text);
        } else if (starts_with(text, "checked")) {
            counts.checked_count++;
        } else if (starts_with(text, "buffer ") && launch) {
            const char *numbers = text + 7;
            double *moved =
                launch->moved[(size_t)take_count(&numbers, 0, MAX_COUNTED_ARGUMENTS - 1)];
            moved[0] = take_count(&numbers, 0, 1e30);
            moved[1] = take_count(&numbers, 0, 1e30);
        } else if (starts_with(text, "launch ")) {
            launch = PUSH(counts.launches, counts.launch_count);
            read_counted_launch(text + 7, launch);
        } else if (starts_with(text, "location ") && launch) {
            read_location(text + 9, PUSH(launch->locations, launch->location_count));
        }
        text = next_line(text);
    }
    if (*text && !*counts.excuse)
        append(counts.excuse, sizeof counts.excuse, "it has too many lines to count");
    return counts;
}

#endif
