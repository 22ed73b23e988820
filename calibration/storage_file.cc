#include "calibration/storage_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <opencv2/core.hpp>
#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/files.h"

namespace driftless {
namespace {

constexpr std::size_t kMaxBytes = 1 << 20;
constexpr int kMaxStructureMarks = 4000;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// OpenCV's parser recurses once for each level, without limit. A level needs one of these marks, so their count bounds
// the depth wherever quotes and comments lie.
int CountStructureMarks(std::string_view text) {
  int count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool before_digit = i + 1 < text.size() && text[i + 1] >= '0' && text[i + 1] <= '9';
    count += text[i] == '[' || text[i] == '{' || text[i] == ':' || (text[i] == '-' && !before_digit);
  }
  return count;
}

// The parser can loop for ever on what follows the end of a document, so it is given one map that lasts to the end of
// the text. This also joins the documents that FileStorage::APPEND writes.
constexpr std::string_view kPreamble = "%YAML:1.0\n_: 0\n";
constexpr int kPreambleLines = 2;

std::string AsOneDocument(const std::string& text) {
  std::string document(kPreamble);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('%') && !line.starts_with("---") && !line.starts_with("...")) document += line;
    document += '\n';
  }
  return document;
}

// OpenCV 4.6 puts "(line): cause" where the function's name belongs.
std::string DescribePlace(const cv::Exception& error) {
  const std::string report = error.func + error.err;
  const std::size_t end = report.find("): ");
  const std::size_t start = report.rfind('(', end);
  int line = 0;
  if (end != std::string::npos && start != std::string::npos) std::from_chars(&report[start + 1], &report[end], line);
  return line > kPreambleLines ? fmt::format(" at line {}", line - kPreambleLines) : "";
}

}  // namespace

StorageFile::StorageFile(std::filesystem::path path) : path_(std::move(path)) {
  std::optional<std::string> text = ReadSmallFile(path_, kMaxBytes);
  if (!text) Refuse(fmt::format("cannot be read ({}); check the path", std::strerror(errno)));
  Parse(std::move(*text));
}

StorageFile::StorageFile(std::string text, std::filesystem::path name) : path_(std::move(name)) {
  Parse(std::move(text));
}

void StorageFile::Parse(std::string text) {
  if (text.size() > kMaxBytes) Refuse("is larger than 1 MiB, so it is no calibration; check the path");
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  CheckSafeToParse(text);
  std::string place;
  try {
    if (storage_.open(AsOneDocument(text), cv::FileStorage::READ | cv::FileStorage::MEMORY)) return;
  } catch (const cv::Exception& error) {
    place = DescribePlace(error);
  } catch (const std::length_error&) {  // The parser's answer to an empty key.
    place = " where a key is empty";
  }
  Refuse(fmt::format("is not valid OpenCV YAML{}; correct it, or write it again with cv::FileStorage", place));
}

void StorageFile::CheckSafeToParse(std::string_view text) const {
  if (text.find('\0') != std::string_view::npos) Refuse("is not UTF-8 text; give the calibration as a YAML file");
  if (text.starts_with('<') || text.starts_with('{')) Refuse("is XML or JSON; have OpenCV write it as a .yml file");
  // A damaged base64 header makes the parser read for ever.
  for (const std::string_view tag : {"!binary", "^binary", ":binary>"}) {
    if (text.find(tag) != std::string_view::npos) Refuse("holds base64 data; write it without FileStorage::BASE64");
  }
  if (text.find('\n') == std::string_view::npos && text.find('\r') != std::string_view::npos) {
    Refuse("ends its lines with a bare CR; save it with Unix or Windows line ends");
  }
  if (CountStructureMarks(text) > kMaxStructureMarks) {
    Refuse(fmt::format("has more than {} keys and levels of nesting; keep only the calibration", kMaxStructureMarks));
  }
}

bool StorageFile::Has(const std::string& key) const { return !storage_[key].empty(); }

std::vector<double> StorageFile::Numbers(const std::string& key) const {
  if (!Has(key)) Refuse(fmt::format("has no {}; add it, or calibrate the camera again", key));
  const cv::FileNode root = storage_.root();
  int times_given = 0;
  for (const cv::FileNode& entry : root) times_given += entry.name() == key;
  if (times_given > 1) Refuse(fmt::format("gives {} more than once; keep the right one", key));

  // Not read as a cv::Mat, which would allocate whatever `rows` and `cols` claim.
  const cv::FileNode node = storage_[key];
  std::vector<double> numbers;
  for (const cv::FileNode& element : node.isMap() ? node["data"] : node) {
    if (!(element.isInt() || element.isReal()) || !std::isfinite(element.real())) {
      Refuse(fmt::format("has NaN, infinity or text in {}; give finite numbers", key));
    }
    numbers.push_back(element.real());
  }
  if (node.isMap() && node["rows"].isInt() && node["cols"].isInt() &&
      node["rows"].real() * node["cols"].real() != static_cast<double>(numbers.size())) {
    Refuse(fmt::format("has {} numbers in {}, which is declared {}x{}; correct its data", numbers.size(), key,
                       node["rows"].real(), node["cols"].real()));
  }
  return numbers;
}

void StorageFile::Refuse(std::string_view problem) const {
  throw InputError(fmt::format("The camera file {} {}.", path_.string(), problem));
}

}  // namespace driftless
