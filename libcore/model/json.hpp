#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

/// The library would cast any number to an integer, however large or fractional. Include this in its place.
template <std::integral T>
  requires(sizeof(T) > 1)
struct nlohmann::adl_serializer<T, void> {
  static void to_json(json& target, T value) { nlohmann::to_json(target, value); }
  static void from_json(const json& source, T& value) {
    const auto* natural = source.is_number_unsigned() ? source.get_ptr<const json::number_unsigned_t*>() : nullptr;
    const auto* whole = source.get_ptr<const json::number_integer_t*>();
    if (natural != nullptr ? !std::in_range<T>(*natural) : whole == nullptr || !std::in_range<T>(*whole)) {
      throw json::other_error::create(501, "not a whole number in range", &source);
    }
    nlohmann::from_json(source, value);
  }
};

/// Null stands for no value.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>, void> {
  static void to_json(json& target, const std::optional<T>& value) { target = value ? json(*value) : json(); }
  static void from_json(const json& source, std::optional<T>& value) {
    value = source.is_null() ? std::nullopt : std::optional(source.get<T>());
  }
};
