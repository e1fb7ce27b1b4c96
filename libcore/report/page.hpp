#pragma once

#include "report/assessment.hpp"
#include "report/pictures.hpp"

namespace fewmap {

/// One HTML page that needs no other file. Everything given to it stays text.
class Page {
 public:
  explicit Page(std::string title) : title_(std::move(title)) {}

  void heading(const std::string& text);
  void paragraph(const std::string& text);
  void table(const Table& rows);
  /// Side by side, with their captions.
  void pictures(const std::vector<std::pair<std::string, Picture>>& row);
  /// The colours of the classes and of the errors.
  void legend(std::vector<Class> classes);
  /// A line through points whose x rises.
  void curve(const std::string& caption, const std::vector<Point>& points);
  /// The scores, areas and confusion matrix.
  void assessment(const Assessment& result);

  [[nodiscard]] std::string html() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace fewmap
