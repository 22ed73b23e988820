// A live camera's packets, between their arrival and their decoding. Private to this folder.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "base/time.h"
#include "drivers/cameras/ffmpeg.h"

namespace driftless {

inline constexpr std::size_t kMostQueuedPackets = 4096;
inline constexpr std::size_t kMostQueuedPacketBytes = 64 << 20;
// A decoder that is this far behind goes on at the newest keyframe, if one has come.
inline constexpr Duration kLongestDecodingLag = std::chrono::milliseconds(300);
// And at this, it waits for one.
inline constexpr Duration kLongestLagWithoutKeyframe = std::chrono::seconds(1);

struct LivePacket {
  OwnedPacket packet;                     // Its `pts` is the picture's time on the server's clock, in nanoseconds.
  std::optional<int> frames_until_whole;  // If decoding can begin here.
  bool follows_loss = false;
  int damaged_before = 0;

  // The queue fills these in.
  int refused_before = 0;
  bool is_overdue = false;  // It is to be recorded, but not decoded.
  ServerTime queued_at;
};

// From one thread to another. When it is full, the newest is refused.
class PacketQueue {
 public:
  bool Push(LivePacket live);
  // Counts a packet that its sender did not push.
  void Refuse();
  void Close();

  // Nullopt if none comes in time, or if it is closed and empty.
  std::optional<LivePacket> Pop(Duration timeout);
  // For a sender that can be asked. Has no effect while a keyframe waits.
  void AskForKeyframe();

  bool wants_keyframe() const;
  bool is_closed() const;
  bool has_ended() const;         // It is closed and empty.
  ServerTime last_heard() const;  // When a packet last came, or else the queue was made.

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<LivePacket> waiting_;
  std::size_t bytes_ = 0;
  int keyframes_ = 0, refused_ = 0;
  bool is_skipping_ = false, wants_keyframe_ = true, is_closed_ = false;
  ServerTime last_heard_ = ServerClock::now();
};

}  // namespace driftless
