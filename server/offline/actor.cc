#include "server/offline/actor.h"

#include <fmt/core.h>

#include "motion/bvh.h"
#include "motion/error.h"
#include "motion/feet/foot_lock.h"
#include "motion/feet/live_foot_lock.h"
#include "server/offline/findings.h"
#include "server/offline/status_file.h"
#include "server/profile_file.h"

namespace driftless {
namespace {

// A file with no upright rest pose has its straightest frame taken for one, which must not lie far in the future.
void MeasureFromFirstSecond(const ActorOptions& options, SuitRecording& suit) {
  std::vector<double> values;
  for (int frame = 0; frame < suit.clip.frame_count() && frame * suit.clip.frame_time_s() <= 1; ++frame) {
    std::ranges::copy(suit.clip.Values(frame), std::back_inserter(values));
  }
  SuitRecording start = MakeSuitRecording({suit.clip.skeleton(), suit.clip.frame_time_s(), std::move(values)},
                                          suit.humanoid, options.suit);
  // A first second that is spent lying down looks like a file with Z up.
  if (start.file_is_z_up) return;
  suit.standing_pose = std::move(start.standing_pose);
  suit.height_m = start.height_m;
}

SuitRecording LoadMotion(const ActorOptions& options, const std::optional<Profile>& profile, bool causal) {
  SuitRecording suit = LoadSuitRecording(options.suit, options.joint_map);
  if (suit.clip.frame_count() <= suit.first_motion_frame) {
    throw InputError(
        fmt::format("{} has a skeleton but no motion; export the recorded frames too.", options.suit.string()));
  }
  if (causal) MeasureFromFirstSecond(options, suit);
  ResizeRecording(profile, options.height_m, suit);
  return suit;
}

Performance MakePerformance(const SuitRecording& suit, const ActorOptions& options) {
  try {
    return {suit, options.key_color ? Coverage::kSuitOnly : Coverage::kWholeBody};
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("{}: no body fits the skeleton, for {}; check its roles with driftless info.",
                                 options.suit.string(), error.what()));
  }
}

std::vector<Contacts> PlantFeetCausally(Clip& clip, const SuitRecording& suit, bool locks) {
  LiveFootLock lock(suit, locks ? FootLocking::kOn : FootLocking::kOff);
  const BothSides<LegIk> legs = BothLegs(suit);
  std::vector<Contacts> contacts;
  Pose pose;
  for (int frame = suit.first_motion_frame; frame < clip.frame_count(); ++frame) {
    clip.GetPose(frame, pose);
    contacts.push_back(lock.Apply(pose, clip.frame_time_s()));
    if (!locks) continue;
    for (const LegIk& leg : legs) {
      for (const int joint : leg.joints()) clip.SetJoint(frame, joint, pose[joint]);
    }
  }
  return contacts;
}

}  // namespace

Actor::Actor(const ActorOptions& actor_options, std::size_t actor_index, const ProcessOptions& shared)
    : options(actor_options),
      index(actor_index),
      profile(options.profile ? std::optional(ReadProfile(*options.profile, options.height_m, "--height"))
                              : std::nullopt),
      suit(LoadMotion(options, profile, shared.causal)),
      performance(MakePerformance(suit, options)),
      belief(UsualBelief(performance.body(), shared.cues, options.offset.has_value())),
      out(options.out) {
  if (profile) ApplyProfile(*profile, suit, performance.body(), belief);
  if (options.height_m) ApplyHeight(*options.height_m, belief);
  if (options.status) status_file.emplace(*options.status);
  if (options.saved_profile) profile_file.emplace(*options.saved_profile);
}

SolvedActor Actor::Finish(const ProcessOptions& shared) {
  std::vector<Finding> findings = DescribeActor(options, *aligned, *solution);
  StagedMotion& motion = solution->motion;
  const std::vector<Contacts> contacts = shared.causal       ? PlantFeetCausally(motion.clip, suit, shared.locks_feet)
                                         : shared.locks_feet ? LockFeet(motion.clip, suit)
                                                             : FindContacts(motion.clip, suit);
  for (std::size_t frame = 0; frame < contacts.size(); ++frame) motion.statuses[frame].contacts = contacts[frame];
  return {options.suit.filename(),    &solution->performance, solution->offset,   std::move(motion.path),
          std::move(motion.statuses), std::move(motion.clip), std::move(findings)};
}

void Actor::Write(const SolvedActor& solved) {
  out.Write([&](std::ostream& text) { WriteBvh(solved.clip, text); });
  if (status_file) status_file->Write([&](std::ostream& text) { WriteStatus(solved, text); });
  if (!profile_file) return;
  const Profile learnt = MakeProfile(solution->performance, solution->sigmas[Corrections::kScale]);
  profile_file->Write([&](std::ostream& text) { WriteProfile(learnt, text); });
}

void Actor::Commit() {
  out.Commit();
  if (status_file) status_file->Commit();
  if (profile_file) profile_file->Commit();
}

}  // namespace driftless
