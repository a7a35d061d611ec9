// The settings of a Kattis problem package. Only a key with a plain value or list is read, and a
// setting that is not known to be harmless is refused.
#ifndef JUDGE_PROGRAM_PACKAGE_H
#define JUDGE_PROGRAM_PACKAGE_H

#include "tests.h"

// These change no test's verdict.
#define HARMLESS_KEYS                                                                              \
    "@(name|author|source|source_url|license|rights_owner|keywords|uuid|credits|version|"          \
    "problem_format_version|embargo_until|languages|libraries|constants|allow_file_writing|"       \
    "grading|scoring|grader_flags|on_reject|@(accept|reject|max)_score|range|score_aggregation|"   \
    "require_pass|full_feedback|hint|description|@(input_*|*_visualizer)_@(flags|args)|"           \
    "time_@(multiplier|multipliers|safety_margin|resolution)|ac_to_time_limit|"                    \
    "time_limit_to_tle|@(compilation|validation)_*)"

// It starts as all zeros, but for the rules.
typedef struct {
    Rules *rules;
    bool has_time_limit, has_memory_limit; // of the options, which then stand
    bool needs_checker, is_refused;
    Path file; // that is being read
} Package;

static void refuse_setting(Package *package, const char *what, const char *words) {
    if (!package->is_refused)
        note("%s: %s %s", package->file.text, quote_string(what).text, words);
    package->is_refused = true;
}

// ---- YAML ---------------------------------------------------------------------------------------

// Its items are to be freed.
typedef struct {
    Words items;
    bool is_list, is_unclear;
} YamlValue;

// Adds the quoted string at `at`, and returns what follows it.
static const char *read_quoted_item(YamlValue *value, const char *at) {
    const int mark = (unsigned char)*at++, escape_mark = mark == '"' ? '\\' : mark;
    Text item = {0};
    for (; *at && (*at != mark || (mark == escape_mark && at[1] == mark)); at++) {
        const bool is_escaped = *at == escape_mark && at[1];
        at += is_escaped;
        value->is_unclear |= line_length(at) == 0 || (is_escaped && *at != mark && *at != '\\');
        add_text(&item, "%c", *at);
    }
    ADD(&value->items, text_of(&item));
    free(item.bytes);
    value->is_unclear |= !*at;
    return at + (*at != '\0');
}

// Adds the text at `at`, up to a comment or one of `ends`, and returns what follows it.
static const char *read_plain_item(YamlValue *value, const char *at, const char *ends) {
    const char *start = at, *end = at;
    for (; *at && !strchr(ends, *at) && !(*at == '#' && at > end); at++)
        end = *at == ' ' || *at == '\t' ? end : at + 1;
    add_word(&value->items, "%.*s", (int)(end - start), start);
    value->is_unclear |= *start == '{' || line_has(value->items.at[value->items.count - 1], ": ");
    return at;
}

// Reads from `at` to the next line that is indented no further than the key, and returns that line.
// A list has an item for each of its entries, and a string has one for each of its lines.
static const char *read_yaml_value(YamlValue *value, const char *at, size_t indent) {
    for (bool is_in_brackets = false;;) {
        at += strspn(at, is_in_brackets ? " \t," : " \t");
        const bool is_dash = !is_in_brackets && starts_with(at, "- ");
        if (is_dash || *at == '[' || (*at == ']' && is_in_brackets)) {
            value->is_list = true;
            is_in_brackets = *at++ == '[';
        } else if (*at == '"' || *at == '\'') {
            at = read_quoted_item(value, at);
        } else if (line_length(at) > 0 && *at != '#' &&
                   !matches("[|>]?([-+])*( )", excerpt(at).text)) {
            at = read_plain_item(value, at, is_in_brackets ? "\r\n,]" : "\r\n");
        } else {
            at = next_line(at);
            const size_t blanks = strspn(at, " ");
            if (!*at || (blanks <= indent && !strchr("#\r\n", at[blanks]) && !is_in_brackets &&
                         !starts_with(at + blanks, "- ")))
                return at;
        }
    }
}

// An entry of a list is one argument, whatever it holds. A string is split at its blanks.
static Words arguments_in(const YamlValue *value) {
    Words arguments = {0};
    add_words(&arguments, value->is_list ? list_of(&value->items) : NULL);
    for (size_t i = 0; i < value->items.count && !value->is_list; i++)
        for (const char *at = value->items.at[i]; *(at += strspn(at, " \t"));
             at += strcspn(at, " \t"))
            add_word(&arguments, "%.*s", (int)strcspn(at, " \t"), at);
    return arguments;
}

// ---- the settings -------------------------------------------------------------------------------

static bool read_amount(const Words *value, double *amount) {
    char *end = NULL;
    *amount = value->count == 1 ? strtod(value->at[0], &end) : 0;
    return *amount > 0 && *amount <= 1e6 && !*end;
}

static void apply_setting(Package *package, const char *key, const YamlValue *yaml, Words *flags) {
    const Words *value = &yaml->items;
    const char *word = value->count == 1 ? value->at[0] : "";
    double amount = 0;
    if (matches("?(output_)validator_@(flags|args)", key) && !yaml->is_unclear) {
        free_words(flags);
        *flags = arguments_in(yaml);
    } else if (strcmp(key, "output") == 0 && read_amount(value, &amount)) {
        package->rules->output_limit = (uint64_t)(amount * (1 << 20));
    } else if (strcmp(key, "code") == 0 && read_amount(value, &amount)) {
        package->rules->code_limit = (uint64_t)(amount * (1 << 10));
    } else if (strcmp(key, "validation") == 0 && matches("@(default|custom)", word)) {
        package->needs_checker = matches("custom", word);
    } else if (strcmp(key, "time_limit") == 0 && read_amount(value, &amount)) {
        package->rules->time_limit = package->has_time_limit ? package->rules->time_limit : amount;
    } else if (strcmp(key, "memory") == 0 && read_amount(value, &amount)) {
        if (!package->has_memory_limit)
            package->rules->memory_limit = (uint64_t)(amount * (1 << 20));
    } else if (!matches(HARMLESS_KEYS, key) &&
               !(strcmp(key, "type") == 0 && strcmp(word, "pass-fail") == 0)) {
        refuse_setting(package, key,
                       "could change a verdict, and clbatch does not understand it as it stands");
    }
}

// The flags for the validator replace `flags`, if the file has any. It need not exist.
static void read_settings(Package *package, const char *path, Words *flags) {
    const Text text = read_file(path, MAX_SOURCE_BYTES);
    package->file = name_at(path);
    if (strlen(text.bytes) < text.length || (is_file(path) && access(path, R_OK) != 0))
        refuse_setting(package, "it", "cannot be read as UTF-8");
    for (const char *line = skip_byte_order_mark(text.bytes); *line && !package->is_refused;) {
        const size_t indent = strspn(line, " "), length = strcspn(line + indent, ": \t\r\n#");
        const char *after = line + indent + length + strspn(line + indent + length, " \t");
        char key[64] = "";
        append(key, sizeof key, "%.*s", (int)length, line + indent);
        const char next = (char)(*after == ':' ? after[1 + strspn(after + 1, " \t")] : *after);
        if (strchr("#\r\n", next) && matches(*after == ':' ? "limits" : "?(---|...)", key)) {
            line = next_line(line); // the limits' own keys follow
        } else if (*after != ':') {
            refuse_setting(package, excerpt(line).text, "is no line of the form key: value");
        } else {
            YamlValue value = {0};
            line = read_yaml_value(&value, after + 1, indent);
            apply_setting(package, key, &value, flags);
            free_words(&value.items);
        }
    }
    free(text.bytes);
}

// As Kattis's default validator reads them.
static void apply_flags(Package *package, Test *test) {
    Comparing *how = &test->comparing;
    *how = (Comparing){.is_by_words = true, .ignores_case = true};
    for (char **flag = test->flags.at; flag < test->flags.at + test->flags.count; flag++) {
        char *end = NULL;
        const double bound = flag[1] ? strtod(flag[1], &end) : -1;
        if (matches("float_?(absolute_|relative_)tolerance", *flag) && bound >= 0 && !*end) {
            how->reads_numbers = true;
            how->tolerance.absolute = strstr(*flag, "relative") ? how->tolerance.absolute : bound;
            how->tolerance.relative = strstr(*flag, "absolute") ? how->tolerance.relative : bound;
            flag++;
        } else if (strcmp(*flag, "case_sensitive") == 0) {
            how->ignores_case = false;
        } else if (strcmp(*flag, "space_change_sensitive") == 0) {
            how->minds_blanks = true;
        } else {
            refuse_setting(package, *flag,
                           "is no flag of the default validator, or lacks its number");
        }
    }
}

// A test has the package's flags, and then those of the nearest group that has any, or its own.
static void read_test_settings(Package *package, const char *top, const Words *common, Test *test) {
    Path path = {""};
    Words own = {0};
    if (!realpath(folder_of(test->expected_path).text, path.text) || !lies_in(path.text, top))
        path = name_at(top);
    path = path_in(path.text, last_name(test->expected_path));
    for (char *slash = path.text + strlen(top); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        read_settings(package, path_in(path.text, "testdata.yaml").text, &own);
        read_settings(package, path_in(path.text, "test_group.yaml").text, &own);
        *slash = '/';
    }
    *strrchr(path.text, '.') = '\0';
    append(path.text, sizeof path.text, ".yaml");
    read_settings(package, path.text, &own);
    add_words(&test->flags, list_of(common));
    add_words(&test->flags, list_of(&own));
    free_words(&own);
    package->file = name_at(top);
    if (!package->rules->checker)
        apply_flags(package, test);
}

// The tests' folder may be the package, or lie in its `data`. Returns false after saying why the
// package cannot be used.
static bool read_package(Package *package, Suite *suite) {
    Path top = {""};
    Words common = {0};
    if (!realpath(package->rules->test_folder, top.text))
        return true;
    while (!is_file(path_in(top.text, "problem.yaml").text)) {
        if (!matches("*/data?(/*)", top.text))
            return true;
        *strrchr(top.text, '/') = '\0';
    }
    package->needs_checker = is_folder(path_in(top.text, "output_validator").text);
    read_settings(package, path_in(top.text, "problem.yaml").text, &common);
    if (package->needs_checker && !package->rules->checker)
        refuse_setting(package, "the package",
                       "has a custom output validator; build it, and give --checker");
    if (is_folder(path_in(top.text, "include").text) && !package->rules->include_folder)
        refuse_setting(package, "the package",
                       "has files to include; give their folder to --include");
    for (size_t i = 0; i < suite->count && !package->is_refused; i++)
        read_test_settings(package, top.text, &common, &suite->tests[i]);
    free_words(&common);
    return !package->is_refused;
}

#endif
