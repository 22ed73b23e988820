#pragma once

#include <vector>

#include "tracking/frame_tracker.h"
#include "tracking/learning/self_calibrator.h"
#include "tracking/solution.h"

namespace driftless {

// An actor whose place is less sure than this hides no other.
inline constexpr double kTooVagueToHideM = 0.3;

struct TakeOptions {
  Camera camera;
  TimeOffset offset;
  Belief belief;
  Cues cues;

  FusionOptions ForFusion() const { return {camera.PositionOnStage(), belief.sigmas[Corrections::kScale], cues}; }
};

// What a frame showed around an actor.
struct Sighting {
  VideoTime time;
  PackedMask mask;
  std::optional<Fix> fix;
};

// Runs the tracker's two halves over one actor's recording, in the order in which things happened, and learns the
// corrections as it goes. Samples keep the times of the first offset; a frame's time is corrected to match them.
class TakeTracker {
 public:
  // Without a heading, it finds one. It keeps its sightings if the take is to be solved again as a whole.
  TakeTracker(const Performance& performance, const TakeOptions& options, std::unique_ptr<ChamferBackend> backend,
              std::optional<double> heading_rad, bool keeps_sightings);
  TakeTracker(const TakeTracker&) = delete;
  TakeTracker& operator=(const TakeTracker&) = delete;

  bool WantsFrameAt(VideoTime time) const { return PoseTime(time) <= performance_.end(); }
  // Before each frame. Times must increase.
  void AdvanceTo(VideoTime time);
  // Appends where the coming frame will show the actor, if that is sure.
  void AddSpheres(std::vector<Sphere>& on_stage) const;
  // `segmenter` holds the frame.
  void Track(const Segmenter& segmenter, std::span<const Sphere> others);
  // The part of that frame in which the actor was found, if anywhere.
  Window window() const;

  bool has_fix() const { return !fixes_.empty(); }
  const Performance& performance() const { return performance_; }
  const TakeOptions& options() const { return options_; }
  int epoch() const { return calibrator_.epoch(); }
  std::vector<Sighting> TakeSightings() { return std::move(sightings_); }
  // Every frame from the past alone, with the suit's own lengths. `smoothing_s` is the Gaussian's sigma.
  Solution Finish(double smoothing_s);

 private:
  SuitTime PoseTime(VideoTime time) const;
  void AddSamplesUpTo(SuitTime time);
  void AddSample(int frame);
  void Learn(const Fix& fix, std::span<const Sphere> others);

  Performance performance_;
  TakeOptions options_;
  FrameTracker frame_tracker_;
  RootFilter root_filter_;
  SelfCalibrator calibrator_;
  SuitSampler sampler_;

  VideoTime frame_time_;
  VideoTime tracked_time_ = VideoTime::min();  // The same, on the samples' clock.
  bool covers_frame_ = false;
  PosedBody posed_;
  SuitTime last_fresh_start_;
  int frames_ = 0;
  int next_frame_;
  std::vector<Fix> fixes_;
  std::vector<Sighting> sightings_;
  std::optional<CorrectedClip> clip_;  // Absent if the sightings are kept instead.
  std::vector<Placed> placed_;         // For each sample but the newest.
};

}  // namespace driftless
