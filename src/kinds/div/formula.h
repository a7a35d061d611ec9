// div and mod on the formula engine. It shares no code with the other engines, and believes its own
// quotient only after checking the definition: a = q * b + r, with 0 <= r < b, on magnitudes.
#ifndef DIV_FORMULA_H
#define DIV_FORMULA_H

#include "../../engine/host.h"
#include "job.h"

static Answer formula_div(const Task *task) {
    const Div div = div_of(task->job);
    if (div.b == 0)
        return (Answer){0, OUTCOME_DIVISION_BY_ZERO};
    // Without `volatile` the compiler would trust the division, and drop the check.
    const volatile uint64_t claimed = div.a / div.b;
    uint64_t q = claimed, product, r;
    if (__builtin_mul_overflow(q, div.b, &product) || __builtin_sub_overflow(div.a, product, &r) ||
        r >= div.b)
        return (Answer){0, OUTCOME_WRONG};

    // Rounding a negative quotient down keeps a = q * b + r, and gives r the sign of b.
    const bool q_negative = div.a_negative != div.b_negative;
    const bool rounds_away = div.floor & q_negative & (r != 0);
    q += rounds_away;
    r = rounds_away ? div.b - r : r;

    const uint64_t magnitude = div.remainder ? r : q;
    const bool negative = div.remainder ? div.a_negative != rounds_away : q_negative;
    if (magnitude > (UINT64_MAX >> (64 - div.value_bits)) + negative)
        return (Answer){0, OUTCOME_OVERFLOW};
    return (Answer){magnitude, negative && magnitude > 0 ? OUTCOME_NEGATIVE : OUTCOME_NUMBER};
}

static const HostRoute div_formula = {{.name = "div", .cost = div_cost}, formula_div};

#endif
