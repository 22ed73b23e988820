#include "calibration/camera_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

#include "base/error.h"
#include "tests/calibration/mutated_files.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kLens = R"(%YAML:1.0
---
image_width: 1280
image_height: 720
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 900., 0., 646., 0., 901.,
       356., 0., 0., 1. ]
distortion_coefficients: [ -0.08, 0.01, 0., 0., 0.002 ]
)";
constexpr std::string_view kPose = R"(rvec: !!opencv-matrix
   rows: 3
   cols: 1
   dt: d
   data: [ 3.141592653589793, 0., 0. ]
tvec: [ 0.5, 1.5, 5. ]
)";

std::string Sample() { return std::string(kLens) + std::string(kPose); }

std::string Replaced(std::string_view from, std::string_view to) {
  std::string text = Sample();
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  EXPECT_NE(text, Sample());
  return text;
}

std::string Repeated(std::string_view piece, int count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

std::string Written(const Camera& camera) {
  std::ostringstream text;
  text << CalibrationText({camera});
  return text.str();
}

class CameraFileTest : public testing::Test {
 protected:
  Camera Read(std::string_view text) {
    std::filesystem::remove(scratch_ / "camera.yml");  // Overwriting would wait for the disk.
    return ReadCalibration(scratch_.Write("camera.yml", text)).camera;
  }

  void ExpectRefused(std::string_view text, const char* cause) {
    EXPECT_THAT([&] { Read(text); },
                testing::ThrowsMessage<InputError>(AllOf(HasSubstr("camera.yml"), HasSubstr(cause))));
  }

  ScratchFolder scratch_;
};

TEST_F(CameraFileTest, ReadsLensAndPose) {
  const Camera camera = Read(Sample());
  EXPECT_EQ(camera.size, (ImageSize{1280, 720}));
  EXPECT_THAT((std::array{camera.fx, camera.fy, camera.cx, camera.cy}), ElementsAre(900, 901, 646, 356));
  EXPECT_THAT(camera.distortion, ElementsAre(-0.08, 0.01, 0, 0, 0.002, 0, 0, 0));
  EXPECT_LT((camera.PositionOnStage() - Eigen::Vector3d(-0.5, 1.5, 5)).norm(), 1e-12);
}

TEST_F(CameraFileTest, ReadsWhatItWrites) {
  Camera camera = Read(Sample());
  camera.distortion = {0.5, -0.05, 1e-3, 2e-3, 0.002, 0.85, 0.03, -0.004};
  camera.camera_from_stage.rotation = Eigen::Quaterniond(-0.1, 0.9, 0.2, -0.3).normalized();
  const Camera again = Read(Written(camera));
  EXPECT_EQ(again.distortion, camera.distortion);
  const Eigen::Vector3d point(1, 0.5, -0.7);
  EXPECT_LT((again.Project(again.camera_from_stage * point) - camera.Project(camera.camera_from_stage * point)).norm(),
            1e-9);
}

TEST_F(CameraFileTest, ReadsOtherSpellingsAlike) {
  const std::string expected = Written(Read(Sample()));
  for (const std::string& text :
       {Replaced("\n", "\r\n"), "\xEF\xBB\xBF" + Sample(), Replaced("%YAML:1.0\n---\n", ""), Replaced(":1.0", " 1.2"),
        Replaced("rows: 3\n   cols: 1", "rows: 1\n   cols: 3"), Replaced("0.002", "0.002, 0, 0, 0"),
        Replaced("0.002", "0.002, 0, 0, 0, 0, 0, 0, 0"), Replaced("0.002", "0.002, 0, 0, 0, 0, 0, 0, 0, 0, 0"),
        Replaced("rvec:", "...\n---\nrvec:"), Replaced("tvec:", "# Tripod [left]\nrms: 0.3\ntvec:")}) {
    EXPECT_EQ(Written(Read(text)), expected) << text;
  }
  EXPECT_THAT(Read(Replaced(", 0.002", "")).distortion, ElementsAre(-0.08, 0.01, 0, 0, 0, 0, 0, 0));
}

TEST_F(CameraFileTest, NamesWhatIsMissing) {
  for (const auto& path : {scratch_ / "none.yml", scratch_.path()}) {
    EXPECT_THAT([&] { ReadCalibration(path); },
                testing::ThrowsMessage<InputError>(HasSubstr(path.string() + " cannot be read")));
  }
  ExpectRefused("", "has no image_width");
  EXPECT_FALSE(ParseCalibration(std::string(kLens), "lens.yml").has_pose);
  for (const std::string key : {"image_height", "camera_matrix", "distortion_coefficients", "rvec", "tvec"}) {
    ExpectRefused(Replaced(key, "other"), ("has no " + key).c_str());
  }
}

TEST_F(CameraFileTest, RefusesNonsenseValues) {
  for (const char* value : {".nan", "nan", ".inf", "1e999", "wide", "[ 1 ]"}) {
    ExpectRefused(Replaced("646.", value), "NaN, infinity or text in camera_matrix");
  }
  for (const char* value : {"0", "-1280", "1280.5", "9000"}) ExpectRefused(Replaced("1280", value), "image_width");
  ExpectRefused(Replaced("900.", "4.2"), "focal length");
  ExpectRefused(Replaced("646.", "1646."), "principal point");
  ExpectRefused(Replaced("0., 0., 1.", "646., 356., 1."), "transposed");
  ExpectRefused(Replaced("rows: 3", "rows: 2000000000"), "declared");
  ExpectRefused(Replaced("0.002", "0.002, 0"), "give 4, 5 or 8");
  ExpectRefused(Replaced("0.002", "0.002, 0, 0, 0, 0.1, 0, 0, 0"), "thin-prism");
  ExpectRefused(Replaced("-0.08", "-80."), "fold");
  ExpectRefused(Replaced("3.141592653589793", "180."), "radians");
  ExpectRefused(Replaced("5. ]", "5000. ]"), "metres");
  ExpectRefused(Replaced("0.5, 1.5", "0,5, 1,5"), "5 numbers in tvec");
  EXPECT_FALSE(ParseCalibration(std::string(kLens) + "rvec: [0, 0, 0]\ntvec: [0, 0, 0]\n", "").has_pose);
  ExpectRefused(Sample() + "tvec: [ 0, 1, 4 ]\n", "tvec more than once");
}

TEST_F(CameraFileTest, ReadsTheMirror) {
  EXPECT_FALSE(Read(Sample()).mirrored);
  for (const char* yes : {"1", "true"}) EXPECT_TRUE(Read(Written(Read(Sample() + "mirrored: " + yes + "\n"))).mirrored);
  for (const char* no : {"0", "false"}) EXPECT_FALSE(Read(Sample() + "mirrored: " + no + "\n").mirrored);
  for (const char* odd : {"2", "left"}) ExpectRefused(Sample() + "mirrored: " + odd + "\n", "give 0 or 1");
}

TEST_F(CameraFileTest, ConvertsAFisheyeAndKeepsItsPose) {
  const Camera plain = Read(Sample());
  for (const char* mark : {"fisheye_model: 1\n", "distortion_model: equidistant\n", "distortion_model: fisheye\n"}) {
    for (const char* fifth : {"", ", 0"}) {
      const Camera camera = Read(Replaced("-0.08, 0.01, 0., 0., 0.002", std::string("0, 0, 0, 0") + fifth) + mark);
      EXPECT_NEAR(camera.Project({std::tan(0.6), 0, 1}).x(), 646 + 900 * 0.6, 0.05);
      EXPECT_EQ(camera.PositionOnStage(), plain.PositionOnStage());
    }
    ExpectRefused(Sample() + mark, "give 4 for the fisheye");
  }
  EXPECT_EQ(Written(Read(Sample() + "fisheye_model: 0\ndistortion_model: plumb_bob\n")), Written(plain));
  ExpectRefused(Sample() + "distortion_model: kb8\n", "\"kb8\", which is not supported");
}

TEST_F(CameraFileTest, ReadsWhatEditorsAndPeopleMakeOfIt) {
  const std::string expected = Written(Read(Sample()));
  for (const std::string& text :
       {Replaced("\n", "\r"), Replaced("   ", "\t"), Replaced(": ", ":\t"), Replaced("\n", "\t\n"),
        Replaced(" ", "\u00a0"), Replaced("-0.08", "\u22120.08"), Replaced("1280", "\"1280\""),
        Replaced("646.", "'646.0'"), Replaced("901.", "+9.01E2"), Replaced(": 720", ":720"),
        "  " + Replaced("\n", "\n  "), Replaced("[ 0.5, 1.5, 5. ]", "\n- 0.5\n- 1.5\n- 5"),
        Replaced("[ 0.5, 1.5, 5. ]", "[[0.5], [1.5], [5]]"),
        Replaced("tvec: [ 0.5, 1.5, 5. ]", "t: &t [.5, 1.5, 5]\ntvec: *t"),
        Sample() + "corner: { x:167, y:49 }\nerror: .Nan\n"}) {
    EXPECT_EQ(Written(Read(text)), expected) << text;
  }
}

TEST_F(CameraFileTest, TellsALensFromAPlacedCamera) {
  EXPECT_TRUE(ReadCalibration(scratch_.Write("placed.yml", Sample())).has_pose);
  const Calibration lens = ReadCalibration(scratch_.Write("lens.yml", kLens));
  EXPECT_FALSE(lens.has_pose);
  EXPECT_EQ(lens.note, "");
}

TEST_F(CameraFileTest, KeepsACamerasUncertainty) {
  Camera camera = Read(Sample());
  camera.covariance = 0.01 * CameraCovariance::Identity();
  EXPECT_EQ(Read(Written(camera)).covariance, camera.covariance);
  (*camera.covariance)(2, 2) = -1;
  ExpectRefused(Written(camera), "impossible camera_covariance");
}

TEST_F(CameraFileTest, KeepsALensAndItsUncertaintyAtAnyResolution) {
  LensModel lens = ReadLens(scratch_.Write("foreign.yml", kLens));
  EXPECT_FALSE(lens.knows_handedness);
  lens.covariance = 81 * Eigen::MatrixXd::Identity(LensModel::kParameters, LensModel::kParameters);
  std::ostringstream text;
  WriteLens(lens, {{"note", 1}}, text);
  EXPECT_FALSE(ParseCalibration(text.str(), "").has_pose);

  const LensModel again = ReadLens(scratch_.Write("lens.yml", text.str()));
  EXPECT_TRUE(again.knows_handedness);
  EXPECT_EQ(again.For({640, 360}, false)->camera.fx, 450);
  EXPECT_DOUBLE_EQ(again.For({640, 360}, false)->FocalUncertainty(), 0.01);
  EXPECT_FALSE(again.For({640, 480}, false));
}

TEST_F(CameraFileTest, NamesTheLineAndTheCause) {
  ExpectRefused(Replaced("   dt", "\tdt"), "line 8, is indented with a tab");
  ExpectRefused(Replaced("   rows", "\trows"), "line 6, is indented with a tab");
  ExpectRefused(Replaced("356.", "356 px"), "line 10, has NaN, infinity or text in camera_matrix (\"356 px\")");
  ExpectRefused(Replaced("1280", "1\u00a0280"), "line 3, has NaN, infinity or text in image_width");
  ExpectRefused(Replaced("image_width", "  image_width"), "line 4, is not valid YAML");
  ExpectRefused(Replaced("rvec:", "note: \"open\nrvec:"), "not valid YAML");
  ExpectRefused("```yaml\n" + Sample() + "```\n", "lines of ```");
  ExpectRefused(Sample() + "mirrored 1\n", "line 18, is not valid YAML");
  ExpectRefused(Replaced("rvec:", "mirrored 1\nrvec:"), "not valid YAML");
}

TEST_F(CameraFileTest, RefusesWhatWouldCrashOrHangAParser) {
  std::string doubling = "a0: &a0 [1, 1]\n";
  for (int i = 0; i < 30; ++i) doubling += fmt::format("a{1}: &a{1} [*a{0}, *a{0}]\n", i, i + 1);
  ExpectRefused(doubling, "aliases");
  ExpectRefused("a: &a [*a]\n", "alias");
  ExpectRefused(",", "not valid");
  ExpectRefused("[a" + Repeated(".1", 100'000) + "]\n", "nesting");
  ExpectRefused("a = " + Repeated("[", 100'000), "not valid TOML");
  for (const char* level : {"[", "{a: ", "- ", "a: ", "[\"]\","}) {
    ExpectRefused(Sample() + "deep:\n " + Repeated(level, 100'000), "nesting");
  }
  ExpectRefused(Sample() + "deep: " + Repeated("[", 3900), "nesting");
  ExpectRefused(Sample() + Repeated("# padding\n", 200'000), "larger than");
  ExpectRefused(Sample() + "...\n- 1\n", "not valid");
  ExpectRefused(Sample() + "blob: !!binary |\n   ICAgICAgICAgICAgICAgICAgICAgICAgICAg\n", "base64");
  ExpectRefused("<?xml version=\"1.0\"?><opencv_storage a=", "XML");
  ExpectRefused(std::string_view("%\0Y\0A\0M\0L\0", 10), "UTF-8");
}

TEST_F(CameraFileTest, MutatedFilesAreReadOrRefused) { ExpectMutationsReadOrRefused(Sample(), "", 3000); }

TEST(SharedCameraTest, TheTakesCamerasStandOnTheStageAndSeeIt) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes");
  for (const char* take : {"walk", "jumps", "climb", "glide", "cartwheel", "keyed", "clutter", "duet", "real-beam-1",
                           "real-beam-3", "real-walk", "real-room", "real-sit"}) {
    const Camera camera = ReadCalibration(SharedPath("takes") / take / "camera.yml").camera;
    EXPECT_GT(camera.PositionOnStage().y(), 0) << take;
    EXPECT_GT(camera.camera_from_stage.translation.z(), 1) << take;
  }
}

}  // namespace
}  // namespace driftless
