// Oclgrind's log, as findings and facts. Each finding is told once, with its source line.
#ifndef JUDGE_DIAGNOSE_OCLGRIND_H
#define JUDGE_DIAGNOSE_OCLGRIND_H

#include "../evidence.h"
#include "../plugin/counters.h"
#include "../result.h"

// Every message that Oclgrind 21.10 has about a kernel, and the plugin's. A message's first line
// holds `sign`, and `detail` too. The first row that fits is taken.
static const struct {
    const char *sign, *detail;
    FindingId id;
} symptoms[] = {{"data race", "local memory", FAULT_LOCAL_RACE},
                {"data race", "", FAULT_GLOBAL_RACE},
                {"divergence detected", "barrier", FAULT_DIVERGENT_BARRIER},
                {"divergence detected", "", FAULT_DIVERGENT_COPY},
                {"without waiting for events", "", FAULT_UNWAITED_COPY},
                {"Invalid wait event", "", FAULT_FALSE_WAIT},
                {"Invalid read from write-only", "", NOTE_WRITE_ONLY},
                {"Invalid write to read-only", "", NOTE_READ_ONLY},
                {"Invalid ", " mapped ", FAULT_MAPPED},
                {"Invalid read of size", "", FAULT_READ_RANGE},
                {"Invalid write of size", "", FAULT_WRITE_RANGE},
                {"exceeds static array size", "", FAULT_INDEX_RANGE},
                {"not aligned", "", FAULT_MISALIGNED},
                {"Unaligned address", "", FAULT_MISALIGNED_ATOMIC},
                {READ_RANGE_SIGN, "", FAULT_READ_RANGE},
                {WRITE_RANGE_SIGN, "", FAULT_WRITE_RANGE},
                {LOCAL_FENCE_SIGN, "", FAULT_LOCAL_FENCE},
                {GLOBAL_FENCE_SIGN, "", FAULT_GLOBAL_FENCE},
                {UNWRITTEN_LOCAL_SIGN, "", FAULT_NEW_LOCAL},
                {CONVERSION_SIGN, "", NOTE_CONVERSION},
                {SAMPLER_SIGN, "", FAULT_SAMPLER},
                {IMAGE_TYPE_SIGN, "", FAULT_IMAGE_TYPE},
                {IMAGE_IN_PLACE_SIGN, "", FAULT_IMAGE_IN_PLACE},
                {"ninitialized", "", FAULT_UNINITIALISED}};

// A message is a line after an empty one, and all up to the next such line.
static const char *end_of_message(const char *start) {
    const char *line = next_line(start);
    for (bool follows_gap = false;
         *line && !(follows_gap && line_length(line) > 0 && *line != '\t'); line = next_line(line))
        follows_gap = line_length(line) == 0;
    return line;
}

// The top 16 bits of an address number its buffer, from 1.
static FindingId identify(const char *line) {
    if (line_has(line, " of size ") && line_has(line, "global memory address 0x") &&
        strtoull(strstr(line, "0x"), NULL, 16) >> 32 == 0)
        return FAULT_NULL_POINTER;
    for (size_t i = 0; i < COUNT_OF(symptoms); i++)
        if (line_has(line, symptoms[i].sign) && line_has(line, symptoms[i].detail))
            return symptoms[i].id;
    return NOTE_UNKNOWN_MESSAGE;
}

// "At line 5 (column 7) of input.cl:" is followed by that line of the text that was built, which
// tells which of a program's texts it was.
static Place read_place(const Sources *sources, const Notebook *notebook, const char *line) {
    const uint32_t number = (uint32_t)strtoul(line + strlen("\tAt line "), NULL, 10);
    const char *name = line_has(line, " of ") ? strstr(line, " of ") + 4 : line;
    const char *shown = next_line(line) + strspn(next_line(line), " \t"),
               *built = notebook->sources;
    char file[PATH_MAX] = "";
    append(file, sizeof file, "%.*s", (int)line_length(name) - 1, name);
    for (const char *text = notebook->sources; *text; text += strlen(text) + 1) {
        const char *candidate = nth_line(text, number);
        if (are_same_lines(candidate + strspn(candidate, " \t"), shown)) {
            built = text;
            break;
        }
    }
    return find_place(sources, built, file, number);
}

// They are put in order, and the same line counts once.
static void read_places(LineFinding *finding, const Sources *sources, const Notebook *notebook,
                        const char *start, const char *end) {
    Place *places = finding->places;
    for (const char *line = start; line < end && finding->place_count < 2; line = next_line(line))
        if (starts_with(line, "\tAt line ") && !starts_with(line, "\tAt line 0"))
            places[finding->place_count++] = read_place(sources, notebook, line);
    if (finding->place_count < 2 || strcmp(places[0].file, places[1].file) != 0)
        return;
    const Place first = places[places[1].line < places[0].line],
                second = places[places[1].line >= places[0].line];
    places[0] = first;
    places[1] = second;
    finding->place_count -= first.line == second.line;
}

static bool has_fact(const Text *facts, const char *fact, const char *detail) {
    char line[256] = "";
    append(line, sizeof line, FACT_SIGN "%s%s\n", fact, detail);
    return strstr(text_of(facts), line) != NULL;
}

// Whether the fact is known of any position in the message.
static bool has_fact_of_position(const Text *facts, const char *fact, const char *start,
                                 const char *end) {
    for (const char *line = start; line < end; line = next_line(line)) {
        char position[64] = "";
        append(position, sizeof position, "%.*s)", (int)strcspn(line + 1, ")\n"), line + 1);
        if (starts_with(line, "\tAt line ") && has_fact(facts, fact, position))
            return true;
    }
    return false;
}

// A loop of compare-and-swaps reads its first guess plainly, and a stale guess only costs a turn.
static bool is_first_guess(const Text *facts, const char *start, const char *end) {
    return starts_with(start, "Read-write") && memmem(start, (size_t)(end - start), "cmpxchg", 7) &&
           has_fact_of_position(facts, FACT_FIRST_GUESS, start, end);
}

// Only this run's log counts, since another run may have had other fences. The referee does not
// follow asynchronous copies, whose entity is a whole group.
static bool is_handover(const Text *log, const char *start, const char *end) {
    const char *kernel = next_line(start);
    if (identify(start) != FAULT_GLOBAL_RACE || !starts_with(kernel, "\tKernel: "))
        return false;
    for (const char *line = start; line < end; line = next_line(line))
        if (line_has(line, " entity: ") && !line_has(line, "Global("))
            return false;
    return has_fact(log, FACT_HANDOVER, excerpt(kernel + strlen("\tKernel: ")).text) &&
           !has_fact_of_position(log, FACT_RACE, start, end);
}

// Returns whether the judge knows the message. What a read out of range gives is uninitialised too,
// and tiles and trees often move entries that no result depends on.
static bool read_message(Result *result, const Notebook *notebook, const char *start,
                         const char *end) {
    const FindingId id = identify(start);
    const bool is_known = id != NOTE_UNKNOWN_MESSAGE;
    if (find_finding(result, id) ||
        (id == FAULT_UNINITIALISED && (first_fault(result) || line_has(start, "written to local"))))
        return is_known;
    LineFinding finding = finding_of(id);
    finding.is_oclgrinds = true;
    if (!is_known)
        append(finding.advice, sizeof finding.advice, "%s %s", excerpt(start).text,
               *next_line(start) == '\t' ? "" : excerpt(next_line(start)).text);
    read_places(&finding, &result->sources, notebook, start, end);
    keep_finding(result, &finding);
    return is_known;
}

// Adds the findings and the facts. Returns why Oclgrind has not seen all and said all, if it has
// not.
static CheckExcuse read_oclgrinds_log(Result *result, Text *facts, const Evidence *evidence) {
    const char *log = text_of(&evidence->log);
    CheckExcuse excuse = EXCUSE_NONE;
    for (const char *line = log; *line; line = next_line(line))
        if (starts_with(line, FACT_SIGN))
            add_text(facts, "%s\n", excerpt(line).text);
    for (const char *start = log + strspn(log, "\n"), *end; *start; start = end) {
        end = end_of_message(start);
        if (starts_with(start, FACT_SIGN) || is_first_guess(facts, start, end) ||
            is_handover(&evidence->log, start, end))
            continue;
        if (line_has(start, "suppressing further errors"))
            excuse = EXCUSE_SHORT_LOG;
        else if (line_has(start, "FATAL ERROR") && line_has(start, "Uninitialized.cpp"))
            excuse = EXCUSE_LOST_TRACK; // as in sincos and fract
        else if (!read_message(result, evidence->notebook, start, end))
            excuse = line_has(start, "FATAL ERROR") ? EXCUSE_CANNOT_RUN : EXCUSE_UNKNOWN_MESSAGE;
    }
    return evidence->ending.reason == END_TIME     ? EXCUSE_TIME
           : evidence->ending.reason == END_MEMORY ? EXCUSE_MEMORY
           : !ended_well(evidence->ending) || has_failed_call(evidence->notebook)
               ? EXCUSE_UNFINISHED
               : excuse;
}

// Oclgrind's own messages on a sample may come of skipped rounds, so only the counter's count.
static inline void read_samples_log(Result *result, const Evidence *evidence) {
    for (const char *line = text_of(&evidence->log); *line; line = next_line(line))
        if (starts_with(line, SAMPLE_SIGN))
            read_message(result, evidence->notebook, line, end_of_message(line));
}

#endif
