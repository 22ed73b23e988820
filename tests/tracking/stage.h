#pragma once

#include "tests/motion/sample_clips.h"
#include "tracking/body/performance.h"
#include "tracking/chamfer/outline_fitter.h"
#include "tracking/perception/perception.h"

namespace driftless {

SuitRecording AsSuit(const Clip& clip);
// Walks on the spot with the left arm held forwards, so that no heading looks like another.
Clip LopsidedClip();

// 1280 x 720 with barrel distortion, 5 m from the origin and looking down at it.
Camera WideCamera();

// The mesh's vertices in the body frame.
std::vector<Eigen::Vector3d> SkinnedVertices(const Body& body, const PosedBody& posed);

inline constexpr std::uint8_t kStageLevel = 150;
Frame EmptyStage(ImageSize size);
// Fills the mesh's triangles, dark on the empty stage, with OpenCV and the camera's own projection.
Frame Photograph(const Camera& camera, const Body& body, const PosedBody& posed, const Placement& placement,
                 int thicken_px = 0);

// With the real network.
Perception PerceptionOf(const Camera& camera, std::optional<Frame> background);
// Where the camera sees the body's joints, as a faultless network would.
Keypoints TrueKeypoints(const Camera& camera, const PosedBody& posed, const Placement& placement);
Window WholePicture(ImageSize picture);
Mask Segmented(const Shot& shot);

}  // namespace driftless
