// div and mod on the openmp engine: C's own operators, where the kernel works on magnitudes.
#ifndef DIV_REFERENCE_H
#define DIV_REFERENCE_H

#include "../../engine/host.h"
#include "job.h"

static int64_t to_signed(uint64_t magnitude, bool negative) {
    return negative ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
}

static Answer signed_answer(int64_t value) {
    return value < 0 ? (Answer){0 - (uint64_t)value, OUTCOME_NEGATIVE}
                     : number_answer((uint64_t)value);
}

static Answer reference_div(const Task *task) {
    const Div div = div_of(task->job);
    if (div.b == 0)
        return (Answer){0, OUTCOME_DIVISION_BY_ZERO};
    if (!div.a_negative && !div.b_negative)
        return number_answer(div.remainder ? div.a % div.b : div.a / div.b);

    const int64_t a = to_signed(div.a, div.a_negative), b = to_signed(div.b, div.b_negative);
    if (b == -1 && div.a == UINT64_C(1) << div.value_bits)
        return div.remainder ? number_answer(0) : (Answer){0, OUTCOME_OVERFLOW};
    int64_t quotient = a / b, remainder = a % b;
    if (div.floor && remainder != 0 && (remainder < 0) != (b < 0)) {
        quotient--;
        remainder += b;
    }
    return signed_answer(div.remainder ? remainder : quotient);
}

static const HostRoute div_reference = {{.name = "div", .cost = div_cost}, reference_div};

#endif
