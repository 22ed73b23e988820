#pragma once

#include <functional>

#include "tracking/fusion/path_solver.h"
#include "tracking/take_tracker.h"

namespace driftless {

// Solves one actor's take as a whole, from what a TakeTracker saw of it.
class TakeSolver {
 public:
  // Appends the other actors' spheres at a frame's time.
  using Others = std::function<void(VideoTime, std::vector<Sphere>&)>;

  // The tracker must have a fix, and gives up its sightings. The path is solved at once, roughly.
  explicit TakeSolver(TakeTracker& tracker);

  // Appends where the frame at `time` shows the actor, by the path so far.
  void AddSpheres(VideoTime time, std::vector<Sphere>& on_stage) const;
  // Learns the corrections from the whole take, fits every frame again with them, and solves the path again.
  void Refine(const Others& others, std::unique_ptr<ChamferBackend> backend,
              const std::function<void(double)>& on_progress);
  Solution Finish(double smoothing_s) &&;

 private:
  SuitTime PoseTime(VideoTime time) const;
  void Calibrate(const Others& others);
  void Refit(const Others& others, OutlineFitter& fitter, const std::function<void(double)>& on_progress);
  void Solve();

  Performance performance_;
  TrackerOptions options_;
  std::vector<Sighting> sightings_;
  std::vector<Fix> fixes_;
  Eigen::VectorXd sigmas_;
  double slack_ = 1;
  SolvedPath path_;
};

}  // namespace driftless
