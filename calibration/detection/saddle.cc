#include "calibration/detection/saddle.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "calibration/opencv_views.h"

namespace driftless {
namespace {

constexpr double kSmoothingPx = 0.8;
constexpr double kMinSquarePx = 3;
constexpr double kMaxSquarePx = 4000;
constexpr double kLongestArm = 0.45;
constexpr double kMaxShift = 0.25;
constexpr double kMinContrast = 4;
constexpr double kMaxAsymmetry = 0.25;  // Of the window's own variation.

struct Sample {
  double level;
  Eigen::Vector2d gradient;
};

// A smoothed part of the picture, read between its pixels.
class Patch {
 public:
  Patch(const PlaneView& picture, const cv::Rect& area) : area_(area) {
    cv::Mat levels;
    AsMat(picture)(area).convertTo(levels, CV_32F);
    cv::GaussianBlur(levels, levels_, {}, kSmoothingPx);
  }

  bool Holds(const Eigen::Vector2d& pixel) const {
    return pixel.x() >= area_.x + 1 && pixel.y() >= area_.y + 1 && pixel.x() < area_.br().x - 2 &&
           pixel.y() < area_.br().y - 2;
  }

  Sample At(const Eigen::Vector2d& pixel) const {
    const double x = pixel.x() - area_.x, y = pixel.y() - area_.y;
    return {Level(x, y), {Level(x + 0.5, y) - Level(x - 0.5, y), Level(x, y + 0.5) - Level(x, y - 0.5)}};
  }

 private:
  double Level(double x, double y) const {
    const int column = static_cast<int>(x), row = static_cast<int>(y);
    const float *top = levels_[row] + column, *bottom = levels_[row + 1] + column;
    const double across = x - column, down = y - row;
    return (1 - down) * (top[0] + across * (top[1] - top[0])) + down * (bottom[0] + across * (bottom[1] - bottom[0]));
  }

  cv::Rect area_;
  cv::Mat_<float> levels_;
};

// Two points that lie opposite each other on the print, as offsets from the corner in the picture.
struct Opposites {
  Eigen::Vector2d on_print, forth, back;
};

// A cross along the four edges, which keeps clear of the markers' bits.
struct Window {
  Eigen::Array2d half_width, arm;
  std::vector<Opposites> pairs;
};

Eigen::Vector2d OffsetPx(const SaddleGuess& guess, const Eigen::Vector2d& on_print) {
  return (guess.picture_from_corner * on_print.homogeneous()).hnormalized() -
         guess.picture_from_corner.col(2).hnormalized();
}

Window MakeWindow(const SaddleGuess& guess, const Eigen::Array2d& square_px) {
  // In large squares a wider window adds only the lens's curvature.
  const Eigen::Array2d enough = 0.05 + 12 / square_px;
  Window window{enough.min(guess.light_margin + 0.6 * guess.marker_border), (1.5 * enough).min(kLongestArm), {}};
  const Eigen::Array2d step = (1 / square_px).min(window.half_width / 4).max(window.half_width / 40);
  const Eigen::Array2i count = (window.arm / step).round().cast<int>();
  for (int row = 0; row < count.y(); ++row) {
    for (int column = -count.x(); column < count.x(); ++column) {
      const Eigen::Vector2d at = Eigen::Array2d(column + 0.5, row + 0.5) * step;
      if ((at.array().abs() < window.half_width).any()) {
        window.pairs.push_back({at, OffsetPx(guess, at), OffsetPx(guess, -at)});
      }
    }
  }
  return window;
}

// Calls `use` with each pair that lies in the picture and its two samples. False if too many do not.
template <typename Use>
bool ForEachPair(const Patch& patch, const Window& window, const Eigen::Vector2d& centre, const Use& use) {
  std::size_t used = 0;
  for (const Opposites& pair : window.pairs) {
    if (!patch.Holds(centre + pair.forth) || !patch.Holds(centre + pair.back)) continue;
    use(pair, patch.At(centre + pair.forth), patch.At(centre + pair.back));
    ++used;
  }
  return used > window.pairs.size() / 2;
}

std::optional<Eigen::Vector2d> FindCentre(const Patch& patch, const Window& window, Eigen::Vector2d centre) {
  for (int iteration = 0; iteration < 25; ++iteration) {
    Eigen::Matrix2d hessian = Eigen::Matrix2d::Zero();
    Eigen::Vector2d gradient = Eigen::Vector2d::Zero();
    const auto add = [&](const Opposites&, const Sample& forth, const Sample& back) {
      const Eigen::Vector2d slope = forth.gradient - back.gradient;
      hessian += slope * slope.transpose();
      gradient += slope * (forth.level - back.level);
    };
    if (!ForEachPair(patch, window, centre, add) || hessian.determinant() < 1e-6) return std::nullopt;
    const Eigen::Vector2d step = hessian.inverse() * gradient;
    centre -= step;
    if (step.norm() < 2e-3) return centre;
  }
  return std::nullopt;
}

// The light level less the dark one, if the window is symmetric and shaded as the print is.
std::optional<double> MeasureContrast(const Patch& patch, const Window& window, const SaddleGuess& guess,
                                      const Eigen::Vector2d& centre) {
  double count = 0, sum = 0, squares = 0, asymmetry = 0, darkest = 255, lightest = 0;
  Eigen::Array2d shade_sum = Eigen::Array2d::Zero(), shade_count = shade_sum;
  ForEachPair(patch, window, centre, [&](const Opposites& pair, const Sample& forth, const Sample& back) {
    const double level = (forth.level + back.level) / 2;
    count += 1;
    sum += level;
    squares += level * level;
    asymmetry += std::pow((forth.level - back.level) / 2, 2);
    darkest = std::min(darkest, level);
    lightest = std::max(lightest, level);
    if (pair.on_print.cwiseAbs().minCoeff() > guess.light_margin) return;
    const bool is_light = (pair.on_print.x() > 0) != guess.is_top_left_dark;
    shade_sum[int{is_light}] += level;
    shade_count[int{is_light}] += 1;
  });
  const Eigen::Array2d shade = shade_sum / shade_count;
  const double variation = squares - sum * sum / count;
  const bool is_corner = shade[1] - shade[0] > std::max(kMinContrast, 0.5 * std::sqrt(variation / count)) &&
                         asymmetry < kMaxAsymmetry * kMaxAsymmetry * variation;
  return is_corner ? std::optional(lightest - darkest) : std::nullopt;
}

// Of the softer of the two edges, as motion blurs one direction only.
double MeasureBlurPx(const Patch& patch, const Window& window, const SaddleGuess& guess, const Eigen::Vector2d& centre,
                     double contrast) {
  double blur = 0;
  for (int axis = 0; axis < 2; ++axis) {
    double steepest = 1e-3;
    for (const double along : {-0.9, -0.6, 0.6, 0.9}) {
      const Eigen::Vector2d pixel = centre + OffsetPx(guess, along * window.arm[axis] * Eigen::Vector2d::Unit(axis));
      if (patch.Holds(pixel)) steepest = std::max(steepest, patch.At(pixel).gradient.norm());
    }
    blur = std::max(blur, contrast / steepest / std::sqrt(2 * std::numbers::pi));
  }
  return std::sqrt(std::max(blur * blur - kSmoothingPx * kSmoothingPx, 0.0));
}

}  // namespace

std::optional<Saddle> MeasureSaddle(const PlaneView& picture, const SaddleGuess& guess) {
  const Eigen::Vector2d start = guess.picture_from_corner.col(2).hnormalized();
  Eigen::Matrix2d sides;
  sides << OffsetPx(guess, {0.01, 0}) / 0.01, OffsetPx(guess, {0, 0.01}) / 0.01;
  const Eigen::Array2d square_px = sides.colwise().norm();
  const bool is_in_picture =
      start.x() > 0 && start.y() > 0 && start.x() < picture.size.width - 1 && start.y() < picture.size.height - 1;
  if (!is_in_picture || !(square_px > kMinSquarePx && square_px < kMaxSquarePx).all()) return std::nullopt;

  const Window window = MakeWindow(guess, square_px);
  const Eigen::Array2d reach = (sides.cwiseAbs() * (window.arm + window.half_width).matrix()).array() + 5;
  const cv::Rect area(cv::Point(cvFloor(start.x() - reach.x()), cvFloor(start.y() - reach.y())),
                      cv::Point(cvCeil(start.x() + reach.x()), cvCeil(start.y() + reach.y())));
  const Patch patch(picture, area & cv::Rect(0, 0, picture.size.width, picture.size.height));

  const std::optional<Eigen::Vector2d> centre = FindCentre(patch, window, start);
  if (!centre || !((sides.inverse() * (*centre - start)).norm() < kMaxShift)) return std::nullopt;
  const std::optional<double> contrast = MeasureContrast(patch, window, guess, *centre);
  if (!contrast) return std::nullopt;
  return Saddle{*centre, MeasureBlurPx(patch, window, guess, *centre, *contrast)};
}

}  // namespace driftless
