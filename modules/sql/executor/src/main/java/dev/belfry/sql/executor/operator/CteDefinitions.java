package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.rules.Firing;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.CteSource;
import dev.belfry.sql.planner.plan.CteScan;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.With;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rows of some queries in a frame, where each is computed as far as anything reads it.
 */
public final class CteDefinitions {
  /** What a {@link CteScan} finds in its frame. */
  public interface HeldRows {
    RowStream read(Frame reader);
  }

  private record Definition(int id, Operator query, List<SqlType> types, boolean writes) {}

  private final List<Definition> definitions;

  public CteDefinitions(With step, StepCompiler compiler) {
    definitions = Expressions.map(
        step.definitions(),
        one -> new Definition(
            one.id(),
            compiler.compile(one.rows()),
            Expressions.typesOf(one.rows().columns()),
            one.rows().plan().contains(part -> part instanceof Plan.Writing)));
  }

  public static Operator reading(CteScan scan) {
    if (scan.id() >= CteSource.OLD_TABLE) {
      List<SqlType> types = Expressions.typesOf(scan.outputs());
      return (frame, demand) -> RowStream.of(
          Firing.transitionRows(scan.id() == CteSource.NEW_TABLE, frame), types, frame);
    }
    return (frame, demand) -> ((HeldRows) frame.held(scan.id())).read(frame);
  }

  /** A query that has these, of which none writes. */
  public Operator around(Operator input) {
    return new Operator() {
      @Override
      public RowStream open(Frame frame, Demand demand) {
        var unused = define(frame);
        return input.open(frame, demand);
      }

      @Override
      public void readInParts(Frame frame, BiConsumer<RowStream, Frame> reader) {
        try (Frame inner = frame.inner()) {
          var unused = define(inner);
          input.readInParts(inner, reader);
        }
      }
    };
  }

  public boolean writes() {
    return definitions.stream().anyMatch(Definition::writes);
  }

  /** Returns what runs the writes that nothing has read, the last one first. */
  public Runnable define(Frame frame) {
    List<Spool> writes = new ArrayList<>(0);
    for (Definition definition : definitions) {
      Spool spool = new Spool(definition, frame);
      frame.hold(definition.id, spool);
      if (definition.writes) {
        writes.add(0, spool);
      }
    }
    return () -> writes.forEach(Spool::source);
  }

  /**
   * The rows of one query so far. The reader that is ahead of all others gets the new ones first.
   */
  private static final class Spool implements HeldRows {
    private final Definition definition;
    private final Frame owner;
    private final RowBuffer rows;
    private @Nullable RowStream source;

    Spool(Definition definition, Frame owner) {
      this.definition = definition;
      this.owner = owner;
      this.rows = new RowBuffer("WITH", definition.types, owner);
    }

    RowStream source() {
      if (source == null) {
        source = definition.query.open(owner.inner(), Demand.ALL);
      }
      return source;
    }

    @Override
    public RowStream read(Frame reader) {
      RowBuffer.Reader earlier = rows.reader(reader);
      long[] position = {0};
      RowStream held = RowStream.of(
          () -> position[0] < rows.size() ? earlier.get(position[0]++) : null,
          definition.types,
          reader);
      Batch copy = new Batch(definition.types.size());
      return wanted -> {
        if (position[0] < rows.size()) {
          return held.next(wanted);
        }
        Batch batch = source().next(wanted);
        copy.clear(); // another reader may move the source on while this batch is in use
        for (int row = 0; batch != null && row < batch.size(); row++) {
          @Nullable Object[] values = batch.copyOf(row);
          rows.add(values);
          copy.add(values, 0, values.length);
        }
        position[0] = rows.size();
        return copy.orNull();
      };
    }
  }
}
