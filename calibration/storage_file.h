#pragma once

#include <filesystem>
#include <opencv2/core/persistence.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace driftless {

// The numbers in one of OpenCV's YAML files. Private to this folder. Every fault is an InputError that names the file.
class StorageFile {
 public:
  explicit StorageFile(std::filesystem::path path);
  // Of a file's text, which messages call `name`.
  StorageFile(std::string text, std::filesystem::path name);

  bool Has(const std::string& key) const;
  // The finite numbers of a scalar, a list or a matrix, row by row.
  std::vector<double> Numbers(const std::string& key) const;
  // Empty unless the key holds text.
  std::string Text(const std::string& key) const { return storage_[key].string(); }

  // `problem` continues a sentence whose subject is the file.
  [[noreturn]] void Refuse(std::string_view problem) const;

 private:
  void Parse(std::string text);
  void CheckSafeToParse(std::string_view text) const;

  std::filesystem::path path_;
  cv::FileStorage storage_;
};

}  // namespace driftless
