package dev.belfry.notify;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A commit's notifications as they travel to the other members of a cluster. Its LISTEN changes
 * stay where its session is.
 *
 * <pre>
 * encoded   the {@link Entries entries}, as the queue will have them
 * bulk      the events of its {@link EventFile}, each: length (4), entry; and then 0 (4)
 * </pre>
 */
public final class ReplicatedNotify {
  private static final Logger LOG = LoggerFactory.getLogger(ReplicatedNotify.class);

  private ReplicatedNotify() {}

  /** Call it once the retained channels have marked theirs. */
  public static byte[] encode(PreparedNotify commit) {
    return Arrays.copyOf(commit.entries, commit.length);
  }

  public static boolean hasBulk(PreparedNotify commit) {
    return commit.spilled != null;
  }

  public static void writeBulk(PreparedNotify commit, DataOutputStream out) throws IOException {
    EventFile file = requireNonNull(commit.spilled);
    EventFile.Reader events = file.read(EventFile.START, file.end(), EventFile.BUFFER_BYTES);
    while (events.next()) {
      int length = Entries.length(events.window, events.at);
      out.writeInt(length);
      out.write(events.window, events.at, length);
    }
    out.writeInt(0);
  }

  /**
   * Prepares another member's commit, which nothing here may refuse. A listener that is in its way
   * is dropped. If it still cannot be queued, all are ended, and the result is null.
   */
  public static @Nullable PreparedNotify prepare(
      NotifyHub hub, byte[] entries, DataInputStream bulk) throws IOException {
    NotifySession sender = NotifySession.remote(hub, Entries.databaseId(entries, 0));
    Set<String> channels = new LinkedHashSet<>();
    EventFile file = null;
    try {
      for (int at = 0; at < entries.length; at += Entries.length(entries, at)) {
        if (EventReference.startsAt(entries, at)) {
          if (file == null) {
            file = hub.dispatcher.eventFiles.create();
            readEvents(bulk, file);
            channels.addAll(file.shares().keySet());
          }
          EventReference.setFile(entries, at, file.id);
        } else {
          channels.add(Entries.channel(entries, at));
        }
      }
      PreparedNotify prepared =
          new PreparedNotify(sender, entries, entries.length, List.copyOf(channels), null, file);
      prepared.reserve();
      return prepared;
    } catch (BelfryException e) {
      if (file != null) {
        hub.dispatcher.eventFiles.discard(file);
      }
      String message = ("this member of the cluster could not queue a commit's notifications (%s)."
              + " Listen in a new session, and reload whatever they would have changed.")
          .formatted(e.getMessage());
      LOG.warn(message);
      hub.dispatcher.endListening(new BelfryException(e.code(), message, e));
      return null;
    }
  }

  private static void readEvents(DataInputStream bulk, EventFile file) throws IOException {
    for (int length; (length = bulk.readInt()) > 0; ) {
      byte[] entry = new byte[length];
      bulk.readFully(entry);
      file.append(entry);
    }
  }
}
