#pragma once

#include <memory>

#include "calibration/camera.h"
#include "cuda/contract/backend.h"
#include "tracking/body/body.h"
#include "tracking/chamfer/grid_maker.h"
#include "tracking/chamfer/part_models.h"
#include "tracking/perception/segmentation/packed_mask.h"

namespace driftless {

// How far from a guess the actor may be.
struct SearchRange {
  double across_m = 0;  // Across the line of sight.
  double along_m = 0;
  double across_step_m = 0.035;  // Or more, in a wide range.
  bool is_rough = false;         // The fit may have cells of twice the size, and fewer steps.
};

struct Fit {
  Placement placement;
  Eigen::Matrix3d covariance;  // Of the centre, in the stage frame.
  Evidence heading;            // Radians. Unlike `placement`, it owes nothing to the guess.
  double agreement = 0;        // The share of the outline in view that lies on the mask's outline, from 0 to 1.
};

// What tracking made of one actor in one frame.
struct Sight {
  Mask mask;
  std::vector<std::array<Eigen::Vector2d, 2>> outline;  // Line segments in pixels. Empty if nobody fitted.
};

// One fit, from its planning to its result.
struct FitTask {
  Mask mask;
  Placement guess;
  FitJob job;
};

// Fits that a back end does at once: the actors of a frame, or the frames of a take.
class FitBatch {
 public:
  // The first job's back end does them all. A full batch runs by itself.
  void Add(FitJob& job, ChamferBackend& backend);
  void Run();

 private:
  std::array<FitJob*, kMaxBatch> jobs_{};
  std::size_t count_ = 0;
  ChamferBackend* backend_ = nullptr;
};

// Finds the place where a posed body's outline lies on a mask's.
class OutlineFitter {
 public:
  OutlineFitter(const Camera& camera, const Body& body, std::unique_ptr<ChamferBackend> backend);

  // The same camera, after a move.
  void Aim(const Camera& moved) { grids_.Aim(moved); }
  const Camera& camera() const { return grids_.camera(); }

  // Holds the body wherever in `range` it is, in cells that are about the same size on the body at any distance.
  Window WindowAround(const PosedBody& body, const Placement& guess, const SearchRange& range) const;

  // After the body has been reshaped. `slack` is how far its parts may still be off, beside 1 for an uncorrected suit.
  void SetBody(const Body& body, double slack);
  // Other actors, on the stage. Where they are in the picture, later masks say nothing of this one.
  void SetOthers(std::span<const Sphere> others) { others_.assign(others.begin(), others.end()); }
  std::span<const Sphere> others() const { return others_; }
  const GridMaker& grids() const { return grids_; }

  // Plans a fit to the task's mask, whose window is not empty, for a pose and heading that are known to be right. A
  // part which the mask lacks is left out. If there is a shot, the mask's cells come from it when the batch runs.
  void PlanToFollow(const PosedBody& body, const Placement& guess, const SearchRange& range,
                    const std::optional<Shot>& shot, FitTask& task, FitBatch& batch);
  // Once the batch has run.
  Fit Conclude(const FitTask& task) const;

  // Within a range, and with every part: for a guess that may be far off. The mask's window is not empty.
  Fit Solve(const PosedBody& body, const Placement& guess, const SearchRange& range, const Shot& shot, FitTask& task);

  // The outline as line segments in pixels, for drawing.
  std::vector<std::array<Eigen::Vector2d, 2>> Outline(const PosedBody& body, const Placement& placement);

 private:
  void Plan(const PosedBody& body, const Placement& guess, const SearchRange& range, FitTask& task) const;

  GridMaker grids_;
  std::unique_ptr<ChamferBackend> backend_;
  SkinnedMesh mesh_;
  std::vector<Sphere> others_;
  double mask_bias_px_ = 0;
  double slack_ = 1;
};

}  // namespace driftless
