package dev.belfry.engine.feed;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.Row;
import dev.belfry.api.RowChange;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.DefinitionFormat;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns the images that {@link FeedWriter} made into whole commits. For one thread at a time. */
public final class FeedReader {
  private static final List<EventKind> OPS = List.of(EventKind.values());

  private final String channel;
  private TableLayout layout;
  private List<RowChange> partial = new ArrayList<>();
  private boolean dropped;

  public FeedReader(String channel, TableLayout layout) {
    this.channel = channel;
    this.layout = layout;
  }

  /** A row's key, in a form that compares by value. */
  public static List<Object> keyOf(StoredRow row) {
    if (row.layout().hasRowId()) {
      return List.of(row.layout().rowId(row.key()));
    }
    return row.table().primaryKey().stream()
        .map(column -> comparable(requireNonNull(row.get(column))))
        .toList();
  }

  /** Takes the next image. Returns its commit's changes if it is the last of them, or else none. */
  public List<RowChange> accept(Notification image) {
    if (dropped) {
      return List.of();
    }
    byte[] bytes = image.payloadBytes();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    EventKind op = OPS.get(in.get());
    switch (op) {
      case INSERT, UPDATE, DELETE -> {
        byte[] key = new byte[in.getChar()];
        in.get(key);
        StoredRow row =
            new StoredRow(layout, key, Arrays.copyOfRange(bytes, in.position(), bytes.length));
        partial.add(new Event(
            op, keyOf(row), op == EventKind.DELETE ? Optional.empty() : Optional.of(row)));
      }
      case ALTER -> {
        layout = DefinitionFormat.readLayout(ByteStreams.newDataInput(bytes, 1));
        partial.add(new Event(op, List.of(), Optional.empty()));
      }
      case TRUNCATE -> partial.add(new Event(op, List.of(), Optional.empty()));
      case DROP -> dropped = true; // The rest of this commit has no events, so none of it counts.
    }
    if (dropped || !image.endsCommit()) {
      return List.of();
    }
    List<RowChange> whole = partial;
    partial = new ArrayList<>();
    return whole;
  }

  /** Fails once the feed has been dropped. */
  public void checkAlive() {
    if (dropped) {
      throw new BelfryException(
          SqlState.UNKNOWN_OBJECT, "feed \"%s\" has been dropped".formatted(channel));
    }
  }

  private static Object comparable(Object value) {
    if (value instanceof Double number) {
      return number + 0.0; // -0 is the same key as 0
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes).asReadOnlyBuffer() : value;
  }

  private record Event(EventKind kind, List<Object> key, Optional<Row> row) implements RowChange {
    @Override
    public String op() {
      return kind.text;
    }

    @Override
    public void applyTo(Map<List<Object>, Row> copy) {
      if (row.isPresent()) {
        copy.put(key, row.get());
      } else if (kind == EventKind.DELETE) {
        copy.remove(key);
      } else if (kind == EventKind.TRUNCATE) {
        copy.clear();
      }
    }
  }
}
