#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "base/error.h"
#include "formats/bvh/bvh.h"
#include "formats/profiles/profile_file.h"
#include "tests/motion/sample_clips.h"
#include "tests/processing/take_fixture.h"

namespace driftless {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Row = std::map<std::string, std::string>;

std::vector<Row> ReadCsv(const std::string& path) {
  std::istringstream lines(ReadBytes(path));
  std::vector<std::string> names;
  std::vector<Row> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    const bool is_header = names.empty();
    Row row;
    for (std::string cell; std::getline(cells, cell, ',');) {
      is_header ? names.push_back(cell) : void(row.emplace(names.at(row.size()), cell));
    }
    if (!is_header) rows.push_back(std::move(row));
  }
  return rows;
}

struct Moment {
  double video_time_s;
  std::string state;
  Eigen::Vector3d root;
  double error_m;
  double radius_m;
};

class HardTakeTest : public TakeFixture {
 protected:
  std::string status() const { return results_ / "status.csv"; }

  static Flags With(Flags flags, const Flags& more) {
    flags.insert(more.begin(), more.end());
    return flags;
  }

  std::vector<Moment> Moments(const std::string& status_file) const {
    const std::vector<Row> rows = ReadCsv(status_file);
    std::vector<Moment> moments;
    for (const Row& truth : ReadCsv(File("suit.truth.csv"))) {
      const Row& row = rows.at(std::stoi(truth.at("frame")));
      if (row.at("state") == "searching") continue;
      const Eigen::Vector3d root(std::stod(row.at("x_m")), std::stod(row.at("y_m")), std::stod(row.at("z_m")));
      const Eigen::Vector3d true_root(std::stod(truth.at("Hips.x")), std::stod(truth.at("Hips.y")),
                                      std::stod(truth.at("Hips.z")));
      moments.push_back({std::stod(row.at("video_time_s")), row.at("state"), root, (root - true_root).norm(),
                         std::stod(row.at("radius95_m"))});
    }
    return moments;
  }
  std::vector<Moment> Track(Flags flags) {
    flags["--status"] = status();
    const ProgramRun run = Process(flags);
    EXPECT_EQ(run.err, "");
    report_ = run.out;
    return Moments(status());
  }
  static double MeanErrorM(std::vector<Moment> moments, double from_s = 0, double until_s = 1e9) {
    std::erase_if(moments,
                  [&](const Moment& moment) { return moment.video_time_s < from_s || moment.video_time_s > until_s; });
    double sum = 0;
    for (const Moment& moment : moments) sum += moment.error_m;
    return sum / moments.size();
  }
  double Reported(const std::string& pattern) const {
    std::smatch match;
    EXPECT_TRUE(std::regex_search(report_, match, std::regex(pattern))) << pattern << " in " << report_;
    return match.empty() ? std::nan("") : std::stod(match[1]);
  }
  // Of the wrists, knees and ankles about the hips, from a frame of the BVH on.
  double LimbErrorM(int from_frame = 0) const {
    const Clip clip = ReadBvh(out());
    double sum = 0, count = 0;
    for (const Row& truth : ReadCsv(File("suit.truth.csv"))) {
      const int frame = std::stoi(truth.at("frame"));
      if (frame < from_frame || frame % 5 != 0) continue;
      const auto miss = [&](const std::string& joint) -> Eigen::Vector3d {
        return WorldPosition(clip, frame, joint) / 100 - Eigen::Vector3d(std::stod(truth.at(joint + ".x")),
                                                                         std::stod(truth.at(joint + ".y")),
                                                                         std::stod(truth.at(joint + ".z")));
      };
      for (const char* joint : {"LeftHand", "RightHand", "LeftLeg", "RightLeg", "LeftFoot", "RightFoot"}) {
        sum += (miss(joint) - miss("Hips")).norm();
        ++count;
      }
    }
    return sum / count;
  }
  std::string WriteSuit(Clip clip, double size = 1) const {
    clip.ScaleLengths(size / 100);
    return take_.Write("changed.bvh", BvhText(clip));
  }
  // As if the limbs' sensors had slipped, and the suit had another idea of north, from a frame on.
  Clip Slipped(int from_frame, double heading_deg) const {
    Clip clip = ReadBvh(File("suit.bvh"));
    Pose pose;
    for (int frame = from_frame; frame < clip.frame_count(); ++frame) {
      clip.GetPose(frame, pose);
      Pose world = WorldPoses(clip.skeleton(), pose);
      for (int joint = 1; joint < std::ssize(pose); ++joint) {
        world[joint].rotation *=
            RotationBy(ToRadians(4) * Eigen::Vector3d(std::sin(joint), std::cos(3 * joint), std::sin(7 * joint)));
        clip.SetJoint(frame, joint,
                      {world[clip.skeleton().joints[joint].parent].rotation.conjugate() * world[joint].rotation,
                       pose[joint].translation});
      }
      clip.SetJoint(frame, 0, Rigid3d{HeadingRotation(ToRadians(heading_deg))} * pose[0]);
    }
    return clip;
  }

  const Flags causal_ = {{"--causal", ""}, {"--time-offset", "0.5"}};
  std::string report_;
};

TEST_F(HardTakeTest, LearnsHowTheSensorsAreMounted) {
  Simulate({{"--seconds", "8"}, {"--motion", "walk"}});
  const Flags flags = {{"--suit", WriteSuit(Slipped(0, 0))}, {"--no-foot-lock", ""}};
  Track(With(flags, {{"--without", "mounting"}}));
  const double uncorrected_m = LimbErrorM(240);
  Track(flags);
  EXPECT_LT(LimbErrorM(240), 0.5 * uncorrected_m);
  Track(With(flags, causal_));
  EXPECT_LT(LimbErrorM(240), 0.65 * uncorrected_m);
}

TEST_F(HardTakeTest, LearnsAnewAfterTheSuitIsRecalibrated) {
  Simulate({{"--seconds", "10"}, {"--motion", "walk"}});
  for (const Flags& mode : {Flags{}, causal_}) {
    const std::vector<Moment> moments = Track(With(mode, {{"--suit", WriteSuit(Slipped(240, 120))}}));
    EXPECT_NEAR(Reported(R"(Recalibrated +at ([\d.]+) s)"), 4, 0.1);
    EXPECT_LT(MeanErrorM(moments, 5), 0.08);
    EXPECT_LT(LimbErrorM(420), 0.04);
  }
}

TEST_F(HardTakeTest, FollowsAClockThatDrifts) {
  Simulate({{"--seconds", "20"}, {"--frame-rate", "15"}});
  const std::string slow = Ffmpeg({"-itsscale", "1.002", "-i", File("video.mp4"), "-c", "copy"}, "slow.mp4");
  Track({{"--video", slow}});
  EXPECT_NEAR(Reported(R"(clock loses ([\d.]+) ms a minute)"), 120, 25);
  EXPECT_NEAR(Reported(R"(Time offset +([\d.]+))"), 0.501, 0.006);
}

TEST_F(HardTakeTest, AHeightOrAProfileSetsTheScaleOfAWrongSkeleton) {
  Simulate({{"--seconds", "6"}});
  const double height_m = nlohmann::json::parse(ReadBytes(File("take.json")))["truth"]["suit"]["height_m"];
  const std::string profile = results_ / "actor.json";
  const double plain_m = MeanErrorM(Track({{"--save-profile", profile}}));
  EXPECT_NEAR(ReadProfile(profile).height_m, height_m, 0.04);
  EXPECT_THAT(ReadBytes(profile), testing::Not(HasSubstr("mount")));

  const std::string too_small = WriteSuit(ReadBvh(File("suit.bvh")), 0.88);
  EXPECT_GT(MeanErrorM(Track({{"--suit", too_small}})), 0.2);
  EXPECT_THAT(report_, testing::ContainsRegex("soles stay .. cm above the floor"));
  EXPECT_LT(MeanErrorM(Track({{"--suit", too_small}, {"--height", std::to_string(height_m)}})), 0.08);
  EXPECT_NEAR(Reported(R"(Actor +([\d.]+))"), height_m, 0.015);
  EXPECT_LT(MeanErrorM(Track({{"--suit", too_small}, {"--profile", profile}})), plain_m + 0.02);
  EXPECT_THAT(
      Process({{"--profile", profile}, {"--save-profile", results_ / "." / "actor.json"}, {"--height", "1.2"}}).err,
      HasSubstr("--height is 1.2"));
}

TEST_F(HardTakeTest, CoastsOutOfViewAndGlidesBack) {
  Simulate({{"--motion", "slide"}, {"--seconds", "8"}});
  const std::string video = Ffmpeg({"-i", File("video.mp4"), "-stream_loop", "-1", "-i", File("background.mp4"),
                                    "-filter_complex", "overlay=enable='between(t,2.5,5.5)':shortest=1", "-crf", "18"},
                                   "gap.mp4");
  const std::vector<Moment> moments = Track(With(causal_, {{"--video", video}}));
  const auto at = [&](double time_s) { return *std::ranges::lower_bound(moments, time_s, {}, &Moment::video_time_s); };
  EXPECT_EQ(at(2.4).state, "tracking");
  EXPECT_EQ(at(3).state, "coasting");
  EXPECT_GT(at(5.4).error_m, 0.5) << "the suit should have missed the slide";
  EXPECT_GT(at(5.4).radius_m, 2 * at(2.4).radius_m);
  EXPECT_EQ(at(5.8).state, "recovering");
  EXPECT_EQ(at(7).state, "tracking");
  EXPECT_LT(MeanErrorM(moments, 7), 0.1);
  for (std::size_t index = 60; index < moments.size(); ++index) {
    ASSERT_LT((moments[index].root - moments[index - 1].root).norm(), 0.12) << moments[index].video_time_s;
  }
  EXPECT_LT(MeanErrorM(Track({{"--video", video}}), 5.6), 0.08);
}

TEST_F(HardTakeTest, TracksBehindFurnitureWithAnHonestUncertainty) {
  Simulate({{"--motion", "walk"}, {"--seconds", "8"}});
  const auto furnished = [&](const std::string& name) {
    return Ffmpeg(
        {"-i", File(name), "-vf", "drawbox=200:235:150:125:olive:fill,drawbox=390:0:25:360:purple:fill", "-crf", "16"},
        "furnished-" + name);
  };
  const std::vector<Moment> moments =
      Track({{"--video", furnished("video.mp4")}, {"--background", furnished("background.mp4")}});
  EXPECT_LT(MeanErrorM(moments), 0.06);
  EXPECT_GT(std::ranges::count_if(moments, [](const Moment& moment) { return moment.error_m < moment.radius_m; }),
            0.9 * moments.size());
  EXPECT_LT(Reported(R"(usually (\d+) cm)"), 14);
}

// One actor, filmed four times over with delays, so that only their poses tell them apart. Two begin hidden.
TEST_F(HardTakeTest, KeepsFourLookAlikesApart) {
  constexpr std::array kDelaysS = {0.0, 1.9, 4.1, 6.6};
  Simulate({{"--seconds", "13"}});
  Words inputs = {"-stream_loop", "-1", "-i", File("background.mp4")};
  for (const double delay_s : kDelaysS)
    inputs.insert(inputs.end(), {"-ss", std::to_string(0.5 + delay_s), "-i", File("video.mp4")});
  inputs.insert(inputs.end(), {"-filter_complex",
                               "[0]split=3[a][b][c];[a][1][2]maskedmax[x];[b][3][4]maskedmax[y];[c][x][y]maskedmax",
                               "-t", "6", "-crf", "16"});
  const std::string crowd = Ffmpeg(inputs, "crowd.mp4");
  for (const Flags& mode : {Flags{}, Flags{{"--causal", ""}}}) {
    Words command = ProcessCommand(
        With(mode, {{"--video", crowd}, {"--suit", kOmit}, {"--out", kOmit}, {"--report", results_ / "report.html"}}));
    for (const double delay_s : kDelaysS) {
      const std::string name = results_ / std::to_string(delay_s);
      command.insert(command.end(), {"--suit", File("suit.bvh"), "--out", name + ".bvh", "--status", name + ".csv",
                                     fmt::format("--time-offset={}", -delay_s)});
    }
    ASSERT_EQ(RunProgram(command).err, "");
    // A mix-up is a metre or more. One of them is half hidden, which the past alone makes up for less well.
    const double most_m = mode.empty() ? 0.06 : 0.11;
    for (const double delay_s : kDelaysS) {
      EXPECT_LT(MeanErrorM(Moments(results_ / (std::to_string(delay_s) + ".csv")), 3.5, 5.9), most_m) << delay_s;
    }
    EXPECT_THAT(ReadBytes(results_ / "report.html"), AllOf(HasSubstr("<svg"), HasSubstr("Sensors")));
    if (!mode.empty()) continue;
    const std::string last = results_ / (std::to_string(kDelaysS.back()) + ".bvh"), on_all_cores = ReadBytes(last);
    command.insert(command.begin(), {"taskset", "--cpu-list", std::to_string(sched_getcpu())});
    ASSERT_EQ(RunProgram(command).exit_code, 0);
    EXPECT_TRUE(ReadBytes(last) == on_all_cores);
  }
}

TEST_F(HardTakeTest, LocksFeetWithTheLegsAlone) {
  Simulate({{"--motion", "walk"}});
  for (const Flags& mode : {Flags{}, causal_}) {
    const auto skate_and_roots = [&](const Flags& flags) {
      const std::vector<Moment> moments = Track(With(mode, flags));
      const Clip clip = ReadBvh(out());
      const std::vector<Row> rows = ReadCsv(status());
      double skate = 0;
      for (int frame = 60; frame < clip.frame_count(); ++frame) {
        const double step =
            (WorldPosition(clip, frame, "LeftFoot") - WorldPosition(clip, frame - 1, "LeftFoot")).norm();
        if (rows[frame].at("left_foot") == "1") skate += std::min(step, 0.2);
      }
      return std::pair(skate, moments.back().root);
    };
    const auto [free_skate, free_root] = skate_and_roots({{"--no-foot-lock", ""}});
    const auto [locked_skate, locked_root] = skate_and_roots({});
    EXPECT_LT(locked_skate, 0.8 * free_skate);
    EXPECT_EQ(locked_root, free_root);
  }
}

TEST(ProfileFileTest, ReadsWhatItWritesAndRefusesTheRest) {
  const ScratchFolder folder;
  const auto read = [&](const std::string& text) {
    std::filesystem::remove(folder / "actor.json");
    return ReadProfile(folder.Write("actor.json", text));
  };
  std::ostringstream written;
  WriteProfile({1.8, 0.01, 1.79, 0.002, {{"head", {0, 0.01, 0, 0, 0, -0.02}}}, {{"left_foot", 0.43}}}, written);
  const std::string text = written.str();
  for (const std::string& same : {text, "\xEF\xBB\xBF" + ReplaceAll(text, "\n", "\r\n"), "// In boots\n" + text}) {
    EXPECT_THAT(read(same), testing::FieldsAre(1.8, 0.01, 1.79, 0.002, testing::SizeIs(1),
                                               testing::ElementsAre(testing::Pair("left_foot", 0.43))));
  }
  EXPECT_THAT([&] { read(ReplaceAll(text, "1.8,", "180,")); }, IsRefusedWith("actor.json", "height_m"));
  EXPECT_THAT([&] { read(ReplaceAll(text, "profile\": 1", "profile\": 2")); }, IsRefusedWith("later release"));
  EXPECT_THAT([&] { read(std::string(50'000, '[')); }, IsRefusedWith("nested"));
  EXPECT_THAT([&] { read(std::string(100'000, ' ')); }, IsRefusedWith("64 KiB"));
  std::mt19937 random(1);
  int refusals = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    try {
      EXPECT_NEAR(read(Mutate(text, random)).height_m, 1.7, 0.9);
    } catch (const InputError&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 500);
}

}  // namespace
}  // namespace driftless
