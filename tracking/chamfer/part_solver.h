#pragma once

#include <Eigen/Geometry>
#include <array>

#include "cuda/contract/types.h"
#include "tracking/body/parts.h"

namespace driftless {

using PartVectors = std::array<Eigen::Vector3d, kPartCount>;

// A residual has a deviation of 8 mm, and stays the same along 10 cm of outline.
inline constexpr double kInformationPerMetre = 1 / (0.008 * 0.008 * 0.1);

// A measurement that may say nothing.
struct Evidence {
  double value = 0;
  double information = 0;  // The inverse of its variance.
};

struct PartPriors {
  double slack = 1;     // Scales how far the parts may be off.
  double margin_m = 0;  // By which every part is expected to look too thick.
};

// Gauss-Newton steps for the body's translation, its turn about the vertical and the suit's delay, in the camera's
// frame. The suit misplaces each part a little, and the actor is not as thick as the mesh, so each part also has a
// shift and a margin of its own, held by priors. Without them, a stout actor would be placed too near, and a thigh's
// many points would count as independent.
class PartSolver {
 public:
  // `centres` and `velocities` (which may be null) are in the body frame.
  PartSolver(const PartVectors& centres, const PartVectors* velocities, const Eigen::Quaterniond& camera_from_body,
             const Eigen::Vector3d& initial_translation, PartPriors priors = {});

  PartOffsets Offsets(float residual_scale) const;
  // `sums` were taken at Offsets().
  void Step(const OutlineSums& sums);

  Eigen::Vector3d translation() const { return unknowns_.head<3>(); }
  Eigen::Matrix3d translation_covariance() const { return covariance_.topLeftCorner<3, 3>(); }
  double turn_rad() const { return unknowns_[kTurn]; }
  Evidence TurnEvidence() const { return WithoutPrior(kTurn); }
  Evidence DelayEvidence() const { return WithoutPrior(kDelay); }

 private:
  static constexpr int kTurn = 3;
  static constexpr int kDelay = 4;
  using Vector5d = Eigen::Matrix<double, 5, 1>;
  using Matrix5d = Eigen::Matrix<double, 5, 5>;

  struct PartState {
    Eigen::Matrix<double, 4, 5> offset_from_unknowns;
    Eigen::Matrix4d prior_information;
    Eigen::Vector4d own_offset;  // Shift and margin.
  };

  static Vector5d PriorInformation();
  Evidence WithoutPrior(int unknown) const;

  std::array<PartState, kPartCount> parts_;
  double common_margin_m_;
  Vector5d initial_;
  Vector5d unknowns_;
  Matrix5d covariance_;
};

}  // namespace driftless
