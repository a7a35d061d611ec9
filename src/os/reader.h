// Bytes to lines, in constant memory.
//
// reader_fill waits for input, then takes all that is already there; reader_next hands out the
// complete lines. Lines point into the buffer and last until the next fill.
#ifndef READER_H
#define READER_H

#include "../core/base.h"

#include <fcntl.h>
#include <poll.h>

enum {
    MAX_LINE_BYTES = 4096,
    LINE_PADDING = 80, // readable bytes on both sides of every line; the next byte is CR or LF
    READER_BYTES = 1 << 22,
    CTRL_Z = 0x1A // some editors and `copy /a` end a file with it
};

typedef struct {
    const char *text;
    size_t length; // above MAX_LINE_BYTES, `text` may be only the start of the line
    uint64_t number;
} Line;

typedef struct {
    int fd;
    int error; // errno of a failed read, or 0
    bool ended;
    bool after_cr; // an LF that comes next belongs to the line just ended
    bool skipping; // inside a line that has been reported as too long
    uint64_t line_count;
    const char *start, *end;       // the bytes not yet handed out
    const char *next_lf, *next_cr; // remembered, so that no byte is searched twice
    char padded[LINE_PADDING + READER_BYTES + LINE_PADDING];
} Reader;

static inline const char *name_of_file(const char *path) {
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

static void reader_start(Reader *reader, int fd) {
    reader->fd = fd;
    reader->error = 0;
    reader->ended = reader->after_cr = reader->skipping = false;
    reader->line_count = 0;
    reader->start = reader->end = reader->padded;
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

static const char *reader_find(const Reader *reader, char byte) {
    const char *found = memchr(reader->start, byte, (size_t)(reader->end - reader->start));
    return found ? found : reader->end;
}

// Keeps the unfinished line. Returns false once the input has been used up, or has failed.
static bool reader_fill(Reader *reader) {
    if (reader->ended || reader->error)
        return false;
    char *buffer = reader->padded + LINE_PADDING;
    const size_t kept = min64((size_t)(reader->end - reader->start), MAX_LINE_BYTES);
    memmove(buffer, reader->start, kept);

    size_t size = kept;
    do {
        const ssize_t got = read(reader->fd, buffer + size, READER_BYTES - size);
        if (got > 0)
            size += (size_t)got;
        else if (got == 0)
            reader->ended = true;
        else if (errno == EAGAIN && size == kept)
            input_is_waiting(reader->fd, -1);
        else if (errno != EINTR && errno != EAGAIN)
            reader->error = errno;
    } while (!reader->ended && !reader->error && size < READER_BYTES &&
             (size == kept || input_is_waiting(reader->fd, 0)));

    size -= reader->ended && size > 0 && buffer[size - 1] == CTRL_Z;
    buffer[size] = '\n';
    reader->start = buffer;
    reader->end = buffer + size;
    reader->next_lf = reader_find(reader, '\n');
    reader->next_cr = reader_find(reader, '\r');
    return true;
}

// The first CR or LF from `start` on, or `end`.
static const char *reader_line_end(Reader *reader) {
    if (reader->next_lf < reader->start)
        reader->next_lf = reader_find(reader, '\n');
    if (reader->next_cr < reader->start)
        reader->next_cr = reader_find(reader, '\r');
    return reader->next_lf < reader->next_cr ? reader->next_lf : reader->next_cr;
}

// Returns false when the buffer holds no further complete line.
static inline bool reader_next(Reader *reader, Line *line) {
    while (reader->start < reader->end) {
        if (reader->after_cr) {
            reader->after_cr = false;
            reader->start += *reader->start == '\n';
            continue;
        }
        const char *text = reader->start;
        const char *stop = reader_line_end(reader);
        const size_t length = (size_t)(stop - text);
        const bool has_end = stop < reader->end;
        const bool was_skipping = reader->skipping;
        if (!has_end && !reader->ended && !was_skipping && length <= MAX_LINE_BYTES)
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

#endif
