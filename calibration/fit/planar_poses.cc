#include <opencv2/calib3d.hpp>

#include "calibration/fit/board_fit.h"

namespace driftless {

std::vector<Rigid3d> PlanarPoses(const Camera& camera, const BoardView& view) {
  std::vector<cv::Point3d> on_board;
  std::vector<cv::Point2d> rays;
  for (const Corner& corner : view.corners) {
    const Eigen::Vector3d ray = camera.Unproject(corner.pixel);
    on_board.emplace_back(corner.on_board_m.x(), corner.on_board_m.y(), 0);
    rays.emplace_back(ray.x(), ray.y());
  }
  std::vector<Rigid3d> poses;
  // IPPE has no answer for a board that faces the camera exactly.
  for (const auto method : {cv::SOLVEPNP_IPPE, cv::SOLVEPNP_ITERATIVE}) {
    std::vector<cv::Mat> turns, shifts;
    cv::solvePnPGeneric(on_board, rays, cv::Matx33d::eye(), cv::noArray(), turns, shifts, false, method);
    for (std::size_t index = 0; index < turns.size(); ++index) {
      const Eigen::Vector3d turn(turns[index].ptr<double>()), shift(shifts[index].ptr<double>());
      if (turn.allFinite() && shift.allFinite()) poses.push_back({RotationBy(turn), shift});
    }
  }
  return poses;
}

}  // namespace driftless
