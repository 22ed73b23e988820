#include "motion/edit/join.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "motion/edit/carrier.h"
#include "motion/edit/cycle.h"
#include "motion/edit/timing.h"
#include "motion/feet/foot_lock.h"
#include "motion/skeleton.h"

namespace driftless {
namespace {

// The frames of a clip from `enter` up to `leave`, put somewhere.
struct Piece {
  const SuitRecording& motion;
  const Footings& footings;
  int carrier, enter, leave;
  Rigid3d world_from_piece;

  void GetPose(int frame, Pose& pose) const {
    motion.clip.GetPose(frame, pose);
    Carry(motion.clip.skeleton(), carrier, world_from_piece, pose);
  }
};

// A rest is eased in and out while the foot is down. A seam's correction is larger than a lock's, and must not fade
// before the foot has left.
void WidenRests(std::vector<Footing>& footings, double step_s) {
  const std::vector<Footing> given = footings;
  const auto reach = static_cast<std::ptrdiff_t>(1.5 * kEaseS / step_s);
  for (std::ptrdiff_t at = 0; at < std::ssize(given); ++at) {
    for (auto near = std::max(at - reach, {}); near < std::min(at + reach + 1, std::ssize(given)); ++near)
      footings[at].rest = std::max(footings[at].rest, given[near].rest);
  }
}

// Writes pieces one after the other, blended over `reach` frames each way at every seam.
class Splicer {
 public:
  Splicer(const SuitRecording& like, int frame_count, int reach)
      : like_(like), reach_(reach), skeleton_(like.clip.skeleton()), clip_(like.clip.Slice(0, 0)) {
    CompleteChannels(skeleton_.joints[0]);
    clip_ = Clip::OfFrames(skeleton_, like.clip.frame_time_s(), frame_count);
  }

  Clip Splice(const std::vector<Piece>& pieces) && {
    for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
      for (int frame = piece->enter; frame < piece->leave; ++frame) {
        if (piece != pieces.begin() && frame - piece->enter <= reach_) {
          AddBlended(piece[-1], *piece, frame - piece->enter);
        } else if (piece + 1 != pieces.end() && piece->leave - frame <= reach_) {
          AddBlended(*piece, piece[1], frame - piece->leave);
        } else {
          piece->GetPose(frame, pose_);
          for (const int side : {0, 1}) footings_[side].push_back({piece->footings[side][frame].rest});
          clip_.SetPose(written_++, pose_);
        }
      }
    }
    for (std::vector<Footing>& side : footings_) WidenRests(side, clip_.frame_time_s());
    CancelSlips(footings_, like_, clip_);
    return std::move(clip_);
  }

 private:
  // From 0 to 1, with no step in velocity or acceleration.
  double ShareAt(int step) const {
    const double x = std::clamp((step + reach_) / (2.0 * reach_), 0.0, 1.0);
    return x * x * x * (10 + x * (6 * x - 15));
  }

  void AddBlended(const Piece& from, const Piece& to, int step) {
    const double share = ShareAt(step);
    from.GetPose(from.leave + step, pose_);
    to.GetPose(to.enter + step, other_);
    for (const int side : {0, 1}) {
      // As the share grows, a foot is dragged from its place in one clip to that in the other.
      const int foot = like_.humanoid[side == 0 ? Role::kLeftFoot : Role::kRightFoot];
      const Eigen::Vector3d apart =
          WorldPose(skeleton_, other_, foot).translation - WorldPose(skeleton_, pose_, foot).translation;
      footings_[side].push_back(
          {std::max(from.footings[side][from.leave + step].rest, to.footings[side][to.enter + step].rest),
           (share - ShareAt(step - 1)) / clip_.frame_time_s() * apart.cwiseProduct(Eigen::Vector3d(1, 0, 1))});
    }
    // The hips are blended in the world, as a joint above them may be far away.
    const int hips = like_.humanoid[Role::kHips];
    Rigid3d world_from_hips = WorldPose(skeleton_, pose_, hips);
    BlendTowards(WorldPose(skeleton_, other_, hips), share, world_from_hips);
    BlendTowards(other_, share, pose_);
    if (skeleton_.joints[hips].channels.size() == 6)
      pose_[hips] = WorldPose(skeleton_, pose_, skeleton_.joints[hips].parent).Inverse() * world_from_hips;
    clip_.SetPose(written_++, pose_);
  }

  const SuitRecording& like_;
  int reach_;
  Skeleton skeleton_;
  Clip clip_;
  Footings footings_;
  int written_ = 0;
  Pose pose_, other_;
};

int FramesIn(const Clip& clip, double seconds) { return static_cast<int>(std::lround(seconds / clip.frame_time_s())); }

void RequireFrames(const Clip& clip, int count) {
  if (clip.frame_count() >= count) return;
  throw InputError(
      fmt::format("a clip of {:.2f} s is too short for the blend; give a shorter --blend", DurationS(clip)));
}

}  // namespace

Joined Join(const SuitRecording& first, const SuitRecording& second, const JoinOptions& options) {
  const int reach = std::max(FramesIn(first.clip, options.blend_s / 2), 1),
            search = FramesIn(first.clip, options.search_s);
  for (const SuitRecording* motion : {&first, &second}) RequireFrames(motion->clip, 2 * reach + 1);
  const int latest = first.clip.frame_count() - 1 - reach, end = second.clip.frame_count();
  const Seam seam = FindSeam(first, {std::max(latest - search, reach), latest}, second,
                             {reach, std::min(reach + search, end - 1 - reach)}, reach);
  const Footings first_footings = FindFootings(first.clip, first), second_footings = FindFootings(second.clip, second);
  const int count = CheckedFrameCount(first.clip, 1.0 * seam.leave + end - seam.enter);
  return {Splicer(first, count, reach)
              .Splice({{first, first_footings, CarrierOf(first), 0, seam.leave},
                       {second, second_footings, CarrierOf(second), seam.enter, end, seam.first_from_second}}),
          seam};
}

Joined Loop(const SuitRecording& motion, int count, const JoinOptions& options) {
  const int reach = std::max(FramesIn(motion.clip, options.blend_s / 2), 1);
  RequireFrames(motion.clip, 4 * reach + 2);
  // At least a third of the clip stays, and room for both halves of the blend.
  const int latest = motion.clip.frame_count() - 1 - reach, longest = latest - reach;
  const int search =
      std::min(FramesIn(motion.clip, options.search_s), (longest - std::max(longest / 3, 2 * reach + 1)) / 2);
  const Seam seam = FindSeam(motion, {latest - search, latest}, motion, {reach, reach + search}, reach);

  // Spare cycles on both sides bring the feet's corrections in and out as they will be in the middle.
  constexpr double kSpareS = 6;
  const int cycle = seam.leave - seam.enter, spare = FramesIn(motion.clip, kSpareS) / cycle + 1;
  const int frame_count = CheckedFrameCount(motion.clip, (count + 2.0 * spare) * cycle);
  Rigid3d world_from_cycle;
  for (int index = 0; index < spare; ++index) world_from_cycle = world_from_cycle * seam.first_from_second.Inverse();
  const Footings footings = FindFootings(motion.clip, motion);
  const int carrier = CarrierOf(motion);
  std::vector<Piece> cycles;
  for (int index = 0; index < count + 2 * spare; ++index) {
    cycles.push_back({motion, footings, carrier, seam.enter, seam.leave, world_from_cycle});
    world_from_cycle = world_from_cycle * seam.first_from_second;
  }
  SuitRecording loop{
      Splicer(motion, frame_count, reach).Splice(cycles).Slice(spare * cycle, (spare + count) * cycle + 1),
      motion.humanoid};
  CloseLoop(loop);
  return {std::move(loop.clip), seam};
}

}  // namespace driftless
