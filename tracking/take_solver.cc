#include "tracking/take_solver.h"

#include "motion/gaussian.h"
#include "tracking/estimation/false_fixes.h"

namespace driftless {
namespace {

// Each is kept between the two passes of a step, at about 0.2 MB.
constexpr int kMostViews = 300;

// What was learnt last holds from the start: the body and the clock of the take, and the mountings of each epoch.
void ApplyHindsight(Performance& performance) {
  std::vector<TimedCorrections> history = performance.history();
  for (std::size_t index = history.size() - 1; index-- > 0;) {
    const Corrections& later = history[index + 1].corrections;
    const bool shares_epoch = performance.EpochAt(history[index].time) == performance.EpochAt(history[index + 1].time);
    const int count = shares_epoch ? later.WanderAt(0) : later.MountingAt(0);
    history[index].corrections.values.head(count) = later.values.head(count);
  }
  performance.Correct(std::move(history));
}

}  // namespace

TakeSolver::TakeSolver(FirstPass pass, std::span<const Camera> cameras, const Cues& cues, const Belief& belief)
    : performance_(std::move(pass.performance)),
      offset_(pass.offset),
      sightings_(std::move(pass.sightings)),
      cameras_(cameras.begin(), cameras.end()) {
  ApplyHindsight(performance_);
  for (const Sighting& sighting : sightings_) {
    if (sighting.fix) fixes_.push_back(*sighting.fix);
  }
  std::ranges::stable_sort(fixes_, {}, &Fix::time);
  fixes_ = WithoutOverturned(fixes_);
  for (Sighting& sighting : sightings_) {
    if (sighting.fix && !std::ranges::binary_search(fixes_, sighting.fix->time, {}, &Fix::time))
      sighting = {.time = sighting.time, .camera = sighting.camera};
  }
  take_.emplace(Problem(performance_.body(), cameras, cues, belief), Samples(cues), fixes_, ChooseViews(),
                [&](VideoTime time) { return performance_.CorrectionsAt(offset_.ToSuit(time)); });
  take_->Improve({}, 0);
  TakeEstimate();
}

SuitTime TakeSolver::PoseTime(VideoTime time) const {
  return CorrectedTime(offset_.ToSuit(time), performance_.corrections());
}

std::vector<SuitSample> TakeSolver::Samples(const Cues& cues) const {
  const Clip& clip = performance_.suit().clip;
  SuitSampler sampler(cues);
  std::vector<SuitSample> samples;
  for (int frame = performance_.suit().first_motion_frame; frame < clip.frame_count(); ++frame) {
    samples.push_back(sampler.Sample(performance_.body(), performance_.CorrectionsAt(clip.TimeOf(frame)),
                                     performance_.Report(frame, offset_)));
  }
  return samples;
}

std::vector<WholeTake::Key> TakeSolver::ChooseViews() const {
  const double span_s = ToSeconds(fixes_.back().time - fixes_.front().time);
  const Duration interval = FromSeconds(std::max(ViewIntervalS(span_s), span_s / kMostViews));
  std::vector<WholeTake::Key> keys;
  std::optional<SuitTime> last;
  PosedBody posed;
  for (std::size_t index = 0; index < sightings_.size(); ++index) {
    const std::optional<Fix>& fix = sightings_[index].fix;
    const SuitTime time = PoseTime(sightings_[index].time);
    if (!fix || !CanTeach(*fix) || !performance_.Covers(time) || (last && time - *last < interval)) continue;
    performance_.PoseAt(time, posed);
    keys.push_back({.moment = performance_.SampleAt(time),
                    .corrections = performance_.CorrectionsAt(time),
                    .view = index,
                    .weight = ViewWeight(ToSeconds(last ? time - *last : interval)),
                    .hips = HipsOf(performance_.body(), posed, fix->fit.placement)});
    last = time;
  }
  return keys;
}

void TakeSolver::TakeEstimate() {
  std::vector<TimedCorrections> history;
  for (const WholeTake::Key& key : take_->keys())
    history.push_back({performance_.TimeOfSample(key.moment), key.corrections});
  performance_.Correct(std::move(history));
  expected_.clear();
  for (int camera = 0; camera < std::ssize(cameras_); ++camera) expected_.push_back(take_->Expected(camera));
}

void TakeSolver::AddSpheres(const Sighting& frame, std::vector<Sphere>& on_stage) const {
  const SuitTime time = PoseTime(frame.time);
  // Long unseen, the place is too vague.
  constexpr Duration kReach = std::chrono::milliseconds(700);
  const auto next = std::ranges::lower_bound(fixes_, offset_.ToVideo(time) - kReach, {}, &Fix::time);
  if (!performance_.Covers(time) || next == fixes_.end() || next->time > offset_.ToVideo(time) + kReach) return;
  PosedBody posed;
  performance_.PoseAt(time, posed);
  AddOnStage(posed, performance_.PlacementAt(time, expected_[frame.camera]), on_stage);
}

void TakeSolver::Refit(const Others& others, const BackendMaker& make_backend,
                       const std::function<void(double)>& on_progress) {
  constexpr SearchRange kRange{.across_m = 0.035};
  std::deque<OutlineFitter> fitters;
  for (const Camera& camera : cameras_) {
    fitters.emplace_back(camera, performance_.body(), make_backend())
        .SetBody(performance_.body(), take_->problem().slack());
  }
  std::vector<Fix> fixes;
  std::vector<FitTask> tasks(kMaxBatch);
  PosedBody posed;
  std::vector<Sphere> spheres;
  const auto is_refitted = [&](const Sighting& it) {
    return !it.mask.empty() && performance_.Covers(PoseTime(it.time)) && !performance_.IsHeld(PoseTime(it.time));
  };
  for (std::size_t first = 0; first < sightings_.size(); first += kMaxBatch) {
    on_progress(static_cast<double>(first) / sightings_.size());
    const std::span sightings = std::span(sightings_).subspan(first, std::min(tasks.size(), sightings_.size() - first));
    FitBatch batch;
    for (std::size_t index = 0; index < sightings.size(); ++index) {
      const Sighting& sighting = sightings[index];
      if (!is_refitted(sighting)) continue;
      spheres.clear();
      others(sighting, spheres);
      OutlineFitter& fitter = fitters[sighting.camera];
      fitter.SetOthers(spheres);
      sighting.mask.Unpack(tasks[index].mask);
      const SuitTime time = PoseTime(sighting.time);
      performance_.PoseAt(time, posed);
      fitter.PlanToFollow(posed, performance_.PlacementAt(time, expected_[sighting.camera]), kRange, std::nullopt,
                          tasks[index], batch);
    }
    batch.Run();
    for (std::size_t index = 0; index < sightings.size(); ++index) {
      const Sighting& sighting = sightings[index];
      const SuitTime time = PoseTime(sighting.time);
      Fix fix{.time = offset_.ToVideo(time), .camera = sighting.camera};
      if (is_refitted(sighting)) {
        fix.fit = fitters[sighting.camera].Conclude(tasks[index]);
        if (fix.fit.agreement >= kAgreementToFollow) fixes.push_back(fix);
      } else if (sighting.fix && performance_.Covers(time)) {
        fix.fit = sighting.fix->fit;
        fix.is_of_held_pose = sighting.fix->is_of_held_pose;
        fixes.push_back(fix);
      }
    }
  }
  if (!fixes.empty()) fixes_ = std::move(fixes);
}

void TakeSolver::Refine(const Others& others, const BackendMaker& make_backend,
                        const std::function<void(double)>& on_progress) {
  Mask mask;
  std::vector<Sphere> spheres;
  const auto views = [&](const WholeTake::Key& key, View& view) {
    const Sighting& sighting = sightings_[*key.view];
    const SuitTime time = PoseTime(sighting.time), key_time = performance_.TimeOfSample(key.moment);
    sighting.mask.Unpack(mask);
    spheres.clear();
    others(sighting, spheres);
    view = {sighting.camera, ToSeconds(time.time_since_epoch()), ToSeconds(key_time - time)};
    view.mask = &mask;
    view.others = spheres;
    const int epoch = performance_.EpochAt(key_time);
    performance_.ReportedAt(epoch, time, view.pose);
    performance_.ReportedAt(epoch, time - View::kEarlier, view.earlier);
  };
  // The first pass has done the rest of the way from the widest.
  for (const double share : {0.5, 0.25, 0.0}) {
    take_->Improve(views, std::lerp(kNoise.narrowest_match_m, kNoise.widest_match_m, share));
    TakeEstimate();
  }
  Refit(others, make_backend, on_progress);
  take_->Refresh(Samples(take_->problem().setting().cues), fixes_);
  placed_ = take_->Finish(views, kNoise.narrowest_match_m);
  TakeEstimate();
}

Solution TakeSolver::Finish(double smoothing_s) && {
  const Problem& problem = take_->problem();
  ApplyScale(problem.scale(), performance_);
  const SuitRecording& suit = performance_.suit();
  CorrectedClip clip(suit);
  clip.ScaleLengths(performance_.body().LengthFactors(performance_.corrections()));
  PosedBody posed;
  for (int frame = suit.first_motion_frame; frame < suit.clip.frame_count(); ++frame) {
    performance_.PoseAt(suit.clip.TimeOf(frame), posed);
    clip.Add(performance_.body(), posed);
  }
  return {performance_,
          problem.Sigmas(),
          problem.CameraShifts(),
          CorrectedOffset(offset_, performance_.corrections()),
          std::move(clip).PlaceOnStage(placed_, smoothing_s, kUnlimitedLookAhead),
          Summarise(performance_, offset_, fixes_, static_cast<int>(sightings_.size())),
          std::move(sightings_)};
}

}  // namespace driftless
