#include "tracking/estimation/whole_take.h"

#include <algorithm>

#include "base/parallel.h"
#include "tracking/estimation/unseen_drift.h"

namespace driftless {

WholeTake::WholeTake(Problem problem, std::span<const SuitSample> samples, std::span<const Fix> fixes,
                     std::span<const Key> keys, const std::function<Corrections(VideoTime)>& corrections_at)
    : problem_(std::move(problem)) {
  constexpr std::size_t kLongestStretch = 2000;
  moments_.reserve(samples.size() + 1);
  const Fix* near = &fixes.front();
  for (const SuitSample& sample : samples) {
    // A heading may leap where the suit is doubted, so from there on it is that of the fix to come.
    while (near != &fixes.back() &&
           (near[1].time <= sample.time || (sample.doubts_heading && near->time < sample.time)))
      ++near;
    Moment& moment = moments_.emplace_back(
        Moment{.sample = sample, .roughness = 1, .slip_squared = Squared(kNoise.doubted_slip_m_per_s)});
    moment.values.segment<3>(MomentAt::kCentre) = near->fit.placement.centre;
    moment.values[MomentAt::kHeading] = near->fit.placement.heading_rad;
  }
  // A key's frames belong to the stretch after it, so the last sample is followed by a moment of its own.
  Moment& beyond = moments_.emplace_back(moments_.back());
  beyond.sample = {.time = beyond.sample.time, .dt_s = SuitSample::kShortestStepS};
  Tie(fixes);

  auto given = keys.begin();
  for (std::size_t index = 0; index < moments_.size(); ++index) {
    const SuitSample& sample = moments_[index].sample;
    while (given != keys.end() && given->moment < index) ++given;
    if (given != keys.end() && given->moment == index) {
      keys_.push_back(*given);
    } else if (index == 0 || index == samples.size() || sample.begins_epoch ||
               index - keys_.back().moment >= kLongestStretch) {
      keys_.push_back({index, corrections_at(sample.time)});
    }
  }
}

void WholeTake::Refresh(std::span<const SuitSample> samples, std::span<const Fix> fixes) {
  for (std::size_t index = 0; index < samples.size(); ++index) {
    moments_[index].sample = samples[index];
    moments_[index].roughness = 0;
  }
  Tie(fixes);
}

void WholeTake::Recalibrate(const Eigen::VectorXd& changes, const std::function<Placement(const Key&)>& reseen,
                            std::span<const Fix> fixes) {
  problem_.Recalibrate(changes);
  for (Key& key : keys_) {
    if (key.view) key.hips = reseen(key);
  }
  Tie(fixes);
  ReweighFixes(problem_.setting(), problem_.estimate().shared(), moments_);
}

void WholeTake::Tie(std::span<const Fix> fixes) {
  is_crossed_ = TieFixes(problem_.setting(), fixes, std::span(moments_).first(moments_.size() - 1));
  is_crossed_.push_back(is_crossed_.back());
  agreements_.clear();
  for (Moment& moment : moments_) {
    const Fix* latest = JustBefore(fixes, moment.sample.time);
    moment.is_seen = latest != nullptr;
    agreements_.push_back(latest != nullptr ? latest->fit.agreement : 0);
  }
}

std::span<Moment> WholeTake::StretchFrom(std::size_t key) {
  return std::span(moments_).subspan(keys_[key].moment, keys_[key + 1].moment - keys_[key].moment + 1);
}

void WholeTake::Solve(const ViewSource& views, double reach_m, const OnMoment& on_moment) {
  std::vector<Problem::Step> steps;
  View view;
  problem_.Start(moments_.front(), keys_.front().corrections);
  if (holds_start_) problem_.HoldPlace();
  std::vector<std::optional<Chain>> swept(keys_.size() - 1);
  ForEachInParallel(swept.size(), [&](std::size_t key) {
    std::vector<Conditional> conditionals;
    swept[key] = problem_.Sweep(StretchFrom(key), conditionals);
  });
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    if (key > 0) steps.push_back(problem_.Advance(StretchFrom(key - 1), *swept[key - 1], keys_[key].corrections, 1));
    if (!views || !keys_[key].view) continue;
    views(keys_[key], view);
    view.weight = keys_[key].weight;
    view.hips = keys_[key].hips;
    view.is_crossed = is_crossed_[keys_[key].moment];
    problem_.AddView(view, reach_m);
  }

  problem_.Solve(static_cast<bool>(on_moment));
  std::vector<std::pair<Eigen::VectorXd, Eigen::MatrixXd>> ends(steps.size());
  for (std::size_t key = keys_.size(); key-- > 0;) {
    if (views) keys_[key].corrections = problem_.corrections();
    if (views) keys_[key].hips = problem_.hips();
    if (key > 0) ends[key - 1] = problem_.StepBack(steps[key - 1]);
  }
  RecoverMoments(ends, on_moment);
  Reweigh(problem_.setting(), problem_.estimate().shared(), moments_);
}

void WholeTake::RecoverMoments(std::span<const std::pair<Eigen::VectorXd, Eigen::MatrixXd>> ends,
                               const OnMoment& on_moment) {
  // Two stretches read each key, so nothing is changed until all have.
  std::vector<MomentOf<double>> solved(moments_.size(), ends.back().first.head<MomentAt::kSize>());
  ForEachInParallel(ends.size(), [&](std::size_t key) {
    std::vector<Moment> stretch(StretchFrom(key).begin(), StretchFrom(key).end());
    // Sweeping again costs less than keeping every moment's conditional.
    std::vector<Conditional> conditionals;
    Chain chain = problem_.Sweep(stretch, conditionals);
    chain.Recover(ends[key].first, ends[key].second, conditionals, stretch,
                  [&](const Moment& moment, const Gaussian& estimate) {
                    if (&moment != &stretch.back()) on_moment(keys_[key].moment + (&moment - stretch.data()), estimate);
                  });
    for (std::size_t index = 0; index + 1 < stretch.size(); ++index)
      solved[keys_[key].moment + index] = stretch[index].values;
  });
  for (std::size_t index = 0; index < moments_.size(); ++index) moments_[index].values = solved[index];
}

std::vector<Placed> WholeTake::Finish(const ViewSource& views, double reach_m) {
  std::vector<Placed> placed(moments_.size() - 1);
  Solve(views, reach_m, [&](std::size_t index, const Gaussian& estimate) {
    const Moment& moment = moments_[index];
    placed[index] = PlaceOf(estimate, moment.sample.is_held);
    if (moment.is_seen && !moment.sample.is_held)
      placed[index].status = {TrackingState::kTracking, placed[index].status.covariance, agreements_[index]};
  });
  AddUnseenDrift(placed);
  return placed;
}

void WholeTake::AddUnseenDrift(std::span<Placed> placed) const {
  UnseenDrift drift;
  // The legwork since the actor was last seen, and until they are seen again.
  std::vector<double> since_m(placed.size());
  double legwork_m = HUGE_VAL;
  for (std::size_t index = 0; index < placed.size(); ++index) {
    const Moment& moment = moments_[index];
    if (moment.is_seen) drift.Watch(moment);
    since_m[index] = legwork_m = moment.is_seen ? 0 : legwork_m + moment.sample.legwork_m;
  }
  legwork_m = HUGE_VAL;
  for (std::size_t index = placed.size(); index-- > 0;) {
    legwork_m = moments_[index].is_seen ? 0 : legwork_m + moments_[index].sample.legwork_m;
    // A steady drift between two sightings is made good from both ends.
    if (const double nearer_m = std::min(since_m[index], legwork_m); nearer_m > 0 && std::isfinite(nearer_m))
      placed[index].status.covariance += drift.Covariance(1 / (1 / since_m[index] + 1 / legwork_m));
  }
}

std::vector<Placement> WholeTake::Expected(int camera) const {
  std::vector<Placement> path;
  for (const Moment& moment : std::span(moments_).first(moments_.size() - 1))
    path.push_back(ExpectedPlacement(problem_.setting(), camera, problem_.estimate().shared(), moment));
  return path;
}

}  // namespace driftless
