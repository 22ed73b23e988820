#include "formats/tables/csv_cells.h"

namespace driftless {

std::string WithoutFormulas(std::string_view name) {
  std::string text;
  bool may_begin_cell = true;
  for (const char letter : name) {
    if (may_begin_cell && std::string_view("=+-@").find(letter) != std::string_view::npos) text += '\'';
    may_begin_cell = letter == ',' || letter == ';' || (may_begin_cell && (letter == ' ' || letter == '"'));
    text += letter;
  }
  return text;
}

std::string AsCsvCell(const std::string& text) {
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string_view TimeCodeHeading(const SolvedActor& actor) { return actor.time_codes.empty() ? "" : ",time_code"; }

std::string TimeCodeCell(const SolvedActor& actor, int frame) {
  return actor.time_codes.empty() ? "" : ',' + AsCsvCell(TimeCodeText(actor.time_codes.at(frame)));
}

}  // namespace driftless
