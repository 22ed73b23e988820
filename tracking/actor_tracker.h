#pragma once

#include "tracking/frame_tracker.h"
#include "tracking/fusion/pose_placer.h"
#include "tracking/learning/self_calibrator.h"

namespace driftless {

// An actor whose place is less sure than this hides no other.
inline constexpr double kTooVagueToHideM = 0.3;

struct TrackerOptions {
  Camera camera;
  TimeOffset offset;
  Belief belief;
  Cues cues;
  std::optional<Rgb> key_color;

  FusionOptions ForFusion() const { return {camera.PositionOnStage(), belief.sigmas[Corrections::kScale], cues}; }
};

// Follows one actor through poses and frames in the order in which they happened, recorded or live, and learns the
// corrections as it goes. Poses keep the times of the first offset; a frame's time is corrected to match them.
class ActorTracker {
 public:
  // Without a heading, it finds one.
  ActorTracker(const Body& body, const TrackerOptions& options, std::unique_ptr<ChamferBackend> backend,
               std::optional<double> heading_rad);
  ActorTracker(const ActorTracker&) = delete;
  ActorTracker& operator=(const ActorTracker&) = delete;

  // Of the pose that a frame shows.
  SuitTime PoseTime(VideoTime frame_time) const;
  // Times must increase.
  void AddPose(const ReportedPose& reported);

  // Whether a frame shows a later pose than the last one did. Others must be passed over.
  bool IsAhead(VideoTime frame_time) const { return options_.offset.ToVideo(PoseTime(frame_time)) > tracked_time_; }
  // Before each frame, once the poses up to the first one after `pose_time` have been added.
  void Expect(VideoTime frame_time, SuitTime pose_time, const PoseLookup& poses);
  // Appends where that frame will show the actor, if that is sure.
  void AddSpheres(std::vector<Sphere>& on_stage) const;
  // `perception` holds that frame. The batch must run between these two.
  void Plan(Perception& perception, std::span<const Sphere> others, FitBatch& batch);
  // `keep_poses` gives the poses around the frame for good, if it is learnt from. Only that and the network allocate.
  std::optional<Fix> Conclude(Perception& perception, const std::function<PoseLookup()>& keep_poses);

  // Of the pose that was expected last, as line segments in pixels. It is for between frames.
  std::vector<std::array<Eigen::Vector2d, 2>> Outline(const Placement& placement) {
    return frame_tracker_.fitter().Outline(posed_, placement);
  }

  // The frames so far were matched with the wrong poses. Forgets what they taught, and finds the actor anew.
  void StartOver(double heading_rad);
  void UseBackend(std::unique_ptr<ChamferBackend> backend);

  const TrackerOptions& options() const { return options_; }
  const Body& body() const { return body_; }
  long reshapings() const { return reshapings_; }  // Of the body.
  const PosePlacer& placer() const { return placer_; }
  FrameTracker& frame_tracker() { return frame_tracker_; }
  SelfCalibrator& calibrator() { return calibrator_; }

 private:
  void Learn(const Fix& fix, const std::function<PoseLookup()>& keep_poses);
  void Reshape();

  Body body_;
  TrackerOptions options_;
  FrameTracker frame_tracker_;
  SelfCalibrator calibrator_;
  PosePlacer placer_;
  long reshapings_ = 0;

  VideoTime frame_time_;
  VideoTime tracked_time_ = VideoTime::min();  // The same, on the poses' clock.
  VideoTime epoch_start_ = VideoTime::min();
  bool is_pose_held_ = false;  // Of the newest pose.
  int heading_doubts_ = 0;
  PosedBody posed_;
  SuitTime last_fresh_start_;
};

}  // namespace driftless
