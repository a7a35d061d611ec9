// The host's side of intdiv.cl: one launch for a whole piece.
#ifndef INTDIV_HOST_H
#define INTDIV_HOST_H

#include "../../opencl/program.h"

#include "../../../intdiv.cl"

static inline DivRequest div_request(const Div *div) {
    const int flags = div->a_negative * DIV_A_NEGATIVE | div->b_negative * DIV_B_NEGATIVE |
                      div->floor * DIV_FLOOR | div->remainder * DIV_REMAINDER;
    return (DivRequest){div->a, div->b, (uint32_t)flags, div->value_bits};
}

static void run_divs(Device *device, const Program *program, Piece *piece) {
    static const Outcome outcomes[DIV_STATES] = {OUTCOME_NUMBER, OUTCOME_NEGATIVE,
                                                 OUTCOME_DIVISION_BY_ZERO, OUTCOME_OVERFLOW};
    DivRequest *requests = device->table;
    DivResult *results = device->results;
    const uint32_t count = (uint32_t)piece->count;
    for (size_t i = 0; i < count; i++)
        requests[i] = div_request(&piece->jobs[piece->parts[i].job].as.div);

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

static const RouteKernels div_kernels = {intdiv_source, {"intdiv"}, run_divs, 0.1};

#endif
