// Loading an assignment, and finding its mistakes before anyone is judged by it.
#ifndef JUDGE_ASSIGNMENT_LOAD_H
#define JUDGE_ASSIGNMENT_LOAD_H

#include "lines.h"
#include "problem.h"

static void load_built_in(Assignment *assignment, const Kind *kind) {
    memset(assignment, 0, sizeof *assignment);
    assignment->kind = kind;
    read_lines(assignment, kind->assignment->lines, false, &(Objection){0});
}

// Whether each output is passed to some launch.
static bool check_launches(const Assignment *assignment, Objection *objection) {
    bool has_output = false;
    EACH_VARIABLE (variable, assignment) {
        bool is_passed = false;
        for (size_t i = 0; i < assignment->launch_count * MAX_ARGUMENTS; i++)
            is_passed |=
                strcmp(assignment->launches[i / MAX_ARGUMENTS].arguments[i % MAX_ARGUMENTS].text,
                       variable->name) == 0;
        if (is_output(variable) && !is_passed && assignment->launch_count > 0)
            object(objection, assignment->launches[assignment->launch_count - 1].line,
                   "no launch is given the output %s", variable->name);
        has_output |= is_output(variable);
    }
    if (assignment->variable_count == 0)
        object(objection, (LineNumber){0}, "it has no line that starts with #pragma clbatch");
    if (!has_output)
        object(objection, (LineNumber){0},
               "it has no out or inout line, so nothing would be checked");
    if (assignment->launch_count == 0)
        object(objection, (LineNumber){0}, "it has no launch line");
    return !*objection->words;
}

// Reads a course's file, or takes the built-in assignment of that name.
static bool load_assignment(Assignment *assignment, const char *name, Objection *objection) {
    if (find_kind(name)) {
        load_built_in(assignment, find_kind(name));
        return true;
    }
    assignment->file = name;
    if (access(name, R_OK) != 0 || !is_file(name))
        return object(objection, (LineNumber){0}, "%s",
                      access(name, R_OK) ? strerror(errno) : "it is not a file");
    const Text text = read_file(name, MAX_SOURCE_BYTES + 1);
    if (why_not_source(&text))
        object(objection, (LineNumber){0}, "it %s", why_not_source(&text));
    else if (read_lines(assignment, text.bytes, false, objection))
        check_launches(assignment, objection);
    free(text.bytes);
    return !*objection->words;
}

// The two problems differ only in their garbage. An entry may stay as it was in both.
static void check_answers(const Assignment *assignment, const Problem *first, const Problem *second,
                          Objection *objection) {
    EACH_VARIABLE (variable, assignment) {
        const ScalarType *type = variable->type;
        const Values *a = &first->values[index_of(assignment, variable)],
                     *b = &second->values[index_of(assignment, variable)];
        for (size_t i = 0; is_output(variable) && i < a->entries && !*objection->words; i++) {
            const uint64_t x = bits_at(type, a->expected, i), y = bits_at(type, b->expected, i);
            if (type->is_real && first->key.fill == FILL_RANDOM &&
                __builtin_isnan(real_at(type, a->expected, i)))
                object(objection, (LineNumber){assignment->reference_line, false},
                       "the reference gives NaN in %s", variable->name);
            if (x != y && !(x == bits_at(type, a->sent, i) && y == bits_at(type, b->sent, i)) &&
                !(type->is_real && is_near(assignment->tolerance, real_at(type, a->expected, i),
                                           real_at(type, b->expected, i))))
                object(objection, variable->line,
                       "the reference gives different values of %s for the same inputs; if it adds "
                       "to an output, that needs '= 0'",
                       variable->name);
        }
    }
    if (*objection->words)
        blame_sides(objection, assignment, first->key.sides);
}

static void keep_problem(Assignment *assignment, Problem *problem) {
    close(problem->memory);
    problem->memory = -1;
    *PUSH(assignment->kept, assignment->kept_count) = *problem;
}

// A kernel that shirks on the estimate's problem would meet every speed. So that is tested too. If
// the memory limit or the reference's time does not allow it, the sizes are brought halfway down to
// those of the tests, a few times.
static void keep_whole_problem(Box *box, Assignment *assignment, uint64_t seed) {
    const Rules *rules = &box->judge->rules;
    const Sides usual = timed_sides(assignment, rules, is_on_cpu(box->judge));
    Sides sides = timed_sides(assignment, &(Rules){0}, false);
    for (int tries = 0; tries < 4 && memcmp(&usual, &sides, sizeof usual) != 0 && !*box->fault;
         tries++) {
        Problem whole = {.key = {.sides = sides, seed}};
        Objection obstacle = {0};
        const bool fits = measure_arrays(assignment, &whole, rules->memory_limit / 3, &obstacle);
        if (fits && make_problem(box, assignment, &whole, ~seed, &obstacle)) {
            keep_problem(assignment, &whole);
            assignment->whole = &assignment->kept[assignment->kept_count - 1];
            return;
        }
        free_problem(&whole);
        tries += 2 * fits; // a slow reference is given only one more try
        for (size_t i = 0; i < MAX_SIZES; i++)
            sides.of[i] = (uint32_t)(((uint64_t)sides.of[i] + usual.of[i]) / 2);
        sides = fit_sides(assignment, &(Rules){0}, sides);
    }
}

// Runs the reference on each of this run's problems, and twice on the first few. They are kept as
// far as there is room, since making them takes a quarter of the time of judging a kernel.
static bool try_reference(Box *box, Assignment *assignment, Objection *objection) {
    const Rules *rules = &box->judge->rules;
    const uint64_t count = count_problems(rules);
    uint64_t state = rules->seed, room = 128 << 20;
    for (uint64_t nth = 0; nth <= count && !*objection->words && !*box->fault; nth++) {
        Problem first = {.key = nth < count ? nth_problem(assignment, rules, nth, &state, objection)
                                            : timed_problem(assignment, box->judge, &state)};
        Problem second = {.key = first.key};
        if (make_problem(box, assignment, &first, ~first.key.seed, objection) &&
            (nth >= 8 || make_problem(box, assignment, &second, first.key.seed, objection)))
            check_answers(assignment, &first, nth < 8 ? &second : &first, objection);
        if (first.base && first.size <= room && assignment->kept_count < 1000) {
            room -= first.size;
            keep_problem(assignment, &first);
        } else {
            free_problem(&first);
        }
        free_problem(&second);
    }
    if (assignment->speeds.count > 0 && !*objection->words && !*box->fault)
        keep_whole_problem(box, assignment, draw(&state));
    return !*objection->words && !*box->fault;
}

static void free_assignment(Assignment *assignment) {
    for (size_t i = 0; assignment && i < assignment->kept_count; i++)
        free_problem(&assignment->kept[i]);
    free(assignment ? assignment->kept : NULL);
    free(assignment);
}

#endif
