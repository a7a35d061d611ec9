// results.json: one result in Gradescope's format.
#ifndef JUDGE_REPORT_JSON_H
#define JUDGE_REPORT_JSON_H

#include "text.h"

// scores.h finds its way through the file by these.
#define SCORE_KEY "{\n  \"score\": "
#define EXTRA_DATA_START "\n  \"extra_data\": {\"format\": 1, "
#define JUDGED_SCORE_KEY "\"judged_score\": "

static const char *escape_for_json(char c) {
    return c == '"' ? "\\\"" : c == '\\' ? "\\\\" : c == '\n' ? "\\n" : c == '\t' ? "\\t" : NULL;
}

static void add_json_text(Text *to, const char *key, const char *text) {
    add_text(to, "\"%s\": \"", key);
    add_printable(to, text, strlen(text), escape_for_json);
    add_text(to, "\"");
}

// It is null if it was not measured.
static void add_json_measure(Text *to, const char *key, double value, bool is_known) {
    add_text(to, is_known && __builtin_isfinite(value) ? ", \"%s\": %.9g" : ", \"%s\": null", key,
             value);
}

static void add_json_test(Text *to, const char *name, bool is_passed, double points,
                          const char *output) {
    add_text(to, "\n    {");
    add_json_text(to, "name", name);
    add_text(to,
             ", \"score\": %.9g, \"max_score\": %.9g, \"status\": \"%s\", \"visibility\": "
             "\"visible\", \"output_format\": \"text\", ",
             is_passed ? points : 0, points, is_passed ? "passed" : "failed");
    add_json_text(to, "output", output);
    add_text(to, "}");
}

static void add_json_tests(Text *to, const Result *result, double points) {
    const double each = points * share_of_one_test(result);
    Text faults = {0};
    show_findings(&faults, result, FINDING_FAULT);
    add_text(to, "  \"tests\": [");
    for (const TestOutcome *test = result->tests; test < result->tests + result->test_count;
         test++) {
        add_json_test(to, test->name, has_passed(result, test), each,
                      test->verdict ? verdict_names[verdict_of_test(result, test)] : "not run");
        add_text(to, ",");
    }
    add_json_test(to, "well defined", is_well_defined(result), each,
                  faults.length             ? faults.bytes
                  : is_well_defined(result) ? "no undefined behaviour was seen"
                                            : "no other test was passed");
    for (size_t i = 0; i < result->speeds.count && has_score(result); i++) {
        add_text(to, ",");
        add_json_test(to, name_speed(result, i).text, meets_speed(result, i), each,
                      verdict_of(result) == VERDICT_AC ? duration(result->estimate.seconds).text
                                                       : "only AC can meet it");
    }
    add_text(to, "],\n");
    free(faults.bytes);
}

static void add_json_counters(Text *to, const Estimate *estimate) {
    add_text(to, ",\n    \"counters\": [");
    for (const LineCounts *line = estimate->lines; line < estimate->lines + estimate->line_count;
         line++) {
        add_text(to, "%s\n      {", line > estimate->lines ? "," : "");
        add_json_text(to, "file", line->place.file);
        add_json_measure(to, "line", line->place.line, true);
        add_json_measure(to, "instructions", line->instructions, true);
        add_json_measure(to, "active_lanes", line->active_lanes, true);
        add_json_measure(to, "sectors_moved", line->sectors_moved, true);
        add_json_measure(to, "sectors_needed", line->sectors_needed, true);
        add_json_measure(to, "bank_conflicts", line->bank_conflicts, true);
        add_json_measure(to, "atomics", line->atomics, true);
        add_json_measure(to, "barriers", line->barriers, true);
        add_text(to, "}");
    }
    add_text(to, "]");
}

// Its score is left for scores.h to fill in.
static Text write_json(const Result *result, const Heading *heading) {
    const Times *times = &result->times;
    const Text report = write_text_report(result, heading);
    const bool is_right = verdict_of(result) == VERDICT_AC;
    Text json = {0};
    add_text(&json, SCORE_KEY ",\n  \"output_format\": \"text\",\n  ");
    add_json_text(&json, "output", report.bytes);
    add_text(&json, ",\n");
    add_json_tests(&json, result, heading->points);
    add_text(&json, "  \"leaderboard\": [");
    const bool has_estimate = is_right && result->estimate.seconds > 0;
    if (has_estimate)
        add_text(&json, "{\"name\": \"estimate\", \"value\": %.9g, \"order\": \"asc\"}",
                 result->estimate.seconds);
    if (is_right && times->own.turns > 0)
        add_text(&json, "%s{\"name\": \"seconds\", \"value\": %.9g, \"order\": \"asc\"}",
                 has_estimate ? ", " : "", times->own.seconds);
    add_text(&json,
             "]," EXTRA_DATA_START "\"seed\": \"%" PRIu64 "\", \"launches\": %" PRIu64
             ", \"races_checked\": %s, ",
             heading->seed, result->launches, result->was_checked ? "true" : "false");
    add_json_text(&json, "verdict", verdict_names[verdict_of(result)]);
    add_json_measure(&json, "seconds", times->own.seconds, times->own.turns > 0);
    add_json_measure(&json, "spread", times->own.spread, times->own.turns > 1);
    add_json_measure(&json, "kernel_seconds", times->kernel_seconds,
                     times->own.turns > 0 && times->kernel_seconds > 0);
    add_json_measure(&json, "template_seconds", times->template_kernel.seconds,
                     times->template_kernel.seconds > 0);
    add_json_measure(&json, "clbatch_seconds", times->clbatch.seconds, times->clbatch.seconds > 0);
    add_json_measure(&json, "estimate", result->estimate.seconds, result->estimate.seconds > 0);
    add_json_counters(&json, &result->estimate);
    add_text(&json, "}\n}\n");
    free(report.bytes);
    return json;
}

#endif
