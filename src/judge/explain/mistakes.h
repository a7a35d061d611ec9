// What is wrong with one attempt of a kernel's: its entries in words, and as a map.
#ifndef JUDGE_EXPLAIN_MISTAKES_H
#define JUDGE_EXPLAIN_MISTAKES_H

#include "../kernel/attempt.h"
#include "../result.h"

static void show_wrong_entry(Text *to, const Assignment *assignment, const Attempt *attempt,
                             size_t at) {
    const Variable *variable = attempt->output;
    const Values *values = values_of(assignment, attempt, variable);
    const bool is_pointer = variable->rank == 1 && strcmp(variable->lengths[0].text, "1") == 0;
    add_text(to, "%s%s", is_pointer ? "*" : "", variable->name);
    for (size_t i = 0, stride = values->entries; i < variable->rank && !is_pointer; i++) {
        stride /= values->lengths[i];
        add_text(to, "[%zu]", at / stride % values->lengths[i]);
    }
    if (assignment->kind && built_in_of(assignment)->show_operands)
        built_in_of(assignment)->show_operands(to, &attempt->problem, at);
    add_text(to, ": expected ");
    if (variable->role == ROLE_OUT && !variable->starts_at_zero &&
        bits_at(variable->type, values->expected, at) == bits_at(variable->type, values->sent, at))
        add_text(to, "it to be left as it was");
    else
        show_entry(to, variable->type, values->expected, at);
    add_text(to, ", got ");
    show_entry(to, variable->type, values->got, at);
    add_text(to, "%s\n",
             mark_entry(assignment, variable, values, at) == ENTRY_UNWRITTEN ? " (never written)"
                                                                             : "");
}

// A large matrix is drawn around its first wrong entry.
static void draw_map(Map *map, const Assignment *assignment, const Attempt *attempt, size_t first) {
    const Variable *variable = attempt->output;
    const Values *values = values_of(assignment, attempt, variable);
    const size_t cols = values->lengths[variable->rank - 1], row = first / cols, col = first % cols;
    snprintf(map->array, sizeof map->array, "%.31s", variable->name);
    map->top = row < MAP_ROWS ? 0 : row - MAP_ROWS / 2;
    map->left = col < MAP_COLS ? 0 : col - MAP_COLS / 2;
    map->height = (uint32_t)min64(values->entries / cols - map->top, MAP_ROWS);
    map->width = (uint32_t)min64(cols - map->left, MAP_COLS);
    for (size_t i = 0; i < map->height; i++)
        for (size_t j = 0; j < map->width; j++)
            map->cells[i][j] =
                mark_entry(assignment, variable, values, (map->top + i) * cols + map->left + j);
}

static void describe_attempt(WrongCase *wrong, const char *title, const Assignment *assignment,
                             const Attempt *attempt) {
    wrong->title = title;
    wrong->problem = describe_problem(assignment, &attempt->problem);
    if (attempt->stray.has_happened) {
        const Variable *array = &assignment->variables[attempt->stray.array];
        const int64_t size = (int64_t)array->type->bytes,
                      offset = attempt->stray.offset % (INT64_C(1) << 48);
        add_text(&wrong->mistakes, "it wrote to %s[%" PRId64 "], but %s %s at %s[%" PRId64 "]\n",
                 array->name, (offset - (offset < 0) * (size - 1)) / size, array->name,
                 offset < 0 ? "starts" : "ends", array->name,
                 offset < 0 ? 0 : (int64_t)values_of(assignment, attempt, array)->entries - 1);
    }
    if (attempt->changed_input)
        add_text(&wrong->mistakes, "it wrote to %s, which it may only read\n",
                 attempt->changed_input->name);
    if (!attempt->wrong)
        return;
    const bool has_map = attempt->output->rank > 1;
    const Values *values = values_of(assignment, attempt, attempt->output);
    for (size_t at = 0, shown = 0; at < values->entries && shown < (has_map ? 1 : 3); at++) {
        if (mark_entry(assignment, attempt->output, values, at) == ENTRY_RIGHT)
            continue;
        show_wrong_entry(&wrong->mistakes, assignment, attempt, at);
        if (shown++ == 0 && has_map)
            draw_map(&wrong->map, assignment, attempt, at);
    }
}

static void describe_outcome(Text *to, const Assignment *assignment, const Attempt *attempt) {
    const size_t entries =
        attempt->wrong ? values_of(assignment, attempt, attempt->output)->entries : 0;
    if (attempt->stray.has_happened)
        add_text(to, "wrote outside %s", assignment->variables[attempt->stray.array].name);
    else if (attempt->changed_input)
        add_text(to, "changed its input %s", attempt->changed_input->name);
    else if (entries == 1)
        add_text(to, "the answer is wrong");
    else
        add_text(to, "%zu of %zu entries %s wrong", attempt->wrong, entries,
                 attempt->wrong == 1 ? "is" : "are");
}

#endif
