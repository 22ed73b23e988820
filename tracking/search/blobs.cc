#include "tracking/search/blobs.h"

#include <algorithm>
#include <cstring>
#include <opencv2/imgproc.hpp>

namespace driftless {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

// Patches are grouped on a coarser grid, twice: near ones alone, so that bystanders stay apart, and then across wide
// gaps, in case clothes that match the stage have cut the actor in two.
constexpr int kCoarseStep = 4;
constexpr std::array kGapShares = {0.008, 0.045};  // Of the picture's longer side.
constexpr std::size_t kBlobsPerGrouping = 6;       // Four actors and some bystanders.
// A person 35 cells tall has about this many.
constexpr int kFewestCells = 150;
constexpr double kSurroundingsShare = 0.25;

constexpr SearchRange kWideRange{.across_m = 0.2, .along_m = 0.7, .across_step_m = 0.05};
constexpr SearchRange kNarrowRange{.across_m = 0.035};

struct Patch {
  cv::Rect box;
  cv::Mat cells;  // Within the box.
  int area = 0;
  int label = 0;
};

// Calls visit(cell) for the foreground within the box, which is sparse.
template <typename Visit>
void ForForeground(const cv::Mat& mask, const cv::Rect& box, Visit visit) {
  for (int y = box.y; y < box.br().y; ++y) {
    const std::uint8_t* const row = mask.ptr(y);
    const std::uint8_t* const end = row + box.br().x;
    for (const std::uint8_t* at = row + box.x; (at = static_cast<const std::uint8_t*>(std::memchr(at, 1, end - at)));) {
      for (; at != end && *at != 0; ++at) visit(cv::Point(static_cast<int>(at - row), y));
    }
  }
}

std::vector<Patch> LargestPatches(const cv::Mat& mask, const cv::Mat& coarse, double gap_share) {
  const int gap = static_cast<int>(gap_share * std::max(coarse.rows, coarse.cols)) | 1;
  cv::Mat joined;
  cv::dilate(coarse, joined, cv::Mat::ones(gap + 2, gap + 2, CV_8U));
  cv::Mat labels;
  const int count = cv::connectedComponents(joined, labels);
  const auto label_of = [&](cv::Point cell) {
    return labels.at<int>(std::min(cell.y / kCoarseStep, labels.rows - 1),
                          std::min(cell.x / kCoarseStep, labels.cols - 1));
  };

  std::vector<Patch> patches(count);
  ForForeground(mask, {{}, mask.size()}, [&](cv::Point cell) {
    Patch& patch = patches[label_of(cell)];
    if (!patch.box.contains(cell)) patch.box |= cv::Rect(cell, cv::Size(1, 1));
    ++patch.area;
  });
  for (int label = 0; label < count; ++label) patches[label].label = label;
  // Label 0 has the specks outside every group.
  std::erase_if(patches, [](const Patch& patch) { return patch.label == 0 || patch.area < kFewestCells; });
  std::ranges::stable_sort(patches, std::greater(), &Patch::area);
  patches.resize(std::min(patches.size(), kBlobsPerGrouping));

  for (Patch& patch : patches) {
    patch.cells = cv::Mat::zeros(patch.box.size(), CV_8U);
    ForForeground(mask, patch.box, [&](cv::Point cell) {
      if (label_of(cell) == patch.label) patch.cells.at<std::uint8_t>(cell - patch.box.tl()) = 1;
    });
  }
  return patches;
}

PackedMask Surroundings(const cv::Mat& mask, const Window& whole, const cv::Rect& box, ImageSize picture) {
  const double padding = kSurroundingsShare * std::max(box.width, box.height) + kDistanceRange;
  const Window window = WindowBetween(picture, whole.step * Vector2d(box.x - padding, box.y - padding),
                                      whole.step * Vector2d(box.br().x + padding, box.br().y + padding), whole.step);
  const cv::Mat cells = mask({window.left / whole.step, window.top / whole.step, window.width, window.height}).clone();
  return PackedMask({window, {cells.datastart, cells.dataend}});
}

Blob Describe(const Patch& patch, const Window& whole, const Camera& camera) {
  const cv::Moments moments = cv::moments(patch.cells, true);
  const Vector2d centroid(moments.m10 / moments.m00, moments.m01 / moments.m00);
  const auto ray_through = [&](const Vector2d& cell) -> Vector3d {
    const Vector2d pixel = whole.PixelOf(cell + Vector2d(patch.box.x, patch.box.y));
    return camera.camera_from_stage.rotation.conjugate() * camera.Unproject(pixel).normalized();
  };
  Blob blob{.view = View::Along(ray_through(centroid))};

  // Near the centroid, this linear map undoes the camera's roll, the lens, and the stretch at the picture's edges.
  Eigen::Matrix2d angles_from_cells;
  for (int axis = 0; axis < 2; ++axis) {
    const Vector3d change = ray_through(centroid + Vector2d::Unit(axis)) - blob.view.forward;
    angles_from_cells.col(axis) << change.dot(blob.view.right), change.dot(blob.view.up);
  }
  const Eigen::Matrix2d spread =
      Eigen::Matrix2d{{moments.mu20, moments.mu11}, {moments.mu11, moments.mu02}} / moments.m00;
  blob.radius_rad = std::sqrt((angles_from_cells * spread * angles_from_cells.transpose()).trace());

  const Eigen::Matrix2d cells_from_shape = angles_from_cells.inverse() * blob.radius_rad / Shape::kCellsPerRadius;
  for (int y = 0; y < Shape::kSide; ++y) {
    for (int x = 0; x < Shape::kSide; ++x) {
      const Vector2d at = centroid + cells_from_shape * Vector2d(x - Shape::kMiddle, y - Shape::kMiddle);
      const cv::Point cell(cvRound(at.x()), cvRound(at.y()));
      if (cv::Rect({}, patch.box.size()).contains(cell) && patch.cells.at<std::uint8_t>(cell) != 0) {
        blob.shape.rows[y] |= std::uint64_t{1} << x;
        ++blob.shape.area;
      }
    }
  }
  return blob;
}

// The body's shape as it would look in the blob's place.
BodyShape ShapeInPlaceOf(const Blob& blob, const Body& body, const PosedBody& posed, double heading_rad) {
  return DrawBodyShape(body, posed, View::FromAngles(blob.view.azimuth_rad() - heading_rad, blob.view.elevation_rad()));
}

}  // namespace

std::vector<Blob> FindBlobs(const Segmenter& segmenter, const OutlineFitter& fitter) {
  const Camera& camera = fitter.camera();
  Mask whole;
  segmenter.Segment(WholePicture(camera.size), whole);
  const cv::Size coarse_size(whole.window.width / kCoarseStep, whole.window.height / kCoarseStep);
  if (coarse_size.empty()) return {};
  fitter.EraseOthers(whole);
  const cv::Mat mask(whole.window.height, whole.window.width, CV_8U, whole.cells.data());
  cv::Mat coarse;  // Rounding leaves 1 where at least half the cells are set.
  cv::resize(mask({{}, coarse_size * kCoarseStep}), coarse, coarse_size, 0, 0, cv::INTER_AREA);

  std::vector<Patch> patches;
  std::vector<Blob> blobs;
  for (const double gap_share : kGapShares) {
    for (Patch& patch : LargestPatches(mask, coarse, gap_share)) {
      const auto is_much_the_same = [&](const Patch& known) {
        return (known.box & patch.box) == known.box && known.area > 0.95 * patch.area;
      };
      if (std::ranges::any_of(patches, is_much_the_same)) continue;
      Blob blob = Describe(patch, whole.window, camera);
      if (blob.shape.area == 0) continue;
      blob.surroundings = Surroundings(mask, whole.window, patch.box, camera.size);
      blobs.push_back(std::move(blob));
      patches.push_back(std::move(patch));
    }
  }
  return blobs;
}

const Blob& LikeliestBlob(const std::vector<Blob>& blobs, const Body& body, const PosedBody& posed,
                          double heading_rad) {
  return *std::ranges::max_element(blobs, {}, [&](const Blob& blob) {
    return Similarity(blob.shape, ShapeInPlaceOf(blob, body, posed, heading_rad).shape);
  });
}

Fit FitToBlob(const Blob& blob, const Body& body, const PosedBody& posed, double heading_rad, OutlineFitter& fitter,
              const PartVectors* velocities) {
  const BodyShape shape = ShapeInPlaceOf(blob, body, posed, heading_rad);
  const Vector3d centre = fitter.camera().PositionOnStage() + shape.radius_m / blob.radius_rad * blob.view.forward -
                          shape.centroid_m.x() * blob.view.right - shape.centroid_m.y() * blob.view.up;
  fitter.SetMask(blob.surroundings);
  // The outline was rendered far from where it ends up, so it is rendered again there.
  const Fit rough = fitter.Solve(posed, {centre, heading_rad}, kWideRange);
  return fitter.Solve(posed, {rough.placement.centre, heading_rad}, kNarrowRange, velocities);
}

}  // namespace driftless
