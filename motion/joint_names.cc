#include "motion/joint_names.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

namespace driftless {
namespace {

using enum Role;

enum class Side { kCentre, kLeft, kRight };

// What a joint's name says, without prefix, numbers and punctuation: "Bip01 L Thigh" is the left "thigh".
struct Meaning {
  Side side = Side::kCentre;
  std::string_view part;

  bool operator==(const Meaning&) const = default;
};

struct Vocabulary {
  Role left;  // The same as `right` on the centre line.
  Role right;
  std::vector<std::string_view> parts;  // The surest first.
};

// In the order of the search. Knees and elbows have the least ambiguous names, and so settle the rest: "leg" is the
// thigh above a "shin", and "foot" is the toes below an "ankle".
const std::vector<Vocabulary>& Vocabularies() {
  static const std::vector<Vocabulary> vocabularies = {
      {kLeftLowerLeg, kRightLowerLeg, {"lowerleg", "lowleg", "shin", "calf", "knee", "tibia", "leg"}},
      {kLeftFoot, kRightFoot, {"ankle", "foot"}},
      {kLeftUpperLeg, kRightUpperLeg, {"upperleg", "upleg", "thigh", "thighbend", "femur", "leg", "hip"}},
      {kLeftToes, kRightToes, {"toebase", "toes", "toe", "ball", "forefoot", "foot"}},
      {kLeftLowerArm, kRightLowerArm, {"lowerarm", "lowarm", "forearm", "forearmbend", "elbow", "radius"}},
      {kLeftHand, kRightHand, {"wrist", "hand"}},
      {kLeftUpperArm, kRightUpperArm, {"upperarm", "uparm", "arm", "humerus", "shldr", "shldrbend", "shoulder"}},
      {kHead, kHead, {"head"}},
      {kNeck, kNeck, {"neck", "lowerneck", "necklower", "necktwist"}},
      {kHips, kHips, {"hips", "pelvis", "hip"}},
  };
  return vocabularies;
}

// The runs of letters in lower case, also split where a capital follows a small letter.
std::vector<std::string> SplitIntoWords(std::string_view name) {
  std::vector<std::string> words;
  unsigned char previous = 0;
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) != 0) {
      if (std::isalpha(previous) == 0 || (std::islower(previous) != 0 && std::isupper(letter) != 0))
        words.emplace_back();
      words.back().push_back(static_cast<char>(std::tolower(letter)));
    }
    previous = letter;
  }
  return words;
}

// Whether `spelling` is `part` with `side` before or after it.
bool Spells(std::string_view spelling, std::string_view side, std::string_view part) {
  return spelling.size() == side.size() + part.size() && ((spelling.starts_with(side) && spelling.ends_with(part)) ||
                                                          (spelling.starts_with(part) && spelling.ends_with(side)));
}

std::optional<Meaning> LookUp(std::string_view spelling) {
  for (const Vocabulary& vocabulary : Vocabularies()) {
    for (const std::string_view part : vocabulary.parts) {
      if (vocabulary.left == vocabulary.right) {
        if (spelling == part) return Meaning{Side::kCentre, part};
      } else if (Spells(spelling, "left", part) || Spells(spelling, "l", part)) {
        return Meaning{Side::kLeft, part};
      } else if (Spells(spelling, "right", part) || Spells(spelling, "r", part)) {
        return Meaning{Side::kRight, part};
      }
    }
  }
  return std::nullopt;
}

// The longest known ending decides, so that any prefix is passed over and "lower_arm.L" is not taken for "arm.L".
Meaning Interpret(std::string_view name) {
  constexpr int kMaxWords = 4;
  std::vector<std::string> words = SplitIntoWords(name.substr(name.find_last_of(":|") + 1));
  if (!words.empty() && (words.back() == "jnt" || words.back() == "joint" || words.back() == "bone")) words.pop_back();
  Meaning meaning;
  std::string ending;
  for (int taken = 0; taken < kMaxWords && !words.empty(); ++taken, words.pop_back()) {
    ending.insert(0, words.back());
    meaning = LookUp(ending).value_or(meaning);
  }
  return meaning;
}

// "Shoulder" is the upper arm to Xsens and the collar bone to most others, and "hip" is as doubtful. They count only
// right above the elbow or knee.
bool IsDoubtful(const Skeleton& skeleton, const Humanoid& humanoid, Role role, const Meaning& meaning, int joint) {
  if (meaning.side == Side::kCentre || (meaning.part != "shoulder" && meaning.part != "hip")) return false;
  const auto next_in_limb = static_cast<Role>(static_cast<int>(role) + 1);
  return !humanoid.Has(next_in_limb) || skeleton.joints[humanoid[next_in_limb]].parent != joint;
}

int FindByName(const Skeleton& skeleton, const std::vector<Meaning>& meanings, const Humanoid& humanoid, Role role,
               Side side, const std::vector<std::string_view>& parts) {
  for (const std::string_view part : parts) {
    for (int joint = 0; joint < std::ssize(meanings); ++joint) {
      if (meanings[joint] == Meaning{side, part} && !IsDoubtful(skeleton, humanoid, role, meanings[joint], joint) &&
          !FindConflict(skeleton, humanoid, role, joint)) {
        return joint;
      }
    }
  }
  return Humanoid::kAbsent;
}

// The lowest joint that carries all other roles, whatever its name: mocopi says "root", Rigify "spine".
int FindHipsByHierarchy(const Skeleton& skeleton, const Humanoid& humanoid) {
  if (!humanoid.Has(kLeftUpperLeg) || !humanoid.Has(kRightUpperLeg)) return Humanoid::kAbsent;
  int joint = humanoid[kLeftUpperLeg];
  while (joint >= 0 && FindConflict(skeleton, humanoid, kHips, joint)) joint = skeleton.joints[joint].parent;
  return joint >= 0 ? joint : Humanoid::kAbsent;
}

}  // namespace

Humanoid RecognizeRoles(const Skeleton& skeleton, const Humanoid& given) {
  std::vector<Meaning> meanings;
  meanings.reserve(skeleton.joints.size());
  for (const Joint& joint : skeleton.joints) meanings.push_back(Interpret(joint.name));

  Humanoid humanoid = given;
  for (const Vocabulary& vocabulary : Vocabularies()) {
    const auto find = [&](Role role, Side side) {
      if (!humanoid.Has(role))
        humanoid.Set(role, FindByName(skeleton, meanings, humanoid, role, side, vocabulary.parts));
    };
    if (vocabulary.left == vocabulary.right) {
      find(vocabulary.left, Side::kCentre);
    } else {
      find(vocabulary.left, Side::kLeft);
      find(vocabulary.right, Side::kRight);
    }
  }
  if (!humanoid.Has(kHips)) humanoid.Set(kHips, FindHipsByHierarchy(skeleton, humanoid));
  return humanoid;
}

}  // namespace driftless
