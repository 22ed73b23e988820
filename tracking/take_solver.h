#pragma once

#include "tracking/chamfer/backend_choice.h"
#include "tracking/estimation/whole_take.h"
#include "tracking/solution.h"

namespace driftless {

// Solves one actor's take as a whole, from what the tracker saw of it.
class TakeSolver {
 public:
  // Appends the other actors' spheres in a frame.
  using Others = std::function<void(const Sighting&, std::vector<Sphere>&)>;

  // The first pass must have a fix. The path is solved at once, roughly.
  TakeSolver(FirstPass pass, std::span<const Camera> cameras, const Cues& cues, const Belief& belief);

  // Appends where a frame shows the actor, by the path so far.
  void AddSpheres(const Sighting& frame, std::vector<Sphere>& on_stage) const;
  // Learns from the views, fits every frame again with what they teach, and solves once more.
  void Refine(const Others& others, const BackendMaker& make_backend, const std::function<void(double)>& on_progress);
  Solution Finish(double smoothing_s) &&;

 private:
  SuitTime PoseTime(VideoTime time) const;
  std::vector<SuitSample> Samples(const Cues& cues) const;
  std::vector<WholeTake::Key> ChooseViews() const;
  void TakeEstimate();
  void Refit(const Others& others, const BackendMaker& make_backend, const std::function<void(double)>& on_progress);

  Performance performance_;
  TimeOffset offset_;
  std::vector<Sighting> sightings_;
  std::vector<Camera> cameras_;
  std::vector<Fix> fixes_;
  std::optional<WholeTake> take_;
  std::vector<Placed> placed_;
  std::vector<std::vector<Placement>> expected_;  // For each camera and sample.
};

}  // namespace driftless
