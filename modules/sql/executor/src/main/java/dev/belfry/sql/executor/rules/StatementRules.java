package dev.belfry.sql.executor.rules;

import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.TriggerState;
import dev.belfry.sql.syntax.TriggerTiming;
import dev.belfry.sql.syntax.WriteKind;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules that one statement has set going, and what they have yet to do at its end. */
public final class StatementRules {
  private record Writes(long tableOid, WriteKind kind) {}

  /** The rules that follow a write run as the role that made it. */
  private record Opened(RuledWriter writer, String role) {}

  private final Frame owner;
  private final Deque<Opened> writers = new ArrayDeque<>();
  private final Map<Writes, StatementTriggers> triggers = new HashMap<>();

  /** What the rules have looked up, and which lasts as long as {@link #frame}. */
  private final Map<Object, Object> known = new HashMap<>();

  /** The writers of foreign keys' actions, for the rows that are being shown to the rules. */
  private final Map<Object, RuledWriter> actions = new HashMap<>();

  private @Nullable Frame frame;
  private @Nullable Boolean isReplica;

  private StatementRules(Frame owner) {
    this.owner = owner;
  }

  static StatementRules of(Frame frame) {
    return frame.once(StatementRules.class, StatementRules::new);
  }

  /**
   * Fires the triggers that come before a table is emptied. The others follow at the statement's
   * end.
   */
  public static void beforeTruncating(Table table, Frame frame) {
    DeferredRules.checkNoneOf(table, frame.transaction());
    var unused = TableWriter.open(table, Set.of(WriteKind.TRUNCATE), new BitSet(), frame);
  }

  /** Ends the statement that a frame is part of, once all its rows are written. */
  public static void finish(Frame frame) {
    if (frame.computedOnce(StatementRules.class) instanceof StatementRules rules) {
      rules.finish();
    }
  }

  /** Where rules are evaluated, so that the statement's row at hand stays. */
  Frame frame() {
    frame = frame == null ? owner.inner() : frame;
    return frame;
  }

  boolean heeds(TriggerState state) {
    if (isReplica == null) {
      isReplica = owner.setting("session_replication_role").equals("replica");
    }
    return state.fires(isReplica);
  }

  CompiledRules rulesOf(long tableOid) {
    return (CompiledRules)
        known.computeIfAbsent(tableOid, key -> CompiledRules.of(tableOid, frame()));
  }

  ForeignKeyLink linkOf(TableRule key) {
    return (ForeignKeyLink)
        known.computeIfAbsent(key.oid(), oid -> ForeignKeyLink.of(key, frame()));
  }

  RuledWriter open(Table table, Set<WriteKind> writes, BitSet named) {
    return open(rulesOf(owner.transaction().oidOf(table)), writes, named);
  }

  RuledWriter open(CompiledRules rules, Set<WriteKind> writes, BitSet named) {
    BitSet assigned = rules.rows.generatedFrom(named);
    assigned.or(named);
    if (!rules.triggers.isEmpty()) {
      DeferredRules.of(owner).keepDefinition(rules.oid, frame());
    }
    Map<WriteKind, StatementTriggers> joined = new EnumMap<>(WriteKind.class);
    for (WriteKind kind :
        rules.triggers.isEmpty() ? List.<WriteKind>of() : Ordering.natural().sortedCopy(writes)) {
      joined.put(kind, join(rules, kind, assigned));
    }
    RuledWriter writer = new RuledWriter(rules, assigned, joined, this);
    writers.add(new Opened(writer, owner.user()));
    return writer;
  }

  /** The one writer for all that an action does about the rows of one other writer. */
  RuledWriter writerFor(Object action, Table table, WriteKind kind, BitSet assigned) {
    return actions.computeIfAbsent(
        List.of(action, kind), key -> open(table, Set.of(kind), assigned));
  }

  /** Runs rules with a role's rights. */
  void as(String role, Runnable rules) {
    if (role.equals(owner.user())) {
      rules.run();
    } else {
      owner.environment().as(role, () -> {
        rules.run();
        return role;
      });
    }
  }

  StatementTriggers triggersOf(long tableOid, WriteKind kind) {
    StatementTriggers found = triggers.get(new Writes(tableOid, kind));
    if (found == null) {
      throw SqlError.NOT_SUPPORTED.because(
          "a partition's trigger for rows cannot have transition tables");
    }
    return found;
  }

  void finish() {
    for (Opened next = writers.poll(); next != null; next = writers.poll()) {
      RuledWriter writer = next.writer;
      actions.clear();
      as(next.role, () -> {
        writer.showRows();
        Lists.reverse(List.copyOf(writer.statementTriggers())).forEach(this::leave);
      });
    }
    actions.clear();
    known.clear();
    if (frame != null) {
      frame.close();
      frame = null;
    }
  }

  private StatementTriggers join(CompiledRules rules, WriteKind kind, BitSet assigned) {
    StatementTriggers joined = triggers.computeIfAbsent(
        new Writes(rules.oid, kind), key -> new StatementTriggers(rules, kind, frame()));
    joined.noteAssigned(assigned);
    if (joined.writers++ == 0) {
      joined.fire(TriggerTiming.BEFORE, this);
    }
    return joined;
  }

  private void leave(StatementTriggers left) {
    if (--left.writers == 0) {
      left.fire(TriggerTiming.AFTER, this);
      triggers.remove(new Writes(left.rules.oid, left.kind));
      left.close();
    }
  }
}
