#include "tests/tracking/stage.h"

#include <opencv2/imgproc.hpp>

#include "motion/joint_names.h"
#include "tracking/chamfer/shot_mask.h"
#include "tracking/perception/network/blaze_pose.h"

namespace driftless {

SuitRecording AsSuit(const Clip& clip) { return MakeSuitRecording(clip, RecognizeRoles(clip.skeleton()), "take.bvh"); }

Clip LopsidedClip() {
  Clip clip = WalkingClip();
  const int arm = JointNamed(clip.skeleton(), "LeftArm");
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    clip.SetJoint(frame, arm, {TurnDegrees(-50, Eigen::Vector3d::UnitY()), clip.skeleton().joints[arm].offset});
  }
  return clip;
}

Camera WideCamera() {
  const Rigid3d stage_from_camera{TurnDegrees(180 - 14, Eigen::Vector3d::UnitX()), {0, 2.1, 5}};
  return {{1280, 720}, 900, 905, 646, 356, {-0.22, 0.05, 0.001, -0.002}, stage_from_camera.Inverse()};
}

std::vector<Eigen::Vector3d> SkinnedVertices(const Body& body, const PosedBody& posed) {
  std::vector<Eigen::Vector3d> positions(body.vertices().size());
  for (int vertex = 0; vertex < std::ssize(positions); ++vertex) positions[vertex] = body.Skin(posed, vertex);
  return positions;
}

Frame EmptyStage(ImageSize size) {
  Frame frame(size, {});
  std::ranges::fill(frame.plane(0), kStageLevel);
  return frame;
}

Frame Photograph(const Camera& camera, const Body& body, const PosedBody& posed, const Placement& placement,
                 int thicken_px) {
  constexpr int kFine = 4;  // OpenCV also fills every pixel that an edge touches, so those must be small.
  std::vector<cv::Point> pixels;
  for (const Eigen::Vector3d& vertex : SkinnedVertices(body, posed)) {
    const Eigen::Vector2d pixel = camera.Project(camera.camera_from_stage * (placement.StageFromBody() * vertex));
    pixels.emplace_back(cvFloor((pixel.x() + 0.5) * kFine), cvFloor((pixel.y() + 0.5) * kFine));
  }
  cv::Mat fine(camera.size.height * kFine, camera.size.width * kFine, CV_8U, kStageLevel);
  for (const auto& [a, b, c] : body.triangles()) {
    cv::fillConvexPoly(fine, std::vector{pixels[a], pixels[b], pixels[c]}, 40);
  }
  Frame frame(camera.size, {});
  cv::Mat luma(camera.size.height, camera.size.width, CV_8U, frame.plane(0).data());
  cv::resize(fine, luma, luma.size(), 0, 0, cv::INTER_AREA);
  cv::erode(luma, luma, cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * thicken_px + 1, 2 * thicken_px + 1}));
  return frame;
}

Perception PerceptionOf(const Camera& camera, std::optional<Frame> background) {
  return {camera, MakeBlazePose(), std::move(background)};
}

Keypoints TrueKeypoints(const Camera& camera, const PosedBody& posed, const Placement& placement) {
  Keypoints keypoints;
  std::ranges::transform(posed.key_joints, keypoints.begin(), [&](const Eigen::Vector3d& joint) {
    return Keypoint{camera.Project(camera.camera_from_stage * (placement.StageFromBody() * joint))};
  });
  return keypoints;
}

Window WholePicture(ImageSize picture) { return WindowBetween(picture, {0, 0}, {picture.width, picture.height}, 1); }

Mask Segmented(const Shot& shot) {
  const Cutout& cutout = shot.cutout;
  Mask mask;
  mask.Resize({cutout.left, cutout.top, cutout.width, cutout.height, cutout.step});
  SegmentShot(shot, mask.cells);
  return mask;
}

}  // namespace driftless
