#include "tracking/fusion/path_solver.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "motion/gaussian.h"

namespace driftless {
namespace {

// Each pass learns from the one before where the suit slipped and which fixes are outliers.
constexpr int kPasses = 4;
constexpr double kSlipSpreadS = 0.1;
// The first pass doubts the suit everywhere (m/s).
constexpr double kInitialSlip = 0.5;

// A fix, tied to the first sample that is not before it.
struct TiedFix {
  const Fix* fix;
  std::size_t sample;
  double age_s;
  double interval_s;
  double trust = 1;
};

// A search can show that the fixes before it followed someone else, or had the body turned the wrong way.
std::vector<Fix> WithoutOverturned(std::span<const Fix> fixes) {
  std::vector<Fix> kept = {fixes.back()};
  bool is_someone_else = false;
  for (std::size_t index = fixes.size() - 1; index-- > 0;) {
    const Fix& next = fixes[index + 1];
    if (next.is_fresh_start) is_someone_else = next.is_other_person;
    const double turn = TurnBetween(fixes[index].fit.placement.heading_rad, kept.back().fit.placement.heading_rad);
    const bool is_turned = std::abs(turn) > kOtherHeadingRad && next.time - fixes[index].time < kHeadingForgottenAfter;
    if (!is_someone_else && !is_turned) kept.push_back(fixes[index]);
  }
  std::ranges::reverse(kept);
  return kept;
}

std::vector<TiedFix> TieToSamples(std::span<const SuitSample> samples, std::span<const Fix> fixes) {
  std::vector<TiedFix> tied;
  for (const Fix& fix : fixes) {
    const auto sample = std::ranges::lower_bound(samples.begin(), samples.end() - 1, fix.time, {}, &SuitSample::time);
    tied.push_back({&fix, static_cast<std::size_t>(sample - samples.begin()), ToSeconds(sample->time - fix.time),
                    tied.empty() ? 1 : ToSeconds(fix.time - tied.back().fix->time)});
  }
  return tied;
}

double IntervalBefore(std::span<const SuitSample> samples, std::size_t index) {
  return index > 0 ? ToSeconds(samples[index].time - samples[index - 1].time) : 0;
}

std::vector<double> SolveHeadings(std::span<const SuitSample> samples, std::span<const TiedFix> fixes) {
  std::vector<HeadingFilter> from_past;
  HeadingFilter filter(fixes.front().fix->fit.placement.heading_rad);
  auto next = fixes.begin();
  for (std::size_t index = 0; index < samples.size(); ++index) {
    filter.Advance(IntervalBefore(samples, index));
    for (; next != fixes.end() && next->sample == index; ++next) filter.Observe(next->fix->fit, next->interval_s);
    from_past.push_back(filter);
  }

  std::vector<double> headings(samples.size());
  filter = HeadingFilter(filter.heading_rad());
  auto previous = fixes.rbegin();
  for (std::size_t index = samples.size(); index-- > 0;) {
    from_past[index].Merge(filter);
    headings[index] = from_past[index].heading_rad();
    for (; previous != fixes.rend() && previous->sample == index; ++previous) {
      filter.Observe(previous->fix->fit, previous->interval_s);
    }
    filter.Advance(IntervalBefore(samples, index));
  }
  return headings;
}

// The Rauch-Tung-Striebel smoother.
std::vector<CentreFilter::Vector> SolveCentres(std::span<const SuitSample> samples, std::span<const TiedFix> fixes,
                                               std::span<const double> headings, const std::vector<bool>& is_seen,
                                               std::span<const double> slips_squared) {
  // A sample's smoothed state is its entry in `states` plus its gain times the next sample's smoothed state.
  std::vector<CentreFilter::Vector> states(samples.size());
  std::vector<CentreFilter::Matrix> gains(samples.size() - 1);
  CentreFilter filter;
  auto next = fixes.begin();
  for (std::size_t index = 0; index < samples.size(); ++index) {
    if (index > 0) {
      const double dt_s = IntervalBefore(samples, index);
      const CentreFilter::Matrix carried = CentreFilter::Transition(dt_s) * filter.covariance;
      filter.Advance(dt_s, slips_squared[index]);
      gains[index - 1] = filter.covariance.llt().solve(carried).transpose();
      states[index - 1] -= gains[index - 1] * filter.mean;
      filter.ObserveSuitVelocity(SuitVelocity(samples[index - 1], samples[index], headings[index]), dt_s,
                                 is_seen[index]);
    }
    for (; next != fixes.end() && next->sample == index; ++next) {
      filter.ObserveFix(next->fix->fit, next->age_s, next->interval_s, next->trust);
    }
    states[index] = filter.mean;
  }
  for (std::size_t index = gains.size(); index-- > 0;) states[index] += gains[index] * states[index + 1];
  return states;
}

}  // namespace

std::vector<Placement> SolvePath(std::span<const SuitSample> samples, std::span<const Fix> all_fixes) {
  const std::vector<Fix> fixes = WithoutOverturned(all_fixes);
  std::vector<TiedFix> tied = TieToSamples(samples, fixes);
  const std::vector<double> headings = SolveHeadings(samples, tied);
  std::vector<bool> is_seen;
  for (const SuitSample& sample : samples) is_seen.push_back(WasJustSeen(fixes, sample.time));

  std::vector<double> slips_squared(samples.size(), kInitialSlip * kInitialSlip);
  std::vector<CentreFilter::Vector> states = SolveCentres(samples, tied, headings, is_seen, slips_squared);
  for (int pass = 1; pass < kPasses && samples.size() > 1; ++pass) {
    // Only the picture can show a slip. Out of view, the suit is trusted.
    for (std::size_t index = 0; index < samples.size(); ++index) {
      slips_squared[index] = is_seen[index] ? states[index].tail<3>().squaredNorm() : 0;
    }
    slips_squared = GaussianSmooth(slips_squared, kSlipSpreadS / IntervalBefore(samples, 1));
    for (double& slip_squared : slips_squared) slip_squared = std::max(slip_squared, 0.0);
    for (TiedFix& fix : tied) {
      const CentreFilter::Vector& state = states[fix.sample];
      fix.trust = TrustInFix(fix.fix->fit, state.head<3>() - fix.age_s * state.segment<3>(3), Eigen::Matrix3d::Zero());
    }
    states = SolveCentres(samples, tied, headings, is_seen, slips_squared);
  }

  std::vector<Placement> path(samples.size());
  for (std::size_t index = 0; index < path.size(); ++index) path[index] = {states[index].head<3>(), headings[index]};
  return path;
}

}  // namespace driftless
