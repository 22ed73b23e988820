#include "calibration/storage_syntax.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/line_reader.h"
#include "calibration/storage_yaml.h"

namespace driftless {
namespace {

// Undoes what editors, mail and web pages do to text unseen.
std::vector<std::string> PlainLines(std::string_view text) {
  constexpr auto kPlainForms = std::to_array<std::pair<std::string_view, std::string_view>>({{"\r\n", "\n"},
                                                                                             {"\r", "\n"},
                                                                                             {"\u00a0", " "},
                                                                                             {"\u202f", " "},
                                                                                             {"\u200b", ""},
                                                                                             {"\ufeff", ""},
                                                                                             {"\u2212", "-"}});
  std::vector<std::string> lines(1);
  while (!text.empty()) {
    std::string_view found = text.substr(0, 1), plain = found;
    if (text[0] == '\r' || static_cast<unsigned char>(text[0]) > 127) {
      const auto* form = std::ranges::find_if(kPlainForms, [&](auto known) { return text.starts_with(known.first); });
      if (form != kPlainForms.end()) std::tie(found, plain) = *form;
    }
    if (plain == "\n") {
      lines.emplace_back();
    } else {
      lines.back() += plain;
    }
    text.remove_prefix(found.size());
  }
  return lines;
}

bool SaysNothing(std::string_view line) { return Trim(line).empty() || Trim(line).starts_with('#'); }

// As in "1 PINHOLE".
bool IsColmapRow(std::string_view line) {
  line = Trim(line);
  const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  const std::string_view rest = Trim(line.substr(digits));
  return digits > 0 && !rest.empty() && IsBlank(line[digits]) && rest[0] >= 'A' && rest[0] <= 'Z';
}

StorageNode ParseColmapRows(const std::vector<std::string>& lines, const std::string& name) {
  using enum StorageNode::Kind;
  StorageNode root{kMap};
  int number = 0;
  for (const std::string& line : lines) {
    ++number;
    if (SaysNothing(line)) continue;
    std::istringstream stream(line.substr(0, line.find('#')));
    std::vector<StorageNode> words;
    for (std::string word; stream >> word;) words.push_back({.line = number, .text = word});
    if (!IsColmapRow(line) || words.size() < 4)
      RefuseStorage(name, number, "has no camera of COLMAP's; give its ID, model, width, height and parameters");
    root.children.push_back({kMap,
                             number,
                             words[0].text,
                             "",
                             {{kScalar, number, "model", words[1].text},
                              {kList, number, "size", "", {words[2], words[3]}},
                              {kList, number, "parameters", "", {words.begin() + 4, words.end()}}}});
  }
  return root;
}

StorageNode NodeOfToml(const toml::node& value, std::string_view key) {
  StorageNode node{.line = static_cast<int>(value.source().begin.line), .key = std::string(key)};
  if (const toml::table* table = value.as_table()) {
    node.kind = StorageNode::Kind::kMap;
    for (const auto& [child_key, child] : *table) node.children.push_back(NodeOfToml(child, child_key.str()));
    std::ranges::stable_sort(node.children, {}, &StorageNode::line);
  } else if (const toml::array* array = value.as_array()) {
    node.kind = StorageNode::Kind::kList;
    for (const toml::node& child : *array) node.children.push_back(NodeOfToml(child, ""));
  } else if (value.is_boolean()) {
    node.text = fmt::to_string(value.value_or(false));
  } else {
    node.text = value.is_number() ? fmt::to_string(value.value_or(std::nan(""))) : value.value_or("");
  }
  return node;
}

// The parser limits the nesting of values, but would overflow the stack on a key such as a.b.c with very many parts.
void CheckDottedKeys(std::string_view text, const std::string& name) {
  constexpr int kMaxKeyDots = 1000;
  int dots = 0;
  for (std::size_t at = text.find('.'); at != std::string_view::npos; at = text.find('.', at + 1)) {
    const char after_number = text[text.find_first_not_of("0123456789eE+- ", at + 1)];  // There is a last line end.
    if (after_number != ',' && after_number != ']' && after_number != '\n' && ++dots > kMaxKeyDots)
      RefuseStorage(name, 0, fmt::format("has more than {} dots for nesting; keep only the calibration", kMaxKeyDots));
  }
}

StorageNode ParseTomlLines(const std::vector<std::string>& lines, const std::string& name) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  CheckDottedKeys(text, name);
  try {
    StorageNode root = NodeOfToml(toml::parse(text), "");
    root.line = 0;
    return root;
  } catch (const toml::parse_error& error) {
    RefuseStorage(
        name, static_cast<int>(error.source().begin.line),
        fmt::format("is not valid TOML ({}); correct it, or export it again", Printable(error.description())));
  }
}

}  // namespace

StorageTree ParseStorage(std::string_view text, const std::string& name) {
  if (name.ends_with("cameras.bin"))
    RefuseStorage(name, 0, "is COLMAP's binary form; make a cameras.txt with colmap model_converter --output_type TXT");
  if (text.size() > kMaxStorageBytes)
    RefuseStorage(name, 0, "is larger than 1 MiB, so it is no calibration; check the path");
  if (text.find('\0') != std::string_view::npos)
    RefuseStorage(name, 0, "is not UTF-8 text; check the path, or save it as UTF-8");

  const std::vector<std::string> lines = PlainLines(text);
  const auto found = std::ranges::find_if_not(lines, SaysNothing);
  const std::string_view first = found == lines.end() ? "" : Trim(*found);
  if (first.starts_with('<')) RefuseStorage(name, 0, "is XML; have OpenCV write it as a .yml file");
  if (first.starts_with("```")) RefuseStorage(name, 0, "has lines of ``` that were copied with it; remove them");
  if (IsColmapRow(first)) return {StorageSyntax::kColmap, ParseColmapRows(lines, name)};
  if (first.starts_with('[') || first.find('=') < first.find(':'))
    return {StorageSyntax::kToml, ParseTomlLines(lines, name)};
  return {StorageSyntax::kYaml, ParseYamlLines(lines, name)};
}

void RefuseStorage(const std::string& name, int line, std::string_view problem) {
  const std::string place = line > 0 ? fmt::format(", at line {},", line) : "";
  throw InputError(fmt::format("The camera file {}{} {}.", name, place, problem));
}

}  // namespace driftless
