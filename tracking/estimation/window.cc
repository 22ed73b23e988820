#include "tracking/estimation/window.h"

namespace driftless {
namespace {

constexpr Duration kLongestStretch = std::chrono::seconds(2);

}  // namespace

bool CanTeach(const Fix& fix) {
  constexpr double kLeastAgreement = 0.4;
  return fix.is_taught && fix.fit.agreement >= kLeastAgreement;
}

double ViewIntervalS(double span_s) {
  constexpr double kEagerViews = 30;
  return std::clamp(span_s / kEagerViews, kNoise.first_view_interval_s, kNoise.view_interval_s);
}

double ViewWeight(double interval_s) { return std::min(interval_s / kNoise.view_memory_s, 1.0); }

SlidingWindow::SlidingWindow(const Body& body, std::span<const Camera> cameras, const Cues& cues, const Belief& belief)
    : problem_(body, cameras, cues, belief),
      closed_(problem_.setting(), false),
      chain_(closed_),
      predictor_(problem_.setting()) {
  constexpr std::size_t kUsualStretch = 512;
  moments_.reserve(kUsualStretch);
}

bool SlidingWindow::Add(const Moment& moment) {
  if (!has_started_) moments_.clear();
  moments_.push_back(moment);
  if (!has_started_) return false;
  if (moment.sample.begins_epoch || moment.sample.time - moments_.front().sample.time > kLongestStretch) {
    if (moment.sample.begins_epoch) first_view_ = last_view_ = std::nullopt;
    AdvanceProblem();
    StartFromProblem();
    return true;
  }
  for (; ToSeconds(moment.sample.time - open().front().sample.time) > kNoise.window_s; ++first_open_) {
    closed_.MoveTo(open().front().values, estimate_.shared());
    closed_.Sweep(open().first(2), conditionals_);
  }
  return false;
}

void SlidingWindow::AddFix(const Fix& fix, const std::optional<Prediction>& expected) {
  if (!expected) {
    Moment first{.sample = moments_.back().sample, .roughness = moments_.back().roughness};
    first.values.segment<3>(MomentAt::kCentre) = fix.fit.placement.centre;
    first.values[MomentAt::kHeading] = fix.fit.placement.heading_rad;
    moments_ = {first};
    problem_.Leap(first);
    has_started_ = true;
    binder_ = {};
    StartFromProblem();
  }
  TiedFix& tied = moments_.back().fixes.emplace_back(binder_.Tie(problem_.setting(), fix, moments_.back()));
  if (expected) {
    // Once it is in, a wild fix would draw the newest moment to itself, and look good.
    const Eigen::Vector3d miss = tied.centre - expected->placement.centre;
    tied.trust =
        CauchyWeight(miss.dot((fix.fit.covariance + expected->covariance).inverse() * miss), kNoise.fit_outlier_sigmas);
  }
  Solve();
}

void SlidingWindow::Solve() {
  chain_ = closed_;
  chain_.MoveTo(open().front().values, estimate_.shared());
  chain_.Sweep(open(), conditionals_);
  chain_.AddFrames(open().back());
  chain_.Solve(estimate_);
  chain_.Recover(estimate_.mean, {}, conditionals_, open(), {});
  Reweigh(problem_.setting(), estimate_.shared(), open());
  predictor_.Reset(chain_, open().back(), estimate_);
}

bool SlidingWindow::WantsView() const {
  const VideoTime now = moments_.back().sample.time;
  return moments_.size() > 1 &&
         (!last_view_ || ToSeconds(now - *last_view_) >= ViewIntervalS(ToSeconds(now - *first_view_)));
}

void SlidingWindow::AddView(View& view) {
  const VideoTime now = moments_.back().sample.time;
  view.weight = ViewWeight(last_view_ ? ToSeconds(now - *last_view_) : kNoise.first_view_interval_s);
  view.is_crossed = binder_.is_crossed();
  if (!first_view_) first_view_ = now;
  last_view_ = now;
  AdvanceProblem();
  problem_.AddView(view, std::lerp(kNoise.narrowest_match_m, kNoise.widest_match_m, problem_.inexperience()));
  StartFromProblem();
}

void SlidingWindow::Forget() {
  problem_.Forget();
  has_started_ = false;
  first_view_ = last_view_ = std::nullopt;
}

void SlidingWindow::AdvanceProblem() {
  Corrections corrections = problem_.corrections();
  if (moments_.back().sample.begins_epoch) corrections.sensor_errors().setZero();
  const double span_s = ToSeconds(moments_.back().sample.time - moments_.front().sample.time);
  std::vector<Conditional> of_stretch;
  problem_.Advance(moments_, problem_.Sweep(moments_, of_stretch), corrections,
                   std::exp(-std::min(span_s / kNoise.live_memory_s, 1.0)));
  moments_.erase(moments_.begin(), moments_.end() - 1);
}

void SlidingWindow::StartFromProblem() {
  estimate_ = problem_.Solve();
  closed_.Start(estimate_);
  first_open_ = 0;
  Solve();
}

}  // namespace driftless
