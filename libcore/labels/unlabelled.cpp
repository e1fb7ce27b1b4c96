#include "labels/unlabelled.hpp"

#include <map>

#include "geo/text.hpp"

namespace fewmap {
namespace {

/// Drawn samples seldom cover a third of a scene, and one class of several seldom covers the rest.
constexpr double kBlankShare = 2.0 / 3;

bool is_called(const FoundClass& item, const std::string& text) {
  return !text.empty() &&
         (folded(text) == folded(spelling(item)) || (item.code && parse_number(text) == *item.code) ||
          (item.colour && folded(text) == formatted("#{:06x}", *item.colour)));
}

/// A shell would take a colour for a comment.
std::string for_shell(const std::string& name) { return name.starts_with('#') ? "'" + name + "'" : name; }

}  // namespace

std::string spelling(const FoundClass& item) {
  if (!item.name.empty()) return item.name;
  return item.code ? std::to_string(*item.code) : formatted("#{:06x}", item.colour.value_or(0));
}

std::set<std::string> find_unlabelled(const std::vector<LabelFile>& files, const LabelOptions& options,
                                      const Monitor& monitor) {
  std::set<std::string> unlabelled;
  if (options.are_maps || folded(options.unlabelled) == "none") return unlabelled;
  // The classes of the rasters that label every pixel.
  std::map<std::string, FoundClass> dense;
  for (const LabelFile& file : files) {
    bool has_gaps = file.has_gaps;
    for (const FoundClass& item : file.classes) {
      const bool says_so =
          file.is_raster && (item.code.value_or(0) < 0 ||
                             fits(folded(item.name), "unlabelled unlabeled unclassified nodata no?data"));
      if (!is_called(item, options.background) && (says_so || is_called(item, options.unlabelled)))
        unlabelled.insert(spelling(item));
      has_gaps |= unlabelled.contains(spelling(item));
    }
    for (const FoundClass& item : has_gaps ? std::vector<FoundClass>() : file.classes) {
      if (const auto [place, added] = dense.try_emplace(spelling(item), item); !added)
        place->second.count += item.count;
    }
  }
  double total = 0;
  for (const auto& [name, item] : dense) total += static_cast<double>(item.count);
  for (const auto& [name, item] : dense) {
    // With one other class, the blank is its background.
    if (!fits(name, "0 255 65535 #000000 #ffffff") || dense.size() < 3 ||
        static_cast<double>(item.count) < kBlankShare * total)
      continue;
    if (!options.unlabelled.empty() || is_called(item, options.background) || class_named(name, options.expected))
      continue;
    if (options.expected.empty() && options.background.empty()) {
      fail(
          "{:.0f}% of {} is {}, which may be a class or ground that was not sampled. Give --unlabelled {} if it "
          "was not sampled, or --background {} if it is a class.",
          100 * static_cast<double>(item.count) / total, files.front().path, name, for_shell(name),
          for_shell(name));
    }
    unlabelled.insert(name);
  }
  if (!unlabelled.empty())
    monitor.log("In {}, {} is unlabelled", files.front().path, listed(unlabelled, std::identity()));
  return unlabelled;
}

}  // namespace fewmap
