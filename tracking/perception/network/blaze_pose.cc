#include "tracking/perception/network/blaze_pose.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "tracking/perception/frame_planes.h"
#include "tracking/perception/network/inference.h"
#include "tracking/perception/network/parallel_network.h"
#include "tracking/perception/network/weights.h"

namespace driftless {
namespace {

using Eigen::Vector2d;

constexpr int kDetectorSide = 224;
// The detector's candidates: so many at each place of three grids.
struct AnchorGrid {
  int side, per_place;
};
constexpr std::array<AnchorGrid, 3> kAnchorGrids = {{{28, 2}, {14, 2}, {7, 6}}};
// A candidate has the box of a face, the middle of the hips, a point above the head, and two more.
constexpr int kCandidateValues = 12, kCandidateHips = 4, kCandidateTop = 6;
// Low, as the landmark network has the last word.
constexpr float kLeastDetectionLogit = -1;

// A landmark has x, y, z, and the log odds that it is visible and that it is in the crop.
constexpr int kLandmarkValues = 5;
constexpr std::array<int, kKeypointCount> kLandmarkOfKeypoint = {11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28};
constexpr int kHipsLandmark = 33, kTopLandmark = 34;
constexpr float kLeastPresenceLogit = 0;

// Both networks mark a circle that holds the body, and the crop is larger by this.
constexpr double kCropOverCircle = 1.25;

CropReading ReadingOf(const FrameView& frame, const Crop& crop, int side, float black) {
  const Eigen::Affine2f picture_from_crop = crop.PictureFromCrop(side).cast<float>();
  const auto column = [&](int index) { return Float2{picture_from_crop(0, index), picture_from_crop(1, index)}; };
  return {.planes = {PlaneOf(frame, 0), PlaneOf(frame, 1), PlaneOf(frame, 2)},
          .on_device = DevicePictureOf(frame),
          .width = frame.size().width,
          .height = frame.size().height,
          .corner = column(2),
          .across = column(0),
          .down = column(1),
          .is_full_range = frame.encoding.full_range,
          .black = black};
}

// `hips` and `top` are in a network's picture of `seen`, whose first pixel spans 0 to 1.
Crop CropAround(const Vector2d& hips, const Vector2d& top, const Crop& seen, int side) {
  const Eigen::Affine2d picture_from_crop = seen.PictureFromCrop(side);
  return {picture_from_crop * (hips - Vector2d::Constant(0.5)),
          kCropOverCircle * seen.Squared(picture_from_crop.linear() * (top - hips)), seen.pixel_aspect};
}

// A bare wall can score a presence, but its mask is small or vague. A person's has thousands of sure pixels.
bool IsDistinct(const cv::Mat& levels) {
  constexpr int kSureLevels = 2 * PersonMask::kLevelsPerLogit, kFewestSure = 600, kMostVaguePerSure = 3;
  const int sure = cv::countNonZero(levels > PersonMask::kEvenOdds + kSureLevels);
  const int vague = cv::countNonZero(levels > PersonMask::kEvenOdds - kSureLevels) - sure;
  return sure >= kFewestSure && vague <= kMostVaguePerSure * sure;
}

class BlazePose final : public PersonNetwork {
 public:
  explicit BlazePose(RunnerMaker make_runner) : make_runner_(std::move(make_runner)) {}

  std::vector<Crop> Detect(const FrameView& frame, const Crop& region) override {
    if (!detector_) detector_ = make_runner_(DetectorModel());
    detector_->Run(ReadingOf(frame, region, kDetectorSide, -1));

    std::vector<std::pair<float, Crop>> candidates;
    const float *values = detector_->output(0).data(), *logit = detector_->output(1).data();
    for (const auto& [side, per_place] : kAnchorGrids) {
      for (int index = 0; index < side * side * per_place; ++index, ++logit, values += kCandidateValues) {
        if (*logit < kLeastDetectionLogit) continue;
        const int column = index / per_place % side, row = index / per_place / side;
        const Vector2d anchor = Vector2d(column + 0.5, row + 0.5) * kDetectorSide / side;
        const auto point = [&](int at) -> Vector2d { return anchor + Vector2d(values[at], values[at + 1]); };
        candidates.emplace_back(*logit, CropAround(point(kCandidateHips), point(kCandidateTop), region, kDetectorSide));
      }
    }
    std::ranges::stable_sort(candidates, std::greater(), &std::pair<float, Crop>::first);
    std::vector<Crop> crops;
    for (const auto& candidate : candidates) {
      const auto is_the_same = [&](const Crop& kept) { return kept.Frames(candidate.second.centre); };
      if (std::ranges::none_of(crops, is_the_same)) crops.push_back(candidate.second);
    }
    return crops;
  }

  std::optional<Person> Look(const FrameView& frame, const Crop& crop) override {
    constexpr int kSide = PersonMask::kSide;
    if (!landmarks_) landmarks_ = make_runner_(LandmarkModel());
    landmarks_->Run(ReadingOf(frame, crop, kSide, 0));
    if (!(landmarks_->output(1).front() >= kLeastPresenceLogit)) return std::nullopt;

    const auto landmark = [&](int index) { return landmarks_->output(0).subspan(index * kLandmarkValues); };
    const auto point = [&](int index) { return Vector2d(landmark(index)[0], landmark(index)[1]); };
    Person person{.mask = {crop, std::vector<std::uint8_t>(kSide * kSide)},
                  .best_crop = CropAround(point(kHipsLandmark), point(kTopLandmark), crop, kSide)};
    std::ranges::transform(kLandmarkOfKeypoint, person.keypoints.begin(), [&](int index) {
      return Keypoint{crop.PictureFromCrop(kSide) * (point(index) - Vector2d::Constant(0.5)),
                      1 / (1 + std::exp(-landmark(index)[3]))};
    });
    cv::Mat levels(kSide, kSide, CV_8U, person.mask.levels.data());
    cv::Mat(kSide, kSide, CV_32F, const_cast<float*>(landmarks_->output(2).data()))
        .convertTo(levels, CV_8U, PersonMask::kLevelsPerLogit, PersonMask::kEvenOdds);
    return IsDistinct(levels) ? std::optional(std::move(person)) : std::nullopt;
  }

 private:
  RunnerMaker make_runner_;
  std::unique_ptr<NetworkRunner> detector_, landmarks_;
};

}  // namespace

std::unique_ptr<PersonNetwork> MakeBlazePose() {
  return MakeBlazePoseOn([](const Model& model) { return std::make_unique<Inference>(model.packed()); });
}

std::unique_ptr<PersonNetwork> MakeBlazePoseOnAllCores() { return MakeParallelNetwork(MakeBlazePose); }

std::unique_ptr<PersonNetwork> MakeBlazePoseOn(RunnerMaker make_runner) {
  return std::make_unique<BlazePose>(std::move(make_runner));
}

}  // namespace driftless
