"""Times clbatch beside its peers, and prints the tables of docs/performance.md.

A target that is missed is named on stderr.
"""
import argparse
import re
import subprocess
import sys
from statistics import median

from measure import CLBATCH, SCRATCH, fill_driver_cache
from races import RACES


def figure(runner):
    return median(getattr(sample, runner.clock) for sample in runner.samples)


def is_rate(runner):
    return runner.work.unit and runner.clock != "memory"


def show(runner, value):
    """A figure in the runner's own unit."""
    if runner.clock == "memory":
        return f"{value:.0f} MiB"
    if not is_rate(runner):
        return f"{value:.3g} s"
    power = max(p for p in range(5) if value >= 1000**p)
    gap = "" if runner.work.unit == "FLOP/s" else " "
    return f"{value / 1000**power:.3g} {' kMGT'[power]}{gap}{runner.work.unit}"


def score(runner):
    return runner.work.amount / figure(runner) if is_rate(runner) else figure(runner)


def run_race(race, rounds):
    """Gives the race's rows of the table, the targets that it missed, and our start-up times."""
    ours, *rivals = race.enter()
    runners = [ours] + [rival for rival, _ in rivals if rival.command]
    if not (ours.cold and race.rounds):
        ours.run()  # to fill the caches
    for done in range(race.rounds or rounds):
        for runner in runners:
            if len(runner.samples) == done:  # two races can read different clocks of one run
                runner.samples.append(runner.run())

    mine, misses = show(ours, score(ours)), []
    if race.goal and (score(ours) < race.goal if is_rate(ours) else score(ours) > race.goal):
        misses.append(f"{race.name}: {show(ours, race.goal)}")
    rows = [] if rivals else [[race.name, mine, "", "", ""]]
    for rival, target in rivals:
        if not rival.command:
            rows.append([race.name, mine, rival.name, "skipped", ""])
            continue
        speedup = score(ours) / score(rival) if is_rate(ours) else score(rival) / score(ours)
        ratio = 1 / speedup if race.is_cost else speedup
        if target and (ratio > target if race.is_cost else ratio < target):
            misses.append(f"{race.name}, beside {rival.name}: {target}")
        name = ", ".join(filter(None, [rival.name, rival.samples[0].note]))
        shown = f"{ratio:.2f}" if ratio < 10 else f"{ratio:.0f}"
        rows.append([race.name, mine, name, show(rival, score(rival)), shown])
    on_device = "--stats" in ours.command and "--device" in ours.command and not ours.cold
    return rows, misses, [sample.startup for sample in ours.samples if on_device]


def print_table(header, rows):
    if rows:
        print()
        for row in [header, ["---"] * len(header), *rows]:
            print("| " + " | ".join(row) + " |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=RACES, help="only this kind (default: all present)")
    parser.add_argument("--rounds", type=int, default=5, help="runs to take a median of")
    parser.add_argument("--only", default="", help="a regular expression for the work's name")
    options = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    devices = subprocess.check_output([CLBATCH, "--list-devices"], text=True)

    for kind in [options.device] if options.device else RACES:
        hardware = re.findall(rf"^\d+ {kind} (.*)", devices, re.MULTILINE)
        print(f"\n### {kind.upper()}: {', '.join(hardware) or 'skipped, since there is none'}")
        if hardware:
            fill_driver_cache(kind)
        tables, startups = {False: [], True: []}, []
        for race in RACES[kind] if hardware else []:
            if re.search(options.only, race.name):
                print(f"timing {race.name}", file=sys.stderr)
                rows, misses, times = run_race(race, options.rounds)
                tables[race.is_cost] += rows
                startups += times
                for miss in misses:
                    print(f"  missed the target of {miss}", file=sys.stderr)
        print_table(["work", "clbatch", "peer", "its figure", "speed-up"], tables[False])
        print_table(["work", "clbatch", "beside", "its figure", "cost"], tables[True])
        if startups:
            print(f"\nStart-up, with a warm driver cache: {median(startups):.3g} s.")


if __name__ == "__main__":
    main()
