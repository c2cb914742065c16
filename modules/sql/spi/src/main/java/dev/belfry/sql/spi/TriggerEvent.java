package dev.belfry.sql.spi;

import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** What a trigger's function is called for. */
@ProviderType
public interface TriggerEvent {
  /** The trigger's name. */
  String name();

  /** {@code BEFORE}, {@code AFTER} or {@code INSTEAD OF}. */
  String timing();

  /** Whether it is called for each row, and not for the statement. */
  boolean isForRow();

  /** {@code INSERT}, {@code UPDATE}, {@code DELETE} or {@code TRUNCATE}. */
  String operation();

  long tableOid();

  String schema();

  String table();

  /** The type of the table's rows, which is also that of the function's result. */
  RowType rowType();

  /** Those that CREATE TRIGGER gave. */
  List<String> arguments();

  /** The row before an update or delete; otherwise null. */
  @Nullable
  RowValue oldRow();

  /** The row after an insert or update; otherwise null. */
  @Nullable
  RowValue newRow();
}
