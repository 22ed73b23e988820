#pragma once

#include "server/live/handover.h"
#include "tracking/acquisition/delay_search.h"
#include "tracking/estimation/profile.h"
#include "tracking/tracker.h"

namespace driftless {

struct Enrolment {
  std::string name;
  SuitRecording suit;  // With no frames, and at the size that SizeFactor() asks for.
  std::optional<Rgb> key_color;
  std::optional<Profile> profile;
  std::optional<double> height_m;
  std::shared_ptr<Handover> handover;
};

struct CameraDelay {
  Duration delay{};       // Behind a suit.
  bool is_timed = false;  // A search has confirmed it.
};

// One live actor on the tracker's thread. It gives the tracker the poses that have come, hands each frame's result to
// the suit's thread, and watches the cameras' delays.
class LiveFeed {
 public:
  // The tracker must outlive this. `delays` are where its cameras' start. Throws std::invalid_argument if no
  // body fits the skeleton.
  LiveFeed(const Enrolment& enrolment, std::span<const CameraDelay> delays, Tracker& tracker);
  LiveFeed(const LiveFeed&) = delete;
  LiveFeed& operator=(const LiveFeed&) = delete;
  ~LiveFeed() { tracker_.Dismiss(actor_); }

  // Call it often, also while there are no frames.
  void Collect();
  std::optional<VideoTime> newest_pose() const;
  // Of a camera behind the suit: a frame shows the pose of this long before its time.
  Duration delay(int camera) const { return VideoTime() - actor_.PoseTime(VideoTime()) + cameras_[camera].lateness; }
  bool is_timed(int camera) const { return cameras_[camera].is_timed; }

  // Before each Tracker::AddFrame(). A camera that is not timed could show another moment than the others do.
  void Admit(int camera, bool is_admitted);
  // After it, these two. The second may run the network.
  void Publish();
  void WatchDelay(int camera, Perception& perception);
  ActorTracker& actor() { return actor_; }

  // Each question must be answered before there is another.
  std::optional<DelayQuestion> TakeQuestion(int camera);
  void Conclude(int camera, const DelayAnswer& answer);
  void DoubtDelay(int camera) { cameras_[camera].search.Restart(); }

 private:
  struct CameraClock {
    DelaySearch search;
    Duration lateness;  // Beyond the actor's own delay, which learning refines.
    bool is_timed = false;
  };

  SuitRecording suit_;
  std::shared_ptr<Handover> handover_;
  Tracker& tracker_;
  ActorTracker& actor_;
  std::vector<CameraClock> cameras_;
  int gathering_camera_ = -1;  // They take turns, as the network could not serve all.
  VideoTime turn_end_ = VideoTime::min();
  std::vector<SharedPose> arrivals_;
  std::size_t carrying_credit_ = 0;  // In poses.
};

}  // namespace driftless
