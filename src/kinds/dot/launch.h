// The host's side of vecdot.cl: one launch for a whole piece.
#ifndef DOT_LAUNCH_H
#define DOT_LAUNCH_H

#include "../../opencl/worker.h"
#include "formula.h"
#include "text.h"

#include "../../../vecdot.cl"

STATIC_CHECK(dot_parts_must_be_aligned, TERM_GRAIN % DOT_GRAIN == 0);
STATIC_CHECK(a_slot_must_hold_a_dot_span, sizeof(DotSpan) <= TABLE_SLOT_BYTES);

static void run_dots(Device *device, const Program *program, Piece *piece) {
    DotSpan *spans = device->table;
    const uint32_t count = (uint32_t)piece->count;
    uint32_t groups = 0;
    for (size_t i = 0; i < count; i++) {
        const Part *part = &piece->parts[i];
        const Dot dot = dot_of(&piece->jobs[part->job]);
        const uint32_t last = (uint32_t)(part->first_term + part->terms - 1);
        spans[i] = (DotSpan){groups, part->first_term, last, dot.key1, dot.key2};
        groups += divide_up(part->terms, DOT_CHUNK);
    }
    upload(device, BUFFER_TABLE, count * sizeof *spans);
    clear_sums(device, count);
    launch(device, program,
           (Launch){0, {BUFFER_TABLE, BUFFER_RESULTS}, 2, &count, sizeof count, groups});
    collect_sums(device, piece);
}

// A tail alone, and then whole blocks with a tail.
static void list_dot_self_tests(SelfTests *self_tests) {
    static const Dot dots[] = {{7, 0x9E3779B9, 32}, {2 * DOT_GRAIN + 77, 0x7F4A7C15, 0xF39CC06B}};
    for (size_t i = 0; i < COUNT_OF(dots); i++) {
        Job job;
        set_dot(&job, dots[i]);
        add_self_test(self_tests, &job, answer_at_once(&dot_formula, &job), write_dot);
    }
}

static const KernelRoute dot_kernel = {.route = {.name = "dot",
                                                 .whole = whole_dot,
                                                 .cost = dot_cost,
                                                 .split = split_dot,
                                                 .unit = "elements/s",
                                                 .units_per_term = 1},
                                       .name = "vecdot.cl",
                                       .recipe = {.sources = {vecdot_source},
                                                  .options = "",
                                                  .kernel_names = {"vecdot"},
                                                  .find_shape = find_plain_shape},
                                       .run = run_dots,
                                       .list_self_tests = list_dot_self_tests};

#endif
