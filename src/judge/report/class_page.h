// index.html: who failed, what the class got wrong most, and the spread of its speeds.
#ifndef JUDGE_REPORT_CLASS_PAGE_H
#define JUDGE_REPORT_CLASS_PAGE_H

#include "html.h"
#include "marks.h"

// Every class's page has these words near its start.
#define CLASS_PAGE_SIGN "<a href=\"marks.csv\">marks.csv</a> has the same rows."

static void add_tally(Text *to, const Mark *marks, size_t count) {
    add_text(to, "<p class=\"chips\">");
    for (size_t nth = 1; nth <= COUNT_OF(verdict_names); nth++) {
        const Verdict verdict = (Verdict)(nth % COUNT_OF(verdict_names));
        size_t have = 0;
        for (size_t i = 0; i < count; i++)
            have += marks[i].verdict == verdict;
        if (have == 0)
            continue;
        add_text(to, "<span class=\"chip\">");
        add_badge(to, verdict, "not judged");
        add_text(to, " %zu</span>", have);
    }
    add_text(to, "</p>\n");
}

// How many from `first` on have its fault, or 0 if an earlier one has it too.
static size_t count_alike(const Mark *marks, size_t count, size_t first) {
    size_t alike = 0;
    for (size_t i = 0; i < count && marks[first].fault.length > 0 && (i <= first || alike > 0);
         i++) {
        const bool is_alike = strcmp(text_of(&marks[i].fault), marks[first].fault.bytes) == 0;
        if (is_alike && i < first)
            return 0;
        alike += is_alike;
    }
    return alike;
}

static void add_faults(Text *to, const Mark *marks, size_t count) {
    size_t *alike = or_give_up(calloc(count + 1, sizeof *alike)), most = 0, shown = 0;
    for (size_t i = 0; i < count; i++)
        most = max64(most, alike[i] = count_alike(marks, count, i));
    add_text(to, "%s", most ? "<h2>The commonest faults</h2>\n<table>\n" : "");
    for (size_t have = most; have > 0; have--) {
        for (size_t i = 0; i < count && shown < 10; i++) {
            if (alike[i] != have)
                continue;
            add_prose(to, "<tr><td>", marks[i].fault.bytes, "");
            add_text(
                to,
                "<td class=\"number\">%zu<td width=\"30%%\" style=\"vertical-align:middle\"><span "
                "class=\"bar bad\" style=\"width:%zu%%\"></span>\n",
                have, 100 * have / most);
            shown++;
        }
    }
    add_text(to, "%s", most ? "</table>\n" : "");
    free(alike);
}

// Times are counted in steps that double, from a microsecond up. Empty steps are left out.
static void add_chart(Text *to, const Mark *marks, size_t count, bool of_estimates) {
    enum { STEPS = 64 };
    size_t counts[STEPS] = {0}, rows = 0, most = 0;
    for (const Mark *mark = marks; mark < marks + count; mark++) {
        const double seconds = of_estimates ? mark->estimate : mark->seconds;
        if (mark->verdict != VERDICT_AC || seconds <= 0)
            continue;
        const size_t step = (size_t)(63 - __builtin_clzll((uint64_t)(seconds * 1e6) | 1));
        rows += counts[step] == 0;
        most = max64(most, ++counts[step]);
    }
    if (most == 0)
        return;
    add_text(to,
             "<h2>%s</h2>\n<svg role=\"img\" aria-label=\"how many take each time\" "
             "width=\"100%%\" height=\"%zu\" font-size=\"13\" fill=\"var(--ink)\">",
             of_estimates ? "Estimated times on a GPU, of those with AC"
                          : "Measured times, of those with AC",
             22 * rows);
    for (size_t step = 0, y = 0; step < STEPS; y += counts[step++] ? 22 : 0) {
        if (counts[step] == 0)
            continue;
        const double width = 52.0 * (double)counts[step] / (double)most;
        add_text(to,
                 "<text y=\"%zu\">%s to %s</text><rect x=\"130\" y=\"%zu\" width=\"%.1f%%\" "
                 "height=\"16\" rx=\"3\" fill=\"var(--cost)\"/>"
                 "<text x=\"%.1f%%\" dx=\"136\" y=\"%zu\">%zu</text>",
                 y + 15, duration(step ? 1e-6 * (double)(UINT64_C(1) << step) : 0).text,
                 duration(2e-6 * (double)(UINT64_C(1) << step)).text, y + 2, width, width, y + 15,
                 counts[step]);
    }
    add_text(to, "</svg>\n");
}

// A narrow page has no row of headings, and shows each cell's title instead.
#define NUMBER_CELL(title) "<td class=\"number\" title=\"" title "\">"

static void add_name(Text *to, const Mark *mark) {
    add_text(to, "<a%s", mark->verdict ? " href=\"" : "");
    for (const char *at = mark->folder.bytes; mark->verdict && *at; at++)
        add_text(to, isalnum((unsigned char)*at) || strchr("._-", *at) ? "%c" : "%%%02X",
                 (unsigned char)*at);
    add_html(to, mark->verdict ? "/report.html\">" : ">", mark->name.bytes, "</a>");
}

static void add_row(Text *to, const Mark *mark, bool has_times) {
    add_text(to, "<tr><td>");
    add_name(to, mark);
    add_text(to, "%s<td>", mark->who.is_late ? " <small>late</small>" : "");
    add_badge(to, mark->verdict, "not judged");
    add_text(to, mark->has_score ? NUMBER_CELL("score") "%.4g" : "<td>", mark->score);
    if (has_times)
        add_text(to, mark->seconds > 0 ? NUMBER_CELL("time") "%s" : "<td>",
                 duration(mark->seconds).text);
    add_text(to, mark->estimate > 0 ? NUMBER_CELL("estimate") "%s" : "<td>",
             duration(mark->estimate).text);
    add_prose(to, "<td><small>", reason_of(mark), "</small>\n");
}

// Or empty.
static const char *why_look(const Mark *mark) {
    return !mark->verdict     ? reason_of(mark)
           : !mark->has_score ? "it is right, but has no estimate, so its speed needs a mark"
                              : text_of(&mark->doubt);
}

static void add_doubts(Text *to, const Marks *marks) {
    size_t count = 0;
    for (const Mark *mark = marks->at; mark < marks->at + marks->count; mark++) {
        if (!*why_look(mark))
            continue;
        add_text(to, "%s<tr><td>", count++ ? "" : "<h2>Needs a look</h2>\n<table>\n");
        add_name(to, mark);
        add_html(to, "<td>", why_look(mark), "\n");
    }
    add_text(to, "%s", count ? "</table>\n" : "");
}

static void add_late(Text *to, const Marks *marks) {
    size_t count = 0;
    for (const Mark *mark = marks->at; mark < marks->at + marks->count; mark++) {
        if (!mark->who.is_late)
            continue;
        add_text(to, "%s", count++ ? ", " : "<h2>Late</h2>\n<p>");
        add_name(to, mark);
    }
    add_text(to, "%s", count ? ". No points were taken off.</p>\n" : "");
}

static void add_unchecked(Text *to, const Marks *marks) {
    const char *heading = "<h2>Not checked to the end for races</h2>\n";
    for (const Mark *mark = marks->at; mark < marks->at + marks->count; mark++) {
        if (!leads_unchecked(marks, mark))
            continue;
        const Text names = name_unchecked(marks, mark);
        add_text(to, "%s", heading);
        add_html(to, "<div class=\"card odd\"><b>", names.bytes, "</b>");
        add_html(to, "<p>", mark->unchecked.bytes, ".</p></div>\n");
        heading = "";
        free(names.bytes);
    }
}

static Text write_class_page(const Marks *class, double points) {
    const Mark *marks = class->at;
    const size_t count = class->count;
    Text page = start_page("Marks");
    add_text(&page,
             "<h1>Marks</h1>\n<p>%zu submission%s, out of %g points, with seed %" PRIu64
             ". %s</p>\n",
             count, plural(count), points, usual_seed(class, 0), CLASS_PAGE_SIGN);
    add_tally(&page, marks, count);
    add_doubts(&page, class);
    add_unchecked(&page, class);
    add_late(&page, class);
    add_faults(&page, marks, count);
    add_chart(&page, marks, count, true);
    add_chart(&page, marks, count, false);
    bool has_times = false;
    for (size_t i = 0; i < count; i++)
        has_times |= marks[i].seconds > 0;
    add_text(&page,
             "<h2>The class</h2>\n<table class=\"class\">\n<tr><th>submission<th>verdict"
             "<th class=\"number\">score%s<th class=\"number\">estimate<th>reason\n",
             has_times ? "<th class=\"number\">time" : "");
    for (size_t i = 0; i < count; i++)
        add_row(&page, &marks[i], has_times);
    add_text(&page, "</table>\n</html>\n");
    return page;
}

#endif
