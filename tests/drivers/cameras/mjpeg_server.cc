#include "tests/drivers/cameras/mjpeg_server.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace driftless {
namespace {

// False if stopped first.
bool Await(int socket, short event, const std::stop_token& stop) {
  pollfd request{.fd = socket, .events = event};
  while (!stop.stop_requested()) {
    if (poll(&request, 1, 10) > 0) return true;
  }
  return false;
}

bool ReadRequest(int client, const std::stop_token& stop) {
  for (std::string request; !request.ends_with("\r\n\r\n");) {
    char letter = 0;
    if (!Await(client, POLLIN, stop) || read(client, &letter, 1) != 1) return false;
    request += letter;
  }
  return true;
}

bool Send(int client, std::string_view bytes, const std::stop_token& stop) {
  while (!bytes.empty()) {
    if (!Await(client, POLLOUT, stop)) return false;
    const ssize_t sent = send(client, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

std::vector<std::string> ToParts(std::vector<std::string> jpegs) {
  for (std::string& jpeg : jpegs) {
    jpeg.insert(0,
                "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: " + std::to_string(jpeg.size()) + "\r\n\r\n");
    jpeg += "\r\n";
  }
  return jpegs;
}

// To OPTIONS, DESCRIBE, SETUP and PLAY.
std::vector<std::string> RtspReplies() {
  const std::string session = "v=0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n";
  return {"RTSP/1.0 200 OK\r\nCSeq: 1\r\n\r\n",
          "RTSP/1.0 200 OK\r\nCSeq: 2\r\nContent-Length: " + std::to_string(session.size()) + "\r\n\r\n" + session,
          "RTSP/1.0 200 OK\r\nCSeq: 3\r\nSession: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n",
          "RTSP/1.0 200 OK\r\nCSeq: 4\r\nSession: 1\r\n\r\n"};
}

// One RTP packet for each NAL unit.
std::vector<std::string> ToRtpBursts(std::string_view annex_b, std::chrono::milliseconds frame_interval, int burst) {
  constexpr std::string_view kStartCode("\0\0\1", 3);
  constexpr int kHeaderSize = 12, kPayloadType = 96, kTicksPerMs = 90;
  std::vector<std::string> bursts;
  std::uint32_t frame = 0, sequence = 0;
  for (std::size_t start = annex_b.find(kStartCode); start != std::string_view::npos;) {
    start += kStartCode.size();
    const std::size_t next = annex_b.find(kStartCode, start);
    const std::string_view unit = annex_b.substr(start, next - start);
    const bool is_slice = (unit[0] & 0x1f) <= 5;
    bursts.resize(frame / burst + 1);
    const std::array<std::uint32_t, 4> head = {htonl('$' << 24 | (kHeaderSize + unit.size())),
                                               htonl(2U << 30 | is_slice << 23 | kPayloadType << 16 | ++sequence),
                                               htonl((frame + 1) * frame_interval.count() * kTicksPerMs), 1};
    bursts.back().append(reinterpret_cast<const char*>(head.data()), sizeof(head)).append(unit);
    frame += is_slice;
    start = next;
  }
  return bursts;
}

}  // namespace

ReservedPort::ReservedPort() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(address);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, generic, size) < 0 || getsockname(socket_, generic, &size) < 0) {
    throw std::system_error(errno, std::generic_category(), "loopback port");
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
}

ReservedPort::~ReservedPort() { close(socket_); }

StreamServer::StreamServer(std::vector<std::string> replies, std::vector<std::string> parts,
                           std::chrono::milliseconds interval, AfterLastPart after)
    : replies_(std::move(replies)), parts_(std::move(parts)), interval_(interval), after_(after) {
  if (listen(port_.socket(), 4) < 0) throw std::system_error(errno, std::generic_category(), address());
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (Await(port_.socket(), POLLIN, stop)) {
      const int client = accept4(port_.socket(), nullptr, nullptr, SOCK_CLOEXEC);
      if (client < 0) continue;
      Serve(client, stop);
      close(client);
    }
  });
}

void StreamServer::Serve(int client, const std::stop_token& stop) const {
  for (const std::string& reply : replies_) {
    if (!ReadRequest(client, stop) || !Send(client, reply, stop)) return;
  }
  do {
    for (const std::string& part : parts_) {
      if (!Send(client, part, stop)) return;
      std::this_thread::sleep_for(interval_);
    }
  } while (after_ == AfterLastPart::kLoop && !parts_.empty());
  if (after_ == AfterLastPart::kStall) Await(client, POLLIN, stop);  // Until the client hangs up.
}

MjpegServer::MjpegServer(std::vector<std::string> jpegs, std::chrono::milliseconds interval, AfterLastPart after)
    : StreamServer("HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n",
                   ToParts(std::move(jpegs)), interval, after) {}

RtspServer::RtspServer(std::string_view annex_b, std::chrono::milliseconds frame_interval)
    : StreamServer(RtspReplies(), ToRtpBursts(annex_b, frame_interval, 3), frame_interval * 13 / 4,
                   AfterLastPart::kClose) {}

RtspServer::RtspServer(std::string_view annex_b, std::chrono::milliseconds frame_interval,
                       std::chrono::milliseconds pace)
    : StreamServer(RtspReplies(), ToRtpBursts(annex_b, frame_interval, 1), pace, AfterLastPart::kStall) {}

}  // namespace driftless
