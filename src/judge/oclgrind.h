// Oclgrind's log, as a few faults in plain words. Each is told once, with its source line.
#ifndef JUDGE_OCLGRIND_H
#define JUDGE_OCLGRIND_H

#include "process.h"
#include "submission.h"

// Oclgrind runs a few million operations a second. It is stopped after this long, and what it has
// seen by then still counts.
#define OCLGRIND_SECONDS 7.0
#define HURRIED_OCLGRIND_SECONDS 3.0 // for a submission that has passed a limit already

// A finding starts with a line that holds both `sign` and `place`. The first row that fits is
// taken.
typedef struct {
    const char *sign, *place;
    bool is_fault; // or else it is only a note
    const char *name, *advice;
} Symptom;

enum { LOCAL_RACE, GLOBAL_RACE, DIVERGENT_BARRIER }; // the first rows

static const Symptom symptoms[] = {
    {"data race", "local memory", true, "a data race in local memory",
     "One work-item writes a place while another uses it. A barrier(CLK_LOCAL_MEM_FENCE) is "
     "missing between the two, unless they should use different places."},
    {"data race", "", true, "a data race in global memory",
     "One work-item writes a place while another uses it. Give each its own place, or use an "
     "atomic function. No barrier can order different work-groups."},
    {"divergence detected", "", true, "a barrier that only some work-items reach",
     "All the work-items of a group must reach the same barrier, so do not put one inside an if, "
     "or after an early return."},
    {"Invalid read from write-only", "", false, "a read or an atomic on a write-only buffer",
     "Create the buffer with CL_MEM_READ_WRITE."},
    {"Invalid write to read-only", "", false, "a write to a read-only buffer",
     "Create the buffer with CL_MEM_READ_WRITE."},
    {"Invalid read of size", "", true, "a read out of range",
     "Check the index, and guard the edges: a launch is often larger than the data."},
    {"Invalid write of size", "", true, "a write out of range",
     "Check the index, and guard the edges: a launch is often larger than the data."},
    {"exceeds static array size", "", true, "an index out of range",
     "The array is too small for this index; check its size against the work-group's."},
    {"not aligned", "", false, "a pointer that is not aligned for its type",
     "Use vload and vstore where an address need not be a multiple of the vector's size."},
};

enum { MAX_SIGHTINGS = 4 };

typedef struct {
    const Symptom *symptom;
    size_t places; // a race has two
    unsigned long numbers[2];
    Excerpt texts[2];
} Sighting;

typedef struct {
    const char *excuse; // why the check is not complete, or NULL
    size_t count;
    Sighting sightings[MAX_SIGHTINGS];
} RaceCheck;

static bool has_oclgrind(Judge *judge) {
    char complaint[256];
    if (judge->oclgrind == TOOL_UNTRIED)
        judge->oclgrind = run_tool(judge, (const char *const[]){"oclgrind", "--version", NULL},
                                   complaint, sizeof complaint)
                              ? TOOL_READY
                              : TOOL_MISSING;
    return judge->oclgrind == TOOL_READY;
}

static const Symptom *find_symptom(const char *line) {
    for (size_t i = 0; i < COUNT_OF(symptoms) && *line != '\t'; i++)
        if (strstr(line, symptoms[i].sign) && strstr(line, symptoms[i].place))
            return &symptoms[i];
    return NULL;
}

// One mistake is seen thousands of times, and often as two symptoms on one line. Notes leave room
// for faults.
static void keep_sighting(RaceCheck *check, const Sighting *seen) {
    if (!seen->symptom || check->count >= (seen->symptom->is_fault ? MAX_SIGHTINGS : 2))
        return;
    for (size_t i = 0; i < check->count; i++) {
        const Sighting *old = &check->sightings[i];
        if (old->symptom == seen->symptom ||
            (old->symptom->is_fault && seen->symptom->is_fault && old->places == 1 &&
             seen->places == 1 && old->numbers[0] == seen->numbers[0]))
            return;
    }
    check->sightings[check->count++] = *seen;
}

// A finding has a first line, and then for each place "At line 5 (column 7) of input.cl:" and the
// text.
static void read_oclgrind_log(RaceCheck *check, const Process *process) {
    FILE *log = fdopen(dup(process->oclgrind_log), "r");
    Sighting seen = {0};
    bool has_failed = !log, text_follows = false;
    for (char line[1024]; log && fgets(line, sizeof line, log);) {
        const Symptom *symptom = find_symptom(line);
        has_failed |= strstr(line, "OCLGRIND FATAL ERROR") != NULL;
        if (text_follows) {
            seen.texts[seen.places++] = excerpt(line + strspn(line, " \t"));
            text_follows = false;
        } else if (symptom) {
            keep_sighting(check, &seen);
            seen.symptom = symptom;
            seen.places = seen.numbers[0] = 0;
        } else if (strncmp(line, "\tAt line ", 9) == 0 && seen.places < 2) {
            seen.numbers[seen.places] = strtoul(line + 9, NULL, 10);
            text_follows = true;
        }
    }
    keep_sighting(check, &seen);
    if (log)
        fclose(log);

    if (process->ending.reason == END_TIME)
        check->excuse = "Oclgrind ran out of time";
    else if (process->ending.reason == END_MEMORY)
        check->excuse = "Oclgrind ran out of memory";
    else if (has_failed || !ended_well(process->ending) ||
             process->notebook.status == CL_BUILD_PROGRAM_FAILURE)
        check->excuse = "it does not run to its end under Oclgrind";
}

// Or NULL. A divergent barrier comes first, because after one a device may do anything.
static const Sighting *first_fault(const RaceCheck *check) {
    const Sighting *first = NULL;
    for (const Sighting *seen = check->sightings; seen < check->sightings + check->count; seen++)
        if (seen->symptom->is_fault && (!first || seen->symptom == &symptoms[DIVERGENT_BARRIER]))
            first = seen;
    return first;
}

static void append_fault(char *text, size_t room, const Sighting *fault) {
    const unsigned long *numbers = fault->numbers;
    append(text, room, "%s", fault->symptom->name);
    if (fault->places == 2 && numbers[0] != numbers[1])
        append(text, room, " between lines %" PRIu64 " and %" PRIu64, min64(numbers[0], numbers[1]),
               max64(numbers[0], numbers[1]));
    else if (fault->places > 0)
        append(text, room, " at line %lu", numbers[0]);
    if (fault->symptom == &symptoms[LOCAL_RACE])
        append(text, room, ", as when a barrier is missing");
}

// Turns AC into UB if there is a fault.
static void report_race_check(const Submission *submission, const RaceCheck *check) {
    Report *report = submission->report;
    const Sighting *fault = first_fault(check);
    if (fault && report->mark == MARK_AC) {
        set_mark(report, MARK_UB, "the answers are right, but by luck: there is ");
        append_fault(report->summary, sizeof report->summary, fault);
    }
    for (const Sighting *seen = check->sightings; seen < check->sightings + check->count; seen++) {
        put_line(&report->details, "%sOclgrind saw %s:", seen->symptom->is_fault ? "" : "note: ",
                 seen->symptom->name);
        const size_t first = seen->places == 2 && seen->numbers[1] < seen->numbers[0];
        for (size_t i = 0; i < seen->places && (i == 0 || seen->numbers[0] != seen->numbers[1]);
             i++)
            put_line(&report->details, "  %s:%lu: %s", kernel_file_name(submission).text,
                     seen->numbers[i ^ first], seen->texts[i ^ first].text);
        put_line(&report->details, "  %s", seen->symptom->advice);
    }
    if (check->excuse && !fault)
        put_line(&report->details, "note: races were not checked: %s", check->excuse);
    else if (!fault)
        put_line(&report->details, "Oclgrind saw no race and no access out of range");
}

static RaceCheck start_race_check(Judge *judge) {
    show_step(judge, "looking for races");
    return (RaceCheck){
        .excuse = has_oclgrind(judge) ? NULL : "Oclgrind is not installed (apt install oclgrind)"};
}

static double oclgrind_seconds(const Report *report) {
    return report->mark >= MARK_TLE ? HURRIED_OCLGRIND_SECONDS : OCLGRIND_SECONDS;
}

#endif
