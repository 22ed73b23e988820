#include "tracking/body/suit_epochs.h"

#include <algorithm>

#include "base/numeric.h"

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
constexpr double kMostAcceleration = 20;  // Of most bones meanwhile, in radians a second squared.
// Across a longer gap between live poses, a body can do anything.
constexpr double kLongestGapS = 0.06;
constexpr double kGapOverStep = 2.5;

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

void EpochFinder::ResumeAt(const Pose& now) {
  if (before_.empty()) since_leap_s_ = kLongestLeapS;
  before_ = now;
  ordinary_ = none_ = StepsBetween(humanoid_, now, now);
  ordinary_dt_s_ = held_s_ = 0;
  has_just_leapt_ = false;
}

bool EpochFinder::Leaps(const Pose& now, double dt_s) const {
  return IsLeap(StepsBetween(humanoid_, before_, now), dt_s);
}

bool EpochFinder::IsLeap(const Steps& steps, double dt_s) const {
  if (ordinary_dt_s_ == 0 || dt_s > std::max(kLongestGapS, kGapOverStep * ordinary_dt_s_)) return false;
  const double held_s = std::min(held_s_, kLongestHoldS);
  const double reach_rad = MedianAngleRad(ordinary_, none_) * (dt_s + held_s) / ordinary_dt_s_;
  return MedianAngleRad(steps, ordinary_) >
         std::max({kLeastLeapRad, kLeapOverUsual * usual_rad_, kLeapOverStep * reach_rad}) +
             kMostAcceleration * held_s * held_s / 2;
}

bool EpochFinder::Add(const Pose& now, double dt_s) {
  if (before_.empty()) {
    ResumeAt(now);
    return false;
  }
  Steps steps = StepsBetween(humanoid_, before_, now);
  since_leap_s_ += dt_s;
  const double surprise_rad = ordinary_dt_s_ == 0 ? usual_rad_ : MedianAngleRad(steps, ordinary_);
  const bool goes_on = has_just_leapt_ && since_leap_s_ < kLongestLeapS;
  has_just_leapt_ = (goes_on || since_leap_s_ >= kShortestEpochS) && IsLeap(steps, dt_s);
  held_s_ = MedianAngleRad(steps, none_) < kHeldRad ? held_s_ + dt_s : 0;
  if (ordinary_dt_s_ == 0) ordinary_dt_s_ = dt_s;
  if (has_just_leapt_) {
    UndoLeap(now, CommonHeadingRad(steps, ordinary_));
    if (!goes_on) since_leap_s_ = 0;
  } else if (held_s_ == 0) {
    usual_rad_ = std::lerp(usual_rad_, surprise_rad, std::min(dt_s / kUsualMemoryS, 1.0));
    ordinary_ = std::move(steps);
    ordinary_dt_s_ = dt_s;
  }
  before_ = now;
  return has_just_leapt_;
}

void EpochFinder::UndoLeap(const Pose& now, double heading_rad) {
  const int hips = humanoid_[Role::kHips];
  const Eigen::Quaterniond back = HeadingRotation(-heading_rad);
  Eigen::Vector3d shift = before_[hips].translation - back * now[hips].translation;
  shift.y() = 0;
  steady_from_reported_ = steady_from_reported_ * Rigid3d{back, shift};
}

std::vector<SuitEpoch> FindEpochs(const SuitRecording& suit) {
  std::vector<SuitEpoch> epochs = {{suit.first_motion_frame}};
  EpochFinder finder(suit.humanoid);
  Pose pose;
  for (int frame = suit.first_motion_frame; frame < suit.clip.frame_count(); ++frame) {
    suit.clip.GetPose(frame, pose);
    if (finder.Add(WorldPoses(suit.clip.skeleton(), pose), suit.clip.frame_time_s()))
      epochs.push_back({frame, finder.steady_from_reported()});
  }
  return epochs;
}

}  // namespace driftless
