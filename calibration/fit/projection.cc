#include "calibration/fit/projection.h"

#include <opencv2/calib3d.hpp>

#include "calibration/fit/board_fit.h"

namespace driftless {

Projection ProjectPoints(const Eigen::VectorXd& shared, const Eigen::Matrix3Xd& points_in_camera) {
  const int count = static_cast<int>(points_in_camera.cols());
  const cv::Mat points(count, 1, CV_64FC3, const_cast<double*>(points_in_camera.data()));
  const cv::Matx33d matrix(shared[kFx], 0, shared[kCx], 0, shared[kFy], shared[kCy], 0, 0, 1);
  cv::Mat pixels, jacobian;
  cv::projectPoints(points, cv::Vec3d(), cv::Vec3d(), matrix, cv::Vec<double, 8>(&shared[kDistortion]), pixels,
                    jacobian);
  // OpenCV's columns are the rotation, the translation, and then the lens in our order.
  const Eigen::MatrixXd by_all = Eigen::MatrixXd::Map(jacobian.ptr<double>(), jacobian.cols, jacobian.rows).transpose();
  return {Eigen::VectorXd::Map(pixels.ptr<double>(), 2 * count), by_all.rightCols(LensModel::kParameters),
          by_all.middleCols(3, 3)};
}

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
