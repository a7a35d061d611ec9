// Looking at the entries of a computed matrix, for --dump and --verify=openmp.
#ifndef INSPECT_H
#define INSPECT_H

#include "../kinds/table.h"

// What has been seen of one job's matrix. It starts as all zeros.
typedef struct {
    uint32_t corner[CORNER_SIDE][CORNER_SIDE];

    // From comparing it with the host's own.
    uint64_t compared_terms;
    uint32_t host_answer;
    uint64_t wrong_count;
    uint32_t wrong_row, wrong_col, got, expected; // the first wrong entry
    uint64_t wrong_map[CORNER_SIDE];              // of the corner, a bit an entry
} Inspection;

static void keep_corner(Inspection *seen, const Part *part, const uint32_t *block) {
    if (part->col >= CORNER_SIDE)
        return;
    const uint32_t cols = min32(part->cols, CORNER_SIDE - part->col);
    for (uint32_t i = 0; i < part->rows && part->row + i < CORNER_SIDE; i++)
        memcpy(&seen->corner[part->row + i][part->col], block + (size_t)i * part->cols,
               cols * sizeof *block);
}

// Blocks arrive in any order, so "first" is decided by position.
static void record_wrong_entry(Inspection *seen, uint32_t row, uint32_t col, uint32_t got,
                               uint32_t expected) {
    if (seen->wrong_count++ == 0 || row < seen->wrong_row ||
        (row == seen->wrong_row && col < seen->wrong_col)) {
        seen->wrong_row = row;
        seen->wrong_col = col;
        seen->got = got;
        seen->expected = expected;
    }
    if (row < CORNER_SIDE && col < CORNER_SIDE)
        seen->wrong_map[row] |= UINT64_C(1) << col;
}

// `inner` lies within `outer`, and each has its block.
static void compare_blocks(Inspection *seen, const Part *outer, const uint32_t *got,
                           const Part *inner, const uint32_t *expected) {
    got += (size_t)(inner->row - outer->row) * outer->cols + (inner->col - outer->col);
    for (uint32_t i = 0; i < inner->rows; i++, got += outer->cols, expected += inner->cols)
        for (uint32_t j = 0; j < inner->cols; j++)
            if (got[j] != expected[j])
                record_wrong_entry(seen, inner->row + i, inner->col + j, got[j], expected[j]);
}

// Has the openmp engine form the same part, and compares the two. If there is no memory for that,
// the job is left to be verified by its answer alone.
static void compare_with_host(Inspection *seen, Engine *host, const Job *jobs, const Part *part,
                              const uint32_t *block) {
    const Piece *own = engine_run_part(host, jobs, part);
    for (size_t i = 0; own && i < own->count; i++) {
        compare_blocks(seen, part, block, &own->parts[i], own->blocks[i]);
        seen->host_answer += (uint32_t)own->answers[i].magnitude;
        seen->compared_terms += part_terms(&own->parts[i]);
    }
}

static bool is_wholly_compared(const Inspection *seen, const Job *job) {
    if (seen->compared_terms == 0)
        return false;
    const Part whole = whole_part(reference_route(job), job);
    return seen->compared_terms == part_terms(&whole);
}

// Draws nothing for a matrix that is larger than the corner.
static void show_wrong_map(Writer *to, const Inspection *seen, const Job *job) {
    const Part whole = whole_part(reference_route(job), job);
    if (max32(whole.rows, whole.cols) > CORNER_SIDE)
        return;
    for (uint32_t i = 0; i < whole.rows; i++) {
        char row[CORNER_SIDE + 1] = "";
        for (uint32_t j = 0; j < whole.cols; j++)
            row[j] = seen->wrong_map[i] >> j & 1 ? 'X' : '.';
        put_line(to, "%s", row);
    }
}

#endif
