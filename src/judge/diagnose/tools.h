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
    "@(@(boost|GL|GLFW|glm|gtest|opencv2|SDL2|SFML|X11)/*.h?(pp)|Eigen/+([A-Za-z])|"               \
    "CL/@(cl|cl2|opencl).h?(pp)|@(cblas|clblast|clblast_c|fftw3|jpeglib|mpi|png|zlib).h)"
#define KNOWN_LIBRARIES                                                                            \
    "@(boost_*|clblast|fftw3*|GL|GLEW|glfw|GLU|glut|gtest*|jpeg|openblas|opencv_*|png|SDL2*|X11|"  \
    "z)"
#define KNOWN_MODULES "@(cv2|mako|matplotlib|numpy|pandas|PIL|pyopencl|pytest|scipy)"

typedef struct {
    const char *pattern, *cure;
    bool is_fatal; // a program does not go on after it, as it does after system("pause")
} SignOfLack;

// What shells, make, CMake, compilers, Python and CImg say. A command with a slash in its name is a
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
    {"*fatal error: ?(')" KNOWN_HEADERS "@(: No such file*|' file not found)", INSTALL_IT, true},
    {"*ld: cannot find -l" KNOWN_LIBRARIES "?(: *)", INSTALL_IT, true},
    {"*: No module named ?(')" KNOWN_MODULES "?(')", INSTALL_IT, true},
    {"*::save_other(): Failed to save file '*.@(png|jpg|jpeg)'*", NO_CONVERTER, true},
    {"*::load(): Failed to recognize format of file '*.@(png|jpg|jpeg)'*", NO_CONVERTER, true},
    {"*Could?( no|n')t resolve host*", NO_NETWORK, true},
    {"*Temporary failure in name resolution*", NO_NETWORK, true},
    {"*[Ff]ailed to open ?(X11 )display*", NO_SCREEN, true},
    {"*cannot open display*", NO_SCREEN, true}};

// A run that has come as far as a launch is excused only by what must have ended it.
static void check_for_missing_tool(Box *box, const Evidence *evidence, bool has_launched) {
    const Ending ending = evidence->ending;
    const bool has_exited = ending.reason == END_EXIT && ending.number != 0,
               has_aborted = ending.reason == END_SIGNAL && ending.number == SIGABRT,
               takes_any = has_exited && (!has_launched || ending.number == 127);
    if (!has_exited && !has_aborted && !ended_well(ending))
        return;
    for (const char *line = text_of(&evidence->errors); *line; line = next_line(line)) {
        char start[2 * EXCERPT_BYTES];
        snprintf(start, sizeof start, "%.*s", (int)line_length(line), line);
        for (size_t i = 0; i < COUNT_OF(signs_of_lack); i++)
            if ((takes_any || signs_of_lack[i].is_fatal) &&
                fnmatch(signs_of_lack[i].pattern, start, FNM_EXTMATCH) == 0)
                machine_failed(box, "it needs something that this machine lacks (%s); %s",
                               excerpt(line + strspn(line, " ")).text, signs_of_lack[i].cure);
    }
}

#endif
