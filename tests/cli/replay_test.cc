#include <csignal>

#include "drivers/suits/protocol.h"
#include "formats/import/suit_file.h"
#include "motion/suit_recording.h"
#include "tests/motion/sample_clips.h"
#include "tests/support/ports.h"
#include "tests/support/running_program.h"

namespace driftless {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

Words Command(Words words) {
  words.insert(words.begin(), DRIFTLESS_PROGRAM);
  return words;
}

// Over VMC, hips that stay at one height are taken to be pinned.
Clip BobbingWalk() {
  Clip clip = WalkingClip();
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    clip.SetJoint(frame, 0, Rigid3d{.translation = {0, 0.02 * std::sin(0.2 * frame), 0}} * clip.GetJoint(frame, 0));
  }
  return clip;
}

class StreamCommandTest : public testing::Test {
 protected:
  // The saved file begins with the walk's first frames.
  void ExpectTheWalk(int least_frames) const {
    const SuitRecording original = LoadSuitRecording(walk), saved = LoadSuitRecording(seen);
    EXPECT_EQ(saved.file_unit.metres, 0.01);
    ASSERT_GE(saved.clip.frame_count(), least_frames);
    for (int frame = 0; frame < least_frames; ++frame) {
      const auto place = [frame](const SuitRecording& recording, Role role) {
        return WorldPosition(recording.clip, frame, recording.clip.skeleton().joints[recording.humanoid[role]].name);
      };
      for (const Role role : {Role::kHips, Role::kLeftHand, Role::kRightFoot}) {
        EXPECT_THAT(place(saved, role), IsWithin(0.001, place(original, role))) << frame << ' ' << RoleName(role);
      }
    }
  }

  const ScratchFolder scratch;
  const std::string walk = scratch.Write("walk.bvh", BvhText(BobbingWalk()));
  const std::string seen = scratch / "seen.bvh";
  const std::string udp = std::to_string(FreeUdpPort()), tcp = std::to_string(FreeTcpPort());
};

TEST_F(StreamCommandTest, ReplaysAsEveryProtocolIntoWatch) {
  for (const Protocol& protocol : AllProtocols()) {
    const std::string name(protocol.name);
    SCOPED_TRACE(name);
    RunningProgram watch(Command({"watch", "--protocol", name, "--listen", udp, "--count", "9", "--out", seen}));
    ASSERT_TRUE(watch.WaitFor("Watching"));
    const ProgramRun replay =
        RunProgram(Command({"replay", walk, "--as", name, "--send-to", udp, "--seconds", "0.14"}));
    EXPECT_EQ(replay.out, "Played 9 poses.\n") << replay.err;
    const ProgramRun watched = watch.Wait();
    ASSERT_EQ(watched.exit_code, 0) << watched.err;
    EXPECT_THAT(watched.out, HasSubstr("hips"));
    ExpectTheWalk(9);
  }
}

TEST_F(StreamCommandTest, ServesEveryTcpProtocolFromItsFirstFrame) {
  for (const Protocol& protocol : AllProtocols()) {
    if (!protocol.has_tcp) continue;
    const std::string name(protocol.name);
    SCOPED_TRACE(name);
    RunningProgram replay(Command({"replay", walk, "--as", name, "--listen", tcp, "--seconds", "0.14"}));
    ASSERT_TRUE(replay.WaitFor("Waiting for a client"));
    const ProgramRun watched = RunningProgram(Command({"watch", "--protocol", name, "--connect", tcp, "--count", "9",
                                                       "--json", "--out", seen}))
                                   .Wait();
    ASSERT_EQ(watched.exit_code, 0) << watched.err;
    EXPECT_EQ(std::ranges::count(watched.out, '\n'), 9);
    EXPECT_EQ(replay.Wait().exit_code, 0);
    ExpectTheWalk(9);
  }
}

TEST_F(StreamCommandTest, EndsCleanlyOnASignal) {
  for (const int signal : {SIGINT, SIGTERM}) {
    std::filesystem::remove(seen);
    RunningProgram replay(Command({"replay", walk, "--listen", tcp, "--loop", "--name", "Ada"}));
    RunningProgram watch(Command({"watch", "--connect", tcp, "--out", seen}));
    ASSERT_TRUE(watch.WaitFor("Ada"));
    for (RunningProgram* program : {&watch, &replay}) {
      program->Signal(signal);
      EXPECT_EQ(program->Wait().exit_code, 0);
    }
    ExpectTheWalk(1);
  }
}

TEST_F(StreamCommandTest, EndsCleanlyOnAClosedPipeButNotOnAFullDisk) {
  const RunningProgram replay(Command({"replay", walk, "--send-to", udp, "--loop"}));
  const auto watch_into = [&](const std::string& sink) {
    const std::string script = R"("$0" watch --json --listen "$1" --out "$2" )" + sink;
    return RunningProgram({"bash", "-o", "pipefail", "-c", script, DRIFTLESS_PROGRAM, udp, seen}).Wait();
  };
  const ProgramRun piped = watch_into("| head -n 2");
  EXPECT_EQ(piped.exit_code, 0) << piped.err;
  EXPECT_GE(LoadSuitRecording(seen).clip.frame_count(), 2);
  const ProgramRun full = watch_into("> /dev/full");
  EXPECT_EQ(full.exit_code, 1);
  EXPECT_THAT(full.err, HasSubstr("disk is full"));
}

TEST_F(StreamCommandTest, FailsOnSilenceAndOnATakenPort) {
  RunningProgram first(Command({"watch", "--listen", udp}));
  ASSERT_TRUE(first.WaitFor("Watching"));
  const ProgramRun second = RunProgram(Command({"watch", "--listen", udp, "--seconds", "1"}));
  EXPECT_EQ(second.exit_code, 1);
  EXPECT_THAT(second.err, HasSubstr("port " + udp + " on 127.0.0.1 is taken"));
  first.Signal(SIGINT);
  EXPECT_EQ(first.Wait().exit_code, 1);
  EXPECT_THAT(first.err(), HasSubstr("start the sender"));
}

TEST_F(StreamCommandTest, ReplaysATakesLivePoses) {
  RunningProgram watch(Command({"watch", "--listen", udp, "--count", "14", "--json"}));
  ASSERT_TRUE(watch.WaitFor("Watching"));
  const ProgramRun replay = RunProgram(Command({"replay", "--live", "--actor", "Ada", DRIFTLESS_FIRST_TAKE, "--send-to",
                                                udp, "--rate", "8", "--seconds", "2.2"}));
  EXPECT_EQ(replay.out, "Played 14 poses.\n") << replay.err;
  EXPECT_THAT(watch.Wait().out, testing::AllOf(HasSubstr("Ada"), HasSubstr("tracking")));
}

TEST_F(StreamCommandTest, RefusesWrongCalls) {
  for (const Words& call : std::vector<Words>{{"replay", walk, "--send-to", udp, "--loss", "20"},
                                              {"replay", walk, "--send-to", udp, "--rate", "nan"},
                                              {"replay", walk, "--send-to", udp, "--as", "kinect"},
                                              {"replay", walk, "--send-to", udp, "--listen", tcp},
                                              {"watch", "--listen", udp, "--count", "0"},
                                              {"watch", "--listen", udp, "--set", "x"}}) {
    const ProgramRun run = RunningProgram(Command(call)).Wait();
    EXPECT_EQ(run.exit_code, 2) << call.back();
    EXPECT_THAT(run.err, HasSubstr(call[call.size() - 2]));
  }
}

TEST_F(StreamCommandTest, FailsWhenTheDoctorDoes) {
  const ProgramRun run = RunProgram(Command({"doctor", "--config", scratch / "absent.toml"}));
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, HasSubstr("absent.toml"));
}

TEST_F(StreamCommandTest, GivesServeItsConfiguration) {
  const ProgramRun run = RunProgram(Command({"serve", "--config", scratch / "absent.toml", "--capture-background"}));
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, HasSubstr("absent.toml"));
}

}  // namespace
}  // namespace driftless
