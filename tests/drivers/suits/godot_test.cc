#include "tests/drivers/suits/harness.h"
#include "tests/drivers/suits/loopback.h"

namespace driftless::harness {
namespace {

// The tracker takes a pose only if it has 760 bytes, 23 items and 23 body segments, whoever it is of.
TEST(GodotsMvnTracker, GetsAPoseItTakesOfAnActorWithGlovesAndAProp) {
  ActorPose actor = SampleActor();
  actor.id = 1;
  actor.props = {{"Sword"}};
  const Dialect body = DialectOf("mvn", {.settings = {{"segments", "body"}}});
  const Messages datagrams = SendOverLoopback("mvn", body.options, actor);
  const std::string& pose = datagrams.back();
  EXPECT_THAT(pose, testing::StartsWith("MXTP02"));
  ASSERT_EQ(pose.size(), 760);
  EXPECT_EQ(pose[11], 23);
  EXPECT_EQ(pose[17], 23);
  ExpectSameBody(body.DecodeOne(datagrams), actor);
}

}  // namespace
}  // namespace driftless::harness
