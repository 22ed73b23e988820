#pragma once

#include <vector>

#include "tracking/body/performance.h"
#include "tracking/frame_tracker.h"
#include "tracking/fusion/depth_scale.h"
#include "tracking/fusion/root_filter.h"
#include "tracking/tracking_summary.h"

namespace driftless {

// Runs the tracker's two halves over one actor's recording, in the order in which things happened.
class TakeTracker {
 public:
  // The performance must outlive the tracker.
  TakeTracker(const Performance& performance, TimeOffset offset, FrameTracker frame_tracker, const Camera& camera);

  // `segmenter` holds the frame taken at `time`. Times must increase.
  void AddFrame(const Segmenter& segmenter, VideoTime time);
  bool WantsFrameAt(VideoTime time) const { return time <= offset_.ToVideo(performance_.end()); }

  TrackingSummary Summary() const;

  // Each of these ends tracking, and places every frame of motion. `smoothing_s` is the Gaussian's sigma.
  // From the past alone. Before the first fix, the suit's own placement stands.
  std::vector<Placement> CausalPath(double smoothing_s);
  // From the whole take. Needs a fix.
  std::vector<Placement> OfflinePath(double smoothing_s);

 private:
  void AddSamplesUpTo(VideoTime time);
  void PlaceNewestSample();
  void AddToScale(std::size_t sample, const Placement& placement, DepthScale& scale) const;

  const Performance& performance_;
  TimeOffset offset_;
  Eigen::Vector3d camera_position_;
  FrameTracker frame_tracker_;
  RootFilter root_filter_;
  PosedBody posed_;
  int frames_ = 0;
  std::vector<SuitSample> samples_;
  std::vector<Fix> fixes_;
  std::vector<std::optional<Placement>> filtered_;  // For each sample but the newest.
};

// The recording with its root moved along `path`, which has a placement for each frame of motion.
Clip PlaceOnStage(const Performance& performance, const std::vector<Placement>& path);

}  // namespace driftless
