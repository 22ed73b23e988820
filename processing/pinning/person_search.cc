#include "processing/pinning/person_search.h"

#include "tracking/pins/person_follower.h"

namespace driftless {
namespace {

// A video cannot be read backwards, so this much is read at a time, and some of its frames are kept.
constexpr Duration kKeptAtATime = std::chrono::seconds(3);

void KeepIfDue(const FrameView& frame, std::vector<Frame>& kept) {
  if (kept.empty() || frame.time - kept.back().view().time >= PersonFollower::kInterval) kept.emplace_back(frame);
}

}  // namespace

std::optional<std::vector<Sighting>> FollowPinnedPerson(const Pin& pin, const Actor& actor, const TakeRun& run) {
  const Footage& footage = run.cameras[*pin.camera].footage;
  PersonFollower follower(pin, *actor.solution, actor.options.key_color, run.backend.make_network(),
                          run.backend.make());
  const Duration half_frame = FromSeconds(0.5 / std::max(footage.nominal_frame_rate(), 1.0));
  std::vector<Frame> earlier;
  std::optional<VideoTime> last;
  VideoTime from = pin.from - kKeptAtATime;
  footage.Excerpt(from, [&](const FrameView& frame) {
    if (frame.time < pin.from - half_frame) {
      KeepIfDue(frame, earlier);
      return true;
    }
    if (last && frame.time - *last < PersonFollower::kInterval) return true;
    if (!last && !follower.Find(frame)) return false;
    return std::exchange(last, frame.time) ? follower.Follow(frame) : follower.is_news();
  });
  if (!last) return std::nullopt;
  if (!follower.is_news()) return std::vector<Sighting>();

  follower.TurnBack();
  while (!earlier.empty() && follower.Follow(earlier.back().view())) {
    earlier.pop_back();
    if (!earlier.empty()) continue;
    const VideoTime until = std::exchange(from, from - kKeptAtATime);
    footage.Excerpt(from, [&](const FrameView& frame) {
      if (frame.time < until) KeepIfDue(frame, earlier);
      return frame.time < until;
    });
  }
  return std::move(follower).Finish();
}

}  // namespace driftless
