// A line on stderr that shows how a long run is getting on, when stderr is a terminal.
#ifndef OS_PROGRESS_H
#define OS_PROGRESS_H

#include "signals.h"

typedef struct {
    bool enabled;
    double started, last_shown;
} Progress;

// The next task's time starts now.
static void progress_restart(Progress *progress) {
    progress->started = seconds_now();
}

// Replaces the line. Any other output erases it first.
static void progress_say(const Progress *progress, const char *words) {
    if (!progress->enabled)
        return;
    __atomic_store_n(&progress_is_on_screen, true, __ATOMIC_SEQ_CST);
    fprintf(stderr, "\rclbatch: %.70s\033[K", words);
}

// Shows the task's share done and its time left, once it has lasted a second.
static void progress_show(Progress *progress, const char *task, uint64_t number, double fraction) {
    const double now = seconds_now(), elapsed = now - progress->started;
    if (!progress->enabled || elapsed < 1 || fraction <= 0 || now - progress->last_shown < 0.2)
        return;
    const uint64_t left = (uint64_t)(elapsed * (1 - fraction) / fraction) + 1;
    char words[128];
    snprintf(words, sizeof words, "%s %" PRIu64 ": %d%%, %" PRIu64 ":%02d left", task, number,
             (int)(100 * fraction), left / 60, (int)(left % 60));
    progress->last_shown = now;
    progress_say(progress, words);
}

#endif
