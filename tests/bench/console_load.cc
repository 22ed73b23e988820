#include "tests/bench/console_load.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <cmath>

namespace driftless {
namespace {

constexpr int kStalled = 2, kSolving = 3;

}  // namespace

std::optional<int> ConsoleLoad::SettledUseAt(double time_s) {
  constexpr double kSettlingS = 2;  // For a stalled client's buffers to fill.
  if (time_s < kRecordingS + kTurnS || std::fmod(time_s, kTurnS) < kSettlingS) return std::nullopt;
  return static_cast<int>(time_s / kTurnS) % kUses.size();
}

void ConsoleLoad::Post(std::string_view method, std::string_view path) {
  requests_.push_back(RawSocket::Client(address_));
  requests_.back().Send(fmt::format("{} {} HTTP/1.1\r\nHost: localhost\r\n\r\n", method, path));
}

void ConsoleLoad::Begin(int use) {
  if (use == kSolving || use_ == kSolving) Post(use == kSolving ? "POST" : "DELETE", "/api/takes/take-001/process");
  use_ = use;
  seconds_[use] += kTurnS;
  streams_.clear();
  if (use == 0) return;
  for (const char* stream : {"status", "poses", "picture"}) {
    const RawSocket& socket = streams_.emplace_back(RawSocket::Client(address_));
    const int room = 4096;
    if (use == kStalled) setsockopt(socket.descriptor(), SOL_SOCKET, SO_RCVBUF, &room, sizeof room);
    socket.Send(
        fmt::format("GET /api/streams/{} HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                    stream));
  }
}

void ConsoleLoad::Step(double time_s) {
  const int turn = static_cast<int>(time_s / kTurnS), first_turn = static_cast<int>(kRecordingS / kTurnS);
  if (!turn_) Post("POST", "/api/recording/start");
  if (turn_ != turn && turn == first_turn) Post("POST", "/api/recording/stop");
  if (turn_ != turn && turn > first_turn) Begin(turn % static_cast<int>(kUses.size()));
  turn_ = turn;
  if (use_ == kStalled) return;
  char chunk[1 << 16];
  for (const RawSocket& socket : streams_) {
    for (ssize_t size = 0; (size = recv(socket.descriptor(), chunk, sizeof chunk, MSG_DONTWAIT)) > 0;)
      bytes_[use_] += size;
  }
}

void ConsoleLoad::PrintCounts() const {
  for (const int use : {1, kSolving})
    fmt::print("  {}, it read {:.2f} MB/s\n", kUses[use], bytes_[use] / seconds_[use] / 1e6);
}

}  // namespace driftless
