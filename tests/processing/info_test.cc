#include "processing/inspect/info.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/formats/takes/sample_take.h"
#include "tests/motion/sample_clips.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

using nlohmann::json;
using testing::ContainsRegex;

std::string Info(const InfoOptions& options) {
  std::ostringstream out;
  RunInfo(options, out);
  return out.str();
}

TEST(InfoCommandTest, DescribesAPerson) {
  const ScratchFolder scratch;
  const auto file = scratch.Write("walk.bvh", ReplaceAll(BvhText(WalkingClip()), "0.0166666666667", "0.016667"));
  json described = json::parse(Info({.file = file, .json = true}));
  EXPECT_EQ(described["roles"]["left_lower_leg"], "LeftLeg");
  described.erase("roles");
  EXPECT_EQ(described, json::parse(R"({"joints": 16, "frames": 60, "frame_rate": 60, "duration_s": 1, "height_m": 1.75,
      "unit": "centimetres", "up_axis": "Y", "rest_frame": false, "missing_roles": [], "problem": null})"));
  EXPECT_THAT(Info({.file = file}), ContainsRegex("Frame rate +60 Hz\nDuration +1.00 s\nHeight +1.75 m\n"));
}

TEST(InfoCommandTest, DescribesWhatIsNoPersonUntilAJointMapMakesItOne) {
  const ScratchFolder scratch;
  const auto file = scratch.Write("odd.bvh", ReplaceAll(BvhText(WalkingClip()), "Head", "T\xEAte"));  // Latin-1.
  const json described = json::parse(Info({.file = file, .json = true}));
  EXPECT_EQ(described.at("frames"), 60);
  EXPECT_TRUE(described.at("height_m").is_null());
  EXPECT_EQ(described.at("missing_roles"), json::array({"head"}));
  EXPECT_THAT(Info({.file = file}), ContainsRegex("known as head; .*--joint-map"));

  const json mapped = json::parse(Info({file, true, scratch.Write("map.txt", "head = T\xEAte")}));
  EXPECT_EQ(mapped.at("height_m"), kPersonHeightM);
  EXPECT_EQ(mapped.at("roles").at("head"), "T\uFFFDte");
}

TEST(InfoCommandTest, RefusesWhatItCannotRead) {
  const ScratchFolder scratch;
  const auto file = scratch.Write("walk.bvh", BvhText(WalkingClip()));
  EXPECT_THAT([&] { Info({.file = scratch.Write("notes.txt", "hello")}); },
              IsRefusedWith("notes.txt", "neither BVH nor FBX"));
  EXPECT_THAT([&] { Info({.file = file, .joint_map = scratch / "absent.txt"}); }, IsRefusedWith("absent.txt"));
}

TEST(InfoCommandTest, DescribesATake) {
  const ScratchFolder scratch;
  const auto file = scratch.Write("no extension", WriteSampleTake().bytes);
  EXPECT_EQ(json::parse(Info({.file = file, .json = true})), json::parse(R"({"format_version": 1, "name": "Leap",
      "notes": "Good.", "started": "2026-01-02T03:04:05Z", "duration_s": 1.1, "pre_roll_s": 0.25, "suit_samples": 12,
      "live_poses": 12, "camera_frames": 12, "codec": "jpeg", "frame_rate": 10, "has_background": true,
      "actors": [{"name": "Ada", "protocol": "xsens", "suit_samples": 12, "live_poses": 12, "sample_rate": 10,
                  "first_s": 0, "last_s": 1.1, "has_profile": true}],
      "further_cameras": [], "losses": [], "calibration": "image_width: 64\n", "configuration": "[[suit]]\n"})"));
  EXPECT_THAT(Info({.file = file}), ContainsRegex("Camera frames +12 .jpeg, 10 Hz.*Actor +Ada .xsens.*Losses +none"));
  EXPECT_THAT([&] { Info({.file = file, .joint_map = "map.txt"}); }, IsRefusedWith("--joint-map"));
}

TEST(InfoCommandTest, KeepsATakesWordsTextAndTellsItsLosses) {
  const ScratchFolder scratch;
  MemorySink sink;
  TakeWriter writer({.name = "\x1B[2Jx", .notes = "one\r\nLosses\a"}, sink);
  writer.Write(TakeActor{.name = "A\nB"});
  writer.Flush();
  EXPECT_THAT(
      Info({.file = scratch.Write("cut.mcap", sink.bytes)}),
      ContainsRegex("Name +.x1B\\[2Jx\nNotes +one\nNotes +Losses.x07\n.*Actor +A.x0AB.*Loss +it was not closed"));
  EXPECT_TRUE(json::parse(Info({.file = scratch.Write("empty.mcap", ""), .json = true})).at("started").is_null());
}

}  // namespace
}  // namespace driftless
