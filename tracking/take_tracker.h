#pragma once

#include <vector>

#include "tracking/actor_tracker.h"
#include "tracking/solution.h"

namespace driftless {

// What a frame showed around an actor.
struct Sighting {
  VideoTime time;
  PackedMask mask;
  std::optional<Fix> fix;
};

// Runs the tracker over one actor's recording.
class TakeTracker {
 public:
  // Without a heading, it finds one. It keeps its sightings if the take is to be solved again as a whole.
  TakeTracker(const Performance& performance, const TrackerOptions& options, std::unique_ptr<ChamferBackend> backend,
              std::optional<double> heading_rad, bool keeps_sightings);
  TakeTracker(const TakeTracker&) = delete;
  TakeTracker& operator=(const TakeTracker&) = delete;

  bool WantsFrameAt(VideoTime time) const { return tracker_.PoseTime(time) <= performance_.end(); }
  // Before each frame. Times must increase.
  void AdvanceTo(VideoTime time);
  // Appends where the coming frame will show the actor, if that is sure.
  void AddSpheres(std::vector<Sphere>& on_stage) const;
  // `segmenter` holds the frame. The batch must run between these two.
  void Plan(const Segmenter& segmenter, std::span<const Sphere> others, FitBatch& batch);
  void Conclude(const Segmenter& segmenter);
  // The part of that frame in which the actor was found, if anywhere.
  Window window() const { return window_; }

  bool has_fix() const { return !fixes_.empty(); }
  // With the corrections as they stand, up to epoch().
  Performance Learnt() const;
  const TrackerOptions& options() const { return tracker_.options(); }
  long reshapings() const { return tracker_.reshapings(); }
  int epoch() const { return epoch_; }
  std::vector<Sighting> TakeSightings() { return std::move(sightings_); }
  // Every frame from the past alone, with the suit's own lengths. `smoothing_s` is the Gaussian's sigma.
  Solution Finish(double smoothing_s);

 private:
  void AddPosesUpTo(SuitTime time);

  Performance performance_;
  ActorTracker tracker_;
  ReportedPose reported_;
  int epoch_ = 0;

  VideoTime frame_time_;
  bool covers_frame_ = false;
  Window window_;
  int frames_ = 0;
  int next_frame_;
  std::vector<Fix> fixes_;
  std::vector<Sighting> sightings_;
  MaskPacker packer_;
  std::optional<CorrectedClip> clip_;  // Absent if the sightings are kept instead.
  std::vector<Placed> placed_;         // For each sample but the newest.
};

}  // namespace driftless
