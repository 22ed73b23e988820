#pragma once

#include <memory>

#include "server/offline/footage.h"
#include "tracking/segmentation/background_estimator.h"
#include "tracking/segmentation/segmenter.h"

namespace driftless {

// The segmenters that the options ask for: one for each suit colour, or one background for all actors.
class Segmentation {
 public:
  // May stream the footage to estimate the background, and refers to it afterwards. `recorded_background` is a
  // take's PNG, or empty. Throws InputError.
  Segmentation(const ProcessOptions& options, Footage& footage, std::string_view recorded_background = {});

  void SetFrame(const FrameView& frame);
  // Says where an actor is in the current frame; once for each actor who is being tracked. Furniture in a new place
  // joins the background only while all actors are known to be elsewhere.
  void Protect(const Window& actor);
  const Segmenter& For(std::size_t actor) const { return *segmenters_[actor % segmenters_.size()]; }

  // What to check when nobody is found.
  const std::string& remedy() const { return remedy_; }

 private:
  void UseBackground(Frame background);

  const Footage& footage_;
  std::size_t actor_count_;
  std::optional<Frame> background_;  // Before any mending.
  VideoTime time_, first_time_ = VideoTime::max();
  std::vector<std::unique_ptr<Segmenter>> segmenters_;
  std::optional<BackgroundEstimator> past_frames_;  // Causal processing may not look ahead for a background.
  std::string remedy_;
};

}  // namespace driftless
