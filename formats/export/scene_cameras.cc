#include "formats/export/scene_cameras.h"

#include <algorithm>

#include "calibration/eye.h"
#include "formats/export/scene_props.h"

namespace driftless {
namespace {

std::vector<SceneNote> LensNotes(const Camera& camera) {
  return {{"image_width", camera.size.width},
          {"image_height", camera.size.height},
          {"fx", camera.fx},
          {"fy", camera.fy},
          {"cx", camera.cx},
          {"cy", camera.cy},
          {"distortion", std::vector<double>(camera.distortion.begin(), camera.distortion.end())},
          {"mirrored", camera.mirrored}};
}

NodePose PoseOfCamera(const Camera& camera, const Eigen::Affine3d& file_from_stage) {
  const Rigid3d on_stage = StageFromEye(camera);
  const NodePose pose = NodePose::Of(file_from_stage * Eigen::Translation3d(on_stage.translation) * on_stage.rotation);
  return {pose.translation, pose.rotation};
}

// A key for each of the clip's frames, from the video's frame of that moment.
NodeTrack TrackOfCamera(const CameraPath& path, const SolvedActor& actor, const Eigen::Affine3d& file_from_stage,
                        int node) {
  NodeTrack track{node};
  for (int frame = 0; frame < actor.clip.frame_count(); ++frame)
    AddKey(PoseOfCamera(path.At(actor.offset.ToVideo(actor.clip.TimeOf(frame)) - path.delay), file_from_stage), track);
  return track;
}

}  // namespace

void AddCameras(const SolvedActor& actor, const Eigen::Affine3d& file_from_stage, SceneGraph& scene,
                Animation& animation) {
  const double metre = file_from_stage.linear().col(0).norm();
  int number = 0;
  for (const CameraPath& path : actor.cameras) {
    const Camera& camera = path.camera;
    std::string name;
    do {
      name = ++number == 1 ? "Camera" : "Camera" + std::to_string(number);
    } while (std::ranges::count(scene.nodes, name, &SceneNode::name) > 0);
    if (!path.moves.empty())
      animation.nodes.push_back(TrackOfCamera(path, actor, file_from_stage, static_cast<int>(scene.nodes.size())));
    scene.nodes.push_back({.name = name,
                           .rest = PoseOfCamera(camera, file_from_stage),
                           .lens = static_cast<int>(scene.lenses.size()),
                           .notes = LensNotes(camera)});
    scene.lenses.push_back({.size = camera.size,
                            .vertical_view_rad = VerticalViewRad(camera),
                            .aspect = (camera.size.width / camera.fx) / (camera.size.height / camera.fy),
                            .nearest = 0.05 * metre,
                            .farthest = 2 * kMaxCameraDistanceM * metre});
  }
}

}  // namespace driftless
