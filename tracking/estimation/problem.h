#pragma once

#include "tracking/estimation/chain.h"
#include "tracking/estimation/terms/outline.h"
#include "tracking/estimation/terms/priors.h"
#include "tracking/estimation/terms/shared_priors.h"

namespace driftless {

// All that is known of one actor, as one set of equations that moves along the take from key to key. A key is a moment
// that also holds the sensors' errors, and may have a view. The moments between two keys are eliminated first, as they
// touch few unknowns; then the earlier key is. Live, that is all. Offline, the steps are kept and taken back.
class Problem {
 public:
  // What one advance has eliminated.
  struct Step {
    Conditional key;
    std::optional<Conditional> mountings;  // If an epoch ended.
  };

  Problem(Body body, std::span<const Camera> cameras, const Cues& cues, Belief belief);

  // Forgets all evidence, and starts at a key. The values are where its terms are linearised.
  void Start(const Moment& first, const Corrections& corrections);
  // The same, but keeps all that is known of the body and the cameras.
  void Leap(const Moment& first);
  void Forget();
  // What the moments of a stretch say of its two ends. Several stretches may be swept at once.
  Chain Sweep(std::span<const Moment> stretch, std::vector<Conditional>& conditionals) const;
  // To the key at the end of `stretch`, whose first moment is the present key. The share `kept` of the evidence stays.
  Step Advance(std::span<const Moment> stretch, const Chain& swept, const Corrections& corrections, double kept);
  // To the present key. Points of the outline further off than `reach_m` have no say.
  void AddView(const View& view, double reach_m);

  // Holds the present key where it is along the floor, for a stage that has no other origin.
  void HoldPlace();
  // Changes the cameras, whose unknowns then start from there. A Start() must follow.
  void Recalibrate(const Eigen::VectorXd& changes);
  void SetOthersEvidence(CameraEvidence evidence) { priors_.SetOthers(std::move(evidence)); }

  // For the present key and all that keys share.
  const Gaussian& Solve(bool with_covariance = false);
  // Returns to the key before. Gives the values of what the stretch's chain leaves open, and any covariance.
  std::pair<Eigen::VectorXd, Eigen::MatrixXd> StepBack(const Step& step);

  const TermSetting& setting() const { return setting_; }
  const Belief& belief() const { return belief_; }
  // At the present key.
  Corrections corrections() const;
  Placement hips() const;
  // As last solved. The sigmas need a covariance, and include the scale's.
  const Gaussian& estimate() const { return estimate_; }
  double scale() const { return estimate_.mean[Gaussian::kActor + ActorAt::kScale]; }
  // Of all cameras in turn.
  Eigen::VectorXd camera_changes() const { return estimate_.mean.tail(CameraAt::kSize * cameras_.size()); }
  // With the estimate, and its covariance if the camera came with one.
  CameraPath Estimated(int camera, const CameraPath& path) const;
  // What this actor alone shows of the cameras.
  CameraEvidence camera_evidence() const { return priors_.OfCameras(evidence_.first, evidence_.second); }
  Eigen::VectorXd Sigmas() const;
  // From 1 before any view, and halved by three different poses.
  double inexperience() const { return 1 / (1 + epoch_views_ / 3); }
  // How far a fit lets the body's parts be off, beside 1 for an uncorrected suit.
  double slack() const { return setting().cues.mounting ? std::lerp(kNoise.least_fit_slack, 1.0, inexperience()) : 1; }
  // By what share each correction moves a fit of the last view away.
  const Eigen::VectorXd& fit_shifts() const { return fit_shifts_; }

 private:
  int key_size() const { return MomentAt::kSize + KeySlots::kPlacementSize + wander_size_; }
  KeySlots SlotsOfKey(bool is_at_end) const;
  FewSlots SlotsBetween(const KeySlots& before, const KeySlots& after) const;
  void SetKey(const Moment& moment, const Corrections& corrections);
  void AddSensorWander(const KeySlots* before, double dt_s);
  void AddMountingBelief(Equations& equations, int first_correction_slot) const;
  void FindFitShifts(const Eigen::Vector3d& sight);
  void Reshape();

  Body body_;
  Belief belief_;
  HeightPrior height_;
  std::vector<Camera> cameras_;
  SharedPriors priors_;
  std::vector<OutlineTerm> outlines_;  // For each camera.
  int first_wander_, wander_size_;

  TermSetting setting_;
  Equations equations_;
  KeySlots slots_;
  double views_ = 0, epoch_views_ = 0;                      // Sums of their weights.
  std::pair<Gaussian::Matrix, Gaussian::Vector> evidence_;  // The estimate's equations, without their priors.
  Gaussian estimate_;
  Eigen::MatrixXd covariance_;  // Of all slots, or empty.
  Eigen::VectorXd fit_shifts_;
};

}  // namespace driftless
