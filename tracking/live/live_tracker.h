#pragma once

#include "tracking/actor_tracker.h"
#include "tracking/learning/profile.h"
#include "tracking/live/delay_search.h"
#include "tracking/live/handover.h"
#include "tracking/live/sight.h"

namespace driftless {

// Who is to be tracked.
struct Subject {
  SuitRecording suit;  // With no frames, and at the size that SizeFactor() asks for.
  std::optional<Rgb> key_color;
  std::optional<Profile> profile;
  std::optional<double> height_m;
};

// The slow half of one live actor. It stays at the time of the camera's frames, however late they are, and tracks them
// as `process --causal` does. After each, it carries the result forward to the newest pose for the fast half.
class LiveTracker {
 public:
  // `delay` is the first guess of the camera's. Throws std::invalid_argument if no body fits the skeleton.
  LiveTracker(Subject subject, const Camera& camera, Duration delay, std::unique_ptr<ChamferBackend> backend,
              std::shared_ptr<Handover> handover);

  // Takes the poses that have come. Call it often, also while there are no frames.
  void Collect();
  std::optional<VideoTime> newest_pose() const;
  // Of the camera behind the suit: a frame shows the pose of this long before its time.
  Duration delay() const;

  // For each frame: these four in turn, as for a TakeTracker.
  void Expect(VideoTime frame_time);
  void AddSpheres(std::vector<Sphere>& on_stage) const;
  void Plan(Perception& perception, std::span<const Sphere> others, FitBatch& batch);
  void Conclude(Perception& perception);
  // Of that frame, for display. Nullopt if the actor was neither expected nor found in it.
  std::optional<Sight> Show();

  // Each question must be answered before there is another.
  std::optional<DelayQuestion> TakeQuestion();
  void Conclude(const DelayAnswer& answer);
  long reshapings() const { return tracker_.reshapings(); }
  void DoubtDelay() { search_.Restart(); }

  void UseBackend(std::unique_ptr<ChamferBackend> backend) { tracker_.UseBackend(std::move(backend)); }

 private:
  LiveTracker(Subject&& subject, const Body& body, const Camera& camera, Duration delay,
              std::unique_ptr<ChamferBackend> backend, std::shared_ptr<Handover> handover);

  void AddPosesUpTo(VideoTime time);
  void Publish();

  Subject subject_;
  std::shared_ptr<Handover> handover_;
  std::vector<SharedPose> arrivals_;
  PoseHistory history_;
  ActorTracker tracker_;
  DelaySearch search_;
  Duration coarse_delay_;  // What is left is the tracker's to learn.

  VideoTime added_ = VideoTime::min();  // The time of the tracker's newest pose.
  VideoTime frame_time_, pose_time_;
  bool covers_frame_ = false;
  std::optional<Placement> fitted_;  // In the last frame that was not skipped.
  std::size_t carrying_credit_ = 0;  // In poses.
  std::shared_ptr<const Body> published_body_;
  long published_reshapings_ = 0;
};

}  // namespace driftless
