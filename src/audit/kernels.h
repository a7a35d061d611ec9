// The known answers of one of clbatch's own programs, as a test of a device.
#ifndef AUDIT_KERNELS_H
#define AUDIT_KERNELS_H

#include "../text/answer.h"
#include "finding.h"

static Finding try_kernel(Device *device, const KernelRoute *route) {
    Finding finding = {0};
    Program program = {0};
    snprintf(finding.test, sizeof finding.test, "%s", route->name);
    build_for_audit(device, &program, &route->recipe);
    if (!device_ok(device))
        return finding;
    const SelfTestScore score = run_self_tests(device, &program, route);
    if (device_ok(device) && program.wants_saving)
        save_program(device, &program);
    release_program(&program);

    char expected[ANSWER_BYTES], got[ANSWER_BYTES];
    format_answer(expected, score.expected);
    format_answer(got, score.got);
    finding.cases = score.count;
    finding.wrong = score.wrong;
    if (score.wrong > 0)
        snprintf(finding.smallest, sizeof finding.smallest, "%s: expected %s, got %s", score.text,
                 expected, got);
    return finding;
}

#endif
