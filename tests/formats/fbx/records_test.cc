#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "formats/fbx/model_transform.h"
#include "tests/formats/fbx/sample_files.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

using namespace std::string_literals;

// In the binary form's letters.
std::string TypesOf(const FbxRecord& record) {
  std::string types;
  for (const FbxValue& value : record.values) types += "CYILFDSRbilfd"[value.index()];
  return types;
}

TEST(FbxRecordsTest, TextGetsTheTypesAndSpellingOfBinary) {
  const FbxFile file = ReadFbxBytes(SampleCharacter().Text());
  const FbxObjects objects(file.records);
  const FbxRecord &hips = *objects.All("Model")[0], &curve = *objects.All("AnimationCurve")[0];
  EXPECT_EQ(TypesOf(hips), "LSS");
  EXPECT_EQ(FbxText(hips, 1), "Hips\0\1Model"s);
  EXPECT_EQ(TypesOf(ChildOf(hips, "Version")) + TypesOf(ChildOf(hips, "Shading")), "IC");
  EXPECT_EQ(TypesOf(*objects.Properties(hips).Find("Lcl Scaling")), "SSSSDDD");
  EXPECT_EQ(TypesOf(*objects.Properties(hips).Find("TCHour")), "SSSSI");
  EXPECT_EQ(TypesOf(*objects.Properties(*objects.All("AnimationStack")[0]).Find("LocalStart")), "SSSSL");
  EXPECT_EQ(TypesOf(ChildOf(file.records, "Connections").children[0]), "SLL");
  std::string types;
  for (const FbxRecord& child : curve.children) types += TypesOf(child);
  EXPECT_EQ(types, "DIlfifi");
  EXPECT_EQ(FbxArray<double>(ChildOf(curve, "KeyAttrDataFloat"))[0], 1.5);
  EXPECT_EQ(std::get<FbxBytes>(ChildOf(*objects.All("Video")[0], "Content").values.at(0)).bytes, "\0\1\2\xFFxyz"s);
}

TEST(FbxRecordsTest, EveryFormOfAFileGivesTheSameRecords) {
  const std::string text = SampleCharacter().Text();
  const FbxRecord records = ReadFbxBytes(text).records;
  const ScratchFolder folder;
  for (const std::string& form :
       {"\xEF\xBB\xBF" + boost::replace_all_copy(text, "\n", "\r\n"), boost::replace_all_copy(text, ",1", ",\n1"),
        boost::replace_all_copy(text, ",0", "\n\t,0"), text.substr(text.find('\n')),
        boost::replace_all_copy(text, "{\n", "{ ; a \"remark\" }\n"), AsBinaryFbx(records, 7400, false),
        AsBinaryFbx(records, 7400, true), AsBinaryFbx(records, 7700, true)}) {
    EXPECT_TRUE(IsFbx(folder.Write("any name", form)));
    EXPECT_EQ(AsBinaryFbx(ReadFbxBytes(form).records, 7400, false), AsBinaryFbx(records, 7400, false));
  }
  EXPECT_FALSE(IsFbx(folder.Write("walk.fbx", "HIERARCHY\nROOT Hips\n")));
  EXPECT_FALSE(IsFbx(folder.path()));
}

TEST(FbxRecordsTest, NamesComeOutAsUtf8) {
  SampleFbx fbx;
  for (const char* name : {"H\xFC"
                           "fte",
                           "腰", "rig::a &quot;b&quot; & c;"})
    fbx.Model(name);
  const SceneGraph scene = ReadFbxBytes(fbx.Text()).scene;
  EXPECT_EQ(scene.nodes[0].name, "Hüfte");
  EXPECT_EQ(scene.nodes[1].name, "腰");
  EXPECT_EQ(scene.nodes[2].name, "rig::a \"b\" & c;");
}

TEST(FbxRecordsTest, TemplatesGiveDefaultsAndSettingsGiveAxes) {
  SampleFbx fbx;
  fbx.model_defaults = Entry("Lcl Translation", {1, 2, 3});
  fbx.settings = Flag("UpAxis", 2) + Flag("FrontAxis", 0) + Flag("FrontAxisSign", -1) + Flag("CoordAxis", 1) +
                 Entry("UnitScaleFactor", 2.54);
  fbx.Model("Hips");
  const SceneGraph scene = ReadFbxBytes(fbx.Text()).scene;
  EXPECT_TRUE(StageFromNodes(scene, {}, 0)[0].translation().isApprox(0.0254 * Eigen::Vector3d(2, 3, -1)));
}

TEST(FbxRecordsTest, APoseLeadsBackToItsValues) {
  const LclValues values{{1, 2, 3}, {200, -40, 370}, {2, 3, 4}};
  for (int order = 0; order < 6; ++order) {
    SampleFbx fbx;
    std::string entries = Flag("RotationOrder", order) + Flag("RotationActive", 1);
    for (const char* name :
         {"PreRotation", "PostRotation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"})
      entries += Entry(name, {static_cast<double>(entries.size()), 20, -30});
    fbx.Model("Hips", 0, entries);
    const FbxFile file = ReadFbxBytes(fbx.Text());
    const ModelTransform model = ModelTransform::Of(FbxProperties(ChildOf(file.records, "Objects").children[0]));
    const LclValues back = model.Values(model.Pose(values), values.degrees + Eigen::Vector3d(9, -9, 9));
    EXPECT_TRUE(back.translation.isApprox(values.translation, 1e-9) && back.degrees.isApprox(values.degrees, 1e-9))
        << order;
    EXPECT_TRUE(file.scene.nodes[0].neutral.isApprox(model.Pose({}).rotation));
  }
}

}  // namespace
}  // namespace driftless
