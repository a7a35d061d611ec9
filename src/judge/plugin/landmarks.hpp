// Finding the work-groups that a kernel singles out, as `if (get_global_id(0) == n / 2)` does. One
// of those may do most of the work, and a sample at random would miss it.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_landmarks_source)
#elif !defined(PLUGIN_LANDMARKS_HPP)
#define PLUGIN_LANDMARKS_HPP

#include "group.hpp"

// Runs a group as far as the comparison, and takes back what it has stored. Gives nothing if the
// group does not come there.
inline std::optional<Gaps> probe(Launch &launch, Size3 place, Value comparison) {
    Group group(launch, place, Group::REHEARSED);
    group.run_until(comparison);
    group.journal.toggle();
    const auto found = group.gaps.find(comparison);
    return found == group.gaps.end() ? std::nullopt : std::optional(found->second);
}

// The two sides of the comparison change places between the first group and the last. A bisection
// in each dimension finds where, and moves `place` there. A dimension that the comparison does not
// depend on stays as it is, so that several comparisons can together pick one group.
inline void find_crossing(Launch &launch, Value comparison, int first_sign, Size3 &place) {
    const Size3 groups = launch.invocation->getNumGroups(), before = place;
    place = {0, 0, 0};
    for (unsigned dimension = 3; dimension-- > 0;) {
        const auto gaps_at = [&](size_t nth) {
            place[dimension] = nth;
            return probe(launch, place, comparison);
        };
        size_t low = 0, high = groups[dimension];
        if (high == 1 || gaps_at(0) == gaps_at(high - 1))
            low = before[dimension], high = low + 1;
        while (high - low > 1) {
            const size_t middle = low + (high - low) / 2;
            const auto gaps = gaps_at(middle);
            (gaps && gaps->sign() != -first_sign ? low : high) = middle;
        }
        place[dimension] = low;
    }
}

// `first` and `last` are what the launch's first and last groups have seen.
inline std::vector<Size3> find_landmarks(Launch &launch, const SeenGaps &first,
                                         const SeenGaps &last) {
    std::vector<Size3> places;
    Size3 place = {0, 0, 0};
    for (const Value comparison : launch.plan.picks) {
        const auto a = first.find(comparison), b = last.find(comparison);
        if (a == first.end() || b == last.end() || a->second.sign() * b->second.sign() >= 0)
            continue;
        find_crossing(launch, comparison, a->second.sign(), place);
        places.push_back(place);
    }
    return places;
}

#endif
