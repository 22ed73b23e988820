#pragma once

#include "tracking/estimation/predictor.h"
#include "tracking/estimation/problem.h"
#include "tracking/estimation/terms/fit.h"

namespace driftless {

// Whether a fix's mask may teach the corrections.
bool CanTeach(const Fix& fix);
// How long after the last view another is worth having, once they have gone on for `span_s`.
double ViewIntervalS(double span_s);
double ViewWeight(double interval_s);

// Solves the problem from the past alone. The last few moments are weighed and solved again with every fix; older ones
// are eliminated for good, and at each key the whole problem is solved. Only a key allocates.
class SlidingWindow {
 public:
  SlidingWindow(const Body& body, std::span<const Camera> cameras, const Cues& cues, const Belief& belief);

  // With its values and weights predicted. Returns whether that has made a key, and so changed the predictor.
  bool Add(const Moment& moment);
  // Near the newest moment. `expected` is empty for a fresh start.
  void AddFix(const Fix& fix, const std::optional<Prediction>& expected);
  bool WantsView() const;
  // Of the last fix's frame. The weight is filled in.
  void AddView(View& view);
  // All that was learnt came from the wrong person or poses. A fresh start must follow.
  void Forget();

  const Predictor& predictor() const { return predictor_; }  // At the newest moment.
  Problem& problem() { return problem_; }
  const Problem& problem() const { return problem_; }

 private:
  std::span<Moment> open() { return std::span(moments_).subspan(first_open_); }
  void AdvanceProblem();
  void StartFromProblem();
  void Solve();

  Problem problem_;
  std::vector<Moment> moments_;  // From the problem's key on.
  std::size_t first_open_ = 0;
  Chain closed_;  // What those before say of the first open one.
  Chain chain_;
  std::vector<Conditional> conditionals_;
  Gaussian estimate_;
  Predictor predictor_;
  bool has_started_ = false;
  FixBinder binder_;
  std::optional<VideoTime> first_view_, last_view_;
};

}  // namespace driftless
