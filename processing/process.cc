#include "processing/process.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/export/export.h"
#include "formats/pins/pin_file.h"
#include "processing/camera_findings.h"
#include "processing/overlay.h"
#include "processing/pinning/kept_solve_file.h"
#include "processing/pinning/pinning.h"
#include "processing/report/report.h"
#include "processing/take_tracking.h"

namespace driftless {
namespace {

// What a call has besides its options.
struct ProcessCall {
  const ProgressCallback& on_progress;
  std::vector<Pin> pins;
  KeptSolveFile kept;
};

CameraInputs OpenCameras(const ProcessOptions& options, const TakeReader* take, const ProcessCall& call) {
  CameraInputs cameras;
  for (std::size_t index = 0; index < options.videos.size(); ++index) {
    const VideoOptions& video = options.videos[index];
    try {
      cameras.emplace_back(options, index, take, call.on_progress, call.kept.solve.is_solved());
    } catch (const InputError& error) {
      if (take == nullptr || options.videos.size() == 1 || video.camera || video.background) throw;
      throw UselessVideo(error, index);
    }
  }
  return cameras;
}

class Job {
 public:
  Job(const ProcessOptions& options, const TakeReader* take, ProcessCall& call)
      : call_(call),
        run_{call.on_progress,
             take,
             options.shared_backend->For(options.backend),
             OpenCameras(options, take, call),
             {options, take}} {
    if (options.report) report_.emplace(*options.report);
    if (options.overlay) {  // Opened now, so that a bad name is reported before the long work.
      overlay_.emplace(*options.overlay);
      overlay_writer_.emplace(*overlay_, OverlayFormat(FootageOf(cameras_)),
                              cameras_.front().footage.nominal_frame_rate());
    }
  }

  ProcessSummary Run() {
    KeptSolve& kept = call_.kept.solve;
    if (!kept.is_solved()) TrackTake(run_);
    Pinning pinning(run_, kept);
    if (!list_.options.causal) pinning.Apply(call_.pins);

    const bool has_height =
        std::ranges::any_of(list_.actors, [](const Actor& it) { return it.belief.height_m.has_value(); });
    const std::vector<CameraPath> paths =
        list_.actors.empty() ? PathsOf(cameras_) : list_.actors.front().solution->cameras;
    for (std::size_t index = 0; index < cameras_.size(); ++index) cameras_[index].Save(paths[index]);

    ProcessSummary& summary = list_.summary;
    summary.footage = DescribeCameras(cameras_, paths, has_height);
    pinning.DescribeStrays(summary.footage);
    for (Actor& actor : run_.unplaced) {
      SolvedActor unplaced = actor.FinishUnplaced(*actor.objection);
      if (!SetsOrigin(cameras_)) unplaced.cameras = PathsOf(cameras_);
      Write(actor, pinning, unplaced);
    }
    std::vector<SolvedActor> solved;
    for (Actor& actor : list_.actors) Write(actor, pinning, solved.emplace_back(actor.Finish(list_.options)));
    Draw(solved, pinning);
    Commit();
    summary.backend = run_.backend.Description();
    for (const CameraInput& camera : cameras_) {
      if (!camera.footage.decoding().empty())
        summary.footage.emplace_back("Decoding",
                                     fmt::format("{}: {}", camera.footage.path().string(), camera.footage.decoding()));
    }
    if (const std::optional<std::string> failure = run_.backend.failure())
      summary.footage.emplace_back("Warning", fmt::format("the GPU failed ({}), and the CPU took over", *failure));
    if (const std::optional<Finding> trouble = call_.kept.Save()) summary.footage.push_back(*trouble);
    return summary;
  }

 private:
  void Write(Actor& actor, const Pinning& pinning, SolvedActor& solved) {
    pinning.Describe(actor, solved);
    for (int index = 0; index < std::ssize(solved.cameras); ++index) {
      solved.videos.push_back(
          {run_.take != nullptr ? list_.options.videos[index].take_camera : index, cameras_[index].footage.offset()});
    }
    list_.Write(actor, solved);
  }

  void Draw(std::span<const SolvedActor> solved, Pinning& pinning) {
    const std::vector<Footage*> videos = FootageOf(cameras_);
    if (report_) {
      std::vector<DrawnStill> stills = pinning.UntouchedStills();
      report_->Write([&](std::ostream& html) {
        WriteReport(videos, solved, run_.backend.make, list_.summary.footage, stills, html);
      });
      pinning.KeepStills(stills);
    }
    if (overlay_) WriteOverlay(videos, solved, run_.backend.make, *overlay_writer_);
  }

  void Commit() {
    if (overlay_) overlay_->Commit();
    if (report_) report_->Commit();
    for (Actor& actor : list_.actors) actor.Commit();
    for (Actor& actor : run_.unplaced) actor.Commit();
    for (CameraInput& camera : cameras_) {
      if (camera.saved_camera) camera.saved_camera->Commit();
    }
  }

  ProcessCall& call_;
  TakeRun run_;
  CameraInputs& cameras_ = run_.cameras;
  ActorList& list_ = run_.list;
  std::optional<OutputFile> overlay_, report_;
  std::optional<VideoWriter> overlay_writer_;
};

ProcessSummary ExportSuits(const ProcessOptions& options, const TakeReader& take, const ProcessCall& call,
                           const std::string& why) {
  if (options.overlay || (options.report && !options.is_report_optional) || options.videos.front().saved_camera)
    throw InputError(why + "; leave out --overlay, --report and --save-camera.");
  ActorList list(options, &take);
  for (Actor& actor : list.actors) list.Write(actor, actor.FinishUnplaced(why + "."));
  for (Actor& actor : list.actors) actor.Commit();
  list.summary.backend = "none";
  if (!call.pins.empty())
    list.summary.footage.emplace_back("Warning", "the pins are not used, as no video shows an actor");
  return list.summary;
}

// Losing a camera costs only its view.
ProcessSummary ProcessTake(ProcessOptions options, const TakeReader& take, ProcessCall& call) {
  const std::string name = options.video().string();
  if (take.summary().CountFrames() == 0) return ExportSuits(options, take, call, name + " has no camera frames");
  options.videos = VideosOfTake(options.videos, take.summary());
  std::map<int, std::string>& left_out = call.kept.solve.left_out;
  for (;;) {
    std::erase_if(options.videos, [&](const VideoOptions& it) { return left_out.contains(it.take_camera); });
    try {
      ProcessSummary summary = Job(options, &take, call).Run();
      for (const auto& [camera, why] : left_out)
        summary.footage.emplace_back("Warning", fmt::format("camera {} of {} is left out. {}", camera + 1, name, why));
      return summary;
    } catch (const UselessVideo& useless) {
      if (options.videos.size() == 1) {
        return ExportSuits(options, take, call,
                           name + " has no calibration, and its video shows no actor to find one from");
      }
      if (options.videos[useless.index].saved_camera || call.kept.solve.is_solved()) throw;
      left_out[options.videos[useless.index].take_camera] = useless.what();
    }
  }
}

}  // namespace

ProcessSummary Process(const ProcessOptions& options, const ProgressCallback& on_progress) {
  if (options.causal && (options.pins || options.kept_solve))
    throw UsageError("--pins and --keep-solve need the whole take, and --causal has only the past; leave it out.");
  for (const ActorOptions& actor : options.actors) CheckExportName(actor.out);
  ProcessCall call{on_progress, options.pins ? LoadPins(*options.pins) : std::vector<Pin>(), KeptSolveFile(options)};
  if (!IsTake(options.video())) return Job(options, nullptr, call).Run();
  const TakeReader take(options.video());
  ProcessSummary summary = ProcessTake(options, take, call);
  for (const std::string& loss : take.summary().losses)
    summary.footage.emplace_back("Warning", fmt::format("{}: {}", options.video().string(), loss));
  return summary;
}

}  // namespace driftless
