// The steps that a kind's parser is made of. Each returns false once it has refused the line.
//
// A parser checks all of its syntax before any range, since a syntax error wins.
#ifndef READING_H
#define READING_H

#include "../core/job.h"
#include "fields.h"

// What the parser made of a line.
typedef struct {
    Outcome outcome;     // OUTCOME_PENDING for a job
    const char *problem; // what was wrong, as a phrase that follows the culprit
    const char *allowed; // what is allowed instead
    Field culprit;       // one field, or all of them
    const char *quirk;   // something in the line that scanf would not read, or NULL
} Reading;

static bool refuse(Reading *reading, Outcome outcome, Field culprit, const char *problem,
                   const char *allowed) {
    *reading = (Reading){outcome, problem, allowed, culprit, reading->quirk};
    return false;
}

static bool take_numbers(Reading *reading, const Field *fields, size_t count, Number *numbers,
                         const char *allowed) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] = read_number(fields[i]);
        if (!numbers[i].valid)
            return refuse(reading, OUTCOME_SYNTAX, fields[i], "is not a number", allowed);
        if (numbers[i].hex)
            reading->quirk = "a hexadecimal number";
    }
    return true;
}

// A wrong count of fields. A broken number is named first, as the likelier cause: "1,2,3".
static bool refuse_count(Reading *reading, const Field *fields, size_t count, const char *allowed) {
    for (size_t i = 0; i < count; i++)
        if (!starts_with_letter(fields[i]) && !read_number(fields[i]).valid)
            return refuse(reading, OUTCOME_SYNTAX, fields[i], "is not a number", allowed);
    return refuse(reading, OUTCOME_SYNTAX, reading->culprit, "has the wrong number of fields",
                  allowed);
}

// Whether the field's number lies in -below..above.
static bool is_within(Reading *reading, Field field, Number number, uint64_t below, uint64_t above,
                      const char *allowed) {
    return (!number.huge && number.magnitude <= (number.negative ? below : above)) ||
           refuse(reading, OUTCOME_OUT_OF_RANGE, field, "is out of range", allowed);
}

#endif
