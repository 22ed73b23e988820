#pragma once

#include <list>

#include "tracking/actor_tracker.h"

namespace driftless {

// Takes suits' poses and cameras' frames in the order in which they came, and places the poses. It has no clock or
// socket, and gives the same on any number of cores: `serve`, `process --causal` and the first pass of `process` all
// drive it.
class Tracker {
 public:
  // Up to kMostCameras.
  Tracker(std::vector<Camera> cameras, const Cues& cues, BackendMaker make_backend)
      : cameras_(std::move(cameras)), cues_(cues), make_backend_(std::move(make_backend)) {}

  // The result takes the actor's poses and gives them back placed, until it is dismissed.
  ActorTracker& Enrol(Subject subject) {
    return actors_.emplace_back(std::move(subject), cameras_, cues_, make_backend_);
  }
  void Dismiss(const ActorTracker& actor);

  // `perception` is that camera's, and holds the frame. Each actor must have the poses around it by now.
  void AddFrame(int camera, Perception& perception);

  std::span<const Camera> cameras() const { return cameras_; }

 private:
  void Foresee(Perception& perception);

  std::vector<Camera> cameras_;
  Cues cues_;
  BackendMaker make_backend_;
  std::list<ActorTracker> actors_;
  std::vector<Sphere> others_;
  Outlook outlook_;
};

}  // namespace driftless
