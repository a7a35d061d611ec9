#!/usr/bin/env bats
# --judge on what students really hand in: archives, several files, C++, Makefiles, and downloads.

load helpers
load judging

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    one_test
    program right.c 'puts("ok");'
    program wrong.c 'puts("no");'
}

# pack ARCHIVE NAME=TEXT...: a zip or a tar file with entries that no ordinary tool would make.
pack() {
    python3 - "$@" <<'END'
import io, sys, tarfile, zipfile
archive, entries = sys.argv[1], [entry.split("=", 1) for entry in sys.argv[2:]]
if archive.endswith(".zip"):
    with zipfile.ZipFile(archive, "w") as out:
        for name, text in entries:
            out.writestr(name, text)
else:
    with tarfile.open(archive, "w:gz") as out:
        for name, text in entries:
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            out.addfile(entry, io.BytesIO(text.encode()))
END
}

@test "a right program is accepted zipped, nested, in two files, in C++ or with clutter" {
    needs zip
    mkdir -p 'hw 1/src' __MACOSX/'hw 1' two/include cpp drafts
    cp right.c 'hw 1/src/main.c'
    echo junk | tee __MACOSX/'hw 1'/._main.c 'hw 1/src/._main.c' >'hw 1/.DS_Store'
    zip -qr mac.ZIP 'hw 1' __MACOSX
    tar -czf dot.tar.gz -C 'hw 1' .
    zip -q twice.zip dot.tar.gz
    echo 'void greet(void);' >two/include/greet.h
    printf '#include "greet.h"\nint main(void) { greet(); }\n' >two/hello.c
    printf '#include <stdio.h>\nvoid greet(void) { puts("ok"); }\n' >two/greet.c
    printf '#include <iostream>\nint main() { auto s = std::string("ok"); std::cout << s; }\n' >cpp/a.cc
    cp right.c drafts/main.c
    cp wrong.c drafts/old.c
    judge_plain --tests tests mac.ZIP dot.tar.gz twice.zip 'hw 1' two cpp drafts
    status_is 0
    holds "$(grep -c ^AC out) == 7"
}

# bats test_tags=slow
@test "an archive that is damaged, encrypted, too large or leads out gets CE, and the class goes on" {
    needs zip
    zip -q whole.zip right.c && head -c 100 whole.zip >cut.zip
    echo 'not a zip' >text.zip
    : >empty.zip
    zip -q -P secret locked.zip right.c
    mkdir big && truncate -s 80M big/zeros && cp right.c big && zip -qr -1 bomb.zip big
    mkdir many && touch many/{1..2001} && tar -czf many.tar.gz many
    ln -s /etc/passwd main.c && tar -czf link.tar.gz main.c && zip -qy link.zip main.c
    pack up.zip '../../../escaped.c=int main(void) {}'
    pack root.tar.gz "$PWD/escaped.c=int main(void) {}"
    judge_plain --tests tests {cut,text,empty,locked,bomb,link,up}.zip {many,link,root}.tar.gz whole.zip
    status_is 1
    verdict_is cut.zip CE damaged
    verdict_is text.zip CE damaged
    verdict_is empty.zip CE 'is empty'
    verdict_is locked.zip CE encrypted
    verdict_is bomb.zip CE 'too large'
    verdict_is many.tar.gz CE 'too many files'
    verdict_is link.zip CE 'holds a link'
    verdict_is link.tar.gz CE 'holds a link'
    verdict_is up.zip CE 'leads out'
    verdict_is root.tar.gz CE 'leads out'
    verdict_is whole.zip AC
    [[ -z $(find . -name escaped.c) ]]
}

@test "--class reads the downloads of Canvas, Moodle and Gradescope, as folders or zips" {
    needs zip
    mkdir -p canvas moodle/{'Zoë Ab_7_assignsubmission_file','Al Bo_12_assignsubmission_file_'} export/submission_{31,32}
    printf '#include "word.h"\n#include <stdio.h>\nint main(void) { puts(WORD); }\n' >canvas/doe_LATE_11_501_main.c
    echo '#define WORD "ok"' >canvas/doe_LATE_11_502_word.h
    cp canvas/doe_LATE_11_501_main.c canvas/doe_12_503_main.c
    echo '#define WORD "no"' >canvas/doe_12_504_word.h
    zip -q canvas/roe_13_505_hw_1_2.zip right.c
    cp right.c moodle/Zo*/ && cp wrong.c moodle/Al*/
    cp right.c export/submission_31 && cp wrong.c export/submission_32
    touch export/submission_metadata.yml
    (cd canvas && zip -q ../canvas.zip ./*)
    zip -qr export.zip export
    judge_plain --tests tests --class canvas.zip
    verdicts_are 'AC doe_11' 'WA doe_12' 'AC roe_13'
    judge_plain --tests tests --class moodle
    verdicts_are 'WA Al Bo_12_assignsubmission_file_' 'AC Zoë Ab_7_assignsubmission_file'
    judge_plain --tests tests --class export.zip
    verdicts_are 'AC submission_31' 'WA submission_32'
    mkdir nobody
    for pair in 'nobody|holds no submission' 'right.c|neither a folder nor' 'nowhere|No such file'; do
        judge_plain --tests tests --class "${pair%|*}"
        status_is 2
        err_has "${pair#*|}"
    done
}

@test "--make builds with the Makefile, under the stand-in and the limits; without it a failure says so" {
    cp -r "$EXAMPLE" made
    sed -i '1i #ifndef FROM_MAKE\n#error no flag\n#endif' made/main.c
    printf 'dot: main.o\n\tcc main.o -lOpenCL -o dot\nmain.o: main.c\n\tcc -DFROM_MAKE -c main.c\n' >made/Makefile
    mkdir reaches other && cp right.c reaches && cp right.c other
    printf 'dot:\n\tcat %s/tests/1.out\n\tcc right.c -o dot\n' "$PWD" >reaches/Makefile
    printf 'dot:\n\tcc right.c\n' >other/Makefile
    judge --make dot --count 3 --max-size 999 made reaches other right.c
    verdict_is made AC 'Oclgrind saw no race'
    verdict_is reaches CE 'Permission denied'
    verdict_is other CE 'leaves no program named dot'
    verdict_is right.c CE 'there is no Makefile'
    judge made
    verdict_is made CE 'Makefile was not used'
}

@test "a file that is opened in another letter case is named" {
    mkdir folder
    program folder/main.c 'puts(fopen("Kernel.cl", "r") ? "ok" : "no");'
    touch folder/kernel.cl
    judge_plain --tests tests folder
    verdict_is folder WA 'asks for "Kernel.cl", but the file is named kernel.cl'
}

# bats test_tags=slow
@test "the C++ example is accepted, and so is the one that needs --include, arguments and a tolerance" {
    judge --count 5 --max-size 9999 "$ROOT/examples/cpp-dot"
    verdict_is "$ROOT/examples/cpp-dot" AC 'Oclgrind saw no race'
    heat=$ROOT/examples/heat
    cp -r "$heat/solution" mine
    echo 'not the one of the staff' >mine/course.h
    judge --tests "$heat/tests" --include "$heat/staff" --tolerance 1e-4,1e-5 mine
    verdict_is mine AC 'right on 5 tests' 'Oclgrind saw no race'
}

@test "--tolerance compares numbers within either bound, and other words exactly" {
    printf 'mean 1000 0.5\n' >tests/1.out
    program near.c 'puts("mean\n1000.9  0.509");'
    program far.c 'puts("mean 1001.1 0.5");'
    program word.c 'puts("Mean 1000 0.5");'
    program nan.c 'puts("mean nan 0.5");'
    program short.c 'puts("mean 1000");'
    judge_plain --tests tests --tolerance 0.01,1e-3 {near,far,word,nan,short}.c
    verdicts_are 'AC near.c' 'WA far.c' 'WA word.c' 'WA nan.c' 'WA short.c'
    verdict_is far.c WA 'word 2, on line 1' 'got +1001.1'
}

@test "no report shows a secret test's input, answer or arguments, or what was printed on it" {
    mkdir -p package/data/{sample,secret/group}
    echo 1 | tee package/data/sample/a.in >package/data/sample/a.ans
    echo HUSH1 >package/data/secret/group/b.in
    echo HUSH2 >package/data/secret/group/b.ans
    echo HUSH3 >package/data/secret/group/b.args
    program echo.c 'char s[9]; scanf("%8s", s); puts(s); fputs(s, stderr);'
    vary echo.c crash.c 's/stderr\);/& if (*s != 49) abort();/'
    vary echo.c words.c 's/main\(void\)/main(int n, char **w)/; s/puts\(s\)/puts(n > 1 ? w[1] : s)/'
    judge_plain --tests package --report marks {echo,crash,words}.c
    verdicts_are 'WA echo.c' 'RE crash.c' 'WA words.c'
    out_has 'the output is wrong on secret/group/b.in'
    ! grep -r HUSH out err marks || fail "a secret is shown"
}

@test "a right program keeps its mark in an odd archive, and compressed on its own" {
    mkdir hw && cp right.c hw/main.c
    program opens.c 'puts(fopen("kernels/k.cl", "r") ? "ok" : "no");'
    pack slash.zip /= "main.c=$(<right.c)"
    pack gbk.zip 'XXXX\=' "XXXX\\main.c=$(<opens.c)" 'XXXX\kernels\k.cl=x'
    LC_ALL=C sed -i 's/XXXX/\xD7\xF7\xD2\xB5/g' gbk.zip
    tar -cf twice.tar hw hw/main.c
    tar -cf dotted.tar -C hw . main.c
    gzip -k right.c
    tar -czf tarred.c.gz hw
    judge_plain --tests tests {slash,gbk}.zip {twice,dotted}.tar {right,tarred}.c.gz
    verdicts_are 'AC '{{slash,gbk}.zip,{twice,dotted}.tar,{right,tarred}.c.gz}
}
