package dev.belfry.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What FROM reads. */
public sealed interface FromItem {
  /** A name for an item, and for the first of its columns. */
  record Alias(String name, List<String> columns) {}

  /** A table, or unless it is qualified perhaps a name of WITH. */
  record TableName(QualifiedName written, boolean only, Alias alias, int position)
      implements FromItem {
    public static TableName of(QualifiedName name, int position) {
      return new TableName(name, false, new Alias(name.name(), List.of()), position);
    }

    public String name() {
      return written.name();
    }

    public boolean isQualified() {
      return written.schema() != null;
    }

    TableName as(Alias other) {
      return new TableName(written, only, other, position);
    }

    /** Without its partitions. */
    TableName alone() {
      return new TableName(written, true, alias, position);
    }
  }

  record Derived(Query query, boolean lateral, @Nullable Alias alias) implements FromItem {}

  /** One function, or those of ROWS FROM, whose rows stand side by side. */
  record Functions(
      List<Expression> calls, boolean ordinality, @Nullable Alias alias) implements FromItem {}

  record Join(
      JoinKind kind,
      FromItem left,
      FromItem right,
      Matching matching,
      @Nullable Alias alias) implements FromItem {}

  /** How a join pairs its rows. */
  sealed interface Matching {}

  /** A cross join has no condition. */
  record On(@Nullable Expression condition) implements Matching {}

  record Using(List<String> columns, @Nullable String alias) implements Matching {}

  record Natural() implements Matching {}
}
