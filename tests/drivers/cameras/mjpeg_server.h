// Network cameras for tests, on a loopback port of their own.
#pragma once

#include <chrono>
#include <string>
#include <thread>
#include <vector>

namespace driftless {

// A loopback port that nothing else can take. It refuses connections until someone listens on it.
class ReservedPort {
 public:
  ReservedPort();
  ~ReservedPort();
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;

  int socket() const { return socket_; }
  const std::string& address() const { return address_; }  // "127.0.0.1:port".

 private:
  int socket_;
  std::string address_;
};

enum class AfterLastPart { kClose, kLoop, kStall };

// Answers any request with `head` and then `parts`, one each `interval`. Clients are served in turn, from the start.
class StreamServer {
 public:
  StreamServer(std::string head, std::vector<std::string> parts, std::chrono::milliseconds interval,
               AfterLastPart after = AfterLastPart::kClose)
      : StreamServer(std::vector{std::move(head)}, std::move(parts), interval, after) {}
  // With a reply for each of several requests.
  StreamServer(std::vector<std::string> replies, std::vector<std::string> parts, std::chrono::milliseconds interval,
               AfterLastPart after);

  const std::string& address() const { return port_.address(); }
  std::string url() const { return "http://" + address(); }

 private:
  void Serve(int client, const std::stop_token& stop) const;

  std::vector<std::string> replies_;
  std::vector<std::string> parts_;
  std::chrono::milliseconds interval_;
  AfterLastPart after_;
  ReservedPort port_;
  std::jthread thread_;
};

// Sends `jpegs` as multipart HTTP.
class MjpegServer : public StreamServer {
 public:
  MjpegServer(std::vector<std::string> jpegs, std::chrono::milliseconds interval,
              AfterLastPart after = AfterLastPart::kClose);
};

// Sends H.264 of one slice a frame as RTSP over TCP. The frames are stamped `frame_interval` apart, but
// come in bursts of three, and a little slower; or else one each `pace`.
class RtspServer : public StreamServer {
 public:
  RtspServer(std::string_view annex_b, std::chrono::milliseconds frame_interval);
  RtspServer(std::string_view annex_b, std::chrono::milliseconds frame_interval, std::chrono::milliseconds pace);

  std::string rtsp_url() const { return "rtsp://" + address(); }
};

}  // namespace driftless
