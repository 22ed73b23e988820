#pragma once

#include "tracking/perception/following/landmark_map.h"
#include "tracking/perception/following/rough_turn.h"
#include "tracking/perception/following/still_patches.h"

namespace driftless {

// What a follower has made of a frame.
struct Followed {
  CameraMove move;  // Its time is that of the last change. Less than half a pixel or so is none.
  bool is_moving = false;
  std::vector<LandmarkSight> sights;  // As of that change.
};

// Follows a camera that is knocked, panned or held in the hand, by the background and from the past alone.
class CameraFollower {
 public:
  // `stage` is a picture from the camera as calibrated, in the frames' format. There may be people in it. Without one,
  // the first frame that shows enough serves.
  explicit CameraFollower(const Camera& camera, const std::optional<Frame>& stage = std::nullopt);

  // Takes the frames in order. While the camera rests, it allocates nothing.
  void Follow(const FrameView& frame, Followed& followed);

 private:
  static constexpr Duration kSettling = std::chrono::milliseconds(400);

  struct KeyPicture {
    Thumbnail picture;
    CameraMove move;
  };

  bool is_moving() const { return last_movement_ && time_ - *last_movement_ < kSettling; }
  void Look(const PlaneView& luma);
  void TryAsCalibratedView(const PlaneView& luma);
  bool Rests(const MoveFit& fit) const;
  std::optional<CameraMove> GuessFrom(const KeyPicture& key, const Thumbnail& picture) const;
  std::optional<MoveFit> GoOn(const PlaneView& luma);
  MoveFit Locate(const PlaneView& luma, const Thumbnail& picture);
  void CloseLoop(const PlaneView& luma, const Thumbnail& picture, MoveFit& fit);
  void Accept(CameraMove move, const PlaneView& luma, Thumbnail picture);
  void NoteLoss(const PlaneView& luma);

  Camera camera_;
  std::optional<LandmarkMap> map_;     // None for a blank stage.
  std::optional<VideoTime> next_try_;  // For a frame to become the calibrated view.
  std::vector<KeyPicture> keys_;       // From all directions, to find the way back.
  std::optional<KeyPicture> recent_;

  VideoTime time_;
  CameraMove move_;
  double turn_rad_per_s_ = 0;
  Eigen::Vector3d spin_ = Eigen::Vector3d::Zero();  // Up to the recent picture, in radians a second.
  std::optional<VideoTime> last_movement_, last_search_, last_renewal_;
  std::optional<VideoTime> doubted_since_;  // Many landmarks are amiss.
  std::optional<VideoTime> lost_since_;     // Nearly all are.
  VideoTime next_closing_ = VideoTime::min(), last_rest_ = VideoTime::min();
  StillPatches at_rest_;  // As of then.
  std::size_t next_key_ = 0;
};

}  // namespace driftless
