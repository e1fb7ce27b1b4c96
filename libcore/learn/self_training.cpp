#include "learn/methods.hpp"
#include "learn/recipe.hpp"

namespace fewmap {
namespace {

const double kTeacherShare = recipe::knob("K_TEACHER", 0.3);
constexpr double kLabellingShare = 0.06;
constexpr int kRounds = 4;

}  // namespace

void train_self(Session& session) {
  train_supervised(session, {"Teacher", kTeacherShare});
  const int rounds = session.lesson.rounds > 0 ? session.lesson.rounds : kRounds;
  for (int round = 1; round <= rounds; ++round) {
    const Stage stage{std::format("Student, round {} of {}", round, rounds),
                      std::lerp(kTeacherShare, 1.0, 1.0 * round / rounds)};
    if (session.progress() >= stage.until) continue;
    const Session::Scorer teacher = session.scorer(session.snapshot());
    const std::vector<Cell> cells = session.pseudo_label(
        kLabellingShare / rounds, 1, [&](const Cell& cell) { return best_classes(teacher(cell)); });
    const LabelLayer predicted = session.layer(cells);
    if (predicted.empty()) break;
    session.run(stage, [&] {
      const int half = recipe::kBatch / 2;
      const std::vector<Sample> drawn = session.draw(predicted, half, recipe::kStrong);
      std::vector<Sample> mixed = drawn;
      for (int i = 0; i < half; ++i) {
        if (session.random.chance(0.5)) cut_mix(mixed[i], drawn[(i + 1) % half], session.random);
      }
      return Batch{{session.draw(session.labelled, half, recipe::kWeak), std::move(mixed)}};
    });
  }
}

}  // namespace fewmap
