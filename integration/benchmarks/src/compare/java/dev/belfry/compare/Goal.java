package dev.belfry.compare;

/** What a target asks of Belfry's median. */
record Goal(Kind kind, double bound) {
  enum Kind {
    /** At least so many times the speed of the best reference. */
    SPEED,
    /** At most so many times the cost of the best reference. */
    COST,
    /** Under a figure, in the workload's own unit. */
    LIMIT,
    /** The ratio of speeds is only reported. */
    NONE
  }

  static final Goal NONE = new Goal(Kind.NONE, 0);

  static Goal speed(double times) {
    return new Goal(Kind.SPEED, times);
  }

  static Goal cost(double times) {
    return new Goal(Kind.COST, times);
  }

  static Goal under(double limit) {
    return new Goal(Kind.LIMIT, limit);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case SPEED -> "speed ≥ " + Figures.of(bound);
      case COST -> "cost ≤ " + Figures.of(bound);
      case LIMIT -> "< " + Figures.of(bound);
      case NONE -> "";
    };
  }
}
