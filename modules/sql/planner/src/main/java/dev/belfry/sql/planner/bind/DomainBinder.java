package dev.belfry.sql.planner.bind;

import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.DomainValue;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Binds the constraints of domains. */
public record DomainBinder(Binder binder) {
  /** The one column of the row that a domain's conditions read. */
  public static RowType rowOf(DomainType domain, StatementCatalog catalog) {
    return catalog.record(
        List.of(new RowType.Field("value", DomainType.erased(domain), domain.baseModifier())));
  }

  /** A value of the base type, checked as a declared type demands. */
  public BoundExpression checked(BoundExpression value, SqlType declared) {
    return DomainType.in(declared).isEmpty()
        ? value
        : new DomainValue(value, declared, checksOf(declared, 0));
  }

  /** Those of the innermost domain come first. */
  private List<DomainValue.Check> checksOf(SqlType declared, int outerDepth) {
    DomainType domain = DomainType.in(declared).orElse(null);
    if (domain == null) {
      return new ArrayList<>();
    }
    int depth = outerDepth + (declared == domain ? 0 : 1);
    List<DomainValue.Check> checks = checksOf(domain.over(), depth);
    RuleBinder rules = new RuleBinder(binder);
    Variable value = rules.declare("", rowOf(domain, binder.catalog)).columns().get(0);
    if (domain.definition().isNotNull()) {
      checks.add(new DomainValue.Check(domain, "", value, null, depth));
    }
    for (TableRule rule : binder.catalog.partsOf(domain.object())) {
      StoredExpression condition = ((RuleDefinition.Check) rule.definition()).condition();
      checks.add(new DomainValue.Check(
          domain,
          rule.name(),
          value,
          binder.storedExpression(condition, written -> rules.condition(written, "CHECK")),
          depth));
    }
    return checks;
  }
}
