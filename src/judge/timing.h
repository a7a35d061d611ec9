// Repeating a timing until it settles, or its budget ends.
#ifndef JUDGE_TIMING_H
#define JUDGE_TIMING_H

#include "result.h"

enum { ENOUGH_TURNS = 4, MAX_TURNS = 9 };

#define SETTLED_SHARE 0.03 // the best two turns are this close
#define TIMING_SECONDS 1.0 // for all the turns, with what it takes to prepare and check them

// It starts as all zeros.
typedef struct {
    double seconds[MAX_TURNS]; // in order of size
    size_t count;
    double started;
} Turns;

static bool wants_another_turn(Turns *turns) {
    if (turns->count == 0) {
        turns->started = seconds_now();
        return true;
    }
    const double *best = turns->seconds, spent = seconds_now() - turns->started;
    const bool has_settled = turns->count >= 3 && best[1] <= best[0] * (1 + SETTLED_SHARE);
    const double budget = turns->count < ENOUGH_TURNS ? TIMING_SECONDS : TIMING_SECONDS / 3;
    return turns->count < MAX_TURNS && !has_settled &&
           (turns->count == 1 ? best[0] < 2 : spent < budget);
}

static void add_turn(Turns *turns, double seconds) {
    size_t at = turns->count++;
    for (; at > 0 && turns->seconds[at - 1] > seconds; at--)
        turns->seconds[at] = turns->seconds[at - 1];
    turns->seconds[at] = seconds;
}

static Timing timing_of(const Turns *turns) {
    const double best = turns->seconds[0];
    return (Timing){best, best > 0 ? turns->seconds[turns->count / 2] / best - 1 : 0, turns->count};
}

#endif
