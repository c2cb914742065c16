package dev.belfry.sql.pgcatalog.model;

import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import com.google.common.collect.ImmutableMap;
import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.Catalog;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.spi.type.EnumType;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A type.
 *
 * @param object the one that defines it, unless a bundle does
 */
public record TypeEntry(
    Inventory inventory, SqlType type, @Nullable CatalogObject object) implements Entry {
  public static final long DEFAULT_COLLATION = 100;
  private static final long C_COLLATION = 950;

  /** PostgreSQL's sizes, where they are not those of the binary form. */
  private static final ImmutableMap<String, Integer> LENGTHS =
      ImmutableMap.of("name", 64, "xid", 4, "aclitem", 16, "pg_lsn", 8);

  @Override
  public long oid() {
    return type.oid();
  }

  @Override
  public String name() {
    return type.name();
  }

  @Override
  public long schemaOid() {
    return object == null ? Inventory.SYSTEM_SCHEMA : object.schemaOid();
  }

  public String owner() {
    return object == null ? Inventory.SYSTEM_OWNER : object.owner();
  }

  /** The letter of {@code typtype}. */
  public char kind() {
    if (type.category() == SqlType.Category.PSEUDO
        || Catalog.isRecord(type.element().orElse(type))) {
      return 'p';
    }
    return type instanceof DomainType
        ? 'd'
        : type instanceof EnumType ? 'e' : type instanceof RowType ? 'c' : 'b';
  }

  /** The letter of {@code typcategory}. */
  public char category() {
    if (kind() == 'p') {
      return type == UNKNOWN ? 'X' : 'P';
    }
    return switch (type.category()) {
      case ARRAY -> 'A';
      case BOOLEAN -> 'B';
      case COMPOSITE -> 'C';
      case ENUM -> 'E';
      case NUMBER -> 'N';
      case STRING -> 'S';
      case TIME -> 'D';
      case TIMESPAN -> 'T';
      default -> type == Types.CHAR ? 'Z' : 'U';
    };
  }

  public int length() {
    return object == null
        ? LENGTHS.getOrDefault(name(), type.size())
        : type instanceof EnumType ? Integer.BYTES : type.size();
  }

  public boolean isPassedByValue() {
    return length() > 0 && length() <= Long.BYTES;
  }

  public char alignment() {
    if (type.element().isPresent()) {
      return inventory.describe(type.element().get()).alignment() == 'd' ? 'd' : 'i';
    } else if (length() == 1 || type == Types.NAME || type == Types.UUID) {
      return 'c';
    }
    return length() == 2 ? 's' : length() >= Long.BYTES || type instanceof RowType ? 'd' : 'i';
  }

  public char storage() {
    return length() != -1 ? 'p' : type == NUMERIC ? 'm' : 'x';
  }

  public long collation() {
    SqlType plain = type.element().orElse(type);
    return plain == Types.NAME
        ? C_COLLATION
        : plain.category() == SqlType.Category.STRING ? DEFAULT_COLLATION : 0;
  }

  public long relationOid() {
    return kind() == 'c' ? type.definingObject() : 0;
  }

  public Optional<DomainType> domain() {
    return type instanceof DomainType domain ? Optional.of(domain) : Optional.empty();
  }

  public Optional<PrintedSql> defaultValue() {
    return domain()
        .flatMap(DomainType::defaultValue)
        .map(value -> inventory.session().printExpression(value, 0, DomainType.erased(type)));
  }

  public Stream<ConstraintEntry> constraints() {
    return domain().stream()
        .flatMap(domain -> Stream.concat(
            TableRule.of(oid(), inventory.transaction()).stream()
                .map(rule -> new ConstraintEntry(
                    inventory, rule.oid(), rule.name(), this, rule.definition())),
            Stream.of(new ConstraintEntry(
                    inventory,
                    PartOids.of(oid(), 0),
                    name() + "_not_null",
                    this,
                    new RuleDefinition.NotNull(0)))
                .filter(any -> domain.definition().isNotNull())));
  }
}
