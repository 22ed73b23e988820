#include "calibration/storage_yaml.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include "base/line_reader.h"

namespace driftless {
namespace {

constexpr std::size_t kMaxYamlDepth = 32;
constexpr int kMaxStructureMarks = 4000;
constexpr std::size_t kMaxCopiedBytes = 4 * kMaxStorageBytes;

// Builds the tree from the parser's events, so that a limit stops the parser at once.
class YamlTreeBuilder : public YAML::EventHandler {
 public:
  explicit YamlTreeBuilder(std::string name) : name_(std::move(name)) {}

  StorageNode TakeRoot() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // The parser takes whatever it cannot join to the first document for a second.
    if (std::exchange(has_begun_, true)) throw YAML::ParserException(mark, "this does not belong to the lines before");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // The parser takes a last line without a colon for a key, and puts its value in the same place.
    if (open_.size() == 1 && mark.pos == last_scalar_at_) throw YAML::ParserException(mark, "a key has no colon");
    Add({.line = mark.line + 1}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (tag.ends_with("binary"))
      RefuseStorage(name_, mark.line + 1, "holds base64 data; write it without FileStorage::BASE64");
    last_scalar_at_ = mark.pos;
    Add({.line = mark.line + 1, .text = value}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchored_.contains(anchor)) throw YAML::ParserException(mark, "an alias lies within its anchor");
    Add(Copy(anchored_[anchor], open_.size()), YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open({StorageNode::Kind::kList, mark.line + 1}, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open({StorageNode::Kind::kMap, mark.line + 1}, anchor);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct OpenNode {
    StorageNode node;
    YAML::anchor_t anchor;
    std::optional<StorageNode> key;  // That waits for its value.
  };

  void Open(StorageNode node, YAML::anchor_t anchor) {
    if (open_.size() == kMaxYamlDepth)
      RefuseStorage(name_, node.line,
                    fmt::format("has more than {} levels of nesting; keep only the calibration", kMaxYamlDepth));
    open_.push_back({std::move(node), anchor});
  }

  void Close() {
    OpenNode last = std::move(open_.back());
    open_.pop_back();
    Add(std::move(last.node), last.anchor);
  }

  void Add(StorageNode node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = Copy(node, 0);
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    OpenNode& parent = open_.back();
    if (parent.node.kind == StorageNode::Kind::kMap && !parent.key) {
      parent.key = std::move(node);
      return;
    }
    if (const std::optional<StorageNode> key = std::exchange(parent.key, std::nullopt)) {
      node.key = key->text;
      node.line = key->line;
    }
    parent.node.children.push_back(std::move(node));
  }

  // Aliases of aliases grow exponentially.
  StorageNode Copy(const StorageNode& node, std::size_t depth) {
    copied_bytes_ += sizeof(node) + node.key.size() + node.text.size();
    if (copied_bytes_ > kMaxCopiedBytes || depth > kMaxYamlDepth)
      RefuseStorage(name_, 0, "has aliases that repeat or nest too much; keep only the calibration");
    StorageNode copy{node.kind, node.line, node.key, node.text};
    for (const StorageNode& child : node.children) copy.children.push_back(Copy(child, depth + 1));
    return copy;
  }

  std::string name_;
  StorageNode root_;
  bool has_begun_ = false;
  int last_scalar_at_ = -1;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, StorageNode> anchored_;
  std::size_t copied_bytes_ = 0;
};

// The parser scans a whole line of brackets before it reports the first.
int CountStructureMarks(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(text, [](char c) { return c == '[' || c == '{' || c == ':'; }));
}

// OpenCV has a directive of its own, appends documents to a file, and needs no blank after a key.
std::string AsStandardYaml(std::string line) {
  const std::string_view start = Trim(line);
  if (start.starts_with('%') || start.starts_with("---") || start.starts_with("...")) return "";
  std::ranges::replace(line, '\t', ' ');
  const std::size_t after_key = line.find_first_not_of(" _abcdefghijklmnopqrstuvwxyz");
  if (after_key != std::string::npos && line[after_key] == ':') line.insert(after_key + 1, " ");
  return line;
}

[[noreturn]] void RefuseYaml(const YAML::Exception& error, const std::vector<std::string>& lines,
                             const std::string& name) {
  const int noticed = std::clamp(error.mark.line, 0, static_cast<int>(lines.size()) - 1);
  // A wrong indentation may only show on the next line.
  for (int index = noticed; index >= std::max(noticed - 1, 0); --index) {
    if (lines[index].find('\t') < lines[index].find_first_not_of(" \t"))
      RefuseStorage(name, index + 1, "is indented with a tab, unlike the lines around it; indent it with spaces");
  }
  RefuseStorage(name, noticed + 1,
                fmt::format("is not valid YAML ({}); check the indentation and punctuation there and just before",
                            Printable(error.msg)));
}

}  // namespace

StorageNode ParseYamlLines(const std::vector<std::string>& lines, const std::string& name) {
  std::string text;
  for (const std::string& line : lines) text += AsStandardYaml(line) + '\n';
  // The parser overlooks a quote that is still open after the last line end.
  text.erase(text.find_last_not_of(" \n") + 1);
  if (CountStructureMarks(text) > kMaxStructureMarks)
    RefuseStorage(
        name, 0,
        fmt::format("has more than {} keys and levels of nesting; keep only the calibration", kMaxStructureMarks));

  YamlTreeBuilder builder(name);
  try {
    std::istringstream stream(text);
    for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) continue;
  } catch (const YAML::Exception& error) {
    RefuseYaml(error, lines, name);
  }
  StorageNode root = builder.TakeRoot();
  root.line = 0;
  return root;
}

}  // namespace driftless
