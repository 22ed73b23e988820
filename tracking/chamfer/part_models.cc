#include "tracking/chamfer/part_models.h"

#include "tracking/chamfer/float3.h"

namespace driftless {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

constexpr double kPelvisShiftSigmaM = 0.008;
constexpr double kMountingSigmaRad = 0.05;
constexpr double kBoneLengthSigma = 0.015;
constexpr double kMarginSigmaM = 0.016;

// Only to keep a step finite where the picture says nothing.
constexpr std::array<double, kUnknowns> kPriorSigmas = {1, 1, 1, 0.12};

// A sensor's error swings the bone's end sideways much more than a wrong length moves it lengthwise.
Matrix3d BoneCovariance(const Vector3d& bone) {
  const Matrix3d along = bone * bone.transpose();
  return kMountingSigmaRad * kMountingSigmaRad * (bone.squaredNorm() * Matrix3d::Identity() - along) +
         kBoneLengthSigma * kBoneLengthSigma * along;
}

double PriorInformation(int unknown) { return 1 / (kPriorSigmas[unknown] * kPriorSigmas[unknown]); }

template <int kRows, int kColumns>
auto AsEigen(Matrix<kRows, kColumns>& matrix) {
  return Eigen::Map<Eigen::Matrix<double, kRows, kColumns, Eigen::RowMajor>>(&matrix.at[0][0]);
}

}  // namespace

void ModelParts(const PartVectors& centres, const Eigen::Quaterniond& camera_from_body, PartPriors priors,
                FitTerms& terms) {
  for (int unknown = 0; unknown < kUnknowns; ++unknown) terms.prior_information[unknown] = PriorInformation(unknown);

  std::array<Matrix3d, kPartCount> shift_covariances;
  shift_covariances[kPelvis] = kPelvisShiftSigmaM * kPelvisShiftSigmaM * Matrix3d::Identity();
  for (int part = 0; part < kPartCount; ++part) {
    const Part parent = kPartFacts[part].parent;
    shift_covariances[part] =
        shift_covariances[parent] + BoneCovariance(camera_from_body * (centres[part] - centres[parent]));

    PartModel& model = terms.parts[part] = {.usual = {.margin = static_cast<float>(priors.margin_m)}};
    auto information = AsEigen(model.own_information);
    information.topLeftCorner<3, 3>() = shift_covariances[part].inverse();
    information(3, 3) = 1 / (kMarginSigmaM * kMarginSigmaM);
    information /= priors.slack * priors.slack;
    auto shift = AsEigen(model.offset_from_unknowns);
    shift.topLeftCorner<3, 3>().setIdentity();
    shift.col(kTurnUnknown).head<3>() = camera_from_body * Vector3d::UnitY().cross(centres[part]);
  }
}

void PlaceProbes(const PosedBody& posed, const Rigid3d& camera_from_body, Probes& probes) {
  // Half a foot is what the end of a trouser leg looks like.
  probes.whole_parts = 1U << kLeftFoot | 1U << kRightFoot;
  probes.count = std::min(static_cast<int>(posed.spheres.size()), kMaxProbes);
  for (int index = 0; index < probes.count; ++index) {
    const Sphere& sphere = posed.spheres[index];
    probes.points[index] = {ToFloat3(camera_from_body * sphere.centre), sphere.part};
  }
}

Evidence TurnWithoutPrior(const Estimate& estimate) {
  const double prior = PriorInformation(kTurnUnknown);
  const double information = 1 / estimate.covariance.at[kTurnUnknown][kTurnUnknown] - prior;
  if (!(information > 1e-3 * prior)) return {};
  return {estimate.unknowns.at[kTurnUnknown][0] * (information + prior) / information, information};
}

}  // namespace driftless
