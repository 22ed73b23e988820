// The live server on a thread of the test's, with suits, clients and a camera on loopback.
#pragma once

#include <gmock/gmock.h>

#include "server/live/live_server.h"
#include "tests/drivers/cameras/mjpeg_server.h"
#include "tests/motion/rig/sample_rigs.h"
#include "tests/support/files.h"

namespace driftless {

// Whether the condition comes true, with patience for a busy machine.
[[nodiscard]] bool Eventually(const std::function<bool()>& condition);

class LoopThread {
 public:
  ~LoopThread() { Stop(); }

  EventLoop& loop() { return loop_; }
  void Start();
  void Stop();
  // Runs on the loop's thread, and waits.
  void Do(const std::function<void()>& task);

 private:
  EventLoop loop_;
  std::thread thread_;
};

// The far ends of the server's sockets. They run on one thread of their own.
class Peers {
 public:
  using Motion = std::function<std::optional<ActorPose>(double time_s)>;

  Peers() { thread_.Start(); }
  ~Peers() { thread_.Stop(); }

  // These return the index of the new peer, or of a receiver its port.
  int AddSuit(std::string_view protocol, int port);
  int AddReceiver(std::string_view protocol);
  void AddTcpClient(int port);

  void Send(int suit, const ActorPose& actor);
  // At 60 Hz, stamped with the time since this call, until the next. Null stops it.
  void Stream(int suit, Motion motion);

  // Of all receivers and clients.
  std::vector<ActorPose> Received();
  std::size_t ReceivedCount();
  // Whether a pose that fits comes after this call.
  [[nodiscard]] bool Await(const std::function<bool(const ActorPose&)>& fits);

 private:
  struct Suit {
    std::unique_ptr<PoseSender> sender;
    Motion motion;
    ServerTime start;
  };

  void Listen(const Link& link);

  LoopThread thread_;
  std::deque<Suit> suits_;
  std::deque<PoseReceiver> receivers_;
  std::vector<ActorPose> received_;
};

class Studio : public testing::Test {
 protected:
  void TearDown() override;

  // `more` follows a [[suit]] of this protocol, which becomes the peers' suit 0. A Protobuf output goes to the peers.
  void Start(std::string_view suit_protocol, const std::string& more = "",
             const BackendMaker& make_gpu = MakeCudaBackend);
  void Stop();

  ServerStatus Status();
  std::string Log();
  [[nodiscard]] bool Logs(std::string_view text);

  ScratchFolder folder_;
  Peers peers_;
  Monitor monitor_;
  std::optional<LoopThread> thread_;
  std::optional<LiveServer> server_;
  int suit_port_ = 0;

 private:
  int output_port_ = 0;
  std::mutex log_mutex_;
  std::string log_;
};

}  // namespace driftless
