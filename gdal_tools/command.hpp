#pragma once

#include <gdalalgorithm.h>

#include <list>

#include "inference/run_options.hpp"
#include "jobs/image_job.hpp"
#include "training/train_options.hpp"

namespace fewmap {

/// The base of every command: shared arguments, and the boundary where exceptions become GDAL errors.
///
/// Datasets are declared as such, for Python and QGIS, but GDAL never opens or deletes them: its own handling
/// refuses folders and products, and removes an old output before the new one exists.
class Command : public GDALAlgorithm {
 protected:
  Command(const std::string& name, const std::string& description, const std::string& details);

  virtual void execute(const Monitor& monitor) = 0;

  using Argument = GDALInConstructionAlgorithmArg;
  Argument& add_input(const std::string& name, const std::string& help, std::string* path,
                      GDALArgDatasetType kinds = GDAL_OF_RASTER);
  /// One that may be repeated.
  Argument& add_inputs(const std::string& name, const std::string& help, std::vector<std::string>* paths,
                       GDALArgDatasetType kinds);
  /// `legend` says how to draw it: classes, probability or image for a raster, and outlines for a vector layer.
  Argument& add_dataset_output(const std::string& name, const std::string& help, std::string* path,
                               const char* legend);
  /// A file that is no dataset.
  Argument& add_file(const std::string& name, const std::string& help, std::string* path, const char* ending,
                     bool is_output);
  Argument& add_model(const std::string& name, const std::string& help, std::string* path, bool is_output = false);
  template <class T>
  Argument& add_advanced(const std::string& name, const std::string& help, T* value) {
    return AddArg(name, 0, help, value).SetCategory(GAAC_ADVANCED);
  }

  /// The positional OUTPUT and GDAL's usual options for it.
  void add_output(OutputOptions& output, const std::string& help, const char* legend);
  /// OUTPUT as a map, with its probability and polygons.
  void add_map_outputs(OutputOptions& output, const std::string& map, const std::string& probability);
  Argument& add_labels(const std::string& help, TrainOptions& train);
  void add_with(Images& images);
  /// IMAGE, and --after for a change model.
  void add_image_or_pair(Images& images);
  /// What `align` and `normalize` take.
  void add_reference_options(ImageJob& job, std::string* reference, std::string* align, const std::string& result);
  Argument& add_overwrite(bool* overwrite);
  /// --format, and the text that the command returns.
  void add_text_output(std::string* format, std::string* text);
  /// Without `bands`, there is no --bands.
  void add_read_options(ReadOptions& read, std::vector<std::string>* bands);
  void add_prepare_options(PrepareOptions& prepare, Task task);
  /// How to read the second of two inputs, which the options call `role`.
  void add_second_read_options(ReadOptions& read, const std::string& role, const std::string& of);
  /// The options that say which class a feature of the input `of` has.
  void add_class_options(LabelOptions& labels, const char* of, bool for_change);
  void add_label_options(LabelOptions& labels, const char* of, bool for_change);
  /// What all training takes; `methods` follow auto.
  void add_method_options(TrainOptions& train, std::vector<std::string> methods);
  void add_train_options(TrainOptions& train, Task task);
  void add_run_options(RunOptions& run);

 private:
  struct Dataset {
    std::string* path;
    bool is_output;
    bool is_vector;
    GDALArgDatasetValue value;
  };
  struct DatasetList {
    std::vector<std::string>* paths;
    std::vector<GDALArgDatasetValue> values;
  };
  bool RunImpl(GDALProgressFunc progress, void* progress_data) final;
  void run_on_paths(const Monitor& monitor);

  std::list<Dataset> datasets_;
  std::list<DatasetList> lists_;
  Images* image_or_pair_ = nullptr;
  std::string after_;
  OutputOptions* output_ = nullptr;
  bool keeps_old_output_ = true;
  int threads_ = 0;
  std::string threads_text_ = "ALL_CPUS";
};

}  // namespace fewmap
