// Judging a class: several submissions at once, whose Results go to the reports in order.
//
// Data flows one way: submission -> runs -> evidence -> Result -> reports.
#ifndef JUDGE_CLASS_H
#define JUDGE_CLASS_H

#include "course.h"
#include "report/last_words.h"
#include "trial.h"

// What came of one hand-in. Unless its status is that of a verdict, `why` says why it has none.
typedef struct {
    bool is_ready;
    Status status;
    char why[1100];
    Submission submission;
    Result result;
} Judgement;

// The class's work, as threads share it. Those that are done wait in a ring for their turn, so a
// slow one holds up nobody for a while, and the memory does not grow with the class.
enum { MAX_SLOTS = 64, WAITING_PER_SLOT = 8 };
typedef struct {
    Class *class;
    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    size_t started, taken, published;
    Judgement *ring;
    size_t ring_size;
} Docket;

// ---- judging ------------------------------------------------------------------------------------

static void judge_one(Docket *docket, Judge *judge, const HandIns *all, size_t nth,
                      Judgement *made) {
    Class *class = docket->class;
    const HandIn *hand_in = &all->at[nth];
    Submission *submission = &made->submission;
    struct stat file;
    *made = (Judgement){.status = STATUS_USAGE,
                        .submission = {.assignment = class->assignment, &class->suite}};
    if (lstat(hand_in->parts->path, &file) != 0) {
        append(made->why, sizeof made->why, "%s", strerror(errno));
        return;
    }
    judge->number = nth + 1;
    Box box = open_box(judge);
    const bool is_taken = !*box.fault && take_submission(&box, hand_in->parts, hand_in->part_count,
                                                         submission, &made->result);
    // A kernel's name would say which job it does, and a class has been set only one.
    const bool lacks_coursework = submission->kernel && judge->rules.needs_coursework;
    pthread_mutex_lock(&docket->lock);
    if ((submission->program || judge->rules.run_command) && class->suite.count == 0)
        generate_tests(&class->suite, &judge->rules);
    pthread_mutex_unlock(&docket->lock);
    if (is_taken && !lacks_coursework)
        hold_trial(&box, submission, &class->baselines, &class->proofs, &made->result);
    close_box(&box, NULL);
    if (!judge->rules.checks_races)
        made->result.check_excuse = EXCUSE_LEFT_OUT;
    if (*box.fault || lacks_coursework)
        append(
            made->why, sizeof made->why, "%s",
            *box.fault
                ? box.fault
                : "it is a kernel, and no job was named; give --assignment FILE or --tests KIND");
    made->status = *box.fault && !box.is_staffs_fault        ? STATUS_MACHINE
                   : *made->why                              ? STATUS_USAGE
                   : verdict_of(&made->result) == VERDICT_AC ? STATUS_OK
                                                             : STATUS_REFUSED;
}

static void *fill_slot(void *argument) {
    Docket *docket = argument;
    Judge judge = docket->class->judge;
    pthread_mutex_lock(&docket->lock);
    judge.slot = docket->started++;
    while (docket->taken < judge.total) {
        if (docket->taken == docket->published + docket->ring_size) {
            pthread_cond_wait(&docket->has_changed, &docket->lock);
            continue;
        }
        const size_t nth = docket->taken++;
        Judgement made;
        pthread_mutex_unlock(&docket->lock);
        judge_one(docket, &judge, &docket->class->hand_ins, nth, &made);
        pthread_mutex_lock(&docket->lock);
        made.is_ready = true;
        docket->ring[nth % docket->ring_size] = made;
        pthread_cond_broadcast(&docket->has_changed);
    }
    pthread_mutex_unlock(&docket->lock);
    return NULL;
}

// Returns how many have started. Signals are left to the main thread, which alone writes.
static size_t start_judges(Docket *docket, pthread_t *threads, size_t wanted) {
    sigset_t stopping, before;
    sigemptyset(&stopping);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaddset(&stopping, stop_signals[i]);
    pthread_sigmask(SIG_BLOCK, &stopping, &before);
    size_t count = 0;
    while (count < wanted && pthread_create(&threads[count], NULL, fill_slot, docket) == 0)
        count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return count;
}

// `time` is as seconds_now has it.
static bool is_judged_by(Docket *docket, double time) {
    const struct timespec until = {(time_t)time, (long)((time - (double)(time_t)time) * 1e9)};
    const Judgement *next = &docket->ring[docket->published % docket->ring_size];
    pthread_mutex_lock(&docket->lock);
    while (!next->is_ready && pthread_cond_clockwait(&docket->has_changed, &docket->lock,
                                                     CLOCK_MONOTONIC, &until) == 0)
        continue;
    const bool is_ready = next->is_ready;
    pthread_mutex_unlock(&docket->lock);
    return is_ready && seconds_now() < time;
}

static Judgement await_judgement(Docket *docket) {
    Judgement *next = &docket->ring[docket->published % docket->ring_size];
    pthread_mutex_lock(&docket->lock);
    while (!next->is_ready)
        pthread_cond_wait(&docket->has_changed, &docket->lock);
    const Judgement made = *next;
    next->is_ready = false;
    docket->published++;
    pthread_cond_broadcast(&docket->has_changed);
    pthread_mutex_unlock(&docket->lock);
    return made;
}

// Each submission may use all of its memory limit, and some 60 open files. A CPU on which kernels
// are timed must be left to one. So must a Linux with no Landlock, where all of them share /tmp.
static size_t count_slots(const Judge *judge) {
    cpu_set_t cores;
    struct rlimit files = {1024, 1024};
    const Text group = read_file("/sys/fs/cgroup/memory.max", 32);
    const uint64_t in_group = strtoull(group.bytes, NULL, 10),
                   memory = min64((uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize(),
                                  in_group ? in_group : UINT64_MAX);
    free(group.bytes);
    getrlimit(RLIMIT_NOFILE, &files);
    const uint64_t suitable =
        min64(sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint64_t)CPU_COUNT(&cores) : 1,
              memory / judge->rules.memory_limit);
    const uint64_t most = (judge->times_kernels && is_on_cpu(judge)) || shares_tmp(judge)
                              ? 1
                              : min64(files.rlim_cur / 60, MAX_SLOTS);
    return max64(
        min64(min64(judge->rules.slots ? judge->rules.slots : suitable, most), judge->total), 1);
}

// ---- reporting ----------------------------------------------------------------------------------

// A student of a download has no PATH here, so the command names what the student has.
static const char *path_to_repeat(const Class *class, const HandIn *hand_in) {
    const HandInPart *part = hand_in->parts;
    if (hand_in < class->hand_ins.at + class->path_count)
        return hand_in->name;
    const bool has_path = hand_in->part_count == 1 &&
                          !starts_with(part->path, class->judge.root.text) &&
                          strcmp(part->name, last_name(part->path)) == 0;
    return has_path                                          ? part->path
           : hand_in->part_count == 1 && is_file(part->path) ? part->name
                                                             : hand_in->name;
}

// Its command is to be freed.
static Heading write_heading(const Rules *rules, const HandIn *hand_in, const char *name,
                             const Text *options, const char *path) {
    Text command = {0};
    add_text(&command, "clbatch --judge --seed %" PRIu64 "%s%s", rules->seed, text_of(options),
             *path == '-' ? " --" : "");
    add_shell_word(&command, path);
    return (Heading){name,          command.bytes,   rules->seed,
                     rules->points, rules->profiles, text_of(&hand_in->companions)};
}

static void put_report(Writer *out, const Text *report) {
    for (const char *line = text_of(report); *line; line = strchr(line, '\n') + 1)
        put_line(out, "%.*s", (int)strcspn(line, "\n"), line);
    writer_flush(out);
}

// The grader gets the whole Result, and the student's pages get what is left of it afterwards.
static void publish(Class *class, size_t nth, Result *result, Text *unprinted) {
    const Rules *rules = &class->judge.rules;
    const HandIn *hand_in = &class->hand_ins.at[nth];
    const char *path = path_to_repeat(class, hand_in);
    const Heading heading = write_heading(rules, hand_in, hand_in->name, &class->options, path);
    const Text report = write_text_report(result, &heading);
    record_verdict(&class->book, nth, result, &heading);
    if (class->book.folder) {
        const Path name = last_part(hand_in->name);
        const Heading shown =
            write_heading(rules, hand_in, name.text, &class->shown_options, last_part(path).text);
        redact_result(result, &class->staff_lines, class->judge.root.text);
        record_pages(&class->book, nth, result, &shown);
        free(shown.repeat);
    }
    add_text(unprinted, "%s", report.bytes);
    free(heading.repeat);
    free(report.bytes);
}

// No verdict is printed before it is saved.
static void save_and_print(Gradebook *book, Text *unprinted, Writer *out) {
    save_news(book);
    put_report(out, unprinted);
    clear_text(unprinted);
}

static void tell_why(Writer *err, const char *name, const Judgement *made) {
    tell(err, name,
         made->status == STATUS_MACHINE   ? " has no verdict, because the machine failed: "
         : made->submission.sources.count ? " has no verdict: "
                                          : ": ",
         made->why);
}

// Among a class's verdicts it would pass for a student's, so only alone is it reported on stdout.
static Status judge_solution(Class *class, Console *console) {
    const char *name = class->solution.at->name;
    Docket docket = {.class = class, PTHREAD_MUTEX_INITIALIZER};
    Judgement made;
    class->judge.total = 1;
    judge_one(&docket, &class->judge, &class->solution, 0, &made);
    const bool is_full = !*made.why && share_passed(&made.result) == 1;
    const Heading heading =
        write_heading(&class->judge.rules, class->solution.at, name, &class->options, name);
    const Text report = *made.why ? (Text){0} : write_text_report(&made.result, &heading);
    if (*made.why)
        tell_why(&console->err, name, &made);
    else if (!is_full || class->hand_ins.count == 0)
        put_report(is_full ? &console->out : &console->err, &report);
    if (!is_full)
        tell(&console->err, name, ": ",
             "the solution does not get all the points, so nobody is marked");
    free(report.bytes);
    free(heading.repeat);
    free_result(&made.result);
    free_submission(&made.submission);
    return is_full ? STATUS_OK : made.status == STATUS_MACHINE ? STATUS_MACHINE : STATUS_USAGE;
}

static Status judge_class(Class *class, Console *console) {
    Judge *judge = &class->judge;
    Status status = STATUS_OK;
    pthread_t threads[MAX_SLOTS];
    judge->total = class->hand_ins.count;
    judge->slots = count_slots(judge);
    Docket docket = {class, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                     .ring_size = WAITING_PER_SLOT * judge->slots};
    docket.ring = or_give_up(calloc(docket.ring_size, sizeof *docket.ring));
    const size_t judges = start_judges(&docket, threads, judge->total > 1 ? judge->slots : 0);
    Text unprinted = {0};
    for (size_t nth = 0; nth < judge->total; nth++) {
        Judgement made;
        if (judges == 0 || !is_judged_by(&docket, class->book.next_save))
            save_and_print(&class->book, &unprinted, &console->out);
        if (judges > 0)
            made = await_judgement(&docket);
        else
            judge_one(&docket, judge, &class->hand_ins, nth, &made);
        if (*made.why) {
            tell_why(&console->err, class->hand_ins.at[nth].name, &made);
            record_no_verdict(&class->book, nth, made.why);
        } else {
            publish(class, nth, &made.result, &unprinted);
        }
        status = worse(status, made.status);
        free_result(&made.result);
        free_submission(&made.submission);
    }
    for (size_t i = 0; i < judges; i++)
        pthread_join(threads[i], NULL);
    free(docket.ring);
    save_and_print(&class->book, &unprinted, &console->out);
    status = worse(status, close_gradebook(&class->book));
    say_last_words(&class->book, class->hand_ins.count > class->path_count, &console->err);
    return status;
}

#endif
