#pragma once

#include "tracking/estimation/belief.h"
#include "tracking/estimation/terms/term.h"

namespace driftless {

// Of a camera that has none of its own.
CameraCovariance BoardCovariance();

// Normal equations in all cameras' unknowns.
struct CameraEvidence {
  Eigen::MatrixXd information;
  Eigen::VectorXd right;
};

// What is believed of the unknowns that all moments share. Usually the suit's skeleton has the actor's size, and each
// camera is as calibrated. But one of these may be far off, so the prior is a mixture.
class SharedPriors {
 public:
  SharedPriors(std::span<const Camera> cameras, const Belief& belief);

  // The cameras have been changed by this much, so that their unknowns start from there.
  void Recalibrate(const Eigen::VectorXd& changes);
  // What other actors show of the same cameras.
  void SetOthers(CameraEvidence evidence) { others_ = std::move(evidence); }

  // The equations are of a moment and the shared unknowns. Each case counts by how well it explains them.
  void Solve(const Gaussian::Matrix& information, const Gaussian::Vector& right, Gaussian& estimate) const;
  // What those equations alone say of the cameras.
  CameraEvidence OfCameras(Gaussian::Matrix information, Gaussian::Vector right) const;

 private:
  struct Case {
    Eigen::MatrixXd information;
    double log_weight;  // Its odds, and the height of its peak.
  };

  Eigen::VectorXd mean_;
  std::vector<Case> cases_;
  CameraEvidence others_;
};

}  // namespace driftless
