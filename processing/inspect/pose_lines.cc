#include "processing/inspect/pose_lines.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/line_reader.h"
#include "motion/pose_status.h"

namespace driftless {
namespace {

using Json = nlohmann::ordered_json;

std::vector<std::string_view> ContactNames(const Contacts& contacts) {
  std::vector<std::string_view> names;
  if (contacts.left_foot) names.emplace_back("left_foot");
  if (contacts.right_foot) names.emplace_back("right_foot");
  if (contacts.left_hand) names.emplace_back("left_hand");
  if (contacts.right_hand) names.emplace_back("right_hand");
  return names;
}

double ToMillionths(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }  // The sum turns -0 into 0.

template <typename Vector>
Json RoundedArray(const Vector& values) {
  Json array = Json::array();
  for (const double value : values) array.push_back(ToMillionths(value));
  return array;
}

}  // namespace

std::string ReadableLine(const ActorPose& actor, std::optional<double> rate_hz) {
  const PoseStatus& status = actor.status;
  const Eigen::Vector3d& hips = actor.pose[0].translation;
  std::string line = fmt::format("{:<12} {:>4} Hz  {:<10}  hips {:7.3f} {:6.3f} {:7.3f} m",
                                 actor.name.empty() ? fmt::format("actor {}", actor.id) : Printable(actor.name),
                                 rate_hz ? fmt::format("{:.0f}", *rate_hz) : "-", StateName(status.state), hips.x(),
                                 hips.y(), hips.z());
  if (status.state != TrackingState::kSearching)
    line += fmt::format("  +-{:.1f} cm", 100 * Radius95(status.covariance));
  if (actor.time_code) line += "  " + TimeCodeText(*actor.time_code);
  if (status.contacts != Contacts()) line += fmt::format("  {}", fmt::join(ContactNames(status.contacts), " "));
  return line;
}

std::string JsonLine(const ActorPose& actor, const std::string& sender, double arrival_s) {
  const PoseStatus& status = actor.status;
  Json json;
  json["sender"] = sender;
  json["id"] = actor.id;
  json["name"] = actor.name;
  json["arrival_s"] = ToMillionths(arrival_s);
  json["time_s"] = actor.stamp.unit == SenderStamp::Unit::kSeconds ? Json(ToMillionths(actor.stamp.value)) : Json();
  json["frame"] = actor.stamp.unit == SenderStamp::Unit::kFrames ? Json(std::llround(actor.stamp.value)) : Json();
  json["time_code"] = actor.time_code ? Json(TimeCodeText(*actor.time_code)) : Json();
  json["state"] = StateName(status.state);
  json["radius95_m"] =
      status.state == TrackingState::kSearching ? Json() : Json(ToMillionths(Radius95(status.covariance)));
  json["contacts"] = ContactNames(status.contacts);

  const Skeleton& skeleton = actor.rig->skeleton;
  const std::vector<Rigid3d> world_from_joint = WorldPoses(skeleton, actor.pose);
  Json joints = Json::array();
  for (std::size_t index = 0; index < skeleton.joints.size(); ++index) {
    Json& joint = joints.emplace_back();
    joint["name"] = skeleton.joints[index].name;
    joint["parent"] = skeleton.joints[index].parent;
    joint["position_m"] = RoundedArray(world_from_joint[index].translation);
    joint["rotation_xyzw"] = RoundedArray(world_from_joint[index].rotation.coeffs());
  }
  json["joints"] = std::move(joints);
  Json& face = json["face"] = Json::object();
  for (const BlendShape& shape : actor.face) face[shape.name] = ToMillionths(shape.weight);
  for (const auto& [name, place] : actor.props) {
    json["props"][name] = {{"position_m", RoundedArray(place.translation)},
                           {"rotation_xyzw", RoundedArray(place.rotation.coeffs())}};
  }
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

}  // namespace driftless
