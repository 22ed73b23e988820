#include "formats/fbx/triangles.h"

#include <Eigen/Geometry>
#include <algorithm>

namespace driftless {

std::vector<int> Triangulate(std::span<const Eigen::Vector3d> polygon, FbxBudget& budget) {
  const int count = static_cast<int>(polygon.size());
  if (count < 3) return {};
  if (count == 3) return {0, 1, 2};
  Eigen::Vector3d normal = Eigen::Vector3d::Zero();
  for (int corner = 2; corner < count; ++corner)
    normal += (polygon[corner - 1] - polygon[0]).cross(polygon[corner] - polygon[0]);
  const auto leftness = [&](int from, int via, int to) {
    return (polygon[via] - polygon[from]).cross(polygon[to] - polygon[from]).dot(normal);
  };

  std::vector<int> next(count), dents, corners;
  for (int corner = 0; corner < count; ++corner) {
    next[corner] = (corner + 1) % count;
    if (leftness((corner + count - 1) % count, corner, next[corner]) <= 0) dents.push_back(corner);
  }
  // Cuts off ears: corners that stick out, and whose triangle holds no dent. A polygon that crosses itself may have
  // none.
  int first = 0;
  for (int left = count, misses = 0; left >= 3;) {
    const int tip = next[first], last = next[tip];
    const auto is_inside = [&](int dent) {
      return next[dent] >= 0 && leftness(first, tip, dent) >= 0 && leftness(tip, last, dent) >= 0 &&
             leftness(last, first, dent) >= 0 && polygon[dent] != polygon[first] && polygon[dent] != polygon[tip] &&
             polygon[dent] != polygon[last];
    };
    budget.Spend(1 + dents.size(), 4);
    if (misses < left && left > 3 && (leftness(first, tip, last) <= 0 || std::ranges::any_of(dents, is_inside))) {
      first = tip;
      ++misses;
      continue;
    }
    corners.insert(corners.end(), {first, tip, last});
    next[first] = last;
    next[tip] = -1;
    --left;
    misses = 0;
  }
  return corners;
}

}  // namespace driftless
