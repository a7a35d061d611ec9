// A dot job as a line: reading it and writing it.
#ifndef DOT_TEXT_H
#define DOT_TEXT_H

#include "../keys.h"
#include "job.h"

#define DOT_FORM "[dot] N key1 key2"

static bool starts_dot(Field first) {
    return is_word(first, "dot") || read_number(first).valid;
}

static bool parse_dot(Reading *reading, const Field *fields, size_t count, Job *job) {
    const char *form = "expected " DOT_FORM;
    if (count == 1 && !is_word(fields[0], "dot"))
        return refuse(
            reading, OUTCOME_SYNTAX, fields[0], "is a lone number, like a count of cases",
            "jobs are read to the end of the file, so no count is needed; a dot is " DOT_FORM);
    if (is_word(fields[0], "dot")) {
        reading->quirk = "the word 'dot'";
        fields++, count--;
    }
    Number numbers[3];
    if (count != 3)
        return refuse_count(reading, fields, count, form);
    if (!take_numbers(reading, fields, 3, numbers, form))
        return false;
    Dot dot = {.length = numbers[0].magnitude};
    if (!is_within(reading, fields[0], numbers[0], 0, MAX_DOT_LENGTH,
                   "N runs from 0 to 4294967296") ||
        !take_key(reading, fields[1], numbers[1], &dot.key1) ||
        !take_key(reading, fields[2], numbers[2], &dot.key2))
        return false;
    set_dot(job, dot);
    return true;
}

static inline bool read_plain_dot(const Line *line, Job *job) {
    if (*line->text < '0' || *line->text > '9')
        return false;
    PlainLine plain = plain_start(line);
    const Field length = plain_field(&plain);
    const Field key1 = plain_field(&plain);
    const Field key2 = plain_field(&plain);
    Dot dot;
    dot.length = plain_number(&plain, length, 0, MAX_DOT_LENGTH);
    dot.key1 = plain_key(&plain, key1);
    dot.key2 = plain_key(&plain, key2);
    set_dot(job, dot);
    return plain.is_plain && key2.end == line->text + line->length;
}

static void write_dot(const Job *job, char text[JOB_TEXT_BYTES]) {
    const Dot dot = dot_of(job);
    snprintf(text, JOB_TEXT_BYTES, "%" PRIu64 " %" PRIu32 " %" PRIu32, dot.length, dot.key1,
             dot.key2);
}

#endif
