#pragma once

#include "server/live/live_actors.h"
#include "server/live/live_outputs.h"
#include "server/live/live_triggers.h"
#include "server/live/pose_shedder.h"

namespace driftless {

// Suits in, poses out, on the loop's thread.
class LiveServer {
 public:
  // Takes the ports and starts the cameras, and records to the new file `take` if that is given. Throws InputError.
  // `monitor` must outlive this.
  LiveServer(ServerConfig config, EventLoop& loop, LogSink log, Monitor& monitor,
             const BackendMaker& make_gpu = MakeCudaBackend, const std::filesystem::path& take = {});

  // To be called at this interval.
  static constexpr Duration kTick = std::chrono::milliseconds(100);
  void Tick();

  void CaptureBackground();
  void FindCamera(int camera) { vision_->FindCamera(camera); }
  // A numbered take in the configured folder. Neither waits for the disk, whose failures show in the status and the
  // log. They return false if a take is, or is not, running already. Notes at the end replace those of the start.
  bool StartRecording(const std::string& name = "", const std::string& notes = "");
  bool StopRecording(std::optional<std::string> notes = std::nullopt);
  bool SetNotes(const std::string& notes) { return recorder_.SetNotes(notes); }
  ServerStatus status() const;
  // One line of counts.
  std::string Summary() const;

 private:
  struct Suit {
    LimitedLog notes, faults;
    std::optional<PoseReceiver> receiver;
    SuitStatus status;
  };

  void AddSuit(std::size_t index, EventLoop& loop);
  void Report();
  void ReportDelays(const ServerStatus& now, std::size_t camera);
  VideoTime SinceStart(ServerTime time) const { return VideoTime(time - origin_); }

  const ServerConfig config_;
  const LogSink log_;
  const ServerTime origin_ = ServerClock::now();
  Recorder recorder_;  // Outlives the camera, whose last frames it takes.
  Roster roster_{recorder_};
  std::vector<std::unique_ptr<Suit>> suits_;
  std::optional<LiveOutputs> outputs_;
  std::optional<Vision> vision_;
  std::optional<LiveActors> actors_;
  std::optional<ServerTime> arrival_;  // Of the pose that is being added.
  std::shared_ptr<PoseShedder> shedder_;
  std::shared_ptr<LiveTriggers> triggers_;
  ServerTime next_report_;
  std::array<decltype(CameraStatus::delays), kMostCameras> logged_delays_;
};

}  // namespace driftless
