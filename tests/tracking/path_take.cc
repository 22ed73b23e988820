#include "tests/tracking/path_take.h"

#include <random>

#include "tests/tracking/stage.h"
#include "tracking/estimation/false_fixes.h"

namespace driftless {

PathTake::PathTake(Path true_path, const Path& suit_path, double length_s)
    : truth(std::move(true_path)), body(AsSuit(WalkingClip())) {
  PosedBody standing{.parent_from_joint = AsSuit(WalkingClip()).standing_pose};
  body.Apply(standing);
  drop_m = standing.Drop();
  for (int index = 0; index <= length_s * kSuitRate; ++index) {
    const double time_s = index / kSuitRate;
    ReportedPose& reported = poses.emplace_back(ReportedPose{.time = VideoTime(FromSeconds(time_s)),
                                                             .dt_s = index > 0 ? 1 / kSuitRate : 0,
                                                             .pose = standing.parent_from_joint});
    reported.pose[0].translation += HeadingRotation(-kHeading) * suit_path(time_s);
  }
  for (const double turn_deg : {0, 90}) {
    const Rigid3d stage_from_camera =
        Rigid3d{HeadingRotation(ToRadians(turn_deg))} * Rigid3d{TurnDegrees(180, Eigen::Vector3d::UnitX()), {0, 2, 8}};
    cameras.emplace_back(WideCamera()).camera_from_stage = stage_from_camera.Inverse();
  }
}

PathTake& PathTake::Film(double from_s, double until_s, int camera) {
  std::mt19937 random(3 + camera);
  std::normal_distribution<double> normal;
  const Eigen::Vector3d sigma = camera == 0 ? Eigen::Vector3d(0.005, 0.005, 0.05) : Eigen::Vector3d(0.05, 0.005, 0.005);
  until_s = std::min(until_s, ToSeconds(poses.back().time.time_since_epoch()));
  for (int frame = static_cast<int>(kCameraRate * from_s); frame < kCameraRate * until_s; ++frame) {
    const double time_s = frame / kCameraRate;
    const Eigen::Vector3d noise = sigma.cwiseProduct(Eigen::Vector3d::NullaryExpr([&] { return normal(random); }));
    const double heading = TurnBetween(0, kHeading + 0.03 * normal(random));
    const Placement placement{truth(time_s) + Eigen::Vector3d(0, drop_m, 0) + noise, heading};
    fixes.push_back({.time = VideoTime(FromSeconds(time_s)),
                     .fit = {placement, sigma.cwiseAbs2().asDiagonal(), {heading, 1000}, 0.75},
                     .camera = camera});
  }
  std::ranges::stable_sort(fixes, {}, &Fix::time);
  return *this;
}

std::vector<SuitSample> PathTake::Samples() const {
  SuitSampler sampler(cues);
  std::vector<SuitSample> samples(poses.size());
  std::ranges::transform(poses, samples.begin(),
                         [&](const ReportedPose& pose) { return sampler.Sample(body, body.NoCorrections(), pose); });
  return samples;
}

std::vector<Placed> PathTake::Offline() const {
  const Belief belief = UsualBelief(body, cues, true);
  WholeTake take(Problem(body, cameras, cues, belief), Samples(), WithoutOverturned(fixes), {},
                 [&](VideoTime) { return belief.mean; });
  take.Refresh(Samples(), WithoutOverturned(fixes));
  for (int step = 0; step < 4; ++step) take.Improve({}, 0);
  return take.Finish({}, 0);
}

std::vector<Placed> PathTake::Causal(double lateness_s) const {
  SlidingWindow window(body, cameras, cues, UsualBelief(body, cues, true));
  const Lesson lesson{body.NoCorrections(), window.problem().fit_shifts(), 0};
  PosePlacer placer(window.problem().setting(), lesson);
  std::vector<Placed> path;
  auto fix = fixes.begin();
  for (const ReportedPose& pose : poses) {
    placer.Add(body, pose);
    if (window.Add(placer.moment())) placer.Revise(window.predictor(), lesson);
    for (; fix != fixes.end() && fix->time + FromSeconds(lateness_s) <= pose.time; ++fix) {
      window.AddFix(*fix, placer.Predict(fix->camera, fix->time));
      placer.Revise(window.predictor(), *fix);
    }
    path.push_back(placer.Place());
  }
  return path;
}

Eigen::Vector3d PathTake::TrueCentre(int sample) const {
  return truth(sample / kSuitRate) + Eigen::Vector3d(0, drop_m, 0);
}

double PathTake::WorstError(const std::vector<Placed>& path, double from_s) const {
  double worst = 0;
  for (int index = static_cast<int>(from_s * kSuitRate); index < std::ssize(path); ++index) {
    const double error = (path[index].placement.centre - TrueCentre(index)).norm();
    if (!(error <= worst)) worst = std::isnan(error) ? HUGE_VAL : error;
  }
  return worst;
}

}  // namespace driftless
