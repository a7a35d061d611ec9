// Prints the model's microseconds, limit and findings for the counts on standard input.
#pragma GCC diagnostic ignored "-Wunused-function" // it needs only a part of what it includes
#include "../../src/judge/estimate/speed.h"

int main(void) {
    static char text[1 << 16];
    if (fread(text, 1, sizeof text - 1, stdin) == 0)
        return 1;
    const Counts counts = read_counts(text);
    Result result = {0};
    explain_speed(&result, &counts, (Origins){&result.sources, ""});
    printf("%.0f\n%s\n", result.estimate.seconds * 1e6, result.estimate.limit);
    for (size_t i = 0; i < result.finding_count; i++)
        printf("%s: line %" PRIu32 "\n", result.findings[i].name,
               result.findings[i].places[0].line);
    free_counts(&counts);
    free_result(&result);
    return 0;
}
