// What the options say about how to judge. It is the same for every submission of a run.
#ifndef JUDGE_RULES_H
#define JUDGE_RULES_H

#include "../kinds/table.h"
#include "speeds.h"

// Building, and the judge's own runs, have these limits instead of the rules'.
#define BUILD_SECONDS 30.0
#define PROJECT_BUILD_SECONDS 600.0
#define BUILD_MEMORY (UINT64_C(4) << 30)

// A number is right if it is within either of these.
typedef struct {
    double absolute, relative;
} Tolerance;

static inline bool is_near(Tolerance tolerance, double expected, double got) {
    const double error = __builtin_fabs(got - expected);
    return got == expected ||
           (__builtin_isfinite(error) && (error <= tolerance.absolute ||
                                          error <= tolerance.relative * __builtin_fabs(expected)));
}

typedef struct {
    const Kind *kind;        // of a program's generated tests...
    const char *test_folder; // ...unless this is not NULL
    bool is_kind_named;      // a built-in kernel must be of that kind too
    bool takes_programs, takes_kernels;
    bool needs_coursework; // no kernel is judged, since nobody has said what it should do
    const char *make_target, *include_folder; // or NULL
    const char *output_file, *checker;        // or NULL
    const char *build_command, *run_command;  // for a shell, or NULL
    bool checks_itself;                       // a project has no tests, and its status decides
    Speeds speeds;                            // for a program
    uint64_t seed;
    uint64_t count, min_size, max_size, slots; // 0 asks for the default
    uint64_t gpus, memory_limit;
    uint64_t output_limit, code_limit; // in bytes, if a package sets them; or 0
    double time_limit, points;
    bool isolates, checks_races, needs_launch, runs_every_test, profiles;
} Rules;

// Whether a program is built or run in a way of its own, and not by the judge's gcc command.
static inline bool takes_projects(const Rules *rules) {
    return rules->make_target || rules->run_command;
}

#endif
