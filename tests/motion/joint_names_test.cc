#include "motion/joint_names.h"

#include "tests/motion/sample_clips.h"

namespace driftless {
namespace {

struct Vendor {
  const char* name;
  const char* left;  // What '@' stands for in `arm` and `leg`.
  const char* right;
  const char* trunk;  // Holds ARMS and LEGS.
  const char* arm;
  const char* leg;
  const char* expected;  // Hips, neck, head, then the left arm and leg.
};

constexpr Vendor kVendors[] = {
    {"Mixamo", "mixamorig:Left", "mixamorig:Right",
     "mixamorig:Hips(mixamorig:Spine(mixamorig:Neck(mixamorig:Head(mixamorig:HeadTop_End)),ARMS),LEGS)",
     "@Shoulder(@Arm(@ForeArm(@Hand(@HandIndex1))))", "@UpLeg(@Leg(@Foot(@ToeBase(@Toe_End))))",
     "mixamorig:Hips,mixamorig:Neck,mixamorig:Head,@Arm,@ForeArm,@Hand,@UpLeg,@Leg,@Foot,@ToeBase"},
    {"ActorPrefix", "Carl_Left", "Carl_Right",
     "Reference(Carl_Hips(LEGS,Carl_Spine(Carl_Neck(Carl_Neck1(Carl_Head)),ARMS)))",
     "@Shoulder(@Arm(@ArmRoll(@ForeArm(@ForeArmRoll(@Hand)))))", "@UpLeg(@UpLegRoll(@Leg(@Foot)))",
     "Carl_Hips,Carl_Neck,Carl_Head,@Arm,@ForeArm,@Hand,@UpLeg,@Leg,@Foot,-"},
    {"Xsens", "Left", "Right", "Hips(Chest(Neck(Head),ARMS),LEGS)", "@Collar(@Shoulder(@Elbow(@Wrist)))",
     "@Hip(@Knee(@Ankle(@Toe)))", "Hips,Neck,Head,@Shoulder,@Elbow,@Wrist,@Hip,@Knee,@Ankle,@Toe"},
    {"Mocopi", "l_", "r_", "root(torso_1(neck_1(neck_2(head)),ARMS),LEGS)", "@shoulder(@up_arm(@low_arm(@hand)))",
     "@up_leg(@low_leg(@foot(@toes)))", "root,neck_1,head,@up_arm,@low_arm,@hand,@up_leg,@low_leg,@foot,@toes"},
    {"Rokoko", "Left", "Right", "Root(Hips(Spine1(Neck(Head(HeadTip)),ARMS),LEGS))", "@Shoulder(@Arm(@ForeArm(@Hand)))",
     "@Thigh(@Shin(@Foot(@Toe(@ToeTip))))", "Hips,Neck,Head,@Arm,@ForeArm,@Hand,@Thigh,@Shin,@Foot,@Toe"},
    {"Cmu", "l", "r", "root(LEGS,lowerback(thorax(lowerneck(upperneck(head)),ARMS)))",
     "@clavicle(@humerus(@radius(@wrist(@hand))))", "@hipjoint(@femur(@tibia(@foot(@toes))))",
     "root,lowerneck,head,@humerus,@radius,@wrist,@femur,@tibia,@foot,@toes"},
    {"Unreal", "_l", "_r", "root(ik_foot_l,ik_hand_r,pelvis(spine_01(ARMS,neck_01(head)),LEGS))",
     "clavicle@(upperarm@(upperarm_twist_01@,lowerarm@(hand@)))", "thigh@(calf@(calf_twist_01@,foot@(ball@)))",
     "pelvis,neck_01,head,upperarm@,lowerarm@,hand@,thigh@,calf@,foot@,ball@"},
    {"UnityWithoutNeck", "left", "right", "hips(spine(head(leftEye),ARMS),LEGS)",
     "@Shoulder(@UpperArm(@LowerArm(@Hand)))", "@UpperLeg(@LowerLeg(@Foot(@Toes)))",
     "hips,-,head,@UpperArm,@LowerArm,@Hand,@UpperLeg,@LowerLeg,@Foot,@Toes"},
    {"Vroid", "J_Bip_L_", "J_Bip_R_", "Root(J_Bip_C_Hips(J_Bip_C_Spine(J_Bip_C_Neck(J_Bip_C_Head),ARMS),LEGS))",
     "@Shoulder(@UpperArm(@LowerArm(@Hand)))", "@UpperLeg(@LowerLeg(@Foot(@ToeBase)))",
     "J_Bip_C_Hips,J_Bip_C_Neck,J_Bip_C_Head,@UpperArm,@LowerArm,@Hand,@UpperLeg,@LowerLeg,@Foot,@ToeBase"},
    {"Biped", "Bip01 L ", "Bip01 R ",
     "Bip01(Bip01 Pelvis(Bip01 Spine(LEGS,Bip01 Spine1(Bip01 Neck(ARMS,Bip01 Head)))))",
     "@Clavicle(@UpperArm(@Forearm(@Hand)))", "@Thigh(@Calf(@Foot(@Toe0)))",
     "Bip01 Pelvis,Bip01 Neck,Bip01 Head,@UpperArm,@Forearm,@Hand,@Thigh,@Calf,@Foot,@Toe0"},
    {"Blender", ".L", ".R", "spine(pelvis.L,pelvis.R,LEGS,chest(neck(head),ARMS))",
     "shoulder@(upper_arm@(forearm@(hand@)))", "thigh@(shin@(foot@(heel.02@,toe@)))",
     "spine,neck,head,upper_arm@,forearm@,hand@,thigh@,shin@,foot@,toe@"},
    {"Smpl", "LEFT_", "RIGHT_", "PELVIS(LEGS,SPINE1(NECK(HEAD),ARMS))", "@COLLAR(@SHOULDER(@ELBOW(@WRIST(@HAND))))",
     "@HIP(@KNEE(@ANKLE(@FOOT)))", "PELVIS,NECK,HEAD,@SHOULDER,@ELBOW,@WRIST,@HIP,@KNEE,@ANKLE,@FOOT"},
    {"DazWithPelvisUnderHip", "l", "r", "hip(pelvis(LEGS),abdomen(neckLower(neckUpper(head)),ARMS))",
     "@Collar(@ShldrBend(@ShldrTwist(@ForearmBend(@Hand))))", "@ThighBend(@ThighTwist(@Shin(@Foot(@Toe))))",
     "hip,neckLower,head,@ShldrBend,@ForearmBend,@Hand,@ThighBend,@Shin,@Foot,@Toe"},
};

class VendorNamesTest : public testing::TestWithParam<Vendor> {};

TEST_P(VendorNamesTest, AreRecognised) {
  using enum Role;
  const Vendor& vendor = GetParam();
  const auto both = [&](const char* limb) {
    return ReplaceAll(limb, "@", vendor.right) + "," + ReplaceAll(limb, "@", vendor.left);
  };
  const Skeleton skeleton =
      SkeletonFromOutline(ReplaceAll(ReplaceAll(vendor.trunk, "ARMS", both(vendor.arm)), "LEGS", both(vendor.leg)));
  const Humanoid humanoid = RecognizeRoles(skeleton);
  const auto names = [&](std::initializer_list<Role> roles) {
    std::string list;
    for (const Role role : roles) list += (humanoid.Has(role) ? skeleton.joints[humanoid[role]].name : "-") + ",";
    return list.substr(0, list.size() - 1);
  };
  EXPECT_EQ(names({kHips, kNeck, kHead, kLeftUpperArm, kLeftLowerArm, kLeftHand, kLeftUpperLeg, kLeftLowerLeg,
                   kLeftFoot, kLeftToes}),
            ReplaceAll(vendor.expected, "@", vendor.left));
  EXPECT_EQ(names({kHips, kNeck, kHead, kRightUpperArm, kRightLowerArm, kRightHand, kRightUpperLeg, kRightLowerLeg,
                   kRightFoot, kRightToes}),
            ReplaceAll(vendor.expected, "@", vendor.right));
}

INSTANTIATE_TEST_SUITE_P(All, VendorNamesTest, testing::ValuesIn(kVendors),
                         [](const auto& vendor) { return vendor.param.name; });

TEST(JointNamesTest, ACollarBoneDoesNotStandInForAnUnknownUpperArm) {
  const Humanoid humanoid = RecognizeRoles(SkeletonFromOutline("Hips(LeftShoulder(Bras(LeftForeArm(LeftHand))))"));
  EXPECT_FALSE(humanoid.Has(Role::kLeftUpperArm));
  EXPECT_EQ(humanoid[Role::kLeftHand], 4);
}

TEST(JointNamesTest, AJointInTheWrongPlaceGetsNoRole) {
  Skeleton skeleton = PersonSkeleton();
  skeleton.joints[JointNamed(skeleton, "LeftFoot")].parent = 0;
  EXPECT_THAT(MissingRoles(RecognizeRoles(skeleton)), testing::ElementsAre(Role::kLeftFoot));
}

}  // namespace
}  // namespace driftless
