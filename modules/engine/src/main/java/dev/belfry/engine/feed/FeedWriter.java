package dev.belfry.engine.feed;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.engine.catalog.DefinitionFormat;
import dev.belfry.notify.StagedNotify;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stages the events of one table on each of its feeds. Beside its JSON an event has an image, which
 * {@link FeedReader} decodes.
 *
 * <pre>
 * of a row:     | op 1 | key length 2 | key | value |
 * of an alter:  | op 1 | the table's definition |
 * of any other: | op 1 |
 * </pre>
 */
public final class FeedWriter {
  private final StagedNotify staged;
  private final List<String> feeds;

  public FeedWriter(StagedNotify staged, List<String> feeds) {
    this.staged = staged;
    this.feeds = feeds;
  }

  /** {@code fresh} has taken the place of {@code old}. Either may be absent. */
  public void replaced(@Nullable StoredRow old, @Nullable StoredRow fresh) {
    boolean sameKey = old != null && fresh != null && Arrays.equals(old.key(), fresh.key());
    if (old != null && !sameKey) {
      stage(EventKind.DELETE, old);
    }
    if (fresh != null) {
      stage(sameKey ? EventKind.UPDATE : EventKind.INSERT, fresh);
    }
  }

  public void truncated() {
    stage(EventJson.of(EventKind.TRUNCATE), new byte[] {codeOf(EventKind.TRUNCATE)});
  }

  public void altered(TableLayout layout) {
    ByteArrayDataOutput image = ByteStreams.newDataOutput();
    image.writeByte(codeOf(EventKind.ALTER));
    DefinitionFormat.writeLayout(layout, image);
    stage(EventJson.of(EventKind.ALTER), image.toByteArray());
  }

  /** The feeds themselves are being dropped. */
  public void dropped() {
    feeds.forEach(feed -> staged.publishLastEvent(
        feed, EventJson.of(EventKind.DROP), new byte[] {codeOf(EventKind.DROP)}));
  }

  private void stage(EventKind op, StoredRow row) {
    // Even a delete has the value: a key alone does not tell 1.5 from 1.50.
    int valueLength = row.value().length;
    byte[] image = new byte[1 + Character.BYTES + row.key().length + valueLength];
    ByteBuffer.wrap(image)
        .put(codeOf(op))
        .putChar((char) row.key().length)
        .put(row.key())
        .put(row.value(), 0, valueLength);
    stage(EventJson.of(op, row), image);
  }

  private void stage(byte[] json, byte[] image) {
    feeds.forEach(feed -> staged.publishEvent(feed, json, image));
  }

  @SuppressWarnings("EnumOrdinal") // Read back only by this process.
  private static byte codeOf(EventKind op) {
    return (byte) op.ordinal();
  }
}
