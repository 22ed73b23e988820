#include "calibration/storage_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include "base/files.h"
#include "base/line_reader.h"

namespace driftless {
namespace {

std::string ReadStorageText(const std::filesystem::path& path) {
  std::optional<std::string> text = ReadSmallFile(path, kMaxStorageBytes);
  if (!text) RefuseStorage(path.string(), 0, fmt::format("cannot be read ({}); check the path", std::strerror(errno)));
  return std::move(*text);
}

std::optional<double> FiniteNumberOf(const StorageNode& node) {
  std::string_view text = Trim(node.text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

// Rows of one length are joined.
std::vector<const StorageNode*> ElementsOf(const StorageNode& node) {
  if (node.kind != StorageNode::Kind::kList) return {&node};
  const bool has_rows = std::ranges::all_of(node.children, [&](const StorageNode& row) {
    return row.kind == StorageNode::Kind::kList && row.children.size() == node.children[0].children.size();
  });
  std::vector<const StorageNode*> elements;
  for (const StorageNode& child : node.children) {
    if (!has_rows) {
      elements.push_back(&child);
      continue;
    }
    for (const StorageNode& element : child.children) elements.push_back(&element);
  }
  return elements;
}

}  // namespace

StorageFile::StorageFile(const std::filesystem::path& path) : StorageFile(ReadStorageText(path), path.string()) {}

StorageFile::StorageFile(std::string_view text, std::string name)
    : name_(std::move(name)), tree_(std::make_shared<StorageTree>(ParseStorage(text, name_))), node_(&tree_->root) {}

std::vector<StorageFile> StorageFile::Sections() const {
  std::vector<StorageFile> sections;
  for (const StorageNode& child : node_->children) {
    if (child.kind == StorageNode::Kind::kMap) sections.push_back(At(child));
  }
  return sections;
}

std::vector<double> StorageFile::Numbers(std::string_view key) const {
  if (!Has(key)) Refuse(fmt::format("has no {}; add it, or calibrate the camera again", key));
  const StorageFile value = At(*Find(key));
  std::vector<double> numbers;
  for (const StorageNode* element : ElementsOf(value.Has("data") ? *value.Find("data") : *value.node_)) {
    const std::optional<double> number = FiniteNumberOf(*element);
    if (!number) {
      At(*element).Refuse(fmt::format("has NaN, infinity or text in {}{}; give finite numbers, with a decimal point",
                                      key, element->text.empty() ? "" : fmt::format(" ({})", Quote(element->text))));
    }
    numbers.push_back(*number);
  }
  if (value.Has("rows") && value.Has("cols")) {
    const double rows = value.Numbers("rows", 1)[0], columns = value.Numbers("cols", 1)[0];
    if (rows * columns != static_cast<double>(numbers.size())) {
      value.Refuse(fmt::format("has {} numbers in {}, which is declared {}x{}; correct its data", numbers.size(), key,
                               rows, columns));
    }
  }
  return numbers;
}

std::vector<double> StorageFile::Numbers(std::string_view key, std::size_t count) const {
  std::vector<double> numbers = Numbers(key);
  if (numbers.size() != count) Refuse(fmt::format("has {} numbers in {}; give {}", numbers.size(), key, count), key);
  return numbers;
}

bool StorageFile::HasNonZero(std::string_view key) const {
  const auto is_non_zero = [](const StorageNode* element) { return FiniteNumberOf(*element).value_or(0) != 0; };
  return Has(key) && std::ranges::any_of(ElementsOf(*Find(key)), is_non_zero);
}

std::string StorageFile::Text(std::string_view key) const { return Has(key) ? std::string(Trim(Find(key)->text)) : ""; }

bool StorageFile::Switch(std::string_view key) const {
  if (!Has(key)) return false;
  const std::optional<double> number = FiniteNumberOf(*Find(key));
  const auto says = [&](std::string_view word) { return EqualsIgnoringCase(Text(key), word); };
  if (number == 1 || says("true") || says("yes")) return true;
  if (number == 0 || says("false") || says("no")) return false;
  Refuse(fmt::format("has an unknown value in {}; give 0 or 1", key), key);
}

void StorageFile::Refuse(std::string_view problem, std::string_view key) const {
  RefuseStorage(name_, !key.empty() && Has(key) ? Find(key)->line : node_->line, problem);
}

const StorageNode* StorageFile::Find(std::string_view key) const {
  const StorageNode* found = nullptr;
  for (const StorageNode& child : node_->children) {
    if (child.key != key) continue;
    if (found != nullptr)
      RefuseStorage(name_, child.line, fmt::format("gives {} more than once; keep the right one", key));
    found = &child;
  }
  return found;
}

StorageFile StorageFile::At(const StorageNode& node) const {
  StorageFile part = *this;
  part.node_ = &node;
  return part;
}

}  // namespace driftless
