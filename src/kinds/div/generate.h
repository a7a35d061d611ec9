// Test lines for div and mod. generator.h says what must never change.
#ifndef DIV_GENERATE_H
#define DIV_GENERATE_H

#include "text.h"

static const Sizes div_sizes = {1, UINT64_MAX, UINT64_MAX, ""}; // a div has no size

// Every bit length is equally likely, and one operand in eight is an extreme of its type.
static uint64_t draw_operand(Generator *generator, const IntegerType *type, bool *negative) {
    const uint64_t choice = draw(&generator->state);
    *negative = type->is_signed && choice & 1;
    const uint64_t top_bit = UINT64_C(1) << (choice >> 8) % type->value_bits;
    const uint64_t magnitude = top_bit | (draw(&generator->state) & (top_bit - 1));
    return (choice >> 1) % 8 == 0 ? largest_of(type) + *negative : magnitude;
}

static void generate_div(Generator *generator, uint64_t nth, char text[JOB_TEXT_BYTES]) {
    static const char *const edges[] = {
        "div 16777217 1 int32 trunc",
        "div 9007199254740993 1 int64 trunc",
        "div -7 2 int32 trunc",
        "div -7 2 int32 floor",
        "mod -7 2 int32 trunc",
        "mod 7 -2 int16 floor",
        "div 18446744073709551615 2 uint64 trunc",
        "div 4294967295 7 uint32 floor",
        "div 5 0 int32 trunc",
        "div -2147483648 -1 int32 trunc",
        "mod -9223372036854775808 -1 int64 trunc",
        "div -128 -1 int8 floor",
        "div -8 2 int8 floor",
        "div -7 -2 int64 floor",
        "div -1 3 int16 trunc",
        "div 255 2 uint8 trunc",
        "mod 65535 256 uint16 floor",
        "mod 0 0 uint8 floor",
        "div 1073741825 1 int32 floor",
        "div -9223372036854775808 1 int64 floor",
        "div -9223372036854775808 -1 int64 trunc",
        "mod 9223372036854775807 9007199254740993 int64 floor",
        "mod 9223372036854775806 9223372036854775807 int64 floor",
        "div 18446744073709551614 18446744073709551615 uint64 floor",
    };
    if (nth < COUNT_OF(edges)) {
        snprintf(text, JOB_TEXT_BYTES, "%s", edges[nth]);
        return;
    }
    const uint64_t choice = draw(&generator->state);
    const IntegerType *type = &integer_types[choice % COUNT_OF(integer_types)];
    Div div = {
        .remainder = choice >> 8 & 1, .floor = choice >> 9 & 1, .value_bits = type->value_bits};
    div.a = draw_operand(generator, type, &div.a_negative);
    div.b = draw_operand(generator, type, &div.b_negative);
    Job job;
    set_div(&job, div);
    write_div(&job, text);
}

#endif
