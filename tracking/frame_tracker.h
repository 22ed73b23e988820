#pragma once

#include <optional>

#include "tracking/fusion/fix.h"
#include "tracking/search/heading_vote.h"

namespace driftless {

// Searches of the whole picture are slow. Live actors take turns at beginning one, and spread it over frames.
enum class Searching { kAtOnce, kInTurn, kOutOfTurn };

// The tracker's slow half: turns a frame and a prediction into a fix. It has no clock or thread of its own.
class FrameTracker {
 public:
  // The body must outlive the tracker. Without a heading, it finds one.
  FrameTracker(const Body& body, OutlineFitter fitter, std::optional<double> heading_rad);

  // For each frame: Plan(), run the batch, and Conclude() with the same segmenter and pose. They allocate only to
  // search the whole picture: for a lost actor, for the heading, and shortly after a find.
  //
  // `segmenter` holds the frame taken at `time`, and `posed` the suit's pose then. No prediction is `given` before the
  // first fix.
  void Plan(const Segmenter& segmenter, VideoTime time, const PosedBody& posed, const std::optional<Prediction>& given,
            FitBatch& batch);
  std::optional<Fix> Conclude(const Segmenter& segmenter, const PosedBody& posed, Searching searching);

  // The suit may have been turned any way.
  void DoubtHeading() { vote_.emplace(); }
  // The fixes so far were wrong. Predictions are ignored until the actor has been found again, at this heading.
  void StartOver(double heading_rad);

  OutlineFitter& fitter() { return fitter_; }
  // What was last segmented around the prediction. Its window is empty if there was none.
  const Mask& mask() const { return following_.mask; }
  bool knows_heading() const { return !vote_; }
  // Whether it has found someone who fits plainly well, or whom no search has replaced.
  bool IsSure(VideoTime time) const;

 private:
  std::optional<Fit> Search(const Segmenter& segmenter, const PosedBody& posed, Searching searching);
  std::optional<Fit> GoOnVoting(const Segmenter& segmenter, const PosedBody& posed, Searching searching);
  std::optional<Fit> FindAt(double heading_rad, const Segmenter& segmenter, const PosedBody& posed);
  bool IsSearchDue() const;

  const Body& body_;
  OutlineFitter fitter_;
  VideoTime time_;
  std::optional<Prediction> prediction_;
  FitTask following_;
  double initial_heading_rad_;
  std::optional<HeadingVote> vote_;  // While the heading is in doubt.
  std::optional<VideoTime> last_fix_;
  std::optional<VideoTime> last_search_;
  VideoTime probation_end_;
  double recent_agreement_ = 0;
  bool starts_over_ = false;
};

}  // namespace driftless
