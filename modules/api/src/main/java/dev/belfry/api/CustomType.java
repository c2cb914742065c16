package dev.belfry.api;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Describes a column's type that the engine does not know itself, such as SQL's {@code jsonb}, an
 * array or an enum. It says all that the engine needs to store, order and show the values.
 * Immutable: each option returns a new description. The bundle that has the type makes it.
 */
public final class CustomType {
  /**
   * What the text of a value, or of an array's element, is in JSON. Later releases may add more.
   */
  public enum Notation {
    STRING,
    /** A number, unless it is a word such as {@code NaN}. */
    NUMBER,
    /** {@code t} or {@code f}. */
    BOOLEAN,
    JSON
  }

  private final int oid;
  private final String spelling;
  private final int modifier;
  private final Notation notation;
  private final boolean ordered;
  private final boolean array;
  private final long definedBy;
  private final int revision;

  private CustomType(
      int oid,
      String spelling,
      int modifier,
      Notation notation,
      boolean ordered,
      boolean array,
      long definedBy,
      int revision) {
    this.revision = revision;
    this.oid = oid;
    this.spelling = spelling;
    this.modifier = modifier;
    this.notation = notation;
    this.ordered = ordered;
    this.array = array;
    this.definedBy = definedBy;
  }

  /** A type whose values have no order. */
  public static CustomType of(int oid, String spelling, int modifier, Notation notation) {
    return new CustomType(
        oid, Names.check("a type", spelling), modifier, notation, false, false, 0, 0);
  }

  /** Its values have keys, so they can be indexed, compared and grouped. */
  public CustomType ordered() {
    return new CustomType(oid, spelling, modifier, notation, true, array, definedBy, revision);
  }

  /** Its values are arrays, spelled as in <code>{1,"a b",NULL}</code>. */
  public CustomType ofArrays() {
    return new CustomType(oid, spelling, modifier, notation, ordered, true, definedBy, revision);
  }

  /**
   * An object of the database defines it, which a table with such a column then depends on. Values
   * of different revisions do not mix.
   */
  public CustomType definedBy(long objectOid, int objectRevision) {
    return new CustomType(
        oid, spelling, modifier, notation, ordered, array, objectOid, objectRevision);
  }

  /** The number by which SQL knows it. */
  public int oid() {
    return oid;
  }

  /** Its length or precision, in an encoding of its own; -1 for none. */
  public int modifier() {
    return modifier;
  }

  /** What its values are in JSON. */
  public Notation notation() {
    return notation;
  }

  /** Whether it is {@linkplain #ordered ordered}. */
  public boolean isOrdered() {
    return ordered;
  }

  /** Whether its values are {@linkplain #ofArrays arrays}. */
  public boolean isArray() {
    return array;
  }

  /** The {@linkplain CatalogObject#oid OID} of the object that defines it, if one does. */
  public OptionalLong definingObject() {
    return definedBy == 0 ? OptionalLong.empty() : OptionalLong.of(definedBy);
  }

  /** It rises with each change to that object after which the values are written anew. */
  public int revision() {
    return revision;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CustomType that
        && oid == that.oid
        && spelling.equals(that.spelling)
        && modifier == that.modifier
        && notation == that.notation
        && ordered == that.ordered
        && array == that.array
        && definedBy == that.definedBy
        && revision == that.revision;
  }

  @Override
  public int hashCode() {
    return oid;
  }

  /** The type as SQL spells it, such as {@code character(3)[]}. */
  @Override
  public String toString() {
    return spelling;
  }
}
