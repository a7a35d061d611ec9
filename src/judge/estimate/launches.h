// From the replays of some of a program's launches to a row for each kernel, the estimate of them
// all, and whether they count as checked.
#ifndef JUDGE_ESTIMATE_LAUNCHES_H
#define JUDGE_ESTIMATE_LAUNCHES_H

#include "../program/watch.h"
#include "../report/summary.h"
#include "speed.h"

// Only a kernel with this share of the estimate gets findings, and only so many kernels do.
#define LEAST_SHARE 0.01
enum { MOST_ADVISED_KERNELS = 6 };

// All the launches of one kernel.
typedef struct {
    const LaunchRecord *largest;
    uint64_t launches, checked;
    bool varies;
    Counts counts;               // its launches belong to the replays
    const char *source, *excuse; // either may be NULL
    const char *options;
    Forecast forecast;
} KernelRow;

static double items_of(const LaunchShape *shape) {
    return (double)shape->items[0] * (double)shape->items[1] * (double)shape->items[2];
}

// The replay stands for launches of about its size, so it is scaled to their mean.
static void add_to_row(KernelRow *row, const LaunchRecord *record, const Replay *replay) {
    const double items = items_of(&record->largest),
                 most = row->largest ? items_of(&row->largest->largest) : items;
    row->varies |= record->varies || items != most;
    row->largest = items >= most ? record : row->largest;
    row->launches += record->launches;
    row->checked +=
        replay->counts.checked_count > 0 && strcmp(replay->counts.excuse, TOO_LONG) != 0;
    row->source = row->source ? row->source : replay->source;
    row->options = replay->options.text;
    if (*replay->counts.excuse) {
        row->excuse = replay->counts.excuse;
        return;
    }
    CountedLaunch *launch = PUSH(row->counts.launches, row->counts.launch_count);
    *launch = *replay->counts.launches;
    launch->repeats = (double)record->launches;
    scale_launch(launch,
                 ratio((double)record->all_groups, launch->repeats * (double)record->groups));
}

// Returns how many there are. They are in the order of their first launches.
static size_t gather_rows(KernelRow *rows, const Watch *watch, const Recording *recording) {
    size_t count = 0;
    for (size_t i = 0; i < watch->count; i++) {
        const LaunchRecord *record = &recording->records[i];
        KernelRow *row = rows;
        while (row < rows + count && row->largest->kernel != record->kernel)
            row++;
        count += row == rows + count;
        add_to_row(row, record, &watch->replays[i]);
    }
    for (KernelRow *row = rows; row < rows + count; row++)
        row->forecast = forecast_launches(CARD, &row->counts);
    return count;
}

// The name of the file that holds its text, or an empty one.
static const char *file_of(const KernelRow *row, const Sources *sources) {
    const SourceFile *file = row->source ? find_source_with(sources, row->source) : NULL;
    return file ? file->name : "";
}

static bool has_option(const char *options, const char *word, size_t length) {
    for (const char *at = options; (at = memmem(at, strlen(at), word, length)); at++)
        if ((at == options || at[-1] == ' ') && strchr(" ", at[length]))
            return true;
    return false;
}

// Kernels of one name are told apart by their files, and by the options that they do not share.
static Excerpt tell_apart(const KernelRow *row, const KernelRow *rows, size_t count,
                          const Sources *sources) {
    const KernelRow *namesakes[MAX_RECORDS];
    size_t namesake_count = 0;
    Path words = {""};
    for (const KernelRow *other = rows; other < rows + count; other++)
        if (strncmp(other->largest->name, row->largest->name, sizeof row->largest->name) == 0)
            namesakes[namesake_count++] = other;
    const char *file = file_of(row, sources);
    for (size_t i = 0; i < namesake_count && *file && !*words.text; i++)
        if (strcmp(file_of(namesakes[i], sources), file) != 0)
            append(words.text, sizeof words.text, " %s", file);
    for (const char *word = row->options; *(word += strspn(word, " "));) {
        const size_t length = strcspn(word, " ");
        bool is_shared = true;
        for (size_t i = 0; i < namesake_count; i++)
            is_shared &= has_option(namesakes[i]->options, word, length);
        if (!is_shared)
            append(words.text, sizeof words.text, " %.*s", (int)length, word);
        word += length;
    }
    return excerpt(words.text + (*words.text != '\0'));
}

static void show_row(Text *to, const KernelRow *row, const char *difference) {
    const LaunchShape *shape = &row->largest->largest;
    add_text(to, "launched %s", excerpt(row->largest->name).text);
    if (*difference)
        add_text(to, " (%s)", difference);
    add_text(to, " %" PRIu64 " time%s", row->launches, plural(row->launches));
    uint32_t dimensions = min32(shape->dimensions, 3);
    while (dimensions > 1 && shape->items[dimensions - 1] == 1)
        dimensions--;
    show_extents(to, row->varies ? " with up to " : " with ", shape->items, dimensions);
    show_extents(to, " work-items in groups of ", shape->group, dimensions);
    add_text(to, "; %" PRIu64 " checked; ", row->checked);
    if (row->excuse)
        add_text(to, "not estimated, since %s\n", row->excuse);
    else
        add_text(to, "%s in all, limited by %s\n", duration(row->forecast.seconds).text,
                 row->forecast.limit);
}

static int compare_rows(const void *first, const void *second) {
    const KernelRow *a = first, *b = second;
    return a->forecast.seconds != b->forecast.seconds
               ? (a->forecast.seconds < b->forecast.seconds) * 2 - 1
               : (a->largest > b->largest) - (a->largest < b->largest);
}

// The costliest kernels come first.
static void advise_on_rows(Result *result, KernelRow *rows, size_t count, double seconds) {
    qsort(rows, count, sizeof *rows, compare_rows);
    for (size_t i = 0; i < count; i++) {
        const Origins origins = {&result->sources, rows[i].source ? rows[i].source : "\0"};
        add_table(result, &rows[i].counts, origins);
        if (i < MOST_ADVISED_KERNELS && rows[i].forecast.seconds > LEAST_SHARE * seconds)
            advise_on_kernel(result, &rows[i].counts, origins);
    }
    EACH_FINDING (finding, result)
        word_for_program(finding->advice);
}

// `test` names the input that the program ran on, or is empty.
static void sum_up_watch(const Watch *watch, const Recording *recording, const char *test) {
    Result *result = watch->result;
    Estimate *estimate = &result->estimate;
    KernelRow rows[MAX_RECORDS] = {{0}};
    const size_t count = gather_rows(rows, watch, recording);
    uint64_t launches = recording->unrecorded;
    double seconds = 0;
    result->check_excuse = count == 0              ? EXCUSE_NO_LAUNCH
                           : recording->unrecorded ? EXCUSE_NO_SAMPLE
                                                   : EXCUSE_NONE;
    set_excuse(estimate, recording->unrecorded ? "not every launch could be recorded" : "");
    for (const KernelRow *row = rows; row < rows + count; row++) {
        show_row(&result->launched, row, tell_apart(row, rows, count, &result->sources).text);
        launches += row->launches;
        seconds += row->forecast.seconds;
        result->check_excuse = row->checked ? result->check_excuse : EXCUSE_NO_SAMPLE;
        if (row->excuse && !*estimate->excuse)
            append(estimate->excuse, sizeof estimate->excuse, "for %s, %s",
                   excerpt(row->largest->name).text, row->excuse);
    }
    advise_on_rows(result, rows, count, seconds);
    if (count > 0 && !*estimate->excuse) {
        set_estimate(estimate, (Forecast){.seconds = seconds, rows->forecast.limit});
        append(estimate->problem, sizeof estimate->problem, "its %" PRIu64 " launch%s%s%s",
               launches, launches == 1 ? "" : "es", *test ? " on " : "", test);
    }
    for (size_t i = 0; i < count; i++)
        free(rows[i].counts.launches);
}

#endif
