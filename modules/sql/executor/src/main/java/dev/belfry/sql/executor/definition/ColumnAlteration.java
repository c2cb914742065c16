package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.ExpressionPrinter;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.ObjectNames;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Fragments;
import dev.belfry.sql.syntax.Identity;
import dev.belfry.sql.syntax.ObjectAction;
import dev.belfry.sql.syntax.SequenceOptions;
import dev.belfry.sql.syntax.Statement.ColumnSpec;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes one change to a column of a table that is held. */
final class ColumnAlteration {
  private final DefinitionContext context;
  private final WriteTransaction transaction;
  private final SequenceDefinitions sequences;
  private final Table table;

  ColumnAlteration(DefinitionContext context, Table table) {
    this.context = context;
    this.transaction = context.transaction();
    this.sequences = new SequenceDefinitions(context);
    this.table = table;
  }

  /** False if there is such a column and the statement allows for that. */
  boolean add(ColumnSpec spec, boolean ifAbsent) {
    if (table.findColumn(spec.name()).isPresent()) {
      context
          .types()
          .skipOrFail(
              ifAbsent, SqlError.DUPLICATE_COLUMN, describe(spec.name()) + " already exists");
      return false;
    }
    Frame frame = context.frame();
    Identity identity = spec.identity();
    Column<?> column = withIdentity(new TableRules(context).addedColumn(spec), identity);
    Table wider = transaction.addColumn(table, column, frame.now().atZone(frame.zone()));
    if (identity != null && !identity.options().equals(SequenceOptions.NONE)) {
      sequences.configure(wider, spec.name(), identity.options());
      long sequence = transaction.sequenceOf(wider, column).orElseThrow();
      transaction.retypeColumn(wider, column, row -> transaction.nextValue(sequence));
    }
    return true;
  }

  void make(ObjectAction.OnColumn action) {
    String name = action.column();
    if (action instanceof ObjectAction.DropColumn drop && table.findColumn(name).isEmpty()) {
      context
          .types()
          .skipOrFail(drop.ifExists(), SqlError.UNKNOWN_COLUMN, "there is no " + describe(name));
      return;
    }
    Column<?> column = table.column(name);
    if (action instanceof ObjectAction.DropColumn drop) {
      new Removal(context, drop.cascade()).dropColumn(table, name);
    } else if (action instanceof ObjectAction.RenameColumn rename) {
      rename(column, rename.name());
    } else if (action instanceof ObjectAction.Retype retype) {
      retype(column, retype);
    } else if (action instanceof ObjectAction.SetNullable set) {
      if (set.isNullable() && column.isIdentity()) {
        throw SqlError.SYNTAX.because(describe(name) + " is an identity, so it cannot take NULL");
      }
      transaction.alterColumn(table, name, set.isNullable() ? column.nullable() : column.notNull());
    } else if (action instanceof ObjectAction.AddIdentity add) {
      addIdentity(column, add.identity());
    } else if (action instanceof ObjectAction.SetIdentity set) {
      sequences.alter(identitySequence(column), set.options());
      transaction.alterColumn(
          table,
          name,
          column.identity(requireNonNullElse(set.always(), column.isAlwaysIdentity())));
    } else if (action instanceof ObjectAction.DropIdentity drop) {
      dropIdentity(column, drop.ifExists());
    }
  }

  static Column<?> withIdentity(Column<?> column, @Nullable Identity identity) {
    if (identity == null) {
      return column;
    } else if (!column.type().isInteger()) {
      throw SqlError.BAD_PARAMETER.because(
          "identity column " + quote(column.name()) + " must be a smallint, integer or bigint");
    }
    return column.identity(identity.always());
  }

  private void rename(Column<?> column, String name) {
    if (table.findColumn(name).isPresent()) {
      throw SqlError.DUPLICATE_COLUMN.because(describe(name) + " already exists");
    }
    new ColumnRules(context, transaction.alterColumn(table, column.name(), column.named(name)))
        .renamed(column.name(), name);
  }

  private void retype(Column<?> old, ObjectAction.Retype retype) {
    long oid = transaction.oidOf(table);
    if (!Removal.viewsReading(transaction, oid, table.number(table.position(old)))
        .isEmpty()) {
      throw SqlError.NOT_SUPPORTED.because("changing the type of " + describe(old.name())
          + " is not supported while a view reads it");
    }
    ColumnRules rules = new ColumnRules(context, table);
    rules.checkRetypable(old.name());
    Column<?> bare = context.types().column(old.name(), retype.type());
    Function<Row, @Nullable Object> conversion = conversion(bare, retype.using());
    Column<?> column = withDefaultOf(old, bare);
    OptionalLong sequence = transaction.sequenceOf(table, old);
    transaction.retypeColumn(
        table, old.isNullable() ? column.nullable() : column.notNull(), conversion);
    new DomainColumns(context, table).declare(old.name(), retype.type());
    rules.retyped(old.name());
    if (old.isIdentity()) {
      sequences.retype(identitySequence(old), column.type());
    } else if (old.isSerial() && !column.isSerial()) {
      String name = context
          .frame()
          .names()
          .nameOf(ObjectNames.Kind.RELATION, sequence.orElseThrow())
          .orElseThrow();
      new ColumnExpressions(context.anew(), table)
          .setDefault(
              old.name(),
              Fragments.expression("pg_catalog.nextval(" + ExpressionPrinter.literal(name) + ")"));
    }
  }

  private Column<?> withDefaultOf(Column<?> old, Column<?> bare) {
    if (old.isIdentity()) {
      return withIdentity(bare, new Identity(old.isAlwaysIdentity(), SequenceOptions.NONE));
    } else if (old.isSerial()) {
      return bare.type().isInteger() ? bare.serial() : bare;
    } else if (old.defaultsToNow()) {
      return bare.withDefaultNow();
    } else if (old.defaultValue().isEmpty()) {
      return bare;
    }
    Row sample = table.row().set(table.position(old), old.defaultValue().get()).build();
    return withDefault(bare, requireNonNull(conversion(bare, null).apply(sample)));
  }

  private static <T> Column<T> withDefault(Column<T> column, Object value) {
    return column.withDefault(column.fit(value));
  }

  /** What makes a column's new value, as it is stored, of a row as it was. */
  private Function<Row, @Nullable Object> conversion(Column<?> column, @Nullable Expression using) {
    Binder.OfRow bound = context.binder().conversion(table, column, using);
    Evaluator evaluator = new ExpressionCompiler(bound.columns()).compile(bound.value());
    Set<Variable> read = Expressions.variablesOf(bound.value());
    return row -> {
      @Nullable Object[] values = new Object[bound.columns().size()];
      for (int position = 0; position < values.length; position++) {
        Variable variable = bound.columns().get(position);
        values[position] =
            read.contains(variable) ? variable.type().fromEngine(row.get(position)) : null;
      }
      return bound
          .value()
          .type()
          .toStored(evaluator.evaluate(context.frame().at(values, 0)), column);
    };
  }

  private void addIdentity(Column<?> column, Identity identity) {
    Column<?> numbered = withIdentity(column, identity);
    if (column.isNullable()
        || !column.equals(column.withoutDefault())
        || new RuleStore(transaction, table).computation(column).isPresent()) {
      throw SqlError.WRONG_STATE.because(
          describe(column.name()) + " must be NOT NULL and have no default to become an identity");
    }
    sequences.configure(
        transaction.alterColumn(table, column.name(), numbered), column.name(), identity.options());
  }

  private void dropIdentity(Column<?> column, boolean ifExists) {
    if (!column.isIdentity()) {
      context
          .types()
          .skipOrFail(ifExists, SqlError.WRONG_STATE, describe(column.name()) + " is no identity");
      return;
    }
    CatalogObject sequence = transaction.findObject(identitySequence(column)).orElseThrow();
    transaction.alterColumn(table, column.name(), column.withoutDefault());
    new Removal(context, false).drop(List.of(sequence));
  }

  private long identitySequence(Column<?> column) {
    if (!column.isIdentity()) {
      throw SqlError.WRONG_STATE.because(describe(column.name()) + " is no identity");
    }
    return transaction.sequenceOf(table, column).orElseThrow();
  }

  private String describe(String column) {
    return "column " + quote(column) + " of table " + quote(table.name());
  }
}
