// One tracking step beside the plain method, over the same frames of the `walk` take. Decoding is not timed.

#include <benchmark/benchmark.h>

#include <iostream>

#include "server/offline/segmentation.h"
#include "tests/bench/plain_tracker.h"
#include "tests/support/files.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/search/survey.h"
#include "tracking/take_tracker.h"

namespace driftless {
namespace {

constexpr int kFrames = 840;  // 14 s, nearly all of the take.

struct Take {
  explicit Take(const std::filesystem::path& folder)
      : footage(VideoSource(folder / "video.mp4", folder / "camera.yml"), [](std::string_view, double) {}),
        background(folder / "background.mp4"),
        segmentation({.actors = {{}}, .background = background}, footage),
        suit(LoadSuitRecording(folder / "suit.bvh")),
        performance(suit, Coverage::kWholeBody) {
    Survey survey(performance, kSearchedOffsets, footage.nominal_duration(), Fitter());
    footage.Stream("", [&](const FrameView& frame) {
      segmentation.SetFrame(frame);
      if (survey.WantsFrameAt(frame.time)) survey.AddFrame(segmentation.For(0), frame.time);
      return true;
    });
    alignment = survey.Finish().value().alignment;
  }

  OutlineFitter Fitter() const { return {footage.camera(), performance.body(), MakeCpuBackend()}; }

  FrameView NextFrame(VideoReader& reader) const {
    for (;;) {
      const FrameView frame = reader.Next().value();
      if (performance.Covers(alignment.offset.ToSuit(frame.time))) return frame;
    }
  }

  Footage footage;
  std::filesystem::path background;
  Segmentation segmentation;
  SuitRecording suit;
  Performance performance;
  Alignment alignment;
  std::vector<Placement> path;  // Ours, which the plain method gets as its guesses.
};

void TimeDriftless(benchmark::State& state, Take& take) {
  TakeTracker tracker(take.performance,
                      {take.footage.camera(), take.alignment.offset, UsualBelief(take.performance.body(), {}, false)},
                      MakeCpuBackend(), take.alignment.heading_rad, false);
  VideoReader reader(take.footage.path());
  int frames = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    const FrameView frame = take.NextFrame(reader);
    state.ResumeTiming();
    take.segmentation.SetFrame(frame);
    tracker.AdvanceTo(frame.time);
    tracker.Track(take.segmentation.For(0), {});
    take.segmentation.Protect(tracker.window());
    if (++frames == kFrames) {
      const Solution solution = tracker.Finish(0);
      take.path = solution.motion.path;
      state.counters["fixes"] = solution.summary.fixes;
    }
  }
}

void TimePlain(benchmark::State& state, Take& take) {
  if (take.path.empty()) return state.SkipWithError("needs the Driftless benchmark to run first");
  PlainTracker tracker(take.footage.camera(), take.performance.body(),
                       ToBgr(VideoReader(take.background).Next().value()));
  VideoReader reader(take.footage.path());
  PosedBody posed;
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    const FrameView frame = take.NextFrame(reader);
    const cv::Mat bgr = ToBgr(frame);
    state.ResumeTiming();
    const SuitTime time = take.alignment.offset.ToSuit(frame.time);
    take.performance.PoseAt(time, posed);
    benchmark::DoNotOptimize(tracker.Track(bgr, posed, take.performance.PlacementAt(time, take.path)));
  }
}

class RatioReporter : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    if (!runs.back().error_occurred) times_.push_back(runs.front().GetAdjustedCPUTime());
  }

  void Finalize() override {
    if (times_.size() == 2) GetOutputStream() << "Driftless is " << times_[1] / times_[0] << " times faster.\n";
  }

 private:
  std::vector<double> times_;
};

int RunBenchmarks() {
  const std::filesystem::path folder = SharedPath("takes/walk");
  if (!std::filesystem::exists(folder)) {
    std::cerr << "Skipped: there is no " << folder << "; set DRIFTLESS_SHARED.\n";
    return 1;
  }
  cv::setNumThreads(1);
  Take take(folder);
  for (const auto& [name, time] :
       {std::make_pair("Driftless", &TimeDriftless), std::make_pair("PlainOpenCV", &TimePlain)}) {
    benchmark::RegisterBenchmark(name, time, std::ref(take))->Iterations(kFrames)->Unit(benchmark::kMillisecond);
  }
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return 0;
}

}  // namespace
}  // namespace driftless

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  return benchmark::ReportUnrecognizedArguments(argc, argv) ? 2 : driftless::RunBenchmarks();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
