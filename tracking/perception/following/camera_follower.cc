#include "tracking/perception/following/camera_follower.h"

#include <algorithm>

namespace driftless {
namespace {

using namespace std::chrono_literals;

// Shares of the landmarks, of which people hide some.
constexpr double kSupportToFollow = 0.3, kSupportToRest = 0.6;
// A few landmarks are enough to see that nothing has happened.
constexpr std::size_t kGlanceStride = 4;
constexpr Duration kGlanceInterval = 24ms, kStillGlanceInterval = 240ms;
// The segmenter bears a trembling camera.
constexpr double kLeastMovePx = 0.6;

// Somebody who passes close to the lens hides the stage for no longer. After that, it is searched for only now and
// then.
constexpr Duration kPassing = 700ms;
constexpr Duration kRetryInterval = 500ms;
constexpr Duration kRenewalInterval = 90ms;
constexpr double kKeyTurnRad = 0.14;
constexpr std::size_t kMostKeyPictures = 100;

double RadiansBetween(const CameraMove& a, const CameraMove& b) {
  return a.moved_from_calibrated.rotation.angularDistance(b.moved_from_calibrated.rotation);
}

}  // namespace

CameraFollower::CameraFollower(const Camera& camera, const std::optional<Frame>& stage) : camera_(camera) {
  if (stage) {
    TryAsCalibratedView(stage->view().planes[0]);
  } else {
    next_try_ = VideoTime::min();
  }
}

void CameraFollower::TryAsCalibratedView(const PlaneView& luma) {
  if (!map_.emplace(camera_, luma).IsUsable()) return map_.reset();
  recent_ = keys_.emplace_back(KeyPicture{Thumbnail(luma)});
}

void CameraFollower::Follow(const FrameView& frame, Followed& followed) {
  time_ = frame.time;
  Look(frame.planes[0]);
  followed.move = move_;
  followed.is_moving = is_moving();
  const std::span<const LandmarkSight> sights = map_ ? map_->sights() : std::span<const LandmarkSight>();
  followed.sights.assign(sights.begin(), sights.end());
}

void CameraFollower::Look(const PlaneView& luma) {
  if (!map_) {
    if (!next_try_ || time_ < *next_try_) return;
    next_try_ = time_ + kRetryInterval;
    return TryAsCalibratedView(luma);
  }
  if (!is_moving()) {
    const auto has_rested_within = [&](Duration interval) {
      return time_ > last_rest_ && time_ < last_rest_ + interval;
    };
    if (has_rested_within(kGlanceInterval) ||
        (!doubted_since_ && has_rested_within(kStillGlanceInterval) && at_rest_.AreIn(luma)))
      return;
    turn_rad_per_s_ = 0;
    MoveFit fit = map_->Fit(luma, move_, 0, kGlanceStride);
    if (!Rests(fit)) fit = map_->Fit(luma, move_, 0);
    if (Rests(fit) && !move_.is_lost) {
      doubted_since_ = lost_since_ = std::nullopt;
      last_rest_ = time_;
      at_rest_.Keep(luma, map_->sights());
      return;
    }
    doubted_since_ = doubted_since_.value_or(time_);
    const bool has_crept = fit.support >= kSupportToFollow && map_->PixelsBetween(fit.move, move_) >= kLeastMovePx;
    const bool is_being_lost = lost_since_ && !move_.is_lost && time_ - *lost_since_ < kPassing + kRetryInterval;
    if (!has_crept && !is_being_lost && time_ - *doubted_since_ > kPassing && time_ - *last_search_ < kRetryInterval)
      return;
  }
  last_search_ = time_;
  Thumbnail picture(luma);
  MoveFit fit = Locate(luma, picture);
  CloseLoop(luma, picture, fit);
  fit.support >= kSupportToFollow ? Accept(fit.move, luma, std::move(picture)) : NoteLoss(luma);
}

bool CameraFollower::Rests(const MoveFit& fit) const {
  return fit.support >= kSupportToRest && map_->PixelsBetween(fit.move, move_) < kLeastMovePx;
}

std::optional<CameraMove> CameraFollower::GuessFrom(const KeyPicture& key, const Thumbnail& picture) const {
  const std::optional<Eigen::Quaterniond> turn = picture.TurnSince(key.picture, camera_);
  if (!turn) return std::nullopt;
  CameraMove guess = key.move;
  guess.moved_from_calibrated = Rigid3d{*turn} * guess.moved_from_calibrated;
  return guess;
}

// Hands mostly go on as they did, which a few landmarks can confirm.
std::optional<MoveFit> CameraFollower::GoOn(const PlaneView& luma) {
  if (!is_moving() || lost_since_) return std::nullopt;
  CameraMove guess = recent_->move;
  guess.moved_from_calibrated =
      Rigid3d{RotationBy(ToSeconds(time_ - guess.time) * spin_)} * guess.moved_from_calibrated;
  turn_rad_per_s_ = spin_.norm();
  const MoveFit glance = map_->Fit(luma, guess, turn_rad_per_s_, kGlanceStride);
  if (glance.support < kSupportToRest) return std::nullopt;
  const MoveFit fit = map_->Fit(luma, glance.move, turn_rad_per_s_);
  return fit.support >= kSupportToRest ? std::optional(fit) : std::nullopt;
}

MoveFit CameraFollower::Locate(const PlaneView& luma, const Thumbnail& picture) {
  if (const std::optional<MoveFit> steady = GoOn(luma)) return *steady;
  MoveFit best{move_};
  const auto try_out = [&](const std::optional<CameraMove>& guess) {
    const MoveFit fit = guess ? map_->Fit(luma, *guess, turn_rad_per_s_) : MoveFit();
    if (fit.support > best.support) best = fit;
  };
  const std::optional<CameraMove> chained = GuessFrom(*recent_, picture);
  if (chained && is_moving())
    turn_rad_per_s_ = RadiansBetween(*chained, recent_->move) / ToSeconds(time_ - recent_->move.time);
  try_out(chained);
  if (best.support < kSupportToRest) try_out(move_);
  if (best.support < kSupportToFollow) {
    try_out(GuessFrom(std::ranges::min(keys_, {}, [&](const KeyPicture& it) { return RadiansBetween(it.move, move_); }),
                      picture));
    if (keys_.size() > 1) try_out(GuessFrom(keys_[next_key_++ % keys_.size()], picture));
  }
  // Once more, for the landmarks that the guess was too far from.
  if (best.support >= kSupportToFollow) return map_->Fit(luma, best.move, turn_rad_per_s_);
  // A swift pan blurs them all. A resting camera has more likely had somebody step before it.
  if (!chained || !last_movement_ || recent_->move.time - *last_movement_ >= kSettling ||
      (!lost_since_ && !is_moving()))
    return best;
  map_->Fit(luma, *chained, turn_rad_per_s_);
  map_->Doubt();
  return {*chained, kSupportToFollow};
}

// A long way round may end too far off for the first landmarks to be found, while later ones vouch for it.
void CameraFollower::CloseLoop(const PlaneView& luma, const Thumbnail& picture, MoveFit& fit) {
  constexpr double kFewFirst = 0.1, kManyFirst = 0.3, kNearRad = 0.3;
  if (!is_moving() || fit.first_share > kFewFirst || fit.move.TurnRad() > kNearRad || time_ < next_closing_) return;
  next_closing_ = time_ + kPassing / 4;
  const std::optional<CameraMove> guess = GuessFrom(keys_.front(), picture);
  if (!guess) return;
  LandmarkMap first = *map_;
  first.ForgetLater();
  const MoveFit closed = first.Fit(luma, first.Fit(luma, *guess, turn_rad_per_s_).move, turn_rad_per_s_);
  if (closed.first_share < kManyFirst || closed.support < kSupportToFollow) return;
  map_ = std::move(first);
  keys_.erase(keys_.begin() + 1, keys_.end());
  recent_->move.time = VideoTime::min();  // The leap is no speed.
  fit = closed;
}

void CameraFollower::Accept(CameraMove move, const PlaneView& luma, Thumbnail picture) {
  move.time = time_;
  move.is_lost = false;
  lost_since_.reset();
  const double moved_px = std::max(map_->PixelsBetween(move, move_), camera_.fx * RadiansBetween(move, move_) / 4);
  if (moved_px >= kLeastMovePx) last_movement_ = time_;
  if (moved_px >= kLeastMovePx || move_.is_lost) move_ = move;
  const Eigen::Quaterniond turn =
      move.moved_from_calibrated.rotation * recent_->move.moved_from_calibrated.rotation.conjugate();
  const bool follows_on = recent_->move.time > time_ - kSettling && recent_->move.time < time_;
  spin_ =
      follows_on ? Eigen::Vector3d(AxisRadOf(turn) / ToSeconds(time_ - recent_->move.time)) : Eigen::Vector3d::Zero();
  recent_ = KeyPicture{std::move(picture), move};
  if (!is_moving()) return;

  doubted_since_.reset();
  map_->Learn(move);
  if (last_renewal_ && time_ - *last_renewal_ < kRenewalInterval) return;
  last_renewal_ = time_;
  map_->Renew(luma, move);
  const auto is_near = [&](const KeyPicture& key) { return RadiansBetween(key.move, move) < kKeyTurnRad; };
  if (keys_.size() < kMostKeyPictures && std::ranges::none_of(keys_, is_near)) keys_.push_back(*recent_);
}

void CameraFollower::NoteLoss(const PlaneView& luma) {
  if (!map_->CouldBeSeenIn(luma)) return;
  lost_since_ = lost_since_.value_or(time_);
  if (move_.is_lost || time_ - *lost_since_ <= kPassing) return;
  move_.is_lost = true;
  move_.time = std::max(*lost_since_, move_.time);
}

}  // namespace driftless
