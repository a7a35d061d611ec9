// The experiments. The judge makes a CPU differ from its own ways in a few respects, to be more
// like a GPU. If a failure goes away when one of those is switched off, that is its cause.
#ifndef JUDGE_DIAGNOSE_EXPERIMENTS_H
#define JUDGE_DIAGNOSE_EXPERIMENTS_H

#include "../evidence.h"
#include "../result.h"

static const struct {
    FindingId fault;
    uint32_t needs; // the other ways that must be on for this one to show, one bit for each
} experiments[APART_COUNT] = {
    [APART_GARBAGE] = {FAULT_NEW_BUFFER, 0},      [APART_HOST_POINTER] = {FAULT_HOST_POINTER, 0},
    [APART_MAP] = {FAULT_STALE_MAP, 0},           [APART_LATE_READ] = {FAULT_EARLY_USE, 0},
    [APART_LATE_WRITE] = {FAULT_EARLY_CHANGE, 0}, [APART_UNMAP] = {FAULT_UNMAPPED, 1U << APART_MAP},
    [APART_MULTIPLY] = {FAULT_WIDE_OPERAND, 0},   [APART_HEAP] = {FAULT_NEW_HEAP, 0},
    [APART_LOCAL] = {FAULT_NEW_LOCAL, 0},         [APART_CONVERSION] = {FAULT_CONVERSION, 0}};

// Runs the case again with those ways switched off. Returns whether it now comes out otherwise.
typedef bool Retry(void *subject, uint32_t switched_off);

// `applied` has a bit for each way that has mattered in the first run. A fault is found if the case
// comes out otherwise with all of them off, and as at first again with just that one on.
static void run_experiments(Result *result, uint32_t applied, Retry *retry, void *subject) {
    applied &= (1U << APART_COUNT) - 1;
    if (!applied || !retry(subject, applied))
        return;
    uint32_t found = 0;
    for (Apartness way = 0; way < APART_COUNT; way++) {
        const uint32_t kept = 1U << way | experiments[way].needs;
        if (!(applied >> way & 1) || found & experiments[way].needs ||
            (applied & ~kept && retry(subject, applied & ~kept)))
            continue;
        add_finding(result, experiments[way].fault);
        found |= 1U << way;
    }
}

#endif
