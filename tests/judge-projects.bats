#!/usr/bin/env bats
# Whole projects: --build, --run and --speed, and the sample of a program's own launches.

load helpers
load judging

PROJECTS=$ROOT/examples/projects
CMAKE='cmake -S . -B build && make -C build'
GCC='gcc -w src/main.c -lOpenCL -o sort'

# vary_sort FOLDER FILE SCRIPT: a copy of the example, with one file changed.
vary_sort() {
    cp -r "$PROJECTS/sort" "$1"
    vary "$PROJECTS/sort/$2" "$1/$2" "$3"
}

# verdict_or_lack_is FOLDER VERDICT WORDS: "none" stands for a lack of the machine's.
verdict_or_lack_is() {
    if [[ $2 == none ]]; then
        status_is 3
        out_is
        grep -q -- "has no verdict, .*this machine lacks (.*$3" err || fail "it lacks /$3/:" "$(cat err)"
    else
        verdict_is "$@"
    fi
}

needs_pyopencl() {
    /usr/bin/python3 -c 'import pyopencl' || skip "needs the package python3-pyopencl"
}

@test "a CMake project checks itself, and each kernel gets its launches, their shape and an estimate" {
    needs cmake
    needs_counter
    mkdir wrapped
    cp -r "$PROJECTS/sort" "wrapped/my work"
    mkdir "wrapped/my work/build"
    echo 'CMAKE_CACHEFILE_DIR:INTERNAL=/elsewhere' >"wrapped/my work/build/CMakeCache.txt"
    head -c 3000000 /dev/zero | tr '\0' '\n' >"wrapped/my work/src/library.h"
    judge --build "$CMAKE" --run 'build/sort 20' --speed 1s 1us --report marks wrapped
    # Runs of 2^k entries take one near launch, and k - 8 far ones once k is above 8.
    verdict_is wrapped AC 'it checked itself' 'meets 1 of 2 speeds' 'saw no race' \
        '^  estimate: .* on an NVIDIA H100, for its 98 launches;' '--speed 1000ms,0.001ms ' \
        '^  launched near_steps 20 times with 524288 work-items in groups of 128; [1-9] checked; [0-9]' \
        '^  launched far_step 78 times with 524288 work-items in groups of 128; [1-9] checked; [0-9]'
    marks score
    out_is 75
    grep -q 'launched far_step 78 times' marks/wrapped/report.html
    holds "$(wc -c <marks/wrapped/report.html) < 100000"
    judge --build "$CMAKE" --run 'build/sort 20' --speed 1s --report marks wrapped
    status_is 2
    grep -q 'with --speed 1000ms,0.001ms' err
}

@test "a fault in a launch that is too large for Oclgrind is found on its line, whatever the status" {
    needs_counter
    vary_sort race src/sort.cl '0,/^        barrier.*/s///; s/const uint item/const unsigned long long item/; s/^#ifndef GROUP/#line 90\n&/'
    vary_sort past src/sort.cl 's/a = x\[i\], b = x\[i \+ gap\];/& if (i == 0 \&\& x[2 * get_global_size(0)] == 1234567) return;/'
    vary_sort apart src/sort.cl 's/^    barrier/    if (item > 0) barrier/'
    vary_sort lost src/sort.cl 's/x\[i\] = b;/x[i] = a;/'
    judge --build "$GCC" --run './sort 18' race past apart lost
    verdict_is race UB 'a data race in local memory' '^    src/sort.cl:[0-9]+: .*tile'
    verdict_is past UB 'the answers are right, but there is a read out of range at line 13'
    verdict_is apart UB 'a barrier that only some work-items reach'
    verdict_is lost RE 'exited with status 1 on its own check' 'entries are wrong' 'launched far_step 55 times'
    ! grep 'estimate:\|cause' report || fail "nothing is known of it"
}

@test "a large launch that works in place gets UB for a race between its groups, and only then" {
    needs_counter
    needs_pyopencl
    mkdir p
    cp "$ROOT/tests/in_place.py" p
    local sizes load fence store verdict words
    while IFS='|' read -r sizes load fence store verdict words; do
        echo "const uint v = $load; barrier(CLK_${fence}_MEM_FENCE); $store = v;" >p/body.cl
        judge --run "/usr/bin/python3 in_place.py $sizes" p
        verdict_is p "$verdict" "$words"
    done <<'END'
1048576 256|a[2 * x] + a[2 * x + 1]|GLOBAL|a[x]|UB|No barrier can order
1048576 256|a[2 * x] + a[2 * x + 1]|LOCAL|a[x]|UB|No barrier can order
1048576 256|a[x ^ 1]|LOCAL|a[x]|UB|Add CLK_GLOBAL_MEM_FENCE
1048576 256|a[x] + a[x + 1048576]|GLOBAL|a[x]|AC|saw no race
1048576 256|a[x + 524288]|GLOBAL|a[x]|UB|No barrier can order
1048576 256|a[x + 2048]|GLOBAL|a[x]|UB|No barrier can order
1024x1024 16x16|a[y * 1024 + x + 1024]|GLOBAL|a[y * 1024 + x]|UB|No barrier can order
1024x1024 16x16|a[(y ^ 1) * 1024 + x]|GLOBAL|a[y * 1024 + x]|AC|saw no race
64x64x256 8x8x2|a[(z + 1) * 4096 + y * 64 + x]|GLOBAL|a[z * 4096 + y * 64 + x]|UB|No barrier can order
END
}

@test "a program sees the stand-in through any loader, and from a child with no descriptors" {
    needs_counter
    mkdir opens
    cp "$SUBMISSIONS/opens-loader.c" opens
    local loader child='import subprocess, sys; sys.exit(subprocess.run(sys.argv[1:]).returncode)'
    cp "$(realpath "$(gcc -print-file-name=libOpenCL.so)")" opens/own.so
    for loader in './it libOpenCL.so' './it ./own.so' "/usr/bin/python3 -c '$child' ./it libOpenCL.so.1"; do
        judge --pretend-gpus 2 --build 'gcc opens-loader.c -ldl -o it' --run "$loader" opens
        verdict_is opens AC 'launched twice 1 time with 4096 work-items in groups of 64; 1 checked' 'saw no race'
    done
}

@test "a project may be built with a sanitizer" {
    judge --build "$GCC -fsanitize=address" --run './sort 12' "$PROJECTS/sort"
    verdict_is "$PROJECTS/sort" AC
}

@test "a loader's table gets each of the stand-in's entry points" {
    gcc -std=c99 -w -c -x c "$ROOT/src/judge/stand_in/kernels.h" -o stand_in.o
    diff <(nm stand_in.o | awk '$2 == "T" && /cl[A-Z]/ { print $3 }' | sort) \
        <(grep -oP 'OURS\(\Kcl\w+' "$ROOT/src/judge/stand_in/library.h" | sort)
}

@test "a pyopencl program runs in the grader's virtual environment, and its race is found in its string" {
    needs_pyopencl
    needs_counter
    /usr/bin/python3 -m venv --without-pip --system-site-packages venv
    echo 'SIDE = 1024' >"$(echo venv/lib/*/site-packages)/course.py"
    mkdir class
    vary "$PROJECTS/life/life.py" class/ada_11_901_life.py 's/else 1024/else __import__("course").SIDE/'
    vary class/ada_11_901_life.py class/bo_12_902_life.py 's/side\), now, later\)/side), now, now)/'
    PATH=$PWD/venv/bin:$PATH judge --run 'python3 life.py' --class class --report marks
    out_has $'^AC\tada.*it checked itself'
    out_has $'^UB\tbo.*a data race in global memory between lines 16 and 17'
    out_has '^  launched live 50 times with 1024 x 1024 work-items in groups of 16 x 16'
    cut -d , -f 2,4 marks/upload.csv | tail -n 2 >out
    out_is 11,100 12,0
}

@test "tools may start a session, read OpenSSL's settings and find rustup's toolchains, but no more" {
    mkdir -p p home/.rustup/toolchains/stable
    echo 'int main(void) { return 0; }' >p/main.c
    echo stable >home/.rustup/settings.toml
    printf '#!/bin/sh\necho compiled\n' >home/.rustup/toolchains/stable/cargo
    chmod +x home/.rustup/toolchains/stable/cargo
    echo private >home/.rustup/notes
    # shellcheck disable=SC2016
    local command commands=('python3 -c "import os; os.setsid()"' 'test ! -e /etc/ssl/openssl.cnf || cat /etc/ssl/openssl.cnf'
        '$RUSTUP_HOME/toolchains/$(cat $RUSTUP_HOME/settings.toml)/cargo' '! cat $RUSTUP_HOME/notes')
    for command in "${commands[@]}"; do
        RUSTUP_HOME=$PWD/home/.rustup judge --allow-no-kernel --run "$command" p
        verdict_is p AC
    done
}

@test "an error names a function as its author does, and no temporary folder" {
    vary_sort product src/sort.cl 's/^    const uint item.*/& mad24(get_global_id(0), get_global_id(0), get_global_id(0));/'
    vary_sort logarithm src/sort.cl 's/^    const uint item.*/& log2(item);/'
    judge --build "$GCC" --run './sort 8' product logarithm
    verdict_is product CE "src/sort.cl:[0-9:]+ call to 'mad24' is ambiguous"
    verdict_is logarithm CE "src/sort.cl:[0-9:]+ call to 'log2' is ambiguous"
    judge --build "$GCC src/main.c" --run ./sort product
    verdict_is product CE 'compile: main.c:.*multiple definition.*; cc[A-Za-z0-9]+\.o:'
}

@test "-Werror refuses what a GPU warns of, and not a vector that is too wide for the CPU" {
    local name line
    while IFS='|' read -r name line; do
        vary_sort "$name" src/sort.cl "s/^    const uint item.*/& $line/"
        sed -i 's/"-DGROUP=/"-Werror -DGROUP=/' "$name/src/main.c"
    done <<'END'
narrow|if (mad24(item, 0U, 0U)) return;
wide|if (sqrt((double16)item).sF < 0) return;
warned|if (mad24(item, 0U, 0U) ^ 1 < 0) return;
END
    judge --build "$GCC" --run './sort 8' narrow wide warned
    verdict_is narrow AC
    verdict_is wide AC
    verdict_is warned CE 'compile: .*has lower precedence' 'its option -Werror'
}

@test "a host that sizes its launches by the device makes an H100's, and a text with no file has its kernel's name" {
    needs_counter
    needs_pyopencl
    mkdir asks
    cat >asks/ask.py <<'END'
import pyopencl as cl
context = cl.create_some_context(interactive=False)
device = context.devices[0]
text = "kernel void %s(global float *x) {" % "power" + "x[get_global_id(0)] = pow(x[get_global_id(0)], 2);" * 40 + "}"
items = 4096 * device.max_compute_units * device.preferred_vector_width_float * device.native_vector_width_int
x = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bytearray(4 * items))
cl.Program(context, text).build().power(cl.CommandQueue(context), (items,), (256,), x).wait()
END
    judge --run '/usr/bin/python3 ask.py' asks
    verdict_is asks AC 'launched power 1 time with 540672 work-items' '^    power:1: ' 'A call of pow'
}

@test "a sample tells a barrier with the wrong fence from a missing one" {
    needs_counter
    vary_sort local src/sort.cl 's/CLK_LOCAL_MEM_FENCE/CLK_GLOBAL_MEM_FENCE/'
    local touch='x[2 * get_global_id(0)] = 0; FENCE x[2 * (get_global_id(0) ^ 1)] = 1; barrier(CLK_GLOBAL_MEM_FENCE);'
    vary_sort global src/sort.cl "s/^    const uint item.*/& ${touch/FENCE/barrier(CLK_LOCAL_MEM_FENCE);}/"
    vary_sort none src/sort.cl "s/^    const uint item.*/& ${touch/FENCE/}/"
    judge --build "$GCC" --run './sort 18' local global none
    verdict_is local UB 'in local memory across a barrier with the wrong fence' 'Add CLK_LOCAL_MEM_FENCE'
    verdict_is global UB 'in global memory across a barrier with the wrong fence' 'Add CLK_GLOBAL_MEM_FENCE'
    verdict_is none UB 'a data race in global memory at line'
}

# judge_painter DIMENSIONS STATEMENT ARGUMENT...: the statement is line 3 of paint.py's kernel.
judge_painter() {
    mkdir -p painter
    cp "$ROOT/tests/paint.py" painter
    printf '%s\n' "kernel void paint(image$1d_t from, write_only image2d_t to, sampler_t wrapping, global int *word) {" \
        'const int2 at = (int2)(get_global_id(0), get_global_id(1));' "$2" '}' >painter/paint.cl
    judge --profile --run "/usr/bin/python3 paint.py ${*:3}" painter
}

@test "images are counted by their tiles, and a write outside one is no race" {
    needs_counter
    needs_pyopencl
    local copy='write_imagef(to, at, read_imagef(from, at));' shape
    # 32768 warps read and write. A sector holds 4 x 2 pixels, so a warp touches 4, 8 or 16.
    for shape in 16x16:2.621e.05 256x1:5.243e.05 1x256:1.049e.06; do
        judge_painter 2 "$copy" 1024x1024 1024x1024 "${shape%:*}"
        verdict_is painter AC '^  estimate: ' "paint.cl:3 .* ${shape#*:} ${shape#*:} " '1 checked'
        ! grep Uncoalesced report || fail "an image has no such cure"
    done
    for shape in '1000x1024 1024x1024' '1024x1000 1024x1024' '12x16 16x16'; do
        judge_painter 2 "$copy" "$shape" 16x16
        verdict_is painter UB 'a write out of range at line 3'
        ! grep 'data race' report || fail "no pixel is written twice"
    done
}

@test "a sample has an image's true pixels, to its last, and the program's own sampler" {
    needs_counter
    needs_pyopencl
    judge_painter 2 'if (read_imagef(from, wrapping, (float2)(-1e-4f)).x > 0) word[1] = 1;' \
        2048x2048 1024x1024 16x16
    verdict_is painter UB 'a write out of range at line 3'
    judge_painter 3 'if (read_imagef(from, wrapping, (float4)(-1e-4f)).x > 0) word[1] = 1;' \
        64x64x8 1024x1024 16x16
    verdict_is painter UB 'a write out of range at line 3'
    judge_painter 2 'if (read_imagef(from, wrapping, (float2)(1e-4f)).x > 0) word[1] = 1;' \
        2048x2048 1024x1024 16x16
    verdict_is painter AC '^  estimate: ' '1 checked'
}

@test "a failed build is CE, a missing tool is the machine's fault, and a limit still shows the launches" {
    needs cmake
    vary_sort typo src/main.c 's/enum \{ GROUP/enum { GRUOP/'
    judge --build "$CMAKE" --run build/sort typo
    verdict_is typo CE 'the project does not compile: src/main.c:[0-9]+:.*GROUP.* undeclared'
    vary_sort script CMakeLists.txt 's/add_executable/add_exectuable/'
    judge --build "$CMAKE" --run build/sort script
    verdict_is script CE 'CMake Error at CMakeLists.txt:5' 'add_exectuable'
    vary_sort needy CMakeLists.txt 's/OpenCL REQUIRED/NoSuchThing REQUIRED/'
    local options
    for options in "--build=$CMAKE|--run=build/sort" '--build=no-such-tool .|--run=true' '--run=no-such-tool x|--jobs=1'; do
        judge "${options%|*}" "${options#*|}" needy
        status_is 3
        out_is
        grep -Eq 'needy has no verdict, .* this machine lacks .*(NoSuchThing|no-such-tool: not found)' err
    done
    judge --build "$GCC" --run ./other needy
    verdict_is needy RE '\./other: not found'
    needs_counter
    judge --build "$GCC" --run './sort 18 1000000' --time-limit 2 needy
    verdict_is needy TLE 'took over 2 s' '^  launched far_step [0-9]{3,} times'
}

@test "a library, the network or a screen that the machine lacks is not the student's fault" {
    mkdir p
    echo 'int main(void) { return 0; }' >p/main.c
    local build run verdict words
    while IFS='|' read -r build run verdict words; do
        judge --build "$build" --run "$run" p
        verdict_or_lack_is p "$verdict" "$words"
    done <<'END'
echo '#include <boost/no_such_thing.hpp>' >a.c; gcc a.c|true|none|boost/no_such_thing.hpp: No such file.*install that
echo '#include "cl/sum_cl.h"' >a.c; gcc a.c|true|CE|cl/sum_cl.h: No such file
echo '#include <cl/cl.h>' >a.c; gcc a.c|true|CE|cl/cl.h: No such file
gcc main.c -lboost_none|true|none|cannot find -lboost_none.*install that
gcc main.c -ltbb_none|true|none|cannot find -ltbb_none.*install that
gcc main.c -lboost_none 2>&1|true|none|cannot find -lboost_none.*install that
echo Warning >&2; echo Building; gcc main.c -lmine 2>&1|true|CE|does not compile: .*cannot find -lmine
echo 'meson.build:2:0: ERROR: Dependency "x" not found, tried cmake'; false|true|none|Dependency "x"
echo Meson; echo 'meson.build:2:0: ERROR: File a.c does not exist.'; false|true|CE|does not compile: meson.build:2
echo 'A.java:1: error: package org.jocl does not exist' >&2; false|true|none|org.jocl
no-such-tool 2>&1|true|none|no-such-tool: not found
gcc main.c -lmine|true|CE|cannot find -lmine
python3 -c 'import socket; socket.getaddrinfo("host.invalid", 80)'|true|none|no network
true|echo 'CImgDisplay::assign(): Failed to open X11 display.' >&2|none|no screen
true|echo 'ERROR: CImgDisplay(): No display available.' >&2|none|no screen
true|echo "CImg<float>::save_other(): Failed to save file 'a.png'." >&2; kill -ABRT $$|none|ImageMagick
true|pause; kill -ABRT $$|RE|SIGABRT
END
}

@test "a CMake script that misses a library has no verdict, and one that misses the student's file is CE" {
    needs cmake
    mkdir p
    echo 'int main(void) { return 0; }' >p/main.c
    local command verdict words
    while IFS='|' read -r command verdict words; do
        printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(p C)' 'add_executable(p main.c)' \
            "${command//;/$'\n'}" >p/CMakeLists.txt
        judge --build "$CMAKE" --run build/p p
        verdict_or_lack_is p "$verdict" "$words"
    done <<'END'
message(FATAL_ERROR "The Nothing library and headers were not found")|none|Nothing library
message(FATAL_ERROR "Couldn't find Nothing")|none|find Nothing
find_library(NOTHING nothing REQUIRED)|none|Could not find NOTHING
find_library(NOTHING nothing);target_link_libraries(p ${NOTHING})|none|NOTFOUND
message(FATAL_ERROR "sum.cl was not found")|CE|sum.cl was not found
message(FATAL_ERROR "Set GROUP first")|CE|Set GROUP first
message(WARNING "Nothing was not found");add_executable(q lost.c)|CE|Cannot find source file
END
}

@test "after a launch, only a lack that has ended the run excuses it" {
    judge --build "$GCC" --run './sort 10 && no-such-tool' "$PROJECTS/sort"
    status_is 3
    grep -q 'this machine lacks .*no-such-tool: not found' err
    judge --build "$GCC" --run './sort 10; pause; exit 1' "$PROJECTS/sort"
    verdict_is "$PROJECTS/sort" RE 'exited with status 1'
}

@test "a host that prints an error and ends with status 0 has it shown" {
    local forgiving='s/exit\(EXIT_FAILURE\)/exit(0)/'
    vary_sort unbuilt src/main.c "$forgiving"
    echo 'kernel void broken(void) { slip; }' >>unbuilt/src/sort.cl
    vary_sort lost src/main.c "$forgiving; s,src/sort.cl,sort.cl,"
    vary_sort cut src/main.c "$forgiving; s/\{GROUP\}/{run > 4 ? 2048 : GROUP}/"
    judge --build "$GCC" --run './sort 13' unbuilt lost cut
    verdict_is unbuilt CE "sort.cl:[0-9]+:.*undeclared identifier 'slip'"
    verdict_is lost WA 'it launched no kernel' '\| reading sort.cl failed'
    verdict_is cut AC 'status 0 although an OpenCL call failed' \
        'first failed OpenCL call: "?clEnqueueNDRangeKernel' '\| clEnqueueNDRangeKernel failed: -54'
}

@test "kernels of one name are told apart by their files and options" {
    needs_counter
    vary_sort twins src/main.c 's/"-DGROUP=%d", GROUP/"-w -DGROUP=%d -D %s", GROUP, getenv("WAY")/
        s/fopen\(KERNEL_FILE/fopen(getenv("FILE")/'
    { cat twins/src/sort.cl && echo '// another'; } >twins/other.cl
    judge --build "$GCC" --run 'export FILE=src/sort.cl WAY=A; ./sort 8 && WAY=AB ./sort 8' twins
    verdict_is twins AC '^  launched near_steps \(A\) 8 times' '^  launched near_steps \(AB\) 8 times'
    judge --build "$GCC" --run 'export FILE=src/sort.cl WAY=A; ./sort 8 && FILE=other.cl ./sort 8' twins
    verdict_is twins AC '^  launched near_steps \(src/sort.cl\) 8 ' '^  launched near_steps \(other.cl\) 8 '
}

@test "a program whose globals let go of their objects as it ends is checked to its end" {
    needs_counter
    mkdir late
    cp "$PROJECTS/sort/src/sort.cl" late
    # The memory that is taken here is what a driver has just freed of its thread's state.
    sed -E 's,src/sort.cl,sort.cl,
        s/^static void launch/static cl_context kept;\n__attribute__((destructor)) static void end(void) {\n long *blocks[16];\n for (int i = 0; i < 16; i++) *(blocks[i] = malloc(512)) = 7;\n clReleaseContext(kept);\n for (int i = 0; i < 16; i++) if (*blocks[i] != 7) abort();\n}\n&/
        s/cl_program program = build/clRetainContext(kept = context);\n&/' "$PROJECTS/sort/src/main.c" >late/main.c
    judge --build 'gcc -w main.c -lOpenCL -o sort' --run './sort 8' late
    verdict_is late AC 'Oclgrind saw no race'
}

@test "a program that was handed in ready-made is built again" {
    mkdir stale
    program stale/main.c 'return 1;'
    program zero.c 'return 0;'
    gcc zero.c -o stale/main
    judge_plain --build 'make main' --run ./main stale
    verdict_is stale RE 'status 1'
}

@test "a project keeps its packed data and the staff's programs, and may be in any language" {
    mkdir staff python shell
    program zero.c 'return 0;'
    gcc zero.c -o staff/check
    echo data | gzip >python/data.gz
    echo 'import gzip; gzip.open("data.gz").read()' >python/work.py
    echo '/usr/bin/python3 work.py' >python/go.sh
    echo true >shell/go.sh
    judge_plain --include staff --build true --run 'sh go.sh && ./check' python shell
    verdicts_are 'AC python' 'AC shell'
}

@test "no run finds what another has left, such as a kernel for another driver" {
    mkdir tests work
    echo first | tee tests/{1,2}.{in,out} >/dev/null
    program work/main.c 'puts(fopen("cache", "r") ? "again" : "first"); return !fopen("cache", "w");'
    judge_plain --build 'make main && ln -s main .link' --run ./.link --tests tests work
    verdict_is work AC 'right on 2 tests'
}

# shellcheck disable=SC2016  # it must stay text
@test "with tests, a project's command gets each one's input and arguments, as words" {
    mkdir tests work
    echo 3 >tests/1.in
    echo '$(id);x' >tests/1.args
    printf '%s\n' 3 '$(id);x' >tests/1.out
    printf '%s\n' 'import sys' 'print(input(), sys.argv[1], sep="\n")' >work/echo.py
    judge_plain --run '/usr/bin/python3 echo.py' --tests tests work
    verdict_is work AC 'right on 1 test'
    echo 4 >tests/1.in
    judge_plain --run '/usr/bin/python3 echo.py' --tests tests work
    verdict_is work WA
}

@test "nothing of the launches on a secret test is shown, but their estimate counts" {
    needs_counter
    mkdir -p tests/data/{sample,secret}
    "$CLBATCH" --generate dot --count 1 --max-size 100 | tee tests/data/sample/1.in | "$CLBATCH" >tests/data/sample/1.ans
    echo '1234567 11111 22222' | tee tests/data/secret/1.in | "$CLBATCH" >tests/data/secret/1.ans
    echo '1234567 11111 22222' | tee -a tests/data/secret/1.in | "$CLBATCH" >>tests/data/secret/1.ans
    judge --tests tests --speed 1s "$EXAMPLE"
    verdict_is "$EXAMPLE" AC 'estimate: .* for its launches on a secret test' 'speed 1 s: met'
    ! grep launched report || fail "a launch's size tells of the test"
}

@test "a short launch does not stand for a later one of the same shape with a long loop" {
    needs_counter
    mkdir tests
    printf '%s 4000000000 4000000001\n' 1 500000 | tee tests/1.in | "$CLBATCH" >tests/1.out
    vary_example serial vecdot.cl 's/const uint end = .*/const uint end = n;/'
    sed -Ei 's/(items|global) = [^;,]*/\1 = GROUP/' serial/main.c
    judge --tests tests serial
    verdict_is serial AC 'launched dot_product 2 times with 64 work-items in groups of 64; 2 checked'
}

@test "options that cannot go together are refused" {
    local row
    while IFS= read -r row; do
        # shellcheck disable=SC2086  # the options are words
        judge ${row%|*} "$PROJECTS/sort"
        status_is 2
        grep -q -- "${row#*|}" err
    done <<'END'
--build make|--build needs --run
--run x --make x|--make and --assignment cannot
--run x --speed fast|--speed takes a time
--run x --speed 1ms --no-race-check|--speed needs the estimate
END
}

# bats test_tags=slow
@test "ten times the launches take few more replays" {
    needs_counter
    judge --build "$GCC" --run './sort 16 100' "$PROJECTS/sort"
    verdict_is "$PROJECTS/sort" AC 'for its 5200 launches' 'launched far_step 3600 times .*; [1-9] checked'
}
