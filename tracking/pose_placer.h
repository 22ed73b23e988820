#pragma once

#include "tracking/estimation/predictor.h"
#include "tracking/estimation/unseen_drift.h"

namespace driftless {

// What the problem has learnt, as of its last key.
struct Lesson {
  Corrections corrections;
  Eigen::VectorXd fit_shifts;  // As Problem gives these two.
  double inexperience = 1;
};

// Corrects each of the suit's poses by what has been learnt, and places it from the past alone. Without fixes it
// follows the suit, and when they resume it glides to them. A copy goes on independently, as on the suit's own thread.
// NOLINTNEXTLINE(bugprone-exception-escape): as for a Moment.
class PosePlacer {
 public:
  PosePlacer(const TermSetting& setting, const Lesson& lesson)
      : lesson_(lesson), applied_(lesson.corrections), sampler_(setting.cues), predictor_(setting) {}

  // Times must increase.
  void Add(const Body& body, const ReportedPose& reported);
  // Goes on from a better estimate of the newest pose, which a fix has given,
  void Revise(const Predictor& predictor, const Fix& fix);
  // or a key. Its lesson reaches the poses gradually.
  void Revise(const Predictor& predictor, const Lesson& lesson);
  void Unlearn(const Lesson& lesson);

  // Fixes come this long after their poses, so that going without one for this long says nothing.
  void ExpectFixesLate(Duration lateness) { lateness_ = lateness; }
  // Replaces a placer that has had the same poses and fewer fixes, but one at least, and goes on with its glide.
  void TakeOverFrom(const PosePlacer& shown);

  const Corrections& applied() const { return applied_; }
  // These three are of the newest pose.
  const PosedBody& posed() const { return sampler_.posed(); }
  const Moment& moment() const { return last_fix_ ? predictor_.newest() : moment_; }
  Placed Place() const;
  // Nullopt before the first fix.
  std::optional<Prediction> Predict(int camera, VideoTime time) const;

 private:
  bool IsSeen() const { return last_fix_ && moment_.sample.time - *last_fix_ < kLostAfter + lateness_; }
  void GlideFrom(const Predictor& shown, const Predictor& better);

  Lesson lesson_;
  Corrections applied_;
  SuitSampler sampler_;
  Moment moment_;
  Predictor predictor_;
  UnseenDrift drift_;
  double unseen_legwork_m_ = 0;

  std::optional<VideoTime> first_fix_, last_fix_;
  double agreement_ = 0;
  bool is_tentative_ = false;
  Duration lateness_{};
  VideoTime recovery_end_ = VideoTime::min();
  bool is_recovering_ = false;
  long glides_ = 0;
  // What the output still lacks of a leap in the position and heading, and how fast that changes.
  Eigen::Vector4d lag_ = Eigen::Vector4d::Zero(), lag_rate_ = Eigen::Vector4d::Zero();
};

struct PathPoint {
  VideoTime time;
  Eigen::Vector3d centre;  // Of mass, on the stage.
};

// All that the frames so far have shown of an actor, carried forward through the poses up to `time`.
// NOLINTNEXTLINE(bugprone-exception-escape): as for a Moment.
struct Placing {
  std::shared_ptr<const Body> body;
  PosePlacer placer;
  VideoTime time;
  std::vector<PathPoint> revised;  // Where that puts the poses since the last frame.
};

}  // namespace driftless
