#include "formats/import/joint_map.h"

#include <sstream>

#include "motion/joint_names.h"
#include "tests/motion/sample_clips.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

Humanoid Parse(const std::string& text, const Skeleton& skeleton = PersonSkeleton()) {
  std::istringstream stream(text);
  return ReadJointMap(stream, "map.txt", skeleton);
}

TEST(JointMapTest, ReadsEntriesAsPeopleTypeThem) {
  const Humanoid humanoid =
      Parse("\xEF\xBB\xBF# Our rig\r\n\r\nhips=Bone#1\r\n\tLeft Upper Arm = \"Bras G\"  # quoted\r\nleftHand = Main G",
            SkeletonFromOutline("Bone#1(Bras G(Main G))"));
  EXPECT_EQ(humanoid[Role::kHips], 0);
  EXPECT_EQ(humanoid[Role::kLeftUpperArm], 1);
  EXPECT_EQ(humanoid[Role::kLeftHand], 2);
  EXPECT_FALSE(humanoid.Has(Role::kHead));
}

TEST(JointMapTest, CompletesAndOverridesTheNames) {
  Skeleton skeleton = PersonSkeleton();
  skeleton.joints[JointNamed(skeleton, "LeftLeg")].name = "Genou";
  const ScratchFolder scratch;
  const Humanoid humanoid = FindRoles(skeleton, scratch.Write("map.txt", "left_lower_leg = Genou\nneck = Spine\n"));
  EXPECT_THAT(MissingRoles(humanoid), testing::IsEmpty());
  EXPECT_EQ(humanoid[Role::kLeftLowerLeg], JointNamed(skeleton, "Genou"));
  EXPECT_EQ(humanoid[Role::kNeck], JointNamed(skeleton, "Spine"));
}

TEST(JointMapTest, NamesTheLineAndCauseOfAFault) {
  for (const auto& [line, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"head: Head", "role = JointName"},
           {"tail = Head", "hips, neck, head"},
           {"head = Kopf", "no joint \"Kopf\""},
           {"left_foot = RightFoot", "given twice"},
           {"right_foot = LeftFoot", "cannot be right_foot"},
           {"left_lower_leg = RightLeg", "while \"LeftFoot\" is left_foot"},
       }) {
    const std::string text = "left_foot = LeftFoot\n" + line;
    EXPECT_THAT([&] { Parse(text); }, IsRefusedWith("map.txt, line 2", cause));
  }
  EXPECT_THAT([] { Parse("# head = Head"); }, IsRefusedWith("no entry"));
  EXPECT_THAT([] { Parse("head = B", SkeletonFromOutline("A(B,B)")); }, IsRefusedWith("2 joints are named"));
}

TEST(JointMapTest, DamagedTextIsRefusedOrFitsTheHierarchy) {
  const Skeleton skeleton = PersonSkeleton();
  std::mt19937 random(3);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const std::string text =
        Mutate("# Map\nhips = Hips\nleft_lower_leg = LeftLeg # knee\nright_hand = RightHand\n", random);
    try {
      const Humanoid humanoid = RecognizeRoles(skeleton, Parse(text, skeleton));
      ++accepted;
      for (const Role role : kAllRoles) {
        ASSERT_FALSE(humanoid.Has(role) && FindConflict(skeleton, humanoid, role, humanoid[role])) << text;
      }
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::StartsWith("map.txt, line "));
    }
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace driftless
