#pragma once

#include "tracking/chamfer/grid_maker.h"
#include "tracking/perception/people_finder.h"
#include "tracking/perception/segmentation/learnt_stage.h"

namespace driftless {

// What one camera's frames show, for all actors: the people, where somebody asks for them, and the stage behind them.
class Perception {
 public:
  // `background` is the empty stage in the frames' format, if there is a picture of it.
  Perception(const Camera& camera, std::unique_ptr<PersonNetwork> network, std::optional<Frame> background);

  void SetBackground(Frame background) { stage_.emplace(std::move(background), true); }

  // For each frame: SetFrame(), then any of the calls below, then EndFrame(). The frame's pixels must stay valid
  // throughout. They allocate only in a frame that the network is shown.
  void SetFrame(const FrameView& frame, std::size_t actor_count);
  // If the network has seen the frame, the stage is learnt wherever nobody is.
  void EndFrame();

  const FrameView& frame() const { return frame_; }
  const LearntStage& stage() const { return *stage_; }
  // These three run the network.
  const Person* Look(const Crop& crop) { return finder_.Look(crop); }
  const Person* Follow(int id) { return finder_.Follow(id); }
  const std::deque<Person>& FindPeople();
  const PeopleFinder& finder() const { return finder_; }
  // Says where an actor is, whom the network may have missed in part or not been shown.
  void Protect(const PosedBody& posed, const Placement& placement) { AddOnStage(posed, placement, actors_); }

 private:
  GridMaker grids_;
  double pixel_aspect_;
  PeopleFinder finder_;
  std::optional<LearntStage> stage_;
  FrameView frame_;
  std::size_t actor_count_ = 1;
  std::vector<Sphere> actors_;
};

}  // namespace driftless
