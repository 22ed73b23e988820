// Characters, FBX, game clips and folders of them, through the program.

#include "formats/import/suit_file.h"
#include "motion/edit/cycle.h"
#include "motion/edit/edited_motion.h"
#include "motion/feet/foot_lock.h"
#include "motion/figure.h"
#include "tests/formats/fbx_writer/scene_readers.h"
#include "tests/motion/edit/sample_motions.h"
#include "tests/processing/take_fixture.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;

class Delivering : public TakeFixture {
 protected:
  static ProgramRun RunEdit(Words words) {
    words.insert(words.begin(), {DRIFTLESS_PROGRAM, "edit"});
    return RunProgram(words);
  }
  fs::path Edited(Words words, const std::string& name) const {
    words.insert(words.end(), {"--out", results_ / name});
    const ProgramRun run = RunEdit(words);
    EXPECT_EQ(run.exit_code, 0) << run.err;
    return results_ / name;
  }

  std::string WithRestFrame(const SuitRecording& body, const std::string& name) const {
    EditedMotion motion{body};
    AddRestFrame(motion);
    return take_.Write(name, BvhText(motion.body.clip));
  }

  const std::string stride_ = WithRestFrame(Striding(PersonSkeleton(), 4), "stride.bvh");
};

double LowestVertex(const SeenScene& seen, int frame) {
  double lowest = HUGE_VAL;
  for (const auto& [name, mesh] : seen.meshes) {
    for (const Eigen::Vector3d& vertex : mesh.vertices.at(frame)) lowest = std::min(lowest, vertex.y());
  }
  return lowest;
}

// The BVH of the same call has every joint.
void ExpectSameJoints(const SeenScene& seen, const Clip& in_metres) {
  ASSERT_GE(in_metres.frame_count(), seen.times_s.size());
  const int rest_frames = in_metres.frame_count() - static_cast<int>(seen.times_s.size());
  for (int frame = 0; frame < std::ssize(seen.times_s); frame += 9) {
    for (const Joint& joint : in_metres.skeleton().joints)
      ASSERT_THAT(seen.nodes.at(joint.name)[frame],
                  IsWithin(0.001, WorldPosition(in_metres, rest_frames + frame, joint.name)))
          << joint.name;
  }
}

TEST_F(Delivering, EachSharedCharacterWalksOnItsOwnSoles) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("rigs");
  const fs::path plain = SharedPath("rigs/plain.bvh");
  const SuitRecording source = LoadSuitRecording(plain);
  const Footings footings = FindFootings(source.clip, source);
  std::vector<fs::path> files;
  std::vector<SuitRecording> skeletons;
  for (const std::string name : {"mannequiny.glb", "saved-mid-pose.glb", "centimetre-rig.glb", "avatar.fbx"}) {
    const Words call = {plain, "--retarget", SharedPath("rigs") / name};
    skeletons.push_back(LoadSuitRecording(Edited(call, name + ".bvh")));
    for (const char* extension : {".glb", ".fbx"}) files.push_back(Edited(call, name + extension));
  }
  const auto travel_in_legs = [](const SuitRecording& of) {
    return (PlaceOf(of, 60, Role::kHips) - PlaceOf(of, 0, Role::kHips)).norm() /
           Figure(of.clip.skeleton(), of.humanoid, of.standing_pose).LegLength();
  };
  const std::vector<SeenScene> seen = SeeInBlender(files, 6);
  for (std::size_t file = 0; file < files.size(); ++file) {
    SCOPED_TRACE(files[file].filename());
    const SuitRecording& skeleton = skeletons[file / 2];
    ExpectSameJoints(seen[file], skeleton.clip);
    EXPECT_NEAR(travel_in_legs(skeleton) / travel_in_legs(source), 1, 0.02);
    EXPECT_LT(Skate(skeleton, source), Skate(source, source) + 0.01);
    EXPECT_EQ(seen[file].meshes.size(), file < 6 ? 1 : 9);
    if (file < 6) {
      EXPECT_LT(WorstMiss(skeleton.clip, skeletons[0].clip), 0.001);
    }
    for (int frame = 0; frame < source.clip.frame_count(); frame += 6) {
      const bool rests = std::max(footings[0][frame].rest, footings[1][frame].rest) > 0.7;
      EXPECT_THAT(LowestVertex(seen[file], frame),
                  testing::AllOf(testing::Gt(-0.005), testing::Lt(rests ? 0.01 : 0.05)))
          << frame;
    }
  }
}

TEST_F(Delivering, OtherAxesGiveThePlainMotion) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("rigs");
  const fs::path plain = SharedPath("rigs/plain.bvh"), along_x = SharedPath("rigs/bones-along-x.bvh");
  const Clip right = LoadSuitRecording(plain).clip;
  for (const Words& call :
       {Words{SharedPath("rigs/z-up-motion.bvh")}, {along_x, "--retarget", plain}, {plain, "--retarget", along_x}}) {
    const Clip clip = LoadSuitRecording(Edited(call, "edited.bvh")).clip;
    ASSERT_EQ(clip.frame_count(), right.frame_count());
    for (int frame = 0; frame < right.frame_count(); frame += 3) {
      for (const Joint& joint : right.skeleton().joints)
        ASSERT_THAT(WorldPosition(clip, frame, joint.name), IsWithin(0.002, WorldPosition(right, frame, joint.name)))
            << call[0];
    }
  }
}

TEST_F(Delivering, AMixamoMotionKeepsItsOwnRig) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("rigs");
  const fs::path mixamo = SharedPath("rigs/stop-walking.fbx");
  const SuitRecording read = LoadSuitRecording(mixamo);
  EXPECT_EQ(read.clip.frame_count(), 91);
  EXPECT_TRUE(Figure(read.clip.skeleton(), read.humanoid, ZeroPose(read.clip.skeleton())).IsSymmetric());
  for (const SeenScene& seen : SeeInThree({mixamo, Edited({mixamo}, "again.fbx"), Edited({mixamo}, "again.glb")}))
    ExpectSameJoints(seen, read.clip);
}

TEST_F(Delivering, ALoopIsOnlyTheCycleAndStaysClosed) {
  const std::string other = Edited({stride_, "--trim", ":0"}, "other.glb");
  for (const Words& later : {Words{},
                             {"--rate", "23.976"},
                             {"--retarget", other, "--root-motion", "--cartoon", "1", "--rate", "25"},
                             {"--mirror", "--straighten", "--to-origin", "--in-place"}}) {
    Words call = {stride_, "--loop", "1"};
    call.insert(call.end(), later.begin(), later.end());
    const SuitRecording loop = LoadSuitRecording(Edited(call, "loop.bvh"));
    EXPECT_EQ(loop.first_motion_frame, 0);
    EXPECT_TRUE(StepOfLoop(loop).has_value()) << testing::PrintToString(later);
  }
  EXPECT_EQ(LoadSuitRecording(Edited({stride_, "--in-place"}, "kept.bvh")).first_motion_frame, 1);
  EXPECT_EQ(LoadSuitRecording(Edited({stride_, "--drop-rest"}, "dropped.bvh")).clip.frame_count(), 241);

  const std::string bow =
      WithRestFrame(Animate(PersonSkeleton(), 3,
                            [](double time_s, Pose& pose) { pose[1].rotation = RotationBy({0.3 + time_s, 0, 0}); }),
                    "bow.bvh");
  EXPECT_THAT(RunEdit({bow, "--loop", "1", "--out", out()}).out, testing::HasSubstr("the seam will show"));
  EXPECT_THAT(RunEdit({stride_, "--loop", "1", "--out", out()}).out, testing::Not(testing::HasSubstr("Warning")));
}

TEST_F(Delivering, AFolderIsEditedFileByFile) {
  const std::string hero = take_ / "hero.fbx";
  fs::rename(Edited({stride_, "--trim", ":0"}, "hero.fbx"), hero);
  fs::rename(Edited({stride_}, "stride.fbx"), take_ / "stride.fbx");
  take_.Write("cut.bvh", "HIERARCHY\nROOT");
  const Words call = {take_.path(), "--retarget", hero, "--in-place", "--out", results_ / "clips"};
  for (int again = 0; again < 2; ++again) {
    const ProgramRun run = RunEdit(call);
    EXPECT_EQ(run.exit_code, 1);
    EXPECT_THAT(run.out, testing::HasSubstr("2 done, 0 skipped, 1 failed"));
  }
  for (const char* name : {"stride.fbx", "stride~2.fbx"}) {
    const SuitRecording clip = LoadSuitRecording(results_ / "clips" / name);
    EXPECT_THAT(PlaceOf(clip, 240, Role::kHips), IsWithin(0.1, PlaceOf(clip, 0, Role::kHips)));
  }
  results_.Write("stride.trc", "theirs");
  EXPECT_EQ(RunEdit({stride_, "--format", "trc", "--out", results_.path()}).exit_code, 1);
  EXPECT_EQ(ReadBytes(results_ / "stride.trc"), "theirs");
  EXPECT_EQ(RunEdit({take_.path(), "--out", take_.path()}).exit_code, 2);
  EXPECT_EQ(RunEdit({stride_, hero, "--out", out()}).exit_code, 2);
}

TEST_F(Delivering, AWrongInputIsToldItsCause) {
  const std::string fbx = ReadBytes(Edited({stride_}, "stride.fbx")), glb = Edited({stride_}, "stride.glb");
  const std::string nameless = take_.Write("nameless.bvh", ReplaceAll(ReadBytes(stride_), "LeftHand", "Claw"));
  const std::vector<std::pair<Words, std::string>> cases = {
      {{glb}, "serves as a character but not as a motion"},
      {{take_.Write("cut.fbx", fbx.substr(0, fbx.size() / 2))}, "cut short"},
      {{take_.Write("walk.c3d", std::string("\2P\0\0", 4))}, "neither BVH nor FBX"},
      {{nameless}, "with --joint-map"},
      {{stride_, "--retarget", nameless}, "with --target-joint-map"}};
  for (auto [call, cause] : cases) {
    call.insert(call.end(), {"--out", out()});
    EXPECT_THAT(RunEdit(call).err, testing::HasSubstr(cause));
  }
  EXPECT_THAT(RunEdit({stride_, "--out", results_ / "a.mot"}).err, testing::HasSubstr(".vrma, .c3d, .trc"));
  EXPECT_EQ(LoadSuitRecording(take_.Write("misnamed.bvh", fbx)).clip.frame_count(), 242);
}

TEST_F(Delivering, ProcessTakesAnFbxSuitAndEndsOnACharacter) {
  Simulate();
  const std::string suit = Edited({File("suit.bvh")}, "suit.fbx"), hero = Edited({stride_, "--trim", ":0"}, "hero.glb");
  EXPECT_LT(RootError({{"--suit", suit}}), 0.04);
  const SuitRecording edited = LoadSuitRecording(Edited({out(), "--retarget", hero}, "edited.bvh"));
  const fs::path clip = results_ / "clip.fbx";
  const ProgramRun run = Process({{"--suit", suit}, {"--character", hero}, {"--out", clip}});
  ASSERT_EQ(run.exit_code, 0) << run.err;
  const SeenScene seen = SeeInThree({clip}).front();
  EXPECT_THAT(seen.nodes.at("Head")[100], IsWithin(0.01, WorldPosition(edited.clip, 100, "Head")));
  EXPECT_TRUE(seen.meshes.contains("Body") && seen.cameras.contains("Camera"));
  EXPECT_EQ(Process({{"--character", hero}, {"--out", hero}}).exit_code, 2);
}

}  // namespace
}  // namespace driftless
