// Work on a submission that goes on beside its tests, in a thread and a box of its own.
#ifndef JUDGE_TASK_H
#define JUDGE_TASK_H

#include "submission.h"

#include <pthread.h>

typedef struct SideTask SideTask;
struct SideTask {
    void (*work)(SideTask *task);
    const Submission *submission;
    Box box;       // a copy of the submission's
    Result result; // what it finds, which is to be freed
    pthread_t thread;
    bool is_running;
};

static void *do_task(void *task) {
    ((SideTask *)task)->work(task);
    return NULL;
}

// In a fixed box, or where no thread can be had, the work is done at once.
static void start_task(SideTask *task, void (*work)(SideTask *), const Box *box,
                       const Submission *submission) {
    *task = (SideTask){work, submission, copy_box(box), .result.sources = submission->sources};
    task->is_running = !box->is_fixed && pthread_create(&task->thread, NULL, do_task, task) == 0;
    if (!task->is_running)
        do_task(task);
}

static void call_off_task(SideTask *task) {
    __atomic_store_n(&task->box.is_called_off, true, __ATOMIC_SEQ_CST);
}

static Result *await_task(SideTask *task) {
    if (task->is_running)
        pthread_join(task->thread, NULL);
    task->is_running = false;
    return &task->result;
}

// A fault of the machine goes to `heir`, unless that is NULL.
static void end_task(SideTask *task, Box *heir) {
    call_off_task(task);
    await_task(task);
    if (task->box.judge)
        close_box(&task->box, heir);
    free_result(&task->result);
}

#endif
