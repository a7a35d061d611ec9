// The kernels that an assignment's launches call, as a student would type them.
#ifndef JUDGE_ASSIGNMENT_TEMPLATE_H
#define JUDGE_ASSIGNMENT_TEMPLATE_H

#include "measure.h"

// Such as "global const float *". A size or an expression is a uint.
static Excerpt parameter_type(const Variable *variable) {
    Excerpt words = {""};
    const char *space = !variable || variable->rank == 0 ? ""
                        : variable->role == ROLE_LOCAL   ? "local "
                        : variable->role == ROLE_IN      ? "global const "
                                                         : "global ";
    append(words.text, sizeof words.text, "%s%s %s", space,
           variable ? variable->type->name : "uint", *space ? "*" : "");
    return words;
}

// An expression has no name of its own, and an array may be passed twice.
static void show_signature(Text *to, const Assignment *assignment, const LaunchLine *launch) {
    add_text(to, "kernel void %s(", launch->kernel);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const Variable *variable = find_variable(assignment, launch->arguments[i].text);
        bool is_named = variable != NULL;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_named &= strcmp(launch->arguments[earlier].text, launch->arguments[i].text) != 0;
        add_text(to, "%s%s", i ? ", " : "", parameter_type(variable).text);
        if (is_named)
            add_text(to, "%s", variable->name);
        else
            add_text(to, "argument%zu", i + 1);
    }
    add_text(to, ")");
}

static void show_list(Text *to, const char *before, const Expression *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_text(to, "%s%s", i ? ", " : before, list[i].text);
}

static void show_variable(Text *to, const Variable *variable) {
    static const char *const starts[] = {"", "", "; change it in place", "; it starts as garbage",
                                         "", ""};
    add_text(to, "%s %s", is_room(variable) ? "#pragma clbatch" : "//  ",
             role_names[variable->role]);
    if (variable->role != ROLE_SIZE)
        add_text(to, " %s", variable->type->name);
    add_text(to, " %s", variable->name);
    for (size_t i = 0; i < variable->rank; i++)
        add_text(to, "[%s]", variable->lengths[i].text);
    if (*variable->low.text)
        add_text(to, " %s..%s", variable->low.text, variable->high.text);
    if (*variable->step.text || variable->is_doubling)
        add_text(to, variable->is_doubling ? " doubling%s" : " step %s", variable->step.text);
    if (*variable->timed.text)
        add_text(to, " timed %s", variable->timed.text);
    add_text(to, "%s\n",
             variable->starts_at_zero ? is_room(variable) ? " = 0" : "; it starts as zeros"
                                      : starts[variable->role]);
}

// It holds nothing of the reference.
static Text write_template(const Assignment *assignment) {
    Text text = {0};
    if (assignment->kind) {
        add_text(&text, "%s", built_in_of(assignment)->template_text);
        return text;
    }
    for (size_t i = 0; i < assignment->macro_count; i++)
        add_text(&text, "#pragma clbatch define %s %s\n", assignment->macros[i].name,
                 assignment->macros[i].number);
    add_text(&text, "// The assignment has:\n");
    EACH_VARIABLE (variable, assignment)
        show_variable(&text, variable);
    for (size_t i = 0; i < assignment->speeds.count; i++)
        add_text(&text, "//   speed %g ms; an estimate within it passes one more test\n",
                 1e3 * assignment->speeds.seconds[i]);
    add_text(
        &text,
        "// A launch is rounded up to whole work-groups, so guard the edges. You may change the\n"
        "// launch lines, add more, and declare scratch and local arrays for them to pass.\n"
        "// If a work-item takes several entries, say so above its kernel, with a number for each\n"
        "// dimension, as in `// per-item 4`. Fewer work-items are then launched.\n");
    const LaunchLine *launches = assignment->launches;
    for (const LaunchLine *launch = launches; launch < launches + assignment->launch_count;
         launch++) {
        add_text(&text, "#pragma clbatch launch %s(", launch->kernel);
        show_list(&text, "", launch->arguments, launch->argument_count);
        show_list(&text, ") over ", launch->extents, launch->dimensions);
        show_list(&text, " group ", launch->group, launch->group_dimensions);
        add_text(&text, "\n");
    }
    for (const LaunchLine *launch = launches; launch < launches + assignment->launch_count;
         launch++) {
        const LaunchLine *first = launches;
        while (strcmp(first->kernel, launch->kernel) != 0)
            first++;
        if (first != launch)
            continue;
        add_text(&text, "\n");
        show_signature(&text, assignment, launch);
        add_text(&text, " {\n}\n");
    }
    return text;
}

#endif
