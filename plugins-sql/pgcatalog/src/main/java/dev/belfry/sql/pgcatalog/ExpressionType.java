package dev.belfry.sql.pgcatalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.util.Comparator;
import java.util.Optional;

/** {@code pg_node_tree}. Its text is SQL, where PostgreSQL has a parse tree. */
final class ExpressionType extends SqlType {
  ExpressionType() {
    super("pg_node_tree", PrintedSql.class, 194, 0);
  }

  @Override
  public Object parse(String text, TextContext context) {
    return PrintedSql.of(text);
  }

  @Override
  public String format(Object value, TextContext context) {
    return ((PrintedSql) value).plain();
  }

  @Override
  public byte[] encode(Object value) {
    return ((PrintedSql) value).plain().getBytes(UTF_8);
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of(Comparator.comparing(value -> ((PrintedSql) value).plain()));
  }

  @Override
  public int hash(Object value) {
    return ((PrintedSql) value).plain().hashCode();
  }

  @Override
  public long heapBytes(Object value) {
    return 3L * OBJECT_BYTES + 4L * ((PrintedSql) value).plain().length();
  }
}
