#pragma once

#include <memory>

#include "calibration/camera.h"
#include "tracking/perception/segmentation/knocks/knock.h"

namespace driftless {

class ViewTurner;
struct TurnFit;

// Notices when the camera is knocked, and turns its frames back into the calibrated view. It uses only the past.
class Steadier {
 public:
  // Further turns are not corrected: a camera does not turn about its lens, and too much of the view is lost.
  static constexpr double kMostCorrectedDeg = 5;

  // `stage` is a picture from the camera as calibrated, in the frames' format. There may be people in it. Without one,
  // the first frame that shows enough serves.
  explicit Steadier(const Camera& camera, const std::optional<Frame>& stage = std::nullopt);
  ~Steadier();

  // Takes the frames in order. The result is valid as long as `frame` is, and until the next call. Until the camera
  // moves it is `frame` itself, and nothing is allocated.
  FrameView Steady(const FrameView& frame);

  const std::vector<Knock>& knocks() const { return knocks_; }

 private:
  struct Reference;

  void TryAsReference(const FrameView& picture);
  TurnFit Locate(const FrameView& frame);
  void Follow(const TurnFit& fit, const FrameView& frame);
  void Report(const TurnFit& fit, VideoTime time);
  void ReportLoss(VideoTime time);
  bool HasMoved(const TurnFit& fit) const;
  double PixelsBetween(const Eigen::Quaterniond& a, const Eigen::Quaterniond& b) const;

  Camera camera_;
  std::unique_ptr<Reference> reference_;  // None for a blank stage.
  std::optional<VideoTime> next_try_;     // For a frame to become the reference.
  Eigen::Quaterniond turned_from_calibrated_ = Eigen::Quaterniond::Identity();
  std::unique_ptr<ViewTurner> turner_;

  std::optional<VideoTime> last_search_;
  std::optional<VideoTime> doubted_since_;  // Many landmarks are amiss.
  std::optional<VideoTime> lost_since_;     // Nearly all are.

  std::vector<Knock> knocks_;
  VideoTime last_movement_;
  Eigen::Quaterniond before_knock_ = Eigen::Quaterniond::Identity();
  Eigen::Quaterniond reported_ = Eigen::Quaterniond::Identity();
};

}  // namespace driftless
