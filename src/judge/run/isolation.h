// Choosing how this machine can isolate a submission. jail/jail.h describes the walls.
#ifndef JUDGE_RUN_ISOLATION_H
#define JUDGE_RUN_ISOLATION_H

#include "process.h"
#include "visible.h"

#include <pthread.h>

#define WAY_OUT "; or else give --isolate=none, and submissions run with your rights"
#define AS_OTHER_USER                                                                              \
    "nothing was run: this Linux has no Landlock, so submissions run as another user, who "

// A question for the jail's user: which is the first of these paths that it can reach, or cannot?
typedef struct {
    const Jail *jail;
    const Words *paths;
    bool seeks_reachable;
    bool has_become_user;
    const char *found; // or NULL
} Inquiry;

// Linux keeps rights by thread, so only this one loses them.
static void *inquire_as_user(void *argument) {
    Inquiry *inquiry = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    inquiry->has_become_user = give_up_rights(inquiry->jail);
    for (size_t i = 0; inquiry->has_become_user && !inquiry->found && i < inquiry->paths->count;
         i++) {
        const char *path = inquiry->paths->at[i];
        if ((access(path, is_folder(path) ? X_OK : R_OK) == 0) == inquiry->seeks_reachable)
            inquiry->found = path;
    }
    return NULL;
}

static Inquiry inquire(const Jail *jail, const Words *paths, bool seeks_reachable) {
    Inquiry inquiry = {.jail = jail, paths, seeks_reachable};
    pthread_t thread;
    if (pthread_create(&thread, NULL, inquire_as_user, &inquiry) == 0)
        pthread_join(thread, NULL);
    return inquiry;
}

// A device file that is root's alone stays so.
static void find_devices_to_lend(Isolation *isolation) {
    Jail *jail = &isolation->jail;
    glob_t found = {0};
    glob(DEVICE_PATHS, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat file;
        if (stat(found.gl_pathv[i], &file) != 0 || !(file.st_gid || file.st_mode & S_IROTH))
            continue;
        ADD(&isolation->devices, found.gl_pathv[i]);
        const bool is_known =
            jail->group_count && jail->groups[jail->group_count - 1] == file.st_gid;
        if (file.st_gid && !is_known && jail->group_count < MAX_JAIL_GROUPS)
            jail->groups[jail->group_count++] = file.st_gid;
    }
    globfree(&found);
}

// Root takes numbers that no account has. A container may offer only the second range, which Debian
// keeps free. Returns the first of the paths that such a user cannot reach, or NULL.
static const char *choose_users(Isolation *isolation, const Words *needed) {
    static const uid_t ranges[][2] = {{1U << 30, 1U << 29}, {65000, 534}};
    for (size_t i = 0; i < COUNT_OF(ranges) && geteuid() == 0; i++) {
        isolation->jail.user = ranges[i][0];
        isolation->user_count = ranges[i][1];
        const Inquiry inquiry = inquire(&isolation->jail, needed, false);
        if (inquiry.has_become_user)
            return inquiry.found;
    }
    isolation->jail.user = 0;
    return NULL;
}

// A program that searches PATH would stop at a file that it can find but not read.
static void keep_visible_programs(Isolation *isolation, const Words *needed, bool takes_all) {
    const Words folders = split_variable("PATH");
    const char *joint = "PATH=";
    for (size_t i = 0; i < folders.count; i++) {
        Path real;
        bool has_tools = realpath(folders.at[i], real.text) && lies_in_any(real.text, needed);
        for (size_t k = 0; k < needed->count && *folders.at[i] == '/' && is_folder(folders.at[i]);
             k++)
            has_tools |= takes_all && lies_in(needed->at[k], real.text);
        if (has_tools) {
            append(isolation->path.text, sizeof isolation->path.text, "%s%s", joint, real.text);
            joint = ":";
        }
    }
    free_words(&folders);
}

// With no Landlock, only their modes keep files from the other user.
static bool check_modes(const Judge *judge, const Words *hidden, Box *failure) {
    const Jail *jail = &judge->isolation.jail;
    if (!jail->user)
        return machine_failed(failure,
                              "nothing was run, because this Linux has no Landlock to isolate it. "
                              "Use Linux 5.13 or later with landlock in its lsm= list, or judge as "
                              "root" WAY_OUT);
    Words work = {0};
    ADD(&work, judge->root.text);
    const char *open = inquire(jail, hidden, true).found;
    if (inquire(jail, &work, false).found)
        machine_failed(failure, AS_OTHER_USER "cannot reach %s. Set TMPDIR to /tmp" WAY_OUT,
                       judge->root.text);
    else if (open)
        machine_failed(failure,
                       AS_OTHER_USER
                       "could read %s. Close it, or a folder above it, with chmod o-rwx" WAY_OUT,
                       open);
    free_words(&work);
    return !*failure->fault;
}

// Before anybody is blamed, the simplest program must run. Linux allows a process one gate, and
// says "busy" to a second.
static bool try_jail(const Judge *judge, Box *failure) {
    Box box = open_box(judge);
    Evidence evidence =
        run_command(&box, (Invocation){.arguments = LIST("/bin/true")}, 2 * BUILD_SECONDS);
    const Ending ending = evidence.ending;
    if (ending.reason == END_NO_START && ending.number == EBUSY)
        machine_failed(
            failure,
            "nothing was run, because another program holds the one seccomp listener that "
            "Linux allows, as WSL 2 does with mirrored networking. Set networkingMode=NAT "
            "in .wslconfig and run 'wsl --shutdown'%s" WAY_OUT,
            geteuid() == 0 ? "" : ", or judge as root");
    else if (!ended_well(ending) && check_disk(failure))
        machine_failed(failure,
                       "nothing was run, because no process can be isolated here (%s). Judge where "
                       "Landlock and seccomp may be used, or as root" WAY_OUT,
                       *box.fault ? box.fault : excerpt(text_of(&evidence.errors)).text);
    free_evidence(&evidence);
    close_box(&box, NULL);
    return !*failure->fault;
}

// `hidden` has the real paths of the coursework's files, which no submission may see.
static bool start_isolation(Judge *judge, const Words *hidden, Box *failure) {
    Isolation *isolation = &judge->isolation;
    Jail *jail = &isolation->jail;
    // A copy of clbatch hosts the kernels, since the original may lie among the user's files.
    const Path host = path_in(judge->root.text, "clbatch");
    if (!copy_file("/proc/self/exe", host.text) || chmod(host.text, 0755) != 0 ||
        (geteuid() == 0 && chmod(judge->root.text, 0711) != 0))
        return files_failed(failure);
    judge->executable = host;

    Words needed = find_needed_paths(takes_projects(&judge->rules)), unwanted = {0};
    ADD(&needed, host.text);
    add_words(&unwanted, list_of(hidden));
    add_matches(&unwanted, "", "/usr{,/local}/src"); // where containers keep their work
    add_real_path(&unwanted, judge->root.text);
    for (size_t i = 0; i < needed.count; i++)
        add_all_but_hidden(&isolation->readable, needed.at[i], &unwanted);
    keep_visible_programs(isolation, &needed, takes_projects(&judge->rules));
    find_devices_to_lend(isolation);
    const char *closed = choose_users(isolation, &needed);
    jail->landlock = landlock_version();
    jail->has_gpu = !is_on_cpu(judge);
    jail->passes_folders = closed && jail->landlock > 0;
    if (closed && !jail->passes_folders)
        append(isolation->unreachable.text, sizeof isolation->unreachable.text, "%s", closed);
    jail->readable = list_of(&isolation->readable);
    jail->devices = list_of(&isolation->devices);
    const bool has_started =
        (jail->landlock > 0 || check_modes(judge, hidden, failure)) && try_jail(judge, failure);
    free_words(&needed);
    free_words(&unwanted);
    return has_started;
}

#endif
