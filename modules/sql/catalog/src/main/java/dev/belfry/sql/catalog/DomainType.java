package dev.belfry.sql.catalog;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.TypeIdentity;
import java.util.Optional;

/**
 * A domain. It is only ever the type that something is declared with: the values have the base
 * type, and are checked as they become a column's, a cast's, a parameter's or a variable's.
 */
public final class DomainType extends SqlType {
  private final CatalogObject object;
  private final String spelling;
  private final TypeDefinition.Domain definition;
  private final SqlType over;

  DomainType(
      CatalogObject object, TypeIdentity identity, TypeDefinition.Domain definition, SqlType over) {
    super(identity.name(), over.valueClass(), identity.oid(), identity.arrayOid());
    this.object = object;
    this.spelling = identity.spelling();
    this.definition = definition;
    this.over = over;
  }

  /** The domain that a type is, or is an array of. */
  public static Optional<DomainType> in(SqlType type) {
    return type.element().orElse(type) instanceof DomainType domain
        ? Optional.of(domain)
        : Optional.empty();
  }

  /** The type that the values of a declared type have. */
  public static SqlType erased(SqlType type) {
    return in(type)
        .map(
            domain -> type == domain ? erased(domain.over) : Signature.arrayOf(erased(domain.over)))
        .orElse(type);
  }

  public CatalogObject object() {
    return object;
  }

  public TypeDefinition.Domain definition() {
    return definition;
  }

  /** What it was declared as, which may be another domain. */
  public SqlType over() {
    return over;
  }

  /** Its own default, or that of the domain that it is over. */
  public Optional<StoredExpression> defaultValue() {
    return Optional.ofNullable(definition.defaultValue())
        .or(() -> over instanceof DomainType domain ? domain.defaultValue() : Optional.empty());
  }

  /** The length or precision that its values keep to. */
  public int baseModifier() {
    return in(over).map(DomainType::baseModifier).orElse(definition.modifier());
  }

  @Override
  public Category category() {
    return over.category();
  }

  @Override
  public int size() {
    return over.size();
  }

  @Override
  public long definingObject() {
    return object.oid();
  }

  @Override
  public String spelling(int modifier) {
    return spelling;
  }

  @Override
  public Object parse(String text, TextContext context) {
    throw unsupportedHere();
  }

  @Override
  public String format(Object value, TextContext context) {
    return over.format(value, context);
  }

  /** The failure for a place that would not check the values. */
  public BelfryException unsupportedHere() {
    return SqlError.NOT_SUPPORTED.because(
        "domain " + this + " is not supported here; use its base type");
  }
}
