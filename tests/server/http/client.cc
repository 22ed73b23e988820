#include "tests/server/http/client.h"

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <thread>

#include "base/time.h"

namespace driftless::http {
namespace {

constexpr std::chrono::milliseconds kPatience = std::chrono::seconds(20);

std::size_t BigEndian(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

}  // namespace

std::string RequestText(const std::string& line, const std::string& fields, const std::string& body) {
  std::string text = line + " HTTP/1.1\r\n" + (fields.starts_with("Host:") ? "" : "Host: localhost\r\n") + fields;
  if (!body.empty()) text += "Content-Length: " + std::to_string(body.size()) + "\r\n";
  return text + "\r\n" + body;
}

Client::Client(const Server& server, const std::string& host) : socket_(RawSocket::Client({host, server.port()})) {}

// A server that has closed shows in what is read next.
void Client::Send(std::string_view bytes) const {
  send(socket_.descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

bool Client::Receive() {
  pollfd wanted{.fd = socket_.descriptor(), .events = POLLIN};
  if (poll(&wanted, 1, kPatience.count()) != 1) throw std::runtime_error("the server neither sends nor closes");
  std::array<char, 1 << 16> bytes;
  const ssize_t size = recv(wanted.fd, bytes.data(), bytes.size(), 0);
  if (size > 0) received_.append(bytes.data(), size);
  return size > 0;
}

std::string Client::Read(std::size_t size) {
  while (received_.size() < size && Receive()) {
  }
  std::string bytes = received_.substr(0, size);
  received_.erase(0, size);
  return bytes;
}

Answer Client::ReadHeader() {
  while (received_.find("\r\n\r\n") == std::string::npos) {
    if (!Receive()) return {};
  }
  std::string header = Read(received_.find("\r\n\r\n") + 4);
  EXPECT_EQ(header.substr(0, 9), "HTTP/1.1 ");
  Answer answer{.status = std::stoi(header.substr(9, 3))};
  for (const std::string& line : CutLines(header)) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    answer.fields[line.substr(0, colon)] = line.substr(colon + 2, line.size() - colon - 3);
  }
  return answer;
}

Answer Client::ReadAnswer() {
  Answer answer = ReadHeader();
  answer.body = Read(std::stoul("0" + answer["Content-Length"]));
  return answer;
}

Answer Client::Ask(const std::string& line, const std::string& fields, const std::string& body) {
  Send(RequestText(line, fields, body));
  return line.starts_with("HEAD ") ? ReadHeader() : ReadAnswer();
}

void Client::SendFrame(Frame::Opcode opcode, const std::string& payload) const {
  const std::size_t size = payload.size();
  std::string frame{static_cast<char>(0x80 | opcode), static_cast<char>(0x80 | std::min<std::size_t>(size, 126))};
  if (size >= 126) frame += {static_cast<char>(size >> 8), static_cast<char>(size)};
  frame.append(4, '\0');  // A mask that changes nothing.
  Send(frame + payload);
}

Frame Client::ReadFrame() {
  const std::string start = Read(2);
  if (start.size() < 2) return {};
  EXPECT_EQ(start[0] & 0xF0, 0x80) << "not a whole message";
  std::size_t size = BigEndian(start.substr(1));
  if (size >= 126) size = BigEndian(Read(size == 126 ? 2 : 8));
  return {start[0] & 0x0F, Read(size)};
}

Answer Ask(const Server& server, const std::string& line, const std::string& fields, const std::string& body) {
  return Client(server).Ask(line, fields, body);
}

Client Listen(const Server& server, const Channel& channel, const std::string& fields) {
  const int before = channel.listeners();
  Client client(server);
  EXPECT_EQ(client.Ask("GET /news", fields + kUpgrade).status, 101);
  EXPECT_TRUE(Eventually([&] { return channel.listeners() > before; }));
  return client;
}

ProgramRun Curl(const Server& server, const std::string& target, const std::vector<std::string>& flags) {
  std::vector<std::string> command = {"curl", "--disable", "--noproxy", "*", "-sS", "--max-time", "20"};
  command.insert(command.end(), flags.begin(), flags.end());
  command.push_back("http://127.0.0.1:" + std::to_string(server.port()) + target);
  return RunProgram(command);
}

Route FixedRoute(const std::string& pattern, const Response& response) {
  return {"GET", pattern, [response](const Request& /*request*/) { return response; }};
}

ServerOptions SmallSite(const Channel& news) {
  ServerOptions options{.front_page = Response{"text/html", "<p>Front"}};
  options.routes.push_back(FixedRoute("/hello", {"text/plain", "hello"}));
  options.routes.push_back({"POST", "/echo", [](const Request& request) { return Response{.body = request.body}; }});
  options.routes.emplace_back(FixedRoute("/open", {"text/plain", "ok"})).is_open = true;
  options.channels.emplace("/news", news);
  return options;
}

bool Eventually(const std::function<bool()>& condition) {
  const ServerTime deadline = ServerClock::now() + kPatience;
  while (!condition()) {
    if (ServerClock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

int RefusalOf(const std::function<void()>& call) {
  try {
    call();
  } catch (const Refusal& refusal) {
    return refusal.status();
  }
  return 0;
}

Route Gate::RouteAt(const std::string& pattern, bool is_slow) {
  const auto wait = [this](const Request& /*request*/) {
    ++entered;
    EXPECT_TRUE(Eventually([this] { return is_open.load(); }));
    ++left;
    return Response{.body = "through"};
  };
  return {.method = "GET", .pattern = pattern, .handle = wait, .is_slow = is_slow};
}

}  // namespace driftless::http
