// Bytes to lines, in constant memory.
//
// reader_fill_page puts some of the input on a page, and the lines that it gives point into that
// page. With several pages in turn, the lines of one stay valid while the next is read.
#ifndef READER_H
#define READER_H

#include "../core/bytes.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>

enum {
    MAX_LINE_BYTES = 4096,
    LINE_PADDING = 80, // readable bytes on both sides of every line; the next byte is CR or LF
    PAGE_BYTES = 1 << 20,
    READ_BYTES = 1 << 16, // at a time, so that little is left over for the next page
    CTRL_Z = 0x1A         // some editors and `copy /a` end a file with it
};

typedef struct {
    const char *text;
    size_t length; // above MAX_LINE_BYTES, `text` may be only the start of the line
    uint64_t number;
} Line;

typedef struct {
    char padded[LINE_PADDING + PAGE_BYTES + LINE_PADDING];
} Page;

typedef struct {
    int fd;
    int error; // errno of a failed read, or 0
    bool ended;
    bool after_cr; // an LF that comes next belongs to the line just ended
    bool skipping; // inside a line that has been reported as too long
    uint64_t line_count;
    const char *start, *end; // the bytes not yet handed out, on the last page; an LF follows them
} Reader;

static inline const char *name_of_file(const char *path) {
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

static void reader_start(Reader *reader, int fd) {
    static const char nothing[1];
    *reader = (Reader){.fd = fd, .start = nothing, .end = nothing};
}

// "-" is standard input.
static int open_for_reading(const char *path) {
    return strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
}

// A failure shows in `error`.
static void reader_open(Reader *reader, const char *path) {
    reader_start(reader, open_for_reading(path));
    if (reader->fd < 0)
        reader->error = errno;
}

static void reader_close(const Reader *reader) {
    if (reader->fd > STDIN_FILENO)
        close(reader->fd);
}

static bool input_is_waiting(int fd, int timeout_ms) {
    struct pollfd request = {.fd = fd, .events = POLLIN};
    return poll(&request, 1, timeout_ms) > 0;
}

// Whether a file or a pipe holds at least so many bytes that have not been read.
static inline bool are_bytes_waiting(int fd, unsigned least) {
    unsigned waiting = 0;
    return ioctl(fd, FIONREAD, &waiting) == 0 && waiting >= least;
}

// Moves the bytes that are not yet handed out to the top of a page.
static void reader_turn_to(Reader *reader, char *top) {
    const size_t kept = (size_t)(reader->end - reader->start);
    reader->start = memmove(top, reader->start, kept);
    reader->end = top + kept;
    top[kept] = '\n';
}

// Reads once, onto the page that starts at `top`.
static void reader_take_more(Reader *reader, char *top, bool may_wait) {
    char *end = top + (reader->end - top);
    const ssize_t got = read(reader->fd, end, READ_BYTES);
    if (got > 0)
        end += got;
    else if (got == 0)
        reader->ended = true;
    else if (errno == EAGAIN && may_wait)
        input_is_waiting(reader->fd, -1);
    else if (errno != EINTR && errno != EAGAIN)
        reader->error = errno;
    end -= reader->ended && end > reader->start && end[-1] == CTRL_Z;
    *end = '\n';
    reader->end = end;
}

static inline const char *find_line_end(const char *text) {
    uint64_t ends;
    while (!(ends = find_either(text, '\n', '\r')))
        text += 64;
    return text + __builtin_ctzll(ends);
}

// Returns false when the page holds no further complete line.
static inline bool reader_next(Reader *reader, Line *line) {
    while (reader->start < reader->end) {
        if (reader->after_cr) {
            reader->after_cr = false;
            reader->start += *reader->start == '\n';
            continue;
        }
        const char *text = reader->start;
        const char *stop = find_line_end(text);
        const size_t length = (size_t)(stop - text);
        const bool has_end = stop < reader->end;
        const bool was_skipping = reader->skipping;
        // A Ctrl-Z may yet turn out to be the file's last byte, and so no part of the line.
        if (!has_end && !reader->ended && !was_skipping &&
            length - (stop[-1] == CTRL_Z) <= MAX_LINE_BYTES)
            return false;

        reader->start = stop + has_end;
        reader->after_cr = *stop == '\r';
        reader->skipping = !has_end;
        if (!was_skipping) {
            *line = (Line){text, length, ++reader->line_count};
            return true;
        }
    }
    return false;
}

// Waits for a line, and then takes those that are there already, up to `most` and a full page.
// Returns how many. That is 0 only once the input has been used up or has failed, or if it may not
// wait. The page must last until the next call even then.
static size_t reader_fill_page(Reader *shared, Page *page, Line *lines, size_t most,
                               bool may_wait) {
    Reader reader = *shared; // a copy can stay in registers
    char *top = page->padded + LINE_PADDING;
    size_t count = 0;
    for (;; reader_take_more(&reader, top, may_wait && count == 0)) {
        if (count == 0)
            reader_turn_to(&reader, top);
        while (count < most && reader_next(&reader, &lines[count]))
            count++;
        if (count == most || reader.ended || reader.error)
            break;
        const bool is_full = reader.end - top > PAGE_BYTES - READ_BYTES;
        if (!may_wait && reader.skipping) // the line might never end
            break;
        if ((count > 0 || !may_wait) && (is_full || !input_is_waiting(reader.fd, 0)))
            break;
    }
    *shared = reader;
    return count;
}

#endif
