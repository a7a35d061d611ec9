// Reading words and integer expressions from a line. The judge evaluates an expression itself, so
// that none ever becomes code.
#ifndef JUDGE_ASSIGNMENT_EXPRESSION_H
#define JUDGE_ASSIGNMENT_EXPRESSION_H

#include "assignment.h"

// Its objection is sticky, so callers read straight through.
typedef struct {
    const char *at;
    const Assignment *assignment;
    const Sides *sides; // or NULL while only the form is checked
    LineNumber line;
    Objection *objection;
    int depth; // of brackets and signs
} Scanner;

typedef struct {
    char text[MAX_NAME];
} Name;

static inline bool is_well(const Scanner *scanner) {
    return !*scanner->objection->words;
}

static char peek(Scanner *scanner) {
    scanner->at += strspn(scanner->at, " \t\f\v");
    return *scanner->at;
}

static bool take(Scanner *scanner, const char *sign) {
    const bool is_there =
        peek(scanner) && starts_with(scanner->at, sign) &&
        !(is_name_character(*sign) && is_name_character(scanner->at[strlen(sign)]));
    scanner->at += is_there ? strlen(sign) : 0;
    return is_there;
}

// Returns false.
static bool expected(Scanner *scanner, const char *wanted) {
    if (line_length((peek(scanner), scanner->at)) == 0)
        return object(scanner->objection, scanner->line, "expected %s, but the line ends", wanted);
    if (*name_lookalike(scanner->at).text)
        return object(scanner->objection, scanner->line, "expected %s, and not %s", wanted,
                      name_lookalike(scanner->at).text);
    return object(scanner->objection, scanner->line, "expected %s, and not '%s'", wanted,
                  quote(scanner->at, strcspn(scanner->at, " \t\r\n")).text);
}

static bool insist(Scanner *scanner, const char *sign, const char *wanted) {
    return take(scanner, sign) || expected(scanner, wanted);
}

// It is empty if there is none.
static Name take_name(Scanner *scanner) {
    Name name = {""};
    size_t length = 0;
    while (!isdigit((unsigned char)peek(scanner)) && is_name_character(scanner->at[length]))
        length++;
    if (length >= MAX_NAME)
        object(scanner->objection, scanner->line, "a name may have %d characters", MAX_NAME - 1);
    memcpy(name.text, scanner->at, min64(length, MAX_NAME - 1));
    scanner->at += length;
    return name;
}

static Wide read_literal(Scanner *scanner) {
    char *end = NULL;
    errno = 0;
    const Wide value = strtoull(scanner->at, &end, strncasecmp(scanner->at, "0x", 2) ? 10 : 16);
    end += strspn(end, "uUlL");
    if (errno)
        object(scanner->objection, scanner->line, "a number overflows 64 bits");
    if (is_name_character(*end) || (end[0] == '.' && end[1] != '.'))
        expected(scanner, "a whole number");
    scanner->at = end;
    return value;
}

// The lines that set the problem keep the assignment's value, whatever a student defines.
static Wide read_macro(Scanner *scanner, const char *name) {
    bool sets_problem = false;
    EACH_VARIABLE (variable, scanner->assignment)
        sets_problem |= !is_room(variable) && !scanner->line.is_students &&
                        variable->line.number == scanner->line.number;
    const char *number = find_macro(scanner->assignment, name, !sets_problem)->number;
    char *end = NULL;
    const long long value = strtoll(number, &end, 0);
    if (end[strspn(end, "uUlL")])
        object(scanner->objection, scanner->line, "%s is %s, which is no whole number", name,
               number);
    return value;
}

static Wide read_size_name(Scanner *scanner) {
    const Name name = take_name(scanner);
    const Variable *size = find_variable(scanner->assignment, name.text);
    if (!*name.text)
        return expected(scanner, "a number or a size");
    if (!size && find_macro(scanner->assignment, name.text, true))
        return read_macro(scanner, name.text);
    if (!size)
        return object(scanner->objection, scanner->line,
                      "unknown name '%s': no earlier line declares it", name.text);
    if (size->role != ROLE_SIZE)
        return object(scanner->objection, scanner->line,
                      "'%s' is not a size, and only sizes can stand in an expression", name.text);
    return scanner->sides ? scanner->sides->of[size->nth_size] : 0;
}

// No value may pass 2^64 either way.
static Wide combine(Scanner *scanner, Wide left, char sign, Wide right) {
    const Wide limit = (Wide)1 << 64;
    if (!scanner->sides || !is_well(scanner))
        return 0;
    if ((sign == '/' || sign == '%') && right == 0)
        return object(scanner->objection, scanner->line, "there is a division by zero");
    const bool is_huge = sign == '*' && __builtin_fabs((double)left * (double)right) > 0x1p65;
    const Wide value = is_huge       ? 2 * limit
                       : sign == '+' ? left + right
                       : sign == '-' ? left - right
                       : sign == '*' ? left * right
                       : sign == '/' ? left / right
                                     : left % right;
    if (value > limit || value < -limit)
        return object(scanner->objection, scanner->line, "an expression overflows 64 bits");
    return value;
}

// NOLINTBEGIN(misc-no-recursion)
static Wide read_sum(Scanner *scanner);

static Wide read_factor(Scanner *scanner) {
    Wide value = 0;
    if (++scanner->depth > 32) {
        object(scanner->objection, scanner->line, "an expression is nested too deeply");
    } else if (take(scanner, "-")) {
        value = -read_factor(scanner);
    } else if (take(scanner, "+")) {
        value = read_factor(scanner);
    } else if (take(scanner, "(")) {
        value = read_sum(scanner);
        insist(scanner, ")", "a closing bracket");
    } else {
        value =
            isdigit((unsigned char)peek(scanner)) ? read_literal(scanner) : read_size_name(scanner);
    }
    scanner->depth--;
    return value;
}

static Wide read_product(Scanner *scanner) {
    Wide value = read_factor(scanner);
    for (char sign; is_well(scanner) && (sign = peek(scanner)) && strchr("*/%", sign);) {
        scanner->at++;
        value = combine(scanner, value, sign, read_factor(scanner));
    }
    return value;
}

static Wide read_sum(Scanner *scanner) {
    Wide value = read_product(scanner);
    for (char sign; is_well(scanner) && (sign = peek(scanner)) && strchr("+-", sign);) {
        scanner->at++;
        value = combine(scanner, value, sign, read_product(scanner));
    }
    return value;
}
// NOLINTEND(misc-no-recursion)

// What has been read since `start`, with single blanks.
static Expression text_since(Scanner *scanner, const char *start) {
    Expression expression = {""};
    size_t length = 0;
    for (; start < scanner->at && length + 1 < sizeof expression.text; start++)
        if (!isspace((unsigned char)*start) || (length > 0 && expression.text[length - 1] != ' '))
            expression.text[length++] = (char)(isspace((unsigned char)*start) ? ' ' : *start);
    if (start < scanner->at)
        object(scanner->objection, scanner->line, "an expression may have %zu characters", length);
    if (length > 0 && expression.text[length - 1] == ' ')
        expression.text[length - 1] = '\0';
    return expression;
}

static Expression take_expression(Scanner *scanner) {
    const char *start = scanner->at;
    read_sum(scanner);
    return text_since(scanner, start);
}

// ---- evaluating ---------------------------------------------------------------------------------

// A scanner for the expressions of one line.
static inline Scanner evaluator(const Assignment *assignment, const Sides *sides, LineNumber line,
                                Objection *objection) {
    return (Scanner){"", assignment, sides, line, objection, 0};
}

static Wide value_of(Scanner *scanner, const Expression *expression) {
    scanner->at = expression->text;
    return read_sum(scanner);
}

// `what` names it if it is out of range, and then `least` is returned.
static uint64_t value_within(Scanner *scanner, const Expression *expression, uint64_t least,
                             uint64_t most, const char *what) {
    const Wide value = value_of(scanner, expression);
    if (value < least)
        object(scanner->objection, scanner->line, "%s %s is below %" PRIu64, what, expression->text,
               least);
    if (value > most)
        object(scanner->objection, scanner->line, "%s %s overflows: it may be %" PRIu64 " at most",
               what, expression->text, most);
    return is_well(scanner) ? (uint64_t)value : least;
}

#endif
