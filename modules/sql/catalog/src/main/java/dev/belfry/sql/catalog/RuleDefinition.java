package dev.belfry.sql.catalog;

import dev.belfry.api.ObjectDefinition;
import dev.belfry.sql.syntax.Deferral;
import dev.belfry.sql.syntax.ReferentialAction;
import dev.belfry.sql.syntax.TriggerState;
import dev.belfry.sql.syntax.TriggerTiming;
import dev.belfry.sql.syntax.ValueSource;
import dev.belfry.sql.syntax.WriteKind;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog keeps of a constraint, a trigger or a column's expression. Each is a part of its
 * table, and gives columns by their numbers.
 */
public sealed interface RuleDefinition {
  String CONSTRAINT = "constraint";
  String TRIGGER = "trigger";
  String COMPUTATION = "computation";

  /**
   * The kind of those that need nobody but the engine, so that the table is writable without SQL.
   */
  String KEY = "key";

  /** The kind of its object. */
  default String kind() {
    return CONSTRAINT;
  }

  /** The columns of its own table that it cannot do without. */
  default List<Integer> columns() {
    return expressions().stream()
        .flatMap(one -> one.columns().stream())
        .distinct()
        .toList();
  }

  default List<StoredExpression> expressions() {
    return List.of();
  }

  /** The other objects that it cannot outlive, besides those of its expressions. */
  default List<Long> objects() {
    return List.of();
  }

  /** The same with each expression changed. */
  default RuleDefinition map(UnaryOperator<StoredExpression> change) {
    return this;
  }

  default Deferral deferral() {
    return Deferral.NOT_DEFERRABLE;
  }

  default ObjectDefinition named(long tableOid, String name) {
    return ObjectDefinition.of(kind(), tableOid, name)
        .dependingOn(Stream.concat(
                objects().stream(), expressions().stream().flatMap(one -> one.objects().stream()))
            .toList())
        .withContents(RuleFormat.write(this));
  }

  record Check(StoredExpression condition, boolean isValid) implements RuleDefinition {
    @Override
    public List<StoredExpression> expressions() {
      return List.of(condition);
    }

    @Override
    public Check map(UnaryOperator<StoredExpression> change) {
      return new Check(change.apply(condition), isValid);
    }
  }

  /**
   * The name that was given to a column's NOT NULL. It means nothing once the column takes NULL.
   */
  record NotNull(int column) implements RuleDefinition {
    @Override
    public String kind() {
      return KEY;
    }

    @Override
    public List<Integer> columns() {
      return List.of(column);
    }
  }

  /**
   * Makes an index a UNIQUE constraint or a deferrable primary key, which then has the index's
   * name. The index of a deferrable one is not unique. Any other primary key is the engine's, and
   * has none.
   */
  record Key(long indexOid, List<Integer> columns, boolean isPrimary, Deferral deferral)
      implements RuleDefinition {
    @Override
    public String kind() {
      return deferral.isDeferrable() ? CONSTRAINT : KEY;
    }

    @Override
    public List<Long> objects() {
      return List.of(indexOid);
    }
  }

  /**
   * A foreign key, which is a part of the table that refers.
   *
   * @param cleared the columns that ON DELETE SET changes; empty for all
   * @param inChild whether the writes of its own table heed it
   * @param inParent the same for the other table
   */
  record ForeignKey(
      List<Integer> columns,
      long parentOid,
      List<Integer> parentColumns,
      long parentIndexOid,
      boolean matchesFull,
      ReferentialAction onUpdate,
      ReferentialAction onDelete,
      List<Integer> cleared,
      Deferral deferral,
      boolean isValid,
      TriggerState inChild,
      TriggerState inParent)
      implements RuleDefinition {
    @Override
    public List<Long> objects() {
      return List.of(parentOid, parentIndexOid);
    }

    public ForeignKey with(
        Deferral checked, boolean valid, TriggerState childState, TriggerState parentState) {
      return new ForeignKey(
          columns,
          parentOid,
          parentColumns,
          parentIndexOid,
          matchesFull,
          onUpdate,
          onDelete,
          cleared,
          checked,
          valid,
          childState,
          parentState);
    }
  }

  /**
   * The expression of a column, unless that is a default which the engine gives.
   *
   * @param guard for a key of partial indexes, the column of their condition, since the expression
   *     may fail for the other rows, which get NULL; otherwise 0
   */
  record Computation(int column, ValueSource source, StoredExpression value, int guard)
      implements RuleDefinition {
    @Override
    public List<Integer> columns() {
      return guard == 0
          ? value.columns()
          : Stream.concat(value.columns().stream(), Stream.of(guard)).toList();
    }

    @Override
    public String kind() {
      return COMPUTATION;
    }

    @Override
    public List<StoredExpression> expressions() {
      return List.of(value);
    }

    @Override
    public Computation map(UnaryOperator<StoredExpression> change) {
      return new Computation(column, source, change.apply(value), guard);
    }
  }

  /** Says that a column is declared with a domain, or with an array of one. */
  record OfDomain(int column, int typeOid) implements RuleDefinition {
    @Override
    public String kind() {
      return COMPUTATION;
    }

    @Override
    public List<Long> objects() {
      return List.of(DefinedTypes.objectOf(typeOid));
    }
  }

  /**
   * A trigger.
   *
   * @param updated the columns of UPDATE OF
   * @param functionOid 0 for a bundle's function, which is found by its name
   */
  record Trigger(
      TriggerTiming timing,
      Set<WriteKind> writes,
      List<Integer> updated,
      boolean isForRow,
      boolean isConstraint,
      Deferral deferral,
      @Nullable String oldTable,
      @Nullable String newTable,
      @Nullable StoredExpression condition,
      long functionOid,
      String function,
      List<String> arguments,
      TriggerState state)
      implements RuleDefinition {
    @Override
    public String kind() {
      return TRIGGER;
    }

    @Override
    public List<Integer> columns() {
      return Stream.concat(updated.stream(), RuleDefinition.super.columns().stream())
          .toList();
    }

    @Override
    public List<StoredExpression> expressions() {
      return Stream.ofNullable(condition).toList();
    }

    @Override
    public List<Long> objects() {
      return functionOid == 0 ? List.of() : List.of(functionOid);
    }

    @Override
    public Trigger map(UnaryOperator<StoredExpression> change) {
      return with(updated, condition == null ? null : change.apply(condition), state);
    }

    public Trigger with(
        List<Integer> ofColumns, @Nullable StoredExpression when, TriggerState newState) {
      return new Trigger(
          timing,
          writes,
          ofColumns,
          isForRow,
          isConstraint,
          deferral,
          oldTable,
          newTable,
          when,
          functionOid,
          function,
          arguments,
          newState);
    }
  }

  /**
   * How an index was written, if that was with a method or operator classes that Belfry has no use
   * for. It is a part of the index.
   *
   * @param classes one for each key; empty where none was written
   */
  record IndexMethod(
      String method,
      List<StoredExpression> keys,
      List<String> classes,
      @Nullable StoredExpression condition)
      implements RuleDefinition {
    @Override
    public String kind() {
      return KEY;
    }

    @Override
    public List<StoredExpression> expressions() {
      return Stream.concat(keys.stream(), Stream.ofNullable(condition)).toList();
    }

    @Override
    public IndexMethod map(UnaryOperator<StoredExpression> change) {
      return new IndexMethod(
          method,
          keys.stream().map(change).toList(),
          classes,
          condition == null ? null : change.apply(condition));
    }
  }
}
