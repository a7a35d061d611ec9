// A line to a job, or to the reason why it is none. Nothing here prints or exits.
//
// Each kind checks all of its syntax before any range, since a syntax error wins.
#ifndef PARSER_H
#define PARSER_H

#include "../text/fields.h"
#include "../core/job.h"

#define DOT_FORM "[dot] N key1 key2"
#define GEMM_FORM "gemm R C [K [key1 key2]] [float32|uint32]"
#define DIV_FORM "div|mod a b dtype [trunc|floor]"

typedef struct {
    Outcome outcome;     // OUTCOME_PENDING for a job
    const char *problem; // what was wrong, as a phrase that follows the culprit
    const char *allowed; // what is allowed instead
    Field culprit;       // one field, or all of them
    Quirk quirk;
} Verdict;

typedef struct {
    char names[3][9];
    uint8_t value_bits;
    bool is_signed;
    const char *range;
} IntegerType;

static const IntegerType integer_types[] = {
    {{"int8", "int8_t", "i8"}, 7, true, "int8 holds -128 to 127"},
    {{"int16", "int16_t", "i16"}, 15, true, "int16 holds -32768 to 32767"},
    {{"int32", "int32_t", "i32"}, 31, true, "int32 holds -2147483648 to 2147483647"},
    {{"int64", "int64_t", "i64"}, 63, true, "int64 holds -2^63 to 2^63 - 1"},
    {{"uint8", "uint8_t", "u8"}, 8, false, "uint8 holds 0 to 255"},
    {{"uint16", "uint16_t", "u16"}, 16, false, "uint16 holds 0 to 65535"},
    {{"uint32", "uint32_t", "u32"}, 32, false, "uint32 holds 0 to 4294967295"},
    {{"uint64", "uint64_t", "u64"}, 64, false, "uint64 holds 0 to 2^64 - 1"},
};

static inline uint64_t largest_of(const IntegerType *type) {
    return UINT64_MAX >> (64 - type->value_bits);
}

// As a magnitude.
static inline uint64_t smallest_of(const IntegerType *type) {
    return (largest_of(type) + 1) * type->is_signed;
}

static const IntegerType *find_integer_type(Field field) {
    for (size_t spelling = 0; spelling < 3; spelling++)
        for (size_t i = 0; i < COUNT_OF(integer_types); i++)
            if (is_word(field, integer_types[i].names[spelling]))
                return &integer_types[i];
    return NULL;
}

// These return false, so that a parser can `return refuse(...)`.
static bool refuse(Verdict *verdict, Outcome outcome, Field culprit, const char *problem,
                   const char *allowed) {
    *verdict = (Verdict){outcome, problem, allowed, culprit, verdict->quirk};
    return false;
}

static bool take_numbers(Verdict *verdict, const Field *fields, size_t count, Number *numbers,
                         const char *allowed) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] = read_number(fields[i]);
        if (!numbers[i].valid)
            return refuse(verdict, OUTCOME_SYNTAX, fields[i], "is not a number", allowed);
        if (numbers[i].hex)
            verdict->quirk = QUIRK_HEX;
    }
    return true;
}

// A wrong count of fields. A broken number is named first, as the likelier cause: "1,2,3".
static bool refuse_count(Verdict *verdict, const Field *fields, size_t count, const char *allowed) {
    for (size_t i = 0; i < count; i++)
        if (!starts_with_letter(fields[i]) && !read_number(fields[i]).valid)
            return refuse(verdict, OUTCOME_SYNTAX, fields[i], "is not a number", allowed);
    return refuse(verdict, OUTCOME_SYNTAX, verdict->culprit, "has the wrong number of fields",
                  allowed);
}

// Whether the field's number lies in -below..above.
static bool is_within(Verdict *verdict, Field field, Number number, uint64_t below, uint64_t above,
                      const char *allowed) {
    return (!number.huge && number.magnitude <= (number.negative ? below : above)) ||
           refuse(verdict, OUTCOME_OUT_OF_RANGE, field, "is out of range", allowed);
}

static bool take_key(Verdict *verdict, Field field, Number number, uint32_t *key) {
    *key = (uint32_t)(number.negative ? 0 - number.magnitude : number.magnitude);
    return is_within(verdict, field, number, MOST_NEGATIVE_KEY, UINT32_MAX,
                     "a key runs from -2147483648 to 4294967295");
}

static bool parse_dot(Verdict *verdict, const Field *fields, size_t count, Dot *dot) {
    const char *form = "expected " DOT_FORM;
    Number numbers[3];
    if (count != 3)
        return refuse_count(verdict, fields, count, form);
    if (!take_numbers(verdict, fields, 3, numbers, form))
        return false;
    dot->length = numbers[0].magnitude;
    return is_within(verdict, fields[0], numbers[0], 0, MAX_DOT_LENGTH,
                     "N runs from 0 to 4294967296") &&
           take_key(verdict, fields[1], numbers[1], &dot->key1) &&
           take_key(verdict, fields[2], numbers[2], &dot->key2);
}

static bool parse_gemm(Verdict *verdict, const Field *fields, size_t count, Gemm *gemm) {
    const char *form = "expected " GEMM_FORM;
    *gemm = (Gemm){.key1 = 1, .key2 = 2, .is_float = true};
    if (count > 0 && starts_with_letter(fields[count - 1])) {
        const Field name = fields[--count];
        const IntegerType *type = find_integer_type(name);
        gemm->is_float = is_word(name, "float32") || is_word(name, "f32");
        if (!gemm->is_float && !(type && type->value_bits == 32))
            return refuse(verdict, OUTCOME_SYNTAX, name, "is not a gemm type", form);
    }
    Number numbers[5];
    if (count != 2 && count != 3 && count != 5)
        return refuse_count(verdict, fields, count, form);
    if (!take_numbers(verdict, fields, count, numbers, form))
        return false;

    const size_t sides = count == 2 ? 2 : 3;
    for (size_t i = 0; i < sides; i++)
        if (!is_within(verdict, fields[i], numbers[i], 0, MAX_GEMM_SIDE,
                       "R, C and K run from 0 to 524288"))
            return false;
    gemm->rows = (uint32_t)numbers[0].magnitude;
    gemm->cols = (uint32_t)numbers[1].magnitude;
    gemm->depth = (uint32_t)numbers[sides - 1].magnitude;
    if ((uint64_t)gemm->rows * gemm->cols * gemm->depth > MAX_GEMM_VOLUME)
        return refuse(verdict, OUTCOME_OUT_OF_RANGE, verdict->culprit, "is too large",
                      "R * C * K may be at most 2^50");
    return count < 5 || (take_key(verdict, fields[3], numbers[3], &gemm->key1) &&
                         take_key(verdict, fields[4], numbers[4], &gemm->key2));
}

static bool parse_div(Verdict *verdict, const Field *fields, size_t count, bool remainder,
                      Div *div) {
    const char *form = "expected " DIV_FORM;
    Number numbers[2];
    if (count != 3 && count != 4)
        return refuse_count(verdict, fields, count, form);
    if (!take_numbers(verdict, fields, 2, numbers, form))
        return false;
    const IntegerType *type = find_integer_type(fields[2]);
    if (!type)
        return refuse(verdict, OUTCOME_SYNTAX, fields[2], "is not an integer type",
                      "dtype is int8, int16, int32, int64, uint8, uint16, uint32 or uint64");
    const bool floor = count == 4 && is_word(fields[3], "floor");
    if (count == 4 && !floor && !is_word(fields[3], "trunc"))
        return refuse(verdict, OUTCOME_SYNTAX, fields[3], "is not a rounding",
                      "expected trunc or floor");

    const Number a = numbers[0], b = numbers[1];
    *div =
        (Div){a.magnitude, b.magnitude, a.negative, b.negative, floor, remainder, type->value_bits};
    const uint64_t below = smallest_of(type), above = largest_of(type);
    return is_within(verdict, fields[0], a, below, above, type->range) &&
           is_within(verdict, fields[1], b, below, above, type->range);
}

// Returns false for a line with no fields, which prints nothing. Otherwise `job` is set or the
// verdict says why not.
static bool parse_line(const Line *line, Job *job, Verdict *verdict) {
    *verdict = (Verdict){.culprit = {line->text, line->text + line->length}};
    if (line->length > MAX_LINE_BYTES) {
        refuse(verdict, OUTCOME_TOO_LONG, verdict->culprit, "is too long",
               "a line holds at most 4096 bytes");
        return true;
    }
    Field fields[MAX_FIELDS];
    const size_t count = split_line(line, fields, &verdict->quirk);
    if (count == 0)
        return false;

    verdict->culprit = (Field){fields[0].text, fields[count - 1].end};
    const bool is_mod = is_word(fields[0], "mod");
    if (is_mod || is_word(fields[0], "div")) {
        job->kind = KIND_DIV;
        parse_div(verdict, fields + 1, count - 1, is_mod, &job->as.div);
    } else if (is_word(fields[0], "gemm")) {
        job->kind = KIND_GEMM;
        parse_gemm(verdict, fields + 1, count - 1, &job->as.gemm);
    } else if (is_word(fields[0], "dot")) {
        job->kind = KIND_DOT;
        verdict->quirk = QUIRK_WORD_DOT;
        parse_dot(verdict, fields + 1, count - 1, &job->as.dot);
    } else if (read_number(fields[0]).valid) {
        job->kind = KIND_DOT;
        parse_dot(verdict, fields, count, &job->as.dot);
    } else {
        refuse(verdict, OUTCOME_SYNTAX, fields[0], "does not start a job",
               "expected " DOT_FORM ", or " GEMM_FORM ", or " DIV_FORM);
    }
    return true;
}

#endif
