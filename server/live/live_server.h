#pragma once

#include "drivers/net/pose_sender.h"
#include "server/live/cast.h"

namespace driftless {

struct ServerStatus {
  long poses_in = 0;
  long faults = 0;  // Messages and poses that were refused.
  std::vector<ActorStatus> actors;
  std::optional<VisionStatus> vision;
  std::vector<SenderCounts> outputs;
  RecordingStatus recording;  // Of the latest take.
};

// Suits in, poses out, on the loop's thread. The loop must not run again once this is gone.
class LiveServer {
 public:
  // Takes the ports and starts the camera, and records to the new file `take` if that is given. Throws InputError.
  LiveServer(ServerConfig config, EventLoop& loop, LogSink log, const BackendMaker& make_gpu = MakeCudaBackend,
             const std::filesystem::path& take = {});

  void CaptureBackground();
  // A numbered take in the configured folder. Neither waits for the disk, whose failures show in the status and the
  // log. They return false if a take is, or is not, running already. Notes at the end replace those of the start.
  bool StartRecording(const std::string& name = "", const std::string& notes = "") {
    return recorder_.Start(name, notes);
  }
  bool StopRecording(std::optional<std::string> notes = std::nullopt) { return recorder_.Stop(std::move(notes)); }
  ServerStatus status() const;
  // One line of counts.
  std::string Summary() const;

  // Those that were taken, in the configuration's order.
  int suit_port(std::size_t suit) const { return suits_[suit]->receiver->port(); }
  int output_port(std::size_t output) const { return outputs_[output]->sender->port(); }

 private:
  struct Suit {
    LimitedLog notes, faults;
    std::optional<PoseReceiver> receiver;
  };
  struct Output {
    const OutputConfig& config;
    LimitedLog notes;
    std::optional<PoseSender> sender;
    bool has_told_of_others = false, has_told_of_absence = false;
    std::optional<int> lead;  // That it carried last, if it has room for one actor.
  };

  void AddSuit(std::size_t index, EventLoop& loop);
  void AddOutput(const OutputConfig& config, EventLoop& loop);
  void Send(const ActorPose& actor);
  void Tick();
  void Report();
  void ReportAbsences(const std::vector<ActorStatus>& actors);
  VideoTime SinceStart(ServerTime time) const { return VideoTime(time - origin_); }

  const ServerConfig config_;
  const LogSink log_;
  const ServerTime origin_ = ServerClock::now();
  Recorder recorder_;  // Outlives the camera, whose last frames it takes.
  Roster roster_{recorder_};
  std::vector<std::unique_ptr<Suit>> suits_;
  std::vector<std::unique_ptr<Output>> outputs_;
  std::optional<Vision> vision_;
  std::optional<Cast> cast_;
  long poses_in_ = 0, faults_ = 0;
  std::array<std::optional<Duration>, kMostLiveActors> logged_delays_;
};

}  // namespace driftless
