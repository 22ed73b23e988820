#pragma once

#include <filesystem>
#include <iosfwd>
#include <variant>

#include "motion/edit/join.h"
#include "motion/edit/springs.h"
#include "motion/edit/timing.h"

namespace driftless {

struct TrimStep {
  double from_s = 0;
  std::optional<double> to_s;
};
struct RateStep {
  double rate;
};
struct FillGapsStep {};
struct RetimeStep {
  std::vector<TimeKey> keys;
};
struct RetargetStep {
  std::filesystem::path character;
};
struct RootMotionStep {};
struct JoinStep {
  std::filesystem::path next;
};
struct LoopStep {
  int count;
};
struct CartoonStep {
  double strength;
};
struct SpringsStep {
  std::vector<std::string> bones;
};

struct EditStep {
  std::string flag;  // As typed, for messages.
  std::variant<TrimStep, RateStep, FillGapsStep, RetimeStep, RetargetStep, RootMotionStep, JoinStep, LoopStep,
               CartoonStep, SpringsStep>
      what;
};

struct EditOptions {
  std::filesystem::path in, out;
  std::vector<EditStep> steps;
  std::optional<std::string> actor;  // Of takes.
  std::optional<std::filesystem::path> joint_map, target_joint_map;
  JoinOptions join;
  double cartoon_sigma_s = 0.08;
  Spring spring;
  std::optional<std::filesystem::path> spring_example;
};

// Applies the steps in order, and tells `out` what they did. Throws InputError, and then writes nothing.
void Edit(const EditOptions& options, std::ostream& out);

}  // namespace driftless
