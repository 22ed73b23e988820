#include "tracking/body/suit_epochs.h"

#include <algorithm>

#include "motion/median.h"

namespace driftless {
namespace {

constexpr double kLeastLeapRad = ToRadians(3);
constexpr double kLeapOverUsual = 8;  // Beside how much the bones' steps have lately changed from frame to frame.
constexpr double kLeapOverStep = 3;   // Beside the steps before, so that a dropped frame is none.
constexpr double kUsualMemoryS = 0.3;
constexpr double kShortestEpochS = 1;

using Steps = std::vector<Eigen::Quaterniond>;

// The turn about the vertical that the bones' surprises have in common.
double CommonHeadingRad(const Steps& steps, const Steps& expected) {
  Eigen::Vector2d sum = Eigen::Vector2d::Zero();
  for (std::size_t bone = 0; bone < steps.size(); ++bone) {
    const Eigen::Vector3d forward = steps[bone] * expected[bone].conjugate() * Eigen::Vector3d::UnitZ();
    sum += Eigen::Vector2d(forward.x(), forward.z());
  }
  return std::atan2(sum.x(), sum.y());
}

}  // namespace

std::vector<SuitEpoch> FindEpochs(const SuitRecording& suit) {
  const Clip& clip = suit.clip;
  const int hips = suit.humanoid[Role::kHips];
  std::vector<SuitEpoch> epochs = {{suit.first_motion_frame}};
  Pose pose, before;
  Steps last_steps;
  double usual_rad = 0;
  for (int frame = suit.first_motion_frame; frame < clip.frame_count(); ++frame) {
    clip.GetPose(frame, pose);
    Pose now = WorldPoses(clip.skeleton(), pose);
    Steps steps;
    for (const int joint : suit.humanoid.joints) {
      if (joint != Humanoid::kAbsent && !before.empty())
        steps.push_back(now[joint].rotation * before[joint].rotation.conjugate());
    }
    std::vector<double> surprises, sizes;
    for (std::size_t bone = 0; bone < last_steps.size(); ++bone) {
      surprises.push_back(steps[bone].angularDistance(last_steps[bone]));
      sizes.push_back(last_steps[bone].angularDistance(Eigen::Quaterniond::Identity()));
    }
    const double surprise_rad = surprises.empty() ? 0 : Median(surprises);
    if ((frame - epochs.back().first_frame) * clip.frame_time_s() >= kShortestEpochS && !sizes.empty() &&
        surprise_rad > std::max({kLeastLeapRad, kLeapOverUsual * usual_rad, kLeapOverStep * Median(sizes)})) {
      const Eigen::Quaterniond back = HeadingRotation(-CommonHeadingRad(steps, last_steps));
      Eigen::Vector3d shift = before[hips].translation - back * now[hips].translation;
      shift.y() = 0;
      epochs.push_back({frame, epochs.back().steady_from_reported * Rigid3d{back, shift}});
    }
    usual_rad = std::lerp(usual_rad, surprise_rad, std::min(clip.frame_time_s() / kUsualMemoryS, 1.0));
    before = std::move(now);
    last_steps = std::move(steps);
  }
  return epochs;
}

}  // namespace driftless
