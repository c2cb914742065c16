package dev.belfry.sql.spi;

import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The result of a routine's statement. It must be closed. */
@ProviderType
public interface SqlRows extends AutoCloseable {
  /** Whether it has a result, which may have no rows and no columns. */
  boolean returnsRows();

  /** The type of its rows. */
  RowType type();

  /** Moves to the next row; false at the end. */
  boolean next();

  /** A value of this row, by its position from 0. */
  @Nullable
  Object get(int position);

  /** This row, which stays valid. */
  RowValue row();

  /** The first word of its command tag, such as {@code SELECT}. */
  String command();

  /** The rows that it has written or moved over, or for a query those read so far. */
  long count();

  /** For CALL, the variable that was passed for each column. */
  List<Integer> outputVariables();

  @Override
  void close();
}
