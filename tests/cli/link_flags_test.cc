#include "cli/flags/link_flags.h"

#include "tests/motion/sample_clips.h"

namespace driftless {
namespace {

TEST(LinkFlagsTest, DefaultsToUdpOnLoopbackAtTheUsualPort) {
  const Link sending = ToSendingLink({.protocol = "Rokoko"}), receiving = ToReceivingLink({});
  EXPECT_EQ(sending.address, (Address{"127.0.0.1", 14043}));
  EXPECT_FALSE(sending.listens);
  EXPECT_EQ(receiving.protocol->name, "driftless");
  EXPECT_EQ(receiving.codec.transport, Transport::kUdp);
  EXPECT_TRUE(receiving.listens);
}

TEST(LinkFlagsTest, TakesSettingsInAnyLetterCase) {
  EXPECT_TRUE(ToSendingLink({.protocol = "rokoko", .settings = {"Compression = LZ4"}}).codec.Is("compression", "lz4"));
}

TEST(LinkFlagsTest, NamesTheFlagThatIsWrong) {
  const auto sending = [](const LinkFlags& flags) { return [flags] { ToSendingLink(flags); }; };
  const auto receiving = [](const LinkFlags& flags) { return [flags] { ToReceivingLink(flags); }; };
  EXPECT_THAT(sending({.protocol = "kinect"}), IsRefusedWith("--as", "kinect", "mocopi"));
  EXPECT_THAT(sending({.udp = "localhost"}), IsRefusedWith("--send-to", "no port"));
  EXPECT_THAT(sending({.udp = "0"}), IsRefusedWith("--send-to", "port 0"));
  EXPECT_THAT(receiving({.protocol = "mocopi", .tcp = "1"}), IsRefusedWith("--connect", "TCP", "--listen"));
  EXPECT_THAT(sending({.protocol = "rokoko", .settings = {"compression"}}), IsRefusedWith("--set", "KEY=VALUE"));
  EXPECT_THAT(sending({.protocol = "rokoko", .settings = {"compression=zip"}}), IsRefusedWith("zip", "none, lz4"));
  EXPECT_THAT(sending({.protocol = "rokoko", .settings = {"speed=1"}}), IsRefusedWith("speed", "it has compression"));
  EXPECT_THAT(receiving({.protocol = "rokoko", .settings = {"compression=lz4"}}), IsRefusedWith("is no setting"));
}

}  // namespace
}  // namespace driftless
