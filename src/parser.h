// A line to a job, or to the reason why it is none. Nothing here prints or exits.
//
// Each kind checks all of its syntax before any range, since a syntax error wins.
#ifndef PARSER_H
#define PARSER_H

#include "fields.h"
#include "job.h"

#define DOT_FORM "[dot] N key1 key2"
#define GEMM_FORM "gemm R C [K [key1 key2]] [float32|uint32]"
#define DIV_FORM "div|mod a b dtype [trunc|floor]"

typedef struct {
    Outcome outcome;        // OUTCOME_PENDING for a job
    const char *problem;    // what was wrong, as a phrase that follows the culprit
    const char *allowed;    // what is allowed instead
    const char *text, *end; // the culprit: one field, or all of them
    bool malformed;         // the culprit is neither a number nor a word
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

#define IS_WORD(field, literal)                                                                    \
    ((field)->type == FIELD_WORD && (field)->value == load_eight(literal "\0\0\0\0\0\0\0"))

static inline uint64_t largest_of(const IntegerType *type) {
    return UINT64_MAX >> (64 - type->value_bits);
}

// Looks at every name, because a branch on which one matched would be mispredicted.
static inline const IntegerType *find_integer_type(const Field *field) {
    size_t found = 0;
    for (size_t spelling = 0; spelling < 3 && !found; spelling++) {
#pragma GCC unroll 8
        for (size_t i = 0; i < COUNT_OF(integer_types); i++)
            found |= (i + 1) * (field->value == load_eight(integer_types[i].names[spelling]));
    }
    return found && field->type == FIELD_WORD ? &integer_types[found - 1] : NULL;
}

// These return false, so that a parser can `return refuse(...)`.
static bool refuse(Verdict *verdict, Outcome outcome, const Field *culprit, const char *problem,
                   const char *allowed) {
    verdict->outcome = outcome;
    verdict->problem = problem;
    verdict->allowed = allowed;
    if (culprit) {
        verdict->text = culprit->text;
        verdict->end = culprit->end;
        verdict->malformed = culprit->type == FIELD_MALFORMED;
    }
    return false;
}

// A wrong count of fields. A malformed field is named first, as the likelier cause: "1,2,3".
static bool refuse_count(Verdict *verdict, const Field *fields, size_t count, const char *allowed) {
    for (size_t i = 0; i < count; i++)
        if (fields[i].type == FIELD_MALFORMED)
            return refuse(verdict, OUTCOME_SYNTAX, &fields[i], "is not a number", allowed);
    return refuse(verdict, OUTCOME_SYNTAX, NULL, "has the wrong number of fields", allowed);
}

static inline bool are_numbers(Verdict *verdict, const Field *fields, size_t count,
                               const char *allowed) {
    for (size_t i = 0; i < count; i++)
        if (fields[i].type != FIELD_NUMBER)
            return refuse(verdict, OUTCOME_SYNTAX, &fields[i], "is not a number", allowed);
    return true;
}

// Whether the field lies in -below..above.
static inline bool is_within(Verdict *verdict, const Field *field, uint64_t below, uint64_t above,
                             const char *allowed) {
    if (!field->huge && field->value <= (field->negative ? below : above))
        return true;
    return refuse(verdict, OUTCOME_OUT_OF_RANGE, field, "is out of range", allowed);
}

static inline bool take_key(Verdict *verdict, const Field *field, uint32_t *key) {
    *key = (uint32_t)(field->negative ? 0 - field->value : field->value);
    return is_within(verdict, field, UINT64_C(1) << 31, UINT32_MAX,
                     "a key runs from -2147483648 to 4294967295");
}

static inline bool parse_dot(Verdict *verdict, const Field *fields, size_t count, Dot *dot) {
    const char *form = "expected " DOT_FORM;
    if (count != 3)
        return refuse_count(verdict, fields, count, form);
    dot->length = fields[0].value;
    return are_numbers(verdict, fields, 3, form) &&
           is_within(verdict, &fields[0], 0, MAX_DOT_LENGTH, "N runs from 0 to 4294967296") &&
           take_key(verdict, &fields[1], &dot->key1) && take_key(verdict, &fields[2], &dot->key2);
}

static bool parse_gemm(Verdict *verdict, const Field *fields, size_t count, Gemm *gemm) {
    const char *form = "expected " GEMM_FORM;
    *gemm = (Gemm){.key1 = 1, .key2 = 2, .is_float = true};
    if (count > 0 && fields[count - 1].type == FIELD_WORD) {
        const Field *name = &fields[--count];
        const IntegerType *type = find_integer_type(name);
        gemm->is_float = IS_WORD(name, "float32") || IS_WORD(name, "f32");
        if (!gemm->is_float && !(type && type->value_bits == 32))
            return refuse(verdict, OUTCOME_SYNTAX, name, "is not a gemm type", form);
    }
    if (count != 2 && count != 3 && count != 5)
        return refuse_count(verdict, fields, count, form);
    if (!are_numbers(verdict, fields, count, form))
        return false;

    const size_t sides = count == 2 ? 2 : 3;
    for (size_t i = 0; i < sides; i++)
        if (!is_within(verdict, &fields[i], 0, MAX_GEMM_SIDE, "R, C and K run from 0 to 524288"))
            return false;
    gemm->rows = (uint32_t)fields[0].value;
    gemm->cols = (uint32_t)fields[1].value;
    gemm->depth = (uint32_t)fields[sides - 1].value;
    if ((uint64_t)gemm->rows * gemm->cols * gemm->depth > MAX_GEMM_VOLUME)
        return refuse(verdict, OUTCOME_OUT_OF_RANGE, NULL, "is too large",
                      "R * C * K may be at most 2^50");
    return count < 5 || (take_key(verdict, &fields[3], &gemm->key1) &&
                         take_key(verdict, &fields[4], &gemm->key2));
}

static inline bool parse_div(Verdict *verdict, const Field *fields, size_t count, bool remainder,
                             Div *div) {
    const char *form = "expected " DIV_FORM;
    if (count != 3 && count != 4)
        return refuse_count(verdict, fields, count, form);
    if (!are_numbers(verdict, fields, 2, form))
        return false;
    const IntegerType *type = find_integer_type(&fields[2]);
    if (!type)
        return refuse(verdict, OUTCOME_SYNTAX, &fields[2], "is not an integer type",
                      "dtype is int8, int16, int32, int64, uint8, uint16, uint32 or uint64");
    const bool floor = count == 4 && IS_WORD(&fields[3], "floor");
    if (count == 4 && !(floor | IS_WORD(&fields[3], "trunc")))
        return refuse(verdict, OUTCOME_SYNTAX, &fields[3], "is not a rounding",
                      "expected trunc or floor");

    *div = (Div){fields[0].value, fields[1].value, fields[0].negative, fields[1].negative,
                 floor,           remainder,       type->value_bits};
    const uint64_t above = largest_of(type), below = (above + 1) * type->is_signed;
    return is_within(verdict, &fields[0], below, above, type->range) &&
           is_within(verdict, &fields[1], below, above, type->range);
}

// Returns false for a line with no fields, which prints nothing. Otherwise `job` is set or the
// verdict says why not.
static inline bool parse_line(const Line *line, Job *job, Verdict *verdict) {
    *verdict = (Verdict){.text = line->text, .end = line->text + line->length};
    if (line->length > MAX_LINE_BYTES) {
        refuse(verdict, OUTCOME_TOO_LONG, NULL, "is too long", "a line holds at most 4096 bytes");
        return true;
    }
    Fields fields;
    split_fields(line, &fields);
    verdict->quirk = fields.quirk;
    if (fields.count == 0)
        return false;

    const Field *first = &fields.at[0];
    const size_t rest = fields.count - 1;
    verdict->text = first->text;
    verdict->end = fields.at[rest].end;
    if (first->type == FIELD_NUMBER) {
        job->kind = KIND_DOT;
        parse_dot(verdict, first, fields.count, &job->as.dot);
    } else if (IS_WORD(first, "div") | IS_WORD(first, "mod")) {
        job->kind = KIND_DIV;
        parse_div(verdict, first + 1, rest, IS_WORD(first, "mod"), &job->as.div);
    } else if (IS_WORD(first, "gemm")) {
        job->kind = KIND_GEMM;
        parse_gemm(verdict, first + 1, rest, &job->as.gemm);
    } else if (IS_WORD(first, "dot")) {
        job->kind = KIND_DOT;
        verdict->quirk = QUIRK_WORD_DOT;
        parse_dot(verdict, first + 1, rest, &job->as.dot);
    } else {
        refuse(verdict, OUTCOME_SYNTAX, first, "does not start a job",
               "expected " DOT_FORM ", or " GEMM_FORM ", or " DIV_FORM);
    }
    return true;
}

#endif
