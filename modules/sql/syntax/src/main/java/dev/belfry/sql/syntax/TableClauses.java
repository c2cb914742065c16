package dev.belfry.sql.syntax;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a CREATE TABLE says besides its name and elements. */
public record TableClauses(
    List<Like> likes, PartitionSyntax.@Nullable Of partitionOf, PartitionSyntax.@Nullable Key key) {
  public static final TableClauses NONE = new TableClauses(List.of(), null, null);

  /** What LIKE can include. */
  public static final Set<String> ALL = TokenStream.words(
      "comments compression constraints defaults generated identity indexes statistics storage");

  /** It stands after {@code position} of the table's own columns. */
  public record Like(int position, QualifiedName source, Set<String> including) {}
}
