#include "tracking/chamfer/grid_maker.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "cuda/contract/formulas.h"
#include "tracking/chamfer/float3.h"

namespace driftless {

Grid GridMaker::GridOf(const Window& window) const {
  const Eigen::Vector2d first_cell = window.PixelOf({0, 0});
  const auto cells = [&](double pixels) { return static_cast<float>(pixels / window.step); };
  const auto k = [&](int index) { return static_cast<float>(camera_.distortion[index]); };
  const Lens lens{cells(camera_.fx),
                  cells(camera_.fy),
                  cells(camera_.cx - first_cell.x()),
                  cells(camera_.cy - first_cell.y()),
                  k(0),
                  k(1),
                  k(2),
                  k(3),
                  k(4),
                  k(5),
                  k(6),
                  k(7),
                  max_radius_squared_};
  return {window.width, window.height, lens};
}

Covers GridMaker::CoversOf(std::span<const Sphere> spheres, const Grid& grid) const {
  // Closes the gaps between the spheres, and allows for the other actor's error.
  constexpr double kMarginM = 0.03;
  Covers covers;
  for (const Sphere& sphere : spheres) {
    const Float3 centre = ToFloat3(camera_.camera_from_stage * sphere.centre);
    const Cover disc{Project(grid.lens, centre),
                     static_cast<float>((sphere.radius + kMarginM) / MetresPerCell(grid.lens, centre))};
    if (centre.z > kNearestDepth && IsOnGrid(grid, disc.centre, -disc.radius) && covers.count < kMaxCovers) {
      covers.discs[covers.count++] = disc;
    }
  }
  return covers;
}

void GridMaker::Paint(std::span<const Sphere> spheres, std::uint8_t value, Mask& mask) const {
  const Covers covers = CoversOf(spheres, GridOf(mask.window));
  cv::Mat cells(mask.window.height, mask.window.width, CV_8U, mask.cells.data());
  for (const Cover& disc : std::span(covers.discs, covers.count))
    cv::circle(cells, cv::Point2f(disc.centre.x, disc.centre.y), cvRound(disc.radius), value, cv::FILLED);
}

std::span<const Affine> BonesInCamera(const PosedBody& body, const Rigid3d& camera_from_body,
                                      std::span<Affine, kMaxBones> room) {
  std::ranges::transform(body.body_from_rest, room.begin(),
                         [&](const Rigid3d& body_from_rest) { return ToAffine(camera_from_body * body_from_rest); });
  return {room.data(), body.body_from_rest.size()};
}

}  // namespace driftless
