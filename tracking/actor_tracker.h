#pragma once

#include <deque>

#include "tracking/body/pose_history.h"
#include "tracking/chamfer/backend_choice.h"
#include "tracking/estimation/window.h"
#include "tracking/frame_tracker.h"
#include "tracking/pose_placer.h"

namespace driftless {

// Who is to be tracked.
struct Subject {
  Body body;
  Belief belief;
  std::optional<Rgb> key_color;
  TimeOffset offset;                  // By which the poses have been timed.
  Duration delay{};                   // Of the frames behind them, as a first guess.
  std::optional<double> heading_rad;  // Without it, one is found.
};

// One actor's part of a Tracker. It stays at the time of the frames, however late they are: poses wait until a frame
// shows them, or until none can.
class ActorTracker {
 public:
  ActorTracker(Subject subject, std::span<const Camera> cameras, const Cues& cues, const BackendMaker& make_backend);

  // Times must increase.
  void AddPose(SharedPose pose);
  // Called for each pose in turn, once the frames before it have had their say in placer().
  void OnPlaced(std::function<void()> listener) { on_placed_ = std::move(listener); }
  // No more frames will come.
  void Flush();

  // For each frame, these in turn. Only a key and the network allocate. The first and the last touch no other actor.
  void Expect(int camera, const Perception& perception);
  void Foresee(Outlook& outlook);  // Only among several actors.
  // Appends where the frame will show the actor, if that is sure.
  void AddSpheres(std::vector<Sphere>& on_stage) const;
  // `perception` holds the frame. The batch must run between these two.
  void Plan(Perception& perception, std::span<const Sphere> others, FitBatch& batch);
  void Conclude(Perception& perception);
  void Estimate(const CameraMove& move);

  // These are of the last frame.
  bool has_looked() const { return covers_frame_ && !frame_tracker().skips_frame(); }
  const std::optional<Fix>& fix() const { return fix_; }
  const FrameTracker& frame_tracker() const { return cameras_[camera_].frames; }
  std::optional<Sight> Show();
  // Those who may be the actor. If another camera holds them, the network looks only at their place.
  const std::deque<Person>& FindCandidates(Perception& perception) const;
  // Carries that frame's result through the poses that have come since.
  void CarryForward(Placing& placing);
  std::size_t waiting_poses() const { return history_.poses().size() - history_.FirstAfter(added_); }

  // Of the pose that a frame shows.
  VideoTime PoseTime(VideoTime frame_time) const;
  // By how much more than the subject's delay a camera's frames lag. Without it they are passed over.
  void SetLateness(int camera, std::optional<Duration> lateness) { cameras_[camera].lateness = lateness; }
  // The frames so far were matched with the wrong poses. Forgets what they taught, and finds the actor anew.
  void StartOver(Duration delay, double heading_rad);
  // Finds the heading anew if it is not about this.
  void CheckHeading(double heading_rad);

  const Subject& subject() const { return subject_; }
  const PoseHistory& history() const { return history_; }
  const PosePlacer& placer() const { return placer_; }
  Problem& problem() { return window_.problem(); }
  long lessons() const { return lessons_; }

 private:
  struct CameraState {
    FrameTracker frames;
    VideoTime pose_time = VideoTime::min();  // Of its last frame.
    std::optional<Placement> fitted;         // In the last that was not skipped.
    VideoTime sure_time = VideoTime::min();  // Of its last fix that was not tentative.
    std::optional<Duration> lateness = Duration();
  };

  void AddPosesUpTo(VideoTime time);
  void Learn(const Fix& fix, const CameraMove& move);
  bool IsOvertaken(VideoTime pose_time) const;
  bool IsSeenElsewhere() const;
  bool IsOutOfView() const;
  void TakeLesson();
  void Forget();
  void Reshape();
  Lesson lesson() const;

  Subject subject_;
  PoseHistory history_;
  std::deque<CameraState> cameras_;
  SlidingWindow window_;
  PosePlacer placer_;
  std::function<void()> on_placed_;
  std::shared_ptr<const Body> shared_body_;  // A copy for other threads, unless the body has changed since.
  long lessons_ = 0;

  VideoTime added_ = VideoTime::min();  // The time of the placer's newest pose.
  VideoTime epoch_start_ = VideoTime::min();
  int heading_doubts_ = 0;
  bool is_unreported_ = false;  // That pose, to the listener.

  int camera_ = 0;
  VideoTime frame_time_;
  bool covers_frame_ = false;
  PosedBody posed_;
  std::optional<Prediction> prediction_;
  std::optional<Fix> fix_;
};

}  // namespace driftless
