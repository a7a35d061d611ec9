// The host's side of intdiv.cl: one launch for a whole piece.
#ifndef DIV_LAUNCH_H
#define DIV_LAUNCH_H

#include "../../opencl/worker.h"
#include "job.h"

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
           (Launch){0, {BUFFER_TABLE, BUFFER_RESULTS}, 2, &count, sizeof count, {groups}});
    download(device, BUFFER_RESULTS, results, count * sizeof *results);

    for (size_t i = 0; i < count && device_ok(device); i++) {
        if (results[i].state >= DIV_STATES)
            record_status(device, "the div kernel", CL_INVALID_VALUE);
        else
            piece->answers[i] = (Answer){results[i].magnitude, outcomes[results[i].state]};
    }
}

static const KernelRoute div_kernel = {.route = {.name = "div", .cost = div_cost},
                                       .recipe = {.sources = {intdiv_source},
                                                  .options = "",
                                                  .kernel_names = {"intdiv"},
                                                  .find_shape = find_plain_shape,
                                                  .needs_int64 = true},
                                       .run = run_divs};

#endif
