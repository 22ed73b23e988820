#include "formats/poses/pose_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "base/error.h"

namespace driftless {

Eigen::Vector3d CheckedPosition(const Eigen::Vector3d& position_m) {
  if (!position_m.allFinite()) throw InputError("a bone's position is not finite");
  if (position_m.norm() > kFarthestM) throw InputError(fmt::format("a bone is more than {} m away", kFarthestM));
  return position_m;
}

Eigen::Quaterniond CheckedRotation(const Eigen::Quaterniond& rotation) {
  constexpr double kShortest = 1e-3;  // Below this, rounding decides the direction.
  const double length = rotation.norm();
  if (!std::isfinite(length)) throw InputError("a bone's rotation is not finite");
  if (length < kShortest) throw InputError("a bone's quaternion is zero");
  return Eigen::Quaterniond(rotation.coeffs() / length);
}

std::string CheckedName(std::string_view name) {
  name = name.substr(0, kLongestName);
  return boost::locale::conv::utf_to_utf<char>(name.data(), name.data() + name.size());
}

void AddBlendShape(std::string_view name, double weight, std::vector<BlendShape>& face) {
  if (!std::isfinite(weight)) throw InputError("a blend shape's weight is not finite");
  if (face.size() >= kMostBlendShapes) {
    throw InputError(fmt::format("the face has more than {} blend shapes", kMostBlendShapes));
  }
  face.push_back({CheckedName(name), static_cast<float>(std::clamp(weight, 0.0, 1.0))});
}

void AddProp(std::string_view name, const Rigid3d& world_from_prop, std::vector<Prop>& props) {
  if (props.size() >= kMostActorProps) throw InputError(fmt::format("there are more than {} props", kMostActorProps));
  Prop prop{CheckedName(name),
            {CheckedRotation(world_from_prop.rotation), CheckedPosition(world_from_prop.translation)}};
  constexpr std::size_t kRoomForNumber = 3;
  const std::string stem = prop.name.empty() ? "Prop" : CheckedName(prop.name.substr(0, kLongestName - kRoomForNumber));
  for (std::size_t number = props.size() + 1;
       prop.name.empty() || std::ranges::count(props, prop.name, &Prop::name) > 0; ++number) {
    prop.name = stem + std::to_string(number);
  }
  props.push_back(std::move(prop));
}

bool IsInRange(const TimeCode& time_code) {
  const auto is_below = [](int value, int limit) { return value >= 0 && value < limit; };
  return is_below(time_code.hours, 100) && is_below(time_code.minutes, 60) && is_below(time_code.seconds, 61) &&
         is_below(time_code.frames, 1000) && time_code.frame_rate > 0 && time_code.frame_rate <= 1000;
}

}  // namespace driftless
