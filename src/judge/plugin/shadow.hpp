// Who has last used each entry of a memory, which shows races. Only the entries that the sampled
// groups touch are kept, so an array's size costs nothing.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_shadow_source)
#elif !defined(PLUGIN_SHADOW_HPP)
#define PLUGIN_SHADOW_HPP

#include "requests.hpp"

struct Access {
    const oclgrind::Memory *memory;
    Use use;
    size_t address, bytes;
    const uint8_t *data; // that is stored, or NULL; it lasts only while Oclgrind reports the access
};

// One work-item's use of an entry.
struct Visit {
    uint32_t group, item; // the first is 0 if there has been none
    uint32_t epoch;       // how many barriers with this memory's fence its group had passed
    uint32_t barriers;    // how many with any fence
    uint32_t location;
    Use use;
    uint32_t time; // it grows with each visit

    bool races_with(const Visit &later) const {
        return group != 0 && (group != later.group || (epoch == later.epoch && item != later.item));
    }
};

class Shadow {
  public:
    // Returns the earlier visit that this one races with, or NULL. Work-items that store one value
    // in one place do not race, so `may_be_same` says that the values cannot be relied on.
    // `is_settled` is asked about each earlier visit that would race, and can let it pass.
    template <typename Test>
    const Visit *add(const Access &access, const Visit &visit, bool may_be_same, Test is_settled) {
        const size_t step = std::min<size_t>(access.bytes, WORD_BYTES);
        for (size_t done = 0; done < access.bytes; done += step) {
            Entry &entry = entries[access.address + done];
            const Visit &write = entry.write;
            if (write.races_with(visit) &&
                (write.use != visit.use || (visit.use == WRITES && !may_be_same &&
                                            memcmp(access.memory->getPointer(access.address + done),
                                                   access.data + done, step) != 0)) &&
                !is_settled(write))
                return &write;
            for (const Visit &read : entry.reads)
                if (visit.use != READS && read.races_with(visit) && !is_settled(read))
                    return &read;
            // Two readers are enough, since a writer differs from one of them.
            (visit.use != READS ? entry.write : entry.reads[entry.reads[0].races_with(visit)]) =
                visit;
        }
        return nullptr;
    }

    bool was_written(size_t address) const {
        const auto entry = entries.find(address);
        return entry != entries.end() && entry->second.write.group != 0;
    }

  private:
    struct Entry {
        Visit write, reads[2];
    };
    std::unordered_map<size_t, Entry> entries;
};

// The stores of one group to global memory, so that they can be taken back.
class Journal {
  public:
    void add(const Access &access) {
        auto *place = static_cast<uint8_t *>(access.memory->getPointer(access.address));
        for (size_t i = 0; i < access.bytes; i++)
            bytes.emplace_back(place + i, place[i]);
    }

    // A fingerprint of where the group has stored, and of what is there now.
    uint64_t outcome() const {
        uint64_t hash = 0;
        for (const auto &[place, other] : bytes)
            hash = (hash ^ uintptr_t(place) << 8 ^ *place) * 0x100000001B3;
        return hash;
    }

    // Each call takes the stores back, or makes them again.
    void toggle() {
        std::reverse(bytes.begin(), bytes.end());
        for (auto &[place, other] : bytes)
            std::swap(*place, other);
    }

  private:
    std::vector<std::pair<uint8_t *, uint8_t>> bytes;
};

#endif
