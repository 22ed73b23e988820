// A client that shares no code with the server, and a small site for it to visit.
#pragma once

#include <atomic>
#include <map>

#include "server/http/server.h"
#include "tests/support/files.h"
#include "tests/support/raw_socket.h"

namespace driftless::http {

inline constexpr std::chrono::milliseconds kBrief(150);  // A time limit that a test waits out.
inline constexpr const char* kToken = "0123456789abcdef";
inline constexpr const char* kBearer = "Authorization: Bearer 0123456789abcdef\r\n";
// With the key of RFC 6455's example.
inline constexpr const char* kUpgrade =
    "Connection: keep-alive, Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";

struct Answer {
  int status = 0;  // 0 if the connection ended instead.
  std::map<std::string, std::string> fields;
  std::string body;

  std::string operator[](const std::string& name) const { return fields.contains(name) ? fields.at(name) : ""; }
};

struct Frame {
  enum Opcode { kNone = 0, kText = 1, kBinary = 2, kClose = 8, kPing = 9, kPong = 10 };

  int opcode = kNone;
  std::string payload;
};

// `line` is a method and a target. Each of `fields` ends its line. Host is "localhost", unless they begin with one.
std::string RequestText(const std::string& line, const std::string& fields = "", const std::string& body = "");

// Its calls wait, and throw if the server keeps them waiting for long.
class Client {
 public:
  explicit Client(const Server& server, const std::string& host = "127.0.0.1");

  void Send(std::string_view bytes) const;
  // Fewer only if the connection has ended.
  std::string Read(std::size_t size);
  std::string ReadToEnd() { return Read(std::string::npos); }
  Answer ReadHeader();
  Answer ReadAnswer();
  Answer Ask(const std::string& line, const std::string& fields = "", const std::string& body = "");

  void SendFrame(Frame::Opcode opcode, const std::string& payload) const;
  Frame ReadFrame();

  void Close() { socket_.Close(); }

 private:
  bool Receive();

  RawSocket socket_;
  std::string received_;
};

// On a connection of its own.
Answer Ask(const Server& server, const std::string& line, const std::string& fields = "", const std::string& body = "");
// Returns once it is one of the channel's listeners.
Client Listen(const Server& server, const Channel& channel, const std::string& fields = "");
ProgramRun Curl(const Server& server, const std::string& target, const std::vector<std::string>& flags = {});

// GET /hello, POST /echo, GET /open, which needs no token, the front page, and the stream /news.
ServerOptions SmallSite(const Channel& news = Channel(Channel::Kind::kText));
Route FixedRoute(const std::string& pattern, const Response& response);

[[nodiscard]] bool Eventually(const std::function<bool()>& condition);
// The status of the Refusal that it throws, or 0.
int RefusalOf(const std::function<void()>& call);

// Holds handlers until it is opened. It must outlive the server.
struct Gate {
  Route RouteAt(const std::string& pattern, bool is_slow);

  std::atomic<bool> is_open = false;
  std::atomic<int> entered = 0;
  std::atomic<int> left = 0;
};

}  // namespace driftless::http
