// Whether a kernel, as the driver describes it, can take a launch's arguments.
#ifndef JUDGE_KERNEL_SIGNATURE_H
#define JUDGE_KERNEL_SIGNATURE_H

#include "../assignment/measure.h"
#include "protocol.h"

// Returns their count if there is none of that name.
static uint32_t find_signature(const Signatures *signatures, const char *name) {
    uint32_t i = 0;
    while (i < signatures->count && strcmp(signatures->at[i].name, name) != 0)
        i++;
    return i;
}

static Excerpt list_kernels(const Signatures *signatures) {
    Excerpt names = {""};
    for (size_t i = 0; i < signatures->count; i++)
        append(names.text, sizeof names.text, "%s%s", i ? ", " : "", signatures->at[i].name);
    append(names.text, sizeof names.text, "%s", signatures->count ? "" : "no kernel");
    return names;
}

// Whole numbers may have the other sign, and an array may be taken as vectors. A type of another
// name may be a typedef for the right one, so only OpenCL's own are refused.
static bool is_other_type(const char *got, const Variable *variable) {
    const ScalarType *wanted = variable ? variable->type : SIZE_TYPE;
    char name[sizeof((Parameter *)0)->type] = "";
    append(name, sizeof name, "%.*s", (int)strcspn(got, "*"), got);
    const size_t letters = strspn(name, "abcdefghijklmnopqrstuvwxyz"),
                 digits = strspn(name + letters, "0123456789");
    const bool is_vector = digits > 0 && name[letters + digits] == '\0';
    if (is_vector)
        name[letters] = '\0';
    const ScalarType *type = find_scalar_type(name);
    if (!type)
        return strcmp(name, "half") == 0 || strcmp(name, "void") == 0;
    return type->bytes != wanted->bytes || type->is_real != wanted->is_real ||
           (is_vector && !(variable && variable->rank > 0));
}

static bool suits_argument(const Parameter *parameter, const Variable *variable) {
    const cl_uint wanted = !variable || variable->rank == 0 ? CL_KERNEL_ARG_ADDRESS_PRIVATE
                           : variable->role == ROLE_LOCAL   ? CL_KERNEL_ARG_ADDRESS_LOCAL
                                                            : CL_KERNEL_ARG_ADDRESS_GLOBAL;
    const bool may_be_constant = wanted == CL_KERNEL_ARG_ADDRESS_GLOBAL &&
                                 (variable->role == ROLE_IN || variable->role == ROLE_SCRATCH);
    if (parameter->space == 0) // this driver does not tell, so a wrong type will fail at the launch
        return true;
    return (parameter->space == wanted ||
            (may_be_constant && parameter->space == CL_KERNEL_ARG_ADDRESS_CONSTANT)) &&
           !is_other_type(parameter->type, variable);
}

// It is empty if the kernel can be called.
static Excerpt find_mismatch(const Assignment *assignment, const LaunchLine *launch,
                             const Signature *signature) {
    Excerpt words = {""};
    if (signature->parameter_count != launch->argument_count)
        append(words.text, sizeof words.text, "it has %" PRIu32 " parameters instead of %zu",
               signature->parameter_count, launch->argument_count);
    for (size_t i = 0; i < launch->argument_count && !*words.text; i++) {
        const Parameter *parameter = &signature->parameters[i];
        const Variable *variable = passed_variable(assignment, &launch->arguments[i]);
        const bool is_array = variable && variable->rank > 0;
        if (!suits_argument(parameter, variable))
            append(words.text, sizeof words.text, "parameter %zu is %s%s instead of %s%s%s", i + 1,
                   parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL      ? "local "
                   : parameter->space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant "
                                                                        : "",
                   parameter->type,
                   !is_array                      ? ""
                   : variable->role == ROLE_LOCAL ? "local "
                                                  : "global ",
                   variable ? variable->type->name : "uint", is_array ? "*" : "");
    }
    return words;
}

// The one kernel that fits the launch and that no launch names, or else the count of them all.
static uint32_t find_only_fit(const Assignment *assignment, const LaunchLine *launch,
                              const Signatures *signatures) {
    uint32_t found = 0, fits = 0;
    for (uint32_t i = 0; i < signatures->count; i++) {
        bool is_free = !*find_mismatch(assignment, launch, &signatures->at[i]).text;
        for (size_t nth = 0; nth < assignment->launch_count; nth++)
            is_free &= strcmp(assignment->launches[nth].kernel, signatures->at[i].name) != 0;
        found = is_free ? i : found;
        fits += is_free;
    }
    return fits == 1 ? found : signatures->count;
}

// Drivers differ on whether `float *const p` counts as const, so the source must say it too.
static bool points_to_const(const char *source, const Signature *signature, size_t nth) {
    char *code = blank_uncompiled(source);
    const char *at = find_definition(code, signature->name);
    for (size_t i = 0; at && i <= nth; i++)
        at = strchr(at + 1, i ? ',' : '(');
    const bool is_const =
        at && signature->parameters[nth].is_const && memmem(at, strcspn(at, "*["), "const", 5);
    free(code);
    return is_const;
}

#endif
