#pragma once

#include <Eigen/Core>

namespace driftless {

// OpenCV's lens model. `k` is in Camera's order, and Number may be one of Ceres's dual numbers.

template <typename Number>
Number RadialNumerator(const Number* k, const Number& r2) {
  return 1.0 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]));
}

template <typename Number>
Number RadialDenominator(const Number* k, const Number& r2) {
  return 1.0 + r2 * (k[5] + r2 * (k[6] + r2 * k[7]));
}

// Of the point (x, y, 1).
template <typename Number>
Eigen::Vector2<Number> Distort(const Number* k, const Number& x, const Number& y) {
  const Number &p1 = k[2], &p2 = k[3];
  const Number r2 = x * x + y * y;
  const Number radial = RadialNumerator(k, r2) / RadialDenominator(k, r2);
  return {x * radial + 2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x),
          y * radial + p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y};
}

}  // namespace driftless
