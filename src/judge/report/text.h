// The report on stdout: a verdict's line, and its details indented below it.
#ifndef JUDGE_REPORT_TEXT_H
#define JUDGE_REPORT_TEXT_H

#include "summary.h"

#include <ctype.h>

// ---- the details, as raw lines ------------------------------------------------------------------

static void show_map(Text *to, const Map *map) {
    add_text(to,
             "map of %s, rows %" PRIu64 "-%" PRIu64 " and columns %" PRIu64 "-%" PRIu64
             " (. right, X wrong, ? unwritten):\n",
             map->array, map->top, map->top + map->height - 1, map->left,
             map->left + map->width - 1);
    for (size_t i = 0; i < map->height; i++)
        add_text(to, "  %s\n", map->cells[i]);
}

static void show_case(Text *to, const WrongCase *wrong) {
    if (wrong->title)
        add_text(to, "%s: %s\n%s", wrong->title, text_of(&wrong->problem),
                 text_of(&wrong->mistakes));
    if (wrong->map.height > 0)
        show_map(to, &wrong->map);
}

static void show_line_finding(Text *to, const LineFinding *finding) {
    const FindingKind kind = kind_of(finding);
    if (kind != FINDING_COST)
        add_text(to, "%s%s%s%s\n", kind == FINDING_NOTE ? "note: " : "",
                 finding->is_oclgrinds   ? "Oclgrind saw "
                 : kind == FINDING_FAULT ? "there is "
                                         : "",
                 finding->name, *finding->advice || finding->place_count ? ":" : "");
    for (const Place *place = finding->places; place < finding->places + finding->place_count;
         place++)
        add_text(to, "  %s:%" PRIu32 ": %s\n", place->file, place->line, place->text.text);
    if (kind == FINDING_COST)
        add_text(to, "  %c%s. %s\n", toupper((unsigned char)*finding->name), finding->name + 1,
                 finding->advice);
    else if (*finding->advice)
        add_text(to, "  %s\n", finding->advice);
}

static void show_findings(Text *to, const Result *result, FindingKind kind) {
    EACH_FINDING (finding, result)
        if (kind_of(finding) == kind)
            show_line_finding(to, finding);
}

static void show_check(Text *to, const Result *result) {
    if (is_unchecked(result))
        add_text(to, "note: races were not checked: %s\n", excuse_words[result->check_excuse]);
    else if (result->was_checked && !first_fault(result))
        add_text(to, "Oclgrind saw no race and no access out of range\n");
}

static void show_estimate(Text *to, const Result *result) {
    const Estimate *estimate = &result->estimate;
    if (estimate->seconds > 0)
        add_text(to, "estimate: %s on an %s, for %s; limited by %s\n",
                 duration(estimate->seconds).text, estimate->card, estimate->problem,
                 estimate->limit);
    else if (*estimate->excuse)
        add_text(to, "no estimate: %s\n", estimate->excuse);
    for (size_t i = 0; i < result->speeds.count && has_right_answers(result) && has_score(result);
         i++)
        add_text(to, "%s: %s\n", name_speed(result, i).text,
                 meets_speed(result, i)             ? "met"
                 : verdict_of(result) == VERDICT_AC ? "missed"
                                                    : "only AC can meet it");
    if (estimate->seconds <= 0 && find_finding(result, COSTLY_LINE))
        add_text(to, "on a GPU, these lines would cost most:\n");
    show_findings(to, result, FINDING_COST);
}

static void show_profile(Text *to, const Estimate *estimate) {
    if (estimate->line_count > 0)
        add_text(to,
                 "profile by source line; instructions are a warp's, and a sector is 32 bytes:\n"
                 "  %-20s %12s %5s %9s %9s %9s %9s %9s\n  %-20s %12s %5s %9s %9s %9s\n",
                 "line", "instructions", "lanes", "sectors", "sectors", "bank", "atomics",
                 "barriers", "", "", "of 32", "moved", "needed", "conflicts");
    for (const LineCounts *line = estimate->lines; line < estimate->lines + estimate->line_count;
         line++) {
        char place[NAME_MAX + 16];
        snprintf(place, sizeof place, "%s:%" PRIu32, line->place.file, line->place.line);
        add_text(to, "  %-20s %12.4g %5.1f %9.4g %9.4g %9.4g %9.4g %9.4g  %.60s\n", place,
                 line->instructions, line->active_lanes, line->sectors_moved, line->sectors_needed,
                 line->bank_conflicts, line->atomics, line->barriers, line->place.text.text);
    }
}

// Two times are told apart only if they differ by more than their spreads.
static void show_other_time(Text *to, const char *whose, Timing other, Timing own) {
    const bool is_faster = other.seconds < own.seconds;
    const double ratio = is_faster ? own.seconds / other.seconds : other.seconds / own.seconds;
    if (other.seconds > 0 && ratio < 1.15 + (is_faster ? other.spread : own.spread))
        add_text(to, "  %-9s %-9s about the same\n", whose, duration(other.seconds).text);
    else if (other.seconds > 0)
        add_text(to, "  %-9s %-9s %.*f times %s\n", whose, duration(other.seconds).text,
                 ratio < 10 ? 1 : 0, ratio, is_faster ? "as fast as yours" : "as slow as yours");
}

static void show_times(Text *to, const Times *times) {
    if (times->own.turns == 0)
        return;
    add_text(to, "time for %s%s:\n", text_of(&times->work),
             times->is_on_cpu ? ", on this CPU and not on a GPU" : "");
    add_text(to, "  %-9s %-9s ", "yours", duration(times->own.seconds).text);
    if (times->own.turns > 1)
        add_text(to, "the best of %zu turns, with a spread of %.0f%%\n", times->own.turns,
                 100 * times->own.spread);
    else
        add_text(to, "one turn, so the spread is not known\n");
    if (times->kernel_seconds > 0)
        add_text(to, "  %-9s %-9s the part of it that was spent in kernels\n", "kernels",
                 duration(times->kernel_seconds).text);
    show_other_time(to, "template", times->template_kernel, times->own);
    show_other_time(to, "clbatch", times->clbatch, times->own);
}

static void show_failure(Text *to, const Result *result) {
    if (verdict_of(result) == VERDICT_UB && count_tests(result, VERDICT_AC) < result->test_count)
        add_text(to, "this time, %s\n", text_of(&result->outcome));
    show_case(to, &result->smallest);
    show_case(to, &result->larger);
    add_text(to, "%s", text_of(&result->evidence));
    if (has_cause(result)) {
        add_text(to, "likely cause: ");
        show_cause(to, result);
        add_text(to, "\n");
    }
}

// What was judged, and how.
static void show_making(Text *to, const Result *result, const Heading *heading) {
    if (*heading->companions)
        add_text(to, "taken from beside it: %s\n", heading->companions);
    add_text(to, "%sto repeat this: %s\n", text_of(&result->launched), heading->repeat);
}

// A CPU's time says little about a GPU's, so there the estimate leads.
static Text write_details(const Result *result, const Heading *heading) {
    Text lines = {0};
    const bool leads_with_fault = verdict_of(result) == VERDICT_UB;
    if (leads_with_fault)
        show_findings(&lines, result, FINDING_FAULT);
    show_failure(&lines, result);
    if (!leads_with_fault)
        show_findings(&lines, result, FINDING_FAULT);
    if (!result->times.is_on_cpu)
        show_times(&lines, &result->times);
    show_estimate(&lines, result);
    if (heading->profiles)
        show_profile(&lines, &result->estimate);
    if (result->times.is_on_cpu)
        show_times(&lines, &result->times);
    show_findings(&lines, result, FINDING_NOTE);
    show_check(&lines, result);
    show_making(&lines, result, heading);
    return lines;
}

// ---- the report ---------------------------------------------------------------------------------

// Every line but the first is indented, so no text of the submission's can pass for a verdict.
static Text write_text_report(const Result *result, const Heading *heading) {
    Text report = {0};
    const Text summary = summarise(result), details = write_details(result, heading);
    add_text(&report, "%s\t", verdict_names[verdict_of(result)]);
    add_plain(&report, heading->name);
    add_text(&report, "\t");
    add_plain(&report, summary.bytes);
    for (const char *line = details.bytes; *line; line = strchr(line, '\n') + 1) {
        add_text(&report, "\n  ");
        add_printable(&report, line, strcspn(line, "\n"), NULL);
    }
    add_text(&report, "\n");
    free(summary.bytes);
    free(details.bytes);
    return report;
}

#endif
