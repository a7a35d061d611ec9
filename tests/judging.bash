# What the tests of --judge load, after helpers.
# shellcheck disable=SC2034  # the variables are for the test files

SUBMISSIONS=$ROOT/tests/submissions
EXAMPLE=$ROOT/examples/opencl-dot

# A test's own --seed comes later, and so counts.
judge() {
    judge_unseeded --seed 1 "$@"
}

# Whatever the judge leaves behind is in `tmp`.
judge_unseeded() {
    mkdir -p tmp
    try env TMPDIR="$PWD/tmp" "$CLBATCH" --judge "$@"
    [[ -z $(ls -A tmp) ]] || fail "it left $(ls tmp)"
    ! grep -Ev $'^(  |(AC|UB|WA|CE|RE|TLE|MLE|OLE)\t[^\t]+\t[^\t]+$)' out || fail "a stray line"
}

needs_counter() {
    needs g++
    [[ -f /usr/include/oclgrind/Plugin.h ]] || skip "needs the package liboclgrind-dev"
}

# For programs that launch no kernel, which are quick to judge.
judge_plain() {
    judge --allow-no-kernel "$@"
}

# vary FROM TO SCRIPT: TO is FROM changed by sed. FROM is a file, or a kind for its template.
vary() {
    local from=$1
    [[ -f $from ]] || { from=$BATS_TEST_TMPDIR/template && "$CLBATCH" --template "$1" >"$from"; }
    sed -E "$3" "$from" >"$2"
    ! cmp -s "$from" "$2" || fail "the change to $2 matches nothing"
}

# vary_example FOLDER FILE SCRIPT: a copy of the example program, with one file changed.
vary_example() {
    cp -r "$EXAMPLE" "$1"
    vary "$EXAMPLE/$2" "$1/$2" "$3"
}

# program NAME.c STATEMENTS: a main function that does just that.
program() {
    printf '%s\n' '#define _GNU_SOURCE' '#include <'{fcntl,signal,stdio,stdlib,string,unistd}'.h>' \
        "int main(void) { $2 }" >"$1"
}

# one_test: the folder `tests`, whose only test expects "ok".
one_test() {
    mkdir tests
    echo go >tests/1.in
    echo ok >tests/1.out
}

# verdict_is PATH VERDICT [PATTERN]...: each pattern matches a line of that submission's report.
verdict_is() {
    local pattern
    awk -F '\t' -v path="$1" '!/^  / { mine = $2 == path } mine' out >report
    [[ $(cut -f 1 report | head -n 1) == "$2" ]] || fail "$1 is not $2:" "$(cat report)"
    for pattern in "${@:3}"; do
        grep -Eq -- "$pattern" report || fail "the report lacks /$pattern/:" "$(cat report)"
    done
}

# verdicts_are 'VERDICT PATH'...: all the verdicts, in order.
verdicts_are() {
    diff <(printf '%s\n' "$@") <(grep -v '^  ' out | cut -f 1,2 | tr '\t' ' ') >&2 ||
        fail "other verdicts:" "$(cat out)"
}

# marks COLUMN...: those columns of marks/marks.csv, as a strict reader of UTF-8 and CSV finds them.
marks() {
    python3 -c 'import csv, sys
for row in csv.DictReader(open("marks/marks.csv", encoding="utf-8"), strict=True):
    print(*(row[name] for name in sys.argv[1:]), sep="|")' "$@" >out
}

# json FILE EXPRESSION: Python, in which `it` is the file.
json() {
    python3 -c 'import json, sys
it = json.load(open(sys.argv[1], encoding="utf-8"))
sys.exit(not eval(sys.argv[2]))' "$@" || fail "false of $1: $2" "$(cat "$1")"
}

three_tests() {
    mkdir tests
    for n in 1 2 3; do echo "$n" | tee "tests/$n.in" >"tests/$n.out"; done
    program all.c 'putchar(getchar());'
    program two.c 'int c = getchar(); putchar(c == 49 ? 48 : c);'
}
