// The times that an estimate must not pass, each for one more test.
#ifndef JUDGE_SPEEDS_H
#define JUDGE_SPEEDS_H

#include "../core/base.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SPEEDS = 16 };

typedef struct {
    size_t count;
    double seconds[MAX_SPEEDS];
} Speeds;

#define WANTED_TIME "a time in us, ms or s, such as 400us or 2ms"

// Reads the time at `*text` and moves past it. Gives its seconds, or 0 if there is none.
static inline double take_time(const char **text) {
    static const struct {
        const char *name;
        double per_second;
    } units[] = {{"us", 1e6}, {"\xC2\xB5s", 1e6}, {"ms", 1e3}, {"s", 1}};
    char *end = NULL;
    const double number = strtod(*text, &end);
    end += strspn(end, " \t");
    for (size_t i = 0; i < sizeof units / sizeof *units && number > 0 && number < 1e12; i++) {
        const size_t length = strlen(units[i].name);
        if (strncmp(end, units[i].name, length) == 0 && !isalnum((unsigned char)end[length])) {
            *text = end + length;
            return number / units[i].per_second;
        }
    }
    return 0;
}

#endif
