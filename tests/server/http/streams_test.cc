#include <gtest/gtest.h>

#include "tests/server/http/client.h"

namespace driftless::http {
namespace {

TEST(HttpStreamsTest, ShakesHandsAsRfc6455Has) {
  const Server server(SmallSite());
  EXPECT_EQ(Ask(server, "GET /news", kUpgrade)["Sec-WebSocket-Accept"], "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  EXPECT_EQ(Ask(server, "GET /news").status, 426);
  EXPECT_EQ(Ask(server, "GET /missing", kUpgrade).status, 404);
  const std::string upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\n";
  const Answer keyless = Ask(server, "GET /news", upgrade + "Sec-WebSocket-Version: 13\r\n");
  EXPECT_EQ(keyless.status, 400);
  EXPECT_TRUE(keyless.body.starts_with("{\"error\":")) << keyless.body;
  const Answer old = Ask(server, "GET /news", upgrade + "Sec-WebSocket-Version: 8\r\nSec-WebSocket-Key: a\r\n");
  EXPECT_EQ(old.status, 426);
  EXPECT_EQ(old["Sec-WebSocket-Version"], "13");
  EXPECT_TRUE(Eventually([&] { return server.connections() == 0; }));
}

TEST(HttpStreamsTest, SendsEachMessageWholeToAllWhoListen) {
  for (const Channel::Kind kind : {Channel::Kind::kText, Channel::Kind::kBinary}) {
    Channel news(kind);
    const Server server(SmallSite(news));
    EXPECT_FALSE(news.is_wanted());
    news.Publish("unheard");
    Client first = Listen(server, news);
    Client second = Listen(server, news);
    EXPECT_TRUE(news.is_wanted());
    for (const std::size_t size : {0, 125, 126, 300'000}) {
      const std::string message(size, 'x');
      news.Publish(message);
      for (Client* client : {&first, &second}) {
        const Frame frame = client->ReadFrame();
        EXPECT_EQ(frame.opcode, kind == Channel::Kind::kText ? Frame::kText : Frame::kBinary);
        EXPECT_TRUE(frame.payload == message) << size;
      }
    }
  }
}

TEST(HttpStreamsTest, AStalledListenerHoldsUpNobodyAndThenGetsTheNewest) {
  constexpr int kMessages = 200;  // 50 MiB, far more than the sockets hold.
  const std::string padding(256 << 10, ' ');
  Channel news(Channel::Kind::kText);
  const Server server(SmallSite(news));
  Client stalled = Listen(server, news);
  Client lively = Listen(server, news);
  for (int i = 1; i <= kMessages; ++i) {
    news.Publish(std::to_string(i) + padding);
    ASSERT_EQ(std::stoi(lively.ReadFrame().payload), i);
  }
  EXPECT_EQ(Ask(server, "GET /hello").status, 200);
  lively.Close();
  ASSERT_TRUE(Eventually([&] { return news.listeners() == 1; }));
  EXPECT_FALSE(news.is_wanted());

  int stale = 0;
  while (std::stoi(stalled.ReadFrame().payload) != kMessages) ++stale;
  EXPECT_LT(stale, kMessages / 8);
  EXPECT_TRUE(Eventually([&] { return news.is_wanted(); }));
}

TEST(HttpStreamsTest, AnswersPingsAndTheClosingHandshake) {
  const Channel news(Channel::Kind::kText);
  const Server server(SmallSite(news));
  Client client = Listen(server, news);
  client.SendFrame(Frame::kText, std::string(kMostClientMessageBytes, 'x'));
  client.SendFrame(Frame::kPing, "there?");
  EXPECT_EQ(client.ReadFrame().payload, "there?");
  client.SendFrame(Frame::kClose, "\x03\xE8");
  EXPECT_EQ(client.ReadFrame().opcode, Frame::kClose);
  EXPECT_EQ(client.ReadToEnd(), "");
  client.Close();
  EXPECT_TRUE(Eventually([&] { return news.listeners() == 0 && server.connections() == 0; }));
}

TEST(HttpStreamsTest, ClosesOnALongOrMalformedMessage) {
  const Channel news(Channel::Kind::kText);
  const Server server(SmallSite(news));
  Client talkative = Listen(server, news);
  Client garbled = Listen(server, news);
  talkative.SendFrame(Frame::kText, std::string(kMostClientMessageBytes + 1, 'x'));
  EXPECT_EQ(talkative.ReadFrame().payload, "\x03\xF1");  // 1009, too big.
  garbled.Send(RequestText("GET /hello"));
  EXPECT_EQ(garbled.ReadFrame().payload, "\x03\xEA");  // 1002, a protocol error.
}

TEST(HttpStreamsTest, KeepsOnlyThoseWhoAnswerItsPings) {
  Channel news(Channel::Kind::kText);
  ServerOptions options = SmallSite(news);
  options.limits.silence_time = 4 * kBrief;
  const Server server(options);
  const Client stalled = Listen(server, news);
  news.Publish(std::string(8 << 20, 'x'));
  const Client silent = Listen(server, news);
  Client lingering = Listen(server, news);
  Client lively = Listen(server, news);
  lingering.SendFrame(Frame::kClose, "");
  for (int i = 0; i < 3; ++i) {
    const Frame ping = lively.ReadFrame();
    ASSERT_EQ(ping.opcode, Frame::kPing);
    lively.SendFrame(Frame::kPong, ping.payload);
  }
  EXPECT_TRUE(Eventually([&] { return news.listeners() == 1 && server.connections() == 1; }));
}

TEST(HttpStreamsTest, BoundsTheirNumber) {
  const Channel news(Channel::Kind::kText);
  ServerOptions options = SmallSite(news);
  options.limits.streams = 1;
  const Server server(options);
  Client first = Listen(server, news);
  EXPECT_EQ(Ask(server, "GET /news", kUpgrade).status, 503);
  EXPECT_EQ(Ask(server, "GET /hello").status, 200);
  first.Close();
  ASSERT_TRUE(Eventually([&] { return news.listeners() == 0; }));
  Listen(server, news);
}

}  // namespace
}  // namespace driftless::http
