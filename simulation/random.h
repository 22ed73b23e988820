#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

namespace driftless::simulation {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kDegree = kPi / 180;

// Each part of a take draws from its own stream, so that an option changes only what it is about.
enum class Stream {
  kActor,
  kClothes,
  kFootwork,
  kGestures,
  kSuit,
  kTimeOffset,
  kCamera,
  kRoom,
  kVideo,
  kBackground,
  kWavedBoard,
  kLaidBoard,
  kHands
};

// The standard library's distributions differ between implementations; these do not.
class Random {
 public:
  Random(std::uint32_t seed, Stream stream, int camera = 0) {
    std::seed_seq seeds{seed, static_cast<std::uint32_t>(stream) + (static_cast<std::uint32_t>(camera) << 8)};
    engine_.seed(seeds);
  }

  double Uniform(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine_()), -32);
  }
  // Both ends included.
  int Integer(int low, int high) { return low + static_cast<int>(Uniform(0, high - low + 1)); }
  bool Chance(double probability) { return Uniform(0, 1) < probability; }
  double Sign() { return Chance(0.5) ? 1 : -1; }

  double Normal(double sigma) {
    const double radius = std::sqrt(-2 * std::log(1 - Uniform(0, 1)));
    return sigma * radius * std::cos(Uniform(0, 2 * kPi));
  }

  Eigen::Vector3d InBox(const Eigen::Vector3d& low, const Eigen::Vector3d& high) {
    return {Uniform(low.x(), high.x()), Uniform(low.y(), high.y()), Uniform(low.z(), high.z())};
  }

  Eigen::Vector3d Direction() { return Eigen::Vector3d{Normal(1), Normal(1), Normal(1)}.normalized(); }

 private:
  std::mt19937 engine_;
};

}  // namespace driftless::simulation
