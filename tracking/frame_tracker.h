#pragma once

#include <optional>

#include "tracking/fusion/fix.h"
#include "tracking/search/heading_vote.h"

namespace driftless {

// Searches of the whole picture are slow, so live actors take turns at them.
enum class Searching { kIfDue, kNotNow };

// The tracker's slow half: turns a frame and a prediction into a fix. It has no clock or thread of its own.
class FrameTracker {
 public:
  // The body must outlive the tracker. Without a heading, it finds one.
  FrameTracker(const Body& body, OutlineFitter fitter, std::optional<double> heading_rad);

  // `segmenter` holds the frame taken at `time`, and `posed` the suit's pose then. No prediction is `given` before
  // the first fix. It allocates only when it searches the whole picture: for a lost actor, for the heading, and shortly
  // after a find.
  std::optional<Fix> Track(const Segmenter& segmenter, VideoTime time, const PosedBody& posed,
                           const std::optional<Prediction>& given, Searching searching = Searching::kIfDue);

  // The suit may have been turned any way.
  void DoubtHeading() { vote_.emplace(); }
  // The fixes so far were wrong. Predictions are ignored until the actor has been found again, at this heading.
  void StartOver(double heading_rad);

  OutlineFitter& fitter() { return fitter_; }
  // What the last call of Track() segmented around the prediction. Its window is empty if there was none.
  const Mask& mask() const { return mask_; }
  bool knows_heading() const { return !vote_; }
  // Whether it has found someone who fits plainly well, or whom no search has replaced.
  bool IsSure(VideoTime time) const;

 private:
  std::optional<Fit> Follow(const Segmenter& segmenter, const PosedBody& posed, const Prediction& prediction);
  std::optional<Fit> Search(const Segmenter& segmenter, const PosedBody& posed, double heading_rad);
  bool IsSearchDue(VideoTime time) const;

  const Body& body_;
  OutlineFitter fitter_;
  Mask mask_;
  double initial_heading_rad_;
  std::optional<HeadingVote> vote_;  // While the heading is in doubt.
  std::optional<VideoTime> last_fix_;
  std::optional<VideoTime> last_search_;
  VideoTime probation_end_;
  double recent_agreement_ = 0;
  bool starts_over_ = false;
};

}  // namespace driftless
