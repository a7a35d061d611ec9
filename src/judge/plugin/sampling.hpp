// Choosing the work-groups that are run, and that stand for the others.
#ifndef __cplusplus
EMBED_THIS_FILE(counter_sampling_source)
#elif !defined(COUNTER_SAMPLING_HPP)
#define COUNTER_SAMPLING_HPP

#include "group.hpp"

constexpr double SAMPLING_STEPS = 0.8e6; // after these, a launch starts no more groups than it must
constexpr size_t MOST_SAMPLES = 48;
constexpr double MOST_ERROR = 0.4; // the standard error of the total cost, as a share of it

using oclgrind::Size3;

inline size_t volume(Size3 size) {
    return size.x * size.y * size.z;
}

// Some groups of a box of them, and the counts of those that stand for these.
struct Stratum {
    Size3 corner, sides;
    size_t first = 0, size = volume(sides); // by their numbers in the box
    std::vector<Counts> sums = {};          // by location
    std::vector<double> costs = {};         // of each sample

    // Steps of the golden ratio spread evenly, and keep in time with no row of groups.
    void add_sample(Launch &launch) {
        const size_t nth = costs.size();
        const double share = std::fmod(0.4871 + 0.6180339887 * double(nth), 1);
        const bool is_in_full = size <= 4 || !launch.may_skip;
        const Size3 at(first + (is_in_full ? nth : size_t(share * double(size))), sides);
        const Group group(launch, {corner.x + at.x, corner.y + at.y, corner.z + at.z});
        sums.resize(group.counts.size());
        add_counts(sums, group.counts, 1);
        costs.push_back(0);
        for (const Counts &location : group.counts)
            costs.back() += location[INSTRUCTIONS];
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

// Cuts each dimension into ever longer ranges: 1, 3, 12, 48 and so on.
inline std::vector<Stratum> growing_boxes(Size3 groups) {
    std::vector<Stratum> boxes;
    const auto next = [](size_t at, size_t end) { return std::clamp(4 * at, size_t(1), end); };
    for (size_t z = 0; z < groups.z; z = next(z, groups.z))
        for (size_t y = 0; y < groups.y; y = next(y, groups.y))
            for (size_t x = 0; x < groups.x; x = next(x, groups.x))
                boxes.push_back(
                    {{x, y, z},
                     {next(x, groups.x) - x, next(y, groups.y) - y, next(z, groups.z) - z}});
    return boxes;
}

// The first group is often special, so it stands only for itself. If it does far more than another,
// the work may be in the first few, or in the first row or column.
inline std::vector<Stratum> first_samples(Launch &launch, Size3 groups) {
    const double steps_before = launch.steps_left;
    Stratum first = {{}, groups, 0, 1}, rest = {{}, groups, 1, volume(groups) - 1};
    if (rest.size > 0)
        rest.add_sample(launch);
    if (steps_before - launch.steps_left > 1.5 * SAMPLING_STEPS && launch.targets.empty()) {
        rest.size++; // there is time for no other
        return {rest};
    }
    first.add_sample(launch);
    if (rest.size == 0)
        return {first};
    if (first.most() <= 4 * rest.most())
        return {first, rest};
    std::vector<Stratum> boxes = growing_boxes(groups);
    boxes[0] = first;
    for (size_t i = 1; i < boxes.size(); i++)
        boxes[i].add_sample(launch);
    return boxes;
}

// More samples go where the most work may be hidden, for longer if those so far disagree.
inline std::vector<Stratum> sample_groups(Launch &launch, Size3 groups) {
    const double steps_before = launch.steps_left;
    std::vector<Stratum> strata = first_samples(launch, groups);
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
        if (neediest && count < MOST_SAMPLES &&
            steps_before - launch.steps_left < SAMPLING_STEPS * effort)
            neediest->add_sample(launch);
        else if (error > MOST_ERROR)
            throw Excuse{"its work-groups differ too much for a sample to stand for them"};
        else
            return strata;
    }
}

inline std::vector<Stratum> run_all_groups(Launch &launch, Size3 groups) {
    Stratum all = {{}, groups};
    while (all.costs.size() < all.size)
        all.add_sample(launch);
    return {all};
}

#endif
