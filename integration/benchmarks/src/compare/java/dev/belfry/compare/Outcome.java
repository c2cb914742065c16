package dev.belfry.compare;

import java.util.Optional;

/** How Belfry did on a target, and the best of the references that were measured. */
record Outcome(Target target, Summary ours, Optional<Summary> reference) {
  /** Belfry's cost over the reference's if the goal is a cost, otherwise its speed over that. */
  Optional<Double> ratio() {
    return reference
        .map(theirs -> target.speed(ours.median()) / target.speed(theirs.median()))
        .map(speed -> target.goal().kind() == Goal.Kind.COST ? 1 / speed : speed);
  }

  /** Nothing without a goal, or without the reference that the goal needs. */
  Optional<Boolean> isMet() {
    double bound = target.goal().bound();
    return switch (target.goal().kind()) {
      case SPEED -> ratio().map(speed -> speed >= bound);
      case COST -> ratio().map(cost -> cost <= bound);
      case LIMIT -> Optional.of(ours.median() < bound);
      case NONE -> Optional.empty();
    };
  }
}
