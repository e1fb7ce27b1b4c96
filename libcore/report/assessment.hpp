#pragma once

#include "base/confusion.hpp"
#include "base/legend.hpp"

namespace fewmap {

struct Assessment {
  std::vector<Class> classes;
  Confusion confusion;
  std::int64_t unmapped = 0;  ///< Labelled pixels where the map has no data, which no score counts.
  std::vector<double> areas;  ///< Of each class in the whole map; may be empty.
  bool in_hectares = false;   ///< Otherwise areas are in pixels.
  bool is_sample = false;     ///< The reference is points.
};

struct AdjustedArea {
  double area = 0;
  double margin = 0;  ///< Half of the 95% confidence interval.
};

/// The stratified estimator of Olofsson et al. (2014), with the map's classes as strata. Empty unless the reference
/// is a sample with at least two points in each class that the map has.
std::vector<AdjustedArea> adjusted_areas(const Assessment& assessment);

/// The first row is the heading, and the first column holds names.
using Table = std::vector<std::vector<std::string>>;

Table score_table(const Assessment& assessment);
/// With the reference in rows and the map in columns.
Table confusion_table(const Assessment& assessment);
/// The overall scores in a line.
std::string summary(const Assessment& assessment);
/// What a reader must know of the adjusted areas, or why there are none; empty unless the reference is a sample.
std::string sample_note(const Assessment& assessment);

std::string format_area(double area, bool in_hectares);
std::string format_table(const Table& table);
/// Scores are percentages in the text and fractions in JSON, where an undefined one is null.
std::string format_assessment(const Assessment& assessment, bool as_json);

}  // namespace fewmap
