#pragma once

#include <deque>
#include <thread>

#include "drivers/cameras/input.h"
#include "drivers/cameras/stream_clock.h"

namespace driftless {

// Reads a device or a stream into its queue on a thread that does nothing else, so that each packet is timed as it
// arrives, however slow the decoding is. Private to this folder.
class PacketReceiver {
 public:
  // The container is this thread's from now on. `input` and `stream` must outlive it.
  PacketReceiver(Input& input, const AVStream& stream);
  ~PacketReceiver() { input_.packets->Close(); }  // Which interrupts the reading.

 private:
  struct Progress {
    std::int64_t bytes = 0;  // That had been read
    ServerTime time;         // by then.
  };

  void Run();
  bool Read(LivePacket& live);
  ServerTime ArrivalOf(const AVPacket& packet);
  ServerTime TimeOf(const AVPacket& packet);

  Input& input_;
  const AVStream& stream_;
  const std::string_view format_;
  OwnedCodec kind_;  // Never opened.
  std::deque<Progress> progress_;
  std::optional<ServerTime> previous_read_;
  ServerTime last_arrival_;
  int suspect_packets_ = 0;
  StreamClock clock_;
  std::jthread thread_;
};

}  // namespace driftless
