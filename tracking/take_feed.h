#pragma once

#include "tracking/actor_tracker.h"
#include "tracking/solution.h"

namespace driftless {

// What is kept of a tracker's run: its poses as they are placed, or its sightings, to solve the take as a whole.
enum class Keeping { kPoses, kPosesAndSightings, kSightings };

// Gives a tracker one actor's recording as if it were live, and keeps what comes of it.
class TakeFeed {
 public:
  // The tracker must outlive this.
  TakeFeed(Performance performance, ActorTracker& tracker, Keeping keeping);
  TakeFeed(const TakeFeed&) = delete;
  TakeFeed& operator=(const TakeFeed&) = delete;

  bool WantsFrameAt(VideoTime time) const { return offset().ToSuit(tracker_.PoseTime(time)) <= performance_.end(); }
  // Around each Tracker::AddFrame().
  void BeforeFrame(VideoTime time);
  void AfterFrame(int camera, VideoTime time);

  bool has_fix() const { return !fixes_.empty(); }
  // After the last frame, either of these. The first pass has the corrections as they were learnt, at the body's size.
  FirstPass FinishFirstPass();
  // Every frame from the past alone, with the suit's own lengths. `smoothing_s` is the Gaussian's sigma.
  Solution Finish(std::vector<CameraPath> cameras, double smoothing_s);

 private:
  TimeOffset offset() const { return tracker_.subject().offset; }
  void AddPosesUpTo(VideoTime time);
  void KeepCorrections();
  void KeepPlaced();

  Performance performance_;
  ActorTracker& tracker_;
  bool keeps_sightings_;
  int next_frame_, next_placed_;

  int frames_ = 0;
  std::vector<Fix> fixes_;
  std::vector<Sighting> sightings_;
  MaskPacker packer_;
  long lessons_ = 0;
  std::vector<TimedCorrections> history_;
  std::optional<CorrectedClip> clip_;  // If it keeps poses.
  std::vector<Placed> placed_;
};

}  // namespace driftless
