// --stats: what each engine and device did, and how fast.
#ifndef STATS_H
#define STATS_H

#include "../kinds/table.h"
#include "../text/quote.h"

static void print_rate(double rate, const char *unit) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    size_t prefix = 0;
    for (; rate >= 1000 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        rate /= 1000;
    fprintf(stderr, "%.2f %s%s%s\n", rate, prefixes[prefix], prefix && *unit != 'F' ? " " : "",
            unit);
}

// What one worker did for a kind, on all its routes.
static Record kind_record(const Engine *engine, const Worker *worker, const Kind *kind) {
    Record sum = {0};
    for (size_t i = 0; i < engine->backlog.queue_count; i++) {
        if (engine->backlog.queues[i].kind == kind) {
            sum.busy_seconds += worker->records[i].busy_seconds;
            sum.terms_done += worker->records[i].terms_done;
        }
    }
    return sum;
}

// For each route, what was planned for it, and which kernel each device has come to run it with.
static void print_plans(const Engine *engine, const Kind *kind) {
    for (size_t i = 0; i < engine->backlog.queue_count; i++) {
        const Queue *queue = &engine->backlog.queues[i];
        bool is_planned = false;
        for (size_t nth = 0; queue->kind == kind && nth < engine->worker_count; nth++) {
            const char *ran = engine->workers[nth].records[i].kernel;
            if (!ran)
                continue;
            const char *planned = ((const KernelRoute *)queue->route)->name;
            if (!is_planned)
                fprintf(stderr, "  plan: %" PRIu64 " for %s, at a cost of %.3g\n", queue->job_count,
                        planned, queue->cost);
            is_planned = true;
            if (ran != planned)
                fprintf(stderr, "    %s ran %s instead\n", engine->workers[nth].name, ran);
        }
    }
}

// Devices work at the same time, so a kind's time is that of the busiest.
static void print_kind_stats(const Engine *engine, const Kind *kind) {
    const Route *route = NULL;
    uint64_t lines = 0;
    for (size_t i = 0; i < engine->backlog.queue_count; i++) {
        if (engine->backlog.queues[i].kind == kind) {
            route = engine->backlog.queues[i].route;
            lines += engine->backlog.queues[i].job_count;
        }
    }
    if (!route)
        return;
    double seconds = 0, terms = 0;
    for (size_t i = 0; i < engine->worker_count; i++) {
        const Record record = kind_record(engine, &engine->workers[i], kind);
        seconds = record.busy_seconds > seconds ? record.busy_seconds : seconds;
        terms += record.terms_done;
    }
    fprintf(stderr, "%s %s: %" PRIu64 " line%s, %.6f s, ", engine->name, kind->name, lines,
            plural(lines), seconds);
    const double amount = route->unit ? terms * route->units_per_term : (double)lines;
    print_rate(seconds > 0 ? amount / seconds : 0, route->unit ? route->unit : "lines/s");
    if (kind->plan)
        print_plans(engine, kind);

    for (size_t i = 0; engine->worker_count > 1 && terms > 0 && i < engine->worker_count; i++)
        fprintf(stderr, "  share of %s: %.1f%%\n", engine->workers[i].name,
                100 * kind_record(engine, &engine->workers[i], kind).terms_done / terms);
}

static void print_engine_stats(const Engine *engine) {
    for (size_t i = 0; i < engine->worker_count; i++) {
        const Worker *worker = &engine->workers[i];
        fprintf(stderr, "%s: start-up %.6f s\n", worker->name,
                engine->startup_seconds + worker->startup_seconds);
    }
    for (size_t i = 0; i < KIND_COUNT; i++)
        print_kind_stats(engine, &kinds[i]);
}

#endif
