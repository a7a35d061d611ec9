// Progress and time left for a job that lasts over a second, when stderr is a terminal.
#ifndef PROGRESS_H
#define PROGRESS_H

#include "signals.h"

typedef struct {
    bool enabled;
    double started, last_shown;
} Progress;

// The next job's time starts now.
static void progress_restart(Progress *progress) {
    progress->started = seconds_now();
}

static void progress_show(Progress *progress, const char *verb, uint64_t line, double fraction) {
    const double now = seconds_now(), elapsed = now - progress->started;
    if (!progress->enabled || elapsed < 1 || fraction <= 0 || now - progress->last_shown < 0.2)
        return;
    const uint64_t left = (uint64_t)(elapsed * (1 - fraction) / fraction) + 1;
    progress->last_shown = now;
    __atomic_store_n(&progress_is_on_screen, true, __ATOMIC_SEQ_CST);
    fprintf(stderr, "\rclbatch: %s line %" PRIu64 ": %d%%, %" PRIu64 ":%02d left\033[K", verb, line,
            (int)(100 * fraction), left / 60, (int)(left % 60));
}

#endif
