// What a warp's request to memory costs, from the addresses of its lanes.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_requests_source)
#elif !defined(PLUGIN_REQUESTS_HPP)
#define PLUGIN_REQUESTS_HPP

#include "code.hpp"
#include "counters.h"

using Counts = std::array<double, COUNTER_COUNT>;
using Numbers = std::vector<size_t>;

inline void add_counts(std::vector<Counts> &sums, const std::vector<Counts> &more, double weight) {
    for (size_t location = 0; location < sums.size(); location++)
        for (size_t i = 0; i < COUNTER_COUNT; i++)
            sums[location][i] += weight * more[location][i];
}

enum Use { READS, WRITES, CHANGES };

struct Request {
    unsigned space;
    Use use;
    size_t bytes; // of each lane
    Numbers addresses;

    // The same, with each lane taking all of the aligned unit that it is in.
    Request widened(size_t size) const {
        Request wide = {space, use, size, addresses};
        for (size_t &address : wide.addresses)
            address -= address % size;
        return wide;
    }

    // The aligned units of that size that it touches, in order, each once.
    Numbers units(size_t size) const {
        Numbers all;
        for (const size_t address : addresses)
            for (size_t unit = address / size; unit <= (address + bytes - 1) / size; unit++)
                all.push_back(unit);
        std::sort(all.begin(), all.end());
        all.erase(std::unique(all.begin(), all.end()), all.end());
        return all;
    }
};

// A bank serves one word in a turn.
inline double bank_turns(const Numbers &words) {
    int turns[BANKS] = {}, most = 0;
    for (const size_t word : words)
        most = std::max(most, ++turns[word % BANKS]);
    return most;
}

// Lanes that read one word share a turn. No lane gets more than 8 bytes in one.
inline void count_local(const Request &request, Counts &counts) {
    const Numbers words = request.units(WORD_BYTES);
    const double fewest =
        std::max(std::ceil(double(words.size()) / BANKS), double(request.bytes) / 8);
    counts[LOCAL_REQUESTS]++;
    counts[LOCAL_TURNS] += std::max(bank_turns(words), fewest);
    counts[FEWEST_TURNS] += fewest;
}

inline void count_local_atomic(const Request &request, Counts &counts) {
    Numbers words;
    for (const size_t address : request.addresses)
        words.push_back(address / WORD_BYTES);
    counts[LOCAL_ATOMICS]++;
    counts[LOCAL_ATOMIC_TURNS] += bank_turns(words);
}

// Returns how many sectors it touches.
inline double count_traffic(const Request &request, Counts &counts) {
    const auto sectors = double(request.units(SECTOR_BYTES).size());
    const auto lines = double(request.units(LINE_BYTES).size());
    counts[request.use == READS ? LOADS : STORES]++;
    counts[LINES] += lines;
    counts[SECTORS] += sectors;
    counts[STORED_SECTORS] += request.use == WRITES ? sectors : 0;
    counts[STORED_LINES] += request.use == WRITES ? lines : 0;
    return sectors;
}

inline void count_global(const Request &request, Counts &counts) {
    const Numbers words = request.units(WORD_BYTES);
    const Numbers &at = request.addresses;
    size_t gaps = 0;
    for (size_t lane = 1; lane < at.size(); lane++)
        gaps += std::max(at[lane], at[lane - 1]) - std::min(at[lane], at[lane - 1]) > request.bytes;
    counts[STRIDED] += 2 * gaps > at.size();
    count_traffic(request, counts);
    counts[SECTORS_NEEDED] += std::ceil(double(words.size()) * WORD_BYTES / SECTOR_BYTES);
    counts[GLOBAL_TURNS] += std::max(bank_turns(words), double(request.bytes) / 8);
}

// The texture unit serves four lanes in a turn, with up to 8 bytes of each pixel. Tiles make rows
// and columns alike, so no sector counts as wasted.
inline void count_pixels(const Request &request, Counts &counts) {
    counts[SECTORS_NEEDED] += count_traffic(request, counts);
    counts[GLOBAL_TURNS] += WARP / 4.0 * std::ceil(double(request.bytes) / 8);
}

// A line holds the same word of every lane's private memory. A store that fills its lines stays
// in the first-level cache. By their times, other stores go on to the second.
inline void count_private(const Request &request, Counts &counts) {
    std::set<std::pair<size_t, size_t>> sectors;
    for (size_t lane = 0; lane < request.addresses.size(); lane++)
        sectors.emplace(request.addresses[lane], lane * WORD_BYTES / SECTOR_BYTES);
    const auto lines = double(request.units(WORD_BYTES).size());
    const double moved = double(sectors.size()) * std::ceil(double(request.bytes) / WORD_BYTES);
    counts[PRIVATE_LINES] += lines;
    counts[PRIVATE_SECTORS] += moved;
    if (request.use == WRITES &&
        lines * LINE_BYTES >
            double(request.addresses.size() * std::max<size_t>(request.bytes, WORD_BYTES))) {
        counts[STORED_LINES] += lines;
        counts[STORED_SECTORS] += moved;
    }
}

// What one group has loaded or stored, and how long ago. It knows no cache's size: the model does.
class History {
  public:
    double clock = 0; // the bytes of cache that the group has gone through

    // Returns whether some of it has to come from afar, whatever the cache.
    bool add(const Request &request, Counts &counts) {
        bool is_far = false;
        for (const size_t sector : request.units(SECTOR_BYTES)) {
            Past &past = sectors.try_emplace(sector, Past{clock}).first->second;
            const bool is_fresh = request.use == READS && !std::exchange(past.was_loaded, true);
            int passed = 0;
            while (!is_fresh && passed < DISTANCES &&
                   clock - past.time >= FIRST_DISTANCE << 2 * passed)
                counts[AFTER_4K + passed++]++;
            counts[FRESH_SECTORS] += is_fresh;
            is_far |= is_fresh || passed == DISTANCES;
            if (lines.insert(sector * SECTOR_BYTES / LINE_BYTES).second)
                clock += LINE_BYTES;
            else if (passed > 0)
                clock += SECTOR_BYTES;
            past.time = clock;
        }
        return is_far;
    }

  private:
    struct Past {
        double time; // of its last use
        bool was_loaded = false;
    };
    std::unordered_map<size_t, Past> sectors;
    std::set<size_t> lines;
};

// Where one location's atomics land in global memory, over all the groups that were run.
class Targets {
  public:
    // A sector takes one change to each of its words in a turn. A launch's only group stands for
    // several, as it would in a larger test.
    void change(const Request &request, size_t group, bool is_only_group, Counts &counts) {
        std::map<size_t, int> changes, sector_turns;
        for (const size_t address : request.addresses) {
            int &turns = sector_turns[address / SECTOR_BYTES];
            turns = std::max(turns, ++changes[address]);
        }
        counts[ATOMICS]++;
        for (const auto &[sector, turns] : sector_turns) {
            const size_t number = sector * SECTOR_BYTES / REGION_BYTES;
            Region &region = regions.try_emplace(number, Region{0, group}).first->second;
            region.turns += turns;
            region.is_shared |= region.first_group != group || is_only_group;
            if (region.is_shared)
                hot_turns = std::max(hot_turns, region.turns);
            counts[ATOMIC_TURNS] += turns;
            all_turns += turns;
        }
    }

    // The share of the turns that are in the busiest region that several groups change.
    double hot_share() const {
        return hot_turns / all_turns;
    }

  private:
    struct Region {
        double turns;
        size_t first_group;
        bool is_shared = false;
    };
    std::map<size_t, Region> regions;
    double all_turns = 0, hot_turns = 0;
};

#endif
