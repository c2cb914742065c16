package dev.belfry.sql.executor.definition;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ObjectStatement;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.SequenceOptions;
import dev.belfry.sql.syntax.SequenceOptions.Option;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Creates and alters sequences, also those of identity columns. */
record SequenceDefinitions(DefinitionContext context) {
  void create(ObjectStatement.CreateSequence create) {
    Relations relations = new Relations(context);
    CatalogObject schema = relations.schemaFor(create.relation());
    SequenceOptions options = create.options();
    checkUnnamed(options);
    relations.create(create.relation(), schema, () -> {
      SequenceDefinition plain =
          SequenceDefinition.of(schema.oid(), create.relation().name().name(), Type.INT8);
      SequenceDefinition sequence = with(options, plain, true);
      long oid = context.transaction().create(sequence).oid();
      options
          .numbers()
          .getOrDefault(Option.RESTART, OptionalLong.empty())
          .ifPresent(next -> context.transaction().restartSequence(oid, sequence, next));
    });
  }

  void alter(long oid, SequenceOptions options) {
    checkUnnamed(options);
    SequenceDefinition old = context.transaction().sequence(oid);
    if (options.ownedBy() != null && isOfIdentity(old)) {
      throw SqlError.NOT_SUPPORTED.because("the sequence of an identity cannot change its owner");
    }
    SequenceDefinition altered = with(options, old, false);
    OptionalLong restart = options.numbers().get(Option.RESTART);
    if (restart == null) {
      context.transaction().alterSequence(oid, altered);
    } else {
      context.transaction().restartSequence(oid, altered, restart.orElse(altered.start()));
    }
  }

  /** Gives its options to the sequence that the engine has just made for an identity column. */
  void configure(Table table, String column, SequenceOptions options) {
    if (options.equals(SequenceOptions.NONE)) {
      return;
    } else if (options.type() != null || options.ownedBy() != null) {
      throw SqlError.SYNTAX.because("the sequence of an identity takes neither AS nor OWNED BY");
    }
    long oid = context.transaction().sequenceOf(table, table.column(column)).orElseThrow();
    SequenceDefinition sequence = with(options, context.transaction().sequence(oid), true);
    QualifiedName name = options.name();
    context
        .transaction()
        .restartSequence(
            oid,
            name == null ? sequence : sequence.named(sequence.schemaOid(), name.name()),
            sequence.start());
  }

  /** Keeps an identity's sequence of its column's type. */
  void retype(long oid, Type type) {
    context.transaction().alterSequence(oid, ofType(context.transaction().sequence(oid), type));
  }

  void move(CatalogObject object, long schemaOid, String name) {
    SequenceDefinition sequence = context.transaction().sequence(object.oid());
    if (schemaOid != object.schemaOid() && sequence.tableOid() != 0) {
      throw SqlError.NOT_SUPPORTED.because(
          "a sequence that a column owns moves only with its table");
    }
    context.transaction().alterSequence(object.oid(), sequence.named(schemaOid, name));
  }

  private boolean isOfIdentity(SequenceDefinition sequence) {
    return context
        .transaction()
        .findTable(sequence.tableOid())
        .flatMap(table -> table.numbered(sequence.columnNumber()))
        .filter(Column::isIdentity)
        .isPresent();
  }

  /** What is not written takes its default if the sequence is new, and otherwise stays. */
  private SequenceDefinition with(SequenceOptions options, SequenceDefinition old, boolean isNew) {
    SequenceDefinition typed = options.type() == null
        ? old
        : ofType(old, context.binder().column(old.name(), options.type()).type());
    Numbers numbers = new Numbers(options.numbers(), isNew);
    long largest = SequenceDefinition.largest(typed.type());
    long step = numbers.get(Option.INCREMENT, typed.increment(), 1);
    long min = numbers.get(Option.MINVALUE, typed.min(), step > 0 ? 1 : ~largest);
    long max = numbers.get(Option.MAXVALUE, typed.max(), step > 0 ? largest : -1);
    SequenceDefinition sequence = typed
        .by(step)
        .between(min, max)
        .startingAt(numbers.get(Option.START, typed.start(), step > 0 ? min : max))
        .caching(numbers.get(Option.CACHE, typed.cache(), 1))
        .cycling(requireNonNullElse(options.cycles(), typed.cycles()));
    return options.ownedBy() == null ? sequence : ownedBy(sequence, options.ownedBy());
  }

  private record Numbers(Map<Option, OptionalLong> written, boolean isNew) {
    long get(Option option, long old, long usual) {
      OptionalLong value = written.get(option);
      return value == null ? (isNew ? usual : old) : value.orElse(usual);
    }
  }

  /** A bound that was its type's becomes that of the new type. */
  private static SequenceDefinition ofType(SequenceDefinition old, Type type) {
    long before = SequenceDefinition.largest(old.type());
    long after = SequenceDefinition.largest(type);
    return old.ofType(type)
        .between(
            old.min() == ~before ? ~after : old.min(), old.max() == before ? after : old.max());
  }

  private SequenceDefinition ownedBy(SequenceDefinition sequence, List<String> names) {
    if (names.isEmpty()) {
      return sequence.ownedBy(0, 0);
    } else if (names.size() == 1) {
      throw SqlError.SYNTAX.because("OWNED BY takes a column after the name of its table, or NONE");
    }
    QualifiedName name = QualifiedName.of(names.subList(0, names.size() - 1));
    Table table = context.transaction().lockForWriting(context.table(name));
    CatalogObject owner = new Relations(context).relation(name);
    if (owner.schemaOid() != sequence.schemaOid()) {
      throw SqlError.WRONG_STATE.because(
          "a sequence must be in the schema of the table that owns it");
    }
    return sequence.ownedBy(owner.oid(), table.number(table.position(Expressions.last(names))));
  }

  private static void checkUnnamed(SequenceOptions options) {
    if (options.name() != null) {
      throw SqlError.SYNTAX.because("SEQUENCE NAME is only for an identity column");
    }
  }
}
