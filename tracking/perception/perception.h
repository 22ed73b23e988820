#pragma once

#include "tracking/chamfer/grid_maker.h"
#include "tracking/perception/following/camera_follower.h"
#include "tracking/perception/people_finder.h"
#include "tracking/perception/segmentation/learnt_stage.h"

namespace driftless {

// What one camera's frames show, for all actors: the people, where somebody asks for them, the stage behind them, and
// how the camera has moved.
class Perception {
 public:
  // `background` is the empty stage in the frames' format, if there is a picture of it.
  Perception(const Camera& camera, std::unique_ptr<PersonNetwork> network, std::optional<Frame> background);

  // Of the view that the camera has now.
  void SetBackground(Frame background);
  // The same frames are about to come again, and the camera may be better known.
  void Rewind(const Camera& camera);

  // For each frame: SetFrame(), then any of the calls below, then EndFrame(). The frame's pixels must stay valid
  // throughout. They allocate only in a frame that the network is shown, or while the camera moves.
  void SetFrame(const FrameView& frame, std::size_t actor_count);
  // In its place, for a caller who runs a copy of follower() over all frames, as on another thread.
  void SetFrame(const FrameView& frame, std::size_t actor_count, const Followed& followed);
  // If the network has seen the frame, the stage is learnt wherever nobody is.
  void EndFrame();

  const FrameView& frame() const { return frame_; }
  const CameraFollower& follower() const { return follower_; }
  const CameraMove& move() const { return followed_.move; }
  std::span<const LandmarkSight> sights() const { return followed_.sights; }
  // As it has moved.
  const Camera& camera() const { return grids_.camera(); }
  const LearntStage& stage() const { return *stage_; }
  // These four run the network.
  void Expect(const Outlook& outlook) { finder_.Expect(outlook); }
  const Person* Look(const Crop& crop) { return finder_.Look(crop); }
  const Person* Follow(int id) { return finder_.Follow(id); }
  const std::deque<Person>& FindPeople(Whom whom = Whom::kAll);
  const PeopleFinder& finder() const { return finder_; }
  // Says where an actor is, whom the network may have missed in part or not been shown.
  void Protect(const PosedBody& posed, const Placement& placement) { AddOnStage(posed, placement, actors_); }

 private:
  void DropMovedStage();

  Camera calibrated_;
  std::optional<Frame> calibrated_view_;
  CameraFollower follower_;
  Followed followed_;
  GridMaker grids_;
  double pixel_aspect_;
  PeopleFinder finder_;
  std::optional<LearntStage> stage_;
  std::optional<CameraMove> stage_move_;  // With which it was seen. None while it is blank, and the camera moves.
  FrameView frame_;
  std::size_t actor_count_ = 1;
  std::vector<Sphere> actors_;
};

}  // namespace driftless
