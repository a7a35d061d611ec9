// The comment `// per-item 4 4`, which says how many outputs one work-item takes.
#ifndef JUDGE_KERNEL_PER_ITEM_H
#define JUDGE_KERNEL_PER_ITEM_H

#include "../assignment/assignment.h"

enum { MAX_PER_ITEM = 1 << 20 };

// Where the numbers start, if the text at `at` is such a comment's. Unless it is the usual spelling
// on a line of its own, only numbers may follow, since it could be the start of a sentence.
static const char *find_numbers(const char *at, bool is_alone) {
    at += strspn(at, "/* \t");
    const size_t joint =
        starts_with(at + strnlen(at, 3), "\xE2\x80") ? 3 : strspn(at + strnlen(at, 3), "-_ ");
    if (strncasecmp(at, "per", 3) != 0 || strnlen(at + 3, joint) < joint ||
        strncasecmp(at + 3 + joint, "item", 4) != 0)
        return NULL;
    const char *numbers = at + 7 + joint + strspn(at + 7 + joint, " \t:=\xC2\xA0");
    const char *after = numbers + strspn(numbers, "0123456789 \txX,*/.\xC3\x97\xC2\xA0");
    const bool is_usual = is_alone && strchr("-_", at[3]);
    return (isdigit((unsigned char)*numbers) ||
            (is_usual && *numbers == '-' && isdigit((unsigned char)numbers[1]))) &&
                   (is_usual || line_length(after) == 0 ||
                    memmem(numbers, (size_t)(after - numbers), "*/", 2))
               ? numbers
               : NULL;
}

static bool read_numbers(const char *at, size_t dimensions, uint32_t per_item[3]) {
    size_t count = 0;
    for (char *end; isdigit((unsigned char)*at);
         at = end + strspn(end, " \txX,*\xC3\x97\xC2\xA0")) {
        const unsigned long value = strtoul(at, &end, 10);
        if (count == dimensions || value < 1 || value > MAX_PER_ITEM)
            return false;
        per_item[count++] = (uint32_t)value;
    }
    return count == dimensions;
}

// The offset of the closing brace of a kernel, or SIZE_MAX if it cannot be found.
static size_t end_of_kernel(const char *code, const char *name) {
    const char *at = find_definition(code, name);
    for (int depth = 0; at && *at; at++)
        if ((depth += (*at == '{') - (*at == '}')) == 0 && *at == '}')
            return (size_t)(at - code);
    return SIZE_MAX;
}

// Of several kernels, a comment is about the one that it stands in or above, or else the last.
static void find_reach(const Assignment *assignment, const LaunchLine *launch, const char *code,
                       size_t reach[2]) {
    const size_t own = end_of_kernel(code, launch->kernel);
    reach[0] = 0;
    reach[1] = SIZE_MAX;
    for (size_t i = 0; i < assignment->launch_count; i++) {
        const size_t other = end_of_kernel(code, assignment->launches[i].kernel);
        reach[0] = other < own && other > reach[0] ? other : reach[0];
        reach[1] = other > own ? own : reach[1];
    }
}

// Returns false if a comment does not have one number for each dimension.
static bool read_per_item(const char *text, const Assignment *assignment, const LaunchLine *launch,
                          uint32_t per_item[3]) {
    char *code = blank_comments(text), *compiled = blank_uncompiled(text);
    size_t reach[2];
    find_reach(assignment, launch, compiled, reach);
    free(compiled);
    per_item[0] = per_item[1] = per_item[2] = 1;
    bool is_right = true;
    // The template's own line of ones may stand above the student's.
    for (const char *line = text;
         *line && is_right && max32(per_item[0], max32(per_item[1], per_item[2])) == 1;
         line = next_line(line)) {
        const size_t start = (size_t)(line - text), length = line_length(line);
        size_t comment = 0;
        while (comment < length && line[comment] == code[start + comment])
            comment++;
        const char *numbers = comment < length && start >= reach[0] && start <= reach[1]
                                  ? find_numbers(line + comment, strspn(line, " \t") >= comment)
                                  : NULL;
        is_right = !numbers || read_numbers(numbers, launch->dimensions, per_item);
    }
    free(code);
    return is_right;
}

#endif
