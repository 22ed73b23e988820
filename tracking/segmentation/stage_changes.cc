#include "tracking/segmentation/stage_changes.h"

#include <algorithm>
#include <cstdlib>

#include "tracking/segmentation/relighter.h"

namespace driftless {
namespace {

using CellColor = std::array<std::uint8_t, 3>;

constexpr int kMostCellsAcross = 480;
constexpr Duration kLookInterval = std::chrono::milliseconds(190);
constexpr int kLooksToBeStill = 2;
constexpr int kLooksToSettle = 10;

// Sums over Y, U and V, in 8-bit levels.
constexpr int kRestTolerance = 20;
constexpr int kFaintestEdge = 8;

// A ghost's outline has this many steps that are an edge in the background alone: in all, as a share, and for each that
// is an edge in the frame alone.
constexpr int kFewestGhostSteps = 12;
constexpr double kLeastGhostShare = 0.25;
constexpr int kGhostStepsPerRealStep = 5;

// A body fills less of the window around it.
constexpr double kHidingShare = 0.35;
// Cells are read in their middle only, and outlines are blurred, so a change reaches further than its cells.
constexpr int kFringeCells = 2;

constexpr std::array<std::array<int, 2>, 4> kDirections = {{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

Window CoarseWindow(ImageSize picture) {
  int step = 2;
  while (std::max(picture.width, picture.height) > kMostCellsAcross * step) step *= 2;
  return WindowBetween(picture, {0, 0}, {picture.width, picture.height}, step);
}

bool Contains(const Window& window, int x, int y) { return x >= 0 && y >= 0 && x < window.width && y < window.height; }

int Distance(const CellColor& a, const CellColor& b) {
  return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]);
}

}  // namespace

// The colours of cells, both under the background's light. Cells outside the window are those at its border.
struct StageChanges::Scene {
  const Window& window;
  const FrameView& frame;
  const FrameView& background;
  const Lighting& lighting;

  CellColor Before(int x, int y) const { return Read(background, x, y); }
  CellColor Now(int x, int y) const {
    const Light light = lighting.At((x + 0.5F) * window.step, (y + 0.5F) * window.step);
    CellColor color = Read(frame, x, y);
    for (int plane = 0; plane < 3; ++plane)
      color[plane] = Relighter(light, plane, frame.encoding.black_level()).Undo(color[plane]);
    return color;
  }

  CellColor Read(const FrameView& picture, int x, int y) const {
    x = std::clamp(x, 0, window.width - 1) * window.step + window.step / 2;
    y = std::clamp(y, 0, window.height - 1) * window.step + window.step / 2;
    return {picture.planes[0].row(y)[x], picture.planes[1].row(y / 2)[x / 2], picture.planes[2].row(y / 2)[x / 2]};
  }
};

StageChanges::StageChanges(ImageSize picture) : changed_{CoarseWindow(picture)} {
  const std::size_t count = static_cast<std::size_t>(window().width) * window().height;
  states_.resize(count);
  rests_.resize(count);
  group_.reserve(count);
  changed_.cells.resize(count);
}

bool StageChanges::WantsFrameAt(VideoTime time) const {
  return !last_look_ || time < *last_look_ || time - *last_look_ >= kLookInterval;
}

const Mask& StageChanges::Find(const Mask& differences, const FrameView& frame, const FrameView& background,
                               const Lighting& lighting, const Whereabouts& actors) {
  const Scene scene{window(), frame, background, lighting};
  FollowRests(differences, scene, !last_look_ || frame.time < *last_look_);
  last_look_ = frame.time;

  std::ranges::fill(changed_.cells, 0);
  for (auto seed = states_.begin(); (seed = std::find(seed, states_.end(), State::kStill)) != states_.end();) {
    GroupFrom(static_cast<int>(seed - states_.begin()));
    // An actor's window does not shield a ghost, for the tracker may have taken the ghost for the actor.
    const bool is_ghost =
        GroupIsGhost(scene) && std::ranges::none_of(actors.windows, [&](const Window& w) { return GroupMayHide(w); });
    for (const int cell : group_) {
      if (is_ghost || (actors.is_complete && rests_[cell].looks > kLooksToSettle &&
                       std::ranges::none_of(actors.windows, [&](const Window& w) { return Holds(w, cell); }))) {
        MarkAround(cell);
      }
    }
  }
  return changed_;
}

// At the first look everything counts as still, so that ghosts are gone before anybody is searched for.
void StageChanges::FollowRests(const Mask& differences, const Scene& scene, bool is_first_look) {
  if (is_first_look) std::ranges::fill(rests_, Rest{});
  const auto cells = differences.cells.begin(), end = differences.cells.end();
  for (auto at = cells; (at = std::find(at, end, 1)) != end; ++at) {
    const int cell = static_cast<int>(at - cells);
    const CellColor color = scene.Now(cell % window().width, cell / window().width);
    Rest& rest = rests_[cell];
    if (states_[cell] == State::kSame || Distance(color, rest.color) > kRestTolerance) rest = {color};
    if (rest.looks <= kLooksToSettle) ++rest.looks;
  }
  std::ranges::fill(states_, State::kSame);
  for (auto at = cells; (at = std::find(at, end, 1)) != end; ++at)
    states_[at - cells] = is_first_look || rests_[at - cells].looks >= kLooksToBeStill ? State::kStill : State::kMoving;
}

void StageChanges::GroupFrom(int seed) {
  const int width = window().width;
  group_.assign(1, seed);
  states_[seed] = State::kGrouped;
  for (std::size_t next = 0; next < group_.size(); ++next) {
    for (const auto& [dx, dy] : kDirections) {
      const int x = group_[next] % width + dx, y = group_[next] / width + dy;
      if (!Contains(window(), x, y) || states_[y * width + x] != State::kStill) continue;
      states_[y * width + x] = State::kGrouped;
      group_.push_back(y * width + x);
    }
  }
}

bool StageChanges::GroupIsGhost(const Scene& scene) const {
  const int width = window().width;
  int steps = 0, ghost_steps = 0, real_steps = 0;
  for (const int cell : group_) {
    const int x = cell % width, y = cell / width;
    for (const auto& [dx, dy] : kDirections) {
      if (!Contains(window(), x + dx, y + dy)) continue;
      const State beside = states_[cell + dy * width + dx];
      if (beside == State::kGrouped) continue;
      ++steps;
      if (beside != State::kSame) continue;
      // The cells on the outline itself are mixed, so the step is taken from one further on either side.
      const int before = Distance(scene.Before(x - dx, y - dy), scene.Before(x + 2 * dx, y + 2 * dy));
      const int now = Distance(scene.Now(x - dx, y - dy), scene.Now(x + 2 * dx, y + 2 * dy));
      ghost_steps += before > 2 * now + kFaintestEdge ? 1 : 0;
      real_steps += now > 2 * before + kFaintestEdge ? 1 : 0;
    }
  }
  return ghost_steps >= kFewestGhostSteps && ghost_steps >= kLeastGhostShare * steps &&
         ghost_steps >= kGhostStepsPerRealStep * real_steps;
}

// Whether the actor could stand within the group, and so have no part in its outline.
bool StageChanges::GroupMayHide(const Window& actor) const {
  const double cells = std::ranges::count_if(group_, [&](int cell) { return Holds(actor, cell); });
  return cells * window().step * window().step > kHidingShare * actor.width * actor.height * actor.step * actor.step;
}

bool StageChanges::Holds(const Window& actor, int cell) const {
  const int x = cell % window().width * window().step - actor.left;
  const int y = cell / window().width * window().step - actor.top;
  return x >= 0 && y >= 0 && Contains(actor, x / actor.step, y / actor.step);
}

void StageChanges::MarkAround(int cell) {
  const int width = window().width;
  for (int y = cell / width - kFringeCells; y <= cell / width + kFringeCells; ++y) {
    for (int x = cell % width - kFringeCells; x <= cell % width + kFringeCells; ++x) {
      if (Contains(window(), x, y) && states_[y * width + x] == State::kSame) changed_.cells[y * width + x] = 1;
    }
  }
  changed_.cells[cell] = 1;
}

}  // namespace driftless
