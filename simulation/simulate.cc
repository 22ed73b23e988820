#include "simulation/simulate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>

#include "base/error.h"
#include "base/video_packet.h"
#include "calibration/camera_file.h"
#include "calibration/stage/board_placement.h"
#include "drivers/cameras/video_writer.h"
#include "formats/bvh/bvh.h"
#include "simulation/board_renderer.h"
#include "simulation/camera_operator.h"
#include "simulation/image_sensor.h"
#include "simulation/suit.h"
#include "simulation/take_folder.h"

namespace driftless {
namespace simulation {
namespace {

constexpr int kSuitRateHz = 60;
constexpr int kStillFrameCount = 15;

void CheckRange(std::string_view flag, double value, double low, double high) {
  if (std::isnan(value) || value < low || value > high) {
    throw UsageError(fmt::format("{} is {}, which cannot be simulated; give {} to {}.", flag, value, low, high));
  }
}

void CheckOptions(const SimulationOptions& options) {
  CheckRange("--seconds", options.seconds, 0.5, 600);
  CheckRange("--frame-rate", options.frame_rate, 5, 240);
  CheckRange("--time-offset", options.time_offset_s.value_or(0), -30, 30);
  CheckRange("--cameras", options.cameras, 1, kMostCameras);
  CheckRange("--square-size", options.square_m, 0.1, 0.6);
  const auto [shorter, longer] = std::minmax(options.size.width, options.size.height);
  if (shorter < 64 || longer > 8192 || longer > 3 * shorter || shorter % 2 != 0 || longer % 2 != 0) {
    throw UsageError(
        fmt::format("--size is {}x{}, which cannot be simulated; give even sides of 64 to 8192, within 3:1.",
                    options.size.width, options.size.height));
  }
}

// Times are on the performance's clock, which starts with the earlier recording. Both recordings end together.
struct Schedule {
  explicit Schedule(const SimulationOptions& options)
      : offset_s(options.time_offset_s.value_or(Random(options.seed, Stream::kTimeOffset).Integer(200, 1500) / 1000.0)),
        video_start_s(std::max(-offset_s, 0.0)),
        suit_start_s(std::max(offset_s, 0.0)),
        end_s(std::abs(offset_s) + options.seconds),
        video_frame_count(static_cast<int>(std::lround((end_s - video_start_s) * options.frame_rate))),
        suit_frame_count(static_cast<int>(std::lround((end_s - suit_start_s) * kSuitRateHz))),
        first_motion_frame(options.rest_frame ? 1 : 0) {
    const double last_picture_s = video_start_s + (video_frame_count - 1) / options.frame_rate;
    const auto frame_at = [&](double time_s) { return (time_s - suit_start_s) * kSuitRateHz; };
    first_filmed_frame = std::max(first_motion_frame, static_cast<int>(std::ceil(frame_at(video_start_s) - 1e-6)));
    last_filmed_frame = std::min(suit_frame_count - 1, static_cast<int>(frame_at(last_picture_s) + 1e-6));
  }

  double SuitFrameTime(int frame) const { return suit_start_s + static_cast<double>(frame) / kSuitRateHz; }

  double offset_s, video_start_s, suit_start_s, end_s;
  int video_frame_count, suit_frame_count, first_motion_frame;
  int first_filmed_frame = 0, last_filmed_frame = 0;  // The suit frames that the video covers.
};

Clip RecordSuit(Suit& suit, const Performance& performance, const Schedule& schedule) {
  std::size_t channel_count = 0;
  for (const Joint& joint : suit.skeleton().joints) channel_count += joint.channels.size();
  Clip clip(suit.skeleton(), 1.0 / kSuitRateHz, std::vector<double>(channel_count * schedule.suit_frame_count));
  for (int frame = 0; frame < schedule.suit_frame_count; ++frame) {
    const double time_s = schedule.SuitFrameTime(frame);
    const Pose pose =
        frame < schedule.first_motion_frame ? suit.RestPose() : suit.Measure(performance.At(time_s), time_s);
    for (int joint = 0; joint < kJointCount; ++joint) clip.SetJoint(frame, joint, pose[joint]);
  }
  return clip;
}

void WriteTruth(const Performance& performance, const Schedule& schedule, std::ostream& text) {
  // Scorers find the root and the ankles by their place in this order.
  constexpr std::array<int, 12> kJoints = {kHips,        kHead,        kLeft.shoulder, kLeft.elbow,
                                           kLeft.wrist,  kLeft.knee,   kLeft.ankle,    kRight.shoulder,
                                           kRight.elbow, kRight.wrist, kRight.knee,    kRight.ankle};
  text << "frame";
  for (const int joint : kJoints) {
    text << fmt::format(",{0}.x,{0}.y,{0}.z", performance.actor().skeleton.joints[joint].name);
  }
  text << '\n';
  for (int frame = schedule.first_filmed_frame; frame <= schedule.last_filmed_frame; ++frame) {
    const StagePose pose = performance.At(schedule.SuitFrameTime(frame));
    text << fmt::format("{}", frame);
    for (const int joint : kJoints) {
      const Eigen::Vector3d& position = pose[joint].translation;
      text << fmt::format(",{:.4f},{:.4f},{:.4f}", position.x(), position.y(), position.z());
    }
    text << '\n';
  }
}

// After the first camera's.
double StartOfCamera(const SimulationOptions& options, int camera) {
  return camera == 0
             ? 0
             : std::min(Random(options.seed, Stream::kTimeOffset, camera).Uniform(0.1, 0.7), options.seconds / 4);
}

void WriteFacts(const SimulationOptions& options, const Schedule& schedule, const Actor& actor, const Suit& suit,
                std::ostream& text) {
  nlohmann::ordered_json facts;
  facts["args"] = nlohmann::ordered_json::array();
  if (const auto& color = options.suit_color) {
    facts["args"] = {"--key-color", fmt::format("#{:02x}{:02x}{:02x}", color->r, color->g, color->b)};
  }
  auto& truth = facts["truth"];
  truth["time_offset_s"] = schedule.offset_s;
  for (int camera = 1; camera < options.cameras; ++camera)
    truth["video_starts_s"].push_back(StartOfCamera(options, camera));
  truth["hz"] = kSuitRateHz;
  truth["mount_deg"] = Suit::kMountingErrorDeg;
  truth["drift_deg_per_min"] = Suit::kDriftDegPerMinute;
  truth["bone_error"] = Suit::kBoneLengthError;
  truth["rest_frame"] = options.rest_frame;
  truth["suit"]["height_m"] = actor.height_m();
  truth["suit"]["heading_error_deg"] = suit.HeadingErrorDeg(schedule.SuitFrameTime(schedule.first_filmed_frame));
  facts[TakeFolder::kSimulationKey]["seed"] = options.seed;
  for (int camera = 1; camera < options.cameras; ++camera)
    facts[TakeFolder::kSimulationKey]["camera" + CameraSuffix(camera)] = true;
  if (options.boards) facts[TakeFolder::kSimulationKey][TakeFolder::kBoardKey] = ScaledBoard(options.square_m).Flags();
  text << facts.dump(1) << '\n';
}

void Film(const SimulationOptions& options, const Studio& studio, const Random& noise, int frame_count,
          const std::function<Patch(double video_time_s)>& render, const OutputFile& file) {
  ImageSensor sensor(studio.backdrop, options.monochrome, frame_count / options.frame_rate, noise);
  VideoWriter writer(file, {options.size, ImageSensor::kEncoding}, options.frame_rate);
  for (int frame = 0; frame < frame_count; ++frame) {
    const double time_s = frame / options.frame_rate;
    writer.Write(sensor.Expose(render(time_s), time_s));
  }
  writer.Finish();
}

void FilmBoards(SimulationOptions options, const Studio& studio, TakeFolder& folder) {
  // Few frames, as each is a view of its own.
  constexpr int kWavingRate = 10, kWavingSeconds = 6;
  options.frame_rate = kWavingRate;
  const Board board = ScaledBoard(options.square_m);
  const Patch laid = RenderBoard(studio, board, studio.camera.camera_from_stage * BoardPlacement().stage_from_board());
  const auto lay = [&](double) { return Patch(laid); };
  Film(options, studio, {options.seed, Stream::kLaidBoard}, kStillFrameCount, lay, folder.Add("stage.mp4"));
  const auto wave = [&](double time_s) {
    return RenderBoard(studio, board, WavedBoardPose(studio.camera, board, time_s / kWavingSeconds));
  };
  Film(options, studio, {options.seed, Stream::kWavedBoard}, kWavingRate * kWavingSeconds, wave,
       folder.Add("lens.mp4"));
}

void FilmActor(SimulationOptions options, int camera, const Schedule& schedule, const Performance& performance,
               TakeFolder& folder, const std::function<void(double)>& on_progress) {
  const double start_s = schedule.video_start_s + StartOfCamera(options, camera);
  if (camera % 2 == 1) {
    options.frame_rate *= 5.0 / 6;
    options.size = {options.size.width / 16 * 14, options.size.height / 16 * 14};
  }
  const int frame_count = static_cast<int>(std::lround((schedule.end_s - start_s) * options.frame_rate));
  Studio studio = MakeStudio(options.size, options.seed, camera);
  std::optional<CameraOperator> hands;
  if (options.hand_held && camera == 0)
    hands.emplace(studio, performance, schedule.end_s, options.seed).Aim(start_s, studio);

  const std::string suffix = CameraSuffix(camera);
  folder.Add("camera" + suffix + ".yml").Write([&](std::ostream& text) { text << CalibrationText({studio.camera}); });
  if (options.boards && camera == 0) FilmBoards(options, studio, folder);
  if (!options.suit_color) {
    const auto nobody = [](double) { return Patch{}; };
    Film(options, studio, {options.seed, Stream::kBackground, camera}, kStillFrameCount, nobody,
         folder.Add("background" + suffix + ".mp4"));
  }
  const std::vector<BodyPart> figure = MakeFigure(performance.actor(), options.suit_color, options.seed);
  const auto render = [&](double video_time_s) {
    if (on_progress) on_progress((camera + video_time_s * options.frame_rate / frame_count) / options.cameras);
    if (hands) hands->Aim(start_s + video_time_s, studio);
    Patch actor = RenderFigure(studio, figure, performance.At(start_s + video_time_s));
    if (!hands) return actor;
    actor.rgb.copyTo(studio.backdrop(actor.area));
    return Patch{{{}, studio.backdrop.size()}, studio.backdrop};
  };
  Film(options, studio, {options.seed, Stream::kVideo, camera}, frame_count, render,
       folder.Add("video" + suffix + ".mp4"));
}

void WriteTake(const SimulationOptions& options, TakeFolder& folder, const std::function<void(double)>& on_progress) {
  const Schedule schedule(options);
  const Actor actor = MakeActor(options.seed);
  const Performance performance(actor, options.motion, schedule.end_s, options.seed);
  Suit suit(actor, schedule.end_s, options.seed);

  // First, because it marks the other files as ours to replace.
  folder.Add("take.json").Write([&](std::ostream& text) { WriteFacts(options, schedule, actor, suit, text); });
  folder.Add("suit.bvh").Write([&](std::ostream& text) { WriteBvh(RecordSuit(suit, performance, schedule), text); });
  folder.Add("suit.truth.csv").Write([&](std::ostream& text) { WriteTruth(performance, schedule, text); });
  for (int camera = 0; camera < options.cameras; ++camera)
    FilmActor(options, camera, schedule, performance, folder, on_progress);
}

}  // namespace
}  // namespace simulation

void WriteSimulatedTake(const SimulationOptions& options, const std::filesystem::path& folder,
                        const std::function<void(double)>& on_progress) {
  simulation::CheckOptions(options);
  simulation::TakeFolder take(folder);
  simulation::WriteTake(options, take, on_progress);
  take.Commit();
  if (on_progress) on_progress(1);
}

}  // namespace driftless
