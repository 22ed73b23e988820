#include "tracking/perception/perception.h"

#include "tracking/perception/changed_places.h"
#include "tracking/perception/person_cells.h"

namespace driftless {

Perception::Perception(const Camera& camera, std::unique_ptr<PersonNetwork> network, std::optional<Frame> background)
    : grids_(camera), pixel_aspect_(camera.fx / camera.fy), finder_(camera, std::move(network)) {
  if (background) SetBackground(std::move(*background));
}

void Perception::SetFrame(const FrameView& frame, std::size_t actor_count) {
  frame_ = frame;
  actor_count_ = actor_count;
  if (!stage_) stage_.emplace(Frame(frame), false);
  stage_->SetFrame(frame);
  finder_.SetFrame(frame);
  actors_.clear();
}

const std::deque<Person>& Perception::FindPeople() {
  return finder_.FindAll(actor_count_, [&] { return ChangedPlaces(*stage_, pixel_aspect_); });
}

void Perception::EndFrame() {
  if (!finder_.has_looked() || !stage_->WantsLesson()) return;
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
