// Taking what a student handed in into a box. Whatever cannot be judged gets CE here.
#ifndef JUDGE_HANDIN_TAKE_H
#define JUDGE_HANDIN_TAKE_H

#include "archive.h"
#include "classify.h"

// Copying one submission, within its limits.
typedef struct {
    Box *box;
    Result *result;
    Path home; // the real path of the folder that it comes from
    uint64_t bytes, files;
} Haul;

// ---- copying ------------------------------------------------------------------------------------

// Why a file cannot be taken, or NULL. `file` gets what it is, or what a link leads to.
static const char *find_obstacle(const Haul *haul, const char *path, struct stat *file) {
    char real[PATH_MAX];
    const size_t length = strlen(haul->home.text);
    if (lstat(path, file) != 0)
        return "cannot be read";
    if (S_ISLNK(file->st_mode) &&
        (!realpath(path, real) || strncmp(real, haul->home.text, length) != 0 ||
         real[length] != '/' || stat(real, file) != 0))
        return "is a link that leads out of its folder, or nowhere; put the file itself there";
    if (S_ISREG(file->st_mode) && haul->bytes + (uint64_t)file->st_size > MAX_SUBMISSION_BYTES)
        return TOO_MANY_BYTES;
    if (haul->files >= MAX_SUBMISSION_FILES)
        return TOO_MANY_FILES;
    // An archive can give its files any rights.
    if (starts_with(path, haul->box->judge->root.text))
        chmod(path, 0700);
    return access(path, R_OK) == 0 ? NULL : "cannot be read";
}

// Where a copy of that name goes. Lists of files have a line for each, so no name holds a line end.
// Windows parts folders with backslashes, which bsdtar leaves in a name that is not UTF-8.
static Path place_for(const char *folder, const char *name) {
    Path place = path_in(folder, name);
    char *start = place.text + strlen(folder) + 1;
    for (char *at = start; (at = strpbrk(at, "\r\n"));)
        *at = '_';
    for (char *at = start; !strstr(name, "..") && (at = strchr(at, '\\'));)
        *at = '/';
    return place;
}

// `paths` are real ones.
static bool is_among(const Words *paths, const char *path) {
    Path real;
    const size_t count = paths->count && realpath(path, real.text) ? paths->count : 0;
    for (size_t i = 0; i < count; i++)
        if (strcmp(real.text, paths->at[i]) == 0)
            return true;
    return false;
}

// A name with backslashes may stand for a folder, or clash with another file's.
static bool copy_to_place(Haul *haul, const char *path, const char *copy) {
    if (make_folder(folder_of(copy).text, 0700) && (!*last_name(copy) || copy_file(path, copy)))
        return true;
    return errno == ENOTDIR ? refuse_file(haul->result, last_name(path), "lies below a file")
                            : files_failed(haul->box);
}

// Anything that is neither a file nor a folder is left behind.
// NOLINTNEXTLINE(misc-no-recursion)
static bool take_entry(Haul *haul, const char *path, const char *copy, int depth) {
    struct stat file;
    // A student's folder may hold the tests or the report.
    if (depth > 0 && is_among(&haul->box->judge->withheld, path))
        return true;
    const char *obstacle = find_obstacle(haul, path, &file);
    haul->files++;
    if (obstacle)
        return refuse_file(haul->result, last_name(path), obstacle);
    if (S_ISREG(file.st_mode)) {
        haul->bytes += (uint64_t)file.st_size;
        return copy_to_place(haul, path, copy);
    }
    if (!S_ISDIR(file.st_mode) || depth > MAX_FOLDER_DEPTH)
        return true;
    const Listing listing = list_folder(path);
    bool is_taken = make_folder(copy, 0700) || files_failed(haul->box);
    for (size_t i = 0; i < listing.count && is_taken; i++)
        is_taken = take_entry(haul, path_in(path, listing.at[i]->d_name).text,
                              place_for(copy, listing.at[i]->d_name).text, depth + 1);
    free_listing(&listing);
    return is_taken;
}

static bool take_archive(Haul *haul, const char *path, const char *to) {
    Box box = open_box(haul->box->judge);
    const Path home = haul->home;
    haul->home = box.files;
    const bool is_taken =
        unpack_submission(&box, path, haul->result) && take_entry(haul, box.files.text, to, 0);
    haul->home = home;
    close_box(&box, haul->box);
    return is_taken;
}

// A file or a folder of a hand-in, with the name that a file is to have. It is NULL for a PATH
// that has no site's name, and for the files that come along with that.
typedef struct {
    char *path, *name;
} HandInPart;

static bool take_part(Haul *haul, const HandInPart *part, const char *to) {
    const char *path = part->path, *name = part->name ? part->name : last_name(path);
    struct stat file;
    const bool is_whole_folder =
        !part->name ? is_folder(path) : lstat(path, &file) == 0 && S_ISDIR(file.st_mode);
    if (!realpath(is_whole_folder ? path : folder_of(path).text, haul->home.text))
        return refuse_file(haul->result, name, "cannot be read");
    if (is_whole_folder) {
        const Path folder = haul->home;
        return take_entry(haul, folder.text, to, 0);
    }
    if (part->name && lstat(path, &file) == 0 &&
        S_ISLNK(file.st_mode)) // it could lead to a classmate's
        return refuse_file(haul->result, name, "is a link; put the file itself there");
    if (!take_entry(haul, path, place_for(to, name).text, 0))
        return false;
    return part->name ||
           (is_file(path) &&
            (is_source_file(name) || is_archive(path) || haul->box->judge->rules.run_command)) ||
           refuse_file(haul->result, name,
                       "is no submission: give a .cl, .c or .cpp file, a folder, or an archive");
}

// ---- finding the work ---------------------------------------------------------------------------

// Adds a line for each file below `top`/`prefix`, from `top`.
// NOLINTNEXTLINE(misc-no-recursion)
static void list_files(Text *names, const char *top, const char *prefix) {
    const Listing listing = list_folder(path_in(top, prefix).text);
    for (size_t i = 0; i < listing.count; i++) {
        Path name = {""};
        append(name.text, sizeof name.text, "%s%s", prefix, listing.at[i]->d_name);
        if (is_folder(path_in(top, name.text).text) && !is_link(path_in(top, name.text).text))
            list_files(names, top, path_in(name.text, "").text);
        else if (line_length(name.text) == strlen(name.text))
            add_text(names, "%s\n", name.text);
    }
    free_listing(&listing);
}

static bool holds_code(const char *folder, bool takes_scripts) {
    Text names = {0};
    list_files(&names, folder, "");
    const char *line = text_of(&names);
    while (*line && !is_code_file(name_at(line).text) &&
           !(takes_scripts && is_script_file(name_at(line).text)))
        line = next_line(line);
    const bool is_there = *line != '\0';
    free(names.bytes);
    return is_there;
}

// An archive beside code is only data, or an older copy. An archive may hold another.
static bool unpack_where_needed(Haul *haul, const char *folder) {
    bool has_worked = true;
    for (int round = 0;
         round < 2 && has_worked && !holds_code(folder, haul->box->judge->rules.run_command);
         round++) {
        Text names = {0};
        size_t archives = 0;
        list_files(&names, folder, "");
        for (const char *line = text_of(&names); *line && has_worked && archives < 4;
             line = next_line(line)) {
            const Path path = path_in(folder, name_at(line).text);
            struct stat file;
            if (!is_archive(path.text) || stat(path.text, &file) != 0)
                continue;
            archives++;
            haul->bytes -= min64(haul->bytes, (uint64_t)file.st_size);
            has_worked = take_archive(haul, path.text, folder_of(path.text).text);
            unlink(path.text);
        }
        free(names.bytes);
    }
    return has_worked;
}

// The deepest folder that holds all the sources, and the Makefile if that is to be used.
static Path find_top(const char *folder, bool needs_makefile) {
    Text names = {0};
    list_files(&names, folder, "");
    const char *first = NULL;
    size_t common = 0;
    for (const char *line = text_of(&names); *line; line = next_line(line)) {
        const Path name = name_at(line);
        if (!is_source_file(name.text) && !(needs_makefile && is_makefile(last_name(name.text))))
            continue;
        common = first ? common : line_length(line);
        first = first ? first : line;
        while (common > 0 && (first[common - 1] != '/' || strncmp(first, line, common) != 0))
            common--;
    }
    Path top = {""};
    append(top.text, sizeof top.text, "%s/%.*s", folder, (int)common, first ? first : "");
    *strrchr(top.text, '/') = '\0';
    free(names.bytes);
    return top;
}

// Whether a command has that word, alone or as a part of a path.
static bool names_folder(const char *command, const char *folder) {
    for (const char *at = command; at && (at = strstr(at, folder)); at++)
        if ((at == command || strchr(" /'\"=", at[-1])) && strchr(" /'\";&", at[strlen(folder)]))
            return true;
    return false;
}

// An archive often wraps a project in a folder. That is left out, unless the commands name it.
static Path find_projects_top(const char *folder, const Rules *rules) {
    Path top = name_at(folder);
    for (bool is_wrapped = true; is_wrapped;) {
        const Listing listing = list_folder(top.text);
        const char *only = NULL;
        size_t parts = 0;
        for (size_t i = 0; i < listing.count; i++) {
            const char *name = listing.at[i]->d_name;
            only = is_folder(path_in(top.text, name).text) ? name : only;
            parts +=
                !matches("@(*.@(md|pdf|doc?(x)|html)|readme*|report*.txt)", name) || only == name;
        }
        is_wrapped =
            parts == 1 && only && !names_folder(rules->build_command, only) &&
            !names_folder(rules->run_command, only) &&
            !(rules->include_folder && is_folder(path_in(rules->include_folder, only).text));
        top = is_wrapped ? path_in(top.text, only) : top;
        free_listing(&listing);
    }
    return top;
}

static void read_sources(Submission *submission, const char *folder, const Rules *rules) {
    list_files(&submission->names, folder, "");
    for (const char *line = text_of(&submission->names); *line; line = next_line(line)) {
        const Path name = name_at(line);
        submission->has_makefile |= is_makefile(last_name(name.text));
        if (!(is_source_file(name.text) || (rules->run_command && is_script_file(name.text))) ||
            strlen(name.text) > NAME_MAX)
            continue;
        SourceFile *file = PUSH(submission->sources.at, submission->sources.count);
        memcpy(file->name, name.text, strlen(name.text));
        file->text = read_file(path_in(folder, name.text).text, MAX_SOURCE_BYTES);
    }
}

static void mark_staffs_files(const Sources *sources, const char *include_folder) {
    for (SourceFile *file = sources->at; file < sources->at + sources->count; file++)
        file->is_foreign = include_folder && is_file(path_in(include_folder, file->name).text);
}

static void free_submission(Submission *submission) {
    free_sources(&submission->sources);
    free(submission->names.bytes);
    *submission = (Submission){.assignment = submission->assignment, submission->suite};
}

// Copies the staff's files over the student's.
static bool add_staff_files(Box *box, const char *folder) {
    Path real;
    if (!realpath(folder, real.text) || !copy_tree(real.text, box->files.text, MAX_FOLDER_DEPTH))
        return files_failed(box);
    const Words *withheld = &box->judge->withheld;
    for (size_t i = 0; i < withheld->count; i++)
        if (lies_in(withheld->at[i], real.text) && strcmp(withheld->at[i], real.text) != 0)
            remove_tree(path_in(box->files.text, withheld->at[i] + strlen(real.text)).text);
    return true;
}

// Returns whether the box now holds a program or a kernel.
static bool take_submission(Box *box, const HandInPart *parts, size_t count, Submission *submission,
                            Result *result) {
    const Rules *rules = &box->judge->rules;
    Haul haul = {.box = box, result};
    bool is_taken = true;
    for (size_t i = 0; i < count && is_taken; i++)
        is_taken = take_part(&haul, &parts[i], box->files.text);
    if (!is_taken || !unpack_where_needed(&haul, box->files.text))
        return false;
    if (rules->code_limit && haul.bytes > rules->code_limit)
        return refuse_submission(
            result, "its files hold %" PRIu64 " bytes, and the problem allows %" PRIu64 " KiB",
            haul.bytes, rules->code_limit >> 10);
    box->start = box->files = rules->run_command ? find_projects_top(box->files.text, rules)
                                                 : find_top(box->files.text, rules->make_target);

    read_sources(submission, box->files.text, rules);
    Candidates kernels = find_candidates(submission, false);
    // The staff's files alone are nobody's work.
    const bool has_work =
        rules->run_command ? submission->names.length > 0 : submission->sources.count > 0;
    if (rules->include_folder && has_work) {
        const Path name = name_at(kernels.file ? kernels.file->name : "");
        free_submission(submission);
        if (!add_staff_files(box, rules->include_folder))
            return false;
        read_sources(submission, box->files.text, rules);
        kernels.file = find_source(&submission->sources, name.text);
        kernels.count *= kernels.file != NULL;
    }
    mark_staffs_files(&submission->sources, rules->include_folder);
    result->sources = submission->sources;
    if (rules->run_command)
        return has_work || refuse_submission(result, "the hand-in holds no file");
    return classify(submission, rules, kernels, result) &&
           (supply_file(box->files.text, "utils.h", utils_source) || files_failed(box));
}

#endif
