#include "server/console/troubles.h"

#include <gmock/gmock.h>

namespace driftless::console {
namespace {

using namespace std::chrono_literals;

// Of a studio in which all was well a moment ago.
std::vector<Trouble> TroublesAfter(const std::function<void(ServerStatus&)>& change, std::uintmax_t free_bytes = 1e12) {
  Snapshot earlier{.config = std::make_shared<const ServerConfig>(ParseConfig(
                       "[[camera]]\nsource = 'a.mp4'\n[[camera]]\nsource = 'b.mp4'\n[[suit]]\nprotocol = 'xsens'\n"
                       "[[output]]\nprotocol = 'vmc'\nactor = 'Ada'\n[[trigger]]\nprotocol = 'vicon'\n",
                       "studio.toml"))};
  earlier.status = {
      .suits = {{.poses = 9, .faults = 1, .missed = 1}}, .actors = {{.name = "Ada"}}, .outputs = {{{.lost = 1}}}};
  earlier.status.triggers = {{.refused = 1, .failures = 1}};
  earlier.status.vision.cameras = {{.feed = {.is_connected = true, .frames = 99, .dropped_frames = 90},
                                    .size = ImageSize{64, 64},
                                    .stage = {.camera = Camera(), .background = BackgroundState::kCaptured}}};
  earlier.status.vision.cameras.push_back(earlier.status.vision.cameras[0]);
  Snapshot now = earlier;
  change(now.status);
  return FindTroubles({std::make_shared<Snapshot>(now), std::make_shared<Snapshot>(earlier), "", free_bytes});
}

TEST(Troubles, ThoseThatHavePassedAreNotShown) {
  EXPECT_THAT(TroublesAfter([](ServerStatus&) {}), testing::IsEmpty());
}

TEST(Troubles, EachFaultGivesItsOwnAndNoOther) {
  using enum RecordingStatus::State;
  using Status = ServerStatus&;
  const std::map<std::string_view, std::function<void(Status)>> faults = {
      {"recording_failed", [](Status s) { s.recording.error = "It is full; free some space."; }},
      {"recording_losing", [](Status s) { s.recording = {.state = kRecording, .dropped = {.frames = 1}}; }},
      {"recording_behind", [](Status s) { s.recording = {.state = kClosing, .behind = 9s}; }},
      {"gpu_failed", [](Status s) { s.vision.has_gpu_failed = true; }},
      {"camera_ended", [](Status s) { s.vision.cameras[0].feed = {.has_ended = true}; }},
      {"camera_away", [](Status s) { s.vision.cameras[1] = {.feed_trouble = "It is gone."}; }},
      {"uncalibrated", [](Status s) { s.vision.cameras[0].stage = {}; }},
      {"calibration_misfit", [](Status s) { s.vision.cameras[0].stage.misfit = "It is square; calibrate it."; }},
      {"camera_moved", [](Status s) { s.vision.cameras[0].stage.has_moved = true; }},
      {"background_outdated", [](Status s) { s.vision.cameras[0].stage.background = BackgroundState::kOutdated; }},
      {"frames_dropped", [](Status s) { s.vision.cameras[0].feed = {true, false, 1, 199, 170}; }},
      {"camera_delay", [](Status s) { s.vision.cameras[0].delays[0] = 400ms; }},
      {"camera_late", [](Status s) { s.vision.cameras[0].delays[0] = 0ms, s.vision.cameras[1].delays[0] = 500ms; }},
      {"suit_refused", [](Status s) { ++s.suits[0].faults; }},
      {"suit_silent", [](Status s) { s.suits[0].poses = 0; }},
      {"suit_missed", [](Status s) { ++s.suits[0].missed; }},
      {"poses_shed", [](Status s) { ++s.shed; }},
      {"trigger_failed", [](Status s) { s.triggers[0].trouble = "Its port is taken; choose another."; }},
      {"trigger_refused", [](Status s) { ++s.triggers[0].refused; }},
      {"actor_unseen", [](Status s) { s.actors[0].unseen = 9s; }},
      {"actor_frozen", [](Status s) { s.actors[0].is_held = true, s.actors[0].unseen = 9s; }},
      {"output_losing", [](Status s) { ++s.outputs[0].lost; }},
      {"output_failing", [](Status s) { ++s.outputs[0].faults; }},
      {"output_idle", [](Status s) { s.actors[0].name = "Bo"; }}};
  for (const auto& [code, fault] : faults) {
    const std::vector<Trouble> troubles = TroublesAfter(fault);
    ASSERT_EQ(troubles.size(), 1) << code;
    EXPECT_EQ(troubles[0].code, code);
    EXPECT_THAT(troubles[0].text, testing::MatchesRegex("[A-Z].*[.]"));
    EXPECT_THAT(troubles[0].remedy, testing::MatchesRegex("[A-Z].*[.]"));
  }
}

TEST(Troubles, ErrorsComeFirst) {
  const auto silence = [](ServerStatus& status) { status.actors[0].is_silent = true; };
  EXPECT_THAT(TroublesAfter(silence, 2e9), testing::ElementsAre(testing::Field(&Trouble::code, "actor_silent"),
                                                                testing::Field(&Trouble::code, "disk_low")));
  EXPECT_EQ(TroublesAfter(silence, 1e6)[0].code, "disk_low");
}

}  // namespace
}  // namespace driftless::console
