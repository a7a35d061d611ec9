// Making one problem of an assignment, with its expected answers, and comparing what a kernel gave.
#ifndef JUDGE_ASSIGNMENT_PROBLEM_H
#define JUDGE_ASSIGNMENT_PROBLEM_H

#include "measure.h"
#include "reference.h"

// Zeros lie between the arrays, so that a reference that writes past an end is noticed.
enum { GAP_BYTES = 256 };

static inline size_t bytes_of(const Variable *variable, const Values *values) {
    return values->entries * variable->type->bytes;
}

static void free_problem(Problem *problem) {
    for (size_t i = 0; i < MAX_VARIABLES; i++)
        free(problem->values[i].got);
    if (problem->base && !problem->is_borrowed) {
        munmap(problem->base, problem->size);
        close_if_open(problem->memory);
    }
    *problem = (Problem){0};
}

// It takes the inputs and the answers of `twin`, unless that is NULL.
static bool allocate_problem(const Assignment *assignment, Problem *problem, const Problem *twin) {
    Offsets offsets = {{0}, {0}};
    size_t size = sizeof offsets + GAP_BYTES;
    bool has_all = true;
    EACH_VARIABLE (variable, assignment) {
        const size_t i = index_of(assignment, variable),
                     bytes = bytes_of(variable, &problem->values[i]);
        const size_t room = is_room(variable) ? 0 : (bytes / GAP_BYTES + 2) * GAP_BYTES;
        offsets.sent[i] = size;
        offsets.expected[i] = size + room;
        size += is_output(variable) ? 2 * room : room;
        if (variable->rank > 0 && !is_room(variable))
            has_all &= (problem->values[i].got = malloc(bytes + 1)) != NULL;
    }
    problem->memory = twin ? -1 : memfd_create("problem", MFD_CLOEXEC);
    problem->is_borrowed = twin != NULL;
    char *base = !has_all ? MAP_FAILED
                 : twin   ? twin->base
                 : ftruncate(problem->memory, (off_t)size) == 0
                     ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                            problem->memory, 0)
                     : MAP_FAILED;
    if (base == MAP_FAILED) {
        close_if_open(problem->memory);
        return false;
    }
    problem->base = twin ? base : memcpy(base, &offsets, sizeof offsets);
    problem->size = size;
    for (size_t i = 0; i < assignment->variable_count; i++) {
        problem->values[i].sent = base + offsets.sent[i];
        problem->values[i].expected = base + offsets.expected[i];
    }
    return true;
}

static void fill_input(const Variable *variable, const Values *values, ValueRange bounds, Fill fill,
                       uint64_t *state) {
    const ScalarType *type = variable->type;
    const uint64_t width = (uint64_t)(bounds.high - bounds.low);
    for (size_t i = 0; i < values->entries; i++) {
        // The bits are a fraction of the way from the lowest value to the highest.
        const uint64_t bits = fill == FILL_RANDOM ? draw(state) : fill == FILL_LOW ? 0 : UINT64_MAX;
        const uint64_t step = (uint64_t)(((__uint128_t)bits * width + bits) >> 64);
        if (variable->has_fractions) {
            const double share = (double)(int64_t)(bits >> 11) / (0x1p53 - 1);
            put_real(type, values->sent, i,
                     bounds.real_low * (1 - share) + bounds.real_high * share);
        } else if (type->is_real) {
            put_real(type, values->sent, i, (double)(bounds.low + step));
        } else {
            put_bits(type, values->sent, i, (uint64_t)bounds.low + step);
        }
    }
}

// Garbage is large, and never 0, so that it is seldom a right answer.
static void fill_garbage(const ScalarType *type, const Values *values, uint64_t *state) {
    for (size_t i = 0; i < values->entries; i++) {
        if (type->is_real)
            put_real(type, values->sent, i, (double)((1 << 25) + draw(state) % (1 << 24)));
        else
            put_bits(type, values->sent, i,
                     (draw(state) >> 2 | UINT64_C(1) << 62) >> (64 - 8 * type->bytes));
    }
}

// `garbage_seed` changes nothing but what the outputs start as.
static void fill_problem(const Assignment *assignment, Problem *problem, uint64_t garbage_seed,
                         Objection *objection) {
    const ProblemKey *key = &problem->key;
    uint64_t state = key->seed;
    EACH_VARIABLE (variable, assignment) {
        const Values *values = &problem->values[index_of(assignment, variable)];
        if (variable->role == ROLE_SIZE)
            put_bits(SIZE_TYPE, values->sent, 0, key->sides.of[variable->nth_size]);
        else if (assignment->kind && variable->rank > 0)
            continue;
        else if (variable->role == ROLE_IN || variable->role == ROLE_INOUT)
            fill_input(variable, values, bounds_of(assignment, variable, &key->sides, objection),
                       variable->rank > 0 ? key->fill : FILL_RANDOM, &state);
        else if (variable->role == ROLE_OUT && !variable->starts_at_zero)
            fill_garbage(variable->type, values, &garbage_seed);
    }
}

static bool check_gaps(const Assignment *assignment, const Problem *problem, Objection *objection) {
    static const char zeros[GAP_BYTES / 2];
    EACH_VARIABLE (variable, assignment) {
        const Values *values = &problem->values[index_of(assignment, variable)];
        const char *start = is_output(variable) ? values->expected : values->sent;
        if (!is_room(variable) &&
            (memcmp(start - sizeof zeros, zeros, sizeof zeros) != 0 ||
             memcmp(start + bytes_of(variable, values), zeros, sizeof zeros) != 0))
            return object(objection, (LineNumber){assignment->reference_line, false},
                          "the reference writes outside %s", variable->name);
    }
    return true;
}

static const Problem *find_kept(const Assignment *assignment, const ProblemKey *key) {
    for (const Problem *kept = assignment->kept; kept < assignment->kept + assignment->kept_count;
         kept++)
        if (kept->key.seed == key->seed && kept->key.fill == key->fill &&
            memcmp(&kept->key.sides, &key->sides, sizeof key->sides) == 0)
            return kept;
    return NULL;
}

// The problem has its key, and is to be freed whatever this returns. On failure there is an
// objection, or else the machine has failed.
static bool make_problem(Box *box, const Assignment *assignment, Problem *problem,
                         uint64_t garbage_seed, Objection *objection) {
    const uint64_t limit = max64(box->judge->rules.memory_limit, BUILD_MEMORY);
    if (measure_arrays(assignment, problem, limit, objection)) {
        const Problem *twin = find_kept(assignment, &problem->key);
        if (!allocate_problem(assignment, problem, twin))
            return machine_failed(box, "cannot make a problem's arrays: %s", strerror(errno));
        if (twin)
            return !*box->fault;
        fill_problem(assignment, problem, garbage_seed, objection);
        if (assignment->kind)
            built_in_of(assignment)->solve(problem);
        else if (!*objection->words && run_reference(box, assignment, problem, objection))
            check_gaps(assignment, problem, objection);
    }
    if (*objection->words)
        blame_sides(objection, assignment, problem->key.sides);
    return !*objection->words && !*box->fault;
}

// It has new inputs each time.
static ProblemKey timed_problem(const Assignment *assignment, const Judge *judge, uint64_t *state) {
    return (ProblemKey){timed_sides(assignment, &judge->rules, is_on_cpu(judge)), draw(state),
                        FILL_RANDOM, false};
}

// Its sizes and numbers, such as "n = 5, key = 7".
static Text describe_problem(const Assignment *assignment, const Problem *problem) {
    Text words = {0};
    EACH_VARIABLE (variable, assignment) {
        if (variable->rank > 0 || !problem->base)
            continue;
        add_text(&words, "%s%s = ", words.length ? ", " : "", variable->name);
        show_entry(&words, variable->type, problem->values[index_of(assignment, variable)].sent, 0);
    }
    add_text(&words, "%s", words.length ? "" : "its problem");
    if (problem->key.fill != FILL_RANDOM)
        add_text(&words, ", with every input at its %s",
                 problem->key.fill == FILL_LOW ? "lowest" : "highest");
    return words;
}

// ---- comparing ----------------------------------------------------------------------------------

enum { ENTRY_RIGHT = '.', ENTRY_WRONG = 'X', ENTRY_UNWRITTEN = '?' };

// Where the reference itself gives a NaN, there is nothing to compare with.
static char mark_entry(const Assignment *assignment, const Variable *variable, const Values *values,
                       size_t i) {
    const ScalarType *type = variable->type;
    const uint64_t got = bits_at(type, values->got, i);
    if (got == bits_at(type, values->expected, i))
        return ENTRY_RIGHT;
    if (variable->role == ROLE_OUT && !variable->starts_at_zero &&
        got == bits_at(type, values->sent, i))
        return ENTRY_UNWRITTEN;
    if (!type->is_real)
        return ENTRY_WRONG;
    const double wanted = real_at(type, values->expected, i);
    return __builtin_isnan(wanted) ||
                   is_near(assignment->tolerance, wanted, real_at(type, values->got, i))
               ? ENTRY_RIGHT
               : ENTRY_WRONG;
}

static size_t count_wrong(const Assignment *assignment, const Variable *variable,
                          const Values *values) {
    size_t wrong = 0;
    if (memcmp(values->got, values->expected, bytes_of(variable, values)) != 0)
        for (size_t i = 0; i < values->entries; i++)
            wrong += mark_entry(assignment, variable, values, i) != ENTRY_RIGHT;
    return wrong;
}

#endif
