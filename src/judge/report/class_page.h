// index.html: who failed, what the class got wrong most, and the spread of its speeds.
#ifndef JUDGE_REPORT_CLASS_PAGE_H
#define JUDGE_REPORT_CLASS_PAGE_H

#include "html.h"
#include "marks.h"

// Every class's page has these words near its start.
#define CLASS_PAGE_SIGN "<a href=\"marks.csv\">marks.csv</a> has the same rows."

static void add_tally(Text *to, const Students *class) {
    add_text(to, "<p class=\"chips\">");
    for (size_t nth = 1; nth <= COUNT_OF(verdict_names); nth++) {
        const Verdict verdict = (Verdict)(nth % COUNT_OF(verdict_names));
        size_t have = 0;
        EACH_STUDENT (student, class)
            have += student->mark.verdict == verdict;
        if (have == 0)
            continue;
        add_text(to, "<span class=\"chip\">");
        add_badge(to, verdict, "not judged");
        add_text(to, " %zu</span>", have);
    }
    add_text(to, "</p>\n");
}

static void add_faults(Text *to, const Students *class) {
    Index alike = {0};
    EACH_STUDENT (student, class)
        *look_up(&alike, "fault", text_of(&student->mark.fault)) += student->mark.fault.length > 0;
    size_t most = 0;
    for (size_t shown = 0; shown < 10; shown++) {
        const char *fault = "";
        size_t *have = look_up(&alike, "fault", fault);
        EACH_STUDENT (student, class) {
            size_t *count = look_up(&alike, "fault", text_of(&student->mark.fault));
            fault = *count > *have ? student->mark.fault.bytes : fault;
            have = *count > *have ? count : have;
        }
        if (*have == 0)
            break;
        add_prose(to, most ? "<tr><td>" : "<h2>The commonest faults</h2>\n<table>\n<tr><td>", fault,
                  "");
        most = max64(most, *have);
        add_text(to,
                 "<td class=\"number\">%zu<td width=\"30%%\" style=\"vertical-align:middle\"><span "
                 "class=\"bar bad\" style=\"width:%zu%%\"></span>\n",
                 *have, 100 * *have / most);
        *have = 0;
    }
    add_text(to, "%s", most ? "</table>\n" : "");
    free_index(&alike);
}

// Times are counted in steps that double, from a microsecond up. Empty steps are left out.
static void add_chart(Text *to, const Students *class, bool of_estimates) {
    enum { STEPS = 64 };
    size_t counts[STEPS] = {0}, rows = 0, most = 0;
    EACH_STUDENT (student, class) {
        const Mark *mark = &student->mark;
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

static void add_name(Text *to, const Student *student) {
    const Mark *mark = &student->mark;
    add_text(to, "<a%s", mark->verdict ? " href=\"" : "");
    for (const char *at = text_of(&student->folder); mark->verdict && *at; at++)
        add_text(to, isalnum((unsigned char)*at) || strchr("._-", *at) ? "%c" : "%%%02X",
                 (unsigned char)*at);
    add_html(to, mark->verdict ? "/report.html\">" : ">", student->name.bytes, "</a>");
}

static void add_row(Text *to, const Student *student, bool has_times) {
    const Mark *mark = &student->mark;
    add_text(to, "<tr><td>");
    add_name(to, student);
    add_text(to, "%s<td>", student->identity.who.is_late ? " <small>late</small>" : "");
    add_badge(to, mark->verdict, "not judged");
    add_text(to, is_scored(student) ? NUMBER_CELL("score") "%.4g" : "<td>", score_of(student));
    if (student->correction.is_set)
        add_text(to,
                 mark->has_score ? "<br><small>corrected from %.4g</small>"
                                 : "<br><small>by hand</small>",
                 mark->score);
    if (has_times)
        add_text(to, mark->seconds > 0 ? NUMBER_CELL("time") "%s" : "<td>",
                 duration(mark->seconds).text);
    add_text(to, mark->estimate > 0 ? NUMBER_CELL("estimate") "%s" : "<td>",
             duration(mark->estimate).text);
    add_prose(to, "<td><small>", reason_of(mark), "</small>\n");
}

// Or empty. A correction shows that a person has looked.
static const char *why_look(const Student *student) {
    const Mark *mark = &student->mark;
    return is_corrected_for_other_work(student) ? other_work_words(student)
           : student->correction.is_set         ? ""
           : !mark->verdict                     ? reason_of(mark)
           : !mark->has_score && mark->verdict == VERDICT_AC
               ? "it is right, but has no estimate, so its speed needs a mark"
               : text_of(&mark->doubt);
}

static void add_doubts(Text *to, const Students *class) {
    size_t count = 0;
    EACH_STUDENT (student, class) {
        if (!*why_look(student))
            continue;
        add_text(to, "%s<tr><td>", count++ ? "" : "<h2>Needs a look</h2>\n<table>\n");
        add_name(to, student);
        add_html(to, "<td>", why_look(student), "\n");
    }
    add_text(to, "%s", count ? "</table>\n" : "");
}

static void add_late(Text *to, const Students *class) {
    size_t count = 0;
    EACH_STUDENT (student, class) {
        if (!student->identity.who.is_late)
            continue;
        add_text(to, "%s", count++ ? ", " : "<h2>Late</h2>\n<p>");
        add_name(to, student);
    }
    add_text(to, "%s", count ? ". No points were taken off.</p>\n" : "");
}

static void add_unchecked(Text *to, const Students *class) {
    const char *heading = "<h2>Not checked to the end for races</h2>\n";
    EACH_STUDENT (student, class) {
        if (!leads_unchecked(class, student))
            continue;
        const Text names = name_unchecked(class, student);
        add_text(to, "%s", heading);
        add_html(to, "<div class=\"card odd\"><b>", names.bytes, "</b>");
        add_html(to, "<p>", student->mark.unchecked.bytes, ".</p></div>\n");
        heading = "";
        free(names.bytes);
    }
}

static Text write_class_page(const Students *class, double points) {
    const size_t count = class->count;
    Text page = start_page("Marks");
    add_text(&page,
             "<h1>Marks</h1>\n<p>%zu submission%s, out of %g points, with seed %" PRIu64
             ". %s</p>\n",
             count, plural(count), points, usual_seed(class, 0), CLASS_PAGE_SIGN);
    add_tally(&page, class);
    if (is_nobody_right(class))
        add_text(&page, "<div class=\"card bad\">" NOBODY_IS_RIGHT "</div>\n");
    add_doubts(&page, class);
    add_unchecked(&page, class);
    add_late(&page, class);
    add_faults(&page, class);
    add_chart(&page, class, true);
    add_chart(&page, class, false);
    bool has_times = false;
    EACH_STUDENT (student, class)
        has_times |= student->mark.seconds > 0;
    add_text(&page,
             "<h2>The class</h2>\n<table class=\"class\">\n<tr><th>submission<th>verdict"
             "<th class=\"number\">score%s<th class=\"number\">estimate<th>reason\n",
             has_times ? "<th class=\"number\">time" : "");
    EACH_STUDENT (student, class)
        add_row(&page, student, has_times);
    add_text(&page, "</table>\n</html>\n");
    return page;
}

#endif
