// Reading a judged program's output. It is read as input is, but a line may have any length: only
// its start is kept, with a hash of the rest. The output may never end, so reading can be cut off.
#ifndef TEXT_OUTPUT_H
#define TEXT_OUTPUT_H

#include "../core/hash.h"
#include "fields.h"
#include "quote.h"

#define PATIENT_BYTES (UINT64_C(1) << 28) // of blanks, while the output may still be right
#define HURRIED_BYTES (UINT64_C(1) << 22) // of anything, once it is wrong
#define HURRIED_SECONDS 1.0

// Without its trailing blanks.
typedef struct {
    char text[QUOTED_INPUT_MAX + 1];
    uint64_t length, hash;
} OutputLine;

static const OutputLine empty_line = {.hash = HASH_START};

static inline OutputLine output_line_of(const char *text) {
    OutputLine line = {.length = strlen(text), .hash = hash_text(text)};
    memcpy(line.text, text, min64(line.length, QUOTED_INPUT_MAX));
    return line;
}

typedef struct {
    int fd;
    int error; // errno of a failed read, or 0
    bool has_ended, was_cut_off, after_cr;
    uint64_t taken, limit; // reading is cut off after this many bytes...
    double deadline;       // ...or at this time, unless it is 0
    size_t at, size;
    char buffer[(1 << 16) + 4]; // zeros follow what has been read
} Output;

static void be_patient(Output *output, uint64_t expected_bytes) {
    output->limit = output->taken + expected_bytes + PATIENT_BYTES;
    output->deadline = 0;
}

static void hurry(Output *output) {
    if (output->deadline > 0)
        return;
    output->limit = output->taken + HURRIED_BYTES;
    output->deadline = seconds_now() + HURRIED_SECONDS;
}

static void read_more(Output *output) {
    output->size -= output->at;
    memmove(output->buffer, output->buffer + output->at, output->size);
    output->at = 0;
    const double seconds_left = output->deadline > 0 ? output->deadline - seconds_now() : 60;
    if (output->taken > output->limit || seconds_left <= 0) {
        output->has_ended = output->was_cut_off = true;
    } else if (input_is_waiting(output->fd, (int)(1000 * seconds_left) + 1)) {
        const size_t room = sizeof output->buffer - 4 - output->size;
        const ssize_t got = read(output->fd, output->buffer + output->size, room);
        output->error = got < 0 && errno != EINTR && errno != EAGAIN ? errno : 0;
        output->has_ended = got == 0 || output->error;
        output->size += got > 0 ? (size_t)got : 0;
        output->taken += got > 0 ? (size_t)got : 0;
    }
    memset(output->buffer + output->size, 0, 4);
}

// Whether `count` more bytes are in the buffer, after waiting for them.
static inline bool has_bytes(Output *output, size_t count) {
    while (output->size - output->at < count && !output->has_ended)
        read_more(output);
    return output->size - output->at >= count;
}

// The next character, with all its bytes, or NULL at the end.
static inline const char *peek_character(Output *output) {
    if (!has_bytes(output, 1))
        return NULL;
    const unsigned char first = (unsigned char)output->buffer[output->at];
    if (first == CTRL_Z && !has_bytes(output, 2))
        return NULL;
    if (first >= 0xC0)
        has_bytes(output, first >= 0xE0 ? 3 : 2);
    return output->buffer + output->at;
}

// Returns false at the end of the output. A line of over `longest` bytes is wrong, so from there on
// it is read in a hurry.
static bool read_output_line(Output *output, OutputLine *line, uint64_t longest) {
    *line = empty_line;
    const char *at = peek_character(output);
    output->at += at && output->after_cr && *at == '\n';
    while ((at = peek_character(output)) && memcmp(at, "\xEF\xBB\xBF", 3) == 0)
        output->at += 3;
    if (!at)
        return false;

    uint64_t length = 0, hash = HASH_START; // with the blanks so far
    for (; at && *at != '\n' && *at != '\r'; at = peek_character(output)) {
        const size_t blank = blank_length(at), size = max64(blank, 1);
        for (size_t i = 0; i < size && length + i < QUOTED_INPUT_MAX; i++)
            line->text[length + i] = at[i];
        hash = hash_bytes(hash, at, size);
        length += size;
        output->at += size;
        if (!blank) {
            line->length = length;
            line->hash = hash;
        }
        if (line->length > longest)
            hurry(output);
    }
    line->text[min64(line->length, QUOTED_INPUT_MAX)] = '\0';
    output->after_cr = at && *at == '\r';
    output->at += at != NULL;
    return true;
}

#endif
