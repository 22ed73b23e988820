#include "server/live/monitor.h"

namespace driftless {
namespace {

constexpr Duration kWatchingTime = std::chrono::seconds(1);
constexpr Duration kShownPoseInterval = std::chrono::milliseconds(12);  // Well under a viewer's.

}  // namespace

Frame Picture::AsFilmed() const {
  Frame filmed = frame;
  if (is_flipped) Mirror(filmed);
  return filmed;
}

Monitor::Monitor() {
  for (std::shared_ptr<PushedVideo>& video : pushed_videos_) video = std::make_shared<PushedVideo>();
}

Monitor::Poses Monitor::NewestPoses() {
  watched_until_ = ServerClock::now() + kWatchingTime;
  const std::lock_guard lock(poses_mutex_);
  return poses_;
}

void Monitor::Show(const ActorPose& actor, const Rigid3d& suit_from_hips) {
  const ServerTime now = ServerClock::now();
  if (now > watched_until_.load() || now < next_pose_[actor.id]) return;
  next_pose_[actor.id] = now + kShownPoseInterval;
  auto pose = std::make_shared<const ShownPose>(ShownPose{actor, suit_from_hips, now});
  if (const std::unique_lock lock(poses_mutex_, std::try_to_lock); lock) poses_[actor.id].swap(pose);
}

std::shared_ptr<const Picture> Monitor::NextPicture(int camera, Duration timeout) {
  std::unique_lock lock(picture_mutex_);
  is_picture_wanted_[camera] = true;
  const std::shared_ptr<const Picture> last = pictures_[camera];
  return picture_came_.wait_for(lock, timeout, [&] { return pictures_[camera] != last; }) ? pictures_[camera] : nullptr;
}

void Monitor::Show(int camera, Picture picture) {
  auto shown = std::make_shared<const Picture>(std::move(picture));
  const std::unique_lock lock(picture_mutex_, std::try_to_lock);
  if (!lock) return;
  pictures_[camera].swap(shown);
  is_picture_wanted_[camera] = false;
  picture_came_.notify_all();
}

}  // namespace driftless
