// One problem, what a kernel made of it, and what its wrong entries say of the cause.
#ifndef JUDGE_KERNEL_ATTEMPT_H
#define JUDGE_KERNEL_ATTEMPT_H

#include "../assignment/problem.h"
#include "protocol.h"

typedef struct {
    Problem problem;
    bool has_run;
    bool is_exact; // no launch had to be rounded up
    double seconds;
    size_t wrong;                  // entries of the first output that has any
    const Variable *output;        // that one, or NULL
    const Variable *changed_input; // or NULL
    StrayWrite stray;
} Attempt;

static inline bool is_wrong(const Attempt *attempt) {
    return attempt->has_run &&
           (attempt->wrong || attempt->changed_input || attempt->stray.has_happened);
}

static void free_attempt(Attempt *attempt) {
    free_problem(&attempt->problem);
    *attempt = (Attempt){0};
}

static inline const Values *values_of(const Assignment *assignment, const Attempt *attempt,
                                      const Variable *variable) {
    return &attempt->problem.values[index_of(assignment, variable)];
}

// Whether the wrong entries are within the assignment's share, and each was written and is a
// number.
static bool are_few_outside(const Assignment *assignment, const Attempt *attempt) {
    double entries = 0, outside = 0;
    EACH_VARIABLE (variable, assignment) {
        const Values *values = values_of(assignment, attempt, variable);
        for (size_t i = 0; is_output(variable) && i < values->entries; i++) {
            const char mark = mark_entry(assignment, variable, values, i);
            if (mark == ENTRY_UNWRITTEN ||
                (mark == ENTRY_WRONG && variable->type->is_real &&
                 __builtin_isnan(real_at(variable->type, values->got, i))))
                return false;
            entries++, outside += mark == ENTRY_WRONG;
        }
    }
    return outside - 1 < assignment->share_outside * entries * (1 - 1e-12); // it is rounded up
}

// ---- NaNs as garbage ----------------------------------------------------------------------------

// Any arithmetic changes a signalling NaN, so an entry that still holds it was never written.
static inline uint64_t garbage_nan(const ScalarType *type) {
    return type->bytes == 4 ? 0x7FA00000 : UINT64_C(0x7FF4000000000000);
}

static inline bool gets_nans(const Problem *problem, const Variable *variable) {
    return problem->key.has_nans && variable->role == ROLE_OUT && variable->type->is_real &&
           !variable->starts_at_zero;
}

// Gives `got` what the output is to start as. An entry that the reference leaves alone is spared.
static void put_nans(const ScalarType *type, const Values *values) {
    for (size_t i = 0; i < values->entries; i++) {
        const uint64_t sent = bits_at(type, values->sent, i);
        put_bits(type, values->got, i,
                 sent == bits_at(type, values->expected, i) ? sent : garbage_nan(type));
    }
}

// Afterwards, an unwritten entry looks as it does in any other problem.
static void take_back_nans(const ScalarType *type, const Values *values) {
    for (size_t i = 0; i < values->entries; i++)
        if (bits_at(type, values->got, i) == garbage_nan(type))
            put_bits(type, values->got, i, bits_at(type, values->sent, i));
}

// ---- causes -------------------------------------------------------------------------------------

// What any assignment's wrong entries can show. A cause must explain all of them.
static Cause diagnose_output(const Assignment *assignment, const Attempt *attempt) {
    const Variable *variable = attempt->output;
    const ScalarType *type = variable->type;
    const Values *values = values_of(assignment, attempt, variable);
    const bool starts_as_garbage = variable->role == ROLE_OUT && !variable->starts_at_zero;
    size_t untouched = 0, added = 0, nans = 0, close = 0;
    for (size_t i = 0; i < values->entries; i++) {
        if (mark_entry(assignment, variable, values, i) == ENTRY_RIGHT)
            continue;
        const uint64_t got = bits_at(type, values->got, i), sent = bits_at(type, values->sent, i);
        untouched += got == sent;
        if (!type->is_real) {
            added +=
                (got - sent - bits_at(type, values->expected, i)) << (64 - 8 * type->bytes) == 0;
            continue;
        }
        const double real = real_at(type, values->got, i),
                     wanted = real_at(type, values->expected, i);
        added += is_near((Tolerance){0, 1e-5}, real_at(type, values->sent, i) + wanted, real);
        nans += __builtin_isfinite(real) ? 0U : 1U;
        close += is_near((Tolerance){0, 2e-3}, wanted, real);
    }
    const size_t wrong = attempt->wrong;
    if (untouched == wrong && (starts_as_garbage || wrong == values->entries))
        return (Cause){
            "some entries are never written; check the guards, the launch and any per-item line",
            false};
    if (added == wrong && starts_as_garbage && wrong >= 4)
        return (Cause){"the output starts as garbage, so += into it is wrong; add up in a "
                       "variable, and store that with =",
                       true};
    if (nans == wrong)
        return (Cause){
            "every wrong entry is NaN or infinite, as after an overflow or a division of 0 by 0",
            false};
    if (close == wrong && wrong >= 4 && type->is_real && assignment->has_tolerance)
        return (Cause){"every wrong entry is within 0.2% of the answer, but outside the tolerance",
                       false};
    return (Cause){0};
}

#endif
