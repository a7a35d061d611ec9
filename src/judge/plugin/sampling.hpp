// Choosing the work-groups that are run, and that stand for the others.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_sampling_source)
#elif !defined(PLUGIN_SAMPLING_HPP)
#define PLUGIN_SAMPLING_HPP

#include "landmarks.hpp"

constexpr double SAMPLING_STEPS = 0.8e6; // after these, a launch starts no more groups than it must
constexpr size_t MOST_SAMPLES = 48;
constexpr double MOST_ERROR = 0.4; // the standard error of the total cost, as a share of it

inline size_t volume(Size3 size) {
    return size.x * size.y * size.z;
}

// The group has read local memory that it never wrote. That is a fault if it stores other results
// once that memory starts with other bytes: a NaN and -1, or a large number of any type.
inline void try_other_garbage(Launch &launch, Size3 place, Journal &journal, size_t location) {
    const uint64_t outcome = journal.outcome();
    const double steps_left = launch.steps_left, steps_taken = launch.steps_taken;
    journal.toggle();
    for (const int garbage : {0xFF, 0x7F}) {
        launch.local_garbage = garbage;
        launch.steps_left = steps_left + steps_taken;
        Group twin(launch, place, Group::REHEARSED);
        launch.local_garbage = 0;
        twin.run_until(nullptr);
        if (twin.journal.outcome() != outcome)
            launch.findings.fault = {UNWRITTEN_LOCAL_SIGN, location, location};
        twin.journal.toggle();
    }
    journal.toggle();
    launch.steps_left = steps_left;
    launch.steps_taken = steps_taken;
}

// No group runs twice, since it would then race with itself.
inline const Sample &sample_at(Launch &launch, Size3 place) {
    const auto [known, is_new] = launch.samples.try_emplace({place.x, place.y, place.z});
    if (!is_new && known->second.counts.empty())
        throw Excuse{TOO_LONG};
    if (!is_new)
        return known->second;
    Group group(launch, place, Group::COUNTED);
    group.run_until(nullptr);
    known->second = {group.counts, group.gaps};
    if (group.inspector.unwritten_read && !launch.findings.fault && launch.garbage_tries++ < 3)
        try_other_garbage(launch, place, group.journal, *group.inspector.unwritten_read);
    return known->second;
}

// Some groups of a box of them, and the counts of those that stand for these.
struct Stratum {
    Size3 corner, sides;
    size_t first = 0, size = volume(sides); // by their numbers in the box
    size_t apart = 0;                       // of those, how many another stratum stands for
    std::vector<Counts> sums = {};          // by location
    std::vector<double> costs = {};         // of each sample

    static Stratum of_one(Size3 place) {
        return {place, {1, 1, 1}};
    }

    double weight() const {
        return double(size - std::min(apart, size));
    }

    bool holds(Size3 place) const {
        const Size3 at = {place.x - corner.x, place.y - corner.y, place.z - corner.z};
        return at.x < sides.x && at.y < sides.y && at.z < sides.z &&
               at.x + sides.x * (at.y + sides.y * at.z) - first < size;
    }

    // Steps of the golden ratio spread evenly, and keep in time with no row of groups.
    void add_sample(Launch &launch) {
        const size_t nth = costs.size();
        const double share = std::fmod(0.4871 + 0.6180339887 * double(nth), 1);
        const bool is_in_full = size <= 4 || !launch.may_skip;
        const Size3 at(first + (is_in_full ? nth : size_t(share * double(size))), sides);
        const Sample &sample =
            sample_at(launch, {corner.x + at.x, corner.y + at.y, corner.z + at.z});
        sums.resize(sample.counts.size());
        add_counts(sums, sample.counts, 1);
        costs.push_back(0);
        for (const Counts &location : sample.counts)
            costs.back() += location[INSTRUCTIONS];
        if (!launch.may_skip)
            launch.samples.clear();
    }

    bool has_stored() const {
        return std::any_of(sums.begin(), sums.end(),
                           [](const Counts &sum) { return sum[STORING_GROUPS] > 0; });
    }

    double most() const {
        return costs.empty() ? 0 : *std::max_element(costs.begin(), costs.end());
    }

    double mean() const {
        double sum = 0;
        for (const double cost : costs)
            sum += cost;
        return sum / double(costs.size());
    }

    // Of the total cost, as far as the samples tell.
    double variance() const {
        const auto count = double(costs.size()), all = double(size);
        double squares = 0;
        for (const double cost : costs)
            squares += (cost - mean()) * (cost - mean());
        return all * (all - count) * squares / count / std::max(count - 1, 1.0);
    }
};

inline Size3 last_of(Size3 groups) {
    return {groups.x - 1, groups.y - 1, groups.z - 1};
}

// Cuts each dimension into ever longer ranges, 1, 3, 12, 48 and so on, from its start or its end.
// Each box gets one sample.
inline std::vector<Stratum> growing_boxes(Launch &launch, Size3 groups, bool is_from_end) {
    std::vector<Stratum> boxes;
    const auto next = [](size_t at, size_t end) { return std::clamp(4 * at, size_t(1), end); };
    for (size_t z = 0; z < groups.z; z = next(z, groups.z))
        for (size_t y = 0; y < groups.y; y = next(y, groups.y))
            for (size_t x = 0; x < groups.x; x = next(x, groups.x)) {
                const Size3 end = {next(x, groups.x), next(y, groups.y), next(z, groups.z)},
                            mirrored = {groups.x - end.x, groups.y - end.y, groups.z - end.z};
                boxes.push_back(
                    {is_from_end ? mirrored : Size3(x, y, z), {end.x - x, end.y - y, end.z - z}});
                boxes.back().add_sample(launch);
            }
    return boxes;
}

// Gives a group a stratum of its own, unless it has one.
inline void set_apart(Launch &launch, std::vector<Stratum> &strata, Size3 place) {
    const auto holder = std::find_if(strata.rbegin(), strata.rend(),
                                     [&](const Stratum &stratum) { return stratum.holds(place); });
    if (holder->costs.size() == holder->size)
        return;
    holder->apart++;
    strata.push_back(Stratum::of_one(place));
    strata.back().add_sample(launch);
}

// The first group is often special, so it stands only for itself. If it or the last does far more
// than another, or if only the first stores a result, the work may be in the few at that end, or in
// a row or a column there.
inline std::vector<Stratum> first_samples(Launch &launch, Size3 groups) {
    Stratum first = Stratum::of_one({0, 0, 0}), rest = {{}, groups, 1, volume(groups) - 1},
            last = Stratum::of_one(last_of(groups));
    const double steps_before = launch.steps_left;
    first.add_sample(launch);
    if (rest.size == 0)
        return {first};
    if (steps_before - launch.steps_left > SAMPLING_STEPS) // heavy groups get three times the room
        launch.steps_left += 2 * std::min(steps_before - launch.steps_left, 6 * SAMPLING_STEPS);
    last.add_sample(launch);
    rest.add_sample(launch);
    const bool stores_alone = first.has_stored() && !rest.has_stored() && !last.has_stored();
    if (std::max(first.most(), last.most()) <= 4 * rest.most() && !stores_alone)
        return {first, rest};
    launch.steps_left += stores_alone ? 12 * SAMPLING_STEPS : 0;
    return growing_boxes(launch, groups, last.most() > 4 * first.most());
}

// More samples go where the most work may be hidden, for longer if those so far disagree.
inline void add_samples(Launch &launch, std::vector<Stratum> &strata) {
    for (size_t count = 0;; count++) {
        Stratum *neediest = nullptr;
        double most_need = 0, total = strata[0].mean(), variance = 0;
        for (size_t i = 1; i < strata.size(); i++) {
            const auto taken = double(strata[i].costs.size()), size = double(strata[i].size);
            const double need = size * std::max(strata[i - 1].most(), strata[i].most()) / taken;
            if (taken < size && need > most_need)
                most_need = need, neediest = &strata[i];
            total += size * strata[i].mean();
            variance += strata[i].variance();
        }
        const double error = std::sqrt(variance) / total;
        const bool is_unsure =
            error > 0.1 || (count == 0 && neediest && strata[0].mean() != strata[1].mean());
        const double effort = error > MOST_ERROR ? 9 : is_unsure ? 3 : 1;
        if (neediest && count < MOST_SAMPLES && launch.steps_taken < SAMPLING_STEPS * effort)
            neediest->add_sample(launch);
        else if (error > MOST_ERROR)
            throw Excuse{"its work-groups differ too much for a sample to stand for them"};
        else
            return;
    }
}

inline std::vector<Stratum> sample_groups(Launch &launch, Size3 groups) {
    std::vector<Stratum> strata = first_samples(launch, groups);
    add_samples(launch, strata);
    const SeenGaps first = sample_at(launch, {0, 0, 0}).gaps,
                   last = sample_at(launch, last_of(groups)).gaps;
    for (const Size3 place : {Size3(0, 0, 0), last_of(groups)})
        set_apart(launch, strata, place);
    for (const Size3 place : find_landmarks(launch, first, last))
        set_apart(launch, strata, place);
    if (launch.has_contended_swap)
        throw Excuse{"work-groups race in a compare-and-swap loop, for an unknown time"};
    const Values &ending = launch.plan.ending;
    if (launch.findings.handovers.has_happened &&
        std::any_of(ending.begin(), ending.end(), is_atomic))
        throw Excuse{"work-groups wait for each other, for an unknown time"};
    return strata;
}

// The group is checked as far as it gets with so many steps, and adds nothing to the estimate.
inline void inspect_group(Launch &launch, Size3 place, double steps) {
    launch.steps_left = steps;
    try {
        sample_at(launch, place);
    } catch (const Excuse &excuse) {
        if (excuse.why == NEEDS_DATA)
            throw;
    }
}

inline bool works_in_place(const Launch &launch) {
    return std::any_of(launch.read.begin(), launch.read.end(),
                       [&](size_t buffer) { return launch.written.count(buffer) > 0; });
}

// The two ends are checked even after an excuse. So are the first group's neighbours, since most
// races are between groups that are close. Work in place, such as a step of a scan, often pairs
// entries that are a power of two apart, so there the same holds for groups at those distances.
inline void check_more_groups(Launch &launch, Size3 groups) {
    for (const Size3 place : {Size3(0, 0, 0), last_of(groups)})
        inspect_group(launch, place, 2 * SAMPLING_STEPS);
    const size_t farthest = works_in_place(launch) ? volume(groups) : 1;
    launch.steps_left = SAMPLING_STEPS / 2;
    for (size_t far = 1; far <= farthest && launch.steps_left > 0; far *= 2)
        for (const Size3 place : {Size3(far, 0, 0), Size3(0, far, 0), Size3(0, 0, far)})
            if (Stratum{{}, groups}.holds(place))
                inspect_group(launch, place, far == 1 ? SAMPLING_STEPS / 2 : launch.steps_left);
}

inline std::vector<Stratum> run_all_groups(Launch &launch, Size3 groups) {
    Stratum all = {{}, groups};
    while (all.costs.size() < all.size)
        all.add_sample(launch);
    return {all};
}

#endif
