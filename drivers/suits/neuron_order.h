#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace driftless::neuron {

// The two that Noitom's own programs ask for come first.
inline constexpr std::array<std::string_view, 6> kRotationOrders = {"yxz", "xyz", "xzy", "yzx", "zxy", "zyx"};

std::array<int, 3> AxesOfOrder(std::string_view order);

// Tells the order of the stream's angles from the knees and elbows, which a wrong one twists or bends sideways.
class OrderJudge {
 public:
  // The right and the left knee, then the elbows: degrees, as they were sent.
  using Hinges = std::array<std::array<double, 3>, 4>;

  // Returns an order once the frames so far fit it much better than `order`.
  std::optional<std::string_view> Judge(const Hinges& hinges, std::string_view order);

 private:
  std::array<int, 4> strays_{};                           // Frames in which each joint was far off its hinge,
  std::array<double, kRotationOrders.size()> misfits_{};  // and each order's squared angles in any such frame.
};

}  // namespace driftless::neuron
