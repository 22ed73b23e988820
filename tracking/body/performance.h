#pragma once

#include <algorithm>
#include <span>

#include "tracking/body/body.h"

namespace driftless {

// A recording as a body that can be posed at any moment. A leading rest pose is no part of it.
class Performance {
 public:
  // The recording must have a frame of motion, and outlive this.
  Performance(const SuitRecording& suit, Coverage coverage) : suit_(suit), body_(suit, coverage) {}

  const SuitRecording& suit() const { return suit_; }
  const Body& body() const { return body_; }
  SuitTime start() const { return suit_.clip.TimeOf(suit_.first_motion_frame); }
  SuitTime end() const { return suit_.clip.TimeOf(suit_.clip.frame_count() - 1); }
  bool Covers(SuitTime time) const { return time >= start() - kSlack && time <= end() + kSlack; }

  void PoseAt(SuitTime time, PosedBody& posed) const {
    suit_.clip.SamplePose(std::max(time, start()), posed.parent_from_joint);
    body_.Apply(posed);
  }

  // Interpolates a path that has a placement for each frame of motion.
  Placement PlacementAt(SuitTime time, std::span<const Placement> path) const {
    const double frame = std::clamp<double>(ToSeconds(time - start()) / suit_.clip.frame_time_s(), 0, path.size() - 1);
    const Placement& before = path[static_cast<std::size_t>(frame)];
    const Placement& after = path[static_cast<std::size_t>(std::ceil(frame))];
    const double share = frame - std::floor(frame);
    return {before.centre + share * (after.centre - before.centre),
            before.heading_rad + share * TurnBetween(before.heading_rad, after.heading_rad)};
  }

 private:
  // Offsets are typed, and frame times stored, to a few digits.
  static constexpr Duration kSlack = std::chrono::milliseconds(1);

  const SuitRecording& suit_;
  Body body_;
};

}  // namespace driftless
