#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>
#include <random>

#include "base/error.h"
#include "formats/fbx/budget.h"
#include "tests/formats/fbx/sample_files.h"
#include "tests/formats/fbx/sample_version6.h"

namespace driftless {
namespace {

using testing::HasSubstr;

std::vector<std::string> FormsOfSample() {
  const std::string text = SampleCharacter().Text();
  const FbxRecord records = ReadFbxBytes(text).records;
  return {text, AsBinaryFbx(records, 7400, false), AsBinaryFbx(records, 7500, true)};
}

// What is not refused keeps the promises of a SceneGraph. False if it is refused.
bool ExpectRefusedOrSound(const std::string& bytes) try {
  const FbxFile file = ReadFbxBytes(bytes);
  const Animation take = ListTakes(file).empty() ? Animation{.frame_count = 1} : ReadTake(file, 0);
  for (int node = 0; node < std::ssize(file.scene.nodes); ++node) {
    if (file.scene.nodes[node].mesh < 0) continue;
    for (const Eigen::Vector3d& vertex : VerticesOnStage(file.scene, take, take.frame_count - 1, node))
      EXPECT_TRUE(vertex.allFinite());
    for (const Surface& surface : file.scene.meshes[file.scene.nodes[node].mesh].surfaces)
      EXPECT_LT(std::ranges::max(surface.corners), surface.positions.size());
  }
  return true;
} catch (const InputError&) {
  return false;
}

TEST(FbxDamageTest, AFileThatIsCutAnywhereSaysSo) {
  for (const std::string& bytes : FormsOfSample()) {
    for (std::size_t size = 5; size + 1 < bytes.size(); size += 13)
      ASSERT_EQ(RefusalOf(bytes.substr(0, size)), "it is cut short") << size;
  }
}

TEST(FbxDamageTest, ChangedBytesAreRefusedOrGiveASoundScene) {
  std::mt19937 random(7);
  const std::vector<std::string> words = {"-1",         "0", "1e300", "nan", "-1.#IND", "9223372036854775807",
                                          "4294967295", "}", "\""};
  std::vector<std::string> forms = FormsOfSample();
  forms.emplace_back(kSampleOfVersion6);
  for (const std::string& whole : forms) {
    int read = 0;
    for (int trial = 0; trial < 400; ++trial) {
      std::string bytes = whole;
      for (int change = 0; change <= trial % 3; ++change) {
        const std::size_t at = random() % bytes.size(), digit = bytes.find_first_of("0123456789", at);
        if (whole[0] == ';' && digit != std::string::npos)
          bytes.replace(digit, 1, words[random() % words.size()]);
        else
          bytes[at] = static_cast<char>(random());
      }
      read += ExpectRefusedOrSound(bytes) ? 1 : 0;
    }
    EXPECT_THAT(read, testing::AllOf(testing::Gt(20), testing::Lt(390)));
  }
}

TEST(FbxDamageTest, EachFaultHasItsCause) {
  const std::string text = SampleCharacter().Text();
  for (const auto& [right, wrong, cause] : {std::tuple("FBXVersion: 7400", "FBXVersion: 5000", "version 5.0"),
                                            {"UV: *4", "UV: *3", "longer than it claims in line"},
                                            {"UV: *4", "UV: *4000000000", "a list of more than"},
                                            {"0,1,2,-4", "0,1,9,-4", "a corner that its mesh lacks"},
                                            {"0,90,20", "0,nan,20", "not a number"},
                                            {"C: \"OO\",1,0", "C: \"OO\",1,2", "nested more than"},
                                            {"eHl6", "e!l6", "base 64"}})
    EXPECT_THAT(RefusalOf(boost::replace_first_copy(text, right, wrong)), HasSubstr(cause));
  std::string through_editor = FormsOfSample()[1];
  std::ranges::replace(through_editor, '\0', ' ');
  EXPECT_THAT(RefusalOf(through_editor), HasSubstr("as text"));
  EXPECT_EQ(RefusalOf(""), "it is empty");
  EXPECT_EQ(RefusalOf("HIERARCHY"), "it is not an FBX file");
}

TEST(FbxDamageTest, DeepRecordsAreRefused) {
  FbxRecord root;
  std::string text = "; FBX\n";
  for (FbxRecord* inner = &root; text.size() < 1000; text += "A: {")
    inner = &inner->children.emplace_back(FbxRecord{"A"});
  EXPECT_THAT(RefusalOf(text), HasSubstr("nested more than 32 deep"));
  EXPECT_THAT(RefusalOf(AsBinaryFbx(root, 7400, false)), HasSubstr("nested more than 32 deep"));
}

TEST(FbxDamageTest, ASmallFileCannotAskForMuch) {
  const FbxRecord zeros{"Zeros", {std::vector<double>(kLongestFbxArray / 4)}};
  EXPECT_THAT(RefusalOf(AsBinaryFbx({.children = std::vector(6, zeros)}, 7400, true)),
              HasSubstr("unpacks to more than"));

  SampleFbx endless;
  endless.Take("Endless", 0, 5e6);
  endless.Animate(endless.Model("Hips"), "Lcl Translation", {{{0, 0}, {5e6, 1}}});
  EXPECT_THAT(RefusalOf(endless.Text()), HasSubstr("has 5000001 frames"));

  for (const bool differ : {false, true}) {
    SampleFbx crowd;
    const int geometry = crowd.Geometry(crowd.Model("First"), List("Vertices", std::vector<double>(30000)));
    for (int copy = 0; copy < 3000; ++copy)
      crowd.Connect(geometry, crowd.Model("Copy", 0, differ ? Entry("GeometricTranslation", {1.0 * copy, 0, 0}) : ""));
    EXPECT_EQ(RefusalOf(crowd.Text()).starts_with("it unpacks to more than"), differ);
  }
}

}  // namespace
}  // namespace driftless
