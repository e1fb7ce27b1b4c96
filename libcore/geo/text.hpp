#pragma once

#include <optional>
#include <string>

namespace fewmap {

std::string trimmed(const std::string& text);
/// The form in which names are compared: trimmed, normalised and without letter case.
std::string folded(const std::string& text);
/// The number that all of `text` spells, in any locale.
std::optional<double> parse_number(const std::string& text);

}  // namespace fewmap
