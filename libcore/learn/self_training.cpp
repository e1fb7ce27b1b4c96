#include "learn/methods.hpp"
#include "learn/recipe.hpp"

namespace fewmap {
namespace {

#define kTeacherShare recipe::knob("K_TEACHER", 0.3)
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
    const std::vector<Cell> cells = session.pseudo_label(kLabellingShare / rounds, 1, [&](const Cell& cell) {
      Image scores = teacher(cell);
      if (recipe::knob("K_RATIO", 1) < 1) return linear_sampling(scores, recipe::knob("K_RATIO", 1));
      ClassImage best = best_classes(scores);
      if (const float least = recipe::knob("K_THRESH", 0); least > 0) {
        scores = probabilities(scores);
        for (std::size_t i = 0; i < best.pixels(); ++i)
          if (best.values[i] != kUnlabelled && scores.pixel(i)[best.values[i]] < least)
            best.values[i] = kUnlabelled;
      }
      return best;
    });
    const LabelLayer predicted = session.layer(cells);
    if (predicted.empty()) break;
    session.run(stage, [&] {
      const int count = recipe::knob_int("K_UNL", recipe::kBatch / 2);
      return Batch(mixed(session.draw(session.labelled, recipe::kBatch - count, recipe::kWeak), recipe::knob("K_LMIX", 0),
                 session.random)).with(mixed(session.draw(predicted, count, recipe::kStrong), recipe::knob("K_MIX", 0.5), session.random));
    });
  }
}

}  // namespace fewmap
