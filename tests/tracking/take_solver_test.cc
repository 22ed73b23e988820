// The whole problem, on drawn silhouettes of a body that differs in a known way from what the suit says.

#include "tracking/take_solver.h"

#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/estimation/profile.h"

namespace driftless {
namespace {

class DrawnTake : public testing::Test {
 protected:
  static constexpr int kFrames = 360, kFramesApart = 6;  // Of the suit's 60 a second.

  // Turns about twice, with the left thigh lifted, or on hands and knees.
  static SuitRecording Turning(bool kneels) {
    Clip clip = StillClip(PersonSkeleton(), kFrames);
    const Skeleton& skeleton = clip.skeleton();
    Pose pose = ZeroPose(skeleton);
    const auto bend = [&](const char* joint, double angle_deg, const Eigen::Vector3d& axis = Eigen::Vector3d::UnitX()) {
      pose[JointNamed(skeleton, joint)].rotation = TurnDegrees(angle_deg, axis);
    };
    bend("LeftUpLeg", kneels ? -80 : -70);
    bend("LeftLeg", kneels ? 125 : 70);
    if (kneels) {
      bend("RightUpLeg", -80);
      bend("RightLeg", 125);
    }
    for (int frame = 0; frame < kFrames; ++frame) {
      pose[0] = {HeadingRotation(ToRadians(2 * frame)) * TurnDegrees(kneels ? 80 : 0, Eigen::Vector3d::UnitX()),
                 {0.002 * frame, 1, 0}};
      clip.SetPose(frame, pose);
    }
    SuitRecording suit = AsSuit(LopsidedClip());
    suit.clip = clip;
    suit.first_motion_frame = 0;
    return suit;
  }

  // Returns the centre's mean error.
  double Solve() {
    Performance truth(suit_, Coverage::kWholeBody);
    Belief belief = UsualBelief(truth.body(), cues_, true);
    belief.mean.values[Corrections::kMaskBias] = 0;
    if (height_m_) ApplyHeight(*height_m_, belief);
    std::vector<TimedCorrections> errors = {{truth.start(), belief.mean}, {truth.end(), belief.mean}};
    errors.back().corrections.values[belief.mean.WanderAt(Thigh(truth.body())) + 1] = thigh_drift_rad_;
    truth.Correct(errors);
    ApplyScale(scale_, truth);
    Camera true_camera = camera_;
    true_camera.camera_from_stage = camera_.camera_from_stage * Rigid3d{.translation = {0, -camera_rise_m_, 0}};

    FirstPass pass{Performance(suit_, Coverage::kWholeBody)};
    pass.performance.Correct({{truth.start(), belief.mean}});
    const OutlineFitter fitter(camera_, truth.body(), MakeCpuBackend());
    std::vector<Eigen::Vector3d> centres;
    PosedBody posed;
    for (int frame = 0; frame < kFrames; frame += kFramesApart) {
      const SuitTime time = suit_.clip.TimeOf(frame);
      truth.PoseAt(time, posed);
      const double lowest =
          std::ranges::min(SkinnedVertices(truth.body(), posed), {}, [](auto it) { return it.y(); }).y();
      const Placement placement{{posed.centre_in_suit.x(), platform_m_ - lowest, posed.centre_in_suit.z()}};
      centres.push_back(placement.centre);
      const Placement seen{camera_.PositionOnStage() +
                           (placement.centre - true_camera.PositionOnStage()) / (1 + scale_)};
      const Mask mask =
          MaskOf(Photograph(true_camera, truth.body(), posed, placement), fitter.WindowAround(posed, seen, {}));
      const Fix fix{.time = TimeOffset().ToVideo(time),
                    .fit = {seen, 4e-4 * Eigen::Matrix3d::Identity(), {0, 1000}, 0.8},
                    .is_taught = true};
      pass.sightings.push_back({fix.time, PackedMask(mask), fix});
    }
    TakeSolver solver(std::move(pass), {{camera_}}, cues_, belief, false);
    TakeSolver::Refine({&solver, 1}, MakeCpuBackend, [](double) {});
    solution_ = std::move(solver).Finish(0);
    double sum = 0;
    for (std::size_t index = 0; index < centres.size(); ++index)
      sum += (solution_->motion.path[index * kFramesApart].centre - centres[index]).norm();
    return sum / static_cast<double>(centres.size());
  }

  static Mask MaskOf(const Frame& picture, const Window& window) {
    Mask mask;
    mask.Resize(window);
    const PlaneView luma = picture.view().planes[0];
    for (int index = 0; index < window.width * window.height; ++index) {
      const Eigen::Vector2i pixel =
          window.PixelOf(Eigen::Vector2i(index % window.width, index / window.width).cast<double>()).cast<int>();
      mask.cells[index] = luma.data[pixel.y() * luma.stride + pixel.x()] < 95 ? 1 : 0;
    }
    return mask;
  }
  static int Thigh(const Body& body) { return body.SensorOf(JointNamed(body.skeleton(), "LeftUpLeg")); }

  const Camera camera_ = WideCamera();
  SuitRecording suit_ = Turning(false);
  Cues cues_;
  double scale_ = 0, platform_m_ = 0, camera_rise_m_ = 0, thigh_drift_rad_ = 0;
  std::optional<double> height_m_;
  std::optional<Solution> solution_;
};

TEST_F(DrawnTake, TheFloorTellsTheActorsSize) {
  scale_ = -0.05;
  EXPECT_LT(Solve(), 0.04);
  EXPECT_NEAR(solution_->performance.HeightM(), 0.95 * suit_.height_m, 0.015);
  cues_.floor = false;
  EXPECT_GT(Solve(), 0.2);
}

TEST_F(DrawnTake, SoDoesItForAnActorWhoIsLargerThanTheSuitSays) {
  scale_ = 0.035;
  EXPECT_LT(Solve(), 0.05);
}

TEST_F(DrawnTake, KneesShowTheFloorAsSolesDo) {
  suit_ = Turning(true);
  scale_ = -0.05;
  EXPECT_LT(Solve(), 0.07);
}

TEST_F(DrawnTake, TheFloorYieldsOnAPlatform) {
  platform_m_ = 0.2;
  EXPECT_LT(Solve(), 0.04);
}

TEST_F(DrawnTake, ARaisedCameraIsFoundFromTheSuitsSizeAndMoreFinelyFromAMeasuredOne) {
  camera_rise_m_ = 0.35;
  EXPECT_LT(Solve(), 0.06);
  EXPECT_NEAR(solution_->cameras[0].camera.PositionOnStage().y() - camera_.PositionOnStage().y(), camera_rise_m_, 0.03);
  camera_rise_m_ = 0.1;
  height_m_ = suit_.height_m;
  EXPECT_LT(Solve(), 0.06);
  EXPECT_NEAR(solution_->cameras[0].camera.PositionOnStage().y() - camera_.PositionOnStage().y(), camera_rise_m_, 0.03);
}

TEST_F(DrawnTake, ASensorsDriftIsFollowed) {
  thigh_drift_rad_ = ToRadians(15);
  EXPECT_LT(Solve(), 0.04);
  const Performance& solved = solution_->performance;
  const int yaw = solved.corrections().WanderAt(Thigh(solved.body())) + 1;
  EXPECT_NEAR(solved.corrections().values[yaw] - solved.CorrectionsAt(solved.start()).values[yaw], thigh_drift_rad_,
              ToRadians(6));
}

}  // namespace
}  // namespace driftless
