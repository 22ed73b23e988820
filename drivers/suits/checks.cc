#include "drivers/suits/checks.h"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>

namespace driftless {

void CheckMessageSize(std::size_t bytes) {
  if (bytes > kLargestMessage) throw InputError(fmt::format("the message is longer than {} bytes", kLargestMessage));
}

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

void Notes::Say(std::string sentence, Decoded& decoded) {
  constexpr std::size_t kMostNotes = 4 * kMostSenderActors;
  if (said_.size() == kMostNotes || std::ranges::find(said_, sentence) != said_.end()) return;
  decoded.notes.push_back(sentence);
  said_.push_back(std::move(sentence));
}

std::optional<TimeCode> CheckedTimeCode(const TimeCode& time_code, Notes& notes, Decoded& decoded) {
  const auto is_below = [](int value, int limit) { return value >= 0 && value < limit; };
  if (is_below(time_code.hours, 100) && is_below(time_code.minutes, 60) && is_below(time_code.seconds, 61) &&
      is_below(time_code.frames, 1000) && time_code.frame_rate > 0 && time_code.frame_rate <= 1000) {
    return time_code;
  }
  notes.Say("The stream's time code is out of range or has no frame rate, so it is left out.", decoded);
  return std::nullopt;
}

void MakeParentRelative(const Skeleton& skeleton, Pose& world_from_joint) {
  // Children come after their parents, so backwards each parent is still in the world's frame.
  for (int joint = std::ssize(world_from_joint) - 1; joint > 0; --joint) {
    world_from_joint[joint] = world_from_joint[skeleton.joints[joint].parent].Inverse() * world_from_joint[joint];
  }
}

}  // namespace driftless
