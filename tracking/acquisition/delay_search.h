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
  // One that `is_confirmed` starts with a rest.
  DelaySearch(const Humanoid& humanoid, bool is_confirmed) : humanoid_(humanoid), starts_resting_(is_confirmed) {}

  bool IsGathering(VideoTime time) const;
  // Of the frame that `perception` holds. `look` is called if its people are wanted.
  void Watch(const Perception& perception, const PoseHistory& history,
             const std::function<const std::deque<Person>&()>& look);
  // Once there are enough. No more are gathered until Conclude().
  std::optional<std::vector<KeyFrame>> TakeKeyFrames();
  // Returns whether the answer still applies.
  bool Conclude(const DelayAnswer& answer);
  // The camera or the suit has started again.
  void Restart();

 private:
  Humanoid humanoid_;
  bool starts_resting_;
  std::vector<KeyFrame> key_frames_;
  VideoTime now_, next_look_ = VideoTime::min(), rest_end_ = VideoTime::min();
  Duration pause_{};
  bool is_asked_ = false, is_overtaken_ = false;
};

}  // namespace driftless
