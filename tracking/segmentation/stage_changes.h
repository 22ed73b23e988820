#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tracking/segmentation/lighting.h"
#include "tracking/segmentation/mask.h"

namespace driftless {

// Where the actors are known to be.
struct Whereabouts {
  std::span<const Window> windows;
  bool is_complete = false;  // Every actor is in one of the windows.
};

// Tells which differences from the background are changes of the stage itself, from a coarse look now and then.
//  - A ghost is what something that has gone leaves behind. Its outline is an edge in the background, and none in the
//    frame.
//  - A newcomer, such as a chair in a new place, looks just like an actor who stands still. So it counts only after a
//    long rest, and while every actor is known to be elsewhere.
// Allocates only when constructed.
class StageChanges {
 public:
  explicit StageChanges(ImageSize picture);

  const Window& window() const { return changed_.window; }
  bool WantsFrameAt(VideoTime time) const;

  // `differences` covers window(). Returns the cells in which the background should become what the frame shows.
  const Mask& Find(const Mask& differences, const FrameView& frame, const FrameView& background,
                   const Lighting& lighting, const Whereabouts& actors);

 private:
  enum class State : std::uint8_t { kSame, kMoving, kStill, kGrouped };
  struct Rest {
    std::array<std::uint8_t, 3> color{};  // Under the background's light.
    std::uint8_t looks = 0;               // In which the cell has differed with that colour.
  };
  struct Scene;

  void FollowRests(const Mask& differences, const Scene& scene, bool is_first_look);
  void GroupFrom(int seed);
  bool GroupIsGhost(const Scene& scene) const;
  bool GroupMayHide(const Window& actor) const;
  bool Holds(const Window& actor, int cell) const;
  void MarkAround(int cell);

  std::optional<VideoTime> last_look_;
  std::vector<State> states_;
  std::vector<Rest> rests_;
  std::vector<int> group_;  // Connected still cells.
  Mask changed_;
};

}  // namespace driftless
