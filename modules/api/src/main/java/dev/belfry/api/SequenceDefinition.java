package dev.belfry.api;

import java.util.function.Consumer;

/**
 * What to create or alter a sequence with. Immutable: each option returns a new definition. The
 * options are checked against each other when it is used, which may fail with
 * {@link SqlState#INVALID_PARAMETER}.
 */
public final class SequenceDefinition {
  /** The {@linkplain CatalogObject#kind kind} of a sequence. */
  public static final String KIND = "sequence";

  private long schemaOid;
  private String name;
  private Type type = Type.INT8;
  private long start = 1;
  private long increment = 1;
  private long min = 1;
  private long max = Long.MAX_VALUE;
  private long cache = 1;
  private boolean cycles;
  private long tableOid;
  private int columnNumber;

  private SequenceDefinition(long schemaOid, String name) {
    this.schemaOid = schemaOid;
    this.name = Names.check("a sequence", name);
  }

  /** One that counts from 1 to the largest value of an integer type. */
  public static SequenceDefinition of(long schemaOid, String name, Type type) {
    return new SequenceDefinition(schemaOid, name).ofType(type).between(1, largest(type));
  }

  /** The largest value of an integer type. The smallest is its complement. */
  public static long largest(Type type) {
    return switch (type) {
      case INT2 -> Short.MAX_VALUE;
      case INT4 -> Integer.MAX_VALUE;
      case INT8 -> Long.MAX_VALUE;
      default ->
        throw new BelfryException(
            SqlState.INVALID_PARAMETER, "a sequence is of an integer type, not of " + type);
    };
  }

  /** With another schema or name. */
  public SequenceDefinition named(long newSchemaOid, String newName) {
    return with(copy -> {
      copy.schemaOid = newSchemaOid;
      copy.name = Names.check("a sequence", newName);
    });
  }

  /** With another type, which must hold its bounds. */
  public SequenceDefinition ofType(Type integers) {
    return with(copy -> copy.type = integers);
  }

  /** With another first value. */
  public SequenceDefinition startingAt(long first) {
    return with(copy -> copy.start = first);
  }

  /** With another step, which may be negative. */
  public SequenceDefinition by(long step) {
    return with(copy -> copy.increment = step);
  }

  /** With other bounds, both included. */
  public SequenceDefinition between(long least, long greatest) {
    return with(copy -> {
      copy.min = least;
      copy.max = greatest;
    });
  }

  /** With SQL's {@code CACHE}, which is only kept: values are always drawn one by one. */
  public SequenceDefinition caching(long values) {
    return with(copy -> copy.cache = values);
  }

  /** Says whether it starts over after its last value, or fails. */
  public SequenceDefinition cycling(boolean startsOver) {
    return with(copy -> copy.cycles = startsOver);
  }

  /** Has it dropped with the column of this {@linkplain Table#number number}; with 0, not. */
  public SequenceDefinition ownedBy(long table, int column) {
    return with(copy -> {
      copy.tableOid = table;
      copy.columnNumber = column;
    });
  }

  /** The OID of its schema. */
  public long schemaOid() {
    return schemaOid;
  }

  /** Its name, which no table, index or view of its schema has. */
  public String name() {
    return name;
  }

  /** Its type. */
  public Type type() {
    return type;
  }

  /** Its first value. */
  public long start() {
    return start;
  }

  /** Its step. */
  public long increment() {
    return increment;
  }

  /** Its least value. */
  public long min() {
    return min;
  }

  /** Its greatest value. */
  public long max() {
    return max;
  }

  /** What {@link #caching} was given. */
  public long cache() {
    return cache;
  }

  /** Whether it starts over after its last value. */
  public boolean cycles() {
    return cycles;
  }

  /** The OID of the table whose column owns it, or 0. */
  public long tableOid() {
    return tableOid;
  }

  /** The number of the column that owns it, or 0. */
  public int columnNumber() {
    return columnNumber;
  }

  private SequenceDefinition with(Consumer<SequenceDefinition> change) {
    SequenceDefinition copy = new SequenceDefinition(schemaOid, name);
    copy.type = type;
    copy.start = start;
    copy.increment = increment;
    copy.min = min;
    copy.max = max;
    copy.cache = cache;
    copy.cycles = cycles;
    copy.tableOid = tableOid;
    copy.columnNumber = columnNumber;
    change.accept(copy);
    return copy;
  }
}
