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

// One live actor on the tracker's thread. It gives the tracker the poses that have come, hands each frame's result to
// the suit's thread, and watches the camera's delay.
class LiveFeed {
 public:
  // The tracker must outlive this. `delay` is the first guess of the camera's. Throws std::invalid_argument if no body
  // fits the skeleton.
  LiveFeed(const Enrolment& enrolment, Duration delay, Tracker& tracker);
  LiveFeed(const LiveFeed&) = delete;
  LiveFeed& operator=(const LiveFeed&) = delete;
  ~LiveFeed() { tracker_.Dismiss(actor_); }

  // Call it often, also while there are no frames.
  void Collect();
  std::optional<VideoTime> newest_pose() const;
  // Of the camera behind the suit: a frame shows the pose of this long before its time.
  Duration delay() const { return VideoTime() - actor_.PoseTime(VideoTime()); }

  // After each Tracker::AddFrame(), these two. The second may run the network.
  void Publish();
  void WatchDelay(Perception& perception);
  ActorTracker& actor() { return actor_; }

  // Each question must be answered before there is another.
  std::optional<DelayQuestion> TakeQuestion();
  void Conclude(const DelayAnswer& answer);
  void DoubtDelay() { search_.Restart(); }

 private:
  SuitRecording suit_;
  std::shared_ptr<Handover> handover_;
  Tracker& tracker_;
  ActorTracker& actor_;
  DelaySearch search_;
  std::vector<SharedPose> arrivals_;
  std::size_t carrying_credit_ = 0;  // In poses.
};

}  // namespace driftless
