#include "tracking/perception/person_cells.h"

#include <opencv2/imgproc.hpp>

#include "tracking/perception/segmentation/palette_learner.h"

namespace driftless {
namespace {

// In the network's pixels, of which a standing person has about one to a centimetre.
constexpr int kReachMargin = 4, kEdgeMargin = 2, kBesideMargin = 14;
constexpr double kHintBlur = 1.5;

constexpr int kDoubtfulLogit = 2;
constexpr int kSureLevels = 4 * PersonMask::kLevelsPerLogit;  // From even odds.
// The hints where the network is sure. Its yes fills any hole, but it misses hands and feet, so its no can be outvoted.
constexpr double kSureYesLogit = 6, kSureNoLogit = 4;

// By the level, counted from a sure no.
cv::Mat HintTable() {
  cv::Mat_<std::int8_t> table(1, 256);
  for (int level = 0; level < table.cols; ++level) {
    const double sureness = std::min(static_cast<double>(level - kSureLevels) / kSureLevels, 1.0);
    table(level) = static_cast<std::int8_t>(kOddsPerLogit * sureness * (sureness > 0 ? kSureYesLogit : kSureNoLogit));
  }
  return table;
}

cv::Mat LevelsOf(const PersonMask& person) {
  return {PersonMask::kSide, PersonMask::kSide, CV_8U, const_cast<std::uint8_t*>(person.levels.data())};
}

cv::Mat Above(int logit, const PersonMask& person) {
  return LevelsOf(person) > PersonMask::kEvenOdds + logit * PersonMask::kLevelsPerLogit;
}

cv::Mat Grown(const cv::Mat& region, int margin) {
  cv::Mat grown;
  cv::dilate(region, grown, cv::Mat::ones(2 * margin + 1, 2 * margin + 1, CV_8U));
  return grown;
}

// Cells outside the crop become zero.
cv::Mat IntoCells(const cv::Mat& in_crop, const Crop& crop, const Window& window, int interpolation) {
  const Eigen::Affine2d crop_from_cell = crop.PictureFromCrop(PersonMask::kSide).inverse() *
                                         Eigen::Translation2d(window.PixelOf({0, 0})) *
                                         Eigen::Scaling(static_cast<double>(window.step));
  const Eigen::Matrix<double, 2, 3, Eigen::RowMajor> map = crop_from_cell.affine();
  cv::Mat cells;
  cv::warpAffine(in_crop, cells, cv::Matx23d(map.data()), {window.width, window.height},
                 interpolation | cv::WARP_INVERSE_MAP);
  return cells;
}

cv::Mat CellsOf(Mask& mask) { return {mask.window.height, mask.window.width, CV_8U, mask.cells.data()}; }

}  // namespace

void MarkReach(const PersonMask& person, Mask& cells) {
  const cv::Mat reach = Grown(Above(-kDoubtfulLogit, person), kReachMargin);
  CellsOf(cells).setTo(1, IntoCells(reach, person.crop, cells.window, cv::INTER_NEAREST));
}

void FindZones(const PersonMask& person, Mask& zones) {
  const cv::Mat possible = Above(-kDoubtfulLogit, person);
  cv::Mat in_crop = Grown(possible, kBesideMargin) & kBesideZone;
  in_crop.setTo(kEdgeZone, Grown(possible, kEdgeMargin));
  in_crop.setTo(kInsideZone, ~Grown(~Above(kDoubtfulLogit, person), 1));
  IntoCells(in_crop, person.crop, zones.window, cv::INTER_NEAREST).copyTo(CellsOf(zones));
}

void FindHints(const PersonMask& person, const Window& window, std::vector<std::int8_t>& hints) {
  cv::Mat levels = cv::min(LevelsOf(person) - (PersonMask::kEvenOdds - kSureLevels), 2 * kSureLevels);
  cv::GaussianBlur(levels, levels, {}, kHintBlur);
  hints.resize(static_cast<std::size_t>(window.width) * window.height + StageCells::kSpareBytes);
  cv::Mat odds(window.height, window.width, CV_8S, hints.data());
  cv::LUT(IntoCells(levels, person.crop, window, cv::INTER_LINEAR), HintTable(), odds);
}

}  // namespace driftless
