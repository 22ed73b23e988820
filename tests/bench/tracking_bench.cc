// The tracker's work on frames, in CPU time. One actor takes one core. Decoding is not timed.

#include <benchmark/benchmark.h>

#include <ctime>
#include <deque>
#include <list>
#include <opencv2/imgproc.hpp>

#include "calibration/opencv_views.h"
#include "formats/import/suit_file.h"
#include "processing/footage.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/plain_tracker.h"
#include "tests/support/running_program.h"
#include "tracking/acquisition/survey.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/chamfer/distance_field.h"
#include "tracking/perception/network/blaze_pose.h"
#include "tracking/take_feed.h"
#include "tracking/tracker.h"

namespace driftless {
namespace {

constexpr int kFrames = 840;  // 14 s, nearly all of the take.
constexpr int kStride = 6;    // The slow and the simple benchmarks take only every so many.

Frame Enlarged(const FrameView& frame, int zoom) {
  Frame large({zoom * frame.size().width, zoom * frame.size().height}, frame.encoding);
  large.set_time(frame.time);
  for (int plane = 0; plane < 3; ++plane) {
    const cv::Mat pixels = AsMat(large.view().planes[plane]);
    cv::resize(AsMat(frame.planes[plane]), pixels, pixels.size());
  }
  return large;
}

struct Take {
  explicit Take(const std::filesystem::path& folder)
      : footage(SourceFor({.videos = {{folder / "video.mp4", folder / "camera.yml"}}}),
                [](std::string_view, double) {}),
        background(ReadBackground(folder / "background.mp4", footage.camera(), footage.format(), "the video")),
        suit(LoadSuitRecording(folder / "suit.bvh")),
        performance(suit, Coverage::kWholeBody) {
    PeopleFinder finder(footage.camera(), MakeBlazePose());
    Survey survey(performance, kSearchedOffsets, footage.nominal_duration());
    footage.Stream("", [&](const FrameView& frame) {
      finder.SetFrame(frame);
      if (survey.WantsFrameAt(frame.time))
        survey.AddFrame(frame.time, SightLinesOf(finder.FindAll(1), footage.camera()));
      return true;
    });
    alignment = survey.Finish().value().alignment;
  }

  FrameView NextFrame(VideoReader& reader, int stride = 1) const {
    for (;;) {
      const FrameView frame = reader.Next().value();
      if (performance.Covers(alignment.offset.ToSuit(frame.time)) && --stride == 0) return frame;
    }
  }

  Footage footage;
  Frame background;
  SuitRecording suit;
  Performance performance;
  Alignment alignment;
  // What the first benchmark leaves for the others.
  std::vector<Placement> path;
  std::vector<Mask> masks;
};

// Sums the processor time that the network takes.
class TimedNetwork : public PersonNetwork {
 public:
  explicit TimedNetwork(double& total_ms) : total_ms_(total_ms) {}

  std::vector<Crop> Detect(const FrameView& frame, const Crop& region) override {
    return Time([&] { return network_->Detect(frame, region); });
  }
  std::optional<Person> Look(const FrameView& frame, const Crop& crop) override {
    return Time([&] { return network_->Look(frame, crop); });
  }

 private:
  static double NowMs() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
  }

  template <typename Call>
  std::invoke_result_t<Call> Time(Call call) {
    total_ms_ -= NowMs();
    auto result = call();
    total_ms_ += NowMs();
    return result;
  }

  double& total_ms_;
  std::unique_ptr<PersonNetwork> network_ = MakeBlazePose();
};

struct StepOptions {
  int actors = 1, zoom = 1;
  bool has_background = true;
  const char* network_counter = "its_network_ms";
  const char* wall_counter = nullptr;  // With one, the network has all cores too.
};

// The take's person four times over, each at another moment, so that they stand and move apart.
constexpr std::array kCrowdDelaysS = {0.0, 1.9, 4.1, 6.6};
constexpr int kCrowdFrames = 480;

std::filesystem::path FilmCrowd(const std::filesystem::path& folder, const std::filesystem::path& out) {
  std::vector<std::string> command = {"ffmpeg", "-stream_loop", "-1", "-i", folder / "background.mp4"};
  for (const double delay_s : kCrowdDelaysS)
    command.insert(command.end(), {"-ss", std::to_string(delay_s), "-i", folder / "video.mp4"});
  command.insert(command.end(), {"-filter_complex",
                                 "[0]split=3[a][b][c];[a][1][2]maskedmax[x];[b][3][4]maskedmax[y];[c][x][y]maskedmax",
                                 "-t", "9.3", "-preset", "ultrafast", "-crf", "16", out});
  if (const ProgramRun run = RunProgram(command); run.exit_code != 0) throw std::runtime_error(run.err);
  return out;
}

// Decodes many frames at a time, so that the decoder's threads mostly leave the cores to what is timed.
class DecodedFrames {
 public:
  DecodedFrames(const Take& take, const std::filesystem::path& video) : take_(take), reader_(video) {}

  FrameView Next() {
    if (!frames_.empty()) frames_.pop_front();
    for (int index = frames_.empty() ? 0 : kFramesAtOnce; index < kFramesAtOnce; ++index) {
      const FrameView frame = take_.NextFrame(reader_);
      frames_.emplace_back(frame, reader_.KeepPixels());
    }
    return frames_.front().first;
  }

 private:
  static constexpr int kFramesAtOnce = 60;

  const Take& take_;
  VideoReader reader_;
  std::deque<std::pair<FrameView, std::shared_ptr<const void>>> frames_;
};

void TimeSteps(benchmark::State& state, Take& take, const StepOptions& options) {
  const int zoom = options.zoom;
  const Frame background = Enlarged(take.background.view(), zoom);
  const Camera camera = take.footage.camera().ScaledTo(background.view().size()).value();
  const Body& body = take.performance.body();
  Tracker tracker({camera}, Cues(), MakeCpuBackend);
  std::list<TakeFeed> feeds;
  for (const double delay_s : std::span(kCrowdDelaysS).first(options.actors)) {
    const Subject subject{.body = body,
                          .belief = UsualBelief(body, {}, false),
                          .offset = {take.alignment.offset.suit_start - FromSeconds(delay_s)},
                          .heading_rad = take.alignment.heading_rad};
    feeds.emplace_back(take.performance, tracker.Enrol(subject), Keeping::kPosesAndSightings);
  }
  double network_ms = 0;
  Perception perception(
      camera, options.wall_counter != nullptr ? MakeBlazePoseOnAllCores() : std::make_unique<TimedNetwork>(network_ms),
      options.has_background ? std::optional(background) : std::nullopt);
  const ScratchFolder scratch;
  const std::filesystem::path& video = take.footage.path();
  DecodedFrames frames(take, options.actors > 1 ? FilmCrowd(video.parent_path(), scratch / "crowd.mp4") : video);
  std::optional<Frame> large;
  std::chrono::duration<double, std::milli> wall{};
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    FrameView frame = frames.Next();
    if (zoom > 1) frame = large.emplace(Enlarged(frame, zoom)).view();
    state.ResumeTiming();

    const auto start = std::chrono::steady_clock::now();
    perception.SetFrame(frame, feeds.size());
    for (TakeFeed& feed : feeds) feed.BeforeFrame(frame.time);
    tracker.AddFrame(0, perception);
    for (TakeFeed& feed : feeds) feed.AfterFrame(0, frame.time);
    perception.EndFrame();
    wall += std::chrono::steady_clock::now() - start;
  }
  for (TakeFeed& feed : feeds) {
    const Solution solution = feed.Finish({{camera}}, 0);
    state.counters["fixes"] += solution.summary.fixes;
    if (!take.path.empty()) continue;
    take.path = solution.motion.path;
    for (std::size_t index = 1; index < solution.sightings.size(); index += kStride) {
      if (solution.sightings[index].fix) solution.sightings[index].mask.Unpack(take.masks.emplace_back());
    }
  }
  state.counters["network_runs"] = static_cast<double>(perception.finder().runs());
  state.counters[options.wall_counter != nullptr ? options.wall_counter : options.network_counter] =
      (options.wall_counter != nullptr ? wall.count() : network_ms) / static_cast<double>(state.iterations());
}

void TimePlain(benchmark::State& state, Take& take) {
  if (take.path.empty()) return state.SkipWithError("needs Step to run first");
  PlainTracker tracker(take.footage.camera(), take.performance.body(), ToBgr(take.background.view()));
  VideoReader reader(take.footage.path());
  PosedBody posed;
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    const FrameView frame = take.NextFrame(reader, kStride);
    const cv::Mat bgr = ToBgr(frame);
    state.ResumeTiming();
    const SuitTime time = take.alignment.offset.ToSuit(frame.time);
    take.performance.PoseAt(time, posed);
    benchmark::DoNotOptimize(tracker.Track(bgr, posed, take.performance.PlacementAt(time, take.path)));
  }
}

// Inside and outside, and exact.
class PlainDistances {
 public:
  const cv::Mat_<float>& Of(Mask& mask) {
    const cv::Mat cells(mask.window.height, mask.window.width, CV_8U, mask.cells.data());
    cv::distanceTransform(cells, inside_, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    cv::distanceTransform(cells == 0, outside_, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    cv::subtract(outside_, inside_, outside_);
    return outside_;
  }

 private:
  cv::Mat_<float> inside_, outside_;
};

void TimeDistances(benchmark::State& state, Take& take, bool is_plain) {
  if (take.masks.empty()) return state.SkipWithError("needs Step to run first");
  DistanceField field;
  PlainDistances plain;
  const auto ours = [&](const Mask& mask) { field.Compute(mask.window.width, mask.window.height, mask.cells); };
  double cells = 0;
  for (Mask& mask : take.masks) {
    ours(mask);
    const auto is_exact = [](float found, float exact) {
      return std::abs(found - std::copysign(std::min<float>(std::abs(exact), kDistanceRange) - 0.5F, exact)) < 1e-4F;
    };
    const cv::Mat_<float>& exact = plain.Of(mask);
    if (!std::equal(field.distances().begin(), field.distances().end(), exact.begin(), is_exact))
      return state.SkipWithError("the distances differ from OpenCV's");
    cells += static_cast<double>(mask.cells.size());
  }
  state.counters["cells"] = cells / static_cast<double>(take.masks.size());
  std::size_t index = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    Mask& mask = take.masks[index++ % take.masks.size()];
    is_plain ? static_cast<void>(plain.Of(mask)) : ours(mask);
  }
}

// Each crop is the one that the frame before asks for.
void TimeNetwork(benchmark::State& state, Take& take) {
  PeopleFinder finder(take.footage.camera(), MakeBlazePose());
  VideoReader reader(take.footage.path());
  finder.SetFrame(take.NextFrame(reader));
  Crop crop = finder.FindAll(1).at(0).best_crop;
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    finder.SetFrame(take.NextFrame(reader));
    state.ResumeTiming();
    const Person* person = finder.Look(crop);
    if (person == nullptr) return state.SkipWithError("the network lost the actor");
    crop = person->best_crop;
  }
}

}  // namespace

void RegisterTracking(const std::filesystem::path& folder) {
  cv::setNumThreads(1);
  const auto take = std::make_shared<std::optional<Take>>();
  const auto add = [&](const char* name, int iterations, auto time, auto... arguments) {
    const auto run = [=](benchmark::State& state) {
      time(state, *take ? **take : take->emplace(folder), arguments...);
    };
    return benchmark::RegisterBenchmark(name, run)->Iterations(iterations)->Unit(benchmark::kMillisecond);
  };
  add("Step", kFrames, TimeSteps, StepOptions{.network_counter = "network_ms"});
  add("PlainOpenCV", kFrames / kStride, TimePlain);
  add("Distances", kFrames, TimeDistances, false);
  add("DistancesOpenCV", kFrames, TimeDistances, true);
  add("StepUnaided", kFrames, TimeSteps, StepOptions{.has_background = false, .network_counter = "unaided_network_ms"});
  add("Network", kFrames / kStride, TimeNetwork);
  add("StepOneActor", kCrowdFrames, TimeSteps, StepOptions{.wall_counter = "one_actor_ms"})->MeasureProcessCPUTime();
  add("StepFourActors", kCrowdFrames, TimeSteps, StepOptions{.actors = 4, .wall_counter = "four_actors_ms"})
      ->MeasureProcessCPUTime();
  add("Step4K", kFrames, TimeSteps, StepOptions{.zoom = 2});
}

}  // namespace driftless
