// What the two pages share: their style, and text made safe for HTML. A page needs no other file,
// and has no script.
#ifndef JUDGE_REPORT_HTML_H
#define JUDGE_REPORT_HTML_H

#include "summary.h"

static const char page_style[] =
    ":root{color-scheme:light dark;--ink:#1c2128;--dim:#59636e;--paper:#fff;--card:#f5f7f9;"
    "  --rule:#d5dbe1;--good:#1a7f37;--bad:#cf222e;--odd:#9a6700;--cost:#0969da}"
    "@media(prefers-color-scheme:dark){:root{--ink:#e6edf3;--dim:#9aa5b1;--paper:#0d1117;"
    "  --card:#161b22;--rule:#343c45;--good:#3fb950;--bad:#ff7b72;--odd:#d29922;--cost:#58a6ff}}"
    "body{font:16px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
    "  max-width:60rem;margin:0 auto;padding:1rem;overflow-wrap:anywhere}"
    "h1{font-size:1.5rem;margin:.4rem 0}h2{font-size:1.1rem;margin:1.6rem 0 .5rem}"
    "p{margin:.4rem 0}a{color:var(--cost)}small{color:var(--dim)}"
    "pre,code{font:13px/1.5 ui-monospace,monospace}"
    "pre{margin:.4rem 0;overflow-x:auto}.wrap{white-space:pre-wrap}"
    ".card{background:var(--card);border-left:4px solid var(--hue,var(--rule));"
    "  border-radius:6px;padding:.5rem .8rem;margin:.6rem 0}"
    ".good{--hue:var(--good)}.bad{--hue:var(--bad)}.odd{--hue:var(--odd)}.cost{--hue:var(--cost)}"
    ".badge{background:var(--hue,var(--dim));color:var(--paper);border-radius:6px;"
    "  padding:.1em .45em;font-weight:700;white-space:nowrap}"
    ".chips span.chip{display:inline-block;margin:0 1rem .4rem 0}"
    ".source{background:var(--card);border-radius:6px;padding:.4rem 0}"
    ".source div{white-space:pre;min-width:max-content;padding-right:.6rem}"
    ".source i{display:inline-block;width:3.2em;padding-right:.8em;text-align:right;"
    "  color:var(--dim);font-style:normal;user-select:none}"
    ".source div[class]{background:color-mix(in srgb,var(--hue) 20%,transparent);"
    "  box-shadow:inset 4px 0 var(--hue)}"
    "table{border-collapse:collapse;width:100%}th{white-space:nowrap}"
    "td,th{text-align:left;vertical-align:top;padding:.35rem .9rem .35rem 0;"
    "  border-top:1px solid var(--rule)}"
    "td:first-child{min-width:6rem}.class td:first-child{min-width:11rem}"
    ".number{text-align:right;white-space:nowrap}"
    ".bar{display:block;height:.7em;border-radius:3px;background:var(--hue)}"
    "svg{display:block;max-width:100%}"
    "@media(max-width:40rem){.class tr:first-child{display:none}.class td{border:0}"
    "  .class tr{display:flex;flex-wrap:wrap;border-top:1px solid var(--rule)}"
    "  .class td:first-child,.class td:last-child{width:100%;padding:0}"
    "  .class [title]::before{content:attr(title) ' ';color:var(--dim);font-size:.8em}}\n";

static const char *escape_for_html(char c) {
    return c == '<'    ? "&lt;"
           : c == '>'  ? "&gt;"
           : c == '&'  ? "&amp;"
           : c == '"'  ? "&quot;"
           : c == '\n' ? "\n"
           : c == '\t' ? "\t"
                       : NULL;
}

// Adds the markup, the text, and more markup.
static void add_html(Text *to, const char *before, const char *text, const char *after) {
    add_text(to, "%s", before);
    add_printable(to, text, strlen(text), escape_for_html);
    add_text(to, "%s", after);
}

// The same for sentences, in which a pair of backticks encloses code.
static void add_prose(Text *to, const char *before, const char *text, const char *after) {
    add_text(to, "%s", before);
    for (const char *open, *close; (open = strchr(text, '`')) && (close = strchr(open + 1, '`'));
         text = close + 1) {
        add_printable(to, text, (size_t)(open - text), escape_for_html);
        add_text(to, "<code>");
        add_printable(to, open + 1, (size_t)(close - open - 1), escape_for_html);
        add_text(to, "</code>");
    }
    add_html(to, "", text, after);
}

static inline const char *hue_of(Verdict verdict) {
    return verdict == VERDICT_NONE ? ""
           : verdict == VERDICT_AC ? "good"
           : verdict == VERDICT_UB ? "odd"
                                   : "bad";
}

static void add_badge(Text *to, Verdict verdict, const char *if_none) {
    add_text(to, "<span class=\"badge %s\">%s</span>", hue_of(verdict),
             verdict ? verdict_names[verdict] : if_none);
}

static Text start_page(const char *title) {
    Text page = {0};
    add_html(&page,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
             title, "</title>\n");
    add_text(&page, "<style>\n%s</style>\n", page_style);
    return page;
}

#endif
