// What all the reports share: text made printable, times, and the summary of a result.
#ifndef JUDGE_REPORT_SUMMARY_H
#define JUDGE_REPORT_SUMMARY_H

#include "../code.h"
#include "../result.h"

// These would break a line, move the cursor or reorder the text around them.
static inline bool is_control(uint32_t point) {
    return point < ' ' || (point >= 0x7F && point < 0xA0) || (point >= 0x2028 && point <= 0x202E) ||
           (point >= 0x2066 && point <= 0x2069);
}

// Gives what stands for an ASCII character in one format, or NULL if it stands for itself.
typedef const char *Escaper(char c);

// Control characters, and bytes that are not UTF-8, become \xNN. Any script stays readable.
static void add_printable(Text *to, const char *text, size_t length, Escaper *escaper) {
    char *escaped = or_give_up(malloc(6 * length + 8)), *end = escaped;
    for (const char *at = text; at < text + length;) {
        uint32_t point = 0;
        const size_t size = read_character(at, &point);
        const char *special = escaper && size == 1 ? escaper(*at) : NULL;
        if (special) {
            end = stpcpy(end, special);
        } else if (size > 0 && !is_control(point)) {
            end = mempcpy(end, at, size);
        } else {
            end += sprintf(end, "%sx%02x", escaper && escaper('\\') ? escaper('\\') : "\\",
                           (unsigned char)*at);
        }
        at += special || size == 0 || is_control(point) ? 1 : size;
    }
    add_text(to, "%.*s", (int)(end - escaped), escaped);
    free(escaped);
}

static inline void add_plain(Text *to, const char *text) {
    add_printable(to, text, strlen(text), NULL);
}

// Adds a blank and then `word`, quoted so that a shell reads it back as it is.
static void add_shell_word(Text *to, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/";
    Text printable = {0};
    add_plain(&printable, word);
    const bool is_printable = strcmp(printable.bytes, word) == 0,
               is_plain = *word && word[strspn(word, plain)] == '\0';
    add_text(to, is_plain ? " " : is_printable ? " '" : " $'");
    for (const char *at = word; *at; at++) {
        if (is_printable)
            add_text(to, *at == '\'' ? "'\\'%c" : "%c", *at);
        else
            add_text(to, *at >= ' ' && *at <= '~' && !strchr("\\'", *at) ? "%c" : "\\x%02x",
                     (unsigned char)*at);
    }
    add_text(to, "%s", is_plain ? "" : "'");
    free(printable.bytes);
}

typedef struct {
    char text[32];
} Duration;

static Duration duration(double seconds) {
    Duration words;
    const double scale = seconds < 0.9995e-3 ? 1e6 : seconds < 0.9995 ? 1e3 : 1;
    snprintf(words.text, sizeof words.text, seconds * scale < 999 ? "%.3g %s" : "%.0f %s",
             seconds * scale,
             scale > 1e3 ? "us"
             : scale > 1 ? "ms"
                         : "s");
    return words;
}

// The name of the test that a speed is.
static inline Excerpt name_speed(const Result *result, size_t nth) {
    Excerpt name = {""};
    append(name.text, sizeof name.text, "speed %s", duration(result->speeds.seconds[nth]).text);
    return name;
}

#define NOT_CHECKED "; races were not checked"

// Such as "a read out of range at line 7".
static inline void show_fault(Text *to, const LineFinding *fault) {
    const Place *first = &fault->places[0], *second = &fault->places[1];
    add_text(to, "%s", fault->name);
    if (fault->place_count == 2 && strcmp(first->file, second->file) == 0)
        add_text(to, " between lines %" PRIu32 " and %" PRIu32, first->line, second->line);
    else if (fault->place_count > 0)
        add_text(to, " at line %" PRIu32, first->line);
    if (fault->place_count > 0 && first->is_included)
        add_text(to, " of %s", first->file);
    if (finding_table[fault->id].hint)
        add_text(to, ", %s", finding_table[fault->id].hint);
}

static void show_cause(Text *to, const Result *result) {
    if (result->blames_fault)
        show_fault(to, first_fault(result));
    else
        add_text(to, "%s", text_of(&result->cause));
}

static inline bool has_cause(const Result *result) {
    return verdict_of(result) != VERDICT_UB && (result->blames_fault || result->cause.length > 0);
}

// The last field of the verdict's line. It is raw, and to be freed. That of UB says nothing of how
// the luck fell, so it is the same each time.
static Text summarise(const Result *result) {
    const Verdict verdict = verdict_of(result);
    const double share = share_of_best(&result->times);
    Text words = {0};
    if (verdict == VERDICT_UB) {
        add_text(&words, is_left_to_luck(result) ? "it can be right only by luck: there is "
                                                 : "the answers are right, but there is ");
        show_fault(&words, first_fault(result));
    } else {
        add_text(&words, "%s", text_of(&result->outcome));
    }
    if (verdict == VERDICT_AC && result->times.own.turns > 0)
        add_text(&words, ", in %s", duration(result->times.own.seconds).text);
    if (verdict == VERDICT_AC && share > 0)
        add_text(&words, ": %.*f%% of the best speed", share < 0.1 ? 2 : 0, 100 * share);
    if (verdict == VERDICT_AC && !has_score(result))
        add_text(&words, "; it has no estimate, and so no score");
    else if (verdict == VERDICT_AC && count_speeds_met(result) < result->speeds.count)
        add_text(&words, "; it meets %zu of %zu speed%s", count_speeds_met(result),
                 result->speeds.count, plural(result->speeds.count));
    if (has_cause(result)) {
        add_text(&words, "; likely cause: ");
        show_cause(&words, result);
    }
    add_text(&words, "%s%s%s",
             result->needs_other_group ? "; it needs a look, and has no score" : "",
             verdict == VERDICT_UB ? "" : text_of(&result->lead),
             was_cut_short(result) ? NOT_CHECKED : "");
    return words;
}

// What a report needs besides the result.
typedef struct {
    const char *name; // the submission's
    char *repeat;     // the command that judges it again
    uint64_t seed;
    double points;
    bool profiles;
    const char *companions; // the files that came along with a lone one
} Heading;

#endif
