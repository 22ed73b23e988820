#pragma once

#include "tracking/acquisition/alignment.h"
#include "tracking/body/pose_history.h"
#include "tracking/perception/perception.h"

namespace driftless {

// Two seconds of motion, as the camera and the suit had them. It refers to nothing, so any thread can answer it.
struct DelayQuestion {
  SuitRecording suit;  // With no frames.
  std::vector<KeyFrame> key_frames;
  PoseHistory history;
  Duration believed_delay;
};

struct DelayAnswer {
  enum class Kind { kUnclear, kAsBelieved, kAnother };

  Kind kind = Kind::kUnclear;
  Duration delay{};
  double heading_rad = 0;
};

// Searches all delays and headings.
DelayAnswer Answer(const DelayQuestion& question);

// Learning refines the camera's delay, but only from nearby. This decides when to search for it, and gathers the
// frames.
class DelaySearch {
 public:
  explicit DelaySearch(const Humanoid& humanoid) : humanoid_(humanoid) {}

  // `perception` holds the frame taken at `time`.
  void Watch(Perception& perception, const Camera& camera, VideoTime time, const PoseHistory& history);
  // Once there are enough. No more are gathered until Conclude().
  std::optional<std::vector<KeyFrame>> TakeKeyFrames();
  // Returns whether the answer still applies.
  bool Conclude(const DelayAnswer& answer);
  // The camera or the suit has started again.
  void Restart();

 private:
  bool IsMoving(const PoseHistory& history) const;

  Humanoid humanoid_;
  std::vector<KeyFrame> key_frames_;
  VideoTime now_, next_look_ = VideoTime::min();
  Duration pause_{};
  bool is_asked_ = false, is_overtaken_ = false;
};

}  // namespace driftless
