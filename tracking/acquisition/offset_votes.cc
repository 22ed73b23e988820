#include "tracking/acquisition/offset_votes.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace driftless {
namespace {

// A key frame votes for what suits it better than this point between its mean and its best likeness. Votes against
// keep a long, wrong overlap from beating a short, right one.
constexpr float kParShare = 0.5F;

int Ticks(Duration duration) { return static_cast<int>(std::lround(ToSeconds(duration) / ToSeconds(kVoteTick))); }

}  // namespace

PerHeading KeyFrame::Likeness(const KeyJoints& joints) const {
  PerHeading likeness = PerHeading::Zero();
  for (const SightLines& person : people) likeness = likeness.max(person.Likeness(joints));
  return likeness;
}

std::vector<OffsetVotes> VoteOnOffsets(std::span<const KeyFrame> key_frames, const Performance& performance,
                                       const SuitSpan& span, const OffsetRange& range) {
  if (key_frames.empty()) return {};
  // A key frame's tick is the suit's, if the offset is the range's earliest.
  const auto tick_of = [&](const KeyFrame& frame) { return Ticks(frame.time - range.earliest); };
  const int last_offset = Ticks(range.latest - range.earliest);
  const int first_tick = std::max(tick_of(key_frames.front()) - last_offset, Ticks(span.start.time_since_epoch()));
  const int last_tick = std::min(tick_of(key_frames.back()), Ticks(span.end.time_since_epoch()));
  std::vector<std::optional<KeyJoints>> poses;
  PosedBody posed;
  for (int tick = first_tick; tick <= last_tick; ++tick) {
    performance.PoseAt(SuitTime(tick * kVoteTick), posed);
    poses.push_back(performance.IsHeld(SuitTime(tick * kVoteTick)) ? std::nullopt : std::optional(posed.key_joints));
  }

  std::vector<std::optional<PerHeading>> tallies(last_offset + 1);
  std::vector<std::pair<int, PerHeading>> likenesses;  // By offset.
  for (const KeyFrame& frame : key_frames) {
    likenesses.clear();
    float sum = 0, best = 0;
    for (int tick = std::max(tick_of(frame) - last_offset, first_tick); tick <= std::min(tick_of(frame), last_tick);
         ++tick) {
      const std::optional<KeyJoints>& pose = poses[tick - first_tick];
      if (!pose) continue;
      const PerHeading& likeness = likenesses.emplace_back(tick_of(frame) - tick, frame.Likeness(*pose)).second;
      sum += likeness.mean();
      best = std::max(best, likeness.maxCoeff());
    }
    for (const auto& [offset, likeness] : likenesses) {
      const float par = std::lerp(sum / static_cast<float>(likenesses.size()), best, kParShare);
      tallies[offset] = tallies[offset].value_or(PerHeading::Zero()) + likeness - par;
    }
  }

  std::vector<OffsetVotes> offsets;
  for (int offset = 0; offset <= last_offset; ++offset) {
    if (tallies[offset]) offsets.push_back({range.earliest + offset * kVoteTick, tallies[offset]->maxCoeff()});
  }
  return offsets;
}

}  // namespace driftless
