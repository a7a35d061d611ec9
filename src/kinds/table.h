// The table of kinds. Outside its own folder, a kind is named only here.
#ifndef TABLE_H
#define TABLE_H

#include "kind.h"

#include "div/assignment.h"
#include "div/formula.h"
#include "div/generate.h"
#include "div/launch.h"
#include "div/reference.h"
#include "dot/assignment.h"
#include "dot/formula.h"
#include "dot/generate.h"
#include "dot/launch.h"
#include "dot/reference.h"
#include "gemm/assignment.h"
#include "gemm/dump.h"
#include "gemm/formula.h"
#include "gemm/generate.h"
#include "gemm/plan.h"

// A row gives every member in order, so that one with a gap does not compile. New rows go last.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"
// clang-format off
static const Kind kinds[] = {
    {"dot", DOT_FORM, "the dot product of two generated vectors, mod 2^32",
     starts_dot, parse_dot, read_plain_dot, generate_dot, &dot_sizes,
     &dot_reference, &dot_formula, {&dot_kernel}, NULL, NULL, &dot_assignment},

    {"gemm", GEMM_FORM, "the signature of a product of two generated matrices",
     starts_gemm, parse_gemm, read_plain_gemm, generate_gemm, &gemm_sizes,
     &gemm_reference, &gemm_formula,
     GEMM_KERNELS, plan_gemm, dump_gemm, &gemm_assignment},

    {"div", DIV_FORM,
     "the integer quotient or remainder; dtype is int8 to int64, or uint8 to uint64",
     starts_div, parse_div, read_plain_div, generate_div, &div_sizes,
     &div_reference, &div_formula, {&div_kernel}, NULL, NULL, &div_assignment},
};
// clang-format on
#pragma GCC diagnostic pop

enum { KIND_COUNT = COUNT_OF(kinds) };

STATIC_CHECK(every_kernel_needs_a_route_index, KIND_COUNT *MAX_KIND_KERNELS <= MAX_ROUTES);

// Or NULL.
static inline const Kind *find_kind(const char *name) {
    for (const Kind *kind = kinds; kind < kinds + KIND_COUNT; kind++)
        if (strcasecmp(name, kind->name) == 0)
            return kind;
    return NULL;
}

typedef struct {
    char text[128];
} KindNames;

// "dot, gemm or div", or with `last` after them if that is not NULL.
static inline KindNames kind_names_or(const char *last) {
    KindNames names = {""};
    const size_t count = KIND_COUNT + (last != NULL);
    for (size_t i = 0; i < count; i++)
        append(names.text, sizeof names.text, "%s%s",
               i == 0          ? ""
               : i + 1 < count ? ", "
                               : " or ",
               i < KIND_COUNT ? kinds[i].name : last);
    return names;
}

// ---- the three engines' RouteChoosers -----------------------------------------------------------

static inline const KernelRoute *kernel_for(const Job *job, Style style) {
    const Kind *kind = job->kind;
    return kind->plan ? kind->plan(job, style) : kind->kernels[0];
}

#define KERNEL_CHOOSER(name, style)                                                                \
    static inline const Route *name(const Job *job) {                                              \
        return &kernel_for(job, style)->route;                                                     \
    }

KERNEL_CHOOSER(cpu_route, STYLE_CPU)
KERNEL_CHOOSER(gpu_route, STYLE_GPU)
KERNEL_CHOOSER(tensor_route, STYLE_TENSOR)
KERNEL_CHOOSER(wgmma_route, STYLE_WGMMA)

static RouteChooser *const kernel_choosers[STYLE_COUNT] = {cpu_route, gpu_route, tensor_route,
                                                           wgmma_route};

static inline const Route *reference_route(const Job *job) {
    return &job->kind->reference->route;
}

static inline const Route *formula_route(const Job *job) {
    return &job->kind->formula->route;
}

#endif
