#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "calibration/storage_syntax.h"

namespace driftless {

// The keys of a calibration file, or of a section of one. Private to this folder. Every fault is an InputError that
// names the file.
class StorageFile {
 public:
  explicit StorageFile(const std::filesystem::path& path);
  // Of a file's text, which messages call `name`.
  StorageFile(std::string_view text, std::string name);

  StorageSyntax syntax() const { return tree_->syntax; }
  // The section's own.
  const std::string& key() const { return node_->key; }
  // The values that have keys of their own, in the file's order.
  std::vector<StorageFile> Sections() const;

  bool Has(std::string_view key) const { return Find(key) != nullptr; }
  // The finite numbers of a scalar, a list, a list of rows or one of OpenCV's matrices, row by row.
  std::vector<double> Numbers(std::string_view key) const;
  std::vector<double> Numbers(std::string_view key, std::size_t count) const;
  // Whether there is a number other than zero. Any other value is no fault.
  bool HasNonZero(std::string_view key) const;
  // Empty unless the key holds a scalar.
  std::string Text(std::string_view key) const;
  // False if the key is missing.
  bool Switch(std::string_view key) const;

  // `problem` continues a sentence whose subject is the file. The line is that of `key`, or else of the section.
  [[noreturn]] void Refuse(std::string_view problem, std::string_view key = "") const;

 private:
  const StorageNode* Find(std::string_view key) const;
  StorageFile At(const StorageNode& node) const;

  std::string name_;
  std::shared_ptr<const StorageTree> tree_;
  const StorageNode* node_;
};

}  // namespace driftless
