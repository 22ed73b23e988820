#pragma once

#include <list>

#include "drivers/cameras/packet_tap.h"
#include "server/record/pre_roll.h"
#include "server/record/running_take.h"

namespace driftless {

struct RecorderOptions {
  std::filesystem::path folder;  // Of numbered takes.
  Duration pre_roll{};
  bool expects_take = false;  // One is about to start, and is to hold all since the recorder was made.
  std::string configuration;
  std::size_t most_queued_bytes = 256 << 20;  // For the disk. The pre-roll may have half as many.
};

// Keeps the pre-roll, and records one take at a time. No call but the destructor waits for the disk.
class Recorder {
 public:
  static constexpr std::size_t kMostOpenTakes = 3;  // Counting those that a slow disk is still closing.

  // Times count from `origin`.
  Recorder(RecorderOptions options, ServerTime origin, RecordingNote on_note);

  // From any thread. While nothing is wanted, callers can spare themselves the copies.
  bool is_wanted() const { return is_wanted_; }
  void Add(Entry entry);
  void SetBackground(int camera, std::shared_ptr<const Backdrop> background);  // Null if there is none any more.
  void SetCalibration(int camera, std::string text);                           // For takes that start later.
  PacketTap Tap(int camera);                                                   // It must not outlive this.

  // The rest is for one thread. These start a take, or say why not and return false. The first numbers a file in the
  // folder; the other takes that which `create` makes on the writer's thread. A file's failure shows in the status.
  bool Start(const std::string& name, const std::string& notes);
  bool Start(const std::string& name, const std::string& notes, std::function<TakeFile()> create);
  // For a name that other systems record under too: its file is numbered only if the name is taken, or empty.
  bool StartNamed(const std::string& name, const std::string& notes);
  // False if no take is running. `notes` replace those of its start.
  bool Stop(std::optional<std::string> notes = std::nullopt);
  bool SetNotes(const std::string& notes);
  // Of the latest take.
  RecordingStatus status() const;
  // Several times a second: tells of a slow disk, and notices a take that has ended by itself.
  void Tick(ServerTime now = ServerClock::now());

 private:
  VideoTime Now() const { return VideoTime(ServerClock::now() - origin_); }
  void Detach();

  const RecorderOptions options_;
  const ServerTime origin_;
  const RecordingNote on_note_;
  std::atomic<bool> is_wanted_;

  std::mutex mutex_;  // Guards the next four.
  PreRoll pre_roll_;
  Backdrops backgrounds_;
  std::array<std::string, kMostCameras> calibrations_;
  RunningTake* running_ = nullptr;

  std::list<RunningTake> takes_;  // The latest is last, and stays for its status.
  RecordCounts reported_;
  ServerTime next_report_;
};

}  // namespace driftless
