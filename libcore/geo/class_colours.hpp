#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace fewmap {

/// The colour that map readers expect for a class of this (lower-case) name, or a distinct one for its position.
inline std::uint32_t class_colour(const std::string& name, int position) {
  constexpr std::array<std::pair<std::string_view, std::uint32_t>, 14> kUsual{{{"water", 0x3C78D8},
                                                                               {"forest", 0x1B6E2D},
                                                                               {"tree", 0x1B6E2D},
                                                                               {"vegetation", 0x5AAE61},
                                                                               {"grass", 0xA6D96A},
                                                                               {"herb", 0xA6D96A},
                                                                               {"shrub", 0x9C9A3C},
                                                                               {"crop", 0xF2D24B},
                                                                               {"agri", 0xF2D24B},
                                                                               {"buil", 0xC8372D},
                                                                               {"urban", 0xC8372D},
                                                                               {"developed", 0xC8372D},
                                                                               {"road", 0x555555},
                                                                               {"bare", 0xC9A77C}}};
  for (const auto& [word, colour] : kUsual) {
    if (name.starts_with(word)) return colour;
  }
  constexpr std::array<std::uint32_t, 12> kDistinct{0xE15759, 0xEDC948, 0xB07AA1, 0x59A14F, 0x4E79A7, 0xF28E2B,
                                                    0x76B7B2, 0xFF9DA7, 0x9C755F, 0xBAB0AC, 0x17BECF, 0x393B79};
  const auto lap = static_cast<std::uint32_t>(position) / 12;
  return (kDistinct[position % 12] + (lap * 0x2B4D17)) & 0xFFFFFFU;
}

}  // namespace fewmap
