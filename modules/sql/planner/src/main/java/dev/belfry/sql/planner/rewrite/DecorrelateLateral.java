package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.plan.Equalities;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Plan;
import java.util.List;
import java.util.Optional;

/** Makes a plain join of a lateral one whose right side only compares with the left. */
final class DecorrelateLateral implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (!(step instanceof Join join) || join.lateral().isEmpty()) {
      return Optional.empty();
    }
    return Decorrelation.of(join.right(), join.lateral())
        .filter(inner -> inner.conditions().stream()
            .anyMatch(one -> Equalities.between(one, join.left(), inner.rows()).isPresent()))
        .map(inner -> Join.of(
            join.kind(),
            join.left(),
            inner.rows(),
            Expressions.and(join.condition(), Expressions.allOf(inner.conditions())),
            List.of()));
  }
}
