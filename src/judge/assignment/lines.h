// Reading the `#pragma clbatch` lines of an assignment's file, or of a student's.
#ifndef JUDGE_ASSIGNMENT_LINES_H
#define JUDGE_ASSIGNMENT_LINES_H

#include "expression.h"

// A number with a point or an exponent, or else an expression.
static Expression take_bound(Scanner *scanner, Variable *variable) {
    const char *start = (peek(scanner), scanner->at), *digits = start + strspn(start, "+-");
    const char *after = digits + strspn(digits, "0123456789");
    const bool has_point = after[0] == '.' && after[1] != '.';
    if (!has_point && (after == digits || tolower((unsigned char)*after) != 'e'))
        return take_expression(scanner);
    char *end = NULL;
    const double value = strtod(start, &end);
    scanner->at = end + (*end == 'f');
    variable->has_fractions = true;
    if (!variable->type->is_real)
        object(scanner->objection, scanner->line, "the bounds of %s must be whole numbers",
               variable->name);
    else if (end == start)
        expected(scanner, "a number");
    else if (!(__builtin_fabs(value) <= (variable->type->bytes == 4 ? 3.4028235e38 : 8e307)))
        object(scanner->objection, scanner->line, "the range of %s overflows %s", variable->name,
               variable->type->name);
    return text_since(scanner, start);
}

static void read_range(Scanner *scanner, Variable *variable) {
    if (line_length((peek(scanner), scanner->at)) == 0)
        expected(scanner, "a range such as 1..100");
    variable->low = take_bound(scanner, variable);
    insist(scanner, "..", "the two dots of a range such as 1..100");
    variable->high = take_bound(scanner, variable);
    if (variable->role != ROLE_SIZE)
        return;
    if (take(scanner, "step"))
        variable->step = take_expression(scanner);
    else
        variable->is_doubling = take(scanner, "doubling");
    if (take(scanner, "timed"))
        variable->timed = take_expression(scanner);
}

static const ScalarType *take_type(Scanner *scanner) {
    const Name name = take_name(scanner);
    const ScalarType *type = find_scalar_type(name.text);
    if (!*name.text)
        expected(scanner, "a type");
    else if (!type)
        object(scanner->objection, scanner->line,
               "unknown type '%s': it must be char, uchar, short, ushort, int, uint, long, ulong, "
               "float or double",
               name.text);
    return type ? type : SIZE_TYPE;
}

// A student's scratch or local array takes the place of the assignment's of that name.
static void add_variable(Scanner *scanner, Assignment *assignment, Variable variable) {
    const Variable *old = find_variable(assignment, variable.name);
    variable.nth_size = assignment->size_count;
    if (old && is_room(old) && variable.line.is_students && !old->line.is_students)
        assignment->variables[index_of(assignment, old)] = variable;
    else if (old || find_macro(assignment, variable.name, true))
        object(scanner->objection, scanner->line, "'%s' is declared twice", variable.name);
    else if (assignment->variable_count == MAX_VARIABLES ||
             (variable.role == ROLE_SIZE && assignment->size_count == MAX_SIZES))
        object(scanner->objection, scanner->line, "there may be %d sizes, and %d names in all",
               MAX_SIZES, MAX_VARIABLES);
    else
        assignment->variables[assignment->variable_count++] = variable;
    assignment->size_count += is_well(scanner) && variable.role == ROLE_SIZE;
}

static void read_variable(Scanner *scanner, Assignment *assignment, Role role) {
    Variable variable = {.line = scanner->line, .role = role};
    variable.type = role == ROLE_SIZE ? SIZE_TYPE : take_type(scanner);
    memcpy(variable.name, take_name(scanner).text, MAX_NAME);
    if (!*variable.name)
        expected(scanner, "a name");
    while (role != ROLE_SIZE && variable.rank < MAX_RANK && take(scanner, "[")) {
        variable.lengths[variable.rank++] = take_expression(scanner);
        insist(scanner, "]", "a closing ]");
    }
    if (role > ROLE_IN && variable.rank == 0)
        expected(scanner, "a length in brackets, such as [n] or [1]");
    if (role <= ROLE_INOUT)
        read_range(scanner, &variable);
    if ((role == ROLE_OUT || role == ROLE_SCRATCH) && take(scanner, "="))
        variable.starts_at_zero = insist(scanner, "0", "0 after the =");
    if (is_well(scanner))
        add_variable(scanner, assignment, variable);
}

static Expression take_argument(Scanner *scanner) {
    const char *start = scanner->at;
    const Variable *variable = find_variable(scanner->assignment, take_name(scanner).text);
    if (variable && variable->role != ROLE_SIZE && (peek(scanner) == ',' || peek(scanner) == ')'))
        return text_since(scanner, start);
    scanner->at = start;
    return take_expression(scanner);
}

// Returns how many there are.
static size_t read_extents(Scanner *scanner, Expression extents[3]) {
    size_t count = 0;
    do
        extents[count++] = take_expression(scanner);
    while (count < 3 && take(scanner, ","));
    return count;
}

// A student's first launch takes the place of all the assignment's.
static void read_launch(Scanner *scanner, Assignment *assignment) {
    if (scanner->line.is_students && !assignment->launches[0].line.is_students)
        assignment->launch_count = 0;
    if (assignment->launch_count == MAX_LAUNCHES) {
        object(scanner->objection, scanner->line, "there may be %d launches", MAX_LAUNCHES);
        return;
    }
    LaunchLine *launch = &assignment->launches[assignment->launch_count++];
    *launch = (LaunchLine){.line = scanner->line};
    memcpy(launch->kernel, take_name(scanner).text, MAX_NAME);
    if (!*launch->kernel)
        expected(scanner, "a kernel's name");
    insist(scanner, "(", "the kernel's arguments in brackets");
    for (bool has_more = peek(scanner) != ')'; has_more && launch->argument_count < MAX_ARGUMENTS;
         has_more = take(scanner, ","))
        launch->arguments[launch->argument_count++] = take_argument(scanner);
    insist(scanner, ")", "a comma or a closing bracket");
    insist(scanner, "over", "'over' and the number of work-items");
    launch->dimensions = read_extents(scanner, launch->extents);
    if (take(scanner, "group"))
        launch->group_dimensions = read_extents(scanner, launch->group);
    if (launch->group_dimensions > launch->dimensions)
        object(scanner->objection, scanner->line, "the group has more dimensions than the launch");
}

static void read_tolerance(Scanner *scanner, Assignment *assignment) {
    double *const parts[] = {&assignment->tolerance.absolute, &assignment->tolerance.relative};
    if (assignment->has_tolerance)
        object(scanner->objection, scanner->line, "there is a tolerance already");
    assignment->has_tolerance = true;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char *end = NULL;
        if (!isdigit((unsigned char)peek(scanner)) && peek(scanner) != '.') {
            expected(scanner, "two numbers of 0 or more: the absolute and the relative tolerance");
            return;
        }
        *parts[i] = strtod(scanner->at, &end);
        scanner->at = end + (*end == 'f');
    }
    if (!take(scanner, "share"))
        return;
    char *end = NULL;
    assignment->share_outside = strtod((peek(scanner), scanner->at), &end);
    if (end == scanner->at || !(assignment->share_outside >= 0 && assignment->share_outside < 1))
        expected(scanner, "a share from 0 to below 1, such as 0.01");
    scanner->at = end;
}

// Only a name and a plain number are read, so nothing else can reach the compiler.
static void read_define(Scanner *scanner, Assignment *assignment) {
    Macro macro = {.line = scanner->line};
    memcpy(macro.name, take_name(scanner).text, MAX_NAME);
    const char *start = (peek(scanner), scanner->at), *digits = start + (*start == '-');
    const Macro *old = find_macro(assignment, macro.name, true);
    char *end = NULL;
    (void)strtod(start, &end);
    end += strspn(end, "uUlLfF");
    if (!*macro.name)
        expected(scanner, "a name");
    else if (!isdigit((unsigned char)digits[*digits == '.']) || is_name_character(*end) ||
             end - start >= (int)sizeof macro.number)
        expected(scanner, "a number, such as 16 or 0.5f");
    else if (find_variable(assignment, macro.name) ||
             (old && old->line.is_students == macro.line.is_students))
        object(scanner->objection, scanner->line, "'%s' is declared twice", macro.name);
    else if (assignment->macro_count == MAX_MACROS)
        object(scanner->objection, scanner->line, "there may be %d define lines", MAX_MACROS);
    if (!is_well(scanner))
        return;
    memcpy(macro.number, start, (size_t)(end - start));
    assignment->macros[assignment->macro_count++] = macro;
    scanner->at = end;
}

static void read_speeds(Scanner *scanner, Assignment *assignment) {
    Speeds *speeds = &assignment->speeds;
    do {
        peek(scanner);
        const double seconds = take_time(&scanner->at);
        if (seconds == 0)
            expected(scanner, WANTED_TIME);
        else if (speeds->count == MAX_SPEEDS)
            object(scanner->objection, scanner->line, "there may be %d speeds", MAX_SPEEDS);
        else
            speeds->seconds[speeds->count++] = seconds;
    } while (is_well(scanner) && (take(scanner, ",") || !strchr(";\r\n", peek(scanner))));
}

typedef void LineReader(Scanner *scanner, Assignment *assignment);

// The lines that declare no variable.
static const struct {
    const char *word;
    LineReader *read;
    bool is_for_students;
} other_lines[] = {{"launch", read_launch, true},
                   {"define", read_define, true},
                   {"speed", read_speeds, false},
                   {"tolerance", read_tolerance, false}};

static size_t find_other_line(const char *word) {
    size_t nth = 0;
    while (nth < COUNT_OF(other_lines) && strcmp(word, other_lines[nth].word) != 0)
        nth++;
    return nth;
}

static size_t find_role(const char *word) {
    size_t role = 0;
    while (role < COUNT_OF(role_names) && strcmp(word, role_names[role]) != 0)
        role++;
    return role;
}

static void read_pragma(Scanner *scanner, Assignment *assignment) {
    const Name word = take_name(scanner);
    const size_t role = find_role(word.text);
    const size_t other = find_other_line(word.text);
    const bool is_other = other < COUNT_OF(other_lines);
    if (scanner->line.is_students &&
        (role < ROLE_SCRATCH || (is_other && !other_lines[other].is_for_students)))
        object(scanner->objection, scanner->line,
               "only the assignment may have '%s' lines; a solution may have launch, define, "
               "scratch and "
               "local",
               word.text);
    else if (role < COUNT_OF(role_names))
        read_variable(scanner, assignment, (Role)role);
    else if (is_other)
        other_lines[other].read(scanner, assignment);
    else if (*word.text)
        object(scanner->objection, scanner->line,
               "unknown word '%s': it must be size, in, inout, out, scratch, local, launch, "
               "define, speed or "
               "tolerance",
               word.text);
    else
        expected(scanner, "a word such as size, in, out or launch");
    take(scanner, ";");
    if (line_length((peek(scanner), scanner->at)) > 0)
        expected(scanner, "the end of the line");
}

// Takes "#pragma clbatch". A compiler would skip a misspelt one in silence, so that is refused.
static bool take_pragma(Scanner *scanner) {
    if (!take(scanner, "#"))
        return false;
    Objection ignored = {0};
    Scanner ahead = *scanner;
    ahead.objection = &ignored;
    const Name first = take_name(&ahead), second = take_name(&ahead);
    scanner->at = ahead.at;
    const Name third = take_name(&ahead);
    const bool is_pragma = strcmp(first.text, "pragma") == 0;
    if (is_pragma && strcmp(second.text, "clbatch") == 0)
        return true;
    const bool has_our_word = find_role(third.text) < COUNT_OF(role_names) ||
                              find_other_line(third.text) < COUNT_OF(other_lines);
    if (is_pragma && !*second.text && line_has(scanner->at, "clbatch"))
        return expected(scanner, "the word clbatch");
    if (has_our_word && (is_pragma || strcmp(second.text, "clbatch") == 0))
        object(scanner->objection, scanner->line, "'#%s %s' must be spelt '#pragma clbatch'",
               first.text, second.text);
    return false;
}

static bool read_lines_with(LineReader *read, Assignment *assignment, const char *text,
                            bool is_students, Objection *objection) {
    text = skip_byte_order_mark(text);
    char *code = blank_uncompiled(text);
    const char *counted = text; // the start of the line that has the scanner's number
    Scanner scanner = evaluator(assignment, NULL, (LineNumber){1, is_students}, objection);
    for (const char *line = code; *line && is_well(&scanner); line = next_line(line)) {
        const char *start = text + (line - code) + strspn(line, " \t");
        for (; *counted && next_line(counted) <= start; counted = next_line(counted))
            scanner.line.number++;
        scanner.at = line;
        if (take_pragma(&scanner))
            read(&scanner, assignment);
    }
    free(code);
    return is_well(&scanner);
}

// Adds the lines of `text` to the assignment. Returns whether they are all well formed.
static bool read_lines(Assignment *assignment, const char *text, bool is_students,
                       Objection *objection) {
    return read_lines_with(read_pragma, assignment, text, is_students, objection);
}

static void read_if_define(Scanner *scanner, Assignment *assignment) {
    if (take(scanner, "define"))
        read_define(scanner, assignment);
}

// The macros for a student's kernel, as a compiler takes them, to be freed. They are needed before
// the build, which shows what built-in assignment it is for; `course` is then NULL.
static Text write_macros(const Assignment *course, const char *kernel, Objection *objection) {
    Assignment *own = NEW(Assignment);
    Text options = {0};
    if (course)
        *own = *course;
    read_lines_with(read_if_define, own, kernel, true, objection);
    for (const Macro *macro = own->macros; macro < own->macros + own->macro_count; macro++)
        if (find_macro(own, macro->name, true) == macro)
            add_text(&options, " -D%s=%s", macro->name, macro->number);
    free(own);
    return options;
}

#endif
