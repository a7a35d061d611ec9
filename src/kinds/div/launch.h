// The host's side of intdiv.cl: one launch for a whole piece.
#ifndef DIV_LAUNCH_H
#define DIV_LAUNCH_H

#include "../../opencl/worker.h"
#include "formula.h"
#include "text.h"

#include "../../../intdiv.cl"

STATIC_CHECK(a_slot_must_hold_a_div_request, sizeof(DivRequest) <= TABLE_SLOT_BYTES);
STATIC_CHECK(a_slot_must_hold_a_div_result, sizeof(DivResult) <= RESULT_SLOT_BYTES);

static inline DivRequest div_request(Div div) {
    const int flags = div.a_negative * DIV_A_NEGATIVE | div.b_negative * DIV_B_NEGATIVE |
                      div.floor * DIV_FLOOR | div.remainder * DIV_REMAINDER;
    return (DivRequest){div.a, div.b, (uint32_t)flags, div.value_bits};
}

static void run_divs(Device *device, const Program *program, Piece *piece) {
    static const Outcome outcomes[DIV_STATES] = {OUTCOME_NUMBER, OUTCOME_NEGATIVE,
                                                 OUTCOME_DIVISION_BY_ZERO, OUTCOME_OVERFLOW};
    DivRequest *requests = device->table;
    DivResult *results = device->results;
    const uint32_t count = (uint32_t)piece->count;
    for (size_t i = 0; i < count; i++)
        requests[i] = div_request(div_of(&piece->jobs[piece->parts[i].job]));

    upload(device, BUFFER_TABLE, count * sizeof *requests);
    reserve_buffer(device, BUFFER_RESULTS, count * sizeof *results);
    const size_t groups = divide_up(count, DIV_CHUNK);
    launch(device, program,
           (Launch){0, {BUFFER_TABLE, BUFFER_RESULTS}, 2, &count, sizeof count, groups});
    download_results(device, count * sizeof *results);

    piece->fault = (Fault){.outcome = OUTCOME_WRONG, .what = "the div kernel wrote no answer"};
    for (size_t i = 0; i < count && device_ok(device); i++) {
        const uint64_t state = results[i].state;
        piece->answers[i] =
            (Answer){results[i].magnitude, state < DIV_STATES ? outcomes[state] : OUTCOME_WRONG};
    }
}

// Signs and roundings, and quotients that neither a float nor a double can hold.
static void list_div_self_tests(SelfTests *self_tests) {
    static const Div divs[] = {
        {.a = 7, .b = 2, .a_negative = true, .floor = true, .value_bits = 7},
        {.a = 7, .b = 3, .b_negative = true, .floor = true, .remainder = true, .value_bits = 15},
        {.a = 5, .b = 0, .value_bits = 8},
        {.a = (1 << 24) + 1, .b = 1, .value_bits = 31},
        {.a = UINT64_MAX - 1, .b = 3, .value_bits = 64},
        {.a = INT64_MAX, .b = 0x9E3779B97F4A, .remainder = true, .value_bits = 63},
    };
    for (size_t i = 0; i < COUNT_OF(divs); i++) {
        Job job;
        set_div(&job, divs[i]);
        add_self_test(self_tests, &job, answer_at_once(&div_formula, &job), write_div);
    }
}

static const KernelRoute div_kernel = {.route = {.name = "div", .cost = div_cost},
                                       .name = "intdiv.cl",
                                       .recipe = {.sources = {intdiv_source},
                                                  .options = "",
                                                  .kernel_names = {"intdiv"},
                                                  .find_shape = find_plain_shape,
                                                  .needs_int64 = true},
                                       .run = run_divs,
                                       .list_self_tests = list_div_self_tests};

#endif
