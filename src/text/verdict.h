// The checker's verdict, in words.
#ifndef VERDICT_H
#define VERDICT_H

#include "../os/writer.h"
#include "checker.h"

static void show_difference(Writer *out, const Verdict *verdict, const Difference *difference) {
    put_line(out, "%s:%" PRIu64 ": %s", difference->file, difference->line_number,
             difference->input.text);
    put_line(out, "  expected %s", difference->expected);
    if (difference->output_line > verdict->got_lines)
        put_line(out, "  got      nothing");
    else if (difference->got.length == 0)
        put_line(out, "  got      an empty line");
    else
        put_line(out, "  got      %s", quote(difference->got.text, difference->got.length).text);
}

static void show_wrong_answer(Writer *out, const Verdict *verdict) {
    const uint64_t expected = verdict->expected_lines, got = verdict->got_lines;
    const uint64_t apart = got > expected ? got - expected : expected - got;
    put_line(out, "wrong answer: %" PRIu64 " of %" PRIu64 " line%s wrong",
             expected - verdict->right_lines + (got > expected ? apart : 0), max64(expected, got),
             plural(max64(expected, got)));
    if (got < expected)
        put_line(out, "%" PRIu64 " line%s missing: expected %" PRIu64 ", got %" PRIu64, apart,
                 plural(apart), expected, got);
    if (got > expected)
        put_line(out,
                 "%" PRIu64 " extra line%s: expected %" PRIu64 ", got %" PRIu64
                 ", going on with %s",
                 apart, plural(apart), expected, got,
                 quote(verdict->first_extra.text, verdict->first_extra.length).text);
    for (size_t i = 0; i < verdict->shown; i++)
        show_difference(out, verdict, &verdict->differences[i]);
}

#endif
