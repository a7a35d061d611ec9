// The fuzz target without a fuzzer: jobs built from awkward pieces and then damaged, from a seed.
#include "../src/core/base.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { ROUNDS = 4000, LINES = 25 };

static size_t draw(size_t below) {
    static unsigned short seed[3] = {1, 2, 3};
    return (size_t)nrand48(seed) % max64(below, 1);
}

#define ONE_OF(array) (array)[draw(COUNT_OF(array))]

// A number near a power of two.
static char *put_number(char *out) {
    static const unsigned powers[] = {0, 1, 3, 7, 8, 15, 16, 19, 24, 31, 32, 53, 63, 64};
    static const char *const signs[] = {"", "", "", "", "", "-", "-", "+"};
    const unsigned power = ONE_OF(powers);
    const uint64_t value = (power < 64 ? UINT64_C(1) << power : 0) + draw(3) - 1;
    out = stpcpy(out, ONE_OF(signs));
    if (draw(16) == 0)
        return out + sprintf(out, "0x%" PRIX64, value);
    return out + sprintf(out, "%0*" PRIu64, draw(8) ? 1 : (int)draw(40), value);
}

// In a form, N stands for a number and T for a type.
static char *put_job(char *out) {
    static const char *const forms[] = {
        "N N N",           "N N N",           "dot N N N", "gemm N N",
        "gemm N N N f32",  "gemm N N T",      "div N N T", "gemm N N N N N float32",
        "div N N T floor", "mod N N T trunc", "mod N N T", "MOD\tN  N T Floor # N"};
    static const char *const types[] = {"int8",   "uint8", "i16",    "uint16_t", "int32", "u32",
                                        "uint32", "int64", "uint64", "u64",      "I64"};
    for (const char *form = ONE_OF(forms); *form; form++) {
        if (*form == 'N')
            out = put_number(out);
        else if (*form == 'T')
            out = stpcpy(out, ONE_OF(types));
        else
            *out++ = *form;
    }
    return out;
}

static char *damage(char *line, char *end) {
    static const char *const pieces[] = {
        " ", "\t",       "\r",           "#",           "-", "0", "9", "x", "_t", ",", "/",
        ":", "\xC2\xA0", "\xE3\x80\x80", "\xEF\xBB\xBF"};
    char *at = line + draw((size_t)(end - line));
    const size_t how = draw(3);
    if (how == 0) {
        *at = (char)draw(256);
        return end;
    }
    const char *piece = how == 1 ? ONE_OF(pieces) : "";
    const size_t added = strlen(piece), removed = how == 2;
    memmove(at + added, at + removed, (size_t)(end - at) - removed);
    for (size_t i = 0; i < added; i++)
        at[i] = piece[i];
    return end + added - removed;
}

int main(void) {
    static char text[LINES * 512];
    for (int round = 0; round < ROUNDS; round++) {
        char *end = text;
        for (int i = 0; i < LINES; i++) {
            char *line = end;
            end = put_job(line);
            for (size_t blows = draw(3); blows > 0; blows--)
                end = damage(line, end);
            end = stpcpy(end, draw(4) ? "\n" : "\r\n");
        }
        LLVMFuzzerTestOneInput((const uint8_t *)text, (size_t)(end - text) - draw(2));
    }
    printf("%d lines\n", ROUNDS * LINES);
    return 0;
}
