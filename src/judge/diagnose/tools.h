// A build or a run that has failed for lack of a tool, a library, the network or a screen. That is
// the machine's fault, and never the student's.
#ifndef JUDGE_DIAGNOSE_TOOLS_H
#define JUDGE_DIAGNOSE_TOOLS_H

#include "../evidence.h"
#include "../run/box.h"
#include "../source.h"

#define INSTALL_IT "install that, or put it on your PATH"
#define NO_CONVERTER "install ImageMagick, which CImg calls for such a file"
#define NO_NETWORK "a submission has no network, so supply that with --include"
#define NO_SCREEN "a submission has no screen, so supply a host with no window by --include"

// A header or a library of another name may be the student's own, or a slip.
#define KNOWN_HEADERS                                                                              \
    "@(@(boost|catch2|fmt|GL|GLFW|glm|gsl|gtest|oneapi|opencv?(2)|SDL?(2)|SFML|tbb|X11)/*.h?(pp)|" \
    "Eigen/+([A-Za-z])|CL/@(cl|cl2|opencl).h?(pp)|"                                                \
    "@(cblas|clblast?(_c)|clBLAS|clFFT|cuda?(_runtime)|"                                           \
    "fftw3|FreeImage|gmp|hdf5|jpeglib|mkl|mpi|?(n)curses|omp|papi|png|sndfile|tiffio|zlib).h)"
#define KNOWN_LIBRARIES                                                                            \
    "@(?(c|open)blas|boost_*|clblast|clBLAS|clFFT|cuda?(rt)|fftw3*|fmt|freeimage|GL|GLEW|"         \
    "glfw?(3)|GLU|glut|gmp|gsl*|gtest*|hdf5*|jpeg|lapack|mkl_*|mpi|?(n)curses|omp|opencv_*|papi|"  \
    "png|SDL*|sfml-*|sndfile|tbb*|tiff|X11|z)"
#define KNOWN_MODULES                                                                              \
    "@(cv2|h5py|imageio|mako|matplotlib|numba|numpy|pandas|PIL|pygame|pyopencl|pytest|scipy|"      \
    "pycuda|seaborn|skimage|sklearn|sympy|tabulate|torch|tqdm|yaml)"

typedef struct {
    const char *pattern, *cure;
    bool is_fatal; // a program does not go on after it, as it does after system("pause")
} SignOfLack;

// What shells, build tools, compilers, Python and CImg say. A command with a slash in its name is a
// file of the project's.
static const SignOfLack signs_of_lack[] = {
    {"@(*sh|*env): *([0-9: ])?(line +([0-9]): )+([!/ :]): ?(command )not found", INSTALL_IT, false},
    {"?(g)make*: +([!/ :]): @(No such file or directory|Command not found)", INSTALL_IT, false},
    {"*env: +([!/ :]): No such file or directory", INSTALL_IT, false},
    {"*No CMAKE_*_COMPILER could be found*", INSTALL_IT, true},
    {"*CMake was unable to find a build program*", INSTALL_IT, true},
    {"*CMake * or higher is required*", INSTALL_IT, true},
    {"  Could NOT find *", INSTALL_IT, true},
    {"  Could not find a package configuration file provided by *", INSTALL_IT, true},
    {"  @(A required package was|The following required packages were) not found*", INSTALL_IT,
     true},
    {"  Could not find * using the following @(names|files):*", INSTALL_IT, true},
    {"CMake Error: * variables are used in this project, but they are set to NOTFOUND*", INSTALL_IT,
     true},
    {"  Failed to find nvcc*", INSTALL_IT, true},
    {"Package * was not found in the pkg-config search path*", INSTALL_IT, false},
    {"*meson.build:*: ERROR: @(Dependency|Program|* library) * not found*", INSTALL_IT, true},
    {"*fatal error: ?(')" KNOWN_HEADERS "@(: No such file*|' file not found)", INSTALL_IT, true},
    {"*ld: cannot find -l" KNOWN_LIBRARIES "?(: *)", INSTALL_IT, true},
    {"*: error: package @(org.jocl|org.lwjgl|com.jogamp|com.aparapi)* does not exist", INSTALL_IT,
     true},
    {"*: No module named ?(')" KNOWN_MODULES "?(')", INSTALL_IT, true},
    {"*::save_other(): Failed to save file '*.@(png|jpg|jpeg)'*", NO_CONVERTER, true},
    {"*::load(): Failed to recognize format of file '*.@(png|jpg|jpeg)'*", NO_CONVERTER, true},
    {"*Could?( no|n')t resolve host*", NO_NETWORK, true},
    {"*Temporary failure in name resolution*", NO_NETWORK, true},
    {"*[Ff]ailed to open ?(X11 )display*", NO_SCREEN, true},
    {"*CImgDisplay(): No display available*", NO_SCREEN, true},
    {"*cannot open display*", NO_SCREEN, true}};

// Many a CMake script looks for a library itself, and then stops with a message in its own words.
// One that names a file of code is about the hand-in.
static bool is_scripts_complaint(const char *line_before, const char *line) {
    return starts_with(line_before, "CMake Error at ") && line_has(line_before, "(message):") &&
           matches("*@(not ?(be |been )@(found|installed)|@(not|n't|unable to|failed to) "
                   "@(find|locate)|no * found)*",
                   line) &&
           !matches("*.@(c|cc|cl|cpp|cxx)?([!a-z]*)", line);
}

static const char *cure_for(const char *line_before, const char *line, bool takes_any) {
    for (size_t i = 0; i < COUNT_OF(signs_of_lack); i++)
        if ((takes_any || signs_of_lack[i].is_fatal) &&
            fnmatch(signs_of_lack[i].pattern, line, FNM_EXTMATCH) == 0)
            return signs_of_lack[i].cure;
    return is_scripts_complaint(line_before, line) ? INSTALL_IT : NULL;
}

static void look_for_lack(Box *box, const char *log, bool takes_any) {
    for (const char *line = log, *before = ""; *line; before = line, line = next_line(line)) {
        char start[2 * EXCERPT_BYTES];
        snprintf(start, sizeof start, "%.*s", (int)line_length(line), line);
        const char *cure = cure_for(before, start, takes_any);
        if (cure)
            machine_failed(box, "it needs something that this machine lacks (%s); %s",
                           excerpt(line + strspn(line, " ")).text, cure);
    }
}

// A run that has come as far as a launch is excused only by what must have ended it.
static void check_for_missing_tool(Box *box, const Evidence *evidence, bool has_launched) {
    const Ending ending = evidence->ending;
    const bool has_exited = ending.reason == END_EXIT && ending.number != 0,
               has_aborted = ending.reason == END_SIGNAL && ending.number == SIGABRT;
    if (has_exited || has_aborted || ended_well(ending))
        look_for_lack(box, text_of(&evidence->errors),
                      has_exited && (!has_launched || ending.number == 127));
}

// Some build tools write their errors to stdout.
static void check_failed_build(Box *box, const Evidence *log) {
    check_for_missing_tool(box, log, false);
    if (log->ending.reason == END_EXIT)
        look_for_lack(box, text_of(&log->output), log->ending.number != 0);
}

#endif
