#pragma once

#include "tracking/estimation/window.h"

namespace driftless {

// Solves the problem for every moment of a take, from its past and its future.
class WholeTake {
 public:
  struct Key {
    std::size_t moment;
    Corrections corrections;
    std::optional<std::size_t> view;  // The caller's name for it.
    double weight = 0;
    Placement hips;
  };
  // Fills in the view of a key that has one, but for its weight and hips.
  using ViewSource = std::function<void(const Key&, View&)>;

  // All lists are in order of time, and there is a sample and a fix. Keys are added where the problem needs more.
  WholeTake(Problem problem, std::span<const SuitSample> samples, std::span<const Fix> fixes, std::span<const Key> keys,
            const std::function<Corrections(VideoTime)>& corrections_at);

  // For a stage that has no other origin than the actor's first place.
  void HoldStart() { holds_start_ = true; }
  // Changes the cameras. `reseen` tells where a key's view now shows what it did, and the fixes have been so moved.
  void Recalibrate(const Eigen::VectorXd& changes, const std::function<Placement(const Key&)>& reseen,
                   std::span<const Fix> fixes);
  void SetOthersEvidence(CameraEvidence evidence) { problem_.SetOthersEvidence(std::move(evidence)); }
  // Replaces the samples and fixes with ones that were made with the keys' corrections.
  void Refresh(std::span<const SuitSample> samples, std::span<const Fix> fixes);
  // One step of Gauss and Newton, and then new weights. Without a source, views are left out.
  void Improve(const ViewSource& views, double reach_m) { Solve(views, reach_m, {}); }
  // The same, and then the place of every sample.
  std::vector<Placed> Finish(const ViewSource& views, double reach_m);

  const Problem& problem() const { return problem_; }
  std::span<const Key> keys() const { return keys_; }
  std::span<const Moment> moments() const { return moments_; }
  // Where a camera's frame would show the body, for each sample.
  std::vector<Placement> Expected(int camera) const;

 private:
  void Tie(std::span<const Fix> fixes);
  // May be called for several moments at once.
  using OnMoment = std::function<void(std::size_t index, const Gaussian& estimate)>;

  std::span<Moment> StretchFrom(std::size_t key);
  void Solve(const ViewSource& views, double reach_m, const OnMoment& on_moment);
  void RecoverMoments(std::span<const std::pair<Eigen::VectorXd, Eigen::MatrixXd>> ends, const OnMoment& on_moment);
  void AddUnseenDrift(std::span<Placed> placed) const;

  Problem problem_;
  std::vector<Moment> moments_;
  std::vector<double> agreements_;  // Of each moment's latest fix.
  std::vector<bool> is_crossed_;    // Likewise.
  std::vector<Key> keys_;
  bool holds_start_ = false;
};

}  // namespace driftless
