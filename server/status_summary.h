#pragma once

#include <string_view>

#include "motion/pose_status.h"

namespace driftless {

std::string_view StateName(TrackingState state);

// The radius of the sphere about the mean that holds 95 % of a Gaussian. Good to 1.5 % for any shape.
double Radius95(const Eigen::Matrix3d& covariance);

}  // namespace driftless
