#include "tracking/body/suit_screen.h"

#include <algorithm>
#include <numeric>

namespace driftless {
namespace {

constexpr double kRepeatedRad = 1e-6;
constexpr double kPaddingS = 0.03;  // Beyond what the suit has shown. One that doubles its rate repeats for less.
constexpr double kFrozenAfterS = 0.1;
// After a longer stall any pose may come, at any heading.
constexpr double kLongStallS = 0.5;
constexpr double kShortStallS = 0.06;
// A first pose has nothing to be compared with, so it is the following ones that vouch for it.
constexpr double kVouchedAfterS = 0.1;

// How far most of a body's bones, and one limb's three, can turn: at once, in a second, and in any stall.
struct TurnLimit {
  double least_rad, rad_per_s, most_rad;

  double In(double time_s) const { return std::min(least_rad + rad_per_s * time_s, most_rad); }
};
constexpr TurnLimit kBodyTurn{ToRadians(3), 15, ToRadians(60)};
constexpr TurnLimit kLimbTurn{ToRadians(25), 25, std::numbers::pi};

// How far the bones have turned from one world pose to another.
struct BoneTurns {
  BoneTurns(const Humanoid& humanoid, const Pose& from, const Pose& to) {
    std::array<double, kRoleCount> angles{};
    std::size_t count = 0;
    for (const int joint : humanoid.joints) {
      if (joint != Humanoid::kAbsent) angles[count++] = from[joint].rotation.angularDistance(to[joint].rotation);
    }
    std::ranges::sort(angles, std::greater());
    most_rad = angles[0];
    limb_rad = angles[2];
    median_rad = angles[count / 2];
    mean_rad = std::reduce(angles.begin(), angles.end()) / static_cast<double>(count);
  }

  bool ArePossibleIn(double time_s) const {
    return median_rad <= kBodyTurn.In(time_s) && limb_rad <= kLimbTurn.In(time_s);
  }

  double most_rad, limb_rad, median_rad, mean_rad;
};

}  // namespace

SuitScreen::Verdict SuitScreen::Add(const Pose& now, double dt_s) {
  if (trusted_.empty()) return ResumeAt(now);
  stall_s_ += dt_s;
  return doubted_.empty() ? JudgeAfterGood(now, dt_s) : JudgeInDoubt(now, dt_s);
}

void SuitScreen::Interrupt() {
  trusted_.clear();
  trusted_s_ = stall_s_ = 0;
}

std::optional<SuitScreen::Verdict> SuitScreen::Finish() {
  return !doubted_.empty() && rival_s_ >= kLiveProofS ? std::optional(AcceptRival()) : std::nullopt;
}

SuitScreen::Verdict SuitScreen::JudgeAfterGood(const Pose& now, double dt_s) {
  const BoneTurns turns(humanoid_, trusted_, now);
  const bool repeats = turns.most_rad < kRepeatedRad;
  if (!repeats && stall_s_ > kLongStallS) return ResumeAt(now);
  if (!repeats && (!turns.ArePossibleIn(stall_s_) || finder_.Leaps(now, dt_s))) {
    BeginRival(now, dt_s);
    return {Kind::kWithheld};
  }
  finder_.Add(now, dt_s);
  trusted_s_ += dt_s;
  has_moved_ |= !repeats;
  if (repeats && has_moved_) return {stall_s_ < kFrozenAfterS ? Kind::kRepeated : Kind::kFrozen};
  if (stall_s_ < kFrozenAfterS) padding_s_ = std::max(padding_s_, stall_s_ - dt_s);
  Trust(now);
  return {};
}

SuitScreen::Verdict SuitScreen::JudgeInDoubt(const Pose& now, double dt_s) {
  if (ComesBack(now)) return ResumeAt(now);
  const BoneTurns turns(humanoid_, doubted_.back().pose, now);
  // Software that has lost its suit may send a T-pose, for any length of time.
  const bool repeats = has_moved_ && turns.most_rad < kRepeatedRad;
  if (repeated_s_ > padding_s_ + kPaddingS || !turns.ArePossibleIn(repeated_s_ + dt_s)) {
    BeginRival(now, dt_s);
  } else {
    doubted_.push_back({now, dt_s, stall_s_});
    if (!repeats) rival_s_ += dt_s;
  }
  repeated_s_ = repeats ? repeated_s_ + dt_s : 0;
  return rival_s_ >= proof_s_ ? AcceptRival() : Verdict{Kind::kWithheld};
}

bool SuitScreen::ComesBack(const Pose& now) const {
  const BoneTurns from_trusted(humanoid_, trusted_, now);
  const double step_rad = BoneTurns(humanoid_, doubted_.back().pose, now).mean_rad;
  // A body that swings back through the trusted pose makes no leap.
  const bool leaves_rival = doubted_.size() - rival_start_ < 2 ||
                            step_rad > 2 * BoneTurns(humanoid_, doubted_.end()[-2].pose, doubted_.back().pose).mean_rad;
  return leaves_rival && from_trusted.ArePossibleIn(stall_s_) && from_trusted.mean_rad < step_rad;
}

// Whether the poses before the rival lie on the way to it, as when an exporter spreads a recalibration over frames.
bool SuitScreen::IsOneSpreadLeap() const {
  constexpr double kMostDetour = 1.2;
  double way_rad = 0;
  for (std::size_t index = 0; index <= rival_start_; ++index)
    way_rad += BoneTurns(humanoid_, index == 0 ? trusted_ : doubted_[index - 1].pose, doubted_[index].pose).mean_rad;
  return way_rad <= kMostDetour * BoneTurns(humanoid_, trusted_, doubted_[rival_start_].pose).mean_rad;
}

void SuitScreen::BeginRival(const Pose& now, double dt_s) {
  if (stall_s_ > kLongStallS) doubted_.clear();
  rival_start_ = doubted_.size();
  rival_s_ = 0;
  doubted_.push_back({now, dt_s, stall_s_});
}

SuitScreen::Verdict SuitScreen::AcceptRival() {
  const bool follows_trusted = doubted_[rival_start_].stall_s <= kLongStallS && IsOneSpreadLeap();
  const std::span good = std::span(doubted_).subspan(follows_trusted ? 0 : rival_start_);
  const Doubted& first = good.front();
  const bool is_possible = BoneTurns(humanoid_, trusted_, first.pose).ArePossibleIn(first.stall_s);
  Verdict verdict{.cleared = static_cast<int>(good.size()) - 1,
                  .disowns_start = !is_possible && trusted_s_ < kVouchedAfterS};
  const bool resumes = verdict.disowns_start || !follows_trusted;
  if (resumes) finder_.ResumeAt(first.pose);
  for (int index = resumes ? 1 : 0; index < std::ssize(good); ++index) {
    if (finder_.Add(good[index].pose, good[index].dt_s))
      verdict.epochs.push_back({index - verdict.cleared, finder_.steady_from_reported()});
  }
  const bool is_unexplained = !is_possible && !verdict.disowns_start && (resumes || first.stall_s > kShortStallS);
  verdict.doubts_heading = first.stall_s > kLongStallS || (is_unexplained && verdict.epochs.empty());
  trusted_s_ += rival_s_;
  Trust(good.back().pose);
  return verdict;
}

SuitScreen::Verdict SuitScreen::ResumeAt(const Pose& now) {
  const bool stalled_long = stall_s_ > kLongStallS;
  if (stalled_long) trusted_s_ = 0;
  finder_.ResumeAt(now);
  Trust(now);
  return {.doubts_heading = stalled_long};
}

void SuitScreen::Trust(const Pose& now) {
  trusted_ = now;
  stall_s_ = repeated_s_ = 0;
  doubted_.clear();
}

}  // namespace driftless
