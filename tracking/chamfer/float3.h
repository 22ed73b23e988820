#pragma once

// Between Eigen and the plain types of the back ends.

#include "cuda/contract/types.h"
#include "motion/skeleton.h"

namespace driftless {

inline Float3 ToFloat3(const Eigen::Vector3d& v) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}

inline Eigen::Vector3d ToVector(Float3 v) { return {v.x, v.y, v.z}; }

inline Affine ToAffine(const Rigid3d& transform) {
  Affine affine;
  Eigen::Map<Eigen::Matrix<float, 3, 4, Eigen::RowMajor>>(&affine.rows[0][0])
      << transform.rotation.toRotationMatrix().cast<float>(),
      transform.translation.cast<float>();
  return affine;
}

}  // namespace driftless
