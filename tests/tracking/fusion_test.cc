#include <functional>
#include <random>

#include "tests/motion/sample_clips.h"
#include "tracking/fusion/path_solver.h"

namespace driftless {
namespace {

using Eigen::Vector3d;
using Path = std::function<Vector3d(double)>;

constexpr double kHeading = 3.13;  // Noisy fixes fall on both sides of a half turn.
constexpr double kSuitRate = 100;
const Vector3d kCamera(0, 2, 8);

Vector3d Stroll(double t) { return {std::sin(t), 1 + 0.02 * std::sin(10 * t), 0.5 * t}; }

// Six seconds, seen along Z by a camera with 5 mm of noise across and 5 cm along.
struct Take {
  Take(const Path& true_path, const Path& suit_path, double seen_from = 0, double seen_until = 6) : truth(true_path) {
    for (int i = 0; i <= 6 * kSuitRate; ++i) {
      const double t = i / kSuitRate;
      SuitSample& sample =
          samples.emplace_back(SuitSample{.time = VideoTime(FromSeconds(t)), .dt_s = i > 0 ? 1 / kSuitRate : 0});
      sample.velocity = HeadingRotation(-kHeading) * (suit_path(t) - suit_path(t - 1 / kSuitRate)) * kSuitRate;
      // The body's own motion is what the suit reckons its root from.
      sample.drop_m = suit_path(t).y();
      sample.supports.fill({0, -sample.drop_m, 0});
      sample.support_velocities.fill(-sample.velocity);
    }
    std::mt19937 random(3);
    std::normal_distribution<double> normal;
    const Vector3d sigma(0.005, 0.005, 0.05);
    for (int i = static_cast<int>(30 * seen_from); i < 30 * seen_until; ++i) {
      const Vector3d noise = sigma.cwiseProduct(Vector3d::NullaryExpr([&] { return normal(random); }));
      const double heading = TurnBetween(0, kHeading + 0.03 * normal(random));
      fixes.push_back({VideoTime(FromSeconds(i / 30.0)),
                       {{truth(i / 30.0) + noise, heading}, sigma.cwiseAbs2().asDiagonal(), {heading, 1000}}});
    }
  }

  std::vector<Placement> Offline() const {
    std::vector<Placement> path;
    for (const Placed& placed : SolvePath(samples, WithoutOverturned(fixes), options).placed)
      path.push_back(placed.placement);
    return path;
  }

  // Each fix arrives `lateness_s` after its frame.
  std::vector<Placement> Causal(double lateness_s = 0) const {
    RootFilter filter(options);
    std::vector<Placement> path;
    auto fix = fixes.begin();
    for (const SuitSample& sample : samples) {
      filter.AddSample(sample);
      while (fix != fixes.end() && fix->time + FromSeconds(lateness_s) <= sample.time) filter.AddFix(*fix++);
      path.push_back(filter.Place().placement);
    }
    return path;
  }

  double WorstError(const std::vector<Placement>& path, double from_s = 0.5) const {
    double worst = 0;
    for (int i = static_cast<int>(from_s * kSuitRate); i < std::ssize(path); ++i) {
      worst = std::max(worst, (path[i].centre - truth(i / kSuitRate)).norm());
    }
    return worst;
  }

  Path truth;
  FusionOptions options{.camera_position = kCamera};
  std::vector<SuitSample> samples;
  std::vector<Fix> fixes;
};

// Single fixes are up to 15 cm off.
TEST(Fusion, BeatsBothTheDriftingSuitAndTheNoisyCamera) {
  const Take take(Stroll, [](double t) -> Vector3d { return Stroll(t) + t * Vector3d(0.05, 0, 0.04); });
  EXPECT_LT(take.WorstError(take.Offline()), 0.05);
  EXPECT_LT(take.WorstError(take.Causal()), 0.07);
  EXPECT_LT(take.WorstError(take.Causal(0.06)), 0.07);
  EXPECT_NEAR(TurnBetween(kHeading, take.Offline()[300].heading_rad), 0, 0.01);
}

TEST(Fusion, FollowsAJumpThatTheSuitMisses) {
  const auto leap = [](double t) -> Vector3d {
    const double flight = std::clamp(t - 3, 0.0, 0.5);
    return {2 * flight, 1 + 4.9 * flight * (0.5 - flight), 0};
  };
  const Take take(leap, [](double) { return Vector3d(0, 1, 0); });
  EXPECT_LT(take.WorstError(take.Offline()), 0.1);  // The suit is 1 m off.
}

TEST(Fusion, IgnoresALeapInTheSuitsRoot) {
  Take take(Stroll, Stroll);
  take.samples[300].velocity.y() += 0.5 * kSuitRate;
  EXPECT_LT(take.WorstError(take.Offline()), 0.04);
  EXPECT_LT(take.WorstError(take.Causal()), 0.07);
}

TEST(Fusion, ShrugsOffAWildFix) {
  Take take(Stroll, Stroll);
  take.fixes[90].fit.placement.centre.x() += 0.5;
  EXPECT_LT(take.WorstError(take.Offline()), 0.04);
  EXPECT_LT(take.WorstError(take.Causal()), 0.07);
}

TEST(Fusion, FollowsTheSuitBeforeAndAfterTheActorIsSeen) {
  const Take take(Stroll, Stroll, 2, 4);
  EXPECT_LT(take.WorstError(take.Offline(), 0), 0.1);
  EXPECT_LT(take.WorstError(take.Causal(), 3), 0.1);
}

TEST(Fusion, KeepsTheSuitsHeightThroughHardLandingsOutOfView) {
  const auto hop = [](double t) {
    return Vector3d(0, 1 + 0.3 * std::fmod(t, 0.5) / 0.5 * std::min(1.0, 20 * (0.5 - std::fmod(t, 0.5))), 0);
  };
  const auto hop_when_unseen = [&](double t) { return hop(std::max(t - 1.25, 0.0)); };
  const Take take(hop_when_unseen, hop_when_unseen, 0, 1);
  EXPECT_NEAR(take.Offline().back().centre.y(), hop_when_unseen(6).y(), 0.04);
  EXPECT_NEAR(take.Causal().back().centre.y(), hop_when_unseen(6).y(), 0.04);
}

TEST(Fusion, DropsFixesWhoseHeadingWasOverturned) {
  Take take(Stroll, Stroll);
  for (Fix& fix : std::span(take.fixes).first(30)) fix.fit.heading.value = fix.fit.placement.heading_rad += 2.5;
  EXPECT_NEAR(TurnBetween(kHeading, take.Offline()[50].heading_rad), 0, 0.02);
}

TEST(Fusion, DropsFixesThatFollowedSomeoneElse) {
  Take take(Stroll, Stroll);
  for (Fix& fix : std::span(take.fixes).subspan(60, 30)) fix.fit.placement.centre.x() += 2;
  take.fixes[60].is_fresh_start = take.fixes[90].is_fresh_start = take.fixes[90].is_other_person = true;
  EXPECT_LT(take.WorstError(take.Offline()), 0.05);
}

TEST(Fusion, KeepsWhatCameBeforeABriefSpellOnSomeoneElse) {
  Take take(Stroll, Stroll);
  for (Fix& fix : take.fixes) fix.fit.agreement = 0.75;
  for (Fix& fix : std::span(take.fixes).subspan(60, 5)) {
    fix.fit.agreement = 0.4;
    fix.is_tentative = true;
  }
  take.fixes[60].is_fresh_start = take.fixes[65].is_fresh_start = take.fixes[65].is_other_person = true;
  EXPECT_EQ(WithoutOverturned(take.fixes).size(), take.fixes.size() - 5);
}

TEST(Fusion, DoubtsATentativeFindAndDropsItIfItCameToNothing) {
  Take take(Stroll, Stroll);
  for (Fix& fix : take.fixes) fix.fit.agreement = 0.75;
  for (Fix& fix : std::span(take.fixes).first(20)) {
    fix.fit.placement.centre.x() += 2;
    fix.fit.agreement = 0.5;
    fix.is_tentative = true;
  }
  take.fixes[20].is_fresh_start = true;
  EXPECT_LT(take.WorstError(take.Offline(), 0), 0.07);

  RootFilter filter(take.options);
  filter.AddSample(take.samples[0]);
  filter.AddFix(take.fixes[0]);
  EXPECT_GT(filter.Place().status.covariance(0, 0), 0.5);
}

// As an actor goes behind something, the last fixes are dragged away. Keeping that speed would end 4 m off.
TEST(Fusion, DoesNotRunAwayAfterBadLastFixes) {
  Take take(Stroll, Stroll, 0, 2);
  for (int i = 1; i <= 10; ++i) take.fixes[49 + i].fit.placement.centre.x() += 0.03 * i;
  EXPECT_LT(take.WorstError(take.Offline()), 0.8);
  EXPECT_LT(take.WorstError(take.Causal()), 1.2);
}

TEST(Fusion, PlacesASingleSample) {
  const Take take(Stroll, Stroll);
  const SolvedPath path = SolvePath(std::span(take.samples).first(1), std::span(take.fixes).first(1), take.options);
  EXPECT_THAT(path.placed.at(0).placement.centre, IsWithin(0.001, take.fixes[0].fit.placement.centre));
}

TEST(Fusion, TheFloorTellsTheActorsSize) {
  Take take(Stroll, [](double t) -> Vector3d { return Stroll(t) / 1.02; });
  for (Fix& fix : take.fixes) fix.fit.placement.centre = kCamera + (fix.fit.placement.centre - kCamera) / 1.02;
  EXPECT_LT(take.WorstError(take.Offline()), 0.08);
  take.options.cues.floor = false;
  EXPECT_GT(take.WorstError(take.Offline()), 0.12);
}

TEST(Fusion, TheFloorYieldsOnAPlatform) {
  const Take take([](double t) -> Vector3d { return Stroll(t) + Vector3d(0, 0.15, 0); }, Stroll);
  EXPECT_LT(take.WorstError(take.Offline()), 0.04);
  EXPECT_LT(take.WorstError(take.Causal()), 0.07);
}

TEST(Fusion, RestingFeetHoldTheBodyOnAnyLevelButYieldToASlide) {
  Take take([](double t) -> Vector3d { return Stroll(t) + Vector3d(0, 0.6, 0); }, Stroll, 0, 3);
  take.options.cues.suit_root = false;
  EXPECT_LT(take.WorstError(take.Offline()), 0.1);
  take.options.cues.contacts = false;
  EXPECT_GT(take.WorstError(take.Offline()), 0.5);

  const Take slide(Stroll, [](double t) { return Vector3d(0, Stroll(t).y(), 0); });
  EXPECT_LT(slide.WorstError(slide.Offline()), 0.07);
}

TEST(Fusion, FreeFallSteadiesTheDepthOfAJump) {
  const auto hops = [](double t) -> Vector3d {
    const double flight = std::min(std::fmod(t, 1), 0.8);
    return {0, 1 + 4.9 * flight * (0.8 - flight), 0};
  };
  Take take(hops, [](double) { return Vector3d(0, 1, 0); });
  const auto depth_error = [&] {
    double squares = 0;
    for (const Placement& placement : take.Offline()) squares += std::pow(placement.centre.z(), 2);
    return squares;
  };
  const double with_free_fall = depth_error();
  take.options.cues.free_fall = false;
  EXPECT_LT(with_free_fall, 0.95 * depth_error());
}

}  // namespace
}  // namespace driftless
