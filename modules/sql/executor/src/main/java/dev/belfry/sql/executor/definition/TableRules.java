package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Column;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ConstraintSpec;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.RuleAction;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.TableElements;
import dev.belfry.sql.syntax.ValueSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the statements that create and alter tables ask of defaults, constraints and triggers. */
final class TableRules {
  private final DefinitionContext context;

  TableRules(DefinitionContext context) {
    this.context = context;
  }

  /** The column as the engine is to keep it in a new table. */
  Column<?> column(Statement.ColumnSpec spec) {
    Column<?> column = addedColumn(spec);
    return spec.notNull() ? column.notNull() : column;
  }

  /**
   * The same in a table that may have rows. It takes NULL until {@link #added} has computed their
   * values.
   */
  Column<?> addedColumn(Statement.ColumnSpec spec) {
    Column<?> column = context.types().column(spec.name(), spec.type());
    Expression written = spec.defaultValue();
    if (spec.serial()) {
      return column.serial();
    } else if (written != null) {
      Optional<? extends Column<?>> served = spec.source() == ValueSource.DEFAULT
          ? ColumnExpressions.withEngineDefault(column, written, context)
          : Optional.empty();
      if (served.isEmpty()) {
        return column;
      }
      column = served.get();
    }
    return spec.notNull() ? column.notNull() : column;
  }

  /** Gives a table that is about to be created its primary key, if the engine is to keep one. */
  void declareKey(Table.Builder builder, TableElements elements) {
    Table keyless = builder.build();
    List<ConstraintSpec.Key> keys = keysOf(elements);
    if (keys.stream().filter(ConstraintSpec.Key::isPrimary).count() > 1) {
      throw SqlError.BAD_DEFINITION.because(
          "table " + quote(keyless.name()) + " has two primary keys");
    } else if (keys.stream().anyMatch(key -> key.index() != null)) {
      throw SqlError.NOT_SUPPORTED.because("a new table has no index for a key to use");
    }
    keys.stream().filter(TableRules::isEngineKey).forEach(key -> {
      builder.primaryKey(KeyDefinitions.columnsOf(keyless, key));
      Optional.ofNullable(key.name()).ifPresent(builder::primaryKeyName);
    });
  }

  /** Follows the creation of a table with these elements' columns and primary key. */
  void created(Table table, TableElements elements) {
    define(table, elements, true);
  }

  /** Follows the addition of these elements' columns to a table. */
  void added(Table table, TableElements elements) {
    define(table, elements, false);
  }

  void alter(Table table, RuleAction action) {
    ConstraintDefinitions constraints = new ConstraintDefinitions(context, table);
    if (action instanceof RuleAction.AddConstraint add) {
      constraints.add(add.constraint(), false);
    } else if (action instanceof RuleAction.DropConstraint drop) {
      constraints.drop(drop);
    } else if (action instanceof RuleAction.ValidateConstraint validate) {
      constraints.validate(validate.name());
    } else if (action instanceof RuleAction.DeferConstraint defer) {
      constraints.defer(defer.name(), defer.deferral());
    } else if (action instanceof RuleAction.RenameConstraint rename) {
      constraints.rename(rename.name(), rename.newName());
    } else if (action instanceof RuleAction.SetDefault set) {
      new ColumnExpressions(context, table).setDefault(set.column(), set.value());
    } else if (action instanceof RuleAction.SwitchTriggers triggers) {
      new TriggerDefinitions(context).enable(table, triggers);
    } else if (action instanceof RuleAction.SetExpression set
        && new ColumnExpressions(context, table).setExpression(set)) {
      new ColumnRules(context, table).valuesChanged(set.column());
    }
  }

  /** Fails unless the statement says CASCADE, and else tells of a rule that goes with something. */
  static void cascadeTo(
      TableRule rule, String dropped, boolean cascade, DefinitionContext context) {
    String dependant = rule.definition() instanceof RuleDefinition.Computation
        ? "a generated column"
        : rule.object().kind() + " " + quote(rule.name());
    if (!cascade) {
      throw SqlError.DEPENDENT_OBJECTS.because("cannot drop " + dropped + ": " + dependant
          + " depends on it. Add CASCADE to drop that too.");
    }
    context.frame().notice(Notice.of(dependant + " is dropped too"));
  }

  private void define(Table table, TableElements elements, boolean isNew) {
    new ColumnExpressions(context, table).define(elements.columns(), !isNew);
    DomainColumns domains = new DomainColumns(context, table);
    for (Statement.ColumnSpec column : elements.columns()) {
      if (!isNew) {
        domains.fill(column);
      }
      domains.declare(column.name(), column.type());
    }
    ConstraintDefinitions constraints = new ConstraintDefinitions(context, table);
    List<ConstraintSpec> others = elements.constraints().stream()
        .filter(spec -> !(spec instanceof ConstraintSpec.Key))
        .toList();
    // A foreign key may refer to a key that is written after it.
    keysOf(elements).stream()
        .filter(key -> !(isNew && isEngineKey(key)))
        .forEach(key -> constraints.add(key, isNew));
    others.forEach(spec -> constraints.add(spec, isNew));
  }

  /** The primary one first. One without a name is left out if it says the same as another. */
  private static List<ConstraintSpec.Key> keysOf(TableElements elements) {
    List<ConstraintSpec.Key> keys = new ArrayList<>();
    elements.constraints().stream()
        .flatMap(spec -> spec instanceof ConstraintSpec.Key key ? Stream.of(key) : Stream.empty())
        .sorted(Comparator.comparing(key -> !key.isPrimary()))
        .filter(key -> key.isPrimary()
            || key.name() != null
            || keys.stream().noneMatch(earlier -> shapeOf(earlier).equals(shapeOf(key))))
        .forEachOrdered(keys::add);
    return keys;
  }

  private static List<?> shapeOf(ConstraintSpec.Key key) {
    return List.of(key.columns(), key.included(), key.nullsNotDistinct(), key.deferral());
  }

  private static boolean isEngineKey(ConstraintSpec.Key key) {
    return key.isPrimary() && !key.deferral().isDeferrable();
  }
}
