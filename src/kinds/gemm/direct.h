// The host's side of direct.cl, for tiny and thin products: one launch for a whole piece.
#ifndef GEMM_DIRECT_H
#define GEMM_DIRECT_H

#include "../../opencl/worker.h"
#include "definition.cl"
#include "floats.h"
#include "trials.h"

#include "direct.cl"

STATIC_CHECK(a_slot_must_hold_a_direct_block, sizeof(DirectBlock) <= TABLE_SLOT_BYTES);

// Storing and signing an entry take as long as this many more depths.
enum { DIRECT_MORE_DEPTHS = 16 };

// Each term generates both its factors.
static double direct_cost(const Part *part) {
    enum { PER_TERM = 32 };
    return PER_TERM * (double)(int64_t)(part_entries(part) * (part->terms + DIRECT_MORE_DEPTHS));
}

static void run_direct_gemms(Device *device, const Program *program, Piece *piece) {
    DirectBlock *blocks = device->table;
    const uint32_t count = (uint32_t)piece->count;
    uint32_t groups = 0, entries = 0;
    for (size_t i = 0; i < count; i++) {
        const Part *part = &piece->parts[i];
        const Gemm gemm = gemm_of(&piece->jobs[part->job]);
        const uint32_t group_entries = round_up(
            divide_up(DIRECT_CHUNK_TERMS, gemm.depth + DIRECT_MORE_DEPTHS), program->shape.group);
        blocks[i] = (DirectBlock){groups,    group_entries, gemm.cols,     gemm.depth,
                                  gemm.key1, gemm.key2,     gemm.is_float, part->row,
                                  part->col, part->rows,    part->cols,    entries};
        groups += divide_up((uint64_t)part->rows * part->cols, group_entries);
        entries += part->rows * part->cols;
    }
    upload(device, BUFFER_TABLE, count * sizeof *blocks);
    reserve_buffer(device, BUFFER_P, entries * sizeof(uint32_t));
    clear_sums(device, piece);
    launch(
        device, program,
        (Launch){0, {BUFFER_TABLE, BUFFER_RESULTS, BUFFER_P}, 3, &count, sizeof count, {groups}});
    collect_sums(device, piece);

    if (!piece->blocks)
        return;
    download(device, BUFFER_P, piece->blocks[0], entries * sizeof(uint32_t));
    for (size_t i = 0; i < count && device_ok(device); i++)
        if (blocks[i].is_float)
            floats_to_integers(piece->blocks[i], part_entries(&piece->parts[i]));
}

static const KernelRoute direct_gemm_kernel = {
    .route = {.name = "gemm",
              .whole = whole_gemm,
              .cost = direct_cost,
              .split = split_block,
              .room = part_entries,
              .unit = "FLOP/s",
              .units_per_term = 2},
    .name = "direct.cl",
    .recipe = {.sources = {gemm_definition_source, direct_source},
               .options = "",
               .kernel_names = {"matmul_direct"},
               .find_shape = find_plain_shape},
    .run = run_direct_gemms,
    .list_trials = list_tiny_trials};

#endif
