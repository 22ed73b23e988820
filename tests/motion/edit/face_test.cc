#include "motion/edit/edited_motion.h"
#include "motion/edit/timing.h"
#include "motion/face_names.h"
#include "tests/motion/edit/sample_motions.h"

namespace driftless {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

// Two seconds, in which the left eye closes evenly.
EditedMotion Blinking() {
  EditedMotion motion{Striding(PersonSkeleton(), 2), {{"eyeBlink_L"}}, TimeCode{1, 0, 0, 0, 30}};
  for (int frame = 0; frame <= 120; ++frame) motion.face[0].weights.push_back(static_cast<float>(frame) / 120);
  return motion;
}

TEST(FaceNames, SpellingsOfOneShapeAgree) {
  for (const char* name :
       {"EyeBlinkLeft", "eyeBlink_L", "blendShape1.eyeBlinkLeft", "eyeBlink.L", "Head:eye_blink_left"})
    EXPECT_EQ(ShapeKey(name), ShapeKey("eyeBlinkLeft")) << name;
  EXPECT_EQ(ShapeKey("Joy"), ShapeKey("happy"));
  EXPECT_EQ(ShapeKey("Blink_R"), ShapeKey("blinkRight"));
  EXPECT_NE(ShapeKey("smile.001"), ShapeKey("frown.001"));
  EXPECT_NE(ShapeKey("あ"), ShapeKey("い"));
}

TEST(FaceNames, NoShapeIsShownTwice) {
  using Names = std::vector<std::string>;
  const Names arkit = {"eyeBlinkLeft", "eyeBlinkRight", "jawOpen"};
  EXPECT_THAT(MatchShapes(arkit, Names{"Blink", "Blink_L", "Blink_R", "A", "JawOpen"}),
              ElementsAre(IsEmpty(), ElementsAre(FieldsAre(0, 1)), ElementsAre(FieldsAre(1, 1)), IsEmpty(),
                          ElementsAre(FieldsAre(2, 1))));
  EXPECT_THAT(MatchShapes(arkit, Names{"blink", "aa"}),
              ElementsAre(ElementsAre(FieldsAre(0, 0.5), FieldsAre(1, 0.5)), ElementsAre(FieldsAre(2, 1))));
  EXPECT_THAT(MatchShapes(Names{"A", "Blink"}, arkit),
              ElementsAre(ElementsAre(FieldsAre(1, 1)), ElementsAre(FieldsAre(1, 1)), ElementsAre(FieldsAre(0, 1))));
}

TEST(FaceEdits, TheFaceAndTheTimeCodeFollowTheBodysTiming) {
  EditedMotion motion = Blinking();
  const auto edit = [](const Clip& clip) { return Resample(Trim(clip, 0.5, 1.5), 0.1); };
  ChangeTiming(edit(motion.body.clip), edit, motion);
  ASSERT_EQ(motion.face[0].weights.size(), 11);
  EXPECT_NEAR(motion.face[0].weights[4], 0.45, 1e-5);
  EXPECT_EQ(TimeCodeText(*motion.time_code), "01:00:00:15");
  AddRestFrame(motion);
  EXPECT_EQ(TimeCodeText(*motion.time_code), "01:00:00:12");
  EXPECT_TRUE(DropRestFrame(motion));
  EXPECT_NEAR(motion.face[0].weights[0], 0.25, 1e-5);
}

TEST(FaceEdits, SeamsAndMirrorsReachTheFace) {
  EditedMotion looped = Blinking(), joined = Blinking();
  LoopFace(looped.body.clip.Slice(0, 61), {90, 30}, 5, looped);
  EXPECT_EQ(looped.face[0].weights.front(), looped.face[0].weights.back());
  EXPECT_NEAR(looped.face[0].weights[15], 45 / 120.0, 1e-5);

  JoinFaces(joined.body.clip, {60, 10}, 5, {{"jawOpen", std::vector(100, 1.0F)}}, joined);
  MirrorFace(joined.face);
  EXPECT_EQ(ShapeKey(joined.face[0].name), ShapeKey("eyeBlinkRight"));
  EXPECT_THAT((std::array{joined.face[0].weights[30], joined.face[0].weights[70], joined.face[1].weights[30],
                          joined.face[1].weights[70]}),
              ElementsAre(0.25, 0, 0, 1));
}

}  // namespace
}  // namespace driftless
