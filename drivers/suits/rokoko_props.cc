#include <algorithm>
#include <utility>

#include "drivers/suits/rokoko.h"

namespace driftless::rokoko {
namespace {

double DistanceToHandsM(const ActorPose& actor, const Prop& prop) {
  double least_m = HUGE_VAL;
  for (const Role hand : {Role::kLeftHand, Role::kRightHand}) {
    const Rigid3d wrist = WorldPose(actor.rig->skeleton, actor.pose, actor.rig->humanoid[hand]);
    least_m = std::min(least_m, (wrist.translation - prop.world_from_prop.translation).norm());
  }
  return least_m;
}

}  // namespace

void PropOwners::Give(std::vector<Prop> props, std::span<ActorPose> actors) {
  constexpr double kInHandM = 0.3;
  if (actors.empty()) return;
  const std::map<std::string, int> before = std::exchange(owners_, {});
  for (Prop& prop : props) {
    const auto distance_m = [&](const ActorPose& actor) { return DistanceToHandsM(actor, prop); };
    auto owner = std::ranges::min_element(actors, {}, distance_m);
    const auto known = before.find(prop.name);
    const auto last = known == before.end() ? actors.end() : std::ranges::find(actors, known->second, &ActorPose::id);
    if (last != actors.end() && (distance_m(*last) < kInHandM || distance_m(*owner) > kInHandM)) owner = last;
    owners_[prop.name] = owner->id;
    owner->props.push_back(std::move(prop));
  }
}

}  // namespace driftless::rokoko
