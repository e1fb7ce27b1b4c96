#include "jobs/transitions.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class TransitionsCommand final : public Command {
 public:
  TransitionsCommand()
      : Command(
            "transitions", "Map what became what between two land-cover maps.",
            "Each pixel's code is its first class followed by the digits of its second: 13 for 1 to 3. Prints the "
            "area of each transition. A change map keeps the errors of the two maps from looking like change.") {
    add_input("map1", "Earlier map", &job_.first).SetPositional().SetRequired();
    add_input("map2", "Later map", &job_.second).SetPositional().SetRequired();
    add_input("change", "Change map; where it is unchanged, the earlier class stays", &job_.change);
    add_output(job_.output, "From-to map", "classes");
    add_file("table", "Table of areas", &job_.table, "csv", true);
    AddOutputStringArg(&text_);
  }

 private:
  void execute(const Monitor& monitor) override { text_ = run(job_, monitor); }

  TransitionsJob job_;
  std::string text_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> transitions_command() { return std::make_unique<TransitionsCommand>(); }

}  // namespace fewmap
