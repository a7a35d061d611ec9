// A course's `reference`: checking its parameters, building it with gcc, and running it. It runs in
// a process of its own for each problem, so its crash or hang can be told and harms nothing.
#ifndef JUDGE_ASSIGNMENT_REFERENCE_H
#define JUDGE_ASSIGNMENT_REFERENCE_H

#include "../run/process.h"
#include "assignment.h"

static const char reference_prelude[] =
    "#include <math.h>\n#include <stdint.h>\n#include <stdlib.h>\n"
    "#include <string.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"
    "typedef unsigned char uchar;\ntypedef unsigned short ushort;\n"
    "typedef unsigned int uint;\ntypedef unsigned long ulong;\n"
    "#define main clbatch_unused_main\n";

// A problem's memory starts with the offsets that the program needs. Whatever a function may not
// change, it gets in a private view of that memory.
typedef struct {
    uint64_t sent[MAX_VARIABLES], expected[MAX_VARIABLES];
} Offsets;

static const char reference_main[] =
    "#undef main\nint main(void) {\n"
    "    const size_t size = lseek(0, 0, SEEK_END);\n"
    "    char *shared = mmap(0, size, PROT_READ | PROT_WRITE, MAP_SHARED, 0, 0);\n"
    "    char *own = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, 0, 0);\n"
    "    const uint64_t *sent = (uint64_t *)shared, *expected = sent + %d;\n"
    "    if (shared == MAP_FAILED || own == MAP_FAILED)\n"
    "        return 1;\n";

// ---- its parameters -----------------------------------------------------------------------------

static Text wanted_parameters(const Assignment *assignment) {
    Text list = {0};
    EACH_VARIABLE (variable, assignment)
        if (!is_room(variable))
            add_text(&list, "%s%s%s %s%s", list.length ? ", " : "",
                     variable->role == ROLE_IN && variable->rank ? "const " : "",
                     variable->type->name, variable->rank ? "*" : "", variable->name);
    return list;
}

// `text` is a parameter as gcc writes it, such as "const float (*a)[]". A type with a name of the
// instructor's own is taken on trust. A name may be any but another variable's.
static bool suits_variable(char *text, const Assignment *assignment, const Variable *variable) {
    const bool is_pointer = strchr(text, '*') != NULL;
    char type_name[MAX_NAME] = "", *rest = NULL;
    const char *name = "";
    text[strcspn(text, "[")] = '\0';
    for (const char *word; (word = strtok_r(rest ? NULL : text, " *()", &rest));) {
        if (strcmp(word, "const") == 0 || strcmp(word, "volatile") == 0)
            continue;
        append(type_name, sizeof type_name, "%s%s", *type_name && *name ? " " : "", name);
        name = word;
    }
    const ScalarType *type = find_scalar_type(type_name);
    const Variable *namesake = find_variable(assignment, name);
    return is_pointer == (variable->rank > 0) && (!namesake || namesake == variable) &&
           (!type || type == variable->type ||
            (variable->role == ROLE_SIZE && !type->is_real && type->bytes >= 4));
}

// gcc's -aux-info gives a line for each function: /* FILE:LINE:NF */ void name (PARAMETERS);
// Returns the line at which the function is defined, or 0 if it is not.
static uint32_t check_function(const Assignment *assignment, const char *prototypes,
                               const char *name, Objection *objection) {
    char start[MAX_NAME] = "";
    append(start, sizeof start, " %s (", name);
    const char *line = prototypes;
    while (*line && !(line_has(line, start) && line_has(line, "F */ ")))
        line = next_line(line);
    if (!*line)
        return 0;
    const char *number = strstr(line, "F */ ") - 3, *first = strstr(number, start) + strlen(start);
    while (isdigit((unsigned char)number[-1]))
        number--;
    const LineNumber place = {(uint32_t)strtoul(number, NULL, 10), false};

    char *list = or_give_up(strndup(first, strcspn(first, ";") - 1)), *rest = list;
    bool is_right = true;
    EACH_VARIABLE (variable, assignment)
        if (!is_room(variable))
            is_right = is_right && rest && suits_variable(strsep(&rest, ","), assignment, variable);
    const Text wanted = wanted_parameters(assignment);
    if (!is_right || rest)
        object(objection, place,
               "%s has other parameters than the lines above it; it must take (%s)", name,
               text_of(&wanted));
    free(wanted.bytes);
    free(list);
    return place.number;
}

// ---- building -----------------------------------------------------------------------------------

static void write_call(Text *code, const Assignment *assignment, bool is_prepare) {
    const char *comma = "";
    add_text(code, "    %s(", is_prepare ? "prepare" : "reference");
    EACH_VARIABLE (variable, assignment) {
        if (is_room(variable))
            continue;
        const bool is_result = is_prepare ? variable->role != ROLE_OUT : is_output(variable);
        add_text(code, "%s%s(%s *)(%s + %s[%zu])", comma, variable->rank ? "" : "*",
                 variable->rank ? "void" : variable->type->name, is_result ? "shared" : "own",
                 is_result && !is_prepare ? "expected" : "sent", index_of(assignment, variable));
        comma = ", ";
    }
    add_text(code, ");\n");
}

// An output's expected values lie straight after those that are sent, and start as a copy of them.
static Text write_main(const Assignment *assignment, bool has_prepare) {
    Text code = {0};
    add_text(&code, reference_main, MAX_VARIABLES);
    if (has_prepare)
        write_call(&code, assignment, true);
    add_text(&code, "    madvise(own, size, MADV_DONTNEED);\n"); // the view forgets its changes
    EACH_VARIABLE (variable, assignment) {
        const size_t i = index_of(assignment, variable);
        if (is_output(variable))
            add_text(&code,
                     "    memcpy(shared + expected[%zu], shared + sent[%zu], expected[%zu] - "
                     "sent[%zu]);\n",
                     i, i, i, i);
    }
    write_call(&code, assignment, false);
    add_text(&code, "    return 0;\n}\n");
    return code;
}

static bool compile_reference(Box *box, const char *path, const char *const *options,
                              Objection *objection) {
    Words command = {0};
    Excerpt complaint;
    ADD(&command, "gcc", "-std=gnu11", "-O2", "-fopenmp", "-fsigned-char", "-fno-strict-aliasing",
        "-w", "-include", "prelude.h", "-include", path);
    add_words(&command, options);
    Evidence gcc = run_command(box, (Invocation){.arguments = list_of(&command)}, BUILD_SECONDS);
    const char *line = text_of(&gcc.errors);
    while (*line && !line_has(line, "error: ") && !line_has(line, "undefined reference"))
        line = next_line(line);
    const bool is_ours = starts_with(line, path), is_built = ended_well(gcc.ending);
    const uint32_t number = is_ours ? (uint32_t)strtoul(line + strlen(path) + 1, NULL, 10) : 0;
    if (!is_built && !run_tool(box, LIST("gcc", "prelude.h", "-fsyntax-only"), &complaint))
        machine_failed(box, "an assignment needs gcc and libc6-dev (%s)", complaint.text);
    else if (!is_built)
        object(objection, (LineNumber){number, false}, "it does not compile: %s",
               excerpt(is_ours && line_has(line, "error: ") ? strstr(line, "error: ") : line).text);
    free_evidence(&gcc);
    free_words(&command);
    return is_built;
}

// The box is trusted, and must last as long as the assignment.
static bool build_reference(Box *box, Assignment *assignment, Objection *objection) {
    Path path;
    if (!realpath(assignment->file, path.text) ||
        !supply_file(box->files.text, "prelude.h", reference_prelude))
        return files_failed(box);
    if (!compile_reference(box, path.text,
                           LIST("-fsyntax-only", "-aux-info", "prototypes", "-x", "c", "/dev/null"),
                           objection))
        return false;
    const Text prototypes = read_file(path_in(box->files.text, "prototypes").text, SIZE_MAX);
    assignment->reference_line =
        check_function(assignment, prototypes.bytes, "reference", objection);
    const Text code =
        write_main(assignment, check_function(assignment, prototypes.bytes, "prepare", objection));
    if (assignment->reference_line == 0)
        object(objection, (LineNumber){0}, "it has no function named reference");
    assignment->reference = path_in(box->files.text, "reference");
    const bool is_built =
        !*objection->words &&
        (supply_file(box->files.text, "main.c", code.bytes) || files_failed(box)) &&
        compile_reference(box, path.text, LIST("main.c", "-lm", "-o", "reference"), objection);
    free(prototypes.bytes);
    free(code.bytes);
    return is_built;
}

// ---- running ------------------------------------------------------------------------------------

static bool run_reference(Box *user, const Assignment *assignment, const Problem *problem,
                          Objection *objection) {
    const Rules *rules = &user->judge->rules;
    const LineNumber line = {assignment->reference_line, false};
    // A GPU's timed problem is far larger than a CPU's, and the reference still runs on the CPU.
    const double least = is_on_cpu(user->judge) ? 10 : 120;
    const double seconds = rules->time_limit > least ? rules->time_limit : least;
    const Path folder = folder_of(assignment->reference.text);
    Box box = {user->judge, folder, folder, folder, .is_trusted = true};
    Evidence evidence =
        run_command(&box,
                    (Invocation){.arguments = LIST(assignment->reference.text),
                                 .input = fcntl(problem->memory, F_DUPFD_CLOEXEC, 1),
                                 .memory_limit = BUILD_MEMORY + 2 * problem->size},
                    seconds);
    const Ending ending = evidence.ending;
    free_evidence(&evidence);
    if (*box.fault)
        return machine_failed(user, "%s", box.fault);
    if (ending.reason == END_TIME)
        return object(objection, line, "the reference hangs, or takes over %g s", seconds);
    if (ending.reason == END_SIGNAL)
        return object(objection, line, "the reference crashes (%s)", strsignal(ending.number));
    if (ending.reason != END_EXIT)
        return object(objection, line, "the reference uses too much memory, or prints too much");
    return ending.number == 0 ||
           object(objection, line, "the reference exits with status %d", ending.number);
}

#endif
