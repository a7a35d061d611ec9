#!/bin/bash
# Builds each NAME.c in a folder, runs it on a folder of .in and .out pairs with `oj test`, and
# prints NAME and a verdict: AC, or else the first of CE, WA, RE and TLE that it meets.
# It runs the submissions with your rights, so use it inside a sandbox.
set -euo pipefail

if (($# < 2)) || ! command -v oj >/dev/null; then
    echo "usage: $0 TESTS SUBMISSIONS [SECONDS]   (needs oj, from online-judge-tools)" >&2
    exit 2
fi
tests=$1 submissions=$2 seconds=${3:-10}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# oj accepts anything for a test that has no expected output.
for input in "$tests"/*.in; do
    [[ -e ${input%.in}.out ]] || { echo "$0: $input has no .out beside it" >&2 && exit 2; }
done

# oj calls this with the input and the two outputs. It ignores what `clbatch --check` ignores.
cat >"$work/compare" <<'END'
#!/bin/bash
tidy() {
    LC_ALL=C sed -zE 's/\x1A$//; s/\r\n?/\n/g; s/(^|\n)(\xEF\xBB\xBF)+/\1/g
        s/([ \t]|\xC2\xA0|\xE3\x80\x80)+(\n|$)/\2/g; s/\n+$//' "$1"
}
cmp -s <(tidy "$2") <(tidy "$3")
END
chmod +x "$work/compare"

for source in "$submissions"/*.c; do
    [[ -e $source ]] || { echo "$0: no .c file in $submissions" >&2 && exit 2; }
    if ! gcc -std=c99 -O2 "$source" -lOpenCL -fopenmp -lm -o "$work/program" 2>/dev/null; then
        verdict=CE
    elif oj test --silent --tle "$seconds" -d "$tests" -c "$work/program" \
        --judge-command "$work/compare" >"$work/log" 2>/dev/null; then
        verdict=AC
    elif ! verdict=$(grep -m 1 -oP '^\[FAILURE\] \K(WA|RE|TLE)' "$work/log"); then
        cat "$work/log" >&2
        exit 2
    fi
    printf '%s\t%s\n' "$(basename "$source" .c)" "$verdict"
done
