#include "server/console/setup/toml_edit.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "server/config/toml_file.h"

namespace driftless::console {
namespace {

std::string TomlString(const std::string& text) {
  std::string quoted;
  // JSON's strings are TOML's, but for this one character.
  for (const char letter : Dump(text)) quoted += letter == '\x7f' ? "\\u007f" : std::string(1, letter);
  return quoted;
}

std::string TomlKey(const std::string& key) {
  return !key.empty() && key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos ? key
                                                                                                   : TomlString(key);
}

std::string TomlValue(const Json& value) {
  if (!value.is_structured()) return value.is_string() ? TomlString(value) : Dump(value);
  std::vector<std::string> parts;
  for (const auto& [key, part] : value.items()) {
    if (!part.is_null()) parts.push_back((value.is_array() ? "" : TomlString(key) + " = ") + TomlValue(part));
  }
  return value.is_array() ? fmt::format("[{}]", fmt::join(parts, ", "))
                          : fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

std::string TomlLine(const std::string& key, const Json& value) {
  return value.is_null() ? "" : fmt::format("{} = {}\n", TomlKey(key), TomlValue(value));
}

std::string TomlTable(const std::string& name, const Json& table, bool is_in_list) {
  std::string leading, rest;
  for (const auto& [key, value] : table.items())
    (key == "protocol" || key == "source" || key == "name" ? leading : rest) += TomlLine(key, value);
  return (is_in_list ? "\n[[" + TomlKey(name) + "]]\n" : "\n[" + TomlKey(name) + "]\n") + leading + rest;
}

class TomlEditor {
 public:
  explicit TomlEditor(const std::string& text)
      : line_end_(text.find("\r\n") == std::string::npos ? "\n" : "\r\n"),
        text_(text.ends_with('\n') || text.empty() ? text : text + line_end_) {
    line_starts_.push_back(text_.starts_with("\ufeff") ? 3 : 0);
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] == '\n') line_starts_.push_back(at + 1);
    }
  }

  std::string Edit(const Json& wanted) && {
    const toml::table document = ParseToml(text_, "");
    const Json old = TomlAsJson(text_, "");
    for (const auto& [name, node] : document) {
      const std::string key(name.str());
      if (const toml::array* list = node.as_array()) {
        EditList(key, *list, old[key], wanted.value(key, Json::array()));
      } else if (wanted.contains(key)) {
        EditTable(*node.as_table(), old[key], wanted[key]);
      } else {
        RemoveTable(*node.as_table());
      }
    }
    for (const auto& [key, value] : wanted.items()) {
      if (!old.contains(key)) appended_ += '\n' + JsonAsToml({{key, value}});
    }
    return Result();
  }

 private:
  struct Change {
    std::size_t begin, end;
    std::string text;
  };

  // Lines and columns count from 1, and columns count characters.
  std::size_t OffsetOf(toml::source_position position) const {
    std::size_t at = StartOfLine(position.line);
    for (std::size_t column = 1; column < position.column && at < text_.size(); ++column) {
      ++at;
      while (at < text_.size() && (text_[at] & 0xC0) == 0x80) ++at;
    }
    return at;
  }
  std::size_t StartOfLine(std::size_t line) const { return line_starts_[std::min(line, line_starts_.size()) - 1]; }

  std::size_t EndOf(const toml::table& table) const {
    std::size_t last = table.source().begin.line;
    for (const auto& [key, node] : table) last = std::max<std::size_t>(last, node.source().end.line);
    return StartOfLine(last + 1);
  }

  // With the comments right above it, unless they head the file.
  void RemoveTable(const toml::table& table) {
    std::size_t line = table.source().begin.line;
    while (line > 1 && text_[StartOfLine(line - 1)] == '#') --line;
    changes_.push_back({StartOfLine(line > 1 ? line : table.source().begin.line), EndOf(table)});
  }

  void EditTable(const toml::table& table, const Json& old, const Json& wanted) {
    for (const auto& [name, node] : table) {
      const std::string key(name.str());
      const toml::source_region& place = node.source();
      if (!wanted.contains(key)) {
        changes_.push_back({StartOfLine(place.begin.line), StartOfLine(place.end.line + 1)});
      } else if (wanted[key] != old[key]) {
        changes_.push_back({OffsetOf(place.begin), OffsetOf(place.end), TomlValue(wanted[key])});
      }
    }
    std::string added;
    for (const auto& [key, value] : wanted.items()) added += old.contains(key) ? "" : TomlLine(key, value);
    changes_.push_back({EndOf(table), EndOf(table), added});
  }

  void EditList(const std::string& name, const toml::array& list, const Json& old, const Json& wanted) {
    std::size_t next = 0;
    for (std::size_t index = 0; index < list.size(); ++index) {
      const toml::table& table = *list[index].as_table();
      const bool has_made_way = next < wanted.size() && old[index] != wanted[next] &&
                                std::find(old.begin() + index, old.end(), wanted[next]) != old.end();
      if (next == wanted.size() || has_made_way) {
        RemoveTable(table);
      } else {
        EditTable(table, old[index], wanted[next++]);
      }
    }
    for (; next < wanted.size(); ++next) appended_ += TomlTable(name, wanted[next], true);
  }

  std::string Result() {
    std::ranges::stable_sort(changes_, {}, [](const Change& change) { return std::pair(change.begin, change.end); });
    changes_.push_back({text_.size(), text_.size(), text_.empty() ? appended_.erase(0, 1) : appended_});
    std::string result;
    std::size_t copied = 0;
    for (const Change& change : changes_) {
      if (change.begin > copied) result.append(text_, copied, change.begin - copied);
      for (const char letter : change.text) result += letter == '\n' ? line_end_ : std::string(1, letter);
      copied = std::max(copied, change.end);
    }
    return result;
  }

  const std::string line_end_, text_;
  std::vector<std::size_t> line_starts_;
  std::vector<Change> changes_;
  std::string appended_;
};

}  // namespace

Json TomlAsJson(const std::string& text, const std::filesystem::path& file) {
  std::stringstream json;
  json << toml::json_formatter(ParseToml(text, file));
  return Json::parse(json);
}

std::string JsonAsToml(const Json& document) {
  std::string values, tables;
  for (const auto& [key, value] : document.items()) {
    if (value.is_object()) {
      tables += TomlTable(key, value, false);
    } else if (value.is_array() && std::ranges::all_of(value, &Json::is_object)) {
      for (const Json& table : value) tables += TomlTable(key, table, true);
    } else {
      values += TomlLine(key, value);
    }
  }
  return values + (values.empty() ? tables.erase(0, 1) : tables);
}

std::optional<std::string> EditToml(const std::string& text, const Json& wanted) {
  const std::string edited = TomlEditor(text).Edit(wanted);
  try {
    return TomlAsJson(edited, "") == wanted ? std::optional(edited) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace driftless::console
