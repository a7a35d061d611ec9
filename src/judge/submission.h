// What a PATH holds, and its copy in a box. Whatever cannot be judged gets CE here.
#ifndef JUDGE_SUBMISSION_H
#define JUDGE_SUBMISSION_H

#include "../os/child.h"
#include "judge.h"
#include "report.h"

enum { MAX_SUBMISSION_BYTES = 64 << 20, MAX_SUBMISSION_FILES = 2000, MAX_FOLDER_DEPTH = 8 };

typedef struct {
    Judge *judge;
    Report *report;
    Box box;
    Path home; // the real path of the folder that it came from
    uint64_t bytes, files;

    // Among the files at its top.
    size_t c_files, kernel_files;
    char c_file[NAME_MAX + 1], kernel_file[NAME_MAX + 1]; // main.c, or else the first that was met
} Submission;

static bool is_source(const char *name) {
    return ends_with(name, ".c") || ends_with(name, ".cl") || ends_with(name, ".h");
}

// Returns false, for the caller to pass on.
static bool refuse_file(Submission *submission, const char *name, const char *problem) {
    set_mark(submission->report, MARK_CE, "%s %s", quote_string(name).text, problem);
    return false;
}

// Why a file cannot be taken, or NULL. `file` gets what it is, or what a link leads to.
static const char *find_obstacle(const Submission *submission, const char *path,
                                 struct stat *file) {
    char real[PATH_MAX];
    const size_t length = strlen(submission->home.text);
    if (lstat(path, file) != 0)
        return "cannot be read";
    if (S_ISLNK(file->st_mode) &&
        (!realpath(path, real) || strncmp(real, submission->home.text, length) != 0 ||
         real[length] != '/' || stat(real, file) != 0))
        return "is a link that leads out of its folder, or nowhere; put the file itself there";
    if (S_ISREG(file->st_mode) && is_source(path) && file->st_size > MAX_SOURCE_BYTES)
        return "is too large: a source file may hold 1 MiB";
    if (S_ISREG(file->st_mode) &&
        submission->bytes + (uint64_t)file->st_size > MAX_SUBMISSION_BYTES)
        return "is too large: a submission may hold 64 MiB in all";
    if (submission->files >= MAX_SUBMISSION_FILES)
        return "is one too many: a submission may hold 2000 files";
    return access(path, R_OK) == 0 ? NULL : "cannot be read";
}

static bool take_file(Submission *submission, const char *path, const char *to_folder,
                      const char *name) {
    const int from = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
              to = create_file(to_folder, name);
    const bool is_copied =
        (from >= 0 && to >= 0 && copy_file(from, to)) || files_failed(submission->judge);
    submission->bytes += size_of_file(to);
    close_if_open(from);
    close_if_open(to);
    return is_copied;
}

static void count_source(Submission *submission, const char *name) {
    if (ends_with(name, ".c") && (submission->c_files++ == 0 || strcmp(name, "main.c") == 0))
        snprintf(submission->c_file, sizeof submission->c_file, "%s", name);
    if (ends_with(name, ".cl") && submission->kernel_files++ == 0)
        snprintf(submission->kernel_file, sizeof submission->kernel_file, "%s", name);
}

// Hidden files, such as .git, and anything that is neither a file nor a folder are left behind.
// NOLINTNEXTLINE(misc-no-recursion)
static bool take_folder(Submission *submission, const char *from, const char *to, int depth) {
    DIR *folder = opendir(from);
    bool is_well = folder || refuse_file(submission, from, "cannot be read");
    for (const struct dirent *entry; is_well && folder && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (*name == '.')
            continue;
        struct stat file;
        const Path path = path_in(from, name), copy = path_in(to, name);
        const char *obstacle = find_obstacle(submission, path.text, &file);
        submission->files++;
        if (obstacle)
            is_well = refuse_file(submission, name, obstacle);
        else if (S_ISREG(file.st_mode))
            is_well = take_file(submission, path.text, to, name);
        else if (S_ISDIR(file.st_mode) && depth < MAX_FOLDER_DEPTH)
            is_well = (make_folder(copy.text, 0700) || files_failed(submission->judge)) &&
                      take_folder(submission, path.text, copy.text, depth + 1);
        if (is_well && depth == 0 && S_ISREG(file.st_mode))
            count_source(submission, name);
    }
    if (folder)
        closedir(folder);
    return is_well;
}

// The other files there may be anybody's, so one that cannot be taken is only left behind.
static void take_neighbours(Submission *submission, bool takes_kernels) {
    DIR *folder = opendir(submission->home.text);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        const Path path = path_in(submission->home.text, name);
        struct stat file;
        if (*name != '.' && (ends_with(name, ".h") || (takes_kernels && ends_with(name, ".cl"))) &&
            !find_obstacle(submission, path.text, &file) && S_ISREG(file.st_mode) &&
            take_file(submission, path.text, submission->box.files.text, name)) {
            submission->files++;
            count_source(submission, name);
        }
    }
    if (folder)
        closedir(folder);
}

static bool take_lone_file(Submission *submission, const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    Path folder = {""};
    append(folder.text, sizeof folder.text, "%.*s.", (int)(name - path), path);
    if (!realpath(folder.text, submission->home.text))
        return refuse_file(submission, name, "cannot be read");
    struct stat file;
    const char *obstacle = find_obstacle(submission, path, &file);
    if (obstacle)
        return refuse_file(submission, name, obstacle);
    if (!S_ISREG(file.st_mode) || !(ends_with(name, ".c") || ends_with(name, ".cl")))
        return refuse_file(submission, name,
                           "is no submission: give a .cl file, a .c file or a folder");
    if (!take_file(submission, path, submission->box.files.text, name))
        return false;
    count_source(submission, name);
    take_neighbours(submission, ends_with(name, ".c"));
    return true;
}

// A compiler's own words for these cases would not help.
static bool is_plain_text(Submission *submission, const char *name) {
    const Path path = path_in(submission->box.files.text, name);
    struct stat file;
    char *text = read_source(path.text);
    if (!text || stat(path.text, &file) != 0) {
        free(text);
        return files_failed(submission->judge);
    }
    const char *start = skip_byte_order_mark(text), *problem = NULL;
    if (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2))
        problem = "is saved as UTF-16; save it as UTF-8";
    else if (strlen(text) < (size_t)file.st_size)
        problem = "is a binary file, and not source text";
    else if (start[strspn(start, " \t\r\n")] == '\0')
        problem = "is empty";
    free(text);
    return !problem || refuse_file(submission, name, problem);
}

// Returns whether the box now holds a program or a kernel. It is a program if it has a .c file.
static bool take_submission(Submission *submission, const char *path) {
    struct stat file;
    const char *files = submission->box.files.text;
    if (stat(path, &file) != 0 || !S_ISDIR(file.st_mode)) {
        if (!take_lone_file(submission, path))
            return false;
    } else if (!realpath(path, submission->home.text)) {
        return refuse_file(submission, path, "cannot be read");
    } else if (!take_folder(submission, submission->home.text, files, 0)) {
        return false;
    }

    const size_t c_files = submission->c_files, kernel_files = submission->kernel_files;
    if (c_files > 1 && strcmp(submission->c_file, "main.c") != 0)
        set_mark(submission->report, MARK_CE,
                 "the folder holds %zu .c files; name the program main.c", c_files);
    else if (c_files == 0 && kernel_files > 1)
        set_mark(submission->report, MARK_CE,
                 "the folder holds %zu .cl files and no program; leave one, or add main.c",
                 kernel_files);
    else if (c_files == 0 && kernel_files == 0)
        set_mark(submission->report, MARK_CE,
                 "the folder holds no submission: there is no .c or .cl file at its top");
    else
        return is_plain_text(submission, c_files ? submission->c_file : submission->kernel_file) &&
               (supply_file(files, "utils.h", utils_source) || files_failed(submission->judge));
    return false;
}

// What messages call the kernel's text. A program may have read it from anywhere.
static Quotation kernel_file_name(const Submission *submission) {
    return quote_string(submission->kernel_files == 1 ? submission->kernel_file : "kernel");
}

#endif
