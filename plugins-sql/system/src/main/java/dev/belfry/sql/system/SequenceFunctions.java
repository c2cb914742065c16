package dev.belfry.sql.system;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Identifiers;
import dev.belfry.sql.spi.type.ObjectNames;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The functions of sequences. */
@SqlTraits
final class SequenceFunctions {
  /** Where a sequence stands. */
  record Data(long lastValue, boolean isCalled) {}

  private SequenceFunctions() {}

  @SqlFunction
  static long nextval(@OfType("regclass") long sequence, CallContext context) {
    checkWritable(sequence, context);
    return context.transaction().nextValue(checked(sequence, context, "USAGE", "UPDATE"));
  }

  @SqlFunction
  static long setval(@OfType("regclass") long sequence, long value, CallContext context) {
    return setval(sequence, value, true, context);
  }

  @SqlFunction
  static long setval(
      @OfType("regclass") long sequence, long value, boolean isCalled, CallContext context) {
    checkWritable(sequence, context);
    context
        .transaction()
        .setValue(checked(sequence, context, "UPDATE"), new SequencePosition(value, isCalled));
    return value;
  }

  @SqlFunction
  static long currval(@OfType("regclass") long sequence, CallContext context) {
    return context
        .session()
        .currentValue(checked(sequence, context, "USAGE", "SELECT"))
        .orElseThrow(
            () -> SqlError.WRONG_STATE.because("this session has had no value from that sequence"));
  }

  @SqlFunction
  static long lastval(CallContext context) {
    OptionalLong sequence = context.session().lastSequence();
    if (sequence.isEmpty()
        || context.transaction().findObject(sequence.getAsLong()).isEmpty()) {
      throw SqlError.WRONG_STATE.because("this session has had no value from any sequence");
    }
    return currval(sequence.getAsLong(), context);
  }

  @SqlFunction
  static @Nullable Long pgSequenceLastValue(
      @OfType("regclass") long sequence, CallContext context) {
    SequencePosition position =
        context.transaction().sequencePosition(checked(sequence, context, "USAGE", "SELECT"));
    return position.isDrawn() ? position.value() : null;
  }

  @SqlTableFunction
  static Iterator<Data> pgGetSequenceData(@OfType("regclass") long sequence, CallContext context) {
    SequencePosition position =
        context.transaction().sequencePosition(checked(sequence, context, "SELECT"));
    return List.of(new Data(position.value(), position.isDrawn())).iterator();
  }

  /** The table is named as in a statement, and the column as it is. */
  @SqlFunction
  @SqlTraits(volatility = STABLE)
  static @Nullable String pgGetSerialSequence(String relation, String column, CallContext context) {
    ReadTransaction transaction = context.transaction();
    long oid = context.names().oidOf(ObjectNames.Kind.RELATION, relation);
    int number = transaction
        .findTable(oid)
        .map(table -> table.number(table.position(column)))
        .orElse(0);
    return transaction.dependants(oid).stream()
        .filter(owned -> owned.kind().equals(SequenceDefinition.KIND)
            && transaction.sequence(owned.oid()).columnNumber() == number)
        .findFirst()
        .map(owned -> Identifiers.spelled(
                transaction.findObject(owned.schemaOid()).orElseThrow().name())
            + "." + Identifiers.spelled(owned.name()))
        .orElse(null);
  }

  /** A read-only transaction may still move its session's own sequences. */
  private static void checkWritable(long oid, CallContext context) {
    try {
      context.checkWritable();
    } catch (BelfryException readOnly) {
      ReadTransaction transaction = context.transaction();
      if (transaction
          .findObject(oid)
          .flatMap(sequence -> transaction.findObject(sequence.schemaOid()))
          .filter(schema -> schema.name().startsWith(CatalogObject.TEMPORARY_SCHEMA_PREFIX))
          .isEmpty()) {
        throw readOnly;
      }
    }
  }

  private static long checked(long oid, CallContext context, String... privileges) {
    CatalogObject object = context.transaction().findObject(oid).orElse(null);
    if (object != null && !object.kind().equals(SequenceDefinition.KIND)) {
      throw SqlError.WRONG_OBJECT_TYPE.because(quote(object.name()) + " is no sequence");
    }
    context.checkPrivilege(oid, privileges);
    return oid;
  }
}
