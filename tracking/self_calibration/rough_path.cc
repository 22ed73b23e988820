#include "tracking/self_calibration/rough_path.h"

#include "base/numeric.h"

namespace driftless {

std::vector<RoughPlace> RoughPath(std::span<const Glimpse> glimpses, const Camera& camera,
                                  const Performance& performance, const Alignment& alignment) {
  constexpr float kLeastLikeness = 0.4F;
  const int heading = NearestHeading(alignment.heading_rad);
  std::vector<RoughPlace> path;
  for (const Glimpse& glimpse : glimpses) {
    RoughPlace place{alignment.offset.ToSuit(glimpse.time), &glimpse};
    if (!performance.Covers(place.time) || performance.IsHeld(place.time)) continue;
    performance.PoseAt(place.time, place.posed);
    const std::vector<SightLines> people = glimpse.AsKeyFrame(camera).people;
    const auto likeness = [&](const SightLines& it) { return it.Likeness(place.posed.key_joints)[heading]; };
    const auto best = std::ranges::max_element(people, {}, likeness);
    const auto placement = best->Place(place.posed.key_joints, alignment.heading_rad, glimpse.move.Of(camera));
    if (!placement || likeness(*best) < kLeastLikeness) continue;
    place.person = &glimpse.people[best - people.begin()];
    place.placement = *placement;
    path.push_back(std::move(place));
  }
  return path;
}

Placement FirstPlace(std::span<const RoughPlace> path) {
  const Rigid3d stage_from_body = path.front().placement.StageFromBody();
  const KeyJoints& joints = path.front().posed.key_joints;
  const Eigen::Vector3d left = stage_from_body * joints[kLeftHipKeypoint],
                        right = stage_from_body * joints[kLeftHipKeypoint + 1];
  return Placement::Under((left + right) / 2, left - right);
}

Placement OntoOther(std::span<const RoughPlace> path, std::span<const RoughPlace> other) {
  const double other_heading_rad = other.front().placement.heading_rad;
  const double turn_rad = TurnBetween(path.front().placement.heading_rad, other_heading_rad);
  // Where the two cameras never see the actor at once, the suit bridges the shortest gaps.
  std::vector<std::pair<Duration, Eigen::Vector3d>> shifts;
  for (const RoughPlace& place : path) {
    const auto gap = [&](const RoughPlace& it) { return std::chrono::abs(it.time - place.time); };
    const RoughPlace& nearest = *std::ranges::min_element(other, {}, gap);
    const Eigen::Vector3d walked =
        HeadingRotation(other_heading_rad) * (place.posed.centre_in_suit - nearest.posed.centre_in_suit);
    shifts.emplace_back(gap(nearest),
                        nearest.placement.centre + walked - HeadingRotation(turn_rad) * place.placement.centre);
  }
  const Duration longest_gap =
      std::ranges::min(shifts, {}, [](const auto& it) { return it.first; }).first + std::chrono::milliseconds(500);
  std::vector<double> xs, zs;
  for (const auto& [gap, shift] : shifts) {
    if (gap > longest_gap) continue;
    xs.push_back(shift.x());
    zs.push_back(shift.z());
  }
  return {{Median(xs), 0, Median(zs)}, turn_rad};
}

}  // namespace driftless
