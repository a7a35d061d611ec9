// All that the judge can find in a submission, one row each. Decisions are made on these ids, and
// never on the words.
#ifndef JUDGE_FAULTS_H
#define JUDGE_FAULTS_H

#include <stdbool.h>

typedef enum {
    FINDING_FAULT, // undefined behaviour
    FINDING_NOTE,  // it changes no verdict
    FINDING_COST   // it makes the kernel slow on a GPU
} FindingKind;

// A fault that leaves the answers to luck passes no test, however they came out.
#define LUCK FINDING_FAULT, true
#define UNDEFINED FINDING_FAULT, false
#define HARMLESS FINDING_NOTE, false

#define GUARD_CURE "Check the index, and guard the edges: a launch is often larger than the data."
#define WAIT_CURE                                                                                  \
    "Keep the event that async_work_group_copy returns, and pass it to wait_group_events once."
#define MAP_CURE                                                                                   \
    "Call clEnqueueUnmapMemObject before the launch, and map the buffer again after it."

// A report has them in this order. After one of the first, anything may happen.
// clang-format off
#define FOR_EACH_FINDING(DO) \
    DO(FAULT_DIVERGENT_BARRIER, LUCK, "a barrier that only some work-items reach", \
       "All the work-items of a group must reach the same barrier, so do not put one inside an if, or after an early return.") \
    DO(FAULT_UNINITIALISED, LUCK, "a use of an uninitialised value", \
       "Variables, local memory and new buffers start as garbage. Give this one a value before it is read.") \
    DO(FAULT_DIVERGENT_COPY, LUCK, "a copy that the work-items of a group disagree on", \
       "All the work-items of a group must call async_work_group_copy with the same arguments.") \
    DO(FAULT_UNWAITED_COPY, LUCK, "a copy that is never waited for", WAIT_CURE, \
       "since wait_group_events is missing") \
    DO(FAULT_FALSE_WAIT, LUCK, "a wait for an event that no copy gave", WAIT_CURE) \
    DO(FAULT_SHARED_KERNEL, LUCK, "one cl_kernel shared between threads", \
       "One thread's clSetKernelArg overwrote another's before its launch. Give each thread a kernel of its own from clCreateKernel.") \
    DO(FAULT_RELEASED, LUCK, "a use of an object that has been released", \
       "Release a buffer, kernel or event once, after the last call that names it.") \
    DO(FAULT_STRAY, LUCK, "a use of a handle that is no OpenCL object", \
       "It was never set, was released long ago, or is an address of the program's own. clSetKernelArg takes the address of a cl_mem.") \
    DO(FAULT_MAPPED, LUCK, "a kernel's use of a buffer that is still mapped", MAP_CURE) \
    DO(FAULT_UNORDERED, LUCK, "a use of a buffer that nothing orders against another command's, where one of them writes", \
       "Only one in-order queue keeps its commands in order. Between two queues, or on an out-of-order one, pass the first " \
       "command's event to the second, or call clFinish between them.") \
    DO(FAULT_LOCAL_FENCE, LUCK, "a data race in local memory across a barrier with the wrong fence", \
       "The barrier is there, but it does not order local memory. Add CLK_LOCAL_MEM_FENCE to its flags.") \
    DO(FAULT_GLOBAL_FENCE, LUCK, "a data race in global memory across a barrier with the wrong fence", \
       "The barrier is there, but it does not order global memory. Add CLK_GLOBAL_MEM_FENCE to its flags.") \
    DO(FAULT_LOCAL_RACE, LUCK, "a data race in local memory", \
       "One work-item writes a place while another uses it. A barrier(CLK_LOCAL_MEM_FENCE) is missing between the two, " \
       "unless they should use different places.", "as when a barrier is missing") \
    DO(FAULT_GLOBAL_RACE, LUCK, "a data race in global memory", \
       "One work-item writes a place while another uses it. Give each its own place, or use an atomic function. " \
       "No barrier can order different work-groups.") \
    DO(FAULT_MISALIGNED, LUCK, "an access that is not aligned for its type", \
       "A GPU crashes on it. Use vload and vstore where an address need not be a multiple of the vector's size.") \
    DO(FAULT_MISALIGNED_ATOMIC, LUCK, "an atomic that is not aligned for its type", \
       "A GPU crashes on it. An atomic needs an address that is a multiple of its size.") \
    DO(FAULT_NEW_LOCAL, LUCK, "a use of an uninitialised value in local memory", \
       "Local memory starts as garbage, which can be NaN, and even 0 times that is NaN. Write each entry before it is read.") \
    DO(FAULT_CONVERSION, LUCK, "a conversion of a real that its integer type cannot hold", \
       "A CPU wraps around here, and a GPU gives the nearest value, such as 0. Convert to a signed or wider type first, or use convert_uint_sat or its like.") \
    DO(FAULT_SAMPLER, LUCK, "a read of an image through a sampler that does not suit it", \
       "Integer coordinates need CLK_NORMALIZED_COORDS_FALSE and CLK_FILTER_NEAREST. Integer pixels need that filter too, and repeating needs normalised coordinates.") \
    DO(FAULT_IMAGE_TYPE, LUCK, "a use of an image through the function for another type", \
       "CL_UNSIGNED_INT pixels take read_imageui and write_imageui, CL_SIGNED_INT ones those that end in i, and all others those that end in f.") \
    DO(FAULT_IMAGE_IN_PLACE, LUCK, "an image that one launch both reads and writes", \
       "A GPU reads images through a cache that does not see the writes. Write to a second image.") \
    DO(FAULT_UNENDED_SOURCE, LUCK, "a kernel's source with no terminating zero", \
       "clCreateProgramWithSource reads on until it finds a zero byte. Put one after the text, or pass its length.") \
    DO(FAULT_NEW_HEAP, LUCK, "a use of memory from malloc or new that was never written", \
       "It holds garbage, and the program is right only if it holds zeros. Write it first, or use calloc.") \
    DO(FAULT_NEW_BUFFER, LUCK, "a use of a new buffer's uninitialised contents", \
       "A new buffer holds garbage, and the program is right only if it holds zeros. Write or fill it first.") \
    DO(FAULT_HOST_POINTER, LUCK, "a direct use of the array behind a CL_MEM_USE_HOST_PTR buffer", \
       "A GPU works on its own copy. Map the buffer, or read and write it, to bring the two into agreement.") \
    DO(FAULT_STALE_MAP, LUCK, "a use of mapped memory that the device has not seen, or has changed since", MAP_CURE) \
    DO(FAULT_EARLY_USE, LUCK, "a non-blocking read whose data is used before it is waited for", \
       "Pass CL_TRUE, or call clFinish or clWaitForEvents before you look at the data.") \
    DO(FAULT_EARLY_CHANGE, LUCK, "a non-blocking write whose source is changed before it is waited for", \
       "Pass CL_TRUE, or leave the source alone until clFinish or clWaitForEvents returns.") \
    DO(FAULT_UNMAPPED, LUCK, "a use of a mapped pointer after its unmap", \
       "The pointer is dead once clEnqueueUnmapMemObject is called. Finish with the data first, or map the buffer again.") \
    DO(FAULT_WIDE_OPERAND, LUCK, "an operand of mul24 or mad24 that has over 24 bits", \
       "A GPU multiplies only the low 24 bits of each. Use * where an operand may be wider.") \
    DO(FAULT_NULL_POINTER, UNDEFINED, "an access through a null pointer", \
       "The argument is NULL: its buffer was never created, or clCreateBuffer failed.") \
    DO(FAULT_INDEX_RANGE, UNDEFINED, "an index out of range", \
       "The array is too small for this index; check its size against the work-group's.") \
    DO(FAULT_READ_RANGE, UNDEFINED, "a read out of range", GUARD_CURE) \
    DO(FAULT_WRITE_RANGE, UNDEFINED, "a write out of range", GUARD_CURE) \
    DO(NOTE_WRITE_ONLY, HARMLESS, "a read or an atomic on a write-only buffer", "Create the buffer with CL_MEM_READ_WRITE.") \
    DO(NOTE_READ_ONLY, HARMLESS, "a write to a read-only buffer", "Create the buffer with CL_MEM_READ_WRITE.") \
    DO(NOTE_MAYBE_UNINITIALISED, HARMLESS, "a value that may be uninitialised", "No answer has depended on it.") \
    DO(NOTE_CONVERSION, HARMLESS, "a conversion of a real that its integer type cannot hold", "No answer has depended on it.") \
    DO(NOTE_UNKNOWN_MESSAGE, HARMLESS, "something that the judge does not know", "") \
    DO(NOTE_LATER_FEATURE, HARMLESS, "a kernel uses OpenCL C 2, such as a pointer with no address space, without asking for it", \
       "NVIDIA's compiler takes that, but the standard's default is OpenCL C 1.2. Keep to that, or build with -cl-std=CL2.0.") \
    DO(NOTE_LARGE_LOCAL, HARMLESS, "a kernel takes over 48 KiB of local memory", \
       "Many GPUs refuse it: most of NVIDIA's allow 48 KiB, and AMD's and Intel's 64 KiB.") \
    DO(NOTE_LARGE_CONSTANT, HARMLESS, "a constant argument holds over 64 KiB", \
       "Many GPUs refuse it. Declare the parameter as global const.") \
    DO(NOTE_SECOND_OPINION, HARMLESS, "the driver is suspect, so it was tested again", \
       "The verdict is that of the second run, since Oclgrind finds no fault, and rightly answers a problem that fails on") \
    DO(NOTE_OTHER_COMPILING, HARMLESS, "the driver is suspect, so it was run again", \
       "The verdict is that of the second run, since the sampled launches show no fault, and it fails only as they are usually compiled by") \
    DO(NOTE_UNFUSED, HARMLESS, "it is right once multiplications and additions are not fused, so it was tested so", \
       "A driver may round a * b + c once, and the reference rounds twice. `#pragma OPENCL FP_CONTRACT OFF` forbids that.") \
    DO(NOTE_DISAGREEMENT, HARMLESS, "Oclgrind answers the failing problem rightly", \
       "It fails however this device compiles it, so it may depend on the order of work-items or on the device.") \
    DO(NOTE_NO_KERNEL, HARMLESS, "no kernel ran, so Oclgrind had nothing to check", "") \
    DO(NOTE_SWALLOWED_LINE, HARMLESS, "a comment swallows the line after it", \
       "Its last character ends in the byte of a backslash, as some do in GBK and Big5, and that joins the next line " \
       "to the comment. Save the file as UTF-8, or end the comment with a full stop.") \
    DO(NOTE_UNUSED_MAKEFILE, HARMLESS, "its Makefile was not used", \
       "The judge builds with gcc itself, unless it is given --make TARGET.") \
    DO(COSTLY_LINE, FINDING_COST, false, "", "") /* estimate/topics.h has its words */
// clang-format on

#define FINDING_ID(id, ...) id,
typedef enum { FOR_EACH_FINDING(FINDING_ID) } FindingId;

#define FINDING_ROW(id, ...) {.kind = __VA_ARGS__},
static const struct {
    FindingKind kind;
    bool leaves_to_luck;
    const char *name, *cure;
    const char *hint; // or NULL: a few words of the cure, for the verdict's line
} finding_table[] = {FOR_EACH_FINDING(FINDING_ROW)};

// Why Oclgrind's check does not count as complete.
typedef enum {
    EXCUSE_NONE,
    EXCUSE_LEFT_OUT,
    EXCUSE_NO_PLUGIN,
    EXCUSE_NO_SAMPLE,
    EXCUSE_TIME,
    EXCUSE_MEMORY,
    EXCUSE_UNFINISHED,
    EXCUSE_CANNOT_RUN,
    EXCUSE_LOST_TRACK,
    EXCUSE_SHORT_LOG,
    EXCUSE_UNKNOWN_MESSAGE,
    EXCUSE_WRONG,
    EXCUSE_NO_LAUNCH
} CheckExcuse;

static const char *const excuse_words[] = {
    [EXCUSE_LEFT_OUT] = "Oclgrind was left out, by --no-race-check",
    [EXCUSE_NO_PLUGIN] = "the judge's plugin needs the packages g++ and liboclgrind-dev",
    [EXCUSE_NO_SAMPLE] = "Oclgrind could not run work-groups of its largest launches",
    [EXCUSE_TIME] = "Oclgrind ran out of time",
    [EXCUSE_MEMORY] = "Oclgrind ran out of memory",
    [EXCUSE_UNFINISHED] = "it does not run to its end under Oclgrind",
    [EXCUSE_CANNOT_RUN] = "Oclgrind cannot run this kernel",
    [EXCUSE_LOST_TRACK] = "Oclgrind cannot follow this kernel's values",
    [EXCUSE_SHORT_LOG] = "Oclgrind's log was cut short",
    [EXCUSE_UNKNOWN_MESSAGE] = "Oclgrind said something that the judge does not know",
    [EXCUSE_WRONG] = "its answers are wrong under Oclgrind",
    [EXCUSE_NO_LAUNCH] = "no kernel ran on the small input that Oclgrind can manage"};

#endif
