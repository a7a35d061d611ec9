// Looking at C text without a compiler: its comments, its names, and characters that do not belong.
#ifndef JUDGE_CODE_H
#define JUDGE_CODE_H

#include "source.h"

static inline bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

// The length of the backslash and line end at `at`, which join two lines, or 0.
static inline size_t splice_length(const char *at) {
    return at[0] == '\\' && at[1] && line_length(at + 1) == 0 ? (size_t)(next_line(at) - at) : 0;
}

static const char *end_of_literal(const char *start) {
    const char *at = start + 1;
    while (*at && *at != *start && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at == *start ? at + 1 : start + 1;
}

// Returns `start` if no comment starts there.
static const char *end_of_comment(const char *start) {
    const char *at = start;
    if (starts_with(start, "/*"))
        return (at = strstr(start + 2, "*/")) ? at + 2 : start + strlen(start);
    while (starts_with(start, "//") && *at && *at != '\n' && *at != '\r')
        at += max64(splice_length(at), 1);
    return at;
}

// A copy of the same length, to be freed, with blanks for comments and for what joins two lines.
static char *blank_comments(const char *text) {
    char *code = or_give_up(strdup(text));
    for (const char *at = text; *at;) {
        const size_t blanks = max64((size_t)(end_of_comment(at) - at), splice_length(at));
        memset(code + (at - text), ' ', blanks);
        at = blanks ? at + blanks : *at == '"' || *at == '\'' ? end_of_literal(at) : at + 1;
    }
    return code;
}

// Whether the directive after the # at `at` opens a branch that is never compiled: `#if 0`, or a
// test for a macro that the text does not define. One of the compiler's own may well be defined.
static bool opens_dead_branch(const char *code, const char *at) {
    const Excerpt line = excerpt(at + 1 + strspn(at + 1, " \t"));
    if (matches("if+([ \t(])@(0|false)*([ \t)])", line.text))
        return true;
    if (!matches("@(ifdef|if+( )defined)+([ (])+([a-z0-9_])*([ )])", line.text))
        return false;
    const char *name = strstr(line.text, "def") + 3;
    name += starts_with(name, "ined") ? 4 : 0;
    name += strspn(name, " (");
    const size_t length = strcspn(name, " )");
    for (const char *other = code; (other = strstr(other, "define")); other++) {
        const char *defined = other + 6 + strspn(other + 6, " \t");
        if (isblank((unsigned char)other[6]) && strncmp(defined, name, length) == 0 &&
            !is_name_character(defined[length]))
            return false;
    }
    return *name != '_' && strncasecmp(name, "cl_", 3) != 0;
}

// The same as blank_comments, with blanks for such branches too.
static char *blank_uncompiled(const char *text) {
    char *code = blank_comments(text);
    size_t depth = 0; // of the conditionals since a dead branch began, with its own
    for (char *line = code; *line; line += next_line(line) - line) {
        const char *hash = line + strspn(line, " \t"),
                   *word = *hash == '#' ? hash + 1 + strspn(hash + 1, " \t") : "";
        const bool was_dead = depth > 0;
        if (starts_with(word, "if"))
            depth += depth > 0 || opens_dead_branch(code, hash);
        else if (depth > 0 &&
                 (starts_with(word, "endif") || (depth == 1 && starts_with(word, "el"))))
            depth--;
        if (was_dead || depth > 0)
            memset(line, ' ', line_length(line));
    }
    return code;
}

// Where a function of this name is defined in text without comments, or NULL. A launch line
// can look like that.
static const char *find_definition(const char *code, const char *name) {
    for (const char *at = code; (at = strstr(at, name)); at++) {
        const char *after = at + strlen(name);
        after += strspn(after, " \t\r\n");
        const char *line = at;
        while (line > code && line[-1] != '\n' && line[-1] != '\r')
            line--;
        if ((at == code || !is_name_character(at[-1])) && *after == '(' &&
            line[strspn(line, " \t")] != '#' && after[strcspn(after, "{;\"")] == '{')
            return at;
    }
    return NULL;
}

// ---- characters ---------------------------------------------------------------------------------

// The length of the valid UTF-8 character at `at`, or 0. `*point` gets its number.
static size_t read_character(const char *at, uint32_t *point) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)at;
    const size_t length = bytes[0] < 0x80 ? 1 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    *point = length == 1 ? bytes[0] : bytes[0] & 0xFFU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *point = *point << 6 | (bytes[i] & 0x3FU);
    }
    const bool is_valid = (bytes[0] & 0xC0) != 0x80 && *point >= least[length] &&
                          *point <= 0x10FFFF && *point >> 11 != 0xD800 >> 11;
    return is_valid ? length : 0;
}

// Slides, word processors and input methods put these in place of what was typed.
static const struct {
    uint32_t first, last;
    const char *name, *cure;
} lookalikes[] = {
    {0xA0, 0xA0, "a no-break space", "type a plain space"},
    {0x2000, 0x200A, "a typographic space", "type a plain space"},
    {0x202F, 0x202F, "a narrow no-break space", "type a plain space"},
    {0x3000, 0x3000, "an ideographic space", "type a plain space"},
    {0x200B, 0x200F, "an invisible character of zero width", "delete it"},
    {0xFEFF, 0xFEFF, "an invisible byte order mark", "delete it"},
    {0xAD, 0xAD, "an invisible soft hyphen", "delete it"},
    {0x2018, 0x2019, "a curly quote", "type '"},
    {0x201C, 0x201D, "a curly quote", "type \""},
    {0x2013, 0x2013, "an en dash", "type -"},
    {0x2014, 0x2014, "an em dash", "type - or --"},
    {0x2010, 0x2015, "a typographic dash", "type -"},
    {0x2212, 0x2212, "a typographic minus sign", "type -"},
    {0xD7, 0xD7, "a multiplication sign", "type *"},
    {0x2217, 0x2217, "a typographic asterisk", "type *"},
    {0x2026, 0x2026, "an ellipsis", "type plain full stops"},
    {0x2264, 0x2265, "a mathematical sign", "type <= or >="},
    {0xFB00, 0xFB04, "a ligature", "type its letters apart"},
    {0xFF01, 0xFF5E, "a full-width character", "type the plain one"},
};

// Such as "an en dash (U+2013); type -". It is empty if the character at `at` is not one of them.
static Excerpt name_lookalike(const char *at) {
    Excerpt words = {""};
    uint32_t point = 0;
    for (size_t i = 0; i < COUNT_OF(lookalikes) && !*words.text && read_character(at, &point); i++)
        if (point >= lookalikes[i].first && point <= lookalikes[i].last)
            append(words.text, sizeof words.text, "%s (U+%04" PRIX32 "); %s", lookalikes[i].name,
                   point, lookalikes[i].cure);
    return words;
}

#endif
