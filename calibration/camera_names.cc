#include "calibration/camera_names.h"

#include <algorithm>
#include <cctype>
#include <functional>

namespace driftless {
namespace {

// In lower case, with a blank before and after each.
std::string WordsOfName(std::string_view name) {
  std::vector<std::string> words;
  unsigned char last = ' ';
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c > 127; };
  for (const unsigned char c : name) {
    if (is_in_word(c)) {
      const bool starts_word = !is_in_word(last) || (std::isdigit(c) != 0) != (std::isdigit(last) != 0) ||
                               (std::isupper(c) != 0 && std::islower(last) != 0);
      if (starts_word) words.emplace_back();
      if (words.back() == "0") words.back().clear();
      words.back() += static_cast<char>(std::tolower(c));
    }
    last = c;
  }
  // A bare number or letter would also fit take1.
  const bool is_bare =
      words.size() == 1 && (words[0].size() == 1 || std::isdigit(static_cast<unsigned char>(words[0][0])) != 0);
  std::string joined = is_bare ? " cam " : " ";
  for (const std::string& word : words) joined += (word == "camera" || word == "port" ? "cam" : word) + ' ';
  return joined;
}

std::optional<std::size_t> FindOnlyName(const std::vector<std::string>& names,
                                        const std::function<bool(const std::string&)>& fits) {
  if (std::ranges::count_if(names, fits) != 1) return std::nullopt;
  return std::ranges::find_if(names, fits) - names.begin();
}

}  // namespace

std::optional<std::size_t> FindCameraNamed(const std::vector<std::string>& names, std::string_view wanted) {
  if (const auto exact = FindOnlyName(names, [&](const std::string& name) { return name == wanted; })) return exact;
  const std::string words = WordsOfName(wanted);
  return FindOnlyName(names, [&](const std::string& name) { return words != " " && WordsOfName(name) == words; });
}

std::optional<std::size_t> FindCameraOfVideo(const std::vector<std::string>& names, std::string_view video_stem) {
  if (const auto named = FindCameraNamed(names, video_stem)) return named;
  const std::string video = WordsOfName(video_stem);
  const auto holds = [](const std::string& whole, const std::string& part) {
    return part != " " && whole.find(part) != std::string::npos;
  };
  return FindOnlyName(names, [&](const std::string& name) {
    const std::string words = WordsOfName(name);
    return holds(video, words) || holds(words, video);
  });
}

}  // namespace driftless
