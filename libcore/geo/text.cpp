#include "geo/text.hpp"

#include <cpl_string.h>
#include <fnmatch.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>

namespace fewmap {

std::string trimmed(const std::string& text) {
  std::string result;
  return icu::UnicodeString::fromUTF8(text).trim().toUTF8String(result);
}

std::string folded(const std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  return icu::Normalizer2::getNFKCCasefoldInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(text), status)
      .trim()
      .toUTF8String(result);
}

std::vector<std::string> words_of(const std::string& text) {
  std::vector<std::string> words(1);
  for (const char letter : folded(text)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte > 127 || std::isalnum(byte) != 0) {
      words.back() += letter;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

bool fits(const std::string& text, const char* patterns) {
  return std::ranges::any_of(CPLStringList(CSLTokenizeString2(patterns, " ", 0)),
                             [&](const char* pattern) { return fnmatch(pattern, text.c_str(), 0) == 0; });
}

std::optional<double> parse_number(const std::string& text) {
  const std::string number = trimmed(text);
  char* end = nullptr;
  const double value = CPLStrtod(number.c_str(), &end);
  return !number.empty() && *end == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace fewmap
