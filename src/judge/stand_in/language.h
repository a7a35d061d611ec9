// OpenCL C 2 for drivers that lack parts of it. The C++ bindings ask for that version by default,
// and GPUs build it. PoCL 3.1 has no vload, atomics or generic pointers there, and Oclgrind
// cannot run such a pointer. So the same text is also built as OpenCL C 1.2, after a prelude that
// supplies the rest.
#ifndef STAND_IN_LANGUAGE_H
#define STAND_IN_LANGUAGE_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_language)
#else

#include "objects.h"

#include <ctype.h>

// The atomics of 1.2 have no orders. So each comes after a call that tells the plugin whether it
// releases and acquires across groups. plugin/counters.h names that call's bits.
// clang-format off
#define REDEFINE(name, rest) "#undef " name "\n#define " name rest "\n"
#define ORDERED(name, parameters, bits, call) \
    REDEFINE("atomic_" name, "(" parameters ") (order_(" bits ", -1, -1), " call ")") \
    REDEFINE("atomic_" name "_explicit", "(" parameters ", ...) " \
             "(order_(" bits ", __VA_ARGS__, -1), " call ")")
#define OLD_ATOMIC(new, old) ORDERED(new, "p, v", "0x300", "atomic_" old "(p, v)")
#define SWAP "({ __typeof__(*(e) + 0) want_ = *(e), had_ = atomic_cmpxchg(p, want_, v); " \
             "*(e) = had_; had_ == want_; })"
#define OLD_SWAP(strength) \
    REDEFINE("atomic_compare_exchange_" strength, "(p, e, v) (order_(0x300, -1, -1), " SWAP ")") \
    REDEFINE("atomic_compare_exchange_" strength "_explicit", "(p, e, v, order, failed, ...) " \
             "(order_(0x300, order, ##__VA_ARGS__, -1), " SWAP ")")

// One of these lines comes first. A CPU's own atomics order everything.
static const char no_orders[] = "#define order_(...) (void)0\n",
    told_orders[] = "#define order_(bits, order, scope, ...) ((bits) & (order) & (scope) ? "
                    "write_mem_fence((bits) & (order)) : (void)0)\n";

static const char later_functions[] =
    "#define atomic_int int\n#define atomic_uint uint\n"
    REDEFINE("memory_order_relaxed", " 0") REDEFINE("memory_order_release", " 0x100")
    REDEFINE("memory_order_acquire", " 0x600") REDEFINE("memory_order_acq_rel", " 0x700")
    REDEFINE("memory_order_seq_cst", " 0x700")
    REDEFINE("memory_scope_work_item", " 0") REDEFINE("memory_scope_sub_group", " 0")
    REDEFINE("memory_scope_work_group", " 0") REDEFINE("memory_scope_device", " 0x700")
    REDEFINE("memory_scope_all_svm_devices", " 0x700") REDEFINE("memory_scope_all_devices", " 0x700")
    OLD_ATOMIC("fetch_add", "add") OLD_ATOMIC("fetch_sub", "sub") OLD_ATOMIC("fetch_or", "or")
    OLD_ATOMIC("fetch_and", "and") OLD_ATOMIC("fetch_xor", "xor") OLD_ATOMIC("fetch_min", "min")
    OLD_ATOMIC("fetch_max", "max") OLD_ATOMIC("exchange", "xchg")
    OLD_SWAP("strong") OLD_SWAP("weak")
    ORDERED("store", "p, v", "0x100", "atomic_xchg(p, v)")
    ORDERED("load", "p", "0x200", "atomic_or(p, 0)")
    REDEFINE("atomic_init", "(p, v) (void)(*(p) = (v))")
    REDEFINE("global_order_", "(flags, ...) order_((flags) & CLK_GLOBAL_MEM_FENCE ? 0x500 : 0, __VA_ARGS__, 0)")
    REDEFINE("atomic_work_item_fence", "(flags, ...) (global_order_(flags, __VA_ARGS__), mem_fence(flags))")
    REDEFINE("work_group_barrier", "(flags, ...) (global_order_(flags, -1, ##__VA_ARGS__), barrier(flags))")
    REDEFINE("get_enqueued_local_size", " get_local_size")
    REDEFINE("ctz", "(x) popcount(~(x) & ((x) - 1))")
    REDEFINE("get_local_linear_id", "() (get_local_id(0) + get_local_size(0) * "
             "(get_local_id(1) + get_local_size(1) * get_local_id(2)))")
    REDEFINE("get_global_linear_id", "() (get_global_id(0) - get_global_offset(0) + get_global_size(0) * "
             "(get_global_id(1) - get_global_offset(1) + get_global_size(1) * "
             "(get_global_id(2) - get_global_offset(2))))");
// clang-format on

// Where the options name version 2.0 or 3.0, or NULL.
static char *find_later_version(char *options) {
    char *version = strstr(options, "-cl-std=CL");
    return version && strchr("23", version[10]) && version[10] ? version + 10 : NULL;
}

// `place` has a version such as 1.2.
static void set_version(char *place, const char *version) {
    place[0] = version[0];
    place[2] = version[2];
}

// To be freed.
static char *log_of(cl_program program) {
    size_t size = 0;
    REAL(clGetProgramBuildInfo)(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size);
    REAL(clGetProgramBuildInfo)(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

static bool log_has(cl_program program, const char *sign) {
    char *log = log_of(program);
    const bool has_it = strstr(log, sign) != NULL;
    free(log);
    return has_it;
}

// ---- generic pointers ---------------------------------------------------------------------------

// In 1.2 a plain pointer is private. The compiler says where one is given an address in another
// space, and that space is then written into its declaration. No line changes its number.

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

// The offset that an error's "NAME.cl:LINE:COLUMN" stands for, or 0. Oclgrind counts the prelude's
// lines too, and the two around it.
static size_t find_error(const char *text, const char *error) {
    const char *place = strstr(error, ".cl:"), *at = text;
    if (strncmp(text, narrow_multiply, strlen(narrow_multiply)) == 0)
        at += strlen(narrow_multiply);
    unsigned line = 0, column = 0;
    if (!place || sscanf(place, ".cl:%u:%u", &line, &column) != 2 || column == 0)
        return 0;
    if (notebook->is_under_oclgrind) {
        line -= 2;
        for (const char *each = later_functions; *each; each++)
            line -= *each == '\n';
    }
    for (; line > 1 && strchr(at, '\n'); line--)
        at = strchr(at, '\n') + 1;
    return column <= strcspn(at, "\n") ? (size_t)(at - text) + column - 1 : 0;
}

// The name that ends at `end`, but for blanks. It is to be freed.
static char *name_before(const char *text, size_t end) {
    while (end > 0 && isspace((unsigned char)text[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && is_in_name(text[start - 1]))
        start--;
    return strndup(text + start, end - start);
}

// Goes back from an offset to the bracket that is open there. `*commas` gets those on the way.
static size_t find_open_bracket(const char *text, size_t at, size_t *commas) {
    *commas = 0;
    for (int depth = 0; at > 0 && (depth += (text[at - 1] == ')') - (text[at - 1] == '(')) >= 0;
         at--)
        *commas += depth == 0 && text[at - 1] == ',';
    return at - (at > 0);
}

static void insert_space(char **text, size_t at, const char *space) {
    char *longer = NULL;
    if (asprintf(&longer, "%.*s %s %s", (int)at, *text, space, *text + at) < 0)
        abort();
    free(*text);
    *text = longer;
}

// For the argument at that offset, in each declaration of the function that is called.
static void name_parameters_space(char **text, size_t argument, const char *space) {
    size_t nth = 0, braces = 0, commas = 0;
    char *called = name_before(*text, find_open_bracket(*text, argument, &nth));
    for (size_t at = 1; (*text)[at - 1]; at++) {
        const char before = (*text)[at - 1];
        braces += (size_t)((before == '{') - (before == '}'));
        if (braces > 0 || (before != '(' && before != ','))
            continue;
        char *name = name_before(*text, find_open_bracket(*text, at, &commas));
        if (commas == nth && *called && strcmp(name, called) == 0)
            insert_space(text, at, space);
        free(name);
    }
    free(called);
}

// For the variable whose name ends at that offset, at the nearest star before that name.
static void name_variables_space(char **text, size_t end, const char *space) {
    char *variable = name_before(*text, end);
    const size_t length = strlen(variable);
    for (size_t at = end; length > 0 && at-- > 0;) {
        const char *name = *text + at + 1 + strspn(*text + at + 1, " \t");
        if ((*text)[at] == '*' && strncmp(name, variable, length) == 0 &&
            !is_in_name(name[length])) {
            char *type = name_before(*text, at);
            const bool is_declaration = *type != '\0';
            free(type);
            if (is_declaration) {
                insert_space(text, at, space);
                break;
            }
        }
    }
    free(variable);
}

// Mends the first such error of the log, or a variable outside any function, which 1.2 takes only
// as a constant. Returns whether the text has changed.
static bool name_one_space(char **text, char *log) {
    char *error = strstr(log, OTHER_SPACE_SIGN);
    const bool is_pointer = error != NULL;
    if (!is_pointer && !(error = strstr(log, PROGRAM_SCOPE_SIGN)))
        return false;
    for (*error = '\0'; error > log && error[-1] != '\n';)
        error--;
    if (strstr(error, "__local") && strstr(error, "__global"))
        return false;
    const char *space = strstr(error, "__local") ? "__local" : "__global";
    const size_t length = strlen(*text);
    size_t at = find_error(*text, error);
    if (!is_pointer) {
        insert_space(text, at, "__constant");
    } else if (strstr(error, "passing")) {
        name_parameters_space(text, at, space);
    } else if (strstr(error, "casting") && (*text)[at] == '(') {
        insert_space(text, at + 1, space);
    } else {
        while (is_in_name((*text)[at]))
            at++;
        name_variables_space(text, at, space);
    }
    return strlen(*text) > length;
}

// ---- building -----------------------------------------------------------------------------------

// If the text cannot be built so, the last try is returned, for its log.
static cl_program build_twin(cl_context context, const char *source, const char *options,
                             cl_int *status) {
    char *text = strdup(source);
    for (int tries = 1;; tries++) {
        const char *parts[] = {notebook->is_under_oclgrind ? told_orders : no_orders,
                               later_functions, "#line 1\n", text};
        cl_program twin = REAL(clCreateProgramWithSource)(context, 4, parts, NULL, NULL);
        *status = REAL(clBuildProgram)(twin, 1, &device, options, NULL, NULL);
        char *log = log_of(twin);
        const bool is_mended = *status != CL_SUCCESS && tries < 32 && name_one_space(&text, log);
        free(log);
        if (!is_mended) {
            free(text);
            return twin;
        }
        count_reference(twin, PROGRAM, false);
    }
}

// The program that stands for this one, or NULL if there is none. One that has failed still does,
// if this one's log blames a built-in function, since the driver may only lack that in version 2.
// `*status` is left alone unless the twin has been built.
static cl_program find_twin(cl_program program, const char *source, const char *options,
                            cl_int *status) {
    cl_context context = NULL;
    char *older = strdup(options), *version = find_later_version(older);
    cl_program twin = NULL;
    cl_int outcome = CL_SUCCESS;
    REAL(clGetProgramInfo)(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, NULL);
    if (version && *source && !notebook->is_real_gpu) {
        set_version(version, "1.2");
        twin = build_twin(context, source, older, &outcome);
    }
    free(older);
    if (twin && outcome == CL_SUCCESS) {
        *status = CL_SUCCESS;
    } else if (twin && !notebook->is_under_oclgrind && log_has(program, "'_cl_")) {
        note_seen(SEEN_LACKED_FUNCTION);
    } else if (twin) {
        count_reference(twin, PROGRAM, false);
        twin = NULL;
    }
    return twin;
}

// PoCL 7 knows version 2.0 only as 3.0, and lacks the functions for images in 1.2. Returns whether
// the options have been changed for another try.
static bool mend_version(cl_program program, char *options, cl_int status) {
    char *version = strstr(options, "-cl-std=CL");
    if (!is_build_failure(status) || !version || strlen(version) < 13 || version[10] == '3')
        return false;
    char *log = log_of(program);
    const bool is_mended =
        version[10] == '2' ? strstr(log, "doesn't support that OpenCL C version") != NULL
                           : strstr(log, "'_cl_read_image") || strstr(log, "'_cl_write_image") ||
                                 strstr(log, "'_cl_get_image");
    free(log);
    if (is_mended)
        set_version(version + 10, "3.0");
    return is_mended;
}

// The same for -Werror, which a CPU would hold against vectors that are wider than its registers.
static bool mend_warnings(cl_program program, char *options, cl_int status) {
    char *strict = strstr(options, "-Werror");
    if (!is_build_failure(status) || !strict || !log_has(program, "enabled changes the ABI"))
        return false;
    memset(strict, ' ', strcspn(strict, " "));
    return true;
}

// NVIDIA's default is OpenCL C 3.0, with the features of 2.0. So a text that fails in our default
// for want of one is tried as 2.0. Returns whether the options have been changed for that.
static bool mend_default(cl_program program, char *options, cl_int status) {
    static const char *const signs[] = {OTHER_SPACE_SIGN,
                                        PROGRAM_SCOPE_SIGN,
                                        "cannot be declared static",
                                        "qualifier 'read_write'",
                                        "'atomic_",
                                        "'memory_",
                                        "'work_group_",
                                        "ctz'",
                                        "_linear_id'",
                                        "'get_enqueued_local_size'"};
    char *version = strstr(options, DEFAULT_LANGUAGE);
    if (!is_build_failure(status) || !version)
        return false;
    char *log = log_of(program);
    bool is_mended = false;
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        is_mended |= strstr(log, signs[i]) != NULL;
    free(log);
    if (is_mended)
        set_version(version + 10, "2.0");
    return is_mended;
}

#endif
#endif
