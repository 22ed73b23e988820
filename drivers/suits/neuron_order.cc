#include "drivers/suits/neuron_order.h"

#include <algorithm>
#include <cmath>

#include "motion/euler.h"
#include "motion/skeleton.h"

namespace driftless::neuron {
namespace {

// The part of a turn that is not the joint's bending.
double OffHingeRad(const OrderJudge::Hinges& hinges, int joint, std::string_view order) {
  constexpr double kTwistShare = 0.3;  // A forearm turns about itself too.
  Eigen::Vector3d turn = AxisRadOf(ToRotation({3, AxesOfOrder(order), hinges[joint]}));
  if (joint < 2) {
    turn.x() = std::min(turn.x(), 0.0);
  } else {
    turn.x() *= kTwistShare;
    turn.y() = std::min(joint == 2 ? turn.y() : -turn.y(), 0.0);
  }
  return turn.norm();
}

}  // namespace

std::array<int, 3> AxesOfOrder(std::string_view order) { return {order[0] - 'x', order[1] - 'x', order[2] - 'x'}; }

std::optional<std::string_view> OrderJudge::Judge(const Hinges& hinges, std::string_view order) {
  constexpr double kStrayRad = ToRadians(30);  // A real suit had a knee twisted by 26 degrees while standing.
  constexpr int kLeastStrays = 15;
  constexpr double kRareOrderFactor = 3, kMargin = 4;
  const auto strays_before = strays_;
  for (int joint = 0; joint < 4; ++joint) {
    if (OffHingeRad(hinges, joint, order) > kStrayRad) ++strays_[joint];
  }
  if (strays_ == strays_before) return std::nullopt;
  for (std::size_t other = 0; other < kRotationOrders.size(); ++other) {
    for (int joint = 0; joint < 4; ++joint)
      misfits_[other] +=
          (other < 2 ? 1 : kRareOrderFactor) * std::pow(OffHingeRad(hinges, joint, kRotationOrders[other]), 2);
  }
  // A sensor that has slipped spoils one side, and a wrong order both.
  if (std::min(strays_[0], strays_[1]) < kLeastStrays && std::min(strays_[2], strays_[3]) < kLeastStrays) {
    for (int& count : strays_) count = std::min(count, kLeastStrays);
    return std::nullopt;
  }
  const auto misfits = misfits_;
  *this = {};
  const auto best = std::ranges::min_element(misfits) - misfits.begin();
  const auto used = std::ranges::find(kRotationOrders, order) - kRotationOrders.begin();
  return kMargin * misfits[best] < misfits[used] ? std::optional(kRotationOrders[best]) : std::nullopt;
}

}  // namespace driftless::neuron
