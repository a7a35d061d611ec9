// Getting ready to judge a class. Whatever would make the run unsafe, or its marks unearned, ends
// it here, before anybody is judged.
#ifndef JUDGE_COURSE_H
#define JUDGE_COURSE_H

#include "baseline.h"
#include "fingerprint.h"
#include "handin/paths.h"
#include "report/gradebook.h"
#include "report/redaction.h"
#include "run/isolation.h"

// It starts as all zeros. The caller gives the judge its rules and its device, and the baselines
// their fleet.
typedef struct {
    Judge judge;
    Assignment *assignment; // or NULL
    Suite suite;
    Baselines baselines;
    Proofs proofs;
    HandIns solution; // the staff's, if there is one
    HandIns hand_ins;
    size_t path_count; // the first hand-ins are PATHs, and the others come from a download
    Gradebook book;
    Text staff_lines; // which no student's page may show
    // The options that a verdict depends on, as a shell would read them. The second text is for
    // students, and has only the last part of each path.
    Text options, shown_options;
} Class;

static Status refuse_assignment(const char *file, const Objection *objection) {
    Text words = {0};
    add_plain(&words, file);
    add_text(&words, objection->line.number ? ":%" PRIu32 ": " : ": ", objection->line.number);
    add_plain(&words, objection->words);
    note("%s", words.bytes);
    free(words.bytes);
    return STATUS_USAGE;
}

// ---- the judge ----------------------------------------------------------------------------------

// To be called before any OpenCL call: CUDA's loader cuts this variable short as it reads it.
static void remember_drivers(Judge *judge) {
    const char *files = getenv("OCL_ICD_FILENAMES");
    if (files)
        append(judge->drivers.text, sizeof judge->drivers.text, "OCL_ICD_FILENAMES=%s", files);
}

static int find_driver_among(struct dl_phdr_info *library, size_t size, void *argument) {
    Judge *judge = argument;
    (void)size;
    // A platform starts with its driver's table of functions, whose second is clGetPlatformInfo.
    const uintptr_t function = (*(const uintptr_t *const *)(void *)judge->device->platform)[1];
    for (size_t i = 0; i < library->dlpi_phnum; i++)
        if (library->dlpi_phdr[i].p_type == PT_LOAD &&
            function - library->dlpi_addr - library->dlpi_phdr[i].p_vaddr <
                library->dlpi_phdr[i].p_memsz)
            judge->driver = name_at(library->dlpi_name);
    return *judge->driver.text;
}

// Each test is listed, since it may be a link to another place, or lie in a student's own folder.
static void list_withheld(Words *paths, const Class *class) {
    for (const Test *test = class->suite.tests; test < class->suite.tests + class->suite.count;
         test++) {
        Path real;
        if (realpath(test->expected_path, real.text))
            ADD(paths, real.text);
        if (test->is_secret && realpath(test->path, real.text))
            ADD(paths, real.text);
        for (size_t i = 0; i < test->data.count && test->is_secret; i++)
            if (realpath(path_in(test->data_folder, test->data.at[i]).text, real.text))
                ADD(paths, real.text);
    }
    add_real_path(paths, class->solution.count ? class->solution.at->name : NULL);
    add_real_path(paths, class->book.folder);
}

// They are real paths.
static Words list_staffs_files(const Class *class) {
    const Rules *rules = &class->judge.rules;
    Words paths = {0};
    add_real_path(&paths, rules->test_folder);
    add_real_path(&paths, rules->include_folder);
    add_real_path(&paths, class->assignment ? class->assignment->file : NULL);
    add_real_path(&paths, class->book.csv && !is_stream(class->book.csv) ? class->book.csv : NULL);
    for (size_t i = 0; i < class->judge.withheld.count; i++)
        add_real_path(&paths, class->judge.withheld.at[i]);
    return paths;
}

// The real paths of all the coursework's files. A lone submission is no secret from itself.
static Words list_hidden(const Class *class, const char *download) {
    Words paths = list_staffs_files(class);
    add_real_path(&paths, download);
    for (size_t i = 0; i < class->hand_ins.count && (download || class->hand_ins.count > 1); i++)
        add_real_path(&paths, class->hand_ins.at[i].parts->path);
    return paths;
}

static bool find_oclgrind(const Judge *judge, Box *failure) {
    Box box = open_box(judge);
    Excerpt complaint = {""};
    if (!run_tool(&box, LIST("oclgrind", "--version"), &complaint))
        machine_failed(&box,
                       "nothing was judged, because without Oclgrind a race would get full marks "
                       "(%s). " OCLGRIND_CURE,
                       complaint.text);
    close_box(&box, failure);
    return !*failure->fault;
}

static bool open_judge(Class *class, const char *download, Box *failure) {
    Judge *judge = &class->judge;
    // Answers and seeds are in this process's memory, which its children must not read.
    if (readlink("/proc/self/exe", judge->executable.text, sizeof judge->executable.text - 1) < 0 ||
        prctl(PR_SET_DUMPABLE, 0) != 0)
        return machine_failed(failure, "/proc/self/exe: %s", strerror(errno));
    if (!temporary_folder() || !realpath(temporary_folder(), judge->root.text))
        return machine_failed(failure, "cannot make a work folder: %s; set TMPDIR",
                              strerror(errno));
    dl_iterate_phdr(find_driver_among, judge);
    list_withheld(&judge->withheld, class);
    const Words hidden = list_hidden(class, download);
    const bool is_safe = !judge->rules.isolates || start_isolation(judge, &hidden, failure);
    free_words(&hidden);
    return is_safe && (!judge->rules.checks_races || find_oclgrind(judge, failure));
}

// ---- the class ----------------------------------------------------------------------------------

// The box stays until the run ends.
static Status open_download(Class *class, Box *box, const char *path) {
    const char *problem = is_folder(path)           ? NULL
                          : access(path, F_OK) != 0 ? strerror(errno)
                          : is_archive(path)        ? unpack_download(box, path)
                                                    : "is neither a folder nor an archive";
    if (box->user && chown(box->top.text, 0, 0) != 0) // a later box could get the same user
        files_failed(box);
    const Words staff = list_staffs_files(class);
    const bool takes_scripts = class->judge.rules.run_command;
    const Layout layout = problem ? (Layout){0}
                          : is_folder(path)
                              ? find_layout(path, &staff, NULL, takes_scripts)
                              : find_layout(box->files.text, &staff, path, takes_scripts);
    problem = layout.problem.length ? layout.problem.bytes : problem;
    const bool is_empty = problem || !add_download(&class->hand_ins, &layout);
    if (!*box->fault && is_empty)
        note("--class %s: %s", path, problem ? problem : "holds no submission");
    free_layout(&layout);
    free_words(&staff);
    return is_empty ? STATUS_USAGE : STATUS_OK;
}

// Who has handed it in, and what, as far as that can be known before it is judged. A link is a
// place of its own, since several may lead to one file.
static void describe_hand_in(const Class *class, const HandIn *hand_in, Student *student) {
    const char *path = hand_in->parts->path;
    const bool is_a_link = is_link(path);
    size_t room = MAX_SUBMISSION_BYTES;
    Path real;
    student->identity.who = hand_in->who;
    add_text(&student->identity.listed, "%s", text_of(&hand_in->listed));
    if (realpath(is_a_link ? folder_of(path).text : path, real.text) &&
        !lies_in(real.text, class->judge.root.text))
        ADD(&student->identity.places,
            is_a_link ? path_in(real.text, last_name(path)).text : real.text);
    student->mark = (Mark){.seed = class->judge.rules.seed, .work = 1};
    for (size_t i = 0; i < hand_in->part_count; i++)
        student->mark.work +=
            fingerprint_work(hand_in->parts[i].path, &class->judge.withheld, 0, &room);
}

// Returns false after saying why the report folder cannot take them.
static bool enrol_class(Class *class) {
    Students *students = &class->book.hand_ins;
    for (const HandIn *hand_in = class->hand_ins.at;
         hand_in < class->hand_ins.at + class->hand_ins.count; hand_in++) {
        Student *student = PUSH(students->at, students->count);
        add_text(&student->name, "%s", hand_in->name);
        if (class->book.folder)
            describe_hand_in(class, hand_in, student);
    }
    if (class->book.folder && class->judge.rules.include_folder)
        add_lines_of(&class->staff_lines, class->judge.rules.include_folder, MAX_FOLDER_DEPTH + 1);
    if (class->book.folder && class->assignment && class->assignment->file)
        add_lines_of(&class->staff_lines, class->assignment->file, 0);
    return enrol_hand_ins(&class->book);
}

// `download` may be NULL. Returns the exit status if there is a reason not to start.
static Status open_class(Class *class, const char *download) {
    Box failure = {.judge = &class->judge};
    Objection objection = {0};
    Status status = STATUS_OK;
    class->path_count = class->hand_ins.count;
    if (open_judge(class, download, &failure) && class->assignment && class->assignment->file) {
        Box box = open_trusted_box(&class->judge);
        if (!check_expressions(class->assignment, &class->judge.rules, is_on_cpu(&class->judge),
                               &objection) ||
            !build_reference(&box, class->assignment, &objection) ||
            !try_reference(&box, class->assignment, &objection))
            status = *box.fault ? STATUS_MACHINE
                                : refuse_assignment(class->assignment->file, &objection);
        failure = box;
    }
    if (download && status == STATUS_OK && !*failure.fault) {
        failure = open_box(&class->judge);
        status = open_download(class, &failure, download);
    }
    if (*failure.fault)
        note("%s", failure.fault);
    else if (status == STATUS_OK && !enrol_class(class))
        status = STATUS_USAGE;
    return *failure.fault ? STATUS_MACHINE : status;
}

static void close_class(Class *class) {
    free_assignment(class->assignment);
    free_suite(&class->suite);
    free_hand_ins(&class->solution);
    free_hand_ins(&class->hand_ins);
    free_gradebook(&class->book);
    free_words(&class->judge.withheld);
    free_words(&class->judge.isolation.readable);
    free_words(&class->judge.isolation.devices);
    free(class->staff_lines.bytes);
    free(class->options.bytes);
    free(class->shown_options.bytes);
}

#endif
