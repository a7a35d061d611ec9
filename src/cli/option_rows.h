// The options, one row each, in the order of --help.
#ifndef CLI_OPTION_ROWS_H
#define CLI_OPTION_ROWS_H

// A row has the option's name, its value as --help shows it, the modes in which it applies, the
// function in options.h that reads the value, and its help. An option that is a mode of its own has
// the flag CHOOSES. One that a verdict depends on has REPEATS, and goes into the report's command.
// clang-format off
#define FOR_EACH_OPTION(DO) \
    DO(ENGINE, "engine", " NAME", ANSWERING, read_engine, "opencl (default), openmp (plain loops) or formula (algebra)") \
    DO(VERIFY, "verify", "[=NAME]", ANSWERING, read_verifier, "check every answer by formula or openmp, or none (default: a share)") \
    DO(DEVICE, "device", " LIST", ANSWERING | TESTING | JUDGING | REPEATS, read_devices, "indices such as 0 or 0,2, or gpu, cpu or all; they share the work") \
    DO(LIST_DEVICES, "list-devices", "", LISTING | CHOOSES, NULL, "print one line a device, its index first") \
    DO(TEST_DEVICE, "test-device", "[=full]", TESTING | CHOOSES, read_full, "test the device's own division and floating point") \
    DO(MAX_MEMORY, "max-memory", " SIZE", ANSWERING | TESTING, read_max_memory, "cap on working buffers per device, 1M and up (default 1G)") \
    DO(KERNEL_CACHE, "kernel-cache", " DIR", ANSWERING | TESTING, read_text_value, "load compiled kernels from DIR, and save new ones there") \
    DO(STATS, "stats", "", ANSWERING, NULL, "print times and rates on stderr at the end") \
    DO(DUMP, "dump", "", ANSWERING, NULL, "print A, B and P on stderr for each gemm with R, C, K <= 64") \
    DO(GENERATE, "generate", " KIND", GENERATING | CHOOSES, read_generated_kind, "print test input of one kind, or mixed") \
    DO(COUNT, "count", " N", GENERATING | JUDGING | REPEATS, read_count, "how many lines (default 100), or problems for a kernel (32)") \
    DO(SEED, "seed", " N", GENERATING | JUDGING, read_seed, "the same seed gives the same lines (default 1; fresh for --judge)") \
    DO(MIN_SIZE, "min-size", " N", GENERATING | JUDGING | REPEATS, read_min_size, "the least N, R, C and K (default 1)") \
    DO(MAX_SIZE, "max-size", " N", GENERATING | JUDGING | REPEATS, read_max_size, "the most (default 16777216 for N, and 1024 for R, C and K)") \
    DO(CHECK, "check", " OUTPUT", ANSWERING, read_text_value, "judge another program's OUTPUT (- for standard input)") \
    DO(TEMPLATE, "template", " KIND|FILE", TEMPLATING | CHOOSES, read_assignment, "print a kernel to start from, for a kind or an assignment") \
    DO(JUDGE, "judge", "", JUDGING | CHOOSES, NULL, "judge each FILE: X.cl, X.c, X.cpp, a folder or an archive") \
    DO(ASSIGNMENT, "assignment", " FILE", JUDGING | REPEATS, read_text_value, "what a kernel must do (default: its name says)") \
    DO(PROFILE, "profile", "", JUDGING | REPEATS, NULL, "show what each source line costs on a GPU") \
    DO(TESTS, "tests", " KIND|DIR", JUDGING | REPEATS, read_text_value, "the job: a kind (for programs, default dot), or .in and .out pairs") \
    DO(TOLERANCE, "tolerance", " ABS[,REL]", JUDGING | REPEATS, read_tolerances, "compare the outputs of DIR word by word, and numbers within this") \
    DO(OUTPUT, "output", " FILE", JUDGING | REPEATS, read_answer_file, "a test's answer is this file, which the program writes") \
    DO(CHECKER, "checker", " PROGRAM", JUDGING | REPEATS, read_program, "it decides what is right, as a Kattis output validator does") \
    DO(INCLUDE, "include", " DIR", JUDGING | REPEATS, read_folder, "copy the staff's files over each submission") \
    DO(MAKE, "make", " TARGET", JUDGING | REPEATS, read_target, "build a program with make TARGET, and run ./TARGET") \
    DO(BUILD, "build", " COMMAND", JUDGING | REPEATS, read_text_value, "build a project with this shell command") \
    DO(RUN, "run", " COMMAND", JUDGING | REPEATS, read_text_value, "run it with this one; with no --tests, it is right if its status is 0") \
    DO(SPEED, "speed", " TIME...", JUDGING | REPEATS, read_speed_list, "each is one more test of a program's estimate, such as 2ms") \
    DO(PRETEND_GPUS, "pretend-gpus", " N", JUDGING | REPEATS, read_gpus, "how many GPUs a program sees (default 1)") \
    DO(TIME_LIMIT, "time-limit", " SECONDS", JUDGING | REPEATS, read_time_limit, "for one run (default 10, or 300 with --run)") \
    DO(MEMORY_LIMIT, "memory-limit", " SIZE", JUDGING | REPEATS, read_memory_limit, "for one run (default 4G)") \
    DO(ISOLATE, "isolate", "[=none]", JUDGING | REPEATS, read_none, "submissions are isolated; with none, they run with your rights") \
    DO(NO_RACE_CHECK, "no-race-check", "", JUDGING | REPEATS, NULL, "judge without Oclgrind, so that a race can get AC") \
    DO(ALLOW_NO_KERNEL, "allow-no-kernel", "", JUDGING | REPEATS, NULL, "a program may be right without launching a kernel") \
    DO(SOLUTION, "solution", " PATH", JUDGING, read_existing, "judge the staff's own first; unless it gets all the points, stop") \
    DO(CLASS, "class", " PATH", JUDGING, read_text_value, "judge each student of a course site's download, a folder or an archive") \
    DO(JOBS, "jobs", " N", JUDGING, read_jobs, "how many are judged at once (default: as the cores and memory allow)") \
    DO(CSV, "csv", " FILE", JUDGING, read_output_file, "also write a row for each verdict") \
    DO(REPORT, "report", " DIR", JUDGING, read_output_folder, "add the marks and the pages to DIR; with no FILE, update them") \
    DO(WORKSHEET, "worksheet", " FILE", JUDGING, read_existing, "Moodle's grading worksheet, which says who is in each team") \
    DO(POINTS, "points", " N", JUDGING, read_points, "the full score (default 100)") \
    DO(HELP, "help", "", 0, NULL, "print this") \
    DO(VERSION, "version", "", 0, NULL, "print the version")
// clang-format on

// With no option that CHOOSES, a run is ANSWERING.
enum {
    ANSWERING = 1 << 0,
    GENERATING = 1 << 1,
    JUDGING = 1 << 2,
    TEMPLATING = 1 << 3,
    LISTING = 1 << 4,
    TESTING = 1 << 5,
    CHOOSES = 1 << 6,
    REPEATS = 1 << 7
};

#define OPTION_ID(id, ...) OPTION_##id,
typedef enum { FOR_EACH_OPTION(OPTION_ID) OPTIONS_IN_ALL } OptionId;

#define OPTION_ROW(id, name, value, flags, reader, help) {name, value, flags, help},
static const struct {
    const char *name, *value;
    unsigned flags;
    const char *help;
} option_table[] = {FOR_EACH_OPTION(OPTION_ROW)};

#endif
