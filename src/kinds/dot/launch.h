// The host's side of vecdot.cl: one launch for a whole piece.
#ifndef VECDOT_HOST_H
#define VECDOT_HOST_H

#include "../../opencl/program.h"

#include "../../../vecdot.cl"

typedef char dot_parts_must_be_aligned[TERM_GRAIN % DOT_GRAIN == 0 ? 1 : -1];

static void run_dots(Device *device, const Program *program, Piece *piece) {
    DotSpan *spans = device->table;
    const uint32_t count = (uint32_t)piece->count;
    uint32_t groups = 0;
    for (size_t i = 0; i < count; i++) {
        const Part *part = &piece->parts[i];
        const Dot *dot = &piece->jobs[part->job].as.dot;
        const uint32_t last = (uint32_t)(part->first_term + part->terms - 1);
        spans[i] = (DotSpan){groups, part->first_term, last, dot->key1, dot->key2};
        groups += divide_up(part->terms, DOT_CHUNK);
    }
    upload(device, BUFFER_TABLE, count * sizeof *spans);
    clear_sums(device, piece);
    launch(device, program,
           (Launch){0, {BUFFER_TABLE, BUFFER_RESULTS}, 2, &count, sizeof count, {groups}});
    collect_sums(device, piece);
}

static const RouteKernels dot_kernels = {vecdot_source, {"vecdot"}, run_dots, 4};

#endif
