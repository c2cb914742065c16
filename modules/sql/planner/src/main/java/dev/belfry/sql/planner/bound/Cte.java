package dev.belfry.sql.planner.bound;

import java.util.List;

/**
 * A name of WITH, with its statement.
 *
 * @param isRecursive whether its query is a UNION whose last operand reads the name itself
 * @param isVarying whether it reads an outer query's row or a recursion's newest rows
 */
public record Cte(
    int id,
    String name,
    List<String> columnNames,
    boolean listsColumns,
    BoundStatement body,
    int uses,
    boolean isMaterialized,
    boolean isRecursive,
    boolean isVarying) {}
