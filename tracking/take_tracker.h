#pragma once

#include <vector>

#include "tracking/actor_tracker.h"
#include "tracking/solution.h"

namespace driftless {

// What a tracker keeps: its poses as they are placed, or its sightings, to solve the take again as a whole.
enum class Keeping { kPoses, kPosesAndSightings, kSightings };

// Runs the tracker over one actor's recording.
class TakeTracker {
 public:
  // Without a heading, it finds one.
  TakeTracker(const Performance& performance, const TrackerOptions& options, std::unique_ptr<ChamferBackend> backend,
              std::optional<double> heading_rad, Keeping keeping);
  TakeTracker(const TakeTracker&) = delete;
  TakeTracker& operator=(const TakeTracker&) = delete;

  bool WantsFrameAt(VideoTime time) const { return tracker_.PoseTime(time) <= performance_.end(); }
  // Before each frame. Times must increase.
  void AdvanceTo(VideoTime time);
  // Appends where the coming frame will show the actor, if that is sure.
  void AddSpheres(std::vector<Sphere>& on_stage) const;
  // `perception` holds the frame. The batch must run between these two.
  void Plan(Perception& perception, std::span<const Sphere> others, FitBatch& batch);
  void Conclude(Perception& perception);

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
  bool keeps_sightings_;
  int frames_ = 0;
  int next_frame_;
  std::vector<Fix> fixes_;
  std::vector<Sighting> sightings_;
  MaskPacker packer_;
  std::optional<CorrectedClip> clip_;  // If it keeps poses.
  std::vector<Placed> placed_;         // For each sample but the newest.
};

}  // namespace driftless
