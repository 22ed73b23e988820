#include "tracking/take_solver.h"

#include "motion/gaussian.h"

namespace driftless {

TakeSolver::TakeSolver(TakeTracker& tracker)
    : performance_(tracker.Learnt()), options_(tracker.options()), sightings_(tracker.TakeSightings()) {
  // All epochs get the body and the clock as last learnt, also those that the video never reached.
  const Corrections last = performance_.corrections(tracker.epoch());
  for (int epoch = 0; epoch < std::ssize(performance_.epochs()); ++epoch) {
    performance_.corrections(epoch).values.head(last.MountingAt(0)) = last.values.head(last.MountingAt(0));
  }
  for (const Sighting& sighting : sightings_) {
    if (sighting.fix) fixes_.push_back(*sighting.fix);
  }
  fixes_ = WithoutOverturned(fixes_);
  for (Sighting& sighting : sightings_) {
    if (sighting.fix && !std::ranges::binary_search(fixes_, sighting.fix->time, {}, &Fix::time))
      sighting = {sighting.time};
  }
  Solve();
}

SuitTime TakeSolver::PoseTime(VideoTime time) const {
  return CorrectedTime(options_.offset.ToSuit(time), performance_.corrections(0));
}

void TakeSolver::AddSpheres(VideoTime time, std::vector<Sphere>& on_stage) const {
  const SuitTime pose_time = PoseTime(time);
  if (!performance_.Covers(pose_time)) return;
  const auto frame = std::lround(ToSeconds(pose_time - performance_.start()) / performance_.suit().clip.frame_time_s());
  const PoseStatus& status = path_.placed[std::clamp<long>(frame, 0, std::ssize(path_.placed) - 1)].status;
  if (status.covariance.trace() > kTooVagueToHideM * kTooVagueToHideM) return;
  PosedBody posed;
  performance_.PoseAt(pose_time, posed);
  AddOnStage(posed, performance_.PlacementAt(pose_time, path_.shown), on_stage);
}

void TakeSolver::Solve() {
  SuitSampler sampler;
  std::vector<SuitSample> samples;
  ReportedPose reported;
  int epoch = 0;
  for (int frame = performance_.suit().first_motion_frame; frame < performance_.suit().clip.frame_count(); ++frame) {
    performance_.Report(frame, options_.offset, reported);
    epoch += reported.begins_epoch ? 1 : 0;
    samples.push_back(sampler.Sample(performance_.body(), performance_.corrections(epoch), reported));
  }
  path_ = SolvePath(samples, fixes_, options_.ForFusion());
}

void TakeSolver::Calibrate(const Others& others) {
  SelfCalibrator calibrator(performance_.body(), options_.camera, options_.belief);
  const int epochs = static_cast<int>(performance_.epochs().size());
  std::vector<Corrections> learnt;
  auto sighting = sightings_.begin();
  PosedBody posed;
  for (int epoch = 0; epoch < epochs; ++epoch) {
    if (epoch > 0) calibrator.BeginEpoch();
    calibrator.StartFrom(performance_.corrections(epoch));
    for (; sighting != sightings_.end() && performance_.EpochAt(PoseTime(sighting->time)) == epoch; ++sighting) {
      const SuitTime time = options_.offset.ToSuit(sighting->time);
      if (!sighting->fix || !sighting->fix->is_taught || !calibrator.Wants(time, sighting->fix->fit.agreement))
        continue;
      performance_.PoseAt(PoseTime(sighting->time), posed);
      KeyView view{time, performance_.PosesOf(epoch), sighting->mask,
                   performance_.PlacementAt(PoseTime(sighting->time), path_.shown)};
      others(sighting->time, view.others);
      calibrator.Add(std::move(view), posed);
    }
    calibrator.Converge();
    learnt.push_back(calibrator.corrections());
  }
  for (int epoch = 0; epoch < epochs; ++epoch) {
    performance_.corrections(epoch) = learnt.back();
    performance_.corrections(epoch).mountings() = learnt[epoch].mountings();
  }
  performance_.Reshape(learnt.back());
  sigmas_ = calibrator.Sigmas();
  slack_ = calibrator.Slack();
}

void TakeSolver::Refit(const Others& others, OutlineFitter& fitter, const std::function<void(double)>& on_progress) {
  constexpr SearchRange kRange{.across_m = 0.035};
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
      others(sighting.time, spheres);
      fitter.SetOthers(spheres);
      sighting.mask.Unpack(tasks[index].mask);
      const SuitTime pose_time = PoseTime(sighting.time);
      performance_.PoseAt(pose_time, posed);
      fitter.PlanToFollow(posed, performance_.PlacementAt(pose_time, path_.shown), kRange, std::nullopt, tasks[index],
                          batch);
    }
    batch.Run();
    for (std::size_t index = 0; index < sightings.size(); ++index) {
      const Sighting& sighting = sightings[index];
      const SuitTime pose_time = PoseTime(sighting.time);
      if (is_refitted(sighting)) {
        const Fit fit = fitter.Conclude(tasks[index]);
        if (fit.agreement >= kAgreementToFollow) fixes.push_back({options_.offset.ToVideo(pose_time), fit});
      } else if (sighting.fix && performance_.Covers(pose_time)) {
        fixes.push_back({.time = options_.offset.ToVideo(pose_time),
                         .fit = sighting.fix->fit,
                         .is_of_held_pose = sighting.fix->is_of_held_pose});
      }
    }
  }
  if (!fixes.empty()) fixes_ = std::move(fixes);
}

void TakeSolver::Refine(const Others& others, std::unique_ptr<ChamferBackend> backend,
                        const std::function<void(double)>& on_progress) {
  Calibrate(others);
  OutlineFitter fitter(options_.camera, performance_.body(), std::move(backend));
  fitter.SetBody(performance_.body(), slack_);
  Refit(others, fitter, on_progress);
  Solve();
}

Solution TakeSolver::Finish(double smoothing_s) && {
  const Corrections& corrections = performance_.corrections(performance_.last_epoch());
  ApplyScale(path_.placed.back().scale, performance_);
  sigmas_[Corrections::kScale] = path_.scale_sigma;

  const SuitRecording& suit = performance_.suit();
  CorrectedClip clip(suit);
  clip.ScaleLengths(performance_.body().LengthFactors(corrections));
  PosedBody posed;
  for (int frame = suit.first_motion_frame; frame < suit.clip.frame_count(); ++frame) {
    performance_.PoseAt(suit.clip.TimeOf(frame), posed);
    clip.Add(performance_.body(), posed);
  }
  return {performance_,
          sigmas_,
          CorrectedOffset(options_.offset, corrections),
          std::move(clip).PlaceOnStage(path_.placed, smoothing_s, kUnlimitedLookAhead),
          Summarise(performance_, options_.offset, fixes_, static_cast<int>(sightings_.size())),
          std::move(sightings_)};
}

}  // namespace driftless
