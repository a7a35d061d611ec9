// How a student's kernels are launched: the assignment's lines, with the student's own in their
// place, matched against the kernels that the driver has built. Whatever does not match gets CE.
#ifndef JUDGE_KERNEL_PLAN_H
#define JUDGE_KERNEL_PLAN_H

#include "../assignment/load.h"
#include "../assignment/template.h"
#include "../submission.h"
#include "per_item.h"
#include "signature.h"

typedef struct {
    Assignment assignment;
    Signatures signatures;
    uint32_t kernels[MAX_LAUNCHES]; // for each launch, its index among the signatures
    uint32_t per_item[MAX_LAUNCHES][3];
    size_t group_dimensions; // as the submission has these two
    uint32_t group[3];
} LaunchPlan;

static inline const Signature *signature_of(const LaunchPlan *plan, size_t nth) {
    return &plan->signatures.at[plan->kernels[nth]];
}

static void show_expected(Result *result, const Assignment *assignment, const LaunchLine *launch,
                          const char *word) {
    add_text(&result->evidence, "%s ", word);
    show_signature(&result->evidence, assignment, launch);
    add_text(&result->evidence, "\n");
}

// ---- which assignment ---------------------------------------------------------------------------

// A kernel's name says which coursework it does, and if there are several, the file's name decides.
// A file with launch lines of its own may use other names, and then the arrays that they pass
// decide.
static bool choose_built_in(LaunchPlan *plan, const Rules *rules, const SourceFile *file,
                            Result *result) {
    Assignment *assignment = &plan->assignment;
    const Kind *first = rules->is_kind_named ? rules->kind : kinds,
               *end = rules->is_kind_named ? first + 1 : kinds + KIND_COUNT, *chosen = NULL;
    size_t best = 0;
    for (const Kind *kind = first; kind < end; kind++) {
        load_built_in(assignment, kind);
        const char *name = assignment->launches[0].kernel;
        size_t score = find_signature(&plan->signatures, name) == plan->signatures.count ? 0
                       : strstr(file->name, name)                                        ? 1001
                                                                                         : 1000;
        Objection objection = {0};
        if (score == 0 && read_lines(assignment, source_text(file), true, &objection))
            score = assignment->launches[0].line.is_students
                        ? 998 + check_launches(assignment, &objection)
                        : 0;
        else if (score == 0)
            score = min64(objection.line.number, 997); // the one whose lines are read furthest
        if (score == 0 && rules->is_kind_named)
            score = find_only_fit(assignment, assignment->launches, &plan->signatures) <
                    plan->signatures.count;
        chosen = score > best ? kind : chosen;
        best = max64(score, best);
    }
    if (chosen) {
        load_built_in(assignment, chosen);
        return true;
    }
    for (const Kind *kind = first; kind < end; kind++) {
        load_built_in(assignment, kind);
        show_expected(result, assignment, assignment->launches,
                      kind > first ? "or      " : "expected");
    }
    if (rules->is_kind_named)
        return refuse_submission(
            result, "the job is %s, and there is no kernel named %s; the file has %s", first->name,
            assignment->launches[0].kernel, list_kernels(&plan->signatures).text);
    return refuse_submission(result,
                             "there is no kernel with a name that the judge knows; the file has %s",
                             list_kernels(&plan->signatures).text);
}

// ---- signatures ---------------------------------------------------------------------------------

// A launch whose kernel is missing takes the name of the only one that fits it.
static void adopt_names(LaunchPlan *plan) {
    const Signatures *signatures = &plan->signatures;
    LaunchLine *first = plan->assignment.launches, *end = first + plan->assignment.launch_count;
    for (LaunchLine *launch = first; launch < end; launch++) {
        const uint32_t fit = find_only_fit(&plan->assignment, launch, signatures);
        if (find_signature(signatures, launch->kernel) < signatures->count ||
            fit == signatures->count)
            continue;
        for (LaunchLine *same = end; same-- > launch;)
            if (strcmp(same->kernel, launch->kernel) == 0)
                memcpy(same->kernel, signatures->at[fit].name, MAX_NAME);
    }
}

// An output that no launch can write shows that the parameters are in another order.
static bool check_outputs(const LaunchPlan *plan, const SourceFile *file, Result *result) {
    const Assignment *assignment = &plan->assignment;
    EACH_VARIABLE (output, assignment) {
        size_t last = 0;
        bool is_written = !is_output(output);
        for (size_t i = 0; i < assignment->launch_count * MAX_ARGUMENTS && !is_written; i++) {
            const size_t nth = i / MAX_ARGUMENTS, argument = i % MAX_ARGUMENTS;
            if (strcmp(assignment->launches[nth].arguments[argument].text, output->name) != 0)
                continue;
            is_written = !points_to_const(source_text(file), signature_of(plan, nth), argument);
            last = i;
        }
        if (is_written)
            continue;
        const LaunchLine *launch = &assignment->launches[last / MAX_ARGUMENTS];
        show_expected(result, assignment, launch, "expected");
        return refuse_submission(result,
                                 "the output %s goes to parameter %zu of %s, which is const; check "
                                 "the order of the parameters",
                                 output->name, last % MAX_ARGUMENTS + 1, launch->kernel);
    }
    return true;
}

static bool match_launch(LaunchPlan *plan, size_t nth, const SourceFile *file, Result *result) {
    const Assignment *assignment = &plan->assignment;
    const LaunchLine *launch = &assignment->launches[nth];
    plan->kernels[nth] = find_signature(&plan->signatures, launch->kernel);
    if (plan->kernels[nth] == plan->signatures.count)
        refuse_submission(result, "there is no kernel named %s; the file has %s", launch->kernel,
                          list_kernels(&plan->signatures).text);
    else if (*find_mismatch(assignment, launch, signature_of(plan, nth)).text)
        refuse_submission(result, "%s has another signature: %s", launch->kernel,
                          find_mismatch(assignment, launch, signature_of(plan, nth)).text);
    if (result->is_refused) {
        show_expected(result, assignment, launch, "expected");
        add_text(&result->evidence, "clbatch --template %s prints a kernel to start from\n",
                 assignment->kind ? assignment->kind->name : last_name(assignment->file));
        return false;
    }
    static const char *const wanted[] = {"one number", "two numbers, columns and then rows,",
                                         "three numbers"};
    return read_per_item(source_text(file), assignment, launch, plan->per_item[nth]) ||
           refuse_submission(result, "the per-item line of %s needs %s from 1 to %d",
                             launch->kernel, wanted[launch->dimensions - 1], MAX_PER_ITEM);
}

// ---- geometry -----------------------------------------------------------------------------------

typedef struct {
    LaunchNumbers numbers;
    uint32_t dimensions;
    uint64_t group[3], groups[3];
    uint64_t span[3]; // how many outputs a work-group takes
} Geometry;

// A kernel's reqd_work_group_size comes before the line's group.
static Geometry geometry_of(const LaunchPlan *plan, size_t nth, const Sides *sides,
                            Objection *objection) {
    static const uint64_t usual_groups[3][3] = {{64, 1, 1}, {8, 8, 1}, {4, 4, 4}};
    const LaunchLine *launch = &plan->assignment.launches[nth];
    const uint32_t *required = signature_of(plan, nth)->group;
    Geometry g = {.numbers = measure_launch(&plan->assignment, launch, sides, objection)};
    for (uint32_t i = 0; i < 3; i++) {
        g.group[i] = required[0]          ? max32(required[i], 1)
                     : g.numbers.group[0] ? g.numbers.group[i]
                     : launch->dimensions == plan->group_dimensions
                         ? plan->group[i]
                         : usual_groups[launch->dimensions - 1][i];
        g.span[i] = g.group[i] * plan->per_item[nth][i];
        g.groups[i] = (g.numbers.extents[i] + g.span[i] - 1) / g.span[i];
        g.dimensions = i < launch->dimensions || g.group[i] > 1 ? i + 1 : g.dimensions;
    }
    return g;
}

static void show_launches(Text *to, const LaunchPlan *plan, const Sides *sides) {
    for (size_t nth = 0; nth < plan->assignment.launch_count; nth++) {
        const Geometry g = geometry_of(plan, nth, sides, &(Objection){0});
        uint64_t items[3], per_item[3];
        for (size_t i = 0; i < 3; i++) {
            items[i] = g.groups[i] * g.group[i];
            per_item[i] = plan->per_item[nth][i];
        }
        add_text(to, "launched %s", plan->assignment.launches[nth].kernel);
        show_extents(to, " with ", items, g.dimensions);
        show_extents(to, " work-items in groups of ", g.group, g.dimensions);
        show_extents(to, ", per-item ", per_item, plan->assignment.launches[nth].dimensions);
        add_text(to, "\n");
    }
}

// ---- the whole plan -----------------------------------------------------------------------------

static void show_objection(Result *result, const SourceFile *file, const Objection *objection) {
    if (objection->line.is_students) {
        const Place place = result->error_place =
            place_in(file->name, source_text(file), objection->line.number);
        add_text(&result->evidence, "%5" PRIu32 " | %s\n", place.line, place.text.text);
        add_text(&result->outcome, "%s:%" PRIu32 ": ", file->name, place.line);
    }
    add_text(&result->outcome, "%s", objection->words);
}

static bool refuse_lines(Result *result, const SourceFile *file, const Objection *objection) {
    show_objection(result, file, objection);
    result->is_refused = true;
    return false;
}

// The plan has its signatures. Returns whether the kernels can be launched.
static bool make_plan(LaunchPlan *plan, const Judge *judge, const Submission *submission,
                      Result *result) {
    const SourceFile *file = submission->kernel;
    Assignment *assignment = &plan->assignment;
    Objection objection = {0};
    if (submission->assignment)
        *assignment = *submission->assignment;
    else if (!choose_built_in(plan, &judge->rules, file, result))
        return false;
    if (!read_lines(assignment, source_text(file), true, &objection) ||
        !check_launches(assignment, &objection) ||
        !check_expressions(assignment, &judge->rules, is_on_cpu(judge), &objection))
        return refuse_lines(result, file, &objection);
    const Sides sides = timed_sides(assignment, &judge->rules, true);
    adopt_names(plan);
    plan->group_dimensions = submission->group_dimensions;
    memcpy(plan->group, submission->group, sizeof plan->group);
    for (size_t nth = 0; nth < assignment->launch_count; nth++) {
        if (!match_launch(plan, nth, file, result))
            return false;
        geometry_of(plan, nth, &sides, &objection);
    }
    return *objection.words ? refuse_lines(result, file, &objection)
                            : check_outputs(plan, file, result);
}

#endif
