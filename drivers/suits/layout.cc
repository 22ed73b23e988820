#include "drivers/suits/layout.h"

#include <fmt/format.h>

#include <algorithm>

namespace driftless {

void AddRows(Skeleton& layout, std::span<const LayoutRow> rows, std::string_view side) {
  const auto spell = [&](std::string_view pattern) {
    std::string name(pattern);
    return pattern.starts_with('*') ? name.replace(0, 1, side) : name;
  };
  std::vector<Joint>& joints = layout.joints;
  for (const LayoutRow& row : rows) {
    Joint joint{spell(row.name), static_cast<int>(joints.size()) - 1, Eigen::Vector3d(row.offset.data())};
    if (!row.parent.empty()) joint.parent = std::ranges::find(joints, spell(row.parent), &Joint::name) - joints.begin();
    if (row.end_site) joint.end_site = Eigen::Vector3d(row.end_site->data());
    joints.push_back(std::move(joint));
  }
}

void AddRightRows(Skeleton& layout, std::span<const LayoutRow> rows, std::string_view side) {
  AddRows(layout, rows, side);
  for (Joint& joint : std::span(layout.joints).last(rows.size())) {
    joint.offset.x() *= -1;
    if (joint.end_site) joint.end_site->x() *= -1;
  }
}

Skeleton ScaledLayout(Skeleton layout, double factor) {
  for (Joint& joint : layout.joints) {
    joint.offset *= factor;
    if (joint.end_site) *joint.end_site *= factor;
  }
  return layout;
}

const RigMapper& LayoutMappers::Map(const ActorPose& actor) {
  std::optional<RigMapper>& mapper = mappers_[actor.id];
  if (!mapper || mapper->source() != actor.rig) mapper.emplace(actor.rig, layout_);
  mapper->Map(actor.pose);
  return *mapper;
}

std::vector<std::string> LayoutMappers::DroppedJoints(const ActorPose& actor) {
  std::vector<std::string> names = Map(actor).Dropped();
  if (names.empty()) return {};
  const std::string last = names.back();
  names.pop_back();
  if (names.empty()) return {"the joint " + last};
  return {fmt::format("the joints {} and {}", fmt::join(names, ", "), last)};
}

}  // namespace driftless
