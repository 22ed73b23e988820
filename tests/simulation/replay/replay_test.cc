#include "simulation/replay/replay.h"

#include <future>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/flags/link_flags.h"
#include "processing/inspect/watch.h"
#include "tests/formats/takes/sample_take.h"
#include "tests/motion/sample_clips.h"
#include "tests/support/files.h"
#include "tests/support/ports.h"

namespace driftless {
namespace {

class ReplayTest : public testing::Test {
 protected:
  ReplayTest() {
    replay.files = {scratch.Write("walk.bvh", BvhText(WalkingClip()))};
    replay.playback.link = ToSendingLink({.udp = port});
    watch = {.link = ToReceivingLink({.udp = port}), .json = true, .seconds = 60};
  }

  // Replays once the watcher's port is open.
  WatchSummary ReplayIntoWatch() {
    std::future<PlaybackSummary> playing;
    watch.on_note = [&](const std::string& note) {
      notes.push_back(note);
      if (!playing.valid()) playing = std::async(std::launch::async, [this] { return Replay(replay); });
    };
    const WatchSummary summary = Watch(watch, out);
    played = playing.get();
    return summary;
  }

  template <typename Value>
  std::vector<Value> Column(const std::string& key) const {
    std::vector<Value> values;
    std::istringstream lines(out.str());
    for (std::string line; std::getline(lines, line);) values.push_back(nlohmann::json::parse(line)[key]);
    return values;
  }

  const ScratchFolder scratch;
  const std::string port = std::to_string(FreeUdpPort());
  ReplayOptions replay;
  WatchOptions watch;
  std::ostringstream out;
  std::vector<std::string> notes;
  PlaybackSummary played;
};

TEST_F(ReplayTest, PlaysSeveralActorsAndNoneEarly) {
  const ServerTime start = ServerClock::now() + std::chrono::milliseconds(100);
  replay.files.resize(2, replay.files[0]);
  replay.rate_hz = 100;
  replay.playback.seconds = 0.03;
  replay.playback.start = start;
  replay.playback.before_send = [=](const ActorPose& actor) {
    EXPECT_GE(ServerClock::now(), start + FromSeconds(actor.stamp.value));
  };
  watch.count = 6;
  ReplayIntoWatch();
  EXPECT_THAT(Column<std::string>("name"), testing::ElementsAre("walk", "walk-2", "walk", "walk-2", "walk", "walk-2"));
  EXPECT_THAT(Column<double>("time_s"), testing::ElementsAre(0, 0, 0.01, 0.01, 0.02, 0.02));
  EXPECT_EQ(played.poses, 6);
}

TEST_F(ReplayTest, DeliversEveryDatagramWithItsTrueStampDespiteJitterAndReordering) {
  replay.playback.link = ToSendingLink({.protocol = "rokoko", .udp = port, .settings = {"compression=lz4"}});
  watch.link = ToReceivingLink({.protocol = "rokoko", .udp = port});
  replay.rate_hz = 100;
  replay.playback.seconds = 0.3;
  replay.playback.impairments = {.jitter_s = 0.05, .reorder = 0.3};
  watch.count = 30;
  ReplayIntoWatch();
  std::vector<double> times_s = Column<double>("time_s");
  ASSERT_EQ(times_s.size(), 30);
  EXPECT_FALSE(std::ranges::is_sorted(times_s));
  std::ranges::sort(times_s);
  for (int pose = 0; pose < 30; ++pose) EXPECT_NEAR(times_s[pose], pose / 100.0, 1e-5);
}

TEST_F(ReplayTest, PlaysATakeAsAnotherSuitBesideABvh) {
  const std::string take = WriteSampleTake().bytes;
  replay.files.push_back(scratch.Write("take.mcap", take.substr(0, take.size() - 1)));
  replay.playback.link = ToSendingLink({.protocol = "rokoko", .udp = port});
  watch.link = ToReceivingLink({.protocol = "rokoko", .udp = port});
  replay.rate_hz = 20;
  replay.playback.seconds = 0.12;
  std::string said;
  replay.playback.on_note = [&](const std::string& note) { said += note; };
  watch.count = 6;
  ReplayIntoWatch();
  EXPECT_THAT(Column<std::string>("name"), testing::ElementsAre("walk", "Ada", "walk", "Ada", "walk", "Ada"));
  EXPECT_THAT(said, testing::HasSubstr("take.mcap: it was not closed, and ends at 1.1 s."));
}

TEST_F(ReplayTest, ChoosesAmongATakesActors) {
  const auto play = [this] { return Replay(replay).poses; };
  replay.plays_live = true;
  EXPECT_THAT(play, IsRefusedWith("--live", "no take"));
  MemorySink sink;
  TakeWriter writer({}, sink);
  for (int number = 0; number < 3; ++number) {
    writer.Write(TakeActor{.number = number, .name = number == 1 ? "Bo" : "Ada"});
    SuitRecord sample{.actor = SampleActor()};
    sample.actor.id = number;
    writer.Write(sample);
  }
  writer.Finish();
  replay.files = {scratch.Write("pair.mcap", sink.bytes)};
  EXPECT_THAT(play, IsRefusedWith("pair.mcap holds no live poses"));
  replay.plays_live = false;
  EXPECT_EQ(play(), 3);
  replay.playback.link = ToSendingLink({.protocol = "vmc", .udp = port});
  EXPECT_THAT(play, IsRefusedWith("room for", "--actor"));
  replay.actors = {"Ada"};
  EXPECT_EQ(play(), 2);
  replay.actors = {"Cy"};
  EXPECT_THAT(play, IsRefusedWith("--actor \"Cy\""));
  replay.joint_maps = {"map.txt"};
  EXPECT_THAT(play, IsRefusedWith("--joint-map"));
}

TEST_F(ReplayTest, LosesDatagrams) {
  replay.playback.seconds = 0.05;
  replay.playback.impairments.loss = 1;
  watch.seconds = 0.3;
  watch.bvh = scratch / "seen.bvh";
  EXPECT_THAT([this] { ReplayIntoWatch(); }, IsRefusedWith("No driftless pose came to 127.0.0.1:" + port, "start the"));
  EXPECT_FALSE(std::filesystem::exists(*watch.bvh));
}

TEST_F(ReplayTest, PrintsAFewReadableLinesASecond) {
  replay.names = {"Ada"};
  replay.rate_hz = 200;
  replay.playback.seconds = 0.25;
  watch.json = false;
  watch.count = 50;
  const ServerTime start = ServerClock::now();
  ReplayIntoWatch();
  EXPECT_THAT(out.str(), testing::AllOf(testing::StartsWith("Ada "), testing::EndsWith("00:00:00:049\n")));
  EXPECT_LE(std::ranges::count(out.str(), '\n'), 2 + 4 * ToSeconds(ServerClock::now() - start));
}

TEST_F(ReplayTest, TellsOfFaultsAtALimitedRateAndBlamesTheProtocol) {
  watch.link = ToReceivingLink({.protocol = "mocopi", .udp = port});
  replay.rate_hz = 1000;
  replay.loops = true;
  std::stop_source stop;
  std::future<PlaybackSummary> playing =
      std::async(std::launch::async, [&] { return Replay(replay, stop.get_token()); });
  std::vector<ServerTime> told_at;
  watch.on_note = [&](const std::string& note) {
    if (note.starts_with("Refused a message from 127.0.0.1")) told_at.push_back(ServerClock::now());
    if (told_at.size() == 2) stop.request_stop();
  };
  const ServerTime start = ServerClock::now();
  EXPECT_THAT([&] { Watch(watch, out, stop.get_token()); }, IsRefusedWith("No mocopi pose", "--protocol"));
  stop.request_stop();
  EXPECT_GT(playing.get().poses, 2);
  ASSERT_EQ(told_at.size(), 2);
  EXPECT_GE(told_at[1] - start, std::chrono::seconds(1));
}

TEST_F(ReplayTest, RefusesWhatCannotBePlayed) {
  const auto play = [this] { Replay(replay); };
  replay.names = {"Ada", "Bo"};
  EXPECT_THAT(play, IsRefusedWith("--name", "once for each file"));
  replay.files.resize(2, replay.files[0]);
  replay.playback.link = ToSendingLink({.protocol = "mocopi", .udp = port});
  EXPECT_THAT(play, IsRefusedWith("mocopi", "room for 1"));
  replay.playback.link = ToSendingLink({.tcp = "0"});
  replay.playback.impairments.loss = 0.1;
  EXPECT_THAT(play, IsRefusedWith("--loss", "--send-to"));
}

}  // namespace
}  // namespace driftless
