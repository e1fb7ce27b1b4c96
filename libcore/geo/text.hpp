#pragma once

#include <optional>
#include <string>
#include <vector>

namespace fewmap {

std::string trimmed(const std::string& text);
/// The form in which names are compared: trimmed, normalised and without letter case.
std::string folded(const std::string& text);
/// The folded runs of letters and digits. Any byte beyond ASCII counts as a letter.
std::vector<std::string> words_of(const std::string& text);
/// Whether `text` fits one of the shell patterns, which spaces separate.
bool fits(const std::string& text, const char* patterns);
/// The number that all of `text` spells, in any locale.
std::optional<double> parse_number(const std::string& text);

}  // namespace fewmap
