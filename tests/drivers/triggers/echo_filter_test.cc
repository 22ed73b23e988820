#include "drivers/triggers/echo_filter.h"

#include <gtest/gtest.h>

namespace driftless {
namespace {

using namespace std::chrono_literals;

// The server's part: it obeys what is admitted, and tells the others.
class Echoes : public testing::Test {
 protected:
  using Id = std::optional<std::int64_t>;

  bool Start(const std::string& name, Id id = {}, const std::string& host = "vicon") {
    if (!filter_.Admits({.verb = CaptureMessage::Verb::kStart, .name = name, .packet_id = id}, host, now_))
      return false;
    Begin(name.empty() ? "take-001" : name, true);
    return true;
  }
  bool Stop(const std::string& name, Id id = {}, const std::string& host = "vicon") {
    if (!filter_.Admits({.verb = CaptureMessage::Verb::kStop, .name = name, .packet_id = id}, host, now_)) return false;
    filter_.End(now_);
    return true;
  }
  void Begin(const std::string& file, bool is_triggered) {
    filter_.Begin(is_triggered);
    filter_.NoteSent({.verb = CaptureMessage::Verb::kStart, .name = file, .packet_id = ++own_id_});
  }

  EchoFilter filter_;
  ServerTime now_;
  std::int64_t own_id_ = 5'000'000;
};

TEST_F(Echoes, ARepeatedPacketDoesNothingEvenAfterALongTake) {
  EXPECT_TRUE(Start("a", 1));
  EXPECT_FALSE(Start("a", 1));
  now_ += 1h;
  EXPECT_TRUE(Stop("a", 2));
  EXPECT_FALSE(Stop("a", 2));
  now_ += 20s;
  EXPECT_FALSE(Start("a", 1));
  EXPECT_TRUE(Start("a", 3));
  EXPECT_FALSE(Stop("a", 2));
  EXPECT_TRUE(Stop("a", 4));
}

TEST_F(Echoes, TheLeaderMayRetakeAtOnceButARelayMayNot) {
  EXPECT_TRUE(Start("a", 1));
  EXPECT_TRUE(Stop("a", 2));
  EXPECT_FALSE(Start("a", 3, "relay"));
  EXPECT_FALSE(Start("a", own_id_));
  EXPECT_FALSE(Start("a-001"));
  EXPECT_TRUE(Start("a", 3));
  EXPECT_FALSE(Stop("a", 4, "relay"));
  EXPECT_TRUE(Stop("a", 4));
  EXPECT_TRUE(Start("b"));
  EXPECT_FALSE(Stop("a"));
  EXPECT_TRUE(Stop(""));
}

TEST_F(Echoes, ANameThatWeGaveStaysOurs) {
  Begin("jump-001", false);
  EXPECT_FALSE(Start("jump-001", 9));
  filter_.End(now_);
  now_ += 20s;
  EXPECT_FALSE(Start("jump-001", 10));
  EXPECT_FALSE(Start("jump-001-001"));
  Begin("jump-002", false);
  EXPECT_FALSE(Stop("jump-001"));
  EXPECT_TRUE(Stop("jump-002"));
  EXPECT_TRUE(Start("jump"));
}

TEST_F(Echoes, AScriptThatNeverCountsMayRepeatItselfAfterAWhile) {
  for (const Id id : {Id(), Id(1)}) {
    for (const std::string name : {"a", ""}) {
      now_ += 1min;
      EXPECT_TRUE(Start(name, id));
      EXPECT_TRUE(Stop(name, id));
      EXPECT_FALSE(Start(name, id));
      now_ += 6s;
      EXPECT_TRUE(Start(name, id));
      EXPECT_TRUE(Stop(name, id));
    }
  }
}

}  // namespace
}  // namespace driftless
