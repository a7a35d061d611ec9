// Moodle's grading worksheet, which says who the members of each team are. Moodle's download names
// a team's folder as it does a person's, but with the team's id, which its importer does not take.
#ifndef JUDGE_REPORT_WORKSHEET_H
#define JUDGE_REPORT_WORKSHEET_H

#include "../../os/files.h"
#include "../lists/index.h"
#include "../student.h"
#include "csv.h"

#define PARTICIPANT "Participant "

typedef struct {
    char *id, *team;
    size_t next; // member of that team, counted from 1; or 0
} Participant;

// It starts as all zeros, which is no worksheet.
typedef struct {
    Participant *at;
    size_t count;
    bool has_teams;
    Index index; // to each participant, and to a member of each team; they are counted from 1
} Worksheet;

static void free_worksheet(const Worksheet *worksheet) {
    for (size_t i = 0; i < worksheet->count; i++) {
        free(worksheet->at[i].id);
        free(worksheet->at[i].team);
    }
    free(worksheet->at);
    free_index(&worksheet->index);
}

// What a team's name and its folder's have in common. Moodle escapes the name for HTML, turns its
// underscores into blanks, and then drops what a file's name may not hold.
static Path team_key(const char *name, size_t length) {
    Path key = {""};
    char *end = key.text;
    for (const char *at = name; at < name + min64(length, NAME_MAX); at++) {
        if (starts_with(at, "amp;") || starts_with(at, "lt;") || starts_with(at, "gt;"))
            at = strchr(at, ';');
        else if (!strchr(" _&<>\"`|':\\/", *at))
            *end++ = *at;
    }
    return key;
}

// `team` is NULL if the assignment has no teams.
static void add_participant(Worksheet *worksheet, const char *id, const char *team) {
    Participant *added = PUSH(worksheet->at, worksheet->count);
    *added = (Participant){or_give_up(strdup(id)), or_give_up(strdup(team ? team : "")), 0};
    size_t *last =
        look_up(&worksheet->index, "team", team_key(added->team, strlen(added->team)).text);
    added->next = *last;
    *last = *look_up(&worksheet->index, "id", id) = worksheet->count;
    worksheet->has_teams = team != NULL;
}

// Returns NULL, or what is wrong with the file.
static const char *read_worksheet(Worksheet *worksheet, const char *path) {
    const Text text = read_file(path, SIZE_MAX);
    const Table table = read_sheet(text.bytes, "Identifier");
    const size_t ids = find_column(&table, "Identifier"), teams = find_column(&table, "Group");
    bool is_sound = !table.open_row;
    for (size_t i = 1; i < table.count; i++) {
        const Path id = trimmed_cell(&table.rows[i], ids),
                   team = trimmed_cell(&table.rows[i], teams);
        if (matches(PARTICIPANT "+([0-9])", id.text))
            add_participant(worksheet, id.text + strlen(PARTICIPANT),
                            teams == SIZE_MAX ? NULL : team.text);
        else
            is_sound &= !*id.text;
    }
    const char *problem = strlen(text.bytes) < text.length
                              ? "it is no CSV file in UTF-8; give it as Moodle has made it"
                          : is_sound && worksheet->count > 0
                              ? NULL
                              : "it is no grading worksheet of Moodle's in English, whose column "
                                "Identifier holds \"" PARTICIPANT "\" and a number in each row";
    free_table(&table);
    free(text.bytes);
    return problem;
}

// The ids of those who get the score of a folder with that name and id. There are none if the
// worksheet has no such person or team, or has two teams that the name fits.
static Words find_members(Worksheet *worksheet, const char *folder, const char *id) {
    Words ids = {0};
    const char *end = strstr(folder, "_assignsubmission_");
    const size_t length = end ? (size_t)(end - folder) : 0,
                 id_length = strcmp(id, DEFAULT_TEAM_ID) == 0 ? 0 : min64(strlen(id), length);
    const Path key = team_key(folder, length - id_length);
    const size_t first = worksheet->has_teams ? *look_up(&worksheet->index, "team", key.text) : 0,
                 person = *look_up(&worksheet->index, "id", id);
    for (size_t nth = first; nth; nth = worksheet->at[nth - 1].next)
        if (strcmp(worksheet->at[nth - 1].team, worksheet->at[first - 1].team) != 0)
            return ids;
    for (size_t nth = *key.text ? first : 0; nth; nth = worksheet->at[nth - 1].next)
        ADD(&ids, worksheet->at[nth - 1].id);
    if (first || !person)
        return ids;
    // Older releases of Moodle give each member a folder, named "Team-Full Name" with the own id.
    const char *team = worksheet->at[person - 1].team;
    const Path start = team_key(team, strlen(team));
    if (!worksheet->has_teams ||
        (starts_with(key.text, start.text) && key.text[strlen(start.text)] == '-'))
        ADD(&ids, id);
    return ids;
}

#endif
