#pragma once

#include <CLI/CLI.hpp>
#include <map>

#include "base/frame_view.h"

namespace driftless {

// CLI::Range lets NaN through.
CLI::Validator NumberBetween(double least, double most);

// Throws UsageError.
Rgb ParseColor(std::string_view flag, const std::string& text);

// Two whole numbers, as in 5x7.
void AddPair(CLI::App& command, const std::string& flag, const std::string& type, const std::string& help,
             const std::function<void(int, int)>& set);

// Those that `process` and `edit` share.
void AddBatchFlags(CLI::App& command, std::optional<std::string>& extension, const std::string& usual_format,
                   std::optional<int>& jobs);
void AddAnimationOnly(CLI::App& command, bool& is_animation_only);

// A flag with one value each time that it is given.
template <typename Value>
CLI::Option* AddValue(CLI::App& command, const std::string& flag, Value& value, const std::string& type,
                      const std::string& help) {
  return command.add_option(flag, value, help)->type_name(type)->allow_extra_args(false);
}

template <typename Choice, typename Target>
void AddChoice(CLI::App& command, const std::string& flag, Target& choice, const std::map<std::string, Choice>& choices,
               const std::string& help) {
  CLI::Validator is_choice = CLI::IsMember(choices, CLI::ignore_case);
  const std::string names = is_choice.get_description();
  is_choice.description("");
  command
      .add_option_function<std::string>(
          flag, [&choice, choices](const std::string& name) { choice = choices.at(name); }, help)
      ->transform(is_choice)
      ->type_name(names);
}

}  // namespace driftless
