#include "geo/text.hpp"

#include <cpl_conv.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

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

std::optional<double> parse_number(const std::string& text) {
  const std::string number = trimmed(text);
  char* end = nullptr;
  const double value = CPLStrtod(number.c_str(), &end);
  return !number.empty() && *end == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace fewmap
