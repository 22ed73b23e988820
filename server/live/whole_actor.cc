#include "server/live/whole_actor.h"

#include <algorithm>
#include <utility>

#include "base/numeric.h"
#include "motion/rig/joint_matcher.h"

namespace driftless {
namespace {

constexpr std::array kHandRoles = {Role::kLeftHand, Role::kRightHand};
// A joined stream is silent after the first of these, and its face is at rest after the second.
constexpr double kPartSilentS = 0.5, kFaceAtRestS = 1;

bool AreSameJoint(const Joint& a, const Joint& b) { return a.name == b.name && a.parent == b.parent; }

// A suit measures its bones again when its joints change, and they wobble.
bool AreOneBody(const Rig& a, const Rig& b) {
  constexpr double kMostLegChange = 0.05;
  const auto is_named_alike = [&](Role role) {
    return !a.humanoid.Has(role) || !b.humanoid.Has(role) ||
           a.skeleton.joints[a.humanoid[role]].name == b.skeleton.joints[b.humanoid[role]].name;
  };
  return std::ranges::all_of(kAllRoles, is_named_alike) &&
         std::abs(RestLegLength(a.skeleton, a.humanoid) / RestLegLength(b.skeleton, b.humanoid) - 1) < kMostLegChange;
}

// A face tracker may send a whole avatar, whose fingers it does not move.
bool HasBentFingers(const ActorPose& part, Role hand) {
  constexpr double kUnturned = 1e-4;
  const int wrist = part.rig->humanoid[hand];
  for (int joint = wrist + 1; joint < std::ssize(part.pose); ++joint) {
    if (!part.pose[joint].rotation.vec().isZero(kUnturned) && DescendsFrom(part.rig->skeleton, joint, wrist))
      return true;
  }
  return false;
}

}  // namespace

// A sender that reconnects gets a new decoder, and so a new rig, whose lengths may have been measured again.
bool BeginsWithSkeleton(const Rig& rig, const Rig& start) {
  const auto is_same = [](const Joint& a, const Joint& b) {
    return AreSameJoint(a, b) && (a.parent < 0 || (a.offset - b.offset).norm() < 0.001);
  };
  return std::ranges::mismatch(start.skeleton.joints, rig.skeleton.joints, is_same).in1 == start.skeleton.joints.end();
}

bool WholeActor::Source::Admits(const PoseOrigin& other, bool is_other_named, VideoTime now) {
  if (origin && origin != other && ToSeconds(now - heard) < kPartSilentS && (is_named || !is_other_named)) return false;
  *this = {other, is_other_named, now};
  return true;
}

void WholeActor::Join(const PoseOrigin& origin, bool is_named, VideoTime arrival, const ActorPose& part) {
  if (!part.face.empty() && face_source_.Admits(origin, is_named, arrival)) face_ = part.face;
  if (!part.rig) return;
  for (const int side : {0, 1}) {
    Glove& glove = gloves_[side];
    const bool goes_on = glove.rig == part.rig && glove.source.origin == origin;
    if (!goes_on && !HasBentFingers(part, kHandRoles[side])) continue;
    if (!glove.source.Admits(origin, is_named, arrival)) continue;
    if (std::exchange(glove.rig, part.rig) != part.rig) glove.matched = nullptr;
    glove.pose = part.pose;
  }
}

void WholeActor::Adopt(const SharedRig& body) {
  const SharedRig before = std::exchange(body_, body);
  if (!held_) {
    held_.emplace(body);
  } else if (std::ranges::equal(before->skeleton.joints, body->skeleton.joints, AreSameJoint)) {
    if (!BeginsWithSkeleton(*body, *before)) held_->MoveTo(WithJointsOf(body, *held_->rig()));
  } else {
    const SharedRig whole = WithJointsOf(held_->rig(), *body);
    if (AreOneBody(*whole, *body) && std::ranges::count(MatchJoints(*whole, body->skeleton, body->humanoid), -1) == 0) {
      held_->MoveTo(whole);
    } else {
      held_.emplace(body);
    }
  }
}

void WholeActor::Complete(VideoTime arrival, ActorPose& actor) {
  if (actor.rig != body_) Adopt(actor.rig);
  for (const int side : {0, 1}) {
    const Glove& glove = gloves_[side];
    if (glove.rig && glove.matched != held_->rig())
      held_->MoveTo(WithJointsOf(held_->rig(), *glove.rig, kHandRoles[side]));
  }
  held_->Take(actor.rig, actor.pose);
  if (std::exchange(actor.rig, held_->rig()) != held_->rig()) actor.pose = held_->pose();
  for (const int side : {0, 1}) {
    if (gloves_[side].rig) TurnFingers(kHandRoles[side], gloves_[side], actor);
  }
  if (!face_.empty()) ShowFace(arrival, actor);
}

// Each finger's bone points on the hand as the glove's does, whatever joints lie between. The wrist is the body's.
void WholeActor::TurnFingers(Role hand, Glove& glove, ActorPose& actor) {
  const Skeleton& skeleton = actor.rig->skeleton;
  if (std::exchange(glove.matched, actor.rig) != actor.rig)
    glove.source_of = MatchJoints(*glove.rig, skeleton, actor.rig->humanoid);
  const int wrist = actor.rig->humanoid[hand];
  hand_from_joint_.assign(actor.pose.size(), Eigen::Quaterniond::Identity());
  for (int joint = wrist + 1; joint < std::ssize(actor.pose); ++joint) {
    if (!DescendsFrom(skeleton, joint, wrist)) continue;
    const Eigen::Quaterniond& parent = hand_from_joint_[skeleton.joints[joint].parent];
    Eigen::Quaterniond& turn = hand_from_joint_[joint];
    if (glove.source_of[joint] < 0) turn = parent;
    for (int theirs = glove.source_of[joint]; theirs > 0 && theirs != glove.rig->humanoid[hand];
         theirs = glove.rig->skeleton.joints[theirs].parent) {
      turn = glove.pose[theirs].rotation * turn;
    }
    actor.pose[joint].rotation = parent.conjugate() * turn;
  }
}

// Receivers keep a weight until they get another, so a face at rest is still sent.
void WholeActor::ShowFace(VideoTime now, ActorPose& actor) const {
  const auto share = static_cast<float>(Smoothstep(kFaceAtRestS, kPartSilentS, ToSeconds(now - face_source_.heard)));
  if (share == 0 && !actor.face.empty()) return;
  actor.face = face_;
  for (BlendShape& shape : actor.face) shape.weight *= share;
}

}  // namespace driftless
