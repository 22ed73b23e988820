#include "tracking/perception/perception.h"

#include "tracking/perception/changed_places.h"
#include "tracking/perception/person_cells.h"

namespace driftless {

Perception::Perception(const Camera& camera, std::unique_ptr<PersonNetwork> network, std::optional<Frame> background)
    : calibrated_(camera),
      calibrated_view_(background),
      follower_(camera, background),
      grids_(camera),
      pixel_aspect_(camera.fx / camera.fy),
      finder_(camera, std::move(network)) {
  if (background) SetBackground(std::move(*background));
}

void Perception::SetBackground(Frame background) {
  stage_.emplace(std::move(background), true);
  stage_move_ = followed_.move;
}

void Perception::Rewind(const Camera& camera) {
  calibrated_ = camera;
  follower_ = CameraFollower(camera, calibrated_view_);
  followed_ = {};
  grids_ = GridMaker(camera);
  if (calibrated_view_ && (!stage_move_ || stage_move_->TurnRad() > 0)) SetBackground(*calibrated_view_);
}

// The stage is kept in pixels. So while the camera moves, the actor is told by colour and by the network alone.
void Perception::DropMovedStage() {
  constexpr double kBearablePx = 1.5, kUsualDistanceM = 5;
  const CameraMove& move = followed_.move;
  if (stage_move_) {
    const Rigid3d since = move.moved_from_calibrated * stage_move_->moved_from_calibrated.Inverse();
    const Eigen::Vector3d middle(0, 0, kUsualDistanceM);
    const double roll_rad = AxisRadOf(since.rotation).z();
    if (calibrated_.fx * ((since * middle - middle).norm() / kUsualDistanceM + std::abs(roll_rad) / 2) < kBearablePx)
      return;
  } else if (stage_ && followed_.is_moving) {
    return;
  }
  stage_.emplace(Frame(frame_), false);
  stage_move_ = followed_.is_moving ? std::nullopt : std::optional(move);
}

void Perception::SetFrame(const FrameView& frame, std::size_t actor_count) {
  follower_.Follow(frame, followed_);
  SetFrame(frame, actor_count, followed_);
}

void Perception::SetFrame(const FrameView& frame, std::size_t actor_count, const Followed& followed) {
  frame_ = frame;
  actor_count_ = actor_count;
  followed_ = followed;
  grids_.Aim(followed_.move.Of(calibrated_));
  DropMovedStage();
  stage_->SetFrame(frame);
  finder_.SetFrame(frame);
  actors_.clear();
}

const std::deque<Person>& Perception::FindPeople(Whom whom) {
  return finder_.FindAll(actor_count_, [&] { return ChangedPlaces(*stage_, pixel_aspect_); }, whom);
}

void Perception::EndFrame() {
  if (!finder_.has_looked() || !stage_move_ || !stage_->WantsLesson()) return;
  Mask people;
  people.Resize(stage_->window());
  for (const Person& person : finder_.seen()) MarkReach(person.mask, people);
  // A few at a time, as there is a limit to the discs.
  for (std::span rest(actors_); !rest.empty();) {
    const std::size_t count = std::min<std::size_t>(rest.size(), kMaxCovers);
    grids_.Paint(rest.first(count), 1, people);
    rest = rest.subspan(count);
  }
  stage_->Learn(people, !finder_.seen().empty());
}

}  // namespace driftless
