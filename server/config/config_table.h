#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "drivers/net/address.h"

namespace driftless {

using Words = std::vector<std::string_view>;

struct NumberRange {
  double least = 0, most = 0;
  std::string_view unit;  // To follow the range in a message: "metres, not centimetres".
};

// One table of a configuration. A key that is absent gives nothing, and one that is wrong throws InputError.
class ConfigTable {
 public:
  // The whole file has no name. `table` must outlive this.
  ConfigTable(const toml::table& table, std::string name, std::filesystem::path file)
      : table_(&table), name_(std::move(name)), file_(std::move(file)) {}

  void AllowOnly(const Words& keys) const;
  bool Has(std::string_view key) const { return table_->contains(key); }
  bool HasText(std::string_view key) const { return (*table_)[key].is_string(); }
  // `remedy` follows "is missing; ".
  void Require(std::string_view key, std::string_view remedy) const;

  // Never empty, and without the blanks around it.
  std::optional<std::string> Text(std::string_view key) const;
  // As `choices` spell it, whatever the file's letter case.
  std::optional<std::string> Choice(std::string_view key, const Words& choices) const;
  std::optional<double> Number(std::string_view key, const NumberRange& range) const;
  std::optional<bool> Flag(std::string_view key) const;
  std::optional<Address> HostAndPort(std::string_view key) const;
  // Absolute. A relative one starts at the configuration's folder.
  std::optional<std::filesystem::path> Path(std::string_view key) const;
  std::filesystem::path folder() const { return absolute(file_).parent_path(); }

  std::optional<ConfigTable> Table(std::string_view key) const;
  std::vector<ConfigTable> Tables(std::string_view key, std::size_t most) const;

  // Of the key, or else of the table.
  int LineOf(std::string_view key) const;
  // `clause` continues a sentence that starts with the key.
  [[noreturn]] void Fail(std::string_view key, std::string_view clause) const;

 private:
  [[noreturn]] void FailOnType(std::string_view key, std::string_view remedy) const;

  const toml::table* table_;
  std::string name_;
  std::filesystem::path file_;
};

}  // namespace driftless
