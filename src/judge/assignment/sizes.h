// Which problems an assignment sets: its edge cases, its random sizes and its timed problem.
#ifndef JUDGE_ASSIGNMENT_SIZES_H
#define JUDGE_ASSIGNMENT_SIZES_H

#include "expression.h"

enum { USUAL_PROBLEMS = 32 };

// The values that a size's line allows: all, or steps from its lower bound.
typedef struct {
    uint64_t origin, step;
    bool is_doubling;
} SizeGrid;

// The largest of them that is at most `value`, which is at least the origin.
static uint32_t snap_down(SizeGrid grid, uint64_t value) {
    return (uint32_t)(grid.is_doubling ? grid.origin << (63 - __builtin_clzll(value / grid.origin))
                                       : value - (value - grid.origin) % grid.step);
}

// The values that one size can take, given those before it.
typedef struct {
    uint32_t low, high; // of the tests
    uint32_t timed;     // on a GPU
    uint32_t ceiling;   // the most that any problem has
    SizeGrid grid;
} SizeRange;

// Whether it names no size.
static bool is_constant(const Assignment *assignment, const Expression *expression) {
    Scanner scanner = evaluator(assignment, NULL, (LineNumber){0}, &(Objection){0});
    for (scanner.at = expression->text; peek(&scanner);) {
        const Name name = take_name(&scanner);
        if (find_variable(assignment, name.text))
            return false;
        if (isdigit((unsigned char)peek(&scanner)))
            read_literal(&scanner);
        else
            scanner.at += !*name.text;
    }
    return true;
}

// --min-size and --max-size narrow it, and can also widen a built-in one.
static SizeRange range_of(const Assignment *assignment, const Rules *rules, const Variable *size,
                          const Sides *sides, Objection *objection) {
    Scanner line = evaluator(assignment, sides, size->line, objection);
    const uint64_t low =
                       value_within(&line, &size->low, size->is_doubling, UINT32_MAX, "the bound"),
                   high = value_within(&line, &size->high, low, UINT32_MAX, "the bound");
    const SizeGrid grid = {
        low, *size->step.text ? value_within(&line, &size->step, 1, UINT32_MAX, "the step") : 1,
        size->is_doubling};
    const uint64_t timed =
        *size->timed.text ? value_within(&line, &size->timed, low, UINT32_MAX, "the timed value")
                          : snap_down(grid, high);
    if (snap_down(grid, timed) != timed)
        object(objection, size->line,
               "the timed value %s is none of the values of %s; %" PRIu32 " is one",
               size->timed.text, size->name, snap_down(grid, timed));
    const BuiltIn *built_in = built_in_of(assignment);
    const uint64_t largest = built_in ? built_in->largest_side : high,
                   wanted = min64(max64(rules->min_size, low), largest);
    const uint64_t least = snap_down(
                       grid,
                       min64(grid.is_doubling ? 2 * wanted - 1 : wanted + grid.step - 1, largest)),
                   most = max64(rules->max_size ? rules->max_size : UINT32_MAX, least);
    const uint64_t ceiling =
        min64(is_constant(assignment, &size->high) ? max64(largest, timed) : high, most);
    const uint64_t usual = built_in && rules->max_size ? largest : max64(high, least);
    return (SizeRange){(uint32_t)least, snap_down(grid, min64(usual, most)),
                       snap_down(grid, max64(min64(timed, ceiling), least)),
                       snap_down(grid, ceiling), grid};
}

typedef enum {
    SIZES_AS_GIVEN, // but within what any problem may have
    SIZES_OF_EDGE,  // within what the tests have
    SIZES_AT_RANDOM,
    SIZES_TIMED_ON_GPU
} SizeChoice;

// Every bit length is about as likely as any other, and most are odd.
static uint32_t draw_side(SizeRange range, uint64_t *state) {
    const uint64_t choice = draw(state), bits = 64 - (uint64_t)__builtin_clzll(range.high | 1);
    if (range.grid.is_doubling)
        return range.high >> choice % (1 + (uint64_t)__builtin_ctz(range.high / range.low));
    const uint64_t width = (uint64_t)(range.high - range.low) >> (choice >> 8) % bits / 2;
    return (uint32_t)min64((range.low + draw(state) % (width + 1)) | (choice % 4 != 0), range.high);
}

// One size after another, since a bound may depend on the earlier ones.
static Sides choose_sides(const Assignment *assignment, const Rules *rules, SizeChoice choice,
                          Sides wanted, uint64_t *state, Objection *objection) {
    Sides sides = {{0}};
    EACH_VARIABLE (size, assignment) {
        if (size->role != ROLE_SIZE)
            continue;
        const SizeRange range = range_of(assignment, rules, size, &sides, objection);
        const uint32_t side = max32(wanted.of[size->nth_size], range.low);
        const uint32_t chosen = choice == SIZES_AT_RANDOM  ? draw_side(range, state)
                                : choice == SIZES_OF_EDGE  ? min32(side, range.high)
                                : choice == SIZES_AS_GIVEN ? min32(side, range.ceiling)
                                                           : range.timed;
        sides.of[size->nth_size] = snap_down(range.grid, chosen);
    }
    return sides;
}

// The nearest sides that the assignment allows.
static inline Sides fit_sides(const Assignment *assignment, const Rules *rules, Sides wanted) {
    return choose_sides(assignment, rules, SIZES_AS_GIVEN, wanted, NULL, &(Objection){0});
}

// The three are used over again if there are more sizes.
static Sides sides_like(uint32_t first, uint32_t second, uint32_t third) {
    return (Sides){{first, second, third, first, second, third, first, second}};
}

// Equal sizes and whole groups are among them, so that a kernel that needs those can be told so.
static const struct {
    uint32_t of[3];
    Fill fill;
} edge_cases[] = {
    {{0, 0, 0}, FILL_RANDOM},       {{2, 2, 2}, FILL_RANDOM},
    {{3, 4, 2}, FILL_RANDOM},       {{4, 1, 3}, FILL_RANDOM},
    {{1, 5, 5}, FILL_RANDOM},       {{11, 13, 7}, FILL_RANDOM},
    {{19, 19, 19}, FILL_RANDOM},    {{37, 5, 3}, FILL_RANDOM},
    {{5, 131, 9}, FILL_RANDOM},     {{131, 35, 3}, FILL_LOW},
    {{1031, 35, 3}, FILL_HIGH},     {{63, 65, 1}, FILL_RANDOM},
    {{64, 64, 64}, FILL_RANDOM},    {{65, 65, 65}, FILL_RANDOM},
    {{256, 128, 128}, FILL_RANDOM}, {{257, 133, 71}, FILL_RANDOM},
    {{4099, 3, 5}, FILL_RANDOM},    {{3, 4099, 5}, FILL_RANDOM},
    {{7, 5, 4099}, FILL_RANDOM},    {{UINT32_MAX, UINT32_MAX, UINT32_MAX}, FILL_HIGH}};

static inline size_t count_edge_cases(const Assignment *assignment) {
    return assignment->kind ? built_in_of(assignment)->first_count : COUNT_OF(edge_cases);
}

static inline uint64_t count_problems(const Rules *rules) {
    return rules->count ? rules->count : USUAL_PROBLEMS;
}

// It is asked for each n in turn, with a state that starts as the seed. The first problem after the
// edge cases has the highest sizes, so that no seed lets a kernel off those.
static ProblemKey nth_problem(const Assignment *assignment, const Rules *rules, uint64_t nth,
                              uint64_t *state, Objection *objection) {
    const bool is_edge = nth < count_edge_cases(assignment);
    ProblemKey key = {.has_nans = nth % 4 == 3};
    if (is_edge && assignment->kind) {
        key.sides = built_in_of(assignment)->first_sides[nth];
    } else if (is_edge) {
        key.sides = sides_like(edge_cases[nth].of[0], edge_cases[nth].of[1], edge_cases[nth].of[2]);
        key.fill = edge_cases[nth].fill;
    }
    const SizeChoice choice = !is_edge           ? SIZES_AT_RANDOM
                              : assignment->kind ? SIZES_AS_GIVEN
                                                 : SIZES_OF_EDGE;
    key.sides = choose_sides(assignment, rules, choice, key.sides, state, objection);
    if (nth == count_edge_cases(assignment))
        key.sides = choose_sides(assignment, rules, SIZES_OF_EDGE,
                                 sides_like(UINT32_MAX, UINT32_MAX, UINT32_MAX), NULL, objection);
    key.seed = draw(state);
    return key;
}

static Sides timed_sides(const Assignment *assignment, const Rules *rules, bool is_for_cpu) {
    if (is_for_cpu && assignment->kind)
        return fit_sides(assignment, rules, built_in_of(assignment)->timed_on_cpu);
    return choose_sides(assignment, rules, is_for_cpu ? SIZES_OF_EDGE : SIZES_TIMED_ON_GPU,
                        sides_like(UINT32_MAX, UINT32_MAX, UINT32_MAX), NULL, &(Objection){0});
}

static double volume_of(Sides sides) {
    double volume = 1;
    for (size_t i = 0; i < MAX_SIZES; i++)
        volume *= sides.of[i] > 0 ? sides.of[i] : 1 - 1e-3;
    return volume;
}

#endif
