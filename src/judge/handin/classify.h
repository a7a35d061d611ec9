// Finding out whether a submission is a kernel or a program, and which file is the work.
#ifndef JUDGE_HANDIN_CLASSIFY_H
#define JUDGE_HANDIN_CLASSIFY_H

#include "../assignment/load.h"
#include "../submission.h"

static bool refuse_file(Result *result, const char *name, const char *problem) {
    return refuse_submission(result, "%s %s", quote_string(name).text, problem);
}

typedef struct {
    const SourceFile *file; // the one that ranks highest, or NULL
    size_t count, ties;
} Candidates;

// Whether it defines the kernel that the assignment launches, or a built-in one's.
static bool has_wanted_kernel(const Submission *submission, const SourceFile *file) {
    char *code = blank_uncompiled(source_text(file));
    Assignment *built_in = NEW(Assignment);
    bool is_there =
        strstr(code, "clbatch launch") ||
        (submission->assignment && find_definition(code, submission->assignment->launches->kernel));
    for (size_t i = 0; i < KIND_COUNT && !submission->assignment; i++) {
        load_built_in(built_in, &kinds[i]);
        is_there |= find_definition(code, built_in->launches->kernel) != NULL;
    }
    free(built_in);
    free(code);
    return is_there;
}

// A file at the top comes before one below, and main.c before any other with a main function.
static Candidates find_candidates(const Submission *submission, bool wants_program) {
    Candidates found = {0};
    int best = -1;
    for (const SourceFile *file = submission->sources.at;
         file < submission->sources.at + submission->sources.count; file++) {
        if (wants_program ? !is_program_file(file->name) : !is_kernel_file(file->name))
            continue;
        const bool is_at_top = !strchr(file->name, '/'),
                   is_named_main = matches("main.*", last_name(file->name));
        const int rank = wants_program ? 4 * (has_main(file) || is_named_main) + 2 * is_at_top +
                                             is_named_main + (strcmp(file->name, "main.c") == 0)
                                       : 4 * !is_included(&submission->sources, file) +
                                             2 * has_wanted_kernel(submission, file) + is_at_top;
        found.count++;
        found.ties = rank > best ? 1 : found.ties + (rank == best);
        found.file = rank > best ? file : found.file;
        best = rank > best ? rank : best;
    }
    return found;
}

// Beside the staff's files. A Makefile may link a main function that has no source here.
static bool lacks_program(const Submission *submission, const Rules *rules) {
    for (const SourceFile *file = submission->sources.at;
         file < submission->sources.at + submission->sources.count; file++)
        if (has_main(file) ||
            (rules->make_target && is_program_file(file->name) && !file->is_foreign))
            return false;
    return rules->include_folder != NULL;
}

// `kernels` are the student's own, and not the staff's.
static bool classify(Submission *submission, const Rules *rules, Candidates kernels,
                     Result *result) {
    const Candidates programs = find_candidates(submission, true);
    // The assignment's own file, or a host that was used to try the kernel, may have come along.
    const bool is_kernel =
        kernels.count > 0 &&
        (programs.count == 0 || !rules->takes_programs ||
         (!has_main(programs.file) && rules->takes_kernels &&
          (submission->assignment || has_any_in_code(programs.file, LIST("clbatch launch")))));
    if (is_kernel && !rules->takes_kernels)
        return refuse_submission(result,
                                 "the job asks for a whole program, and %s is a lone kernel",
                                 quote_string(kernels.file->name).text);
    if (is_kernel && kernels.ties > 1)
        return refuse_submission(result,
                                 "the folder holds %zu .cl files, and it is not clear which has "
                                 "the kernel; leave one, or add main.c",
                                 kernels.count);
    if (!is_kernel && programs.count == 0)
        return refuse_submission(
            result, "the folder holds no submission: there is no .c, .cpp or .cl file in it");
    if (!is_kernel && rules->takes_programs && lacks_program(submission, rules))
        return refuse_submission(
            result, "the hand-in has no program: there is no .c or .cpp file with a main function");
    if (!is_kernel && !rules->takes_programs)
        return refuse_submission(result,
                                 "the assignment asks for a kernel, and there is no .cl file");
    if (!is_kernel && rules->make_target && !submission->has_makefile)
        return refuse_submission(result, "there is no Makefile, and the judge runs make %s",
                                 rules->make_target);
    if (!is_kernel && programs.ties > 1 && !rules->make_target)
        return refuse_submission(result,
                                 "the folder holds %zu .c files, and it is not clear which is the "
                                 "program; name the program main.c",
                                 programs.count);
    const SourceFile *file = is_kernel ? kernels.file : programs.file;
    *(is_kernel ? &submission->kernel : &submission->program) = file;
    return !why_not_source(&file->text) ||
           refuse_file(result, file->name, why_not_source(&file->text));
}

#endif
