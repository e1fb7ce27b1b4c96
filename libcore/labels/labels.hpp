#pragma once

#include "labels/label_file.hpp"

namespace fewmap {

struct LabelOptions {
  std::string field;
  std::string layer;
  std::string background;       ///< The class of ground that the labels leave out.
  std::string labelled_area;    ///< Polygons within which `background` applies; by default the labels' extent.
  std::string changed;          ///< The class that means change.
  std::string unlabelled;       ///< The code or colour of ground that was not sampled, or `none`.
  std::vector<Class> expected;  ///< The classes of the model or map that the labels are for, if there is one.
  bool one_image = false;       ///< Labels that miss it are lost.
  bool may_be_empty = false;
  bool file_is_class = false;  ///< Layers without a class field are a class each, and not one together.
  bool are_maps = false;  ///< The files are maps: their codes always count, and so do classes they list but lack.
};

/// The class positions in a window of a scene made by Labels::on().
ClassImage read_classes(const Scene& labels, const Window& window);

/// The position of the class that `text` names: by its name, its code or its colour as #rrggbb.
std::optional<int> class_named(const std::string& text, const std::vector<Class>& classes);

/// Label files of any kind, with one list of classes for all of them.
class Labels {
 public:
  Labels(const std::vector<std::string>& paths, LabelOptions options, const Monitor& monitor);

  /// In the order of their codes. Classes that the files give no number are numbered from 1.
  [[nodiscard]] const std::vector<Class>& classes() const { return classes_; }
  /// The position in `others` of the class that is ours at `position`: by code where our codes are the user's, by
  /// name otherwise.
  [[nodiscard]] std::optional<int> counterpart(int position, const std::vector<Class>& others) const;

  /// Has classes matched by name from now on, if both ours and `others` have names.
  void go_by_names(const std::vector<Class>& others);
  /// Turns the classes into unchanged and changed.
  void as_change();
  /// Uses the positions of `known`, and appends the classes it lacks.
  void match_to(std::vector<Class> known);

  /// The labels of the paths at these positions, drawn on `image`, as class positions on `grid`. Where they
  /// overlap, the later file wins.
  [[nodiscard]] Scene on(const std::vector<std::size_t>& files, const Scene& image, const Grid& grid,
                         const Monitor& monitor) const;

  [[nodiscard]] bool are_points() const {
    return background_ < 0 &&
           std::ranges::all_of(files_, [](const LabelFile& file) { return file.points != nullptr; });
  }
  /// Whether the files hold rows or features that gave no label.
  [[nodiscard]] bool has_unusable() const {
    return std::ranges::max(files_, {}, &LabelFile::unusable).unusable > 0;
  }
  [[nodiscard]] bool name_their_images() const { return std::ranges::all_of(files_, &LabelFile::names_its_images); }
  /// Why no label lies on a grid, and what to do, as sentences.
  [[nodiscard]] std::string why_not_on(const Grid& grid, const char* noun = "labels") const;
  /// Those of the first file, if they are points.
  [[nodiscard]] std::vector<Mark> points(const Grid& grid) const;

 private:
  void merge_classes(const Monitor& monitor);
  void add_background();
  void renumber(std::vector<Class> classes, const std::vector<int>& new_positions);
  [[nodiscard]] std::optional<int> find(const std::string& code_or_name) const;
  [[nodiscard]] int changed_position() const;

  LabelOptions options_;
  std::vector<LabelFile> files_;
  std::optional<LabelFile> area_;
  std::vector<Class> classes_;
  /// For each file, the position in `classes_` of each of its classes, or -1 to leave it out.
  std::vector<std::vector<int>> positions_;
  int background_ = -1;
  bool numbered_ = true;
};

}  // namespace fewmap
