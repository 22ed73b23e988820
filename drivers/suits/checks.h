#pragma once

// What decoders share so as to keep the promises of ActorPose and PoseDecoder. A decoder refuses a message by throwing
// InputError with a clause, inside CatchFault.

#include <algorithm>
#include <list>
#include <string>
#include <string_view>

#include "base/error.h"
#include "drivers/suits/protocol.h"

namespace driftless {

// Runs `decode`, which reads one message, and records its refusal.
template <typename Function>
void CatchFault(Decoded& decoded, Function&& decode) {
  try {
    decode();
  } catch (const InputError& refusal) {
    decoded.faults.emplace_back(refusal.what());
  }
}

void CheckMessageSize(std::size_t bytes);  // Within kLargestMessage.

// Passes on each sentence once, and no more than a few in all.
class Notes {
 public:
  void Say(std::string sentence, Decoded& decoded);

 private:
  std::vector<std::string> said_;
};

// A label is not worth a pose, so one that no clock could show is only left out, with a note.
std::optional<TimeCode> CheckedTimeCode(const TimeCode& time_code, Notes& notes, Decoded& decoded);

// Nor is a prop. `add` throws InputError if it cannot add one.
template <typename Function>
void TryProp(Notes& notes, Decoded& decoded, Function&& add) {
  try {
    add();
  } catch (const InputError& refusal) {
    notes.Say(std::string("A prop is left out, as ") + refusal.what() + ".", decoded);
  }
}

// The inverse of ComputeWorldPoses, in place.
void MakeParentRelative(const Skeleton& skeleton, Pose& world_from_joint);

// What a decoder remembers of each of a sender's actors. Past kMostSenderActors, the stalest gives way.
template <typename Key, typename State>
class ActorMap {
 public:
  // Null if there is none. A state stays at its address until it gives way.
  State* Find(const Key& key) {
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found);
    return &found->second;
  }

  State& operator[](const Key& key) {
    State* const found = Find(key);
    if (found != nullptr) return *found;
    if (entries_.size() == kMostSenderActors) entries_.pop_back();
    return entries_.emplace_front(key, State()).second;
  }

 private:
  using Entry = std::pair<Key, State>;

  std::list<Entry> entries_;  // The freshest first.
};

}  // namespace driftless
