#include "calibration/rational_fit.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>
#include <vector>

#include "calibration/distortion.h"

// Of a lens's effect on a point, the radial part changes sign with the point and the decentring does not. So the two
// are fitted apart, each by linear least squares.

namespace driftless {
namespace {

constexpr double kWidestFittedRad = kWidestFittedDegrees * std::numbers::pi / 180;

struct RaySample {
  Eigen::Vector2d point;  // At z = 1.
  Eigen::Vector2d pixel;
};

// Denser towards the rim, where the error changes fastest.
double SampledRadius(double widest_angle, int index, int last_index) {
  return std::tan(widest_angle * std::sin(std::numbers::pi / 2 * index / last_index));
}

// Zeros for equations that are not finite.
cv::Mat1d SolveLeastSquares(const cv::Mat1d& terms, const cv::Mat1d& targets) {
  cv::Mat1d solution = cv::Mat1d::zeros(terms.cols, 1);
  if (cv::checkRange(terms) && cv::checkRange(targets)) cv::solve(terms, targets, solution, cv::DECOMP_SVD);
  return solution;
}

// The angle off the axis at which rays leave the picture on their way to `edge`, or fold back.
double AngleOfEdge(const Projection& projection, const Eigen::Vector2d& edge, double step, RationalFit& fit) {
  const Eigen::Vector2d direction = edge.normalized();
  const double distance = edge.norm(), least_growth = 0.05 * step * CentralZoom(projection);
  double angle = 0, reached = 0;
  while (angle < kWidestFittedRad) {
    const double next = projection(std::tan(angle + step) * direction).dot(direction);
    if (!(next > reached + least_growth)) {
      fit.reach = std::min(fit.reach, reached / distance);
      return angle;
    }
    if (next >= distance) return angle + step * (distance - reached) / (next - reached);
    reached = next;
    angle += step;
  }
  fit.is_too_wide = true;
  return angle;
}

// Along spokes from the principal point to the picture's corners and sides.
std::vector<RaySample> SampleRays(const Camera& pinhole, const Projection& projection, RationalFit& fit) {
  constexpr int kPartsOfSide = 4, kRaysOfSpoke = 24, kStepsOfDiagonal = 400;
  const Eigen::Array2d size(pinhole.size.width, pinhole.size.height);
  const Eigen::Array2d focal(pinhole.fx, pinhole.fy), centre(pinhole.cx, pinhole.cy);
  const double step = std::min((size / focal).matrix().norm() / CentralZoom(projection), 2.0) / kStepsOfDiagonal;
  std::vector<RaySample> samples;
  for (int row = 0; row <= kPartsOfSide; ++row) {
    for (int column = 0; column <= kPartsOfSide; ++column) {
      if (row % kPartsOfSide != 0 && column % kPartsOfSide != 0) continue;
      const Eigen::Vector2d edge = (size * Eigen::Array2d(column, row) / kPartsOfSide - 0.5 - centre) / focal;
      const double angle = AngleOfEdge(projection, edge, step, fit);
      for (int ray = 0; ray <= kRaysOfSpoke; ++ray) {
        const Eigen::Vector2d point = SampledRadius(angle, ray, kRaysOfSpoke) * edge.normalized();
        samples.push_back({point, projection(point).array() * focal + centre});
      }
    }
  }
  return samples;
}

// Sanathanan and Koerner's iteration: the denominator is multiplied out, and its last value weighs the equations.
Camera FitRadialPart(const Camera& pinhole, const Projection& projection, double max_radius, int denominator_terms) {
  constexpr int kRadii = 64, kRounds = 6, kNumeratorTerms = 4;
  cv::Mat1d terms(kRadii, kNumeratorTerms + denominator_terms), targets(kRadii, 1);
  Camera camera = pinhole;
  for (int round = 0; round < kRounds; ++round) {
    for (int row = 0; row < kRadii; ++row) {
      const double radius = SampledRadius(std::atan(max_radius), row + 1, kRadii);
      const double seen = (projection({radius, 0}).x() - projection({-radius, 0}).x()) / 2;
      const double weight = 1 / RadialDenominator(camera.distortion.data(), radius * radius);
      const double share = radius / max_radius;
      for (int term = 0; term < kNumeratorTerms; ++term) terms(row, term) = weight * radius * std::pow(share, 2 * term);
      for (int term = 0; term < denominator_terms; ++term)
        terms(row, kNumeratorTerms + term) = -weight * seen * std::pow(share, 2 * term + 2);
      targets(row) = weight * seen;
    }
    const cv::Mat1d solution = SolveLeastSquares(terms, targets);
    camera.fx = pinhole.fx * solution(0);
    camera.fy = pinhole.fy * solution(0);
    for (int term = 0; term < 3; ++term) {
      const double scale = std::pow(max_radius, -2 * term - 2);
      camera.distortion[std::array{0, 1, 4}[term]] = scale * solution(term + 1) / solution(0);
      if (term < denominator_terms) camera.distortion[5 + term] = scale * solution(kNumeratorTerms + term);
    }
  }
  return camera;
}

// Fits p1, p2 and the principal point to what is left. Lawson's weights lower the largest error, not the mean.
Camera FitDecentring(Camera camera, const std::vector<RaySample>& samples) {
  constexpr int kRounds = 10;
  cv::Mat1d terms, targets;
  for (const auto& [point, pixel] : samples) {
    const double x = point.x(), y = point.y(), r2 = point.squaredNorm();
    const Eigen::Vector2d left = pixel - camera.Project({x, y, 1});
    terms.push_back(cv::Mat1d({2, 4}, {camera.fx * 2 * x * y, camera.fx * (r2 + 2 * x * x), 1, 0,  //
                                       camera.fy * (r2 + 2 * y * y), camera.fy * 2 * x * y, 0, 1}));
    targets.push_back(cv::Mat1d({2, 1}, {left.x(), left.y()}));
  }
  cv::Mat1d solution, weights = cv::Mat1d::ones(targets.size());
  for (int round = 0; round < kRounds; ++round) {
    solution = SolveLeastSquares(terms.mul(cv::repeat(weights, 1, terms.cols)), targets.mul(weights));
    const cv::Mat1d errors = terms * solution - targets;
    for (int row = 0; row < errors.rows; row += 2)
      weights(row + 1) = weights(row) *= std::sqrt(std::hypot(errors(row), errors(row + 1)) + 0.01);
  }
  camera.distortion[2] = solution(0);
  camera.distortion[3] = solution(1);
  camera.cx += solution(2);
  camera.cy += solution(3);
  return camera;
}

// Infinite if the camera has a pole or a fold among the rays.
double LargestErrorPx(const Camera& camera, const std::vector<RaySample>& samples, double max_radius) {
  constexpr double kFailure = std::numeric_limits<double>::infinity();
  if (!(std::sqrt(camera.MaxRadiusSquared()) > 0.99 * max_radius)) return kFailure;
  double largest = 0;
  for (const auto& [point, pixel] : samples) {
    const double error = (camera.Project({point.x(), point.y(), 1}) - pixel).norm();
    if (!std::isfinite(error)) return kFailure;
    largest = std::max(largest, error);
  }
  return largest;
}

}  // namespace

double CentralZoom(const Projection& projection) {
  constexpr double kNearAxis = 1e-8;
  return projection({kNearAxis, 0}).x() / kNearAxis;
}

RationalFit FitRational(const Camera& pinhole, const Projection& projection) {
  RationalFit fit{pinhole};
  const std::vector<RaySample> samples = SampleRays(pinhole, projection, fit);
  if (fit.is_too_wide) return fit;
  double max_radius = 0;
  for (const RaySample& sample : samples) max_radius = std::max(max_radius, sample.point.norm());
  // Terms that are not needed make poles and zeros that nearly cancel, so each has to earn its place.
  constexpr double kLeastGainPx = 0.02;
  for (int terms = 0; terms <= 3 && fit.error_px > kLeastGainPx; ++terms) {
    const Camera camera = FitDecentring(FitRadialPart(pinhole, projection, max_radius, terms), samples);
    const double error_px = LargestErrorPx(camera, samples, max_radius);
    if (error_px < fit.error_px - kLeastGainPx) {
      fit.camera = camera;
      fit.error_px = error_px;
    }
  }
  return fit;
}

}  // namespace driftless
