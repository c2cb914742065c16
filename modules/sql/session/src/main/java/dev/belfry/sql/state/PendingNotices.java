package dev.belfry.sql.state;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.Notice;
import java.util.ArrayList;
import java.util.List;

/** The notices that a session's client has yet to be sent. */
public final class PendingNotices {
  /** A statement may raise notices without end, so those beyond this are only counted. */
  private static final long MAX_BYTES = 4 << 20;

  private static final long BYTES_PER_NOTICE = 1024;

  private final SessionSettings settings;
  private final List<Notice> notices = new ArrayList<>(0);
  private long bytes;
  private long dropped;

  PendingNotices(SessionSettings settings) {
    this.settings = settings;
  }

  /** Keeps a notice, unless {@code client_min_messages} hides it. */
  public void add(Notice notice) {
    if (notice.level().compareTo(leastLevel()) < 0) {
      return;
    }
    bytes += BYTES_PER_NOTICE + 2L * notice.report().getMessage().length();
    for (BelfryException.Field field : BelfryException.Field.values()) {
      bytes += 2L * notice.report().field(field).orElse("").length();
    }
    if (bytes <= MAX_BYTES || notices.isEmpty()) {
      notices.add(notice);
    } else {
      dropped++;
    }
  }

  /** Adds a warning, unless the same is pending. */
  void warnOnce(String message) {
    if (notices.stream().noneMatch(one -> one.report().getMessage().equals(message))) {
      add(Notice.warning(message));
    }
  }

  List<Notice> take() {
    if (dropped > 0) {
      notices.add(Notice.warning(dropped + " further notices were too many to send"));
    }
    List<Notice> taken = notices.isEmpty() ? List.of() : List.copyOf(notices);
    notices.clear();
    bytes = 0;
    dropped = 0;
    return taken;
  }

  private Notice.Level leastLevel() {
    return switch (settings.get(SessionSetting.CLIENT_MIN_MESSAGES)) {
      case "error" -> Notice.Level.INFO;
      case "warning" -> Notice.Level.WARNING;
      case "notice" -> Notice.Level.NOTICE;
      case "log" -> Notice.Level.LOG;
      default -> Notice.Level.DEBUG;
    };
  }
}
