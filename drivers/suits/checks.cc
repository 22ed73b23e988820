#include "drivers/suits/checks.h"

#include <fmt/format.h>

namespace driftless {

void CheckMessageSize(std::size_t bytes) {
  if (bytes > kLargestMessage) throw InputError(fmt::format("the message is longer than {} bytes", kLargestMessage));
}

void Notes::Say(std::string sentence, Decoded& decoded) {
  constexpr std::size_t kMostNotes = 4 * kMostSenderActors;
  if (said_.size() == kMostNotes || std::ranges::find(said_, sentence) != said_.end()) return;
  decoded.notes.push_back(sentence);
  said_.push_back(std::move(sentence));
}

std::optional<TimeCode> CheckedTimeCode(const TimeCode& time_code, Notes& notes, Decoded& decoded) {
  if (IsInRange(time_code)) return time_code;
  notes.Say("The stream's time code is out of range or has no frame rate, so it is left out.", decoded);
  return std::nullopt;
}

void MakeParentRelative(const Skeleton& skeleton, Pose& world_from_joint) {
  // Children come after their parents, so backwards each parent is still in the world's frame.
  for (int joint = std::ssize(world_from_joint) - 1; joint > 0; --joint) {
    world_from_joint[joint] = world_from_joint[skeleton.joints[joint].parent].Inverse() * world_from_joint[joint];
  }
}

}  // namespace driftless
