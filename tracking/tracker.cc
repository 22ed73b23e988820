#include "tracking/tracker.h"
#include "base/parallel.h"

namespace driftless {

void Tracker::AddFrame(int camera, Perception& perception) {
  const auto for_each_actor = [&](const auto& work) {
    ForEachInParallel(actors_.size(),
                      [&](std::size_t index) { work(*std::next(actors_.begin(), static_cast<int>(index))); });
  };
  // Predict: pose each body as the suit had it at the frame's time, and carry its place forward to then.
  for_each_actor([&](ActorTracker& actor) { actor.Expect(camera, perception); });
  if (actors_.size() > 1) Foresee(perception);

  // Measure: segment around each prediction, where no other actor is, and fit the outline there.
  FitBatch batch;
  for (ActorTracker& actor : actors_) {
    others_.clear();
    for (const ActorTracker& other : actors_) {
      if (&other != &actor && cues_.occlusion) other.AddSpheres(others_);
    }
    actor.Plan(perception, others_, batch);
  }
  batch.Run();
  // Search for whoever did not fit.
  for (ActorTracker& actor : actors_) actor.Conclude(perception);

  // Estimate: solve each window, and at a key learn the body, sensors and camera.
  for_each_actor([&](ActorTracker& actor) { actor.Estimate(perception.move()); });
}

void Tracker::Foresee(Perception& perception) {
  outlook_.looks.clear();
  outlook_.held.clear();
  for (ActorTracker& actor : actors_) actor.Foresee(outlook_);
  perception.Expect(outlook_);
}

void Tracker::Dismiss(const ActorTracker& actor) {
  actors_.remove_if([&](const ActorTracker& it) { return &it == &actor; });
}

}  // namespace driftless
