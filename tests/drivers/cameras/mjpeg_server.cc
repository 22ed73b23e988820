#include "tests/drivers/cameras/mjpeg_server.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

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

StreamServer::StreamServer(std::string head, std::vector<std::string> parts, std::chrono::milliseconds interval,
                           AfterLastPart after)
    : head_(std::move(head)), parts_(std::move(parts)), interval_(interval), after_(after) {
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
  if (!ReadRequest(client, stop) || !Send(client, head_, stop)) return;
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

}  // namespace driftless
