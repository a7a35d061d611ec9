// --stats: what each engine and device did, and how fast.
#ifndef STATS_H
#define STATS_H

#include "../engine/engine.h"

static void print_rate(double rate, const char *unit) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    size_t prefix = 0;
    for (; rate >= 1000 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        rate /= 1000;
    fprintf(stderr, "%.2f %s%s%s\n", rate, prefixes[prefix], prefix && *unit != 'F' ? " " : "",
            unit);
}

// Devices work at the same time, so a kind's time is that of the busiest.
static void print_kind_stats(const Engine *engine, Kind kind) {
    double seconds = 0, terms = 0;
    for (size_t i = 0; i < engine->worker_count; i++) {
        const Worker *worker = &engine->workers[i];
        seconds = worker->busy_seconds[kind] > seconds ? worker->busy_seconds[kind] : seconds;
        terms += worker->terms_done[kind];
    }
    const uint64_t lines = engine->lines[kind];
    fprintf(stderr, "%s %s: %" PRIu64 " line%s, %.6f s, ", engine->name, kind_names[kind], lines,
            lines == 1 ? "" : "s", seconds);
    const double per_second = seconds > 0 ? 1 / seconds : 0;
    if (engine->by_algebra || kind == KIND_DIV)
        print_rate((double)lines * per_second, "lines/s");
    else if (kind == KIND_DOT)
        print_rate(terms * per_second, "elements/s");
    else
        print_rate(2 * terms * per_second, "FLOP/s");

    for (size_t i = 0; engine->worker_count > 1 && terms > 0 && i < engine->worker_count; i++)
        fprintf(stderr, "  share of %s: %.1f%%\n", engine->workers[i].name,
                100 * engine->workers[i].terms_done[kind] / terms);
}

static void print_engine_stats(const Engine *engine) {
    for (size_t i = 0; i < engine->worker_count; i++) {
        const Worker *worker = &engine->workers[i];
        fprintf(stderr, "%s: start-up %.6f s\n", worker->name,
                engine->startup_seconds + worker->startup_seconds);
    }
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (engine->lines[kind] > 0)
            print_kind_stats(engine, kind);
}

#endif
