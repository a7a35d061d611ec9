// Working out whose each entry of a download is. Nobody may be merged, split or invented, so a
// layout that can be read in two ways is refused.
#ifndef JUDGE_HANDIN_LAYOUT_H
#define JUDGE_HANDIN_LAYOUT_H

#include "sites.h"
#include "take.h"

typedef struct {
    const char *entry;
    bool is_folder, is_source, is_program;
    EntryName name;
    EntryName as_alone, as_group; // the two ways to read a name of Canvas's
} Entry;

static Entry read_entry(const char *entry, bool is_a_folder) {
    const EntryName name = read_entry_name(entry, is_a_folder);
    return (Entry){entry,
                   is_a_folder,
                   is_source_file(entry),
                   is_program_file(entry),
                   name,
                   name,
                   is_of_canvas(&name.who) ? read_canvas_name(entry, true)
                                           : (EntryName){.file = entry}};
}

// The entries of one folder. It is freed with free_layout.
typedef struct {
    Path folder;
    Listing listing;
    Entry *at;
    size_t count;
    bool has_two_students; // of Canvas's
    bool takes_scripts;    // as programs
    Text problem;          // why it is refused, or empty
} Layout;

#define EACH_ENTRY(item, layout)                                                                   \
    for (Entry *item = (layout)->at; /* NOLINT(*-macro-parentheses) */                             \
         (item) < (layout)->at + (layout)->count; (item)++)

static void free_layout(const Layout *layout) {
    free_listing(&layout->listing);
    free(layout->at);
    free(layout->problem.bytes);
}

static void refuse_entries(Layout *layout, const Entry *first, const Entry *second,
                           const char *words) {
    if (layout->problem.length == 0)
        add_text(&layout->problem, "%s%s%s %s", quote_string(first->entry).text,
                 second ? " and " : "", second ? quote_string(second->entry).text : "", words);
}

// ---- what an entry holds ------------------------------------------------------------------------

typedef enum { HOLDS_NO_CODE, HOLDS_PART, HOLDS_KERNEL, HOLDS_PROGRAM, HOLDS_ARCHIVE } Contents;

static Contents contents_of_file(const char *path, bool takes_scripts) {
    const SourceFile file = {.text = read_file(path, is_program_file(path) ? MAX_SOURCE_BYTES : 0)};
    const Contents contents = is_archive(path)       ? HOLDS_ARCHIVE
                              : is_kernel_file(path) ? HOLDS_KERNEL
                              : has_main(&file) || (takes_scripts && is_script_file(path))
                                  ? HOLDS_PROGRAM
                              : is_source_file(path) ? HOLDS_PART
                                                     : HOLDS_NO_CODE;
    free(file.text.bytes);
    return contents;
}

static Contents contents_of(const Layout *layout, const Entry *item) {
    const Path path = path_in(layout->folder.text, item->entry);
    Contents most =
        item->is_folder ? HOLDS_NO_CODE : contents_of_file(path.text, layout->takes_scripts);
    Text names = {0};
    list_files(&names, path.text, "");
    for (const char *line = text_of(&names); *line; line = next_line(line))
        most = max32(most, contents_of_file(path_in(path.text, name_at(line).text).text,
                                            layout->takes_scripts));
    free(names.bytes);
    return most;
}

static bool is_hand_in(const Layout *layout, const Entry *item) {
    return item->is_folder || item->name.who.site || contents_of(layout, item) != HOLDS_NO_CODE;
}

// ---- Canvas -------------------------------------------------------------------------------------

static inline bool is_from_canvas(const Entry *item) {
    return is_of_canvas(&item->name.who);
}

// The attachments of one download are numbered within weeks of each other.
static bool is_near_attachment(uint64_t number, uint64_t known) {
    return number > known / 2 && number / 2 < known;
}

// For a name that may be a group's. The other files decide, or else the sizes of the numbers.
static EntryName choose_reading(Layout *layout, const Entry *item) {
    const EntryName alone = item->as_alone, group = item->as_group;
    const uint64_t first = strtoull(alone.who.id, NULL, 10);
    bool fits_alone = false, fits_group = !group.attachment;
    EACH_ENTRY (other, layout) {
        const EntryName *plain = &other->as_alone;
        const bool is_clear = !other->as_group.who.site;
        if (other == item || !is_from_canvas(other))
            continue;
        if (!is_clear && plain->attachment == alone.attachment)
            return group;
        if (is_clear && is_same_student(&plain->who, &alone.who))
            return alone;
        fits_alone |= is_clear && is_near_attachment(alone.attachment, plain->attachment);
        fits_group |= is_clear && is_near_attachment(group.attachment, plain->attachment);
    }
    if (first >= 1000 || (fits_alone && !fits_group) || (group.attachment < 100 && !fits_group))
        return alone;
    if (first >= 100 && fits_alone == fits_group)
        refuse_entries(layout, item, NULL,
                       "may be a student's, or a group's whose name ends in a number; take the "
                       "underscore out of the group's name, or the file's");
    return group;
}

static void choose_readings(Layout *layout) {
    EACH_ENTRY (item, layout)
        if (item->as_group.who.site)
            item->name = choose_reading(layout, item);
}

// Whether each of them could be a whole hand-in, of the same sort.
static bool are_rivals(const Layout *layout, const Entry *a, const Entry *b) {
    const Contents contents = contents_of(layout, a);
    return contents > HOLDS_PART && contents == contents_of(layout, b);
}

// Canvas gives each file a number of its own, and each user one name.
static bool are_canvas_names(Layout *layout) {
    size_t named = 0;
    bool has_only_rivals = true;
    EACH_ENTRY (item, layout) {
        named += is_from_canvas(item);
        for (const Entry *other = layout->at; other < item && is_from_canvas(item); other++) {
            const EntryName *a = &item->name, *b = &other->name;
            const bool is_same = is_same_student(&a->who, &b->who);
            if (is_from_canvas(other) && ((a->attachment && a->attachment == b->attachment) ||
                                          (is_same && strcmp(a->student, b->student) != 0)))
                return false;
            if (is_same && (a->who.is_late != b->who.is_late || strcmp(a->file, b->file) == 0))
                refuse_entries(layout, other, item, "are two hand-ins of one student; keep one");
            layout->has_two_students |= !is_same && is_from_canvas(other);
            has_only_rivals = has_only_rivals && is_same && are_rivals(layout, item, other);
        }
    }
    if (named > 1 && has_only_rivals)
        refuse_entries(layout, layout->at, layout->at + 1,
                       "may be one student's of Canvas, or two students'; put each student's files "
                       "in a folder");
    return true;
}

// Canvas names nearly every entry of a download.
static bool is_canvas_download(Layout *layout) {
    size_t named = 0, others = 0;
    EACH_ENTRY (item, layout)
        named += is_from_canvas(item);
    EACH_ENTRY (item, layout)
        others += named > 0 && !is_from_canvas(item) && contents_of(layout, item) != HOLDS_NO_CODE;
    return are_canvas_names(layout) && named >= others;
}

static void forget_canvas_names(Layout *layout) {
    layout->problem.length = 0;
    EACH_ENTRY (item, layout)
        item->name = is_from_canvas(item) ? (EntryName){.file = item->entry} : item->name;
}

// ---- any other folder ---------------------------------------------------------------------------

static bool have_same_stem(const char *a, const char *b) {
    const size_t length = strcspn(a, ".");
    return length == strcspn(b, ".") && strncmp(a, b, length) == 0;
}

// Whether `other` belongs to the loose program `item`, which has that text.
static bool is_part_of(const Entry *other, const Entry *item, const char *text) {
    return !other->is_folder && other->is_source &&
           (strncasecmp(item->entry, "main.", 5) == 0 ||
            (!other->is_program &&
             (have_same_stem(item->entry, other->entry) || strstr(text, other->entry)))) &&
           strcmp(other->entry, "utils.h") != 0;
}

// Refuses entries that look like parts of one piece of work.
static void check_plain_entries(Layout *layout) {
    EACH_ENTRY (item, layout) {
        if (item->name.who.site)
            continue;
        if (item->is_folder && (!strcmp(item->entry, "src") || !strcmp(item->entry, "include")))
            refuse_entries(layout, item, NULL,
                           "looks like a part of one student's work; give that work as a PATH");
        const size_t length = strlen(item->entry);
        const Text text = read_file(path_in(layout->folder.text, item->entry).text,
                                    item->is_program ? MAX_SOURCE_BYTES : 0);
        for (const Entry *other = layout->at;
             other < layout->at + layout->count && (item->is_program || item->is_folder); other++) {
            if (other != item && item->is_program && is_part_of(other, item, text.bytes))
                refuse_entries(layout, item, other,
                               "look like one student's files; put each student's in a folder");
            if (item->is_folder && !other->is_folder &&
                strncmp(other->entry, item->entry, length) == 0 &&
                matches(ARCHIVE_ENDINGS, other->entry + length))
                refuse_entries(layout, item, other, "look like one student twice; keep one");
        }
        free(text.bytes);
    }
}

// ---- the whole ----------------------------------------------------------------------------------

// `staff` has the real paths of the job's own files, such as the report, which are no entries.
static Layout read_layout(const char *folder, const Words *staff, bool takes_scripts) {
    Layout layout = {name_at(folder), list_folder(folder), .takes_scripts = takes_scripts};
    for (size_t i = 0; i < layout.listing.count; i++) {
        const char *entry = layout.listing.at[i]->d_name;
        const Path path = path_in(folder, entry);
        if (strcmp(entry, "submission_metadata.yml") != 0 && !is_among(staff, path.text))
            *PUSH(layout.at, layout.count) = read_entry(entry, is_folder(path.text));
    }
    choose_readings(&layout);
    if (!is_canvas_download(&layout))
        forget_canvas_names(&layout);
    check_plain_entries(&layout);
    return layout;
}

// Where a download holds just one folder, that may be the class, or one student's. `archive` is the
// download's name if it was packed, or else NULL.
static bool is_wrapper(Layout *outer, const Entry *only, const Layout *inner, const char *archive) {
    size_t counts[HOLDS_ARCHIVE + 1] = {0}, folders = 0;
    bool has_makefile = false;
    EACH_ENTRY (item, inner) {
        if (item->name.who.site || starts_with(item->entry, "submission_"))
            return true;
        const Contents contents = contents_of(inner, item);
        counts[contents]++;
        folders += contents == HOLDS_ARCHIVE || (item->is_folder && contents > HOLDS_PART);
        has_makefile |= is_makefile(item->entry) || strcmp(item->entry, "CMakeLists.txt") == 0;
    }
    const size_t works = max64(counts[HOLDS_KERNEL], counts[HOLDS_PROGRAM]) + counts[HOLDS_ARCHIVE];
    if (works < 2 || has_makefile || (inner->problem.length && counts[HOLDS_PROGRAM] < 2) ||
        (counts[HOLDS_PROGRAM] == 1 && works == 2))
        return false;
    if (archive && (have_same_stem(last_name(archive), only->entry) || folders > 1 || works > 2))
        return true;
    refuse_entries(outer, only, NULL,
                   "may be the class or one student; give that folder to --class, or as a PATH");
    return false;
}

// The folder that has an entry for each student.
static Layout find_layout(const char *top, const Words *staff, const char *archive,
                          bool takes_scripts) {
    Layout layout = read_layout(top, staff, takes_scripts);
    const Entry *only = NULL;
    size_t count = 0;
    EACH_ENTRY (item, &layout)
        if (is_hand_in(&layout, item) && count++ == 0)
            only = item;
    if (count != 1 || !only->is_folder || only->name.who.site ||
        starts_with(only->entry, "submission_"))
        return layout;
    const Layout inner = read_layout(path_in(top, only->entry).text, staff, takes_scripts);
    const bool is_class = is_wrapper(&layout, only, &inner, archive);
    free_layout(is_class ? &layout : &inner);
    return is_class ? inner : layout;
}

#endif
