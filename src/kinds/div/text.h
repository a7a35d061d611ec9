// A div or mod job as a line: reading it and writing it.
#ifndef DIV_TEXT_H
#define DIV_TEXT_H

#include "../../text/integer_types.h"
#include "../../text/plain.h"
#include "../../text/reading.h"
#include "../generator.h"
#include "job.h"

#define DIV_FORM "div|mod a b dtype [trunc|floor]"

static bool starts_div(Field first) {
    return is_word(first, "div") || is_word(first, "mod");
}

static bool parse_div(Reading *reading, const Field *fields, size_t count, Job *job) {
    const char *form = "expected " DIV_FORM;
    const bool remainder = is_word(fields[0], "mod");
    fields++, count--;
    Number numbers[2];
    if (count != 3 && count != 4)
        return refuse_count(reading, fields, count, form);
    if (!take_numbers(reading, fields, 2, numbers, form))
        return false;
    const IntegerType *type = find_integer_type(fields[2]);
    if (!type)
        return refuse(reading, OUTCOME_SYNTAX, fields[2], "is not an integer type",
                      "dtype is int8, int16, int32, int64, uint8, uint16, uint32 or uint64");
    const bool floor = count == 4 && is_word(fields[3], "floor");
    if (count == 4 && !floor && !is_word(fields[3], "trunc"))
        return refuse(reading, OUTCOME_SYNTAX, fields[3], "is not a rounding",
                      "expected trunc or floor");

    const Number a = numbers[0], b = numbers[1];
    set_div(job, (Div){a.magnitude, b.magnitude, a.negative, b.negative, floor, remainder,
                       type->value_bits});
    const uint64_t below = smallest_of(type), above = largest_of(type);
    return is_within(reading, fields[0], a, below, above, type->range) &&
           is_within(reading, fields[1], b, below, above, type->range);
}

// The first and last characters of a name such as "uint16" or "u16" tell which type it can be, so
// one comparison is enough.
static inline const IntegerType *plain_type(PlainLine *line, Field field) {
    static const uint8_t width_by_last_digit[256] = {['8'] = 0, ['6'] = 1, ['2'] = 2, ['4'] = 3};
    const bool is_unsigned = *field.text == 'u';
    const unsigned char last = (unsigned char)field.end[-1];
    const IntegerType *type = &integer_types[4 * is_unsigned + width_by_last_digit[last]];

    const size_t length = (size_t)(field.end - field.text);
    const char *name = type->names[length <= 3 ? 2 : 0];
    line->is_plain &= (length >= 1) & (length <= 8) & (last != '\0') &
                      (load_word(field.text, length) == load_word(name, 8));
    return type;
}

// It uses & and | for `and` and `or`, since on mixed input each branch would be mispredicted.
static inline bool read_plain_div(const Line *line, Job *job) {
    const bool remainder = STARTS_WITH(line->text, "mod ");
    if (!(remainder | STARTS_WITH(line->text, "div ")))
        return false;
    PlainLine plain = plain_start(line);
    plain_field(&plain); // that first word
    const Field a = plain_field(&plain);
    const Field b = plain_field(&plain);
    const Field name = plain_field(&plain);
    const size_t rest = (size_t)(line->text + line->length - name.end);
    const bool floor = (rest == 6) & STARTS_WITH(name.end, " floor");
    plain.is_plain &= (rest == 0) | floor | ((rest == 6) & STARTS_WITH(name.end, " trunc"));

    const IntegerType *type = plain_type(&plain, name);
    const uint64_t a_magnitude = plain_number(&plain, a, smallest_of(type), largest_of(type));
    const uint64_t b_magnitude = plain_number(&plain, b, smallest_of(type), largest_of(type));
    set_div(job, (Div){a_magnitude, b_magnitude, *a.text == '-', *b.text == '-', floor, remainder,
                       type->value_bits});
    return plain.is_plain;
}

static void write_div(const Job *job, char text[JOB_TEXT_BYTES]) {
    const Div div = div_of(job);
    const IntegerType *type = integer_types;
    while (type->value_bits != div.value_bits)
        type++;
    snprintf(text, JOB_TEXT_BYTES, "%s %s%" PRIu64 " %s%" PRIu64 " %s %s",
             div.remainder ? "mod" : "div", div.a_negative ? "-" : "", div.a,
             div.b_negative ? "-" : "", div.b, type->names[0], div.floor ? "floor" : "trunc");
}

#endif
