// The PATHs of the command line as hand-ins. Files with one site's id are one hand-in, and a lone
// file takes along those of its neighbours that belong to it.
#ifndef JUDGE_HANDIN_PATHS_H
#define JUDGE_HANDIN_PATHS_H

#include "../lists/index.h"
#include "download.h"

// It starts as all zeros, but for its first three members.
typedef struct {
    HandIns *hand_ins;
    bool is_for_canvas; // so a name like Canvas's is one
    bool gives_marks;   // so a student may have only one hand-in
    Index index;        // to a folder's layout, and to an id's hand-in; they are counted from 1
    Layout *layouts;
    size_t layout_count;
} Gathering;

// The files beside `path` that could belong to a hand-in. Each folder is read once.
static const Layout *look_beside(Gathering *gathering, const char *path) {
    size_t *nth = look_up(&gathering->index, "folder", folder_of(path).text);
    if (*nth)
        return &gathering->layouts[*nth - 1];
    Layout *layout = PUSH(gathering->layouts, gathering->layout_count);
    *layout = (Layout){folder_of(path), list_folder(folder_of(path).text), .at = NULL};
    *nth = gathering->layout_count;
    for (size_t i = 0; i < layout->listing.count; i++) {
        const char *name = layout->listing.at[i]->d_name;
        const Entry item = read_entry(name, false);
        if ((item.name.who.site || is_header_file(name) || is_kernel_file(name)) &&
            is_file(path_in(layout->folder.text, name).text))
            *PUSH(layout->at, layout->count) = item;
    }
    choose_readings(layout);
    if (!are_canvas_names(layout) && !gathering->is_for_canvas)
        forget_canvas_names(layout);
    return layout;
}

// What a site has written into the name of the PATH, or of the folder that holds it. An id is only
// presumed where it is all that speaks for Canvas, since anybody may name a file lab_1_2_mine.cl.
static EntryName read_path_name(Gathering *gathering, const char *path) {
    Path folder = {""};
    EntryName name = read_moodle_name(last_part(path).text, is_folder(path));
    if (!name.who.site && is_file(path) && realpath(folder_of(path).text, folder.text))
        name = read_moodle_name(last_name(folder.text), true);
    name.file = NULL;
    if (!is_file(path) || !read_entry_name(last_name(path), false).who.site)
        return name;
    const Layout *layout = look_beside(gathering, path);
    EACH_ENTRY (item, layout)
        if (item->name.who.site && strcmp(item->entry, last_name(path)) == 0)
            name = item->name;
    if (name.who.site == SITE_CANVAS && !name.who.is_late && !gathering->is_for_canvas &&
        !layout->has_two_students)
        name.who.site = SITE_NONE;
    return name;
}

// A site's file gets the name that the student gave it.
static void add_part(HandIn *hand_in, const char *path, const char *file) {
    Path real;
    *PUSH(hand_in->parts, hand_in->part_count) =
        (HandInPart){copy_of_text(file && realpath(path, real.text) ? real.text : path, PATH_MAX),
                     !file                   ? NULL
                     : *file && *file != '.' ? copy_of_text(file, PATH_MAX)
                                             : copy_of_text(last_name(path), PATH_MAX)};
}

static inline const char *name_of_part(const HandInPart *part) {
    return part->name ? part->name : last_name(part->path);
}

// ---- which files belong together ----------------------------------------------------------------

// The text of the hand-in's source files, without their comments. It is to be freed.
static Text read_code(const HandIn *hand_in) {
    Text all = {0};
    for (size_t i = 0; i < hand_in->part_count; i++) {
        const char *path = hand_in->parts[i].path;
        const Text text =
            read_file(path, is_source_file(path) || is_script_file(path) ? MAX_SOURCE_BYTES : 0);
        char *code = blank_comments(text.bytes);
        add_text(&all, "\n%s", code);
        free(code);
        free(text.bytes);
    }
    return all;
}

// Letter case does not count, so that a failing report can name that mistake.
static bool names_file(const Text *code, const char *name) {
    for (const char *at = code->bytes + 1; *name && (at = strcasestr(at, name)); at++)
        if (strchr("\"</\\( ", at[-1]) && !is_name_character(at[strlen(name)]))
            return true;
    return false;
}

// Whether the hand-in has that file already. With `in_any_upload`, main-1.c counts as main.c.
static bool has_file(const HandIn *hand_in, const char *name, bool in_any_upload) {
    for (size_t i = 0; i < hand_in->part_count; i++) {
        const char *own = name_of_part(&hand_in->parts[i]);
        if (in_any_upload ? strcmp(first_name_of(own).text, first_name_of(name).text) == 0
                          : strcmp(own, name) == 0)
            return true;
    }
    return false;
}

// Whether the file could be a whole hand-in, of the same sort as a part of this one.
static bool is_rival_of(const HandIn *hand_in, const char *path) {
    const Contents contents = contents_of_file(path, false);
    for (size_t i = 0; i < hand_in->part_count && contents > HOLDS_PART; i++)
        if (contents == HOLDS_ARCHIVE ||
            contents == contents_of_file(hand_in->parts[i].path, false))
            return true;
    return false;
}

// A file with a site's name takes the same student's, but not those of another of the student's
// hand-ins. Any other file takes the kernels and headers that its code names.
static bool belongs_to(const HandIn *hand_in, const Text *code, const Layout *layout,
                       const Entry *item) {
    const SiteStudent *who = &item->name.who;
    const char *file = item->name.file;
    if (!hand_in->parts->name)
        return !who->site && names_file(code, file) && !has_file(hand_in, file, false);
    if (!who->site || strcmp(who->id, hand_in->who.id) != 0 || who->is_late != hand_in->who.is_late)
        return false;
    const Path path = path_in(layout->folder.text, item->entry);
    if (is_link(path.text) || has_file(hand_in, file, false)) // a link could lead to a classmate's
        return false;
    return names_file(code, file) ||
           (!has_file(hand_in, file, true) &&
            (names_file(code, first_name_of(file).text) || !is_rival_of(hand_in, path.text)));
}

// A companion may name more. Of a site's files, those that were uploaded last come first.
static void add_companions(Gathering *gathering, HandIn *hand_in) {
    const char *lone = hand_in->name;
    const bool has_sites_name = hand_in->parts->name != NULL;
    if (!is_file(lone) || is_archive(lone) ||
        !(has_sites_name || is_code_file(lone) || is_script_file(lone)))
        return;
    const Layout *layout = look_beside(gathering, lone);
    for (size_t before = 0; before < hand_in->part_count;) {
        const Text code = read_code(hand_in);
        before = hand_in->part_count;
        for (size_t i = layout->count; i-- > 0;) {
            const Entry *item = &layout->at[i];
            if (!belongs_to(hand_in, &code, layout, item))
                continue;
            add_part(hand_in, path_in(layout->folder.text, item->entry).text,
                     has_sites_name ? item->name.file : NULL);
            add_text(&hand_in->companions, "%s%s", hand_in->companions.length ? ", " : "",
                     item->name.file);
        }
        free(code.bytes);
    }
}

// ---- gathering ----------------------------------------------------------------------------------

// Whether the PATH is a second hand-in of that student, and not one more file of the first.
static bool is_second_hand_in(const HandIn *first, const char *path, const EntryName *name) {
    if (!name->file && is_folder(path))
        return holds_code(path, false) && holds_code(first->name, false);
    if (!name->file)
        return has_file(first, last_name(path), false) || is_folder(first->name);
    const char *file = name->file;
    return first->who.is_late != name->who.is_late || has_file(first, file, false) ||
           has_file(first, first_name_of(file).text, false) ||
           (is_rival_of(first, path) &&
            (!name->who.site || (has_file(first, file, true) && !is_kernel_file(file))));
}

// Returns false after saying why the PATH cannot be taken.
static bool gather_path(Gathering *gathering, const char *path) {
    HandIns *hand_ins = gathering->hand_ins;
    EntryName name = read_path_name(gathering, path);
    size_t *nth =
        look_up(&gathering->index, name.who.site == SITE_MOODLE ? "Moodle" : "Canvas", name.who.id);
    HandIn *hand_in = *name.who.id && *nth ? &hand_ins->at[*nth - 1] : NULL;
    const bool is_second = hand_in && is_second_hand_in(hand_in, path, &name);
    if (is_second && name.who.site && gathering->gives_marks) {
        note("%s and %s are two hand-ins of one student; give one",
             quote_string(hand_in->name).text, quote_string(path).text);
        return false;
    }
    if (is_second && !name.who.site) // so the name was no site's
        *hand_in->who.id = *name.who.id = '\0';
    if (!hand_in || is_second) {
        hand_in = PUSH(hand_ins->at, hand_ins->count);
        *hand_in = (HandIn){.name = copy_of_text(path, PATH_MAX), name.who};
        add_text(&hand_in->listed, "%s", name.who.site ? name.student : "");
        *nth = *nth ? *nth : hand_ins->count;
    }
    add_part(hand_in, path, name.file);
    return true;
}

// Presumed ids are Canvas's after all, if one has several files or another student stands beside
// it.
static void confirm_ids(const HandIns *hand_ins) {
    size_t students = 0;
    for (const HandIn *hand_in = hand_ins->at; hand_in < hand_ins->at + hand_ins->count; hand_in++)
        students += *hand_in->who.id && hand_in->who.site != SITE_MOODLE;
    for (HandIn *hand_in = hand_ins->at; hand_in < hand_ins->at + hand_ins->count; hand_in++)
        if (*hand_in->who.id && !hand_in->who.site && (students > 1 || hand_in->part_count > 1))
            hand_in->who.site = SITE_CANVAS;
}

// Returns false after saying why the PATHs cannot be taken.
static bool gather_paths(Gathering gathering, const char *const *paths, size_t count) {
    const HandIns *hand_ins = gathering.hand_ins;
    bool is_sound = true;
    for (size_t i = 0; i < count && is_sound; i++)
        is_sound = gather_path(&gathering, paths[i]);
    for (size_t i = 0; i < hand_ins->count; i++)
        add_companions(&gathering, &hand_ins->at[i]);
    confirm_ids(hand_ins);
    for (size_t i = 0; i < hand_ins->count; i++)
        restore_names(&hand_ins->at[i]);
    for (size_t i = 0; i < gathering.layout_count; i++)
        free_layout(&gathering.layouts[i]);
    free(gathering.layouts);
    free_index(&gathering.index);
    return is_sound;
}

#endif
