package dev.belfry.sql.executor.rules;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Cursor;
import dev.belfry.api.LockStrength;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ReferentialAction;
import dev.belfry.sql.syntax.WriteKind;
import java.util.Arrays;
import java.util.BitSet;

/** The side of a foreign key that sees the rows which are referred to lose their keys. */
final class ParentAction implements AfterRule {
  private final TableRule rule;
  private final RuleDefinition.ForeignKey definition;
  private final int[] positions;

  ParentAction(TableRule rule, Table table) {
    this.rule = rule;
    this.definition = (RuleDefinition.ForeignKey) rule.definition();
    this.positions = KeyColumns.positionsOf(definition.parentColumns(), table);
  }

  @Override
  public TableRule rule() {
    return rule;
  }

  @Override
  public boolean concerns(RowEvent event, BitSet assigned, StatementRules statement) {
    Row row = event.before();
    return row != null
        && event.changes(positions)
        && KeyColumns.nullsIn(row, positions) == 0
        && statement.heeds(definition.inParent());
  }

  @Override
  public boolean mayBeDeferred(RowEvent event) {
    return definition.deferral().isDeferrable() && actionFor(event) == ReferentialAction.NO_ACTION;
  }

  @Override
  public void fire(RowEvent event, StatementRules statement) {
    ForeignKeyLink link = statement.linkOf(rule);
    Frame frame = statement.frame();
    Row gone = requireNonNull(event.before());
    switch (actionFor(event)) {
      case NO_ACTION -> refuseOrphans(link, gone, frame);
      case RESTRICT -> refuseChildren(link, gone, SqlError.RESTRICT_VIOLATION, frame);
      case CASCADE, SET_NULL -> changeChildrenAsOwner(link, event, statement);
      case SET_DEFAULT -> {
        changeChildrenAsOwner(link, event, statement);
        refuseOrphans(link, gone, frame); // the default may be the very key that has gone
      }
    }
  }

  private ReferentialAction actionFor(RowEvent event) {
    return event.kind() == WriteKind.DELETE ? definition.onDelete() : definition.onUpdate();
  }

  /** Another row may have taken the key meanwhile. */
  private static void refuseOrphans(ForeignKeyLink link, Row gone, Frame frame) {
    if (!link.lockParent(link.parent.valuesOf(gone), frame.transaction())) {
      refuseChildren(link, gone, SqlError.FOREIGN_KEY_VIOLATION, frame);
    }
  }

  private static void refuseChildren(ForeignKeyLink link, Row gone, SqlError kind, Frame frame) {
    if (link.child.countNewest(
            link.childKeyOf(gone, frame), 1, LockStrength.KEY_SHARE, frame.transaction())
        > 0) {
      throw link.stillReferenced(gone, kind, frame);
    }
  }

  /**
   * Their table's triggers, checks and defaults must not get the rights of whoever changes the
   * parent.
   */
  private void changeChildrenAsOwner(
      ForeignKeyLink link, RowEvent event, StatementRules statement) {
    String owner = statement
        .frame()
        .transaction()
        .findObject(rule.tableOid())
        .orElseThrow()
        .owner();
    statement.as(owner, () -> changeChildren(link, event, statement));
  }

  private void changeChildren(ForeignKeyLink link, RowEvent event, StatementRules statement) {
    Frame frame = statement.frame();
    WriteTransaction transaction = frame.transaction();
    boolean deletes =
        event.kind() == WriteKind.DELETE && actionFor(event) == ReferentialAction.CASCADE;
    BitSet assigned = new BitSet();
    boolean clearsSome =
        event.kind() == WriteKind.DELETE && !definition.cleared().isEmpty();
    Arrays.stream(
            clearsSome
                ? KeyColumns.positionsOf(definition.cleared(), link.child.table)
                : link.child.positions)
        .forEach(assigned::set);
    TableWriter writer = statement.writerFor(
        this, link.child.table, deletes ? WriteKind.DELETE : WriteKind.UPDATE, assigned);
    try (Cursor children = transaction
        .unchecked()
        .scanNewest(link.child.having(link.childKeyOf(requireNonNull(event.before()), frame)))) {
      while (children.next()) {
        Row child = link.child
            .lockUnlessChanged(
                children.row(),
                deletes ? LockStrength.UPDATE : LockStrength.NO_KEY_UPDATE,
                transaction)
            .orElse(null);
        if (child != null && deletes) {
          writer.delete(child);
        } else if (child != null) {
          writer.update(child, changed(child, link, event, assigned, frame));
        }
        frame.checkStatement();
      }
    }
  }

  private Row changed(
      Row child, ForeignKeyLink link, RowEvent event, BitSet assigned, Frame frame) {
    Row.Builder row = child.toBuilder();
    switch (actionFor(event)) {
      case SET_NULL -> assigned.stream().forEach(position -> row.set(position, null));
      case SET_DEFAULT -> assigned.stream().forEach(row::setDefault);
      default -> link.refer(row, requireNonNull(event.after()), frame);
    }
    return row.build();
  }
}
