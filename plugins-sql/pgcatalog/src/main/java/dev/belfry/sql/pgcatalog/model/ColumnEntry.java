package dev.belfry.sql.pgcatalog.model;

import com.google.common.primitives.Ints;
import dev.belfry.api.Column;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.ValueSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column of a relation.
 *
 * @param stored the engine's, if the relation is a table
 */
public record ColumnEntry(
    RelationEntry relation,
    int number,
    String name,
    SqlType type,
    int modifier,
    boolean isRequired,
    @Nullable Column<?> stored) {
  static ColumnEntry dropped(RelationEntry relation, int number) {
    String name = "........pg.dropped." + number + "........";
    return new ColumnEntry(relation, number, name, Types.VOID, SqlType.NO_MODIFIER, false, null);
  }

  /** No column that exists can be of that type. */
  public boolean isDropped() {
    return type == Types.VOID;
  }

  /** That of its default, and of its NOT NULL. */
  public long partOid() {
    return PartOids.of(relation.oid(), number);
  }

  public TypeEntry typeEntry() {
    return relation.inventory.describe(type);
  }

  /** The letter of {@code attidentity}, or 0. */
  public char identity() {
    return stored == null || !stored.isIdentity() ? 0 : stored.isAlwaysIdentity() ? 'a' : 'd';
  }

  /** The letter of {@code attgenerated}, or 0. */
  public char generation() {
    return switch (relation
        .computationOf(number)
        .map(RuleDefinition.Computation::source)
        .orElse(ValueSource.DEFAULT)) {
      case STORED -> 's';
      case VIRTUAL -> 'v';
      default -> 0;
    };
  }

  /** The one that numbers it. */
  public Optional<SequenceEntry> sequence() {
    return stored == null || !stored.isSerial()
        ? Optional.empty()
        : relation
            .inventory
            .transaction()
            .sequenceOf(((TableEntry) relation).table(), stored)
            .stream()
            .boxed()
            .findAny()
            .flatMap(oid -> relation.inventory.relation(oid, SequenceEntry.class));
  }

  public boolean hasExpression() {
    return (stored != null
            && !stored.isIdentity()
            && (stored.isSerial()
                || stored.defaultsToNow()
                || stored.defaultValue().isPresent()))
        || relation.computationOf(number).isPresent();
  }

  /** Its default, or what generates it. */
  public Optional<PrintedSql> expression() {
    return relation
        .computationOf(number)
        .map(one -> relation.print(one.value(), DomainType.erased(type)))
        .or(() -> engineDefault().map(PrintedSql::of));
  }

  /** The OIDs of the objects that its expression needs. */
  public List<Long> expressionNeeds() {
    return relation
        .computationOf(number)
        .map(one -> one.value().objects())
        .orElseGet(() -> sequence().stream().map(SequenceEntry::oid).toList());
  }

  private Optional<String> engineDefault() {
    if (stored == null || stored.isIdentity()) {
      return Optional.empty();
    } else if (stored.isSerial()) {
      return sequence()
          .map(sequence -> "nextval(" + Literals.quoted(sequence.spelling()) + "::regclass)");
    } else if (stored.defaultsToNow()) {
      return Optional.of(DomainType.erased(type) == Types.DATE ? "CURRENT_DATE" : "now()");
    }
    return stored.defaultValue().map(DomainType.erased(type)::fromEngine).map(this::literal);
  }

  /** A number is taken to have been written bare. */
  private String literal(Object value) {
    String text = DomainType.erased(type).format(value, relation.inventory.context());
    if (value instanceof Boolean) {
      return value.toString();
    } else if (type.category() == SqlType.Category.NUMBER
        && (text.matches("\\d+\\.\\d+") || Ints.tryParse(text) != null)) {
      return text.startsWith("-") ? Literals.quoted(text) + "::integer" : text;
    }
    return Literals.quoted(text) + "::"
        + relation.inventory.spelling(DomainType.erased(type), SqlType.NO_MODIFIER);
  }
}
