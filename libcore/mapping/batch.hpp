#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mapping/options.hpp"

/// Folders of inputs: how their files pair up, and how a job runs over them.
namespace fewmap {

/// The files of one name, one for each input; the empty string where an input has none.
struct Item {
  std::string name;  ///< Empty when the inputs are single files.
  std::vector<std::string> paths;
};

/// One item, if the first input is a file or a product; otherwise one for each image in that folder. Of the inputs
/// from `first_shared` on, a single file may serve a whole folder.
std::vector<Item> pair_up(const std::vector<std::string>& inputs, std::size_t first_shared);

/// The file that `item` gets under `output`: that itself, or `NAME.tif` in it. Empty if `output` is.
std::string output_for(const Item& item, const std::string& output, const std::string& format);

/// Refuses an output that is an input or another output, or that exists without `overwrite`. Skips empty paths.
void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs, bool overwrite);

/// Checks the outputs of all items against each other and the inputs. With `skip_existing`, it first drops the
/// items whose outputs are all there, and lets the rest replace what they have.
void check_items(std::vector<Item>& items, const std::function<std::vector<std::string>(const Item&)>& outputs_of,
                 std::vector<std::string> inputs, const OutputOptions& options, const Monitor& monitor);

/// Runs `work` on each item. A bad one does not stop the rest; the failures are thrown together at the end.
void run_items(const std::vector<Item>& items, const Monitor& monitor,
               const std::function<void(const Item&, const Monitor&)>& work);

}  // namespace fewmap
