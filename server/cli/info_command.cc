#include "server/cli/info_command.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <utility>

#include "motion/bvh.h"
#include "motion/error.h"
#include "motion/joint_map.h"
#include "motion/line_reader.h"
#include "motion/suit_recording.h"

namespace driftless {
namespace {

struct Description {
  Skeleton skeleton;
  int frames = 0;
  double frame_time_s = 0;
  Humanoid humanoid;
  std::optional<SuitRecording> person;
  std::string problem;  // Why there is no person.

  double duration_s() const { return frames * frame_time_s; }

  // Files round their frame time: 0.016667 means 60 a second.
  double frame_rate() const { return std::round(100 / frame_time_s) / 100; }
};

Description Describe(const InfoOptions& options) {
  Clip clip = ReadBvh(options.file);
  Description description{clip.skeleton(), clip.frame_count(), clip.frame_time_s(),
                          FindRoles(clip.skeleton(), options.joint_map)};
  try {
    description.person = MakeSuitRecording(std::move(clip), description.humanoid, options.file.string());
  } catch (const InputError& error) {
    description.problem = error.what();
  }
  return description;
}

double RoundToThousandths(double value) { return std::round(value * 1000) / 1000; }

void PrintJson(const Description& description, std::ostream& out) {
  using Json = nlohmann::ordered_json;
  const std::optional<SuitRecording>& person = description.person;
  Json json;
  json["joints"] = description.skeleton.joints.size();
  json["frames"] = description.frames;
  json["frame_rate"] = description.frame_rate();
  json["duration_s"] = RoundToThousandths(description.duration_s());
  json["height_m"] = person ? Json(RoundToThousandths(person->height_m)) : Json();
  json["unit"] = person ? Json(person->file_unit.name) : Json();
  json["up_axis"] = person ? Json(person->file_is_z_up ? "Z" : "Y") : Json();
  json["rest_frame"] = person ? Json(person->first_motion_frame > 0) : Json();
  json["roles"] = Json::object();
  for (const Role role : kAllRoles) {
    if (!description.humanoid.Has(role)) continue;
    json["roles"][std::string(RoleName(role))] = description.skeleton.joints[description.humanoid[role]].name;
  }
  json["missing_roles"] = Json::array();
  for (const Role role : MissingRoles(description.humanoid)) json["missing_roles"].push_back(RoleName(role));
  json["problem"] = person ? Json() : Json(description.problem);
  out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';  // Joint names need not be UTF-8.
}

void PrintText(const Description& description, std::ostream& out) {
  const auto print = [&](std::string_view label, const auto& value) { out << fmt::format("{:<19}{}\n", label, value); };
  print("Joints", description.skeleton.joints.size());
  print("Frames", description.frames);
  print("Frame rate", fmt::format("{:g} Hz", description.frame_rate()));
  print("Duration", fmt::format("{:.2f} s", description.duration_s()));
  if (const std::optional<SuitRecording>& person = description.person) {
    print("Height", fmt::format("{:.2f} m", person->height_m));
    print("Unit", person->file_unit.name);
    print("Up axis", person->file_is_z_up ? "Z" : "Y");
    print("Rest frame", person->first_motion_frame > 0 ? "the first" : "none");
  }
  out << "Roles\n";
  for (const Role role : kAllRoles) {
    const int joint = description.humanoid[role];
    print(fmt::format("  {}", RoleName(role)),
          joint == Humanoid::kAbsent ? "-" : Printable(description.skeleton.joints[joint].name));
  }
  if (!description.person) out << description.problem << '\n';
}

}  // namespace

void RunInfo(const InfoOptions& options, std::ostream& out) {
  const Description description = Describe(options);
  if (options.json) {
    PrintJson(description, out);
  } else {
    PrintText(description, out);
  }
}

}  // namespace driftless
