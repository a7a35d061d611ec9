// --help.
#ifndef HELP_H
#define HELP_H

#include "../kinds/table.h"

static const char answering_help[] =
    "Answering:\n"
    "  --engine NAME       opencl (default), openmp (plain loops) or formula (algebra)\n"
    "  --verify[=NAME]     check each answer with formula (default) or openmp first, or none\n"
    "  --device LIST       indices such as 0 or 0,2, or gpu, cpu or all; they share the work\n"
    "  --list-devices      print one line a device, its index first\n"
    "  --test-device[=full]\n"
    "                      test the device's own division and floating point\n"
    "  --max-memory SIZE   cap on working buffers per device, 1M and up (default 1G)\n"
    "  --kernel-cache DIR  load compiled kernels from DIR, and save new ones there\n"
    "  --stats             print times and rates on stderr at the end\n"
    "  --dump              print A, B and P on stderr for each gemm with R, C, K <= 64\n"
    "\n"
    "Making and checking tests:";

static const char grading_help[] =
    "    --count N         how many lines (default 100)\n"
    "    --seed N          the same seed always gives the same lines (default 1)\n"
    "    --min-size N      the least N, R, C and K (default 1)\n"
    "    --max-size N      the most (default 16777216 for N, and 1024 for R, C and K)\n"
    "  --check OUTPUT      judge another program's OUTPUT (- for standard input)\n"
    "\n"
    "Judging kernels and programs:\n"
    "  --template KIND     print a short, right, slow kernel to start from\n"
    "  --judge PATH...     judge each X.cl, X.c or folder; takes --device and the four\n"
    "                      options of --generate, and draws a fresh seed by default\n"
    "    --tests KIND|DIR      a program's tests: generated (default dot), or .in and .out pairs\n"
    "    --pretend-gpus N      how many GPUs a program sees (default 1)\n"
    "    --time-limit SECONDS  for one run (default 10)\n"
    "    --memory-limit SIZE   for one run (default 4G)\n"
    "    --isolate             build and run under bubblewrap: no network, none of your files\n"
    "    --csv FILE            also write a row for each submission\n"
    "\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 all answered, 1 a line was refused or the thing judged is wrong,\n"
    "2 bad options or an unreadable file, 3 the machine failed.";

static void print_help(Writer *out) {
    put_line(out, "Usage: clbatch [OPTION]... [FILE]...");
    put_line(out, "Answer one job a line, exactly. With no FILE, or -, read standard input.\n");
    for (size_t i = 0; i < KIND_COUNT; i++)
        put_line(out, "  %s\n      %s", kinds[i].form, kinds[i].summary);
    put_line(out, "\n%s", answering_help);
    put_line(out, "  --generate KIND     print test input: %s", kind_names_or("mixed").text);
    put_line(out, "%s", grading_help);
}

#endif
