#include "calibration/camera_path.h"

namespace driftless {

Camera CameraMove::Of(Camera calibrated) const {
  calibrated.camera_from_stage =
      Rigid3d{RotationBy({0, 0, -shear})} * moved_from_calibrated * calibrated.camera_from_stage;
  calibrated.fy *= 1 + stretch;
  return calibrated;
}

CameraMove CameraMove::Zoomed(double factor) const {
  CameraMove zoomed = *this;
  zoomed.moved_from_calibrated.rotation =
      RotationBy(AxisRadOf(moved_from_calibrated.rotation).cwiseQuotient(Eigen::Vector3d(factor, factor, 1)));
  return zoomed;
}

CameraMove CameraPath::MoveAt(VideoTime time) const {
  const auto after = std::ranges::upper_bound(moves, time, {}, &CameraMove::time);
  return after == moves.begin() ? CameraMove() : after[-1];
}

CameraPath CameraPath::Changed(const CameraChange& change) const {
  CameraPath changed{camera.Changed(change), moves, delay + FromSeconds(change[CameraAt::kDelay])};
  for (CameraMove& move : changed.moves) move = move.Zoomed(changed.camera.fx / camera.fx);
  return changed;
}

}  // namespace driftless
