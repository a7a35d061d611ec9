// The entry point of each fused kernel for a GPU. It is compiled after the kernel's own file, which
// gives two things: `Stage`, a work-group's local memory, and `form_tile`, which returns a
// work-item's share of a tile's signature.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(fused_entry_source)
#else

// A work-group takes one task, or finishes one chunk.
KERNEL void fused(global const FusedBlock *blocks, global uint *results, global element *p,
                  FusedRound round) {
    const uint group = get_group_id(0);
    const uint launch = round.is_finishing ? FUSED_FINISHERS : FUSED_TASKS;
    const uint slot = find_series(blocks, sizeof *blocks, round.of, launch, group);
    const FusedBlock block = own_block(&blocks[slot], results, round.of, launch, group);
    Task task = round.is_finishing ? (Task){0} : find_task(&block, group);

    local Stage stage __attribute__((aligned(128)));
    uint signature = round.is_finishing ? finish_entries(&block, p) : 0;
    uint top = task.first_tile / block.tiles_across * block.height;
    uint left = task.first_tile % block.tiles_across * block.width;
#pragma unroll 1
    for (uint tile = task.first_tile; tile < task.end_tile; tile++) {
        signature += form_tile(&block, &task, top, left, &stage, p);
        left = left + block.width < block.across.count ? left + block.width : 0;
        top += left == 0 ? block.height : 0;
        task.repeats_rows = left > 0;
    }

    local uint group_sum;
    add_to_total(signature, &group_sum, &results[block.series.part]);
}

#endif
