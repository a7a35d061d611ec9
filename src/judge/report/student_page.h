// report.html: one student's verdict, the lines to look at, the wrong entries and the speed.
#ifndef JUDGE_REPORT_STUDENT_PAGE_H
#define JUDGE_REPORT_STUDENT_PAGE_H

#include "html.h"
#include "text.h"

#define BEFORE_SCORE "</h1>\n<p><b>"

enum { MAX_SHOWN_LINES = 3000 };

static const char *hue_of_finding(const LineFinding *finding) {
    return (const char *const[]){"bad", "odd", "cost"}[kind_of(finding)];
}

static void add_place(Text *to, const Sources *sources, const Place *place) {
    const SourceFile *file = find_source(sources, place->file);
    if (file && !file->is_foreign)
        add_text(to, "<pre><a href=\"#f%td-%" PRIu32 "\">", file - sources->at, place->line);
    else
        add_text(to, "<pre><a>");
    add_html(to, "", place->file, "");
    add_text(to, ":%" PRIu32 "</a>  ", place->line);
    add_html(to, "", place->text.text, "</pre>");
}

static void add_findings(Text *to, const Result *result, FindingKind kind) {
    EACH_FINDING (finding, result) {
        if (kind_of(finding) != kind)
            continue;
        add_text(to, "<div class=\"card %s\">", hue_of_finding(finding));
        add_prose(to, "<b>", finding->name, "</b>");
        for (size_t i = 0; i < finding->place_count; i++)
            add_place(to, &result->sources, &finding->places[i]);
        add_prose(to, "<p>", finding->advice, "</p></div>\n");
    }
}

// Entries that are not right differ in shape as well as in colour.
static void add_map(Text *to, const Map *map) {
    add_text(to,
             "<svg role=\"img\" aria-label=\"map of wrong entries\" viewBox=\"0 0 %" PRIu32
             " %" PRIu32 "\" width=\"%" PRIu32 "\">",
             10 * map->width, 10 * map->height, map->width * (map->width > 24 ? 12 : 22));
    for (uint32_t i = 0; i < map->height; i++)
        for (uint32_t j = 0; j < map->width; j++)
            add_text(to, "<rect x=\"%" PRIu32 "\" y=\"%" PRIu32 "\" width=\"9\" height=\"9\" %s/>",
                     10 * j, 10 * i,
                     map->cells[i][j] == '.'   ? "fill=\"var(--good)\" opacity=\".25\""
                     : map->cells[i][j] == 'X' ? "fill=\"var(--bad)\""
                                               : "fill=\"var(--odd)\" rx=\"5\"");
    add_html(to, "</svg><small>", map->array, "");
    add_text(to,
             ", from row %" PRIu64 " and column %" PRIu64
             ". Pale is right, a red square is wrong, and a circle was never written.</small>",
             map->top, map->left);
}

static void add_case(Text *to, const WrongCase *wrong) {
    if (!wrong->title)
        return;
    add_html(to, "<div class=\"card bad\"><b>", wrong->title, "</b>");
    add_html(to, ": ", text_of(&wrong->problem), "");
    add_html(to, "<pre class=\"wrap\">", text_of(&wrong->mistakes), "</pre>");
    if (wrong->map.height > 0)
        add_map(to, &wrong->map);
    add_text(to, "</div>\n");
}

static void add_test_badges(Text *to, const Result *result) {
    add_text(to, "<p class=\"chips\">");
    for (const TestOutcome *test = result->tests; test < result->tests + result->test_count;
         test++) {
        add_text(to, "<span class=\"chip\">");
        add_badge(to, verdict_of_test(result, test), "not run");
        add_html(to, " ", test->name, "</span>");
    }
    add_text(to, "<span class=\"chip\">");
    add_badge(to,
              is_well_defined(result) ? VERDICT_AC
              : first_fault(result)   ? VERDICT_UB
                                      : VERDICT_NONE,
              "not run");
    add_text(to, " well defined</span>");
    for (size_t i = 0; i < result->speeds.count; i++) {
        const bool is_met = meets_speed(result, i);
        add_text(to, "<span class=\"chip\"><span class=\"badge %s\">%s</span> %s</span>",
                 is_met              ? "good"
                 : has_score(result) ? "odd"
                                     : "",
                 is_met              ? "met"
                 : has_score(result) ? "missed"
                                     : "not known",
                 name_speed(result, i).text);
    }
    add_text(to, "</p>\n");
}

static void add_speed(Text *to, const Result *result) {
    const Estimate *estimate = &result->estimate;
    Text times = {0}, profile = {0};
    show_times(&times, &result->times);
    show_profile(&profile, estimate);
    if (has_right_answers(result))
        add_text(to, "<h2>Speed</h2>\n");
    if (estimate->seconds > 0) {
        add_text(to, "<p><span class=\"badge cost\">%s</span> is the estimate for an ",
                 duration(estimate->seconds).text);
        add_html(to, "", estimate->card, "");
        add_html(to, ", for ", estimate->problem, "");
        add_prose(to, ". It is limited by ", estimate->limit, ".</p>\n");
    } else if (*estimate->excuse) {
        add_html(to, "<p>There is no estimate: ", estimate->excuse, ".</p>\n");
    }
    add_findings(to, result, FINDING_COST);
    add_html(to, "<pre class=\"wrap\">", text_of(&times), "</pre>\n");
    if (profile.length > 0)
        add_html(to, "<details><summary>Counts by source line</summary><pre>", profile.bytes,
                 "</pre></details>\n");
    free(times.bytes);
    free(profile.bytes);
}

// Or NULL if there is nothing to say about the line.
static const char *hue_of_line(const Result *result, const SourceFile *file, uint32_t line) {
    if (result->error_place.line == line && strcmp(result->error_place.file, file->name) == 0)
        return "bad";
    EACH_FINDING (finding, result)
        for (size_t i = 0; i < finding->place_count; i++)
            if (finding->places[i].line == line && strcmp(finding->places[i].file, file->name) == 0)
                return hue_of_finding(finding);
    return NULL;
}

// A long file is cut short, but for its marked lines.
// Most of a large tree is its course's libraries, so only its kernels are shown, and the files that
// the report points to.
static bool is_worth_showing(const Result *result, const SourceFile *file) {
    size_t bytes = 0;
    for (size_t i = 0; i < result->sources.count; i++)
        bytes += result->sources.at[i].is_foreign ? 0 : result->sources.at[i].text.length;
    bool is_named = strcmp(result->error_place.file, file->name) == 0;
    EACH_FINDING (finding, result)
        for (size_t i = 0; i < finding->place_count; i++)
            is_named |= strcmp(finding->places[i].file, file->name) == 0;
    return is_named || bytes < 1 << 18 || result->sources.count == 1 || matches("*.cl", file->name);
}

static void add_sources(Text *to, const Result *result) {
    size_t shown = 0;
    for (const SourceFile *file = result->sources.at;
         file < result->sources.at + result->sources.count; file++) {
        if (file->is_foreign || !is_worth_showing(result, file))
            continue;
        add_html(to, "<h2>", file->name, "</h2>\n<pre class=\"source\">");
        uint32_t number = 1;
        for (const char *line = source_text(file); *line; line = next_line(line), number++) {
            const char *hue = hue_of_line(result, file, number);
            if (shown++ >= MAX_SHOWN_LINES && !hue)
                continue;
            add_text(to, "<div id=\"f%td-%" PRIu32 "\"%s%s%s><i>%" PRIu32 "</i>",
                     file - result->sources.at, number, hue ? " class=\"" : "", hue ? hue : "",
                     hue ? "\"" : "", number);
            add_printable(to, line, min64(line_length(line), 1000), escape_for_html);
            add_text(to, "</div>");
        }
        add_text(to, "</pre>\n%s",
                 shown > MAX_SHOWN_LINES ? "<small>The rest is left out.</small>\n" : "");
    }
}

// Its score is left for scores.h to fill in.
static Text write_student_page(const Result *result, const Heading *heading) {
    Text page = start_page(heading->name), more = {0};
    const Text summary = summarise(result);
    add_text(&page, "<h1>");
    add_badge(&page, verdict_of(result), "");
    add_html(&page, " ", heading->name, BEFORE_SCORE ".</b>");
    add_prose(&page, " ", summary.bytes, "</p>\n");
    add_test_badges(&page, result);
    add_findings(&page, result, FINDING_FAULT);
    add_case(&page, &result->smallest);
    add_case(&page, &result->larger);
    if (result->evidence.length > 0)
        add_html(&page, "<div class=\"card bad\"><pre>", result->evidence.bytes, "</pre></div>\n");
    add_speed(&page, result);
    add_findings(&page, result, FINDING_NOTE);
    add_sources(&page, result);
    show_check(&more, result);
    show_making(&more, result, heading);
    add_html(&page, "<h2>How it was judged</h2>\n<pre class=\"wrap\">", more.bytes,
             "</pre>\n</html>\n");
    free(summary.bytes);
    free(more.bytes);
    return page;
}

#endif
