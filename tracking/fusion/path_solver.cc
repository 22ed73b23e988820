#include "tracking/fusion/path_solver.h"

#include <algorithm>

#include "base/numeric.h"
#include "motion/gaussian.h"
#include "tracking/fusion/grounding.h"

namespace driftless {
namespace {

// Each pass learns from the one before which priors hold where, and which fixes are outliers.
constexpr int kPasses = 4;
constexpr double kSlipSpreadS = 0.1;
constexpr double kAccelerationSpreadS = 0.03;
// The first pass doubts the suit and the supports everywhere (m/s).
constexpr double kInitialSlip = 0.5;

// A fix, tied to the first sample that is not before it.
struct TiedFix {
  const Fix* fix;
  std::size_t sample;
  double age_s;
  double interval_s;
  double trust = 1;
};

std::vector<TiedFix> TieToSamples(std::span<const SuitSample> samples, std::span<const Fix> fixes) {
  std::vector<TiedFix> tied;
  for (const Fix& fix : fixes) {
    const auto sample = std::ranges::lower_bound(samples.begin(), samples.end() - 1, fix.time, {}, &SuitSample::time);
    tied.push_back({&fix, static_cast<std::size_t>(sample - samples.begin()), ToSeconds(sample->time - fix.time),
                    tied.empty() ? 1 : ToSeconds(fix.time - tied.back().fix->time)});
  }
  return tied;
}

// A run is the fixes from one fresh start to the next. `is_false` gets each, and the fixes after it.
std::vector<Fix> WithoutRuns(std::span<const Fix> fixes, const auto& is_false) {
  std::vector<Fix> kept;
  while (!fixes.empty()) {
    const std::span run(fixes.begin(), std::ranges::find_if(fixes.subspan(1), &Fix::is_fresh_start));
    fixes = fixes.subspan(run.size());
    if (!is_false(run, fixes)) kept.insert(kept.end(), run.begin(), run.end());
  }
  return kept;
}

std::vector<Fix> WithoutOtherPeople(std::span<const Fix> all_fixes) {
  // First, as a find speaks only of the run that came just before it.
  const std::vector<Fix> fixes =
      WithoutRuns(all_fixes, [](auto, auto later) { return !later.empty() && later.front().is_other_person; });
  // A find that was lost again before it was ever sure, and that fitted worse than the rest, was probably someone else.
  constexpr double kWorse = 0.85;
  std::vector<double> agreements(fixes.size());
  std::ranges::transform(fixes, agreements.begin(), [](const Fix& fix) { return fix.fit.agreement; });
  const double usual = Median(agreements);
  return WithoutRuns(fixes, [&](auto run, auto) {
    return std::ranges::all_of(run,
                               [&](const Fix& it) { return it.is_tentative && it.fit.agreement < kWorse * usual; });
  });
}

class PathSolver {
 public:
  PathSolver(std::span<const SuitSample> samples, std::span<const Fix> fixes, const FusionOptions& options)
      : samples_(samples),
        fixes_(TieToSamples(samples, fixes)),
        options_(options),
        latest_fixes_(samples.size()),
        reliances_(samples.size(), {kInitialSlip * kInitialSlip, kInitialSlip * kInitialSlip}) {
    for (std::size_t index = 0; index < samples.size(); ++index)
      latest_fixes_[index] = JustBefore(fixes, samples[index].time);
  }

  SolvedPath Solve() && {
    SmoothHeadings();
    for (int pass = 0; pass < kPasses && samples_.size() > 1; ++pass) {
      SmoothCentres(false);
      Reconsider();
    }
    SmoothCentres(true);
    SolvedPath path{.scale_sigma = std::sqrt(states_.back().covariance(CentreFilter::kScale, CentreFilter::kScale))};
    for (std::size_t index = 0; index < samples_.size(); ++index) {
      const CentreFilter state(states_[index], options_);
      const Fix* fix = samples_[index].is_held ? nullptr : latest_fixes_[index];
      PoseStatus status{fix != nullptr ? TrackingState::kTracking : TrackingState::kCoasting,
                        state.OnStage().covariance, fix != nullptr ? fix->fit.agreement : 0};
      if (samples_[index].is_held) status.covariance.diagonal().array() += kHeldPoseErrorM * kHeldPoseErrorM;
      path.placed.push_back({{state.OnStage().mean, headings_[index]}, status, state.mean[CentreFilter::kScale]});
      path.shown.push_back({state.ExpectedFix(0).mean, headings_[index]});
    }
    AddUnseenDrift(path.placed);
    return path;
  }

 private:
  void AddUnseenDrift(std::span<Placed> placed) const {
    UnseenDrift drift;
    // The legwork since the actor was last seen, and until they are seen again.
    std::vector<double> since_m(samples_.size());
    double legwork_m = HUGE_VAL;
    for (std::size_t index = 0; index < samples_.size(); ++index) {
      const bool is_seen = latest_fixes_[index] != nullptr;
      if (is_seen) drift.Watch(samples_[index], states_[index].mean.head<3>(), headings_[index]);
      since_m[index] = legwork_m = is_seen ? 0 : legwork_m + UnseenDrift::LegworkM(samples_[index]);
    }
    legwork_m = HUGE_VAL;
    for (std::size_t index = samples_.size(); index-- > 0;) {
      legwork_m = latest_fixes_[index] != nullptr ? 0 : legwork_m + UnseenDrift::LegworkM(samples_[index]);
      // A steady drift between two sightings is made good from both ends.
      if (const double nearer_m = std::min(since_m[index], legwork_m); nearer_m > 0 && std::isfinite(nearer_m))
        placed[index].status.covariance += drift.Covariance(1 / (1 / since_m[index] + 1 / legwork_m));
    }
  }

  void SmoothHeadings() {
    Smoother<2> smoother;
    HeadingFilter filter(fixes_.front().fix->fit.placement.heading_rad);
    auto next = fixes_.begin();
    for (std::size_t index = 0; index < samples_.size(); ++index) {
      if (index > 0) {
        filter.Advance(samples_[index]);
        smoother.AddPrediction(HeadingFilter::Transition(samples_[index].dt_s), filter);
      }
      for (; next != fixes_.end() && next->sample == index; ++next) filter.ObserveFit(next->fix->fit, next->interval_s);
      smoother.AddStep(filter);
    }
    for (const Gaussian<2>& state : std::move(smoother).Finish()) headings_.push_back(state.mean[0]);
  }

  void SmoothCentres(bool with_rest) {
    states_ = {};
    Smoother<CentreFilter::Vector::RowsAtCompileTime> smoother;
    CentreFilter filter(options_);
    auto next = fixes_.begin();
    for (std::size_t index = 0; index < samples_.size(); ++index) {
      const SuitSample& sample = samples_[index];
      if (index > 0) {
        filter.Advance(sample.dt_s, reliances_[index]);
        smoother.AddPrediction(CentreFilter::Transition(sample.dt_s), filter);
        filter.ObserveSample(sample, headings_[index], reliances_[index], latest_fixes_[index] != nullptr,
                             options_.cues);
        if (with_rest) filter.ObserveRest(sample, reliances_[index]);
      }
      for (; next != fixes_.end() && next->sample == index; ++next) {
        filter.ObserveFix(next->fix->fit, next->age_s, next->interval_s, next->trust);
      }
      smoother.AddStep(filter);
    }
    states_ = std::move(smoother).Finish();
  }

  void Reconsider() {
    const double dt_s = samples_.back().dt_s;
    // Only the picture can show a slip, a slide or a flight.
    std::vector<double> slips_squared(samples_.size(), kUnseenSlip * kUnseenSlip), accelerations(samples_.size());
    for (std::size_t index = 0; index < samples_.size(); ++index) {
      if (latest_fixes_[index] == nullptr) continue;
      const CentreFilter state(states_[index], options_);
      slips_squared[index] = state.slip().squaredNorm();
      if (index > 0)
        accelerations[index] = (state.velocity().y() - states_[index - 1].mean[CentreFilter::kVelocity + 1]) / dt_s;
    }
    slips_squared = GaussianSmooth(slips_squared, kSlipSpreadS / dt_s);
    accelerations = GaussianSmooth(accelerations, kAccelerationSpreadS / dt_s);

    std::vector<Eigen::Vector3d> slides(samples_.size());
    for (std::size_t index = 0; index < samples_.size(); ++index) {
      const CentreFilter witness(states_[index], options_);
      Reliance& reliance = reliances_[index];
      reliance = JudgeGrounding(witness, samples_[index], headings_[index], accelerations[index], options_.cues);
      reliance.slip_squared = std::max(slips_squared[index], 0.0);
      slides[index] = witness.velocity() - reliance.velocity_if_resting;
    }
    slides = GaussianSmooth(slides, kSlipSpreadS / dt_s);
    for (std::size_t index = 0; index < samples_.size(); ++index) {
      reliances_[index].slide_squared =
          latest_fixes_[index] != nullptr ? slides[index].squaredNorm() : kUnseenSlip * kUnseenSlip;
    }
    for (TiedFix& fix : fixes_) {
      fix.trust = TrustInFix(fix.fix->fit, CentreFilter(states_[fix.sample], options_).ExpectedFix(fix.age_s));
    }
  }

  std::span<const SuitSample> samples_;
  std::vector<TiedFix> fixes_;
  const FusionOptions& options_;
  std::vector<const Fix*> latest_fixes_;  // Null out of view.
  std::vector<Reliance> reliances_;
  std::vector<double> headings_;
  std::vector<CentreFilter::Gaussian> states_;
};

}  // namespace

std::vector<Fix> WithoutOverturned(std::span<const Fix> all_fixes) {
  const std::vector<Fix> fixes = WithoutOtherPeople(all_fixes);
  std::vector<Fix> kept = {fixes.back()};
  const Fix* later = &fixes.back();  // The earliest that was kept and tells the heading.
  for (std::size_t index = fixes.size() - 1; index-- > 0;) {
    const Fix& next = fixes[index + 1];
    const Fix& fix = fixes[index];
    const bool share_heading = !fix.is_of_held_pose && !later->is_of_held_pose &&
                               fix.heading_doubts == later->heading_doubts &&
                               next.time - fix.time < kHeadingForgottenAfter;
    const double turn = TurnBetween(fix.fit.placement.heading_rad, later->fit.placement.heading_rad);
    if (share_heading && std::abs(turn) > kOtherHeadingRad) continue;
    kept.push_back(fix);
    if (!fix.is_of_held_pose) later = &fix;
  }
  std::ranges::reverse(kept);
  return kept;
}

SolvedPath SolvePath(std::span<const SuitSample> samples, std::span<const Fix> fixes, const FusionOptions& options) {
  return PathSolver(samples, fixes, options).Solve();
}

}  // namespace driftless
