// Unpacking an archive with bsdtar, under the same limits and isolation as a submission.
//
// An archive's own account of its sizes may be false. So a student's is first copied to a plain tar
// file under a limit on output, and that is listed and checked before anything is unpacked.
#ifndef JUDGE_HANDIN_ARCHIVE_H
#define JUDGE_HANDIN_ARCHIVE_H

#include "../result.h"
#include "../run/process.h"

enum { MAX_SUBMISSION_BYTES = 64 << 20, MAX_SUBMISSION_FILES = 2000 };

#define TOO_MANY_BYTES "is too large: a submission may hold 64 MiB in all"
#define TOO_MANY_FILES "is one too many: a submission may hold 2000 files"

#define BSDTAR "bsdtar", "--exclude", "__MACOSX", "--exclude", ".[!./]*"

#define ARCHIVE_ENDINGS                                                                            \
    "?(.tar).@(zip|zipx|7z|rar|tar|cab|cpio|iso|lha|lzh|xar|?(t)@(gz|bz|bz2|xz|zst|lz|lzma|lz4|z)" \
    ")"

// One with no extension is known by its start. With another it may be a document, such as a .docx.
static bool is_archive(const char *path) {
    if (strchr(last_name(path), '.'))
        return matches("?*" ARCHIVE_ENDINGS, last_name(path));
    const Text start = read_file(path, 8);
    const bool is_one = starts_with_any(
        start.bytes, LIST("PK\3\4", "7z\xBC\xAF", "Rar!\x1A", "\x1F\x8B", "\3757zXZ"));
    free(start.bytes);
    return is_one;
}

// It takes over `input`. close_process must follow.
static Process run_bsdtar(Box *box, const char *const *arguments, int input, uint64_t bytes,
                          double seconds) {
    lseek(input, 0, SEEK_SET);
    Process process = start_process(box, (Invocation){arguments, LIST("LC_ALL=C.UTF-8"),
                                                      .input = input, .expected_bytes = bytes / 2,
                                                      .is_bulky = bytes > MAX_SUBMISSION_BYTES});
    Excerpt complaint;
    if (!finish_process(&process, seconds) &&
        !run_tool(box, LIST("bsdtar", "--version"), &complaint))
        machine_failed(box, "an archive needs bsdtar, from the package libarchive-tools (%s)",
                       complaint.text);
    return process;
}

// Why bsdtar could not read an archive, or NULL. It also complains of things that lose nothing,
// such as a name in another encoding.
static const char *why_unread(const Evidence *evidence) {
    const char *errors = text_of(&evidence->errors);
    if (strcasestr(errors, "passphrase"))
        return "is encrypted; pack it again with no password";
    if (evidence->ending.reason == END_OUTPUT || evidence->ending.reason == END_DISK ||
        evidence->ending.reason == END_MEMORY)
        return TOO_MANY_BYTES;
    if (evidence->ending.reason == END_TIME)
        return "takes too long to unpack";
    bool is_harmless = *errors != '\0';
    for (const char *line = errors; *line; line = next_line(line))
        is_harmless &= line_has(line, "Can't translate") || line_has(line, "cannot be converted") ||
                       line_has(line, "Removing leading '/'") ||
                       line_has(line, "hardlink pointing to itself") ||
                       line_has(line, "Error exit delayed");
    return ended_well(evidence->ending) || is_harmless
               ? NULL
               : "is damaged, or is no archive; pack it again";
}

// GNU tar stores a file that it is given twice as a hard link to itself.
static bool is_link_to_itself(const char *name) {
    const char *arrow = memmem(name, line_length(name), " link to ", strlen(" link to "));
    if (!arrow)
        return false;
    const char *target = arrow + strlen(" link to ");
    name += starts_with(name, "./") ? 2 : 0;
    target += starts_with(target, "./") ? 2 : 0;
    return name + line_length(target) == arrow && memcmp(name, target, line_length(target)) == 0;
}

// A line of the listing starts with the kind of entry, and has its name after eight other fields.
static const char *why_unsafe(const char *listing) {
    size_t files = 0;
    for (const char *line = listing; *line; line = next_line(line)) {
        const char *name = line;
        for (int field = 0; field < 8; field++, name += strspn(name, " "))
            name += strcspn(name, " \n");
        if (*line != '-' && *line != 'd' && !(*line == 'h' && is_link_to_itself(name)))
            return "holds a link or a device; pack the files themselves";
        if ((*name == '/' && line_length(name) > 1) || starts_with(name, "../") ||
            line_has(name, "/../"))
            return "holds a path that leads out of its folder";
        if (++files > MAX_SUBMISSION_FILES)
            return "holds too many files: a submission may hold 2000";
    }
    return NULL;
}

// Whether it is one source file that has been compressed, such as mine.cl.gz.
static bool is_compressed_source(const char *name) {
    return matches("?*.@(c|cl|cpp|cc|cxx|h|hpp).@(gz|bz2|xz|zst|lz|lzma|lz4|z)", name);
}

// It takes over `input`. Returns why it cannot be done, or NULL. A tar file may have such a name
// too, and is then left under one that says so.
static const char *decompress_source(Box *box, int input, const char *name) {
    const Process process = run_bsdtar(box, LIST("bsdcat"), input, MAX_SUBMISSION_BYTES, 5);
    const char *problem = why_unread(&process.evidence);
    const Text text = read_part(process.output, 0, problem ? 0 : MAX_SUBMISSION_BYTES);
    Path file = path_in(box->files.text, name);
    *strrchr(file.text, '.') = '\0';
    if (text.length > 512 && starts_with(text.bytes + 257, "ustar"))
        append(file.text, sizeof file.text, ".tar");
    if (!problem && !replace_file(file.text, text.bytes, text.length, 0600))
        files_failed(box);
    Evidence evidence = close_process(&process);
    free_evidence(&evidence);
    free(text.bytes);
    return problem;
}

// It takes over `archive`. Returns why it cannot be done, or NULL.
static const char *unpack_archive(Box *box, int archive) {
    Process steps[3] = {run_bsdtar(
        box, LIST(BSDTAR, "-cPf", "-", "--format", "gnutar", "--uname", "u", "--gname", "g", "@-"),
        archive, MAX_SUBMISSION_BYTES, 5)};
    const char *problem = why_unread(&steps[0].evidence);
    size_t taken = 1;
    if (!problem) {
        steps[taken++] = run_bsdtar(box, LIST("bsdtar", "--numeric-owner", "-tvPf", "-"),
                                    dup(steps[0].output), 1 << 24, 10);
        const Text listing = read_text(steps[1].output, 0, SIZE_MAX);
        problem = why_unread(&steps[1].evidence) ? why_unread(&steps[1].evidence)
                                                 : why_unsafe(listing.bytes);
        free(listing.bytes);
    }
    if (!problem) {
        steps[taken++] = run_bsdtar(box,
                                    LIST("bsdtar", "--no-same-owner", "--no-same-permissions", "-s",
                                         ",^\\./,,", "-xf", "-"),
                                    dup(steps[0].output), 0, 10);
        problem = why_unread(&steps[2].evidence);
    }
    for (size_t i = 0; i < taken; i++) {
        Evidence evidence = close_process(&steps[i]);
        free_evidence(&evidence);
    }
    return problem;
}

// Unpacks a student's archive into the box's files. If it is refused, `result` gets CE.
static bool unpack_submission(Box *box, const char *path, Result *result) {
    const int archive = open_file(path);
    if (archive < 0)
        return refuse_submission(result, "%s cannot be read", quote_string(last_name(path)).text);
    const uint64_t size = size_of_file(archive);
    const char *problem =
        size == 0 ? "is empty"
        : is_compressed_source(last_name(path))
            ? decompress_source(box, fcntl(archive, F_DUPFD_CLOEXEC, 1), last_name(path))
            : unpack_archive(box, fcntl(archive, F_DUPFD_CLOEXEC, 1));
    close(archive);
    return problem ? refuse_submission(result, "%s %s", quote_string(last_name(path)).text, problem)
                   : !*box->fault;
}

// A course site's download is the instructor's. bsdtar itself keeps its files inside the box, and
// each student's are checked when they are taken. Returns why it cannot be unpacked, or NULL.
static const char *unpack_download(Box *box, const char *path) {
    const int archive = open_file(path);
    if (archive < 0)
        return "cannot be read";
    const Process process = run_bsdtar(
        box,
        LIST(BSDTAR, "--passphrase", "-", "--no-same-owner", "--no-same-permissions", "-xf", "-"),
        archive, UINT64_C(4) << 30, 600);
    Evidence evidence = close_process(&process);
    const char *problem = why_unread(&evidence);
    free_evidence(&evidence);
    return problem;
}

#endif
