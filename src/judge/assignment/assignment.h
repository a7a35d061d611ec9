// An assignment as data: its variables, its launches and where its answers come from. A course's
// file and the built-in three fill the same struct. docs/assignments.md has the format.
#ifndef JUDGE_ASSIGNMENT_ASSIGNMENT_H
#define JUDGE_ASSIGNMENT_ASSIGNMENT_H

#include "../code.h"
#include "../result.h"
#include "../rules.h"
#include "types.h"

enum { MAX_LAUNCHES = 32, MAX_ARGUMENTS = 32, MAX_NAME = 64, MAX_MACROS = 32 };

// It is kept as text, and evaluated for each problem.
typedef struct {
    char text[128];
} Expression;

typedef struct {
    uint32_t number;
    bool is_students; // or else it is in the assignment's file
} LineNumber;

typedef enum { ROLE_SIZE, ROLE_IN, ROLE_INOUT, ROLE_OUT, ROLE_SCRATCH, ROLE_LOCAL } Role;

static const char *const role_names[] = {"size", "in", "inout", "out", "scratch", "local"};

typedef struct {
    LineNumber line;
    Role role;
    char name[MAX_NAME];
    const ScalarType *type;
    size_t rank; // 0 for a size or a number
    Expression lengths[MAX_RANK];
    Expression low, high, timed; // each may be empty
    Expression step;             // of a size, or empty
    bool is_doubling;            // a size is its lower bound times a power of two
    bool has_fractions;          // a bound has a point
    bool starts_at_zero;
    size_t nth_size; // its place in Sides
} Variable;

typedef struct {
    LineNumber line;
    char kernel[MAX_NAME];
    size_t argument_count, dimensions, group_dimensions;
    Expression arguments[MAX_ARGUMENTS], extents[3], group[3];
} LaunchLine;

// A student's comes after the assignment's of the same name.
typedef struct {
    LineNumber line;
    char name[MAX_NAME], number[40];
} Macro;

// It starts as all zeros.
typedef struct {
    size_t variable_count, size_count, launch_count, macro_count;
    Macro macros[MAX_MACROS];
    Speeds speeds;
    Variable variables[MAX_VARIABLES];
    LaunchLine launches[MAX_LAUNCHES];
    bool has_tolerance;
    Tolerance tolerance;
    double share_outside; // of a problem's entries, which may miss that

    const Kind *kind; // of a built-in one, or NULL
    const char *file; // of a course's, or NULL
    Path reference;   // the program that gives a course's answers
    uint32_t reference_line;
    Problem *kept; // with their answers, for the whole class to share
    size_t kept_count;
    const Problem *whole; // or NULL: the one of those that is as large as the estimate's
} Assignment;

#define EACH_VARIABLE(variable, assignment)                                                        \
    for (const Variable *variable = (assignment)->variables; /* NOLINT(*-macro-parentheses) */     \
         (variable) < (assignment)->variables + (assignment)->variable_count; (variable)++)

static inline size_t index_of(const Assignment *assignment, const Variable *variable) {
    return (size_t)(variable - assignment->variables);
}

static inline bool is_output(const Variable *variable) {
    return variable->role == ROLE_INOUT || variable->role == ROLE_OUT;
}

static inline bool is_room(const Variable *variable) {
    return variable->role == ROLE_SCRATCH || variable->role == ROLE_LOCAL;
}

// Or NULL.
static inline const Variable *find_variable(const Assignment *assignment, const char *name) {
    EACH_VARIABLE (variable, assignment)
        if (strcmp(variable->name, name) == 0)
            return variable;
    return NULL;
}

// The last of that name, or NULL.
static inline const Macro *find_macro(const Assignment *assignment, const char *name,
                                      bool may_be_students) {
    for (size_t i = assignment->macro_count; i-- > 0;) {
        const Macro *macro = &assignment->macros[i];
        if (strcmp(macro->name, name) == 0 && (may_be_students || !macro->line.is_students))
            return macro;
    }
    return NULL;
}

static inline const BuiltIn *built_in_of(const Assignment *assignment) {
    return assignment->kind ? assignment->kind->assignment : NULL;
}

// The first thing that is wrong with an assignment, or with a student's lines. It starts as zeros.
typedef struct {
    LineNumber line; // its number is 0 if no one line is at fault
    char words[512];
} Objection;

// Returns false.
PRINTF_LIKE(3) static bool object(Objection *objection, LineNumber line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!*objection->words) {
        objection->line = line;
        vsnprintf(objection->words, sizeof objection->words, format, arguments);
    }
    va_end(arguments);
    return false;
}

// Such as "rows = 3, cols = 5".
static Excerpt describe_sides(const Assignment *assignment, Sides sides) {
    Excerpt words = {""};
    EACH_VARIABLE (size, assignment)
        if (size->role == ROLE_SIZE)
            append(words.text, sizeof words.text, "%s%s = %" PRIu32, *words.text ? ", " : "",
                   size->name, sides.of[size->nth_size]);
    return words;
}

#endif
