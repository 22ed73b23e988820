#pragma once

// A layout is the skeleton that a protocol prescribes.

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "motion/rig/actor_pose.h"
#include "motion/rig/rig_mapper.h"
#include "motion/skeleton.h"

namespace driftless {

// A joint of the centre or the left side. A star in a name stands for the side.
struct LayoutRow {
  std::string_view name;
  std::string_view parent;  // Empty for the joint before.
  std::array<double, 3> offset;
  std::optional<std::array<double, 3>> end_site;
};

void AddRows(Skeleton& layout, std::span<const LayoutRow> rows, std::string_view side = "");
// The same, mirrored.
void AddRightRows(Skeleton& layout, std::span<const LayoutRow> rows, std::string_view side);

Skeleton ScaledLayout(Skeleton layout, double factor);

// Shows an encoder's actors on its layout.
class LayoutMappers {
 public:
  // The layout must outlive this.
  explicit LayoutMappers(const Skeleton& layout) : layout_(layout) {}

  // The actor's mapper, which has mapped this pose.
  const RigMapper& Map(const ActorPose& actor);
  // For PoseEncoder::Dropped: nothing, or one phrase that names the joints.
  std::vector<std::string> DroppedJoints(const ActorPose& actor);

 private:
  const Skeleton& layout_;
  std::map<int, std::optional<RigMapper>> mappers_;
};

// Between Unity's left-handed axes, which VMC and Rokoko use, and ours, either way.
inline Rigid3d Mirrored(const Rigid3d& joint) {
  const auto& [q, p] = joint;
  return {{q.w(), q.x(), -q.y(), -q.z()}, {-p.x(), p.y(), p.z()}};
}

}  // namespace driftless
