// div and mod, with C's operators. Reads lines of: div|mod a b intW|uintW trunc|floor
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char op[4], a_text[24], b_text[24], type[8], rounding[8];
    while (scanf("%3s %23s %23s %7s %7s", op, a_text, b_text, type, rounding) == 5) {
        const int is_mod = op[0] == 'm';
        if (type[0] == 'u') {
            const uint64_t a = strtoull(a_text, NULL, 10), b = strtoull(b_text, NULL, 10);
            if (b == 0)
                puts("division-by-zero");
            else
                printf("%" PRIu64 "\n", is_mod ? a % b : a / b);
            continue;
        }
        const int64_t a = strtoll(a_text, NULL, 10), b = strtoll(b_text, NULL, 10);
        if (b == 0) {
            puts("division-by-zero");
        } else if (b == -1 && a < -(INT64_MAX >> (64 - strtol(type + 3, NULL, 10)))) {
            puts(is_mod ? "0" : "overflow"); // the type's minimum
        } else {
            const int round_down = rounding[0] == 'f' && a % b != 0 && (a < 0) != (b < 0);
            printf("%" PRId64 "\n", is_mod ? a % b + (round_down ? b : 0) : a / b - round_down);
        }
    }
    return 0;
}
