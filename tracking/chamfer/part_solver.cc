#include "tracking/chamfer/part_solver.h"

#include "tracking/body/float3.h"

namespace driftless {
namespace {

using Eigen::Matrix3d;
using Eigen::Matrix4d;
using Eigen::Vector3d;
using Eigen::Vector4d;

constexpr double kPelvisShiftSigmaM = 0.008;
constexpr double kMountingSigmaRad = 0.05;
constexpr double kBoneLengthSigma = 0.015;
constexpr double kMarginSigmaM = 0.01;

// Only to keep a step finite where the picture says nothing.
constexpr double kTranslationSigmaM = 1;
constexpr double kTurnSigmaRad = 0.12;
constexpr double kDelaySigmaS = 0.04;

// A sensor's error swings the bone's end sideways much more than a wrong length moves it lengthwise.
Matrix3d BoneCovariance(const Vector3d& bone) {
  const Matrix3d along = bone * bone.transpose();
  return kMountingSigmaRad * kMountingSigmaRad * (bone.squaredNorm() * Matrix3d::Identity() - along) +
         kBoneLengthSigma * kBoneLengthSigma * along;
}

Matrix4d Hessian(const PartSums& sums) {
  Matrix4d hessian;
  int entry = 0;
  for (int i = 0; i < 4; ++i) {
    for (int j = i; j < 4; ++j) hessian(i, j) = hessian(j, i) = kInformationPerMetre * sums.hessian[entry++];
  }
  return hessian;
}

}  // namespace

PartSolver::PartSolver(const PartVectors& centres, const PartVectors* velocities,
                       const Eigen::Quaterniond& camera_from_body, const Vector3d& initial_translation,
                       PartPriors priors)
    : common_margin_m_(priors.margin_m) {
  initial_ << initial_translation, 0, 0;
  unknowns_ = initial_;
  covariance_ = PriorInformation().cwiseInverse().asDiagonal();

  std::array<Matrix3d, kPartCount> shift_covariances;
  shift_covariances[kPelvis] = kPelvisShiftSigmaM * kPelvisShiftSigmaM * Matrix3d::Identity();
  for (int part = 0; part < kPartCount; ++part) {
    const Part parent = kPartFacts[part].parent;
    shift_covariances[part] =
        shift_covariances[parent] + BoneCovariance(camera_from_body * (centres[part] - centres[parent]));

    PartState& state = parts_[part];
    state.own_offset.setZero();
    state.prior_information.setZero();
    state.prior_information.topLeftCorner<3, 3>() = shift_covariances[part].inverse();
    state.prior_information(3, 3) = 1 / (kMarginSigmaM * kMarginSigmaM);
    state.prior_information /= priors.slack * priors.slack;
    state.offset_from_unknowns.setZero();
    state.offset_from_unknowns.topLeftCorner<3, 3>().setIdentity();
    state.offset_from_unknowns.col(kTurn).head<3>() = camera_from_body * Vector3d::UnitY().cross(centres[part]);
    if (velocities != nullptr)
      state.offset_from_unknowns.col(kDelay).head<3>() = camera_from_body * (*velocities)[part];
  }
}

PartSolver::Vector5d PartSolver::PriorInformation() {
  return Vector5d(kTranslationSigmaM, kTranslationSigmaM, kTranslationSigmaM, kTurnSigmaRad, kDelaySigmaS)
      .cwiseAbs2()
      .cwiseInverse();
}

PartOffsets PartSolver::Offsets(float residual_scale) const {
  PartOffsets offsets{.residual_scale = residual_scale};
  for (int part = 0; part < kPartCount; ++part) {
    const Vector4d offset = parts_[part].offset_from_unknowns * unknowns_ + parts_[part].own_offset;
    offsets.parts[part] = {ToFloat3(offset.head<3>()), static_cast<float>(offset[3] + common_margin_m_)};
  }
  return offsets;
}

void PartSolver::Step(const OutlineSums& sums) {
  // Each part's own step is `at_rest - coupling * step`; substituting that leaves five unknowns (a Schur complement).
  std::array<Vector4d, kPartCount> at_rest;
  std::array<Eigen::Matrix<double, 4, 5>, kPartCount> coupling;
  Matrix5d information = PriorInformation().asDiagonal();
  Vector5d gradient = information * (unknowns_ - initial_);
  for (int part = 0; part < kPartCount; ++part) {
    const PartState& state = parts_[part];
    const Matrix4d hessian = Hessian(sums.parts[part]);
    const Vector4d part_gradient = kInformationPerMetre * Eigen::Vector4f(sums.parts[part].gradient).cast<double>();
    const Matrix4d own_covariance = (hessian + state.prior_information).inverse();
    at_rest[part] = -own_covariance * (part_gradient + state.prior_information * state.own_offset);
    coupling[part] = own_covariance * hessian * state.offset_from_unknowns;
    information += state.offset_from_unknowns.transpose() * hessian * (state.offset_from_unknowns - coupling[part]);
    gradient += state.offset_from_unknowns.transpose() * (part_gradient + hessian * at_rest[part]);
  }

  covariance_ = information.inverse();
  const Vector5d step = -covariance_ * gradient;
  unknowns_ += step;
  for (int part = 0; part < kPartCount; ++part) parts_[part].own_offset += at_rest[part] - coupling[part] * step;
}

Evidence PartSolver::WithoutPrior(int unknown) const {
  const double prior = PriorInformation()[unknown];
  const double information = 1 / covariance_(unknown, unknown) - prior;
  if (!(information > 1e-3 * prior)) return {};
  return {unknowns_[unknown] * (information + prior) / information, information};
}

}  // namespace driftless
