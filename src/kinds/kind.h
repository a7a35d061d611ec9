// All that the rest of clbatch knows of a kind of job.
#ifndef KIND_H
#define KIND_H

#include "../engine/host.h"
#include "../opencl/worker.h"
#include "../os/writer.h"
#include "../text/reading.h"
#include "assignment.h"
#include "generator.h"

enum {
    MAX_KIND_KERNELS = 17,
    CORNER_SIDE = 64 // this much of a computed matrix is kept for showing
};

// Only the members marked "or NULL" may be left empty.
struct Kind {
    const char *name;
    const char *form, *summary; // for --help and for messages

    // Whether a line with this first field is meant to be of this kind.
    bool (*starts)(Field first);
    // Sets the job's operands from all the fields of such a line, or refuses it.
    bool (*parse)(Reading *reading, const Field *fields, size_t count, Job *job);
    // Or NULL: a short cut for any line of at most MAX_PLAIN_BYTES. It returns true only if it has
    // set the operands as `parse` would.
    bool (*read_plain)(const Line *line, Job *job);

    // Writes the nth test line. A generator is asked for each n in turn, from 0.
    void (*generate)(Generator *generator, uint64_t nth, char text[JOB_TEXT_BYTES]);
    const Sizes *sizes;

    // The routes that its jobs take on the openmp, formula and opencl engines.
    const HostRoute *reference, *formula;
    const KernelRoute *kernels[MAX_KIND_KERNELS];
    const KernelRoute *(*plan)(const Job *job,
                               Style style); // or NULL if there is only one

    // Or NULL: prints the job's matrices, given the top left corner of the computed one.
    void (*dump)(Writer *to, const Job *job, const uint32_t *corner);

    const BuiltIn *assignment; // for --judge and --template
};

#endif
