package dev.belfry.engine.feed;

import java.util.Locale;

/**
 * What an event says. The ordinals appear only in the queue, which does not outlive the process.
 */
enum EventKind {
  INSERT,
  UPDATE,
  DELETE,
  TRUNCATE,
  ALTER,
  DROP;

  final String text = name().toLowerCase(Locale.ROOT);
}
