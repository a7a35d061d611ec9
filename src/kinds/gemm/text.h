// A gemm job as a line: reading it and writing it.
#ifndef GEMM_TEXT_H
#define GEMM_TEXT_H

#include "../../text/integer_types.h"
#include "../keys.h"
#include "job.h"

#define GEMM_FORM "gemm R C [K [key1 key2]] [float32|uint32]"

static bool starts_gemm(Field first) {
    return is_word(first, "gemm");
}

static bool parse_gemm(Reading *reading, const Field *fields, size_t count, Job *job) {
    const char *form = "expected " GEMM_FORM;
    fields++, count--;
    Gemm gemm = {.key1 = 1, .key2 = 2, .is_float = true};
    if (count > 0 && starts_with_letter(fields[count - 1])) {
        const Field name = fields[--count];
        const IntegerType *type = find_integer_type(name);
        gemm.is_float = is_word(name, "float32") || is_word(name, "f32");
        if (!gemm.is_float && !(type && type->value_bits == 32))
            return refuse(reading, OUTCOME_SYNTAX, name, "is not a gemm type", form);
    }
    Number numbers[5];
    if (count != 2 && count != 3 && count != 5)
        return refuse_count(reading, fields, count, form);
    if (!take_numbers(reading, fields, count, numbers, form))
        return false;

    const size_t sides = count == 2 ? 2 : 3;
    for (size_t i = 0; i < sides; i++)
        if (!is_within(reading, fields[i], numbers[i], 0, MAX_GEMM_SIDE,
                       "R, C and K run from 0 to 524288"))
            return false;
    gemm.rows = (uint32_t)numbers[0].magnitude;
    gemm.cols = (uint32_t)numbers[1].magnitude;
    gemm.depth = (uint32_t)numbers[sides - 1].magnitude;
    if ((uint64_t)gemm.rows * gemm.cols * gemm.depth > MAX_GEMM_VOLUME)
        return refuse(reading, OUTCOME_OUT_OF_RANGE, reading->culprit, "is too large",
                      "R * C * K may be at most 2^50");
    if (count == 5 && !(take_key(reading, fields[3], numbers[3], &gemm.key1) &&
                        take_key(reading, fields[4], numbers[4], &gemm.key2)))
        return false;
    set_gemm(job, gemm);
    return true;
}

static inline __attribute__((always_inline)) uint32_t plain_side(PlainLine *plain) {
    return (uint32_t)plain_number(plain, plain_field(plain), 0, MAX_GEMM_SIDE);
}

static inline bool read_plain_gemm(const Line *line, Job *job) {
    if (!STARTS_WITH(line->text, "gemm "))
        return false;
    const char *end = line->text + line->length;
    const bool is_uint = STARTS_WITH(end - 7, " uint32");
    end -= is_uint ? 7 : STARTS_WITH(end - 8, " float32") ? 8 : 0;
    PlainLine plain = plain_start(line);
    plain_field(&plain); // that first word
    Gemm gemm = {.key1 = 1, .key2 = 2, .is_float = !is_uint};
    gemm.rows = plain_side(&plain);
    gemm.cols = plain_side(&plain);
    gemm.depth = plain.next <= end ? plain_side(&plain) : gemm.cols;
    if (plain.next <= end) {
        gemm.key1 = plain_key(&plain, plain_field(&plain));
        gemm.key2 = plain_key(&plain, plain_field(&plain));
    }
    set_gemm(job, gemm);
    return plain.is_plain && plain.next == end + 1 &&
           (uint64_t)gemm.rows * gemm.cols * gemm.depth <= MAX_GEMM_VOLUME;
}

static void write_gemm(const Job *job, char text[JOB_TEXT_BYTES]) {
    const Gemm gemm = gemm_of(job);
    snprintf(text, JOB_TEXT_BYTES,
             "gemm %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32 " %s", gemm.rows,
             gemm.cols, gemm.depth, gemm.key1, gemm.key2, gemm.is_float ? "float32" : "uint32");
}

#endif
