// Building a project with the staff's command, or with its Makefile.
#ifndef JUDGE_PROGRAM_PROJECT_H
#define JUDGE_PROGRAM_PROJECT_H

#include "../run/process.h"
#include "../submission.h"

// An object file or a program, but no library: a project may bring those with no source.
static bool is_compiled_file(const char *path) {
    const Text start = read_file(path, 4);
    const bool is_compiled = starts_with(start.bytes, "\177ELF") && !matches("*.so?(.*)", path);
    free(start.bytes);
    return is_compiled;
}

// What the student built before handing in need not be what the sources give. CMake also refuses a
// cache that was made in another place. The staff's own files stay.
static void remove_earlier_build(const Box *box, const Submission *submission) {
    const char *staff = box->judge->rules.include_folder;
    for (const char *line = text_of(&submission->names); *line; line = next_line(line)) {
        const Path path = path_in(box->files.text, name_at(line).text);
        const bool is_staffs = staff && is_file(path_in(staff, name_at(line).text).text);
        if (strcmp(last_name(path.text), "CMakeCache.txt") == 0 ||
            (is_compiled_file(path.text) && !is_staffs))
            unlink(path.text);
    }
}

// With no command, there is nothing to do, and that has ended well.
static Evidence build_project(Box *box, const Submission *submission) {
    const Rules *rules = &box->judge->rules;
    if (!rules->make_target && !rules->build_command)
        return (Evidence){0};
    Words settings = {0};
    add_word(&settings, "CPLUS_INCLUDE_PATH=%s/tools", box->top.text);
    if (rules->make_target)
        remove_tree(path_in(box->start.text, rules->make_target).text);
    else
        remove_earlier_build(box, submission);
    const char *const *make = LIST("make", "--always-make", "--", rules->make_target),
                      *const *shell = LIST("/bin/sh", "-c", rules->build_command);
    const Evidence evidence = run_command(
        box, (Invocation){.arguments = rules->make_target ? make : shell, list_of(&settings)},
        PROJECT_BUILD_SECONDS);
    free_words(&settings);
    return evidence;
}

#endif
