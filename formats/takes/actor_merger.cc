#include "formats/takes/actor_merger.h"

#include <algorithm>
#include <set>

namespace driftless::take_format {
namespace {

bool AreOnePerson(const TakeActor& a, const TakeActor& b) {
  return !a.name.empty() && a.name == b.name && a.protocol == b.protocol && a.height_m == b.height_m &&
         a.profile == b.profile;
}

void Absorb(const ActorSummary& part, ActorSummary& whole) {
  whole.live_poses += part.live_poses;
  if (part.suit_samples == 0) return;
  const bool is_first = whole.suit_samples == 0;
  if (part.actor.camera_delay && (!whole.actor.camera_delay || part.last > whole.last))
    whole.actor.camera_delay = part.actor.camera_delay;
  whole.first = is_first ? part.first : std::min(whole.first, part.first);
  whole.last = is_first ? part.last : std::max(whole.last, part.last);
  whole.suit_samples += part.suit_samples;
}

}  // namespace

void ActorMerger::Note(const ActorPose& recorded) {
  if (joints_.contains(recorded.id)) return;
  std::string names;
  for (const Joint& joint : recorded.rig->skeleton.joints) names += joint.name + '\n' + std::to_string(joint.parent);
  joints_[recorded.id] = std::hash<std::string>()(names);
}

void ActorMerger::Merge(std::vector<ActorSummary>& actors) {
  std::vector<ActorSummary> merged;
  std::vector<std::set<std::size_t>> joints_had;
  for (ActorSummary& part : actors) {
    const std::size_t joints = joints_[part.actor.number];
    // With the same joints, one person would have kept their number.
    std::size_t number = 0;
    while (number < merged.size() &&
           (!AreOnePerson(merged[number].actor, part.actor) || joints_had[number].contains(joints))) {
      ++number;
    }
    numbers_.push_back(static_cast<int>(number));
    if (number == merged.size()) {
      merged.emplace_back(std::move(part)).actor.number = numbers_.back();
      joints_had.emplace_back();
    } else {
      Absorb(part, merged[number]);
    }
    joints_had[number].insert(joints);
  }
  actors = std::move(merged);
}

void ActorMerger::Renumber(SuitRecord& record) {
  const int recorded_number = record.actor.id;
  record.actor.id = numbers_.at(recorded_number);
  Last& last = last_.try_emplace(record.actor.id, Last{recorded_number}).first->second;
  // Its step counts from the last sample with these joints.
  if (last.recorded_number != recorded_number) {
    record.time = std::max(record.time, last.time + std::chrono::microseconds(1));
    record.step_s = ToSeconds(record.time - last.time);
    record.follows_break = record.step_s > kLongestBridgedGapS;
  }
  last = {recorded_number, record.time};
}

}  // namespace driftless::take_format
