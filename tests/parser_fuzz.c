// What must hold for any bytes given to the reader and the parser. The grammar and the limits are
// stated here a second time, by other means: a regular expression and 128-bit numbers.
#pragma GCC diagnostic ignored "-Wunused-function"
#include "../src/kinds/parser.h"

#include <assert.h>
#include <regex.h>
#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

__extension__ typedef __int128 Wide;

#define POWER(bits) ((Wide)1 << (bits))
#define NUMBER " [-+]?([0-9]+|0x[0-9a-f]+)"

static bool is_job_syntax(const char *text) {
    static const char grammar[] =
        "^(( dot)?(" NUMBER "){3}"
        "| gemm((" NUMBER "){2,3}|(" NUMBER "){5})( float32| f32| uint32(_t)?| u32)?"
        "| (div|mod)(" NUMBER "){2} (u?int(8|16|32|64)(_t)?|[iu](8|16|32|64))( trunc| floor)?)$";
    static regex_t pattern;
    static bool compiled;
    if (!compiled)
        compiled = regcomp(&pattern, grammar, REG_EXTENDED | REG_NOSUB) == 0;
    return regexec(&pattern, text, 0, NULL, 0) == 0;
}

// The fields in lower case, each after one space.
static void normalise(const Line *line, char *out) {
    const char *at = line->text, *end = at + line->length;
    while (strncmp(at, "\xEF\xBB\xBF", 3) == 0)
        at += 3;
    for (bool after_blank = true; at < end && *at != '#'; at++) {
        const int extra = !strncmp(at, "\xC2\xA0", 2) ? 1 : !strncmp(at, "\xE3\x80\x80", 3) ? 2 : 0;
        const bool blank = extra || *at == ' ' || *at == '\t';
        if (!blank && after_blank)
            *out++ = ' ';
        if (!blank)
            *out++ = (char)(*at > 0 ? tolower(*at) : '?');
        after_blank = blank;
        at += extra;
    }
    *out = '\0';
}

// The numbers of a well-formed job. One past 64 bits becomes 2^65.
static size_t find_numbers(const char *text, Wide numbers[5]) {
    size_t count = 0;
    for (; (text = strchr(text, ' '));) {
        if (isalpha(*++text))
            continue;
        const char *digits = text + strspn(text, "+-");
        errno = 0;
        const Wide value = strtoull(digits, NULL, strncmp(digits, "0x", 2) ? 10 : 16);
        numbers[count++] = (errno ? POWER(65) : value) * (*text == '-' ? -1 : 1);
    }
    return count;
}

static bool within(Wide value, Wide low, Wide high) {
    return low <= value && value <= high;
}

static bool are_keys(const Wide *keys) {
    return within(keys[0], -POWER(31), UINT32_MAX) && within(keys[1], -POWER(31), UINT32_MAX);
}

// Returns whether a well-formed line is in range, and if so sets its job.
static bool expect_job(const char *text, Job *job) {
    Wide n[5] = {0, 0, 0, 1, 2};
    const size_t count = find_numbers(text, n);
    if (strstr(text, "gemm")) {
        n[2] = count == 2 ? n[1] : n[2];
        job->kind = find_kind("gemm");
        set_gemm(job, (Gemm){(uint32_t)n[0], (uint32_t)n[1], (uint32_t)n[2], (uint32_t)n[3],
                             (uint32_t)n[4], !strchr(text, 'u')});
        return within(n[0], 0, POWER(19)) && within(n[1], 0, POWER(19)) &&
               within(n[2], 0, POWER(19)) && n[0] * n[1] * n[2] <= POWER(50) && are_keys(n + 3);
    }
    if (count == 3) {
        job->kind = find_kind("dot");
        set_dot(job, (Dot){(uint64_t)n[0], (uint32_t)n[1], (uint32_t)n[2]});
        return within(n[0], 0, POWER(32)) && are_keys(n + 1);
    }
    const char *type = strpbrk(text + strlen(" div"), "iu");
    const long bits = strtol(strpbrk(type, "8136"), NULL, 10) - (*type == 'i');
    const Wide low = *type == 'i' ? -POWER(bits) : 0;
    job->kind = find_kind("div");
    set_div(job, (Div){(uint64_t)(n[0] < 0 ? -n[0] : n[0]), (uint64_t)(n[1] < 0 ? -n[1] : n[1]),
                       n[0] < 0, n[1] < 0, strstr(text, "floor") != NULL, text[1] == 'm',
                       (uint8_t)bits});
    return within(n[0], low, POWER(bits) - 1) && within(n[1], low, POWER(bits) - 1);
}

static bool same_job(const Job *x, const Job *y) {
#define SAME(operands_of, member) (operands_of(x).member == operands_of(y).member)
    if (x->kind != y->kind)
        return false;
    if (x->kind == find_kind("dot"))
        return SAME(dot_of, length) && SAME(dot_of, key1) && SAME(dot_of, key2);
    if (x->kind == find_kind("gemm"))
        return SAME(gemm_of, rows) && SAME(gemm_of, cols) && SAME(gemm_of, depth) &&
               SAME(gemm_of, key1) && SAME(gemm_of, key2) && SAME(gemm_of, is_float);
    return SAME(div_of, a) && SAME(div_of, b) && SAME(div_of, a_negative) &&
           SAME(div_of, b_negative) && SAME(div_of, floor) && SAME(div_of, remainder) &&
           SAME(div_of, value_bits);
}

static void check_line(const Line *line) {
    static char text[2 * MAX_LINE_BYTES];
    Job job, expected_job = {0};
    Outcome expected = OUTCOME_TOO_LONG;
    if (line->length <= MAX_LINE_BYTES) {
        normalise(line, text);
        expected = !is_job_syntax(text)              ? OUTCOME_SYNTAX
                   : expect_job(text, &expected_job) ? OUTCOME_PENDING
                                                     : OUTCOME_OUT_OF_RANGE;
    }
    if (read_plain_line(line, &kinds[line->number % KIND_COUNT], &job))
        assert(expected == OUTCOME_PENDING && same_job(&job, &expected_job));

    Reading reading;
    const bool prints = parse_line(line, &job, &reading);
    assert(prints == (expected == OUTCOME_TOO_LONG || *text));
    assert(!prints || reading.outcome == expected);
    if (expected == OUTCOME_PENDING) {
        assert(same_job(&job, &expected_job));
    } else if (prints) {
        explain_line(text, line);
        for (const char *at = text; *at; at++)
            assert(*at >= ' ' && *at <= '~');
    }
}

// With no more padding than is promised, so that the sanitizer sees any read past it.
static void check_copy(const Line *line) {
    char *copy = malloc(LINE_PADDING + line->length + LINE_PADDING);
    assert(copy);
    memcpy(copy, line->text - LINE_PADDING, LINE_PADDING + line->length + LINE_PADDING);
    check_line(&(Line){copy + LINE_PADDING, line->length, line->number});
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Page pages[2];
    Reader reader;
    Line lines[3];
    const int fd = memfd_create("input", 0);
    const ssize_t written = pwrite(fd, data, size, 0);
    assert(written == (ssize_t)size);

    size -= size > 0 && data[size - 1] == '\x1A';
    size_t at = 0;
    reader_start(&reader, fd);
    for (size_t turn = 0, count;
         (count = reader_fill_page(&reader, &pages[turn % 2], lines, COUNT_OF(lines), true)) > 0;
         turn++) {
        for (size_t i = 0; i < count; i++) {
            const Line line = lines[i];
            size_t end = at;
            while (end < size && data[end] != '\n' && data[end] != '\r')
                end++;
            assert(line.length == end - at && memcmp(line.text, data + at, line.length) == 0);
            at = end + 1 + (end + 1 < size && data[end] == '\r' && data[end + 1] == '\n');
            check_copy(&line);
        }
    }
    assert(at >= size);
    close(fd);
    return 0;
}
