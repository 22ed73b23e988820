#include "tracking/body/suit_epochs.h"

#include <algorithm>

#include "motion/median.h"

namespace driftless {
namespace {

constexpr double kLeastLeapRad = ToRadians(3);
constexpr double kLeapOverUsual = 8;  // Beside how much the bones' steps have lately changed from frame to frame.
constexpr double kLeapOverStep = 3;   // Beside the steps before, so that a dropped frame is none.
constexpr double kUsualMemoryS = 0.3;
constexpr double kLongestLeapS = 0.3;  // An exporter may spread one over several frames.
constexpr double kShortestEpochS = 1;
// A suit that has lost its link repeats a pose, and then catches up.
constexpr double kHeldRad = 1e-5;
constexpr double kLongestHoldS = 0.3;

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

Steps StepsBetween(const Humanoid& humanoid, const Pose& before, const Pose& now) {
  Steps steps;
  for (const int joint : humanoid.joints) {
    if (joint != Humanoid::kAbsent) steps.push_back(now[joint].rotation * before[joint].rotation.conjugate());
  }
  return steps;
}

double MedianAngleRad(const Steps& steps, const Steps& others) {
  std::vector<double> angles(steps.size());
  std::ranges::transform(steps, others, angles.begin(),
                         [](const auto& a, const auto& b) { return a.angularDistance(b); });
  return Median(angles);
}

}  // namespace

std::vector<SuitEpoch> FindEpochs(const SuitRecording& suit) {
  const Clip& clip = suit.clip;
  const int hips = suit.humanoid[Role::kHips];
  const double dt_s = clip.frame_time_s();
  const auto world_pose = [&](int frame) {
    Pose pose;
    clip.GetPose(frame, pose);
    return WorldPoses(clip.skeleton(), pose);
  };
  std::vector<SuitEpoch> epochs = {{suit.first_motion_frame}};
  Pose before = world_pose(suit.first_motion_frame);
  const Steps none = StepsBetween(suit.humanoid, before, before);
  Steps ordinary = none;
  double usual_rad = 0, held_s = 0, since_leap_s = kLongestLeapS;
  for (int frame = suit.first_motion_frame + 1; frame < clip.frame_count(); ++frame) {
    Pose now = world_pose(frame);
    Steps steps = StepsBetween(suit.humanoid, before, now);
    since_leap_s += dt_s;
    const double surprise_rad = MedianAngleRad(steps, ordinary);
    const double reach_rad = MedianAngleRad(ordinary, none) * (1 + std::min(held_s, kLongestHoldS) / dt_s);
    const bool goes_on = epochs.back().first_frame == frame - 1 && since_leap_s < kLongestLeapS;
    held_s = MedianAngleRad(steps, none) < kHeldRad ? held_s + dt_s : 0;
    if ((goes_on || since_leap_s >= kShortestEpochS) &&
        surprise_rad > std::max({kLeastLeapRad, kLeapOverUsual * usual_rad, kLeapOverStep * reach_rad})) {
      const Eigen::Quaterniond back = HeadingRotation(-CommonHeadingRad(steps, ordinary));
      Eigen::Vector3d shift = before[hips].translation - back * now[hips].translation;
      shift.y() = 0;
      epochs.push_back({frame, epochs.back().steady_from_reported * Rigid3d{back, shift}});
      if (!goes_on) since_leap_s = 0;
    } else if (held_s == 0) {
      usual_rad = std::lerp(usual_rad, surprise_rad, std::min(dt_s / kUsualMemoryS, 1.0));
      ordinary = std::move(steps);
    }
    before = std::move(now);
  }
  return epochs;
}

}  // namespace driftless
